// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * metrics.c	"rdma resource metrics"
 *
 * Prometheus keeps the label "job" for its own targets, so ours is rdma_job.
 */

#include <search.h>

#include "proc/limits.h"
#include "check/check.h"
#include "check/series.h"
#include "cmd/cmd.h"

static double larger(double a, double b)
{
	return a > b ? a : b;
}

static double smaller(double a, double b)
{
	return a < b ? a : b;
}

enum {
	OBJECTS, PINNED, MEMLOCK, MEMLOCK_USED, CGROUP_MAX, CGROUP_USED, QPS, CONNECTIONS,
	FINDINGS,
	COMPLETE
};

static const struct metric metrics[] = {
	[OBJECTS] = { "rdma_objects", "gauge", "Contexts, and the objects in them." },
	[PINNED] = { "rdma_pinned_bytes", "gauge", "Memory that MRs pin." },
	[MEMLOCK] = { "rdma_memlock_limit_bytes", "gauge",
		      "The lowest memlock limit of the job's processes.", smaller },
	[MEMLOCK_USED] = { "rdma_memlock_used_ratio", "gauge",
			   "The largest share of its memlock limit that a process pins.",
			   larger },
	[CGROUP_MAX] = { "rdma_cgroup_objects_limit", "gauge",
			 "The tightest hca_object of rdma.max.", smaller },
	[CGROUP_USED] = { "rdma_cgroup_objects_used_ratio", "gauge",
			  "The largest share of that limit that is in use.", larger },
	[QPS] = { "rdma_qps", "gauge",
		  "QPs, by the last state that the kernel knows of." },
	[CONNECTIONS] = { "rdma_connections", "gauge", "cm_ids, by their phase." },
	[FINDINGS] = { "rdma_findings", "gauge", "Objects that have a problem now." },
	[COMPLETE] = { "rdma_metrics_complete", "gauge",
		       "0 if some objects cannot be checked." },
};

/* How many rows of one table have the same job, device and state */
struct tally {
	/* These strings are cached or constant, so their addresses make the key. */
	const char *job, *word;
	const struct res_table *table;
	__u64 dev_idx;
	/* The labels, and the count */
	char *job_text, *dev_text;
	__u64 rows;
};

struct census {
	struct res_sink sink;
	struct check *check;
	/* The contexts have no totals, so their objects are counted one by one. */
	bool counts_objects;
	struct series_set set;
	/* A tsearch() tree of struct tally */
	void *tallies;
	/* The fields that are read of each row of the table that is being listed */
	const struct res_table *table;
	const struct res_field *job_field, *word_field;
	/* The labels of the series that is being added to */
	const char *job, *dev;
};

/* @key and @word make a further label, unless they are NULL. */
static void add(struct census *census, int metric, double value, const char *key,
		const char *word)
{
	series_add(&census->set, &metrics[metric], value,
		   (const char *[]){ "rdma_job", census->job, "device", census->dev, key,
				     word, NULL });
}

static void add_limit(struct census *census, int max, int used, const struct limit *limit)
{
	add(census, max, limit->max, NULL, NULL);
	add(census, used, limit->max ? (double)limit->used / limit->max : 1, NULL, NULL);
}

static void add_context(struct census *census, const struct res_row *row)
{
	static const char * const types[] = { "pd", "cq", "qp", "mr", "srq", "ah", "mw",
					      "unlisted" };
	struct res_value value;
	struct limit limit;
	size_t i;

	add(census, OBJECTS, 1, "type", "ctx");
	for (i = 0; i < ARRAY_SIZE(types); i++)
		if (res_row_has(row, types[i], &value))
			add(census, OBJECTS, value.num, "type", types[i]);

	if (res_row_has(row, "mr-pinned", &value))
		add(census, PINNED, value.num, NULL, NULL);
	if (res_row_has(row, "pid", &value) && task_proc_is_ours() &&
	    limit_of_memlock(value.num, &limit))
		add_limit(census, MEMLOCK, MEMLOCK_USED, &limit);
	if (res_row_has(row, "cgroup", &value) &&
	    limit_of_cgroup(value.str, row->dev_name, "hca_object=", &limit))
		add_limit(census, CGROUP_MAX, CGROUP_USED, &limit);
}

static void put_dev(const void *row)
{
	put_word(((const struct res_row *)row)->dev_name ? : "-");
}

static int tally_cmp(const void *left, const void *right)
{
	return memcmp(left, right, offsetof(struct tally, job_text));
}

static const char *string_of(const struct res_row *row, const struct res_field *field)
{
	struct res_value value;

	return field && res_get(row, field, &value) == RES_FOUND ? value.str : NULL;
}

static struct tally *tally_of(struct census *census, const struct res_row *row)
{
	const struct res_table *table = row->query->table;
	struct tally key, *tally, **slot;
	size_t len;

	if (census->table != table) {
		const char *word = table == &res_qp_table ? "last-state" : "phase";

		census->table = table;
		census->job_field = res_query_field(row->query, "job");
		census->word_field = res_query_field(row->query, word);
	}

	key = (struct tally){ string_of(row, census->job_field),
			      string_of(row, census->word_field), table, row->dev_idx };
	slot = tfind(&key, &census->tallies, tally_cmp);
	if (slot)
		return *slot;

	tally = memcpy(rd_alloc(sizeof(key)), &key, sizeof(key));
	tally->job_text = res_field_text(row, "job");
	tally->dev_text = put_to_string(put_dev, row, &len);
	rd_need(tsearch(tally, &census->tallies, tally_cmp));
	return tally;
}

static int add_row(struct res_sink *sink, const struct res_row *row)
{
	struct census *census = container_of(sink, struct census, sink);
	const struct res_table *table = row->query->table;
	struct tally *tally;

	/* The rules also see holders, and rows that stand for a storage client. */
	if (table == &res_holders_table ||
	    (table == &res_cq_table && !census->counts_objects) ||
	    (table == &res_cm_id_table && !ROW_ATTR(row, RES_CM_IDN)) ||
	    (check_table_of(table) >= 0 && !check_selects(census->check, row)))
		return 0;

	tally = tally_of(census, row);
	tally->rows++;
	census->job = tally->job_text;
	census->dev = tally->dev_text;
	if (table == &res_ctx_table)
		add_context(census, row);
	else if (census->counts_objects && table != &res_cm_id_table &&
		 res_owner(row) != RDMA_NL_RES_OWNER_KERNEL)
		add(census, OBJECTS, 1, "type", table->name);
	return 0;
}

static void end_rows(struct res_sink *sink)
{
	struct census *census = container_of(sink, struct census, sink);
	struct tally *tally;

	while (census->tallies) {
		tally = *(struct tally **)census->tallies;
		census->job = tally->job_text;
		census->dev = tally->dev_text;
		if (tally->word && tally->table == &res_qp_table)
			add(census, QPS, tally->rows, "state", tally->word);
		else if (tally->word)
			add(census, CONNECTIONS, tally->rows, "phase", tally->word);

		tdelete(tally, &census->tallies, tally_cmp);
		free(tally->job_text);
		free(tally->dev_text);
		free(tally);
	}
}

static int add_pair(void *query, const char *key, const char *arg, bool negated)
{
	const struct res_field *field = res_query_field(query, key);

	if (field)
		return res_query_add(query, field, arg, negated);
	/* The other tables have checked the filter, so this one just lacks the field. */
	return negated || !strcmp(key, "kind") || !strcmp(key, "severity") ? 0 :
	       RES_ENOUGH;
}

/* Counts the rows of the tables that no rule looks at. */
static int count_objects(struct census *census, struct rd *rd)
{
	static const struct res_table * const tables[] = {
		&res_pd_table, &res_mr_table, &res_srq_table
	};
	struct res_query query;
	int i, err = 0;

	for (i = 0; i < ARRAY_SIZE(tables) && !err; i++) {
		res_query_init(&query, rd, tables[i]);
		err = res_parse_pairs(rd, add_pair, &query) ? :
		      res_query_run(&query, &census->sink);
		err = res_query_report_skipped(&query, false) ? : min(err, 0);
		res_query_free(&query);
	}
	return err;
}

static int count(struct census *census, struct check *check)
{
	const struct finding *finding;
	int err;

	check->observer = &census->sink;
	err = res_check_no_query(&check->queries[CHECK_CTX]) ? :
	      check_check_devs(check) ? :
	      check_now(check);
	if (!err && census->counts_objects)
		err = count_objects(census, check->rd);

	if (!err)
		series_add(&census->set, &metrics[COMPLETE],
			   !census->counts_objects && check_is_complete(check),
			   (const char *[]){ NULL });
	list_for_each_entry(finding, &check->found.list, list)
		series_add(&census->set, &metrics[FINDINGS], finding->count,
			   (const char *[]){ "rdma_job", finding->job, "kind",
					     kind_name(finding->kind), "severity",
					     severity_name(kind_severity(finding->kind)),
					     NULL });
	return err;
}

int res_metrics(struct rd *rd)
{
	bool no_query = rd->no_query, stats = rd->show_stats;
	struct check check;
	struct census census = { { add_row, end_rows }, &check };
	int err;

	if (res_wants_help(rd)) {
		pr_out("Usage: %s [-s] resource metrics [ [not] FIELD VALUE ]...\n",
		       rd->filename);
		pr_out("Prints totals by job and device for Prometheus. Only -s queries the "
		       "drivers.\n");
		return 0;
	}

	check_init(&check, rd);
	census.counts_objects = !res_kernel_has_diag(rd);
	rd->no_query |= !stats && !census.counts_objects;
	rd->show_stats = false;
	err = res_parse_pairs(rd, check_parse_pair, &check) ? : count(&census, &check);
	rd->no_query = no_query;
	rd->show_stats = stats;

	series_print(&census.set);
	fflush(stdout);
	if (!err)
		check_report_unseen(&check, false);
	check_free(&check);
	return err;
}
