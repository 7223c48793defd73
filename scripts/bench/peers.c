// SPDX-License-Identifier: GPL-2.0
/* Each command beside the program that does the same for TCP or for files. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

#define RUNS 3
#define EVENTS 20000

void tool_ss(void)
{
	for (unsigned int count = 200; count <= 20000 && !stock; count *= 100) {
		grow_to(CM_ID, count);
		grow_to(SOCKET, count);
		time_command("tool-cm_id", count, RUNS, count, SHOW("cm_id"));
		time_command("tool-json", count, RUNS, count,
			     ARGV(rdma, "-j", "res", "show", "cm_id"));
		time_command("tool-details", count, RUNS, count,
			     ARGV(rdma, "-d", "res", "show", "cm_id"));
		for (int i = 0; i < RUNS; i++)
			must(time_once("tool-brief", count,
				       ARGV(rdma, "--brief", "res", "show", "cm_id")) > count);
		time_command("ss", count, RUNS, count + 1, ARGV("ss", "-tln"));
		time_command("ss-e", count, RUNS, count + 1, ARGV("ss", "-tlne"));
	}
}

/* Both have a row for each end of a connection, and ss takes two lines for that. */
void tool_qp(void)
{
	for (unsigned int count = 100; count <= 10000 && !stock; count *= 100) {
		grow_to(QP_PAIR, count / 2);
		grow_to(SOCKET_PAIR, count / 2);
		/* A QP that has just been connected would be sampled as a busy one. */
		sleep(2);
		time_command("tool-progress", count, RUNS, others[QP] + count,
			     ARGV(rdma, "-s", "res", "show", "qp"));
		time_command("ss-im", count, RUNS, 2 * count + 1, ARGV("ss", "-timn"));
	}
}

static void share_a_context(void)
{
	spawn_holders(499);
}

/* Each process has a row for its context and one for its channel. We hold the device too. */
void tool_fuser(void)
{
	if (stock)
		return;

	spawn(share_a_context);
	time_command("tool-all-holders", 500, RUNS, 2 * 501, SHOW("holders"));
	for (int i = 0; i < RUNS; i++)
		must(time_once("fuser", 500, ARGV("fuser", "/dev/infiniband/uverbs0")) >= 501);
}

void tool_check(void)
{
	for (unsigned int count = 1000; count <= 100000 && !stock; count *= 100) {
		grow_to(QP_PAIR, count / 2);
		time_command("tool-qp-json", count, 2, others[QP] + count,
			     ARGV(rdma, "-j", "res", "show", "qp"));
		time_command("tool-check", count, 2, 0, ARGV(rdma, "res", "check"));
		for (int i = 0; i < 2; i++)
			must(time_once("tool-metrics", count, ARGV(rdma, "res", "metrics")) > 5);
	}
}

/* Starts a program that waits for events, with its output in @out. */
static pid_t start(char * const argv[], FILE *out)
{
	pid_t pid = fork();

	if (!pid) {
		dup2(fileno(out), STDOUT_FILENO);
		execvp(argv[0], argv);
		_exit(127);
	}
	must(pid > 0);
	sleep(2);
	return pid;
}

static void stop(pid_t pid)
{
	must(!kill(pid, SIGTERM) && waitpid(pid, NULL, 0) == pid);
}

/*
 * There is one CPU, so this also counts the kernel's workers and any listener. Those
 * go first, as they would with a CPU of their own.
 */
static void time_cycles(const char *metric, void (*cycle)(void), unsigned int cycles,
			unsigned int per)
{
	must(!setpriority(PRIO_PROCESS, 0, 19));
	clock_start();
	while (cycles--)
		cycle();
	clock_stop(per, metric, 1);
	must(!setpriority(PRIO_PROCESS, 0, 0));
}

static void time_watching(const char *name, char * const argv[], void (*cycle)(void),
			  unsigned int events)
{
	for (int i = 0; i < RUNS; i++) {
		FILE *out = tmpfile();
		pid_t pid;

		time_cycles(format("unwatched-%s", name), cycle, EVENTS / events, EVENTS);
		pid = start(argv, out);
		time_cycles(format("watched-%s", name), cycle, EVENTS / events, EVENTS);
		/* Nearly all lines must have been written while the clock ran. */
		if (count_marks(out, "\n") < EVENTS * 0.95 || count_marks(out, " lost "))
			errx(1, "%s has printed %u events", *argv, count_marks(out, "\n"));
		stop(pid);
		fclose(out);
	}
}

void tool_monitor(void)
{
	if (stock)
		return;

	time_watching("ss", ARGV("ss", "-Etn"), cycle_socket, 1);
	time_watching("rdma", ARGV(rdma, "res", "monitor", "cm_id"), cycle_bound_cm_id, 4);
}

void time_with_recorder(void)
{
	static const struct {
		const char *name;
		void (*cycle)(void);
	} works[] = {
		{ "pd", cycle_pd }, { "mr", cycle_mr }, { "qp", cycle_qp },
		{ "cm_id", cycle_bound_cm_id },
	};

	for (int i = 0; i < 2 * RUNS; i++) {
		pid_t pid = i % 2 ?
			start(ARGV(rdma, "res", "record", "log", "/tmp/log"), stderr) : 0;

		for (size_t n = 0; n < ARRAY_SIZE(works); n++)
			time_cycles(format("%s-%s", pid ? "recorded" : "unrecorded", works[n].name),
				    works[n].cycle, 5000, 5000);
		if (pid)
			stop(pid);
	}
}
