/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RESTRACK_COMPARE_H
#define RESTRACK_COMPARE_H

#include "nldev.h"

/*
 * Looks up every row of a dump by its id, with no port. Prints each failure
 * and each attribute that differs, and returns how many there were.
 */
unsigned int lookup_mismatches(const struct softdev *dev, enum res_table table);

#endif
