// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * unlisted.c	Say when objects that are in no table could have matched a query
 *
 * UCX makes its QPs through DEVX on mlx5. An empty table must not suggest that an
 * MPI job has no connections.
 */

#include "tables/tables.h"

struct tally {
	struct res_sink sink;
	const struct res_query *query;
	const struct res_field *field;
	__u64 objects;
};

static int add_context(struct res_sink *sink, const struct res_row *row)
{
	struct tally *tally = container_of(sink, struct tally, sink);
	struct res_value value;

	if (res_get(row, tally->field, &value) == RES_FOUND && value.num &&
	    res_query_may_own(tally->query, row))
		tally->objects += value.num;
	return 0;
}

/*
 * Counts the unlisted objects that would be in the table @name, in the contexts
 * that the filters of @query allow.
 */
__u64 res_count_unlisted(const struct res_query *query, const char *name)
{
	struct tally tally = { { add_context }, query };
	struct res_query contexts;
	char field[32];

	res_query_init(&contexts, query->rd, &res_ctx_table);
	contexts.quiet = true;
	contexts.diag = true;
	contexts.objects = query;
	snprintf(field, sizeof(field), "unlisted-%s", name);
	tally.field = res_query_field(&contexts, field);
	if (tally.field)
		res_query_run(&contexts, &tally.sink);
	res_query_free(&contexts);
	return tally.objects;
}

/*
 * Call after @query has run. Returns an error if its answer is empty, and may
 * be wrong.
 */
int res_report_unlisted(const struct res_query *query)
{
	const struct res_field *id = res_query_id(query);
	const struct filter_value *ids = id ? res_query_wanted(query, id->name) : NULL;
	const char *name = query->table->name;
	__u64 objects;

	if (!query->table->command ||
	    (query->matched && ids && filter_is_one_number(ids)))
		return 0;

	objects = res_count_unlisted(query, name);
	if (!objects)
		return 0;

	pr_err("%s: Left out %llu %s that may match, made through the driver's own interface, such as DEVX. See \"%s -d resource show ctx unlisted-%s 1-\".\n",
	       query->matched ? "Warning" : "Error", objects,
	       objects == 1 ? "object" : "objects", query->rd->filename, name);
	return query->matched ? 0 : -ENODATA;
}
