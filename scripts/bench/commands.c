// SPDX-License-Identifier: GPL-2.0
/* Commands as people run them, from exec to exit, with their output in a file. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

unsigned int count_marks(FILE *file, const char *mark)
{
	size_t size = lseek(fileno(file), 0, SEEK_END), len = strlen(mark);
	unsigned int count = 0;
	char *text, *pos;

	if (!size)
		return 0;

	text = mmap(NULL, size, PROT_READ, MAP_SHARED | MAP_POPULATE, fileno(file), 0);
	must(text != MAP_FAILED);
	for (pos = text; (pos = memmem(pos, text + size - pos, mark, len)); pos += len)
		count++;
	munmap(text, size);
	return count;
}

/* Returns the number of lines, or with -j that of objects. */
unsigned int time_once(const char *metric, unsigned int count, char * const argv[])
{
	FILE *out = tmpfile();
	struct rusage usage;
	unsigned int rows;
	int status;
	pid_t pid;

	must(out);
	clock_start();
	pid = vfork();
	if (!pid) {
		dup2(fileno(out), STDOUT_FILENO);
		/* fuser prints all but the pids to stderr, and rdma warns of a stock kernel. */
		dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
		execvp(argv[0], argv);
		_exit(127);
	}
	must(pid > 0 && wait4(pid, &status, 0, &usage) == pid && !status);
	clock_stop_child(&usage, metric, count);

	rows = count_marks(out, !strcmp(argv[1], "-j") ? "{" : strcmp(*argv, "fuser") ? "\n" : " ");
	fclose(out);
	return rows;
}

void time_command(const char *metric, unsigned int count, int samples, unsigned int rows,
		  char * const argv[])
{
	while (samples--)
		check_rows(metric, time_once(metric, count, argv), rows);
}

static char *number(pid_t pid)
{
	static char text[16];

	snprintf(text, sizeof(text), "%d", pid);
	return text;
}

void tool_pd(void)
{
	grow_to(PD, 100000);
	time_command("tool", 100000, stock ? 1 : 2, others[PD] + 100000, SHOW("pd"));
}

/* objects_init() makes the tenth. */
static void ten_pds(void)
{
	grow_to(PD, 9);
}

void tool_pid(void)
{
	pid_t pid = spawn(ten_pds);

	grow_to(PD, 100000 - 10);
	time_command("tool-pid", 100000, samples_for(100000), 10, SHOW("pd", "pid", number(pid)));
}

void tool_filter(void)
{
	const unsigned int count = 50000;

	if (stock)
		return;

	grow_to(CM_ID, count / 2);
	grow_to(IDLE_CM_ID, 10);
	grow_to(IPV6_CM_ID, 10);
	grow_to(CM_ID, count - 20);
	time_command("tool-all", count, 3, count, SHOW("cm_id"));
	time_command("tool-addr", count, 3, 10, SHOW("cm_id", "addr", "2001:db8::/64"));
	time_command("tool-port", count, 3, 10, SHOW("cm_id", "port", "20000-20009"));
	time_command("tool-phase", count, 3, 10, SHOW("cm_id", "phase", "idle"));
}

static void many_mrs(void)
{
	grow_to(MR, 10000);
	spawn_holders(80);
}

void tool_leak(void)
{
	if (stock)
		return;

	end_spawned(spawn(many_mrs));
	time_command("tool-leak", 10000, 3, 10000, SHOW("mr", "owner", "exited"));
}

static void many_processes(void)
{
	spawn_holders(999);
}

/* Each has a context and a channel. */
void tool_holders(void)
{
	if (!stock)
		time_command("tool-holders", 1000, 3, 2,
			     SHOW("holders", "pid", number(spawn(many_processes))));
}

void tool_usage(void)
{
	for (unsigned int count = 1000; count <= 100000 && !stock; count *= 100) {
		grow_to(MR, count);
		time_command("tool-usage", count, SAMPLES, 1, SHOW("usage"));
	}
}

static void pds_that_go(void)
{
	grow_to(PD, 1000);
}

/* A process with 1,000 older PDs ends while the rows of ours are being read. */
static void count_lost_rows(void)
{
	const unsigned int count = 10000;
	pid_t pid = spawn(pds_that_go);
	unsigned int rows = 0;
	char line[256];
	FILE *out;

	grow_to(PD, count - 1);
	out = popen("$RDMA res show pd", "r");
	must(out);
	while (fgets(line, sizeof(line), out))
		if (strstr(line, format(" pid %d ", getpid())) && !rows++)
			end_spawned(pid);
	must(!pclose(out));
	printf("lost-rows %u %u\n", count, count - rows);
}

/* Our tool on either kernel, with a connected QP and an MR for each of @count */
void tool_on_stock(void)
{
	char *ours = getenv("RDMA");

	count_lost_rows();
	for (unsigned int count = 1000; count <= 10000; count *= 10) {
		grow_to(QP_PAIR, count / 2);
		grow_to(MR, count);
		must(time_once("any-usage", count,
			       ARGV(ours, "res", "show", "usage", "by", "job")));
		must(time_once("any-metrics", count, ARGV(ours, "res", "metrics")));
		must(!time_once("any-check", count,
				ARGV(ours, "res", "check", "kind", "qp-failed")));
		must(time_once("any-top", count, ARGV(ours, "res", "top", "count", "1")));
		must(time_once("any-save", count, ARGV(ours, "res", "save")) > 2 * count);
	}
}
