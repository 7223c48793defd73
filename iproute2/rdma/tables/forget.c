// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * forget.c	Drop what has been cached for the rows of a dump
 */

#include "proc/cgroup.h"
#include "tables/tables.h"

/* After this, the next command of a batch or the next dump sees the present. */
void res_forget(void)
{
	res_leaks_forget();
	res_records_forget();
	res_peers_forget();
	res_stock_forget();
	cgroup_forget();
	intern_forget();
}
