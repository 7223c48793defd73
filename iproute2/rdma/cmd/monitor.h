/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * monitor.h	What the files of "rdma resource monitor" share
 */
#ifndef _RDMA_TOOL_CMD_MONITOR_H_
#define _RDMA_TOOL_CMD_MONITOR_H_

#include <pthread.h>

#include "check/watch.h"
#include "cmd/cmd.h"

/* The length of monitor_tables[] */
#define MONITOR_TABLES 8
/* The bit by which a socket subscribes to the table link */
#define MONITOR_LINKS ((__u64)BIT(RDMA_NLDEV_CMD_PORT_GET))
/* The size of the largest event */
#define MONITOR_MESSAGE_SIZE 8192

/* Events that the tool makes itself, numbered around enum rdma_nl_res_event */
enum {
	MONITOR_EXISTING = 0,
	MONITOR_LEAK = RDMA_NL_RES_EVENT_FAILURE + 1,
};

struct monitor_socket {
	struct mnl_socket *sock;
	/* Set before the socket is opened: ask for RES_SKIP_REPEATS */
	bool skips_repeats;
	/*
	 * The socket's count of dropped events: as last reported to the caller,
	 * and as last read from the kernel. They differ while a loss waits to
	 * be reported.
	 */
	__u32 reported, due;
	/* How many more messages may have to be read before that loss is reported */
	size_t backlog;
};

/* Events that were read from the socket during a listing, and are not yet printed */
struct monitor_backlog {
	struct monitor_socket *socket;
	struct list_head queue;
	size_t bytes;
	/* An eventfd that ends the thread, or -1 if there is no thread */
	int stop;
	pthread_t thread;
};

struct monitor {
	struct rd *rd;
	struct res_query queries[MONITOR_TABLES];
	/*
	 * What to print: a bit for each index of monitor_tables[], and for each
	 * kind of event
	 */
	unsigned int tables, events;
	bool existing;
	/* How many more rows to print, or 0 for no limit */
	__u64 limit;
	/* For "problems": this gets the events, and nothing else prints them. */
	struct watch *watch;

	struct monitor_socket socket;
	struct monitor_backlog backlog;
	/*
	 * The contexts have been listed again, and stale ones are still in the
	 * cache.
	 */
	bool sweep_due;
	/* Nothing more is to be printed. */
	bool done;

	/* For monitor-print.c */
	struct res_sink sink;
	int event;
	struct timespec time;
	bool warned;
};

/* monitor.c */
int monitor_watch(struct watch *watch);
int monitor_events(struct rd *rd);

/* monitor-args.c */
extern const struct res_table * const monitor_tables[MONITOR_TABLES];

const char *monitor_event_name(__u8 event);
bool monitor_follows(const struct monitor *mon, const struct res_table *table);
int monitor_parse(struct monitor *mon);
int monitor_help(struct rd *rd);

/* monitor-print.c */
void monitor_emit(struct monitor *mon, int event, const struct res_row *row);
void monitor_print_loss(struct monitor *mon, __u32 count);
bool monitor_flush(void);
bool monitor_end_line(void);

/* monitor-backlog.c */
void monitor_backlog_init(struct monitor_backlog *backlog, struct monitor_socket *socket);
void monitor_backlog_start(struct monitor_backlog *backlog);
void monitor_backlog_stop(struct monitor_backlog *backlog);
ssize_t monitor_backlog_read(struct monitor_backlog *backlog, void *buf, __u32 *lost);
void monitor_backlog_free(struct monitor_backlog *backlog);

/* monitor-socket.c */
int monitor_socket_open(struct monitor_socket *socket, struct rd *rd, __u64 *commands);
ssize_t monitor_socket_read(struct monitor_socket *socket, void *buf, size_t size,
			    __u32 *lost);
int monitor_socket_stop(struct monitor_socket *socket, struct rd *rd);

#endif /* _RDMA_TOOL_CMD_MONITOR_H_ */
