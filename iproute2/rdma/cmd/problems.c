// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * problems.c	"rdma resource monitor problems"
 */

#include <signal.h>

#include "cmd/monitor.h"

struct problems {
	struct watch watch;
	/* How many more lines to print, or 0 for no limit */
	__u64 limit;
};

static void print_finding(struct watch *watch, const struct finding *finding)
{
	struct problems *problems = container_of(watch, struct problems, watch);

	if (watch->done)
		return;

	if (json) {
		new_json_obj_plain(json);
		open_json_object(NULL);
		finding_print_json(finding);
	} else {
		finding_print_text(finding, false);
	}
	watch->done = !monitor_end_line() || !monitor_flush() ||
		      (problems->limit && !--problems->limit);
}

static int parse_pair(void *data, const char *key, const char *arg, bool negated)
{
	struct problems *problems = data;

	if (negated || strcmp(key, "limit"))
		return check_parse_pair(&problems->watch.check, key, arg, negated);
	return res_parse_count(key, arg, &problems->limit);
}

/* For a kernel that has no events. The dumps space themselves out by their cost. */
static int poll_only(struct watch *watch)
{
	const struct timespec tick = { .tv_nsec = 500000000 };
	sigset_t ending, before;

	sigemptyset(&ending);
	sigaddset(&ending, SIGINT);
	sigaddset(&ending, SIGTERM);
	sigprocmask(SIG_BLOCK, &ending, &before);

	watch->check.ignored = 0;
	check_report_unseen(&watch->check, false);
	while (!watch->done && sigtimedwait(&ending, NULL, &tick) < 0)
		watch_tick(watch);

	sigprocmask(SIG_SETMASK, &before, NULL);
	return 0;
}

static int res_problems(struct rd *rd)
{
	struct problems *problems = rd_alloc(sizeof(*problems));
	struct watch *watch = &problems->watch;
	int i, err;

	watch_init(watch, rd);
	watch->report = print_finding;
	err = res_parse_pairs(rd, parse_pair, problems) ? :
	      res_check_no_query(&watch->check.queries[CHECK_CTX]);
	if (!err && check_check_devs(&watch->check))
		pr_err("Warning: There is no such device now, but one may come.\n");
	if (!err)
		err = res_kernel_has_diag(rd) ? monitor_watch(watch) : poll_only(watch);

	for (i = 0; i < CHECK_TABLES; i++)
		res_query_report_skipped(&watch->check.queries[i], false);
	watch_free(watch);
	free(problems);
	return err;
}

/* Runs either kind of monitor. */
int res_monitor(struct rd *rd)
{
	if (rd_no_arg(rd) || strcmp(rd_argv(rd), "problems"))
		return monitor_events(rd);

	rd_arg_inc(rd);
	return res_wants_help(rd) ? monitor_help(rd) : res_problems(rd);
}
