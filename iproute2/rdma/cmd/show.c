// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * show.c	"rdma resource show TABLE"
 */

#include "res.h"
#include "cmd/cmd.h"
#include "proc/cgroup.h"

static struct res_sink *sinks_of(struct res_query *query)
{
	struct res_sink *sink;

	if (query->rd->brief && !json && !query->raw)
		sink = res_brief_sink(query);
	else
		sink = res_print_sink(query);

	if (query->limit)
		sink = res_limit_sink(query, sink);
	if (query->sort)
		return res_sort_sink(query, sink);
	return query->table->has_ports ? res_group_sink(query, sink) : sink;
}

static int show(struct res_query *query)
{
	int err;

	query->raw = res_get_command(query->table->command, query->rd) !=
		     query->table->command;
	err = res_check_no_holders(query) ? : res_check_no_query(query);
	if (err)
		return err;

	err = res_query_run(query, sinks_of(query));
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

/* Drops what a command has cached, so that the next one in a batch sees the present. */
void res_forget(void)
{
	res_leaks_forget();
	res_records_forget();
	res_peers_forget();
	cgroup_forget();
	intern_forget();
}

/*
 * Whether the command can run without a list of devices from netlink. The help
 * and "holders" must work on a machine whose RDMA stack is stuck or not loaded.
 */
bool res_is_offline(int argc, char **argv)
{
	if (argc < 2 || strcmpx(argv[0], "resource"))
		return false;
	if (argc == 2 || (strcmpx(argv[1], "show") && strcmpx(argv[1], "list")))
		return !strcmp(argv[1], "help");
	if (!strcmp(argv[2], "holders"))
		return true;
	return argc == 4 && !strcmp(argv[3], "help");
}
