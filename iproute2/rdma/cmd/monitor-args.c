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
	pr_out("Prints each object as it comes, changes and goes, until it is interrupted.\n\n");
	pr_out("  TABLE     ctx pd cq mr srq qp cm_id link; all of them if none is given\n");
	pr_out("  existing  begin with the present rows, and list them again after a loss\n");
	pr_out("  FIELD     see \"resource show TABLE help\"; a table without it is left out\n");
	pr_out("  event     a further FIELD: existing new change del failure leak\n");
	pr_out("\nThe table link shows ports that go down or up, and GIDs that come or go.\n");
	pr_out("Its fields are link, change, addr, gid-index, gid-type and netdev.\n");
	pr_out("\nExamples:\n");
	pr_out("  %s resource monitor cm_id phase rejected,failed event change\n", rd->filename);
	pr_out("  %s -j resource monitor event failure,leak\n", rd->filename);
	return 0;
}

/* Parses a list of names. For each, the bit that has its number is set in @set. */
static int parse_set(const char *key, const char *(*names)(__u8), const char *arg,
		     unsigned int *set)
{
	const struct filter_syntax syntax = { key, filter_name, .names = names };
	struct filter_value value;
	int err = 0;
	size_t i;

	if (filter_parse(&syntax, arg, &value))
		return -EINVAL;

	for (*set = 0, i = 0; i < value.count && !err; i++) {
		if (filter_is_valid_name(names(value.items[i].min))) {
			*set |= 1 << value.items[i].min;
		} else {
			pr_err("Invalid %s \"%s\"\n", key, value.items[i].text);
			err = -EINVAL;
		}
	}
	filter_free(&value);
	return err;
}

static const struct res_field *field_in(const struct res_query *query, const char *key)
{
	/* An event never queries the driver, so a QP's "state" means its last-state. */
	if (query->table == &res_qp_table && !strcmp(key, "state"))
		key = "last-state";
	return res_query_field(query, key);
}

/*
 * Returns the full name of the field that @key means, or NULL after printing an
 * error. Abbreviations work only if a single table is monitored.
 */
static const char *resolve(const struct monitor *mon, const char *key)
{
	const struct res_field *field;
	int i;

	for (i = 0; i < MONITOR_TABLES; i++)
		if (mon->tables & 1 << i && field_in(&mon->queries[i], key))
			return key;

	if (mon->tables & (mon->tables - 1)) {
		pr_err("Unsupported filter option: %s\nIt is not a whole field name of these tables, or not of those that the other filters leave\n",
		       key);
		res_suggest_field(mon->queries, MONITOR_TABLES, key);
		return NULL;
	}
	field = res_query_resolve(&mon->queries[ffs(mon->tables) - 1], key);
	return field ? field->name : NULL;
}

static int add_filter(struct res_query *query, const struct res_field *field,
		      const char *arg, bool negated)
{
	if (res_query_add(query, field, arg, negated))
		return -EINVAL;
	if (!(field->flags & RES_QUERIED) && !res_query_needs_holders(query))
		return 0;

	pr_err("Error: Events do not have %s.\n", field->name);
	return -EINVAL;
}

static int parse_filter(struct monitor *mon, const char *key, const char *arg,
			bool negated, bool named)
{
	bool several = mon->tables & (mon->tables - 1);
	int i;

	key = resolve(mon, key);
	for (i = 0; key && i < MONITOR_TABLES; i++) {
		const struct res_field *field = field_in(&mon->queries[i], key);

		if (!(mon->tables & 1 << i) || (!field && negated))
			continue;

		if (!field) {
			mon->tables &= ~(1 << i);
			if (named)
				pr_err("Warning: A %s has no %s, so none will match.\n",
				       table_name(i), key);
		} else if (add_filter(&mon->queries[i], field, arg, negated)) {
			if (several)
				pr_err("This is about the %s table; the first word can name the tables\n",
				       table_name(i));
			return -EINVAL;
		}
	}
	return key ? 0 : -EINVAL;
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
	if (!negated && !strcmp(key, "limit")) {
		if (!filter_parse_number(arg, UINT32_MAX, &mon->limit) && mon->limit)
			return 0;

		pr_err("Invalid limit \"%s\": valid are numbers from 1 to %u\n", arg,
		       UINT32_MAX);
		return -EINVAL;
	}
	if (strcmp(key, "event"))
		return parse_filter(mon, key, arg, negated, named);

	if (parse_set(key, monitor_event_name, arg, &events))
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
		return is_keyword(next) || is_field(mon, next) || !strcmp(next, "existing");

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

	if (mon->rd->brief || mon->rd->show_raw) {
		pr_err("Error: Events have no brief or raw form.\n");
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

		if (first && names_tables(mon, argv[i], i + 1 < argc ? argv[i + 1] : NULL)) {
			named = true;
			err = parse_set("table", table_name, argv[i], &mon->tables);
		} else {
			i += negated + 1;
			err = parse_pair(mon, argv[i - 1], i < argc ? argv[i] : NULL,
					 negated, named);
		}
		first = false;
	}
	return err ? : check_events(mon);
}
