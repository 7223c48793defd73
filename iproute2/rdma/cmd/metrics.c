// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * metrics.c	"rdma resource metrics"
 *
 * Prometheus keeps the label "job" for its own targets, so ours is rdma_job.
 */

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
	OBJECTS, PINNED, MEMLOCK, MEMLOCK_USED, CGROUP_MAX, CGROUP_USED, QPS, CONNECTIONS, FINDINGS
};

static const struct metric metrics[] = {
	[OBJECTS] = { "rdma_objects", "gauge", "Contexts, and the objects in them." },
	[PINNED] = { "rdma_pinned_bytes", "gauge", "Memory that MRs pin." },
	[MEMLOCK] = { "rdma_memlock_limit_bytes", "gauge",
		      "The lowest memlock limit of the job's processes.", smaller },
	[MEMLOCK_USED] = { "rdma_memlock_used_ratio", "gauge",
			   "The largest share of its memlock limit that a process pins.", larger },
	[CGROUP_MAX] = { "rdma_cgroup_objects_limit", "gauge",
			 "The tightest hca_object of rdma.max.", smaller },
	[CGROUP_USED] = { "rdma_cgroup_objects_used_ratio", "gauge",
			  "The largest share of that limit that is in use.", larger },
	[QPS] = { "rdma_qps", "gauge", "QPs, by the last state that the kernel knows of." },
	[CONNECTIONS] = { "rdma_connections", "gauge", "cm_ids, by their phase." },
	[FINDINGS] = { "rdma_findings", "gauge", "Objects that have a problem now." },
};

struct census {
	struct res_sink sink;
	struct series_set set;
	/* Of the row that is being counted */
	char *job, *dev;
};

/* @key and @word make a further label, unless they are NULL. */
static void add(struct census *census, int metric, double value, const char *key, const char *word)
{
	series_add(&census->set, &metrics[metric], value,
		   (const char *[]){ "rdma_job", census->job, "device", census->dev, key, word,
				     NULL });
}

static bool has(const struct res_row *row, const char *name, struct res_value *value)
{
	return res_get(row, res_query_field(row->query, name), value) == RES_FOUND;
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
		if (has(row, types[i], &value))
			add(census, OBJECTS, value.num, "type", types[i]);

	if (has(row, "mr-pinned", &value))
		add(census, PINNED, value.num, NULL, NULL);
	if (has(row, "pid", &value) && task_proc_is_ours() && limit_of_memlock(value.num, &limit))
		add_limit(census, MEMLOCK, MEMLOCK_USED, &limit);
	if (has(row, "cgroup", &value) &&
	    limit_of_cgroup(value.str, row->dev_name, "hca_object=", &limit))
		add_limit(census, CGROUP_MAX, CGROUP_USED, &limit);
}

static void put_job(const void *row)
{
	res_put_field(row, "job");
}

static void put_dev(const void *row)
{
	put_word(((const struct res_row *)row)->dev_name ? : "-");
}

static int add_row(struct res_sink *sink, const struct res_row *row)
{
	struct census *census = container_of(sink, struct census, sink);
	const struct res_table *table = row->query->table;
	struct res_value value;
	size_t len;

	census->job = put_to_string(put_job, row, &len);
	census->dev = put_to_string(put_dev, row, &len);

	if (table == &res_ctx_table)
		add_context(census, row);
	else if (table == &res_qp_table && has(row, "last-state", &value))
		add(census, QPS, 1, "state", value.str);
	else if (table == &res_cm_id_table && has(row, "phase", &value))
		add(census, CONNECTIONS, 1, "phase", value.str);

	free(census->job);
	free(census->dev);
	return 0;
}

static int count(struct census *census, struct check *check)
{
	const struct finding *finding;
	int table, err;

	err = res_check_no_query(&check->queries[CHECK_CTX]);
	for (table = CHECK_CTX; table <= CHECK_CM_ID && !err; table++) {
		check->queries[table].diag = true;
		if (check->tables & BIT(table))
			err = res_query_run(&check->queries[table], &census->sink);
	}

	err = err ? : check_now(check);
	list_for_each_entry(finding, &check->found.list, list)
		series_add(&census->set, &metrics[FINDINGS], finding->count,
			   (const char *[]){ "rdma_job", finding->job, "kind",
					     kind_name(finding->kind), "severity",
					     severity_name(kind_severity(finding->kind)), NULL });
	return err;
}

int res_metrics(struct rd *rd)
{
	bool no_query = rd->no_query, stats = rd->show_stats;
	struct census census = { { add_row } };
	struct check check;
	int err;

	if (res_wants_help(rd)) {
		pr_out("Usage: %s [-s] resource metrics [ [not] FIELD VALUE ]...\n", rd->filename);
		pr_out("Prints totals by job and device for Prometheus. Only -s queries the "
		       "drivers.\n");
		return 0;
	}

	check_init(&check, rd);
	rd->no_query |= !stats;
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
