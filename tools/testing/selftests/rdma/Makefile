# SPDX-License-Identifier: GPL-2.0
include ../lib.mk
include restrack.mk
