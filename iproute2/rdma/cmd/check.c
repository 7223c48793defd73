// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * check.c	"rdma resource check"
 */

#include "check/check.h"
#include "saved/saved.h"
#include "cmd/cmd.h"

struct request {
	struct check check;
	/* With "since" or "log": the log, and the time from which on it is read */
	const char *log;
	__u64 since;
};

static int help(struct rd *rd)
{
	int kind;

	pr_out("Usage: %s resource check [since TIME] [log FILE] [ [not] FIELD VALUE ]...\n",
	       rd->filename);
	pr_out("Says what is wrong, one line for each cause. The exit status is 0 if "
	       "nothing is,\n");
	pr_out("2 if something is, and 1 if that could not be told. since adds what\n");
	pr_out("\"resource record\" has logged in that time, such as 1h.\n\n");
	pr_out("FIELD is a field of ctx, qp, cm_id, cq or holders, such as job or dev, or it is\n");
	pr_out("severity or kind. rdma-resource-check(8) explains these:\n");
	for (kind = 0; kind < KINDS; kind++)
		pr_out("  %-8s %s\n", severity_name(kind_severity(kind)),
		       kind_name(kind));
	return 0;
}

static void print_finding(const struct finding *finding)
{
	if (json) {
		open_json_object(NULL);
		finding_print_json(finding);
		close_json_object();
	} else {
		finding_print_text(finding, true);
		put_char('\n');
	}
}

/* Prints the past in its order, and then the present with its errors first. */
static void print_findings(const struct findings *found)
{
	const struct finding *finding;
	enum severity severity;

	new_json_obj(json);
	list_for_each_entry(finding, &found->list, list)
		if (finding->time)
			print_finding(finding);

	for (severity = ERROR; severity <= WARNING; severity++)
		list_for_each_entry(finding, &found->list, list)
			if (!finding->time && kind_severity(finding->kind) == severity)
				print_finding(finding);
	delete_json_obj();
	fflush(stdout);
}

static int parse_since(struct request *request, const char *arg)
{
	const struct filter_syntax syntax = { "since", filter_duration };
	__u64 now = clock_us(CLOCK_REALTIME);
	struct filter_value value;

	if (strpbrk(arg, ",-")) {
		pr_err("Invalid since \"%s\": valid is one length of time, such as 90s, 1h or 2d\n",
		       arg);
		return -EINVAL;
	}
	if (filter_parse(&syntax, arg, &value))
		return -EINVAL;

	request->since = now - min(now / US_PER_MS, value.items->min) * US_PER_MS;
	request->log = request->log ? : DEFAULT_LOG;
	filter_free(&value);
	return 0;
}

static int parse_pair(void *data, const char *key, const char *arg, bool negated)
{
	struct request *request = data;

	if (!negated && !strcmp(key, "since"))
		return parse_since(request, arg);
	if (negated || strcmp(key, "log"))
		return check_parse_pair(&request->check, key, arg, negated);

	request->log = arg;
	return 0;
}

static int run(struct request *request)
{
	struct check *check = &request->check;
	/* The log can have devices that are gone. */
	int err = request->log ? 0 : check_check_devs(check);

	if (err)
		return err;

	if (check->rd->from && request->log) {
		pr_err("Error: A snapshot has no log.\n");
		return -EINVAL;
	}

	err = check->rd->from ? snapshots_check(check) : check_now(check);
	if (request->log)
		err = log_read(check, request->log, request->since) ? : err;
	if (request->log && !check->found.count)
		err = check_check_devs(check) ? : err;
	print_findings(&check->found);
	if (!check->rd->from)
		err = check_report_unseen(check, !check->found.count) ? : err;

	check->rd->found_problems |= !!check->found.count;
	return check->found.count ? 0 : err;
}

int res_check(struct rd *rd)
{
	struct request request = {};
	int err;

	if (res_wants_help(rd))
		return help(rd);

	check_init(&request.check, rd);
	err = res_parse_pairs(rd, parse_pair, &request) ? :
	      res_check_no_query(&request.check.queries[CHECK_CTX]) ? : run(&request);
	check_free(&request.check);
	return err;
}
