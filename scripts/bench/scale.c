// SPDX-License-Identifier: GPL-2.0
/*
 * Each command of the tool on a machine of the usual size, and of ten times that.
 *
 * For each process there are 100 objects. Ten processes are a job, which has a
 * cgroup, a user and a net namespace, and one process that has leaked all it made.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

#define CGROUPS		"/sys/fs/cgroup"
#define USUAL		1000
#define JOB		10
#define FIRST_UID	2000
#define PDS		60
#define MRS		30
#define CQS		2
#define LISTENERS	4
/* The address space of a command, and what a row adds to that if all are sorted */
#define CAP		(32 << 20)
#define CAP_PER_SORTED	384
#define TIMEOUT_S	300
/* Once in each row of our objects, leaked or not */
#define OURS		"comm measure"

static unsigned int processes;
static char pids[10 * USUAL * sizeof("4194304,")];

/* The rows are counted by @mark. */
static void run(const char *name, const char *mark, unsigned int rows, rlim_t cap,
		char * const argv[])
{
	FILE *out = tmpfile();
	struct rusage usage;
	char metric[64];
	int status;
	pid_t pid;

	must(out);
	snprintf(metric, sizeof(metric), "scale-%s", name);
	clock_start();
	/* After vfork(), its peak would be no less than ours. */
	pid = fork();
	if (!pid) {
		dup2(fileno(out), STDOUT_FILENO);
		alarm(TIMEOUT_S);
		if (!setrlimit(RLIMIT_AS, &(struct rlimit){ cap, cap }))
			execv(argv[0], argv);
		_exit(127);
	}
	must(pid > 0 && wait4(pid, &status, 0, &usage) == pid);
	clock_stop(1, metric, processes);
	if (status)
		errx(1, "%s: wait status %#x", metric, status);

	printf("kib-%s %u %ld\n", metric, processes, usage.ru_maxrss);
	fflush(stdout);
	check_rows(metric, count_marks(out, mark), rows);
	fclose(out);
}

/* The search for holders is the same for each table, and is measured once. */
#define WITH_HOLDERS(...) ((char * const[]){ rdma, __VA_ARGS__, NULL })
#define QUICK(...) WITH_HOLDERS("--no-holders", __VA_ARGS__)
#define TABLE(name, mark, rows, ...) run(name, mark, rows, CAP, QUICK("res", "show", __VA_ARGS__))

/* This process has a context, a PD and a CQ too. */
static void run_all(void)
{
	const unsigned int jobs = processes / JOB, pds = PDS * processes + 1, mrs = MRS * processes;
	const unsigned int cm_ids = (LISTENERS + 1) * processes + jobs;
	/* The monitor has a wildcard listener as well as its stand-in. */
	const unsigned int listed = processes + 1 + cm_ids + jobs;
	char limit[16];

	run("summary", "\n", 1, CAP, QUICK("res", "show"));
	run("summary-d", "\n", 1, CAP, QUICK("-d", "res", "show"));
	TABLE("ctx", OURS, processes + 1, "ctx");
	TABLE("pd", OURS, pds, "pd");
	TABLE("cq", OURS, CQS * processes + 1, "cq");
	TABLE("mr", OURS, mrs, "mr");
	TABLE("srq", OURS, processes, "srq");
	TABLE("qp", OURS, processes, "qp");
	TABLE("cm_id", OURS, cm_ids, "cm_id");
	run("mr-d", OURS, mrs, CAP, QUICK("-d", "res", "show", "mr"));
	run("cm_id-j", "\"cm-idn\"", cm_ids, CAP, QUICK("-j", "res", "show", "cm_id"));
	run("mr-brief", "measure/", mrs, CAP, QUICK("--brief", "res", "show", "mr"));
	run("mr-sort", OURS, mrs, CAP + CAP_PER_SORTED * mrs,
	    QUICK("res", "show", "mr", "sort", "pid"));
	TABLE("pd-sort-limit", OURS, 10, "pd", "sort", "pdn", "limit", "10");
	run("mr-leaked", "(measure):fd", MRS * jobs, CAP,
	    WITH_HOLDERS("res", "show", "mr", "owner", "exited"));
	TABLE("mr-every-pid", OURS, MRS * (processes - jobs), "mr", "pid", pids);
	TABLE("mr-one-cgroup", OURS, MRS * JOB, "mr", "cgroup", "/job0");
	run("holders", " ctxn ", processes + 1, CAP, WITH_HOLDERS("res", "show", "holders"));
	TABLE("usage-cgroup", "\n", jobs + 1, "usage", "by", "cgroup");
	TABLE("usage-pid", "\n", processes + 1, "usage", "by", "pid");
	TABLE("usage-uid", "\n", jobs + 1, "usage", "by", "uid");
	TABLE("usage-dev", "\n", 2, "usage", "by", "dev");
	snprintf(limit, sizeof(limit), "%u", listed);
	run("monitor-existing", " existing ", listed, CAP,
	    QUICK("res", "monitor", "ctx,cm_id", "existing", "limit", limit));
}

static const char *job_dir(unsigned int job)
{
	static char dir[64];

	snprintf(dir, sizeof(dir), CGROUPS "/job%u", job);
	return dir;
}

static void enter(const char *cgroup)
{
	char path[128];

	snprintf(path, sizeof(path), "%s/cgroup.procs", cgroup);
	must(!write_file(path, "0"));
}

static bool will_leak(void)
{
	return processes % JOB == JOB - 1;
}

/* With the context, and the listeners of this process, these are 100. */
static void make_objects(void)
{
	grow_to(PD, PDS - 1);
	grow_to(MR, MRS);
	grow_to(CQ, CQS - 1);
	grow_to(QP, 1);
	grow_to(SRQ, 1);
	grow_to(IDLE_CM_ID, 1);
	must(!setuid(FIRST_UID + processes / JOB));
	if (will_leak())
		spawn_holders(1);
}

static void grow_machine(unsigned int count)
{
	static char *end = pids;

	for (; processes < count; processes++) {
		pid_t pid;

		if (processes % JOB == 0) {
			must(!mkdir(job_dir(processes / JOB), 0755));
			enter(job_dir(processes / JOB));
		}
		pid = spawn(make_objects);
		if (will_leak())
			end_spawned(pid);
		else
			end += sprintf(end, "%d,", pid);
	}
	enter(CGROUPS);
	grow_to(CM_ID, LISTENERS * count);
	grow_to(NETNS, count / JOB);
}

void tool_scale(void)
{
	if (stock)
		return;

	for (unsigned int count = USUAL; count <= 10 * USUAL; count *= 10) {
		grow_machine(count);
		run_all();
	}
	kill_spawned();
	for (unsigned int job = 0; job < processes / JOB; job++)
		must(!rmdir(job_dir(job)));
}
