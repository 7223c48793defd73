// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * rules-ctx.c	What counts as a problem of a context, a CQ or a holder
 */

#include <signal.h>

#include "proc/limits.h"
#include "check/rules.h"

static bool is_near(const struct limit *limit)
{
	return limit->used && limit->used >= limit->max - limit->max / 10;
}

static bool memlock_of(const struct res_row *row, struct limit *limit)
{
	__u64 pid;

	return task_proc_is_ours() && res_row_number(row, RES_ATTR(RES_PID), &pid) &&
	       limit_of_memlock(pid, limit);
}

static bool objects_of(const struct res_row *row, struct limit *limit)
{
	struct res_value cgroup;

	return res_row_has(row, "cgroup", &cgroup) &&
	       limit_of_cgroup(cgroup.str, row->dev_name, "hca_object=", limit);
}

static bool near_memlock(const struct res_row *row, char *note)
{
	struct limit limit;
	__u64 pinned;

	/* An older kernel does not say which of a process's contexts pin anything. */
	if (res_row_number(row, RES_ATTR(RES_MR_PINNED), &pinned) && !pinned)
		return false;

	return memlock_of(row, &limit) && is_near(&limit) &&
	       snprintf(note, NOTE_SIZE, "%lluK of the %lluK", limit.used >> 10,
			limit.max >> 10);
}

static bool near_rdma_max(const struct res_row *row, char *note)
{
	struct limit limit;

	return objects_of(row, &limit) && is_near(&limit) &&
	       snprintf(note, NOTE_SIZE, "%llu of the %llu", limit.used, limit.max);
}

/* A row keeps its last refusal for ever, so these ask whether it would happen again. */
static bool memlock_stands(const struct res_row *row, char *note)
{
	struct limit limit;
	__u64 bytes = 0;

	res_row_number(row, RES_ATTR(RES_FAILED_BYTES), &bytes);
	return ROW_ATTR(row, RES_EVENT) ||
	       (memlock_of(row, &limit) && limit.used + bytes > limit.max);
}

static bool cgroup_stands(const struct res_row *row, char *note)
{
	struct limit limit;

	return ROW_ATTR(row, RES_EVENT) ||
	       (objects_of(row, &limit) && limit.used >= limit.max);
}

/*
 * A dump cannot show what came after a refusal. A search for a limit has many,
 * and a program that has gone on has a QP.
 */
static bool is_no_probe(const struct res_row *row, char *note)
{
	struct res_value qps;
	__u64 failures = 0;

	res_row_number(row, RES_ATTR(RES_FAILURES), &failures);
	return ROW_ATTR(row, RES_EVENT) ||
	       (failures == 1 && res_row_has(row, "qp", &qps) && !qps.num);
}

#define REFUSED_IF(when, text) \
	{ KIND_CREATE_REFUSED, POLL | SETTLE | REFUSAL, when, text, CREATES, is_no_probe }
#define CREATE(cause, text) REFUSED_IF("failed-cause " cause, text)

static bool died_of_fault(const struct res_row *row, char *note)
{
	__u64 sig = 0;

	res_row_number(row, RES_ATTR(RES_EXIT_SIGNAL), &sig);
	return sig == SIGILL || sig == SIGABRT || sig == SIGBUS || sig == SIGFPE ||
	       sig == SIGSEGV;
}

const struct rule ctx_rules[] = {
	{ KIND_LEAK, POLL | SETTLE, "leak true",
	  "It pins {mr-pinned}, although its creator has ended[ with the code "
	  "{exit-code}][ by signal {exit-signal}]. Its holder {holders}[ or "
	  "{possible-holders}] keeps it open. End that, unless it uses the context." },
	{ KIND_CRASHED, CHANGE, "exit-signal 1-",
	  "It has died of signal {exit-signal}. Look for its core dump.",
	  .test = died_of_fault },
	{ KIND_CRASHED, CHANGE | IF_OTHERS_FAIL, "exit-signal 9",
	  "It was killed by signal 9 before others of its job failed. Look for the OOM "
	  "killer in the kernel log." },

	{ KIND_CREATE_REFUSED, POLL | REFUSAL, "failed-cause memlock",
	  "Pinning another {failed-bytes} would exceed its memlock limit of "
	  "{failed-limit}. Raise \"ulimit -l\".",
	  .test = memlock_stands },
	{ KIND_CREATE_REFUSED, POLL | REFUSAL, "failed-cause cgroup",
	  "Its cgroup allows no further {failed-type}. Raise rdma.max.",
	  .test = cgroup_stands },
	CREATE("device-full",
	       "The device has its {failed-limit} objects of the type {failed-type}. \"rdma "
	       "res show usage by job\" shows who has them."),
	CREATE("too-large",
	       "Its {failed-type} asks for {failed-field} {failed-asked}, above the "
	       "device's limit of {failed-limit}. Ask for less."),
	CREATE("address",
	       "The {failed-bytes} that it registers are not mapped with those rights. For "
	       "GPU memory, load the peer memory module or use dma-buf."),
	CREATE("no-neighbour", TEXT_NO_NEIGHBOUR),
	CREATE("no-route", TEXT_NO_ROUTE),
	CREATE("gid-mismatch", TEXT_GID_MISMATCH),
	CREATE("no-gid", TEXT_NO_GID),
	CREATE("no-grh", TEXT_NO_GRH),
	CREATE("invalid-port", TEXT_INVALID_PORT),
	REFUSED_IF("failed-errno 1-",
		   "Its {failed-type} was refused: {errno}. Check its sizes and flags, and the "
		   "kernel log."),

	{ KIND_NEAR_LIMIT, POLL | SETTLE, "owner user",
	  "It pins {note} that its memlock limit allows. Raise \"ulimit -l\".",
	  .test = near_memlock },
	{ KIND_NEAR_LIMIT, POLL | SETTLE, "owner user",
	  "Its cgroup has {note} objects that it may have. Raise rdma.max.",
	  .test = near_rdma_max },
	{}
};

/* A CQ for a single request is full whenever that has completed. */
static bool cq_is_full(const struct res_row *row, char *note)
{
	__u64 size, pending;

	return res_row_number(row, RES_ATTR(RES_CQE), &size) && size > 2 &&
	       res_row_number(row, RES_ATTR(RES_CQ_PENDING), &pending) && pending >= size;
}

const struct rule cq_rules[] = {
	{ KIND_CQ_FULL, POLL | SETTLE | UNLESS_MOVING, "pending 1-",
	  "All of its {cqe} entries wait to be polled, and one more will fail its QPs. "
	  "See what the process is doing.",
	  .test = cq_is_full },
	{}
};

/* These get only the holders of devices that are being removed. */
const struct rule holder_rules[] = {
	{ KIND_REMOVAL_BLOCKED, POLL | SETTLE, "via kernel",
	  "Its cm_id {cm-idn} keeps the device from being removed. Disconnect or "
	  "unmount what it serves." },
	{ KIND_REMOVAL_BLOCKED, POLL | SETTLE, "possible true dev -",
	  "It may be what keeps a device from being removed[, through fd {fd}]." },
	{ KIND_REMOVAL_BLOCKED, POLL | SETTLE, "state stopped not dev -",
	  "It keeps the device from being removed, and is stopped. Continue it, or send "
	  "it SIGKILL." },
	{ KIND_REMOVAL_BLOCKED, POLL | SETTLE, "not dev -",
	  "It keeps the device from being removed[, through fd {fd}]. End it." },
	{}
};
