// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * kill.c	"rdma resource kill"
 *
 * All rows are listed and judged before the first connection is broken.
 */

#include "cmd/cmd.h"

struct victims {
	struct res_sink sink;
	struct res_saved **rows;
	size_t count;
	/*
	 * Rows that have passed only because they are truncated, and those
	 * without a cookie
	 */
	size_t unjudged, no_cookie;
};

static int add_victim(struct res_sink *sink, const struct res_row *row)
{
	struct victims *victims = container_of(sink, struct victims, sink);

	victims->unjudged += !res_query_holds(row->query, row);
	victims->no_cookie += !ROW_ATTR(row, RES_COOKIE);
	victims->rows = rd_grow(victims->rows, victims->count, sizeof(*victims->rows));
	victims->rows[victims->count++] = res_row_keep(row);
	return 0;
}

static void end_victims(struct res_sink *sink)
{
}

static int list_victims(struct res_query *query, struct victims *victims)
{
	int err = res_check_no_holders(query) ? : res_check_no_query(query);

	err = err ? : res_query_run(query, res_order_sink(query, &victims->sink));
	err = res_query_report_skipped(query, true) ? : err;
	if (!err && victims->no_cookie) {
		pr_err("Error: This needs CAP_NET_ADMIN, and a kernel that can break a connection.\n");
		err = -EPERM;
	} else if (!err && victims->unjudged) {
		pr_err("Error: %zu rows are truncated, so the filters cannot judge them.\n",
		       victims->unjudged);
		err = -ENODATA;
	}

	if (err)
		pr_err("No connection was broken.\n");
	return err;
}

static int kill_row(const struct res_row *row, __u64 *id)
{
	const struct res_field *field = res_query_id(row->query);
	struct rd *rd = row->query->rd;
	__u64 cookie = 0;
	__u32 seq;

	res_row_number(row, field->attr, id);
	res_row_number(row, RES_ATTR(RES_COOKIE), &cookie);

	rd_prepare_msg(rd, RDMA_NLDEV_CMD_RES_KILL, &seq, NLM_F_REQUEST | NLM_F_ACK);
	if (!row->query->table->is_global)
		mnl_attr_put_u32(rd->nlh, RES_ATTR(DEV_INDEX), row->dev_idx);
	mnl_attr_put_u32(rd->nlh, field->attr, *id);
	mnl_attr_put_u64(rd->nlh, RES_ATTR(RES_COOKIE), cookie);
	return talk(rd->nlh, NULL, NULL);
}

static int kill_victims(struct res_query *query, const struct victims *victims)
{
	struct res_sink *printer = res_output_sink(query);
	size_t i, killed = 0, unconnected = 0;
	struct res_row row;
	int ret, err = 0;
	__u64 id = 0;

	query->get = res_get_kept;
	for (i = 0; i < victims->count; i++) {
		res_row_load(&row, query, victims->rows[i]);
		ret = kill_row(&row, &id);
		if (!ret) {
			printer->row(printer, &row);
			killed++;
		} else if (ret == -ENOTCONN || ret == -ENOENT) {
			unconnected++;
		} else {
			pr_err("Error: Cannot break %s %llu: %s.\n", query->table->name,
			       id, talk_reason() ? : strerror(-ret));
			err = ret;
		}
	}
	printer->end(printer);
	fflush(stdout);
	query->get = NULL;

	if (!unconnected)
		return err;

	pr_err("%s: %zu of the rows had no connection to break, or had lost it meanwhile.\n",
	       killed ? "Warning" : "Error", unconnected);
	return killed ? err : -ENOTCONN;
}

static int kill_in(struct rd *rd, const struct res_table *table)
{
	struct victims victims = { { add_victim, end_victims } };
	struct res_query query;
	int err;

	res_query_init(&query, rd, table);
	query.cookies = true;
	err = res_query_parse(&query, rd->argc - 1, rd->argv + 1);
	if (!err && !query.count) {
		pr_err("Error: kill needs a filter. \"%s resource show %s\" lists what one selects.\n",
		       rd->filename, table->name);
		err = -EINVAL;
	}

	err = err ? : list_victims(&query, &victims) ? :
	      kill_victims(&query, &victims) ? :
	      res_report_unlisted(&query);

	while (victims.count)
		free(victims.rows[--victims.count]);
	free(victims.rows);
	res_query_free(&query);
	return err;
}

int res_kill(struct rd *rd)
{
	const char *table = rd_no_arg(rd) ? "" : rd_argv(rd);

	if (!strcmp(table, res_qp_table.name))
		return kill_in(rd, &res_qp_table);
	if (!strcmp(table, res_cm_id_table.name))
		return kill_in(rd, &res_cm_id_table);

	fprintf(res_wants_help(rd) ? stdout : stderr,
		"Usage: %s resource kill { qp | cm_id } [not] FIELD VALUE...\n"
		"Breaks the connections that \"resource show\" lists with these filters.\n",
		rd->filename);
	return res_wants_help(rd) ? 0 : -EINVAL;
}
