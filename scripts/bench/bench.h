/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BENCH_H
#define BENCH_H

#include <err.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/types.h>

#include "lib/util.h"

#define SAMPLES 5
#define ARGV(...) ((char * const[]){ __VA_ARGS__, NULL })
#define SHOW(...) ARGV(rdma, "res", "show", __VA_ARGS__)

/* NETNS is a net namespace with a wildcard listener. A pair is connected. */
enum kind { PD, CQ, QP, MR, SRQ, CM_ID, SOCKET, IDLE_CM_ID, IPV6_CM_ID, NETNS,
	    QP_PAIR, SOCKET_PAIR, KINDS };

/* measure.c */
extern bool stock;
extern char *rdma;
/* Rows that are there before a case makes any: the kernel's and objects_init()'s */
extern unsigned int others[SOCKET + 1];

void check_rows(const char *what, unsigned int got, unsigned int want);
int samples_for(unsigned int count);

/* commands.c */
unsigned int count_marks(FILE *file, const char *mark);
unsigned int time_once(const char *metric, unsigned int count, char * const argv[]);
void time_command(const char *metric, unsigned int count, int samples, unsigned int rows,
		  char * const argv[]);
void tool_pd(void);
void tool_pid(void);
void tool_filter(void);
void tool_leak(void);
void tool_holders(void);
void tool_usage(void);
void tool_on_stock(void);

/* peers.c */
void tool_ss(void);
void tool_qp(void);
void tool_fuser(void);
void tool_monitor(void);
void tool_check(void);
void time_with_recorder(void);

/* scale.c */
void tool_scale(void);

/* processes.c */
pid_t spawn(void (*make)(void));
void spawn_holders(unsigned int count);
void end_spawned(pid_t pid);
void kill_spawned(void);

/* objects.c. All are made on rxe0, and last until the process exits. */
void objects_init(void);
void grow_to(enum kind kind, unsigned int count);
void cycle_context(void);
void cycle_pd(void);
void cycle_mr(void);
void cycle_qp(void);
void cycle_modify(void);
void cycle_idle_cm_id(void);
void cycle_bound_cm_id(void);
void cycle_socket(void);
unsigned int read_fdinfo(bool channel);

/* netlink.c */
void netlink_init(void);
unsigned int dump_rows(enum kind kind, size_t read_size);
unsigned int dump_selected(enum kind kind, __u16 attr, __u32 value);
__u32 last_dumped(__u16 attr);
__u32 last_device(void);
unsigned int summary_pds(void);
void look_up_pd(__u32 pdn);

/* events.c */
void time_events(const char *metric, void (*cycle)(void), unsigned int events);
void monitor_memory(char *rdma);

/* meter.c */
void clock_start(void);
void clock_stop(unsigned int per, const char *metric, unsigned int size);
void clock_stop_child(const struct rusage *usage, const char *metric, unsigned int size);
long slab_bytes(void);

#endif
