// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * save.c	Write a snapshot, in the format that rdma-resource-save(8) gives
 */

#include <sys/utsname.h>

#include "saved/saved.h"
#include "cmd/cmd.h"

enum { QPS, TABLES = 8 };

/* QPs come first, so that the header's time is theirs. */
static const struct res_table * const tables[TABLES] = {
	[QPS] = &res_qp_table, &res_cm_id_table, &res_ctx_table, &res_pd_table,
	&res_cq_table,
	&res_mr_table, &res_srq_table, &res_holders_table,
};

struct saver {
	struct res_sink sink;
	struct res_query queries[TABLES];
	unsigned int tables;
	struct check check;
	/* The lines after the header */
	__u64 lines;
	/* Some QP of a saved port may be missing, or hides its peer. */
	bool lacks_qps;
};

static void begin_line(const char *table)
{
	new_json_obj_plain(json);
	open_json_object(NULL);
	print_json_name("table", table);
}

static void end_line(struct saver *saver)
{
	close_json_object();
	delete_json_obj_plain();
	saver->lines++;
}

static int save_row(struct res_sink *sink, const struct res_row *row)
{
	struct saver *saver = container_of(sink, struct saver, sink);

	saver->lacks_qps |= row->query == &saver->queries[QPS] &&
			    ROW_ATTR(row, RES_WITHHELD);
	begin_line(row->query->table->name);
	res_print_row(row, RES_JSON);
	end_line(saver);
	return ferror(stdout) ? RES_ENOUGH : 0;
}

static void end_table(struct res_sink *sink)
{
}

static void save_header(struct saver *saver, bool diag)
{
	struct utsname system;

	uname(&system);
	begin_line("snapshot");
	jsonw_u64_field(get_json_writer(), "version", SAVED_VERSION);
	print_json_name("host", system.nodename);
	print_json_time("time", clock_us(CLOCK_REALTIME));
	print_json_name("kernel", system.release);
	jsonw_bool_field(get_json_writer(), "diag", diag);
	end_line(saver);
	saver->lines = 0;
}

static void save_ports(struct saver *saver)
{
	const struct res_query *query = &saver->queries[ffs(saver->tables) - 1];
	const struct dev_map *dev;
	__u32 port;

	list_for_each_entry(dev, &query->rd->dev_map_list, list) {
		for (port = 1;
		     port <= dev->num_ports && res_link_wanted(query, dev->dev_name);
		     port++) {
			begin_line("port");
			saved_print_port(query->rd, dev, port);
			end_line(saver);
		}
	}
}

static int save_table(struct saver *saver, struct res_query *query)
{
	int err;

	query->diag = true;
	query->hidden = true;
	query->completes = true;
	query->devs_may_go = true;
	query->progress = true;
	query->unprinted = RES_SECRET | RES_UNSAVED;
	err = res_query_run(query, res_order_sink(query, &saver->sink));
	res_query_report_skipped(query, false);
	/* Hidden processes have been warned of, and the rest is still worth having. */
	return err == -ENODATA ? 0 : err;
}

static int save(struct saver *saver)
{
	struct check *check = &saver->check;
	const struct res_query *qps = &saver->queries[QPS];
	bool diag = res_kernel_has_diag(check->rd);
	const struct finding *finding;
	int i, err;

	err = res_link_check(&saver->queries[ffs(saver->tables) - 1]) ? :
	      res_check_no_query(qps);
	if (err)
		return err;

	save_header(saver, diag);
	save_ports(saver);
	for (i = 0; i < TABLES; i++)
		if (saver->tables & BIT(i))
			err = save_table(saver, &saver->queries[i]) ? : err;

	/* This can take seconds, which must not part the QPs of several hosts. */
	err = check_now(check) ? : err;
	list_for_each_entry(finding, &check->found.list, list) {
		begin_line("finding");
		finding_print_json(finding);
		end_line(saver);
	}
	saver->lacks_qps |= err || !diag || res_count_unlisted(qps, "qp");

	begin_line("end");
	jsonw_u64_field(get_json_writer(), "lines", saver->lines);
	jsonw_bool_field(get_json_writer(), "all-qps", !saver->lacks_qps);
	jsonw_bool_field(get_json_writer(), "all-findings",
			 !err && diag && check->tables && check_is_complete(check));
	end_line(saver);

	if (!diag)
		pr_err("Warning: This kernel does not report why calls, QPs and connections fail, so the snapshot does not either.\n");
	return err;
}

static int parse_pair(void *data, const char *key, const char *arg, bool negated)
{
	struct saver *saver = data;
	struct check *check = &saver->check;
	int i;

	if (res_multi_add(saver->queries, TABLES, &saver->tables, key, arg, negated))
		return -EINVAL;

	saver->lacks_qps |= negated || (strcmp(key, "dev") && strcmp(key, "link")) ||
			    strchr(arg, '/');
	for (i = 0; i < CHECK_TABLES; i++)
		if (check->tables & BIT(i) && res_query_field(&check->queries[i], key))
			return check_parse_pair(check, key, arg, negated);
	if (!negated)
		check->tables = 0;
	return 0;
}

int res_save(struct rd *rd)
{
	struct saver saver = { { save_row, end_table }, .tables = BIT(TABLES) - 1 };
	int i, err, was_json = json, was_pretty = pretty;

	if (res_wants_help(rd)) {
		pr_out("Usage: %s resource save [ [not] FIELD VALUE ]... >FILE\n",
		       rd->filename);
		pr_out("Writes all tables and findings, for \"%s --from FILE\".\n",
		       rd->filename);
		return 0;
	}

	for (i = 0; i < TABLES; i++)
		res_query_init(&saver.queries[i], rd, tables[i]);
	check_init(&saver.check, rd);

	json = 1;
	pretty = 0;
	err = res_parse_pairs(rd, parse_pair, &saver) ? : save(&saver);
	json = was_json;
	pretty = was_pretty;

	check_free(&saver.check);
	for (i = 0; i < TABLES; i++)
		res_query_free(&saver.queries[i]);
	return err;
}
