// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * monitor-args.c	Parse the arguments of "rdma resource monitor"
 */

#include "cmd/monitor.h"

#define ALL_TABLES ((1 << MONITOR_TABLES) - 1)

/*
 * Contexts come first: they are always followed, as other rows get their job
 * from them.
 */
const struct res_table * const monitor_tables[MONITOR_TABLES] = {
	&res_ctx_table, &res_pd_table, &res_cq_table, &res_mr_table, &res_srq_table,
	&res_qp_table, &res_link_table, &res_cm_id_table,
};

const char *monitor_event_name(__u8 event)
{
	if (event == MONITOR_EXISTING)
		return "existing";
	return event == MONITOR_LEAK ? "leak" : nldev_res_event_name(event);
}

static const char *table_name(__u8 idx)
{
	return idx < MONITOR_TABLES ? monitor_tables[idx]->name : "unknown";
}

/* Whether the command asks for the events of @table */
bool monitor_follows(const struct monitor *mon, const struct res_table *table)
{
	int i;

	for (i = 0; i < MONITOR_TABLES; i++)
		if (monitor_tables[i] == table)
			return mon->tables & 1 << i;
	return false;
}

int monitor_help(struct rd *rd)
{
	pr_out("Usage: %s resource monitor [TABLE,...] [existing] ", rd->filename);
	pr_out("[ [not] FIELD VALUE ]... [limit N]\n");
	pr_out("       %s resource monitor problems [ [not] FIELD VALUE ]... [limit N]\n",
	       rd->filename);
	pr_out("Prints each object as it comes, changes and goes, until it is interrupted.\n");
	pr_out("With problems, it prints the findings of \"resource check\" as they happen.\n\n");
	pr_out("  TABLE     ctx pd cq mr srq qp cm_id link; all of them if none is given\n");
	pr_out("  existing  begin with the present rows, and list them again after a loss\n");
	pr_out("  FIELD     see \"resource show TABLE help\"; a table without it is left out\n");
	pr_out("  event     a further FIELD: existing new change del failure leak\n");
	pr_out("\nThe table link shows ports that go down or up, and GIDs that come or go.\n");
	pr_out("Its fields are link, change, addr, gid-index, gid-type and netdev.\n");
	pr_out("\nExamples:\n");
	pr_out("  %s resource monitor cm_id phase rejected,failed event change\n",
	       rd->filename);
	pr_out("  %s -j resource monitor event failure,leak\n", rd->filename);
	return 0;
}

static int parse_filter(struct monitor *mon, const char *key, const char *arg,
			bool negated, bool named)
{
	unsigned int before = mon->tables;
	int i, err;

	err = res_multi_add(mon->queries, MONITOR_TABLES, &mon->tables, key, arg,
			    negated);
	for (i = 0; named && i < MONITOR_TABLES; i++)
		if (before & ~mon->tables & BIT(i))
			pr_err("Warning: A %s has no %s, so none will match.\n",
			       table_name(i), key);
	return err;
}

static int parse_pair(struct monitor *mon, const char *key, const char *arg, bool negated,
		      bool named)
{
	unsigned int events;

	if (!arg) {
		pr_err("No filter data was supplied to filter option %s\n", key);
		return -EINVAL;
	}
	if (!strcmp(key, "sort")) {
		pr_err("Error: Events cannot be sorted.\n");
		return -EINVAL;
	}
	if (!negated && !strcmp(key, "limit"))
		return res_parse_count(key, arg, &mon->limit);
	if (strcmp(key, "event"))
		return parse_filter(mon, key, arg, negated, named);

	if (res_parse_set(key, monitor_event_name, arg, &events))
		return -EINVAL;
	mon->events &= negated ? ~events : events;
	return 0;
}

static bool is_keyword(const char *word)
{
	return !strcmp(word, "not") || !strcmp(word, "event") || !strcmp(word, "limit") ||
	       !strcmp(word, "sort");
}

static bool is_field(const struct monitor *mon, const char *word)
{
	int i;

	for (i = 0; i < MONITOR_TABLES; i++)
		if (res_query_field(&mon->queries[i], word))
			return true;
	return false;
}

/*
 * Whether the first @word is a list of tables and not a filter. @next may be NULL.
 * A context has fields named qp, mr and so on, but as the first word those mean
 * the tables. "link" is the filter if what follows can only be a device.
 */
static bool names_tables(const struct monitor *mon, const char *word, const char *next)
{
	int i;

	if (next && !strcmp(word, res_link_table.name))
		return is_keyword(next) || is_field(mon, next) ||
		       !strcmp(next, "existing");

	for (i = 0; i < MONITOR_TABLES; i++)
		if (!strcmp(word, table_name(i)))
			return true;
	return !(next && is_field(mon, word)) && !is_keyword(word);
}

static int check_events(const struct monitor *mon)
{
	unsigned int possible =
		1 << RDMA_NL_RES_EVENT_NEW | 1 << RDMA_NL_RES_EVENT_CHANGE |
		1 << RDMA_NL_RES_EVENT_DEL | mon->existing << MONITOR_EXISTING;

	if (monitor_follows(mon, &res_ctx_table))
		possible |= 1 << MONITOR_LEAK;
	if (monitor_follows(mon, &res_ctx_table) || monitor_follows(mon, &res_qp_table) ||
	    monitor_follows(mon, &res_cm_id_table))
		possible |= 1 << RDMA_NL_RES_EVENT_FAILURE;
	if (mon->events & possible)
		return 0;

	pr_err("Error: No such event can come. Those of failure are in the tables ctx, qp and cm_id, those of leak in ctx, and existing needs that word.\n");
	return -EINVAL;
}

/* Parses the command's arguments into @mon, whose queries must be initialised. */
int monitor_parse(struct monitor *mon)
{
	int i, err = 0, argc = mon->rd->argc;
	bool first = true, named = false;
	char **argv = mon->rd->argv;

	if (mon->rd->show_raw) {
		pr_err("Error: Events have no raw form.\n");
		return -EINVAL;
	}

	mon->tables = ALL_TABLES;
	mon->events = ~0U;
	for (i = 0; i < argc && !err; i++) {
		bool negated = i + 1 < argc && !strcmp(argv[i], "not");

		if (!strcmp(argv[i], "existing")) {
			mon->existing = true;
			continue;
		}

		if (first &&
		    names_tables(mon, argv[i], i + 1 < argc ? argv[i + 1] : NULL)) {
			named = true;
			err = res_parse_set("table", table_name, argv[i], &mon->tables);
		} else {
			i += negated + 1;
			err = parse_pair(mon, argv[i - 1], i < argc ? argv[i] : NULL,
					 negated, named);
		}
		first = false;
	}
	return err ? : check_events(mon);
}
