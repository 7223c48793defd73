// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * srq.c	Shared receive queues
 */

#include "tables/tables.h"

struct run {
	__u64 first, last;
};

/* Decodes an entry of an SRQ's list of QPs, which is one number or a range. */
static bool decode_entry(const struct nlattr *entry, struct run *run)
{
	const struct nlattr *attr;

	*run = (struct run){ UINT64_MAX, 0 };
	mnl_attr_for_each_nested(attr, entry) {
		if (attr->nla_len != NLA_HDRLEN + sizeof(__u32))
			continue;
		if (attr->nla_type == RES_ATTR(RES_LQPN) ||
		    attr->nla_type == RES_ATTR(MIN_RANGE))
			run->first = mnl_attr_get_u32(attr);
		if (attr->nla_type == RES_ATTR(RES_LQPN) ||
		    attr->nla_type == RES_ATTR(MAX_RANGE))
			run->last = mnl_attr_get_u32(attr);
	}
	return run->first <= run->last;
}

/*
 * Moves the first run of QPs that match @filter from @rest to @run. @filter may
 * be NULL.
 */
static bool take_run(struct run *rest, const struct filter_value *filter, struct run *run)
{
	*run = *rest;
	if (filter) {
		const struct filter_range *range = filter_next_range(filter, rest->first);

		if (!range)
			return false;
		run->first = range->min > rest->first ? range->min : rest->first;
		run->last = min(range->max, rest->last);
	}
	if (run->first > rest->last)
		return false;

	rest->first = run->last + 1;
	return true;
}

/*
 * Calls @print for each run of QPs that match, and returns how many there were.
 * With @print NULL it returns 1 at the first.
 */
static size_t each_run(const struct nlattr *list, const struct filter_value *filter,
		       void (*print)(const struct run *run, size_t nth))
{
	const struct nlattr *entry;
	struct run rest, run;
	size_t count = 0;

	mnl_attr_for_each_nested(entry, list) {
		if (!decode_entry(entry, &rest))
			continue;

		while (take_run(&rest, filter, &run)) {
			if (!print)
				return 1;
			print(&run, count++);
		}
	}
	return count;
}

static bool qps_match(const struct filter_value *filter, const struct res_value *value)
{
	return each_run(value->data, filter, NULL);
}

static void run_text(const struct run *run, size_t nth)
{
	if (nth)
		put_char(',');
	put_dec(run->first);
	if (run->last > run->first) {
		put_char('-');
		put_dec(run->last);
	}
}

static void qps_text(const struct res_value *value)
{
	each_run(value->data, value->other, run_text);
}

static void run_json(const struct run *run, size_t nth)
{
	char text[sizeof("4294967295-4294967295")];

	snprintf(text, sizeof(text), run->last > run->first ? "%u-%u" : "%u",
		 (__u32)run->first, (__u32)run->last);
	print_json_name(NULL, text);
}

static void qps_json(const char *key, const struct res_value *value)
{
	open_json_array(PRINT_JSON, key);
	each_run(value->data, value->other, run_json);
	close_json_array(PRINT_JSON, NULL);
}

/*
 * The QPs of an SRQ. Only those that match a filter are printed. It sorts by
 * the first.
 */
static const struct res_type type_qps = {
	.syntax = "NUMBER",
	.parse = filter_number,
	.match = qps_match,
	.compare = res_compare_numbers,
	.text = qps_text,
	.json = qps_json,
};

static enum res_state get_qps(const struct res_row *row, const struct res_field *field,
			      struct res_value *value)
{
	const struct nlattr *entry, *list = res_row_attr(row, field->attr);
	struct run run;

	if (!list)
		return res_missing(row, field);

	value->data = list;
	value->other = res_query_wanted(row->query, "lqpn");
	value->partial = ROW_ATTR(row, RES_TRUNCATED);
	mnl_attr_for_each_nested(entry, list) {
		if (decode_entry(entry, &run)) {
			value->num = run.first;
			return RES_FOUND;
		}
	}
	return res_missing(row, field);
}

static bool qps_shown(const struct res_row *row, enum res_form form)
{
	const struct nlattr *list = ROW_ATTR(row, RES_QP);

	return list && each_run(list, res_query_wanted(row->query, "lqpn"), NULL);
}

static enum res_state get_padding(const struct res_row *row,
				  const struct res_field *field, struct res_value *value)
{
	return res_padding(row, !qps_shown(row, RES_PLAIN) + !ROW_ATTR(row, RES_CQN),
			   value);
}

static const struct res_field fields[] = {
	{ .group = res_hostname_fields },
	{ .group = res_dev_fields },
	{ "srqn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_SRQN),
	  .flags = RES_ID,
	  .help = "The number of the SRQ." },
	{ "type", &res_type_name, RES_ALWAYS, .attr = RES_ATTR(RES_TYPE),
	  .names = nldev_srq_type_name,
	  .help = "Its type." },
	{ "lqpn", &type_qps, RES_ALWAYS, .attr = RES_ATTR(RES_QP), .get = get_qps,
	  .shown = qps_shown,
	  .help = "The QPs that use it. With a filter on this field, only the QPs "
		  "that match are printed." },
	{ "pdn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_PDN),
	  .help = "The number of its PD." },
	{ "cqn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_CQN),
	  .help = "The number of its CQ, for the types that have one." },
	{ .group = res_process_fields },
	RES_PADDING(get_padding),
	{ .group = res_owner_fields },
	{ .group = res_holder_fields },
	{ .group = res_ctxn_fields },
	{ .group = res_late_ctxn_fields },
	{ .group = res_truncated_fields },
	{ .group = res_job_fields },
	{ .group = res_unseen_fields },
	{ .group = res_job_name_fields },
	{ .group = res_srq_progress_fields },
	{}
};

static const struct res_column columns[] = {
	{ "DEV", "dev" }, { "SRQN", "srqn" }, { "TYPE", "type" }, { "PDN", "pdn" },
	{ "CTXN", "ctxn" }, { "OWNER", .print = res_brief_owner },
	{ "QPS", "lqpn", .elastic = true }, {}
};

static const struct res_column stats_columns[] = {
	{ "DEV", "dev" }, { "SRQN", "srqn" }, { "POSTED", "posted" },
	{ "OWNER", .print = res_brief_owner }, {}
};

static const char * const examples[] = {
	"resource show srq lqpn 17-20",
	NULL
};

const struct res_table res_srq_table = {
	.name = "srq",
	.fields = fields,
	.abbreviated = "dev pid srqn type pdn cqn lqpn owner comm",
	.columns = columns,
	.stats_columns = stats_columns,
	.about = "Shared receive queues.",
	.examples = examples,
	.command = RDMA_NLDEV_CMD_RES_SRQ_GET,
	.nest = RES_ATTR(RES_SRQ),
};
