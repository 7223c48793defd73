// SPDX-License-Identifier: GPL-2.0
/*
 * measure CASE stock|patched RDMA: run one case in the guest, and print a line
 * "METRIC SIZE VALUE" for each sample. Dies if a reply has too few or too many
 * rows, so that a wrong answer cannot look fast.
 */
#include <rdma/rdma_netlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"

static const char * const names[] = { "pd", "cq", "qp", "mr", "srq", "cm_id", "socket" };
bool stock;
char *rdma;
unsigned int others[SOCKET + 1];

void check_rows(const char *what, unsigned int got, unsigned int want)
{
	if (got != want)
		errx(1, "%s: %u rows, not %u", what, got, want);
}

/* The stock kernel takes many seconds over a large table: one sample a round. */
int samples_for(unsigned int count)
{
	return stock && count > 10000 ? 1 : SAMPLES;
}

static void time_dumps(enum kind kind, unsigned int count, size_t read_size)
{
	char metric[32];

	snprintf(metric, sizeof(metric), "dump-%s-%zuk", names[kind], read_size / 1024);
	grow_to(kind, count);
	for (int i = 0; i < samples_for(count); i++) {
		unsigned int rows;

		clock_start();
		rows = dump_rows(kind, read_size);
		clock_stop(1, metric, count);
		check_rows(metric, rows, others[kind] + count);
	}
}

static void pd_dump(void)
{
	time_dumps(PD, 100000, 8192);
}

static void cm_dump(void)
{
	time_dumps(CM_ID, 50000, 4096);
}

static void inet_diag(void)
{
	time_dumps(CM_ID, 50000, 32768);
	if (!stock)
		time_dumps(SOCKET, 50000, 32768);
}

/* Follows a dump, which names the newest PD. */
static void time_requests(unsigned int count)
{
	const unsigned int requests = stock && count > 1000 ? 10 : 500;
	const __u32 newest = last_dumped(RDMA_NLDEV_ATTR_RES_PDN);

	for (int i = 0; i < SAMPLES; i++) {
		clock_start();
		for (int n = 0; n < requests; n++)
			check_rows("summary", summary_pds(), others[PD] + count);
		clock_stop(requests, "summary", count);

		clock_start();
		for (int n = 0; n < 500; n++)
			look_up_pd(newest - n);
		clock_stop(500, "lookup", count);
	}
}

/* A stock dump of a million PDs would take a hundred times that of 100,000. */
static void pd_scale(void)
{
	for (unsigned int count = 1000; count <= (stock ? 100000 : 1000000); count *= 10) {
		time_dumps(PD, count, 32768);
		time_requests(count);
	}
}

static void time_selection(const char *metric, unsigned int count, unsigned int rows,
			   __u16 attr, __u32 value)
{
	for (int i = 0; i < SAMPLES; i++) {
		clock_start();
		check_rows(metric, dump_selected(attr == RDMA_NLDEV_ATTR_DEV_INDEX ? CM_ID : PD,
						 attr, value), rows);
		clock_stop(1, metric, count);
	}
}

static void ten_pds(void)
{
	grow_to(PD, 9);
}

static void select_scale(void)
{
	__u32 ctxn;
	pid_t pid;

	if (stock)
		return;

	pid = spawn(ten_pds);
	must(dump_selected(PD, RDMA_NLDEV_ATTR_RES_PID, pid) == 10);
	ctxn = last_dumped(RDMA_NLDEV_ATTR_RES_CTXN);
	for (unsigned int count = 10000; count <= 1000000; count *= 100) {
		grow_to(PD, count);
		time_selection("by-ctxn", count, 10, RDMA_NLDEV_ATTR_RES_CTXN, ctxn);
		time_selection("by-pid", count, 10, RDMA_NLDEV_ATTR_RES_PID, pid);
	}
}

static void fdinfo_scale(void)
{
	for (unsigned int count = 500; count <= 50000 && !stock; count *= 100) {
		grow_to(PD, count);
		grow_to(CM_ID, count);
		for (int i = 0; i < SAMPLES; i++) {
			clock_start();
			check_rows("a context's fdinfo", read_fdinfo(false), 2);
			clock_stop(1, "fdinfo-ctx", count);
			clock_start();
			check_rows("a channel's fdinfo", read_fdinfo(true), count);
			clock_stop(count, "fdinfo-cm_id", count);
		}
	}
}

static void empty_device(void)
{
	must(!system("rdma link add rxe1 type rxe netdev dummy1"));
	for (unsigned int count = 0; count <= 20000; count += 20000) {
		grow_to(CM_ID, count);
		time_selection("empty-device", count, 0, RDMA_NLDEV_ATTR_DEV_INDEX, last_device());
	}
	must(!system("rdma link del rxe1"));
}

static void namespaces(void)
{
	for (unsigned int count = 10; count <= 1000; count *= 100) {
		grow_to(CM_ID, 1);
		grow_to(NETNS, count);
		for (int i = 0; i < SAMPLES; i++) {
			clock_start();
			for (int n = 0; n < 200; n++)
				cycle_bound_cm_id();
			clock_stop(200, "bind-beside-netns", count);
		}
	}
}

static void scale(enum kind kind)
{
	time_dumps(kind, 10000, 32768);
	if (!stock)
		time_dumps(kind, 100000, 32768);
}

static void cm_scale(void)
{
	scale(CM_ID);
}

static void mr_scale(void)
{
	scale(MR);
}

static void qp_scale(void)
{
	scale(QP);
}

static void time_cycles(enum kind kind, const char *metric, void (*cycle)(void))
{
	/* The cheapest cycle varies by more than the events may cost it. */
	const unsigned int standing = 1000, cycles = cycle == cycle_idle_cm_id ? 20000 : 2000;

	grow_to(kind, standing);
	for (int i = 0; i < SAMPLES; i++) {
		clock_start();
		for (int n = 0; n < cycles; n++)
			cycle();
		clock_stop(cycles, metric, standing);
	}
	check_rows(metric, dump_rows(kind, 32768), others[kind] + standing);
}

static void create_pd(void)
{
	time_cycles(PD, "create-pd", cycle_pd);
}

static void create_mr(void)
{
	time_cycles(MR, "create-mr", cycle_mr);
}

static void create_qp(void)
{
	time_cycles(QP, "create-qp", cycle_qp);
}

static void modify_qp(void)
{
	cycle_modify();
	others[QP]++;
	time_cycles(QP, "modify-qp", cycle_modify);
}

static void create_cm(void)
{
	time_cycles(CM_ID, "create-bound-cm_id", cycle_bound_cm_id);
	time_cycles(CM_ID, "create-idle-cm_id", cycle_idle_cm_id);
}

static void events(void)
{
	if (stock)
		return;

	cycle_modify();
	time_events("pd", cycle_pd, 2);
	time_events("mr", cycle_mr, 2);
	time_events("qp", cycle_modify, 4);
	time_events("cm_id", cycle_bound_cm_id, 4);
}

static void recorded(void)
{
	if (!stock)
		time_with_recorder();
}

static void monitor(void)
{
	if (!stock)
		monitor_memory(rdma);
}

static void memory(void)
{
	const unsigned int step = 1024;

	for (enum kind kind = PD; kind <= CM_ID; kind++) {
		long before, after;

		grow_to(kind, 64);
		before = slab_bytes();
		for (int i = 1; i <= 3; i++, before = after) {
			grow_to(kind, 64 + i * step);
			after = slab_bytes();
			printf("slab-%s 1 %.1f\n", names[kind], (double)(after - before) / step);
		}
	}
}

static const struct {
	const char *name;
	void (*run)(void);
} cases[] = {
	{ "pd-dump", pd_dump },
	{ "cm-dump", cm_dump },
	{ "pd-scale", pd_scale },
	{ "cm-scale", cm_scale },
	{ "mr-scale", mr_scale },
	{ "qp-scale", qp_scale },
	{ "inet-diag", inet_diag },
	{ "tool-pd", tool_pd },
	{ "tool-pid", tool_pid },
	{ "tool-ss", tool_ss },
	{ "tool-filter", tool_filter },
	{ "tool-leak", tool_leak },
	{ "tool-holders", tool_holders },
	{ "tool-usage", tool_usage },
	{ "tool-scale", tool_scale },
	{ "tool-qp", tool_qp },
	{ "tool-fuser", tool_fuser },
	{ "tool-monitor", tool_monitor },
	{ "tool-check", tool_check },
	{ "tool-on-stock", tool_on_stock },
	{ "recorded", recorded },
	{ "select-scale", select_scale },
	{ "fdinfo-scale", fdinfo_scale },
	{ "empty-device", empty_device },
	{ "netns-scale", namespaces },
	{ "create-pd", create_pd },
	{ "create-mr", create_mr },
	{ "create-qp", create_qp },
	{ "modify-qp", modify_qp },
	{ "create-cm", create_cm },
	{ "events", events },
	{ "monitor", monitor },
	{ "memory", memory },
};

int main(int argc, char **argv)
{
	static const enum kind dumped[] = { PD, QP, MR, CM_ID, SOCKET };

	if (argc != 4)
		errx(2, "usage: measure CASE stock|patched RDMA");
	stock = !strcmp(argv[2], "stock");
	rdma = argv[3];

	objects_init();
	netlink_init();
	for (size_t i = 0; i < ARRAY_SIZE(dumped); i++)
		others[dumped[i]] = dump_rows(dumped[i], 32768);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		if (!strcmp(argv[1], cases[i].name)) {
			cases[i].run();
			kill_spawned();
			return 0;
		}
	}
	errx(2, "no such case: %s", argv[1]);
}
