#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian DEVICES=0
# needs: tests/kernel/stress/build
# One round of the mishaps of make stress.
exec /repo/out/bin/mishaps_test "$@"
