// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * sink-sort.c	The sinks for "sort" and "limit"
 */

#include "query/query.h"

struct ranked {
	const struct res_type *type;
	bool found;
	struct res_value value;
	__u32 serial;
	struct res_saved *saved;
};

struct sorter {
	struct res_sink sink, *next;
	struct res_query *query;
	struct ranked *rows;
	size_t count;
	/*
	 * With a limit: the last row within it so far. Rows that sort after it
	 * are dropped.
	 */
	struct ranked bar;
	/* How many rows do not show the field, although they may have it */
	size_t unknown;
};

/* Rows without the field come last. Equal rows keep the kernel's order. */
static int ranked_cmp(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;
	int order = b->found - a->found;

	if (a->found && b->found)
		order = a->type->compare(&a->value, &b->value);
	return order ? : a->serial < b->serial ? -1 : a->serial > b->serial;
}

static enum res_state rank(const struct res_row *row, struct ranked *ranked)
{
	const struct res_field *field = row->query->sort;
	enum res_state state = res_get(row, field, &ranked->value);

	ranked->type = field->type;
	ranked->found = state == RES_FOUND;
	ranked->serial = row->serial;
	return state;
}

static void sort_rows(struct sorter *sorter)
{
	if (sorter->count)
		qsort(sorter->rows, sorter->count, sizeof(*sorter->rows), ranked_cmp);
}

static void drop_past_limit(struct sorter *sorter)
{
	sort_rows(sorter);
	while (sorter->count > sorter->query->limit)
		free(sorter->rows[--sorter->count].saved);
	sorter->bar = sorter->rows[sorter->count - 1];
}

static int sort_row(struct res_sink *sink, const struct res_row *row)
{
	struct sorter *sorter = container_of(sink, struct sorter, sink);
	struct ranked ranked;
	struct res_row copy;

	sorter->unknown += rank(row, &ranked) > RES_NONE;
	if (sorter->bar.saved && ranked_cmp(&ranked, &sorter->bar) > 0)
		return 0;

	/* Get the value again from the copy, as it may point into the row. */
	ranked.saved = res_row_save(row);
	res_row_load(&copy, sorter->query, ranked.saved);
	rank(&copy, &ranked);

	sorter->rows = rd_grow(sorter->rows, sorter->count, sizeof(ranked));
	sorter->rows[sorter->count++] = ranked;
	if (sorter->count == 2 * sorter->query->limit)
		drop_past_limit(sorter);
	return 0;
}

static void sort_end(struct res_sink *sink)
{
	struct sorter *sorter = container_of(sink, struct sorter, sink);
	struct res_row row;
	int ret = 0;
	size_t i;

	sort_rows(sorter);
	for (i = 0; i < sorter->count; i++) {
		if (!ret) {
			res_row_load(&row, sorter->query, sorter->rows[i].saved);
			ret = sorter->next->row(sorter->next, &row);
		}
		free(sorter->rows[i].saved);
	}
	sorter->next->end(sorter->next);

	if (sorter->unknown)
		pr_err("Warning: Sorted %zu %s last, whose %s is not known.\n",
		       sorter->unknown,
		       sorter->unknown == 1 ? "row" : "rows", sorter->query->sort->name);
	free(sorter->rows);
	free(sorter);
}

struct res_sink *res_sort_sink(struct res_query *query, struct res_sink *next)
{
	struct sorter *sorter = rd_alloc(sizeof(*sorter));

	*sorter = (struct sorter){ { sort_row, sort_end }, next, query };
	return &sorter->sink;
}

struct limiter {
	struct res_sink sink, *next;
	__u64 left;
};

static int limit_row(struct res_sink *sink, const struct res_row *row)
{
	struct limiter *limiter = container_of(sink, struct limiter, sink);

	return limiter->next->row(limiter->next, row) ? :
	       --limiter->left ? 0 : RES_ENOUGH;
}

static void limit_end(struct res_sink *sink)
{
	struct limiter *limiter = container_of(sink, struct limiter, sink);

	limiter->next->end(limiter->next);
	free(limiter);
}

struct res_sink *res_limit_sink(struct res_query *query, struct res_sink *next)
{
	struct limiter *limiter = rd_alloc(sizeof(*limiter));

	*limiter = (struct limiter){ { limit_row, limit_end }, next, query->limit };
	return &limiter->sink;
}
