// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Leaving out the routine events that only repeat an earlier one.
 *
 * A subscriber that looks for failures needs some successes too: a refused bind
 * is no problem if the process then binds to another port. But it has no use
 * for each of a thousand successes, and the program pays for every message.
 *
 * A routine event is one of a program's QP or cm_id that has had no failure. Its
 * key says which process has taken which step, and in which period. A new period
 * begins each second, and after each event that is not routine.
 *
 * There is no lock. If two CPUs race, both send their event.
 */

#include <linux/bitfield.h>
#include <linux/hash.h>
#include <linux/pid.h>

#include "restrack_cm_record.h"
#include "restrack_owner.h"
#include "restrack_qp_record.h"
#include "restrack_repeat.h"

#define KEY_KIND	GENMASK_ULL(1, 0) /* NEW, CHANGE or DEL, so that no key is 0 */
#define KEY_IS_QP	BIT_ULL(2)
#define KEY_STATE	GENMASK_ULL(6, 3) /* of a QP, or the phase of a cm_id */
#define KEY_ROLE	GENMASK_ULL(8, 7)
#define KEY_HAS_DEV	BIT_ULL(9)
#define KEY_PID		GENMASK_ULL(31, RESTRACK_REPEAT_BITS)
#define KEY_PERIOD	GENMASK_ULL(63, 32)

static bool is_routine_qp(const struct rdma_restrack_event *event, u64 *step)
{
	struct ib_qp *qp = container_of(event->res, struct ib_qp, res);
	struct rdma_restrack_qp_status status;

	rdma_restrack_qp_read(qp, &status);
	*step = KEY_IS_QP | FIELD_PREP(KEY_STATE, status.state);

	/* A reset wipes out the cause of an error, which the subscriber must learn */
	if (event->kind == RDMA_NL_RES_EVENT_CHANGE && status.state == IB_QPS_RESET)
		return false;

	return !READ_ONCE(qp->res.qp->refusals) &&
	       (!status.cause || status.cause == RDMA_NL_QP_CAUSE_MODIFY ||
		status.cause == RDMA_NL_QP_CAUSE_CM);
}

/* The event holds the cm_id's res_mutex. */
static bool is_routine_cm_id(const struct rdma_restrack_event *event, u64 *step)
{
	const struct rdma_cm_id *id = &res_to_id(event->res)->id;
	struct rdma_restrack_cm_phase now = rdma_restrack_cm_phase(id);
	u8 role = rdma_restrack_cm_role(id);

	*step = FIELD_PREP(KEY_STATE, now.phase) | FIELD_PREP(KEY_ROLE, role) |
		(event->dev ? KEY_HAS_DEV : 0);
	return !rdma_restrack_cm_has_refusal(id) && !now.reason;
}

static bool is_routine(const struct rdma_restrack_event *event, u64 *step)
{
	if (event->kind == RDMA_NL_RES_EVENT_FAILURE || event->former)
		return false;
	/* With no pid in the key, one user's steps would hide those of another */
	if (rdma_is_kernel_res(event->res))
		return false;

	switch (event->res->type) {
	case RDMA_RESTRACK_QP:
		return is_routine_qp(event, step);
	case RDMA_RESTRACK_CM_ID:
		return is_routine_cm_id(event, step);
	default:
		return false;
	}
}

/* Return the key of @event, or 0 if the event is not routine. */
u64 rdma_restrack_repeat_key(const struct rdma_restrack_repeats *repeats,
			     const struct rdma_restrack_event *event)
{
	const struct rdma_restrack_entry *res = event->res;
	u32 period, pid;
	u64 step;

	if (!is_routine(event, &step))
		return 0;

	BUILD_BUG_ON(!FIELD_FIT(KEY_PID, PID_MAX_LIMIT - 1));
	pid = pid_nr(rdma_restrack_owner_tgid(res));
	period = jiffies / HZ + atomic_read(&repeats->others);
	return FIELD_PREP(KEY_PERIOD, period) | FIELD_PREP(KEY_PID, pid) | step |
	       FIELD_PREP(KEY_KIND, event->kind);
}

/* Two steps of one process never share a slot. */
static unsigned int slot_of(u64 key)
{
	return (hash_32(FIELD_GET(KEY_PID, key), RESTRACK_REPEAT_BITS) + (u32)key) %
	       BIT(RESTRACK_REPEAT_BITS);
}

bool rdma_restrack_repeat_seen(const struct rdma_restrack_repeats *repeats, u64 key)
{
	return key && atomic64_read(&repeats->sent[slot_of(key)]) == key;
}

/*
 * Call this after the event has been queued. A routine event of the next period
 * then cannot arrive before the event that has begun that period.
 */
void rdma_restrack_repeat_sent(struct rdma_restrack_repeats *repeats, u64 key)
{
	if (key) {
		atomic64_set(&repeats->sent[slot_of(key)], key);
	} else {
		smp_mb__before_atomic(); /* queue the event, then begin the period */
		atomic_inc(&repeats->others);
	}
}
