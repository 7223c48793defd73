// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * show.c	"rdma resource show TABLE"
 */

#include "res.h"
#include "cmd/cmd.h"

struct res_sink *res_output_sink(struct res_query *query)
{
	if (query->rd->brief && !json && !query->raw)
		return res_brief_sink(query);
	return res_print_sink(query);
}

/*
 * Returns a sink that passes rows to @sink in the order and the number that
 * @query asks for.
 */
struct res_sink *res_order_sink(struct res_query *query, struct res_sink *sink)
{
	if (query->limit)
		sink = res_limit_sink(query, sink);
	if (query->sort)
		return res_sort_sink(query, sink);
	return query->table->has_ports && !query->rd->from ? res_group_sink(query, sink) :
	       sink;
}

/* A raw row has no fields, so only the request itself can select it. */
static int check_raw_filters(const struct res_query *query)
{
	const struct res_filter *filter;

	for (filter = query->filters; filter < query->filters + query->count; filter++) {
		if (!query->raw || res_filter_is_link(filter) ||
		    (filter->field->flags & RES_ID && !filter->negated &&
		     filter_is_one_number(&filter->value)))
			continue;

		pr_err("Error: Raw rows can be selected only by their device, or by one id.\n");
		return -EINVAL;
	}
	return 0;
}

static int show(struct res_query *query)
{
	int err;

	query->raw = res_get_command(query->table->command, query->rd) !=
		     query->table->command;
	err = res_check_no_holders(query) ? : res_check_no_query(query);
	if (err)
		return err;

	err = check_raw_filters(query);
	if (err)
		return err;

	err = res_query_run(query, res_order_sink(query, res_output_sink(query)));
	/* Warnings about the rows must come after the rows. */
	fflush(stdout);
	if (query->lacks_progress && query->rd->show_stats)
		pr_err("Warning: This kernel does not report the progress of queues.\n");
	return res_query_report_skipped(query, !query->matched) ? : err ? :
	       res_report_unlisted(query);
}

int res_show_table(struct rd *rd, const struct res_table *table)
{
	struct res_query query;
	int err;

	if (res_wants_help(rd))
		return res_help_table(rd, table);

	res_query_init(&query, rd, table);
	err = (table->parse ? : res_query_parse)(&query, rd->argc, rd->argv);
	if (!err)
		err = show(&query);
	if (table->finish)
		err = table->finish(&query) ? : err;
	res_query_free(&query);
	return err;
}

/*
 * Whether the command can run without a list of devices from netlink. The help
 * and "holders" must work on a machine whose RDMA stack is stuck or not loaded.
 */
bool res_is_offline(int argc, char **argv)
{
	if (argc == 1 && !strcmp(argv[0], "help"))
		return true;
	if (argc < 2 || strcmpx(argv[0], "resource"))
		return false;
	if (argc == 2 || (strcmpx(argv[1], "show") && strcmpx(argv[1], "list")))
		return !strcmp(argv[1], "help") ||
		       (argc == 3 && !strcmp(argv[2], "help")) ||
		       (argc == 4 && !strcmp(argv[2], "problems") &&
			!strcmp(argv[3], "help"));
	if (!strcmp(argv[2], "holders"))
		return true;
	return argc == 4 && !strcmp(argv[3], "help");
}

/* Fails unless the command is one that can read snapshots. */
int res_check_from(const struct rd *rd, int argc, char **argv)
{
	static const char * const tables[] = {
		"ctx", "pd", "cq", "mr", "srq", "qp", "cm_id", "holders", "usage"
	};
	bool is_res = argc >= 2 && !strcmpx(argv[0], "resource") && !rd->show_raw;
	bool is_show = is_res && argc >= 3 &&
		       !(strcmpx(argv[1], "show") && strcmpx(argv[1], "list"));
	size_t i;

	for (i = 0; is_show && i < ARRAY_SIZE(tables); i++)
		if (!strcmpx(argv[2], tables[i]))
			return 0;
	if (is_res && !strcmpx(argv[1], "check"))
		return 0;

	pr_err("Error: --from goes only with \"resource show TABLE\" and \"resource check\", and not with -r.\n");
	return -EINVAL;
}
