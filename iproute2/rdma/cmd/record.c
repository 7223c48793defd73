// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * record.c	"rdma resource record": write findings to a log, as a service
 *
 * The log is opened anew for each line, so logrotate need not tell us anything.
 */

#include <fcntl.h>
#include <stdio_ext.h>
#include <sys/stat.h>

#include "check/series.h"
#include "cmd/monitor.h"

struct recorder {
	struct watch watch;
	const char *log, *counts;
};

static const struct metric total = {
	"rdma_findings_total", "counter", "Objects and events that have had a problem."
};

/* Returns @err after printing it. */
static int complain(const char *path, int err)
{
	pr_err("Error: Cannot write %s: %s.\n", path, strerror(-err));
	return err;
}

/* The JSON writer knows only stdout. */
static int open_as_stdout(const char *path, int flags, mode_t mode)
{
	int fd = open(path, O_RDWR | O_CREAT | flags, mode);

	if (fd < 0)
		return complain(path, -errno);

	dup2(fd, STDOUT_FILENO);
	close(fd);
	return 0;
}

static int flush_to(const char *path)
{
	int err = fflush(stdout) || ferror(stdout) ? -errno ? : -EIO : 0;

	__fpurge(stdout);
	clearerr(stdout);
	return err ? complain(path, err) : 0;
}

static int open_log(const struct recorder *recorder)
{
	int err = open_as_stdout(recorder->log, O_APPEND, 0640);
	off_t size = err ? 0 : lseek(STDOUT_FILENO, 0, SEEK_END);
	char last;

	/* A full disk or a crash has cut the last line short. */
	if (size > 0 && pread(STDOUT_FILENO, &last, 1, size - 1) == 1 && last != '\n')
		put_char('\n');
	return err;
}

/* Every kind is there from the start, or Prometheus would miss its first increase. */
static int write_counts(const struct recorder *recorder)
{
	struct series_set set = {};
	char next[PATH_MAX];
	int kind, err;

	snprintf(next, sizeof(next), "%s.new", recorder->counts);
	err = open_as_stdout(next, O_TRUNC, 0644);
	if (err)
		return err;

	for (kind = 0; kind < KINDS; kind++)
		series_add(&set, &total, recorder->watch.totals[kind],
			   (const char *[]){ "kind", kind_name(kind), "severity",
					     severity_name(kind_severity(kind)), NULL });
	series_print(&set);
	return flush_to(next) ? :
	       rename(next, recorder->counts) ? complain(recorder->counts, -errno) : 0;
}

/* An error is printed, and the next finding is tried again. */
static void record(struct watch *watch, const struct finding *finding)
{
	const struct recorder *recorder = container_of(watch, struct recorder, watch);

	if (!open_log(recorder)) {
		new_json_obj_plain(json);
		open_json_object(NULL);
		print_json_name("table", "finding");
		jsonw_u64_field(get_json_writer(), "version", SAVED_VERSION);
		finding_print_json(finding);
		close_json_object();
		delete_json_obj_plain();
		flush_to(recorder->log);
	}
	if (recorder->counts)
		write_counts(recorder);
}

static int parse_pair(void *data, const char *key, const char *arg, bool negated)
{
	struct recorder *recorder = data;

	if (!negated && !strcmp(key, "log"))
		recorder->log = arg;
	else if (!negated && !strcmp(key, "counts"))
		recorder->counts = arg;
	else
		return check_parse_pair(&recorder->watch.check, key, arg, negated);
	return 0;
}

static int run(struct recorder *recorder)
{
	int out = dup(STDOUT_FILENO), was_json = json, was_pretty = pretty, err;

	if (!strcmp(recorder->log, DEFAULT_LOG))
		mkdir(LOG_DIR, 0750);

	json = 1;
	pretty = 0;
	err = open_log(recorder) ? : flush_to(recorder->log);
	if (!err && recorder->counts)
		err = write_counts(recorder);
	err = err ? : monitor_watch(&recorder->watch);

	json = was_json;
	pretty = was_pretty;
	dup2(out, STDOUT_FILENO);
	close(out);
	return err;
}

int res_record(struct rd *rd)
{
	struct recorder *recorder;
	int err;

	if (res_wants_help(rd)) {
		pr_out("Usage: %s resource record [log FILE] [counts FILE] [ [not] FIELD "
		       "VALUE ]...\n",
		       rd->filename);
		pr_out("Appends findings to %s, for \"resource check since\".\n",
		       DEFAULT_LOG);
		return 0;
	}

	recorder = rd_alloc(sizeof(*recorder));
	watch_init(&recorder->watch, rd);
	recorder->watch.report = record;
	recorder->log = DEFAULT_LOG;

	err = res_parse_pairs(rd, parse_pair, recorder);
	/* The service is enabled whichever kernel is booted. */
	if (!err && res_kernel_has_diag(rd))
		err = run(recorder);
	watch_free(&recorder->watch);
	free(recorder);
	return err;
}
