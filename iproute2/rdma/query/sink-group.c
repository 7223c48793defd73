// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * sink-group.c	The sink that groups rows by their link
 *
 * One dump brings the rows of all ports, in the order of their ids. To keep
 * memory flat, a large table is grouped one window of rows at a time.
 */

#include "query/query.h"

#define WINDOW_BYTES (1024 * 1024)
/* A copy begins with the row's slots, which are quicker to keep than to find again. */
#define SLOTS_ROOM ((NLDEV_SLOTS * sizeof(__u16) + 7) / 8 * 8)

struct held {
	__u32 dev_idx, port, serial;
	/* Where the row's copy is in copies */
	size_t offset;
};

struct grouper {
	struct res_sink sink, *next;
	struct res_query *query;
	struct held *rows;
	size_t count, bytes;
	char *copies;
	size_t used, room;
	bool unordered;
	/* What the next sink returned for the last row */
	int ret;
};

static int held_cmp(const void *left, const void *right)
{
	const struct held *a = left, *b = right;

	if (a->dev_idx != b->dev_idx)
		return a->dev_idx < b->dev_idx ? -1 : 1;
	if (a->port != b->port)
		return a->port < b->port ? -1 : 1;
	return a->serial < b->serial ? -1 : a->serial > b->serial;
}

static void flush(struct grouper *grouper)
{
	struct res_row row;
	size_t i;

	if (grouper->unordered)
		qsort(grouper->rows, grouper->count, sizeof(*grouper->rows), held_cmp);

	for (i = 0; i < grouper->count && !grouper->ret; i++) {
		const char *copy = grouper->copies + grouper->rows[i].offset;

		memcpy(row.slots, copy, sizeof(row.slots));
		res_row_load_unindexed(&row, grouper->query, (void *)(copy + SLOTS_ROOM));
		grouper->ret = grouper->next->row(grouper->next, &row);
	}
	grouper->used = 0;
	grouper->count = 0;
	grouper->bytes = 0;
	grouper->unordered = false;
}

/* Copies @row into the buffer that all windows reuse, and returns its offset. */
static size_t copy(struct grouper *grouper, const struct res_row *row)
{
	size_t offset = grouper->used;

	grouper->used += SLOTS_ROOM + res_row_room(row);
	if (grouper->used > grouper->room) {
		grouper->room = 2 * grouper->used;
		grouper->copies = rd_need(realloc(grouper->copies, grouper->room));
	}
	memcpy(grouper->copies + offset, row->slots, sizeof(row->slots));
	res_row_copy(row, grouper->copies + offset + SLOTS_ROOM);
	return offset;
}

static int group_row(struct res_sink *sink, const struct res_row *row)
{
	struct grouper *grouper = container_of(sink, struct grouper, sink);
	struct held *held;

	grouper->rows = rd_grow(grouper->rows, grouper->count, sizeof(*held));
	held = &grouper->rows[grouper->count];
	*held = (struct held){ row->dev_idx, row->port, row->serial, copy(grouper, row) };
	if (grouper->count++ && held_cmp(held - 1, held) > 0)
		grouper->unordered = true;

	grouper->bytes += sizeof(*held) + row->size;
	if (grouper->bytes > WINDOW_BYTES)
		flush(grouper);
	return grouper->ret;
}

static void group_end(struct res_sink *sink)
{
	struct grouper *grouper = container_of(sink, struct grouper, sink);

	flush(grouper);
	grouper->next->end(grouper->next);
	free(grouper->copies);
	free(grouper->rows);
	free(grouper);
}

struct res_sink *res_group_sink(struct res_query *query, struct res_sink *next)
{
	struct grouper *grouper = rd_alloc(sizeof(*grouper));

	*grouper = (struct grouper){ { group_row, group_end }, next, query };
	return &grouper->sink;
}
