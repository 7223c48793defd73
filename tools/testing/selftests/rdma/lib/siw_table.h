/* SPDX-License-Identifier: GPL-2.0 */
/* The table that siw adds to a cm_id row. */
#ifndef RESTRACK_SIW_TABLE_H
#define RESTRACK_SIW_TABLE_H

#include "nldev.h"

struct siw_table {
	/* "key=value ...", up to sock_ino. Empty if the row has no table. */
	char text[128];
	uint64_t sock_ino;	/* 0 if absent */
};

/* Dies if the table is malformed. */
struct siw_table siw_table(const struct res_row *row);

/* Whether the table has just the keys that go with its state. */
bool siw_table_whole(const struct siw_table *table);

#endif
