// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * intern.c	Keep one copy of each of many equal strings
 */

#include <search.h>

#include "alloc.h"
#include "intern.h"

static void *strings;

static int compare(const void *left, const void *right)
{
	return strcmp(left, right);
}

/*
 * Returns a copy of @str that lasts until intern_forget(). Equal strings get the
 * same pointer, and NULL stays NULL.
 */
const char *intern(const char *str)
{
	char **slot;

	if (!str)
		return NULL;

	slot = tfind(str, &strings, compare) ? :
	       rd_need(tsearch(rd_strdup(str), &strings, compare));
	return *slot;
}

void intern_forget(void)
{
	tdestroy(strings, free);
	strings = NULL;
}
