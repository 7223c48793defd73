// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "siw_table.h"

static const char *driver_string(const struct nlattr *attr)
{
	must(mnl_attr_get_type(attr) == ATTR(DRIVER_STRING));
	must(!mnl_attr_validate(attr, MNL_TYPE_NUL_STRING));
	return mnl_attr_get_str(attr);
}

static void add_pair(struct siw_table *table, const char *key, const struct nlattr *value)
{
	size_t len = strlen(table->text), room = sizeof(table->text) - len;
	const char *space = len ? " " : "";

	must(!table->sock_ino);
	if (!strcmp(key, "sock_ino")) {
		must(mnl_attr_get_type(value) == ATTR(DRIVER_U64));
		table->sock_ino = mnl_attr_get_u64(value);
		must(table->sock_ino);
	} else if (mnl_attr_get_type(value) == ATTR(DRIVER_U32)) {
		snprintf(table->text + len, room, "%s%s=%u", space, key, mnl_attr_get_u32(value));
	} else {
		snprintf(table->text + len, room, "%s%s=%s", space, key, driver_string(value));
	}
}

struct siw_table siw_table(const struct res_row *row)
{
	struct res_row nest = nest_row(row_attr(row, ATTR(DRIVER)));
	const struct nlattr *attr = NULL;
	struct siw_table table = {};
	const char *key = NULL;

	must(nest.len || !row_has(row, ATTR(DRIVER)));
	while ((attr = row_next(&nest, attr))) {
		if (mnl_attr_get_type(attr) == ATTR(PAD))
			continue;
		if (key)
			add_pair(&table, key, attr);
		key = key ? NULL : driver_string(attr);
	}
	must(!key);
	return table;
}

bool siw_table_whole(const struct siw_table *table)
{
	char state[16];
	int end = 0;

	if (sscanf(table->text, "state=%15[A-Z_]", state) != 1)
		return false;
	if (sscanf(table->text, "state=LISTENING backlog=%*u%n", &end) == EOF)
		return false;
	if (strcmp(state, "LISTENING") &&
	    sscanf(table->text, "%*s ird=%*u ord=%*u mpa_rev=%*u crc=%*u enhanced=%*u%n",
		   &end) == EOF)
		return false;
	return end && !table->text[end] && (table->sock_ino || !strcmp(state, "CLOSED"));
}
