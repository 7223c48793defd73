// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Recording the last modify that was refused on each QP, and why.
 */

#include <linux/slab.h>

#include "restrack.h"
#include "restrack_event.h"
#include "restrack_limit.h"
#include "restrack_modify.h"
#include "restrack_qp_record.h"

#define CAUSE(name) RDMA_NL_FAILED_CAUSE_##name

/**
 * struct rdma_restrack_qp_refusals - allocated by the first refused modify of a QP
 * @last: protected by the lock of the QP's record
 * @mutex: keeps @last from changing until its event has been written
 */
struct rdma_restrack_qp_refusals {
	struct rdma_restrack_refused_modify last;
	struct mutex mutex; /* taken outside of the record's locks */
};

static struct rdma_restrack_qp_refusals *get_refusals(struct rdma_restrack_qp *priv)
{
	struct rdma_restrack_qp_refusals *refusals, *new;
	unsigned long flags;

	/* Pairs with the release below */
	refusals = smp_load_acquire(&priv->refusals);
	if (refusals)
		return refusals;

	new = kzalloc_obj(*new, GFP_KERNEL);
	if (!new)
		return NULL;

	mutex_init(&new->mutex);
	spin_lock_irqsave(&priv->lock, flags);
	refusals = priv->refusals ?: new;
	/* Another modify may use the mutex at once */
	smp_store_release(&priv->refusals, refusals);
	spin_unlock_irqrestore(&priv->lock, flags);
	if (refusals != new)
		kfree(new);
	return refusals;
}

/**
 * rdma_restrack_modify_refused() - record a refused modify, and report the event
 * @qp: the real QP
 * @modify: what was asked for, and the cause
 * @err: the negative errno
 *
 * Context: May sleep.
 */
void rdma_restrack_modify_refused(struct ib_qp *qp, struct rdma_restrack_refused_modify *modify,
				  int err)
{
	struct rdma_restrack_qp *priv = qp->res.qp;
	struct rdma_restrack_qp_refusals *refusals = priv ? get_refusals(priv) : NULL;

	if (!refusals)
		return;

	guard(mutex)(&refusals->mutex);
	modify->refusal.err = -err;
	modify->count = refusals->last.count + 1;
	scoped_guard(spinlock_irqsave, &priv->lock)
		refusals->last = *modify;

	if (rdma_restrack_events_enabled() && qp->res.valid && !qp->res.no_track)
		rdma_restrack_notify(qp->device, &qp->res, RDMA_NL_RES_EVENT_FAILURE);
}
EXPORT_SYMBOL(rdma_restrack_modify_refused);

/* Copy the last refused modify of a QP that has a record. False if there is none. */
bool rdma_restrack_last_modify(struct ib_qp *qp, struct rdma_restrack_refused_modify *modify)
{
	struct rdma_restrack_qp *priv = qp->res.qp;
	unsigned long flags;

	if (!READ_ONCE(priv->refusals))
		return false;

	spin_lock_irqsave(&priv->lock, flags);
	*modify = priv->refusals->last;
	spin_unlock_irqrestore(&priv->lock, flags);
	return modify->count;
}

/* Return what the state machine of InfiniBand has against a modify, or 0. */
static u8 transition_cause(struct ib_qp *qp, const struct ib_qp_attr *attr, int mask)
{
	struct rdma_restrack_qp_status status;
	enum ib_qp_state from, to;

	if (!rdma_ib_or_roce(qp->device, rdma_start_port(qp->device)) ||
	    qp->qp_type >= IB_QPT_MAX)
		return 0;

	rdma_restrack_qp_read(qp, &status);
	from = mask & IB_QP_CUR_STATE ? attr->cur_qp_state : status.state;
	to = mask & IB_QP_STATE ? attr->qp_state : from;
	if (from > IB_QPS_ERR || to > IB_QPS_ERR)
		return CAUSE(INVALID_STATE);
	if (ib_modify_qp_is_ok(from, to, qp->qp_type, mask))
		return 0;

	/* No transition needs an attribute for this type, so only the states are tested */
	return ib_modify_qp_is_ok(from, to, IB_QPT_RAW_IPV6, 0) ? CAUSE(INVALID_MASK) :
								  CAUSE(INVALID_STATE);
}

static void explain_driver(struct rdma_restrack_refusal *refusal, struct ib_qp *qp,
			   const struct ib_qp_attr *attr, int mask, int err)
{
	const struct ib_device_attr *max = &qp->device->attrs;

	/* A security module is asked in the same step, so EACCES can come from either */
	if (err != -EACCES)
		refusal->cause = CAUSE(DRIVER);
	if (err != -EINVAL)
		return;

	/* This comes first, as some drivers accept a value above their limit */
	refusal->cause = transition_cause(qp, attr, mask) ?: CAUSE(DRIVER);
	if (refusal->cause != CAUSE(DRIVER))
		return;

	if (mask & IB_QP_MAX_QP_RD_ATOMIC &&
	    rdma_restrack_over_limit(refusal, RDMA_NL_FAILED_FIELD_MAX_RD_ATOMIC,
				     attr->max_rd_atomic, max->max_qp_init_rd_atom))
		return;
	if (mask & IB_QP_MAX_DEST_RD_ATOMIC)
		rdma_restrack_over_limit(refusal, RDMA_NL_FAILED_FIELD_MAX_DEST_RD_ATOMIC,
					 attr->max_dest_rd_atomic, max->max_qp_rd_atom);
}

/*
 * An iWARP connection is closed by a modify to SQD or ERR. Drivers refuse that
 * if the peer has closed first, which is no failure.
 */
static bool closes_iwarp(struct ib_qp *qp, const struct ib_qp_attr *attr, int mask)
{
	return mask == IB_QP_STATE &&
	       (attr->qp_state == IB_QPS_SQD || attr->qp_state == IB_QPS_ERR) &&
	       rdma_protocol_iwarp(qp->device, rdma_start_port(qp->device));
}

/* Record that _ib_modify_qp() has failed at @step. It still holds the source GID. */
void rdma_restrack_modify_failed(struct ib_qp *qp, const struct ib_qp_attr *attr, int mask,
				 enum rdma_restrack_modify_step step, int err)
{
	struct rdma_restrack_refused_modify modify = {};
	struct rdma_restrack_refusal *refusal = &modify.refusal;

	if (!qp->res.qp || closes_iwarp(qp, attr, mask))
		return;

	rdma_restrack_modify_state(&modify, mask, attr->qp_state);
	if (mask & IB_QP_AV)
		rdma_restrack_av_set(&refusal->av, qp->device, &attr->ah_attr);

	switch (step) {
	case RESTRACK_MODIFY_SGID:
		refusal->cause = rdma_restrack_sgid_cause(qp->device, &attr->ah_attr);
		break;
	case RESTRACK_MODIFY_RESOLVE:
		refusal->cause = rdma_restrack_resolve_cause(&attr->ah_attr, err);
		break;
	case RESTRACK_MODIFY_ALT_PATH:
		refusal->cause = CAUSE(ALT_PATH);
		break;
	case RESTRACK_MODIFY_DRIVER:
		explain_driver(refusal, qp, attr, mask, err);
		break;
	}
	rdma_restrack_modify_refused(qp, &modify, err);
}
