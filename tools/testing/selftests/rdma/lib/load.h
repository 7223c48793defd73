/* SPDX-License-Identifier: GPL-2.0 */
/* The processes of restrack_load_test, and the memory that they share. */
#ifndef RESTRACK_LOAD_H
#define RESTRACK_LOAD_H

#include "diag.h"
#include "stress.h"

#define PHASE(name) RDMA_NL_CM_PHASE_##name
#define REASON(name) RDMA_NL_CM_REASON_##name

/* On each device, root and an ordinary user connect, and another user has large tables. */
#define LOAD_CONNECTORS (2 * SOFTDEV_TYPES)
#define LOAD_WORKERS (3 * SOFTDEV_TYPES)

enum load_count {
	LOAD_ESTABLISHED,
	LOAD_REJECTED,
	LOAD_OWN_ROWS,
	LOAD_DUMPS,
	LOAD_ROWS,
	LOAD_EVENTS,
	LOAD_STARVED,
	LOAD_COUNTS
};

/* What a worker has done, or what the events say that it has. */
struct load_tally {
	unsigned long made[RES_OBJECT_TABLES];
	unsigned long phases[UINT8_MAX + 1], reasons[UINT8_MAX + 1];
	unsigned long refusals;
};

struct load_worker {
	const struct softdev *dev;
	const char *ip;
	pid_t pid;
	uid_t uid;
	uint64_t cgroup_id;
	/* now_ms() when the requests that are in flight were sent, or 0 */
	atomic_ullong handshake;
	atomic_bool parked;
	struct load_tally tally;
};

struct load {
	struct load_worker workers[LOAD_WORKERS];
	/* The parent of the workers' cgroups */
	uint64_t cgroup_id;
	/* Tells the workers to park. */
	atomic_bool ending;
	atomic_ulong done[SOFTDEV_TYPES][LOAD_COUNTS];
};

/* IPv4 is in its mapped form. Without an address, @port is ABSENT. */
struct load_addr {
	struct in6_addr host;
	int64_t port;
};

/* A row, taken apart in one pass. A number that it lacks is ABSENT. */
struct load_row {
	int64_t id, dev, owner, pid, ctxn, cm_idn, lqpn, rqpn;
	int64_t role, phase, reason, qp_state, cause, mrlen;
	struct load_addr src, dst;
};

/* A complete dump. @rows is sorted by id, which @reply->rows need not be. */
struct load_dump {
	struct res_reply *reply;
	struct load_row *rows;
	size_t count;
};

struct load_addr load_addr(const struct sockaddr *addr);
struct load_row load_row(enum res_table table, const struct res_row *row);
void load_print_row(const char *title, const struct load_row *row);

/* Reads the rest of @reply. Dies on an error or a repeated row. */
struct load_dump load_dump(struct res_reply *reply);
const struct load_row *load_find(const struct load_dump *dump, int64_t id);
void load_free(struct load_dump *dump);

/* NULL if @pid is no worker's. */
struct load_worker *load_worker(struct load *load, int64_t pid);

/* The rows of the caller in @table that @arg selects, with the attributes that say why. */
struct load_dump load_own_rows(struct load *load, const struct softdev *dev,
			       enum res_table table, struct res_arg arg);
uint32_t load_ctxn(struct ibv_context *ctx);

#define must_be(got, wanted) do {						\
	long long __got = (got), __wanted = (wanted);				\
										\
	if (__got != __wanted)							\
		die("%s is %lld, and not %lld", #got, __got, __wanted);		\
} while (0)

/* Adds or removes @count MRs, in the context of @pd or in another, and checks the totals. */
void load_register(struct load *load, struct load_worker *worker, struct ibv_pd *pd, int count);

/* A process goes on until it is killed, and dies if it finds something wrong. */
void __noreturn load_connect(struct load *load, struct load_worker *worker);
void __noreturn load_hoard(struct load *load, struct load_worker *worker, unsigned int count);
void __noreturn load_read(struct load *load, const struct softdev *dev);

#endif
