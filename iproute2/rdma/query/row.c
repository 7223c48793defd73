// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * row.c	Decode a row, and keep a copy of one
 *
 * A command may use few of a row's attributes, so each is checked when it is
 * read.
 */

#include "query/query.h"

struct res_saved {
	size_t size, added;
	__u32 serial, dev_idx, port;
	char dev_name[RES_DEV_NAME_SIZE];
	__u64 data[];
};

static void index_attrs(struct res_row *row)
{
	size_t pos, size = min(row->size, (size_t)UINT16_MAX * NLA_ALIGNTO);
	const struct nlattr *attr;

	memset(row->slots, 0, sizeof(row->slots));
	for (pos = 0; pos + NLA_HDRLEN <= size; pos += NLA_ALIGN(attr->nla_len)) {
		attr = (const void *)((const char *)row->data + pos);
		if (attr->nla_len < NLA_HDRLEN || pos + attr->nla_len > size) {
			row->query->malformed = true;
			return;
		}
		row->slots[nldev_slot(attr->nla_type & NLA_TYPE_MASK)] =
			pos / NLA_ALIGNTO + 1;
	}
}

/*
 * Indexes the attributes. The row's device and port change only if those name
 * others.
 */
void res_row_decode(struct res_row *row, const void *data, size_t size)
{
	const char *name;
	__u64 number;

	row->data = data;
	row->size = size;
	row->added = 0;
	index_attrs(row);

	name = res_row_string(row, RES_ATTR(DEV_NAME));
	if (name && strlen(name) < RES_DEV_NAME_SIZE &&
	    res_row_number(row, RES_ATTR(DEV_INDEX), &number) && number < RES_NO_DEV) {
		row->dev_idx = number;
		row->dev_name = name;
	} else if (name) {
		row->query->malformed = true;
	}
	if (res_row_number(row, RES_ATTR(PORT_INDEX), &number))
		row->port = number;
}

/* The sizes that res_row_number() does not read inline */
bool res_attr_number(const struct res_row *row, const struct nlattr *attr, __u64 *number)
{
	switch (attr->nla_len - NLA_HDRLEN) {
	case sizeof(__u16):
		*number = *(const __u16 *)(attr + 1);
		return true;
	case sizeof(__u64):
		memcpy(number, attr + 1, sizeof(*number));
		return true;
	default:
		row->query->malformed = true;
		return false;
	}
}

const char *res_row_string(const struct res_row *row, int type)
{
	const struct nlattr *attr = res_row_attr(row, type);

	if (!attr)
		return NULL;
	if (attr->nla_len > NLA_HDRLEN && !((const char *)attr)[attr->nla_len - 1])
		return (const char *)(attr + 1);

	row->query->malformed = true;
	return NULL;
}

/* The size of a copy of @row, rounded up so that another copy can follow it */
size_t res_row_room(const struct res_row *row)
{
	return sizeof(struct res_saved) + RES_ADDED_AT(row->size) + row->added;
}

struct res_saved *res_row_copy(const struct res_row *row, void *room)
{
	struct res_saved *saved = room;

	saved->size = row->size;
	saved->added = row->added;
	saved->serial = row->serial;
	saved->dev_idx = row->dev_idx;
	saved->port = row->port;
	if (row->dev_name)
		memcpy(saved->dev_name, row->dev_name, strlen(row->dev_name) + 1);
	memcpy(saved->data, row->data,
	       row->added ? RES_ADDED_AT(row->size) + row->added : row->size);
	return saved;
}

/* Returns a copy of @row, for the caller to free(). */
struct res_saved *res_row_save(const struct res_row *row)
{
	return res_row_copy(row, rd_need(malloc(res_row_room(row))));
}

/* Loads all but the slots, for a caller that has kept those of the original. */
void res_row_load_unindexed(struct res_row *row, struct res_query *query,
			    const struct res_saved *saved)
{
	row->query = query;
	row->data = saved->data;
	row->size = saved->size;
	row->added = saved->added;
	row->serial = saved->serial;
	row->dev_idx = saved->dev_idx;
	row->dev_name = saved->dev_idx == RES_NO_DEV ? NULL : saved->dev_name;
	row->port = saved->port;
}

void res_row_load(struct res_row *row, struct res_query *query,
		  const struct res_saved *saved)
{
	res_row_load_unindexed(row, query, saved);
	if (query->table->command)
		index_attrs(row);
	else
		memset(row->slots, 0, sizeof(row->slots));
}
