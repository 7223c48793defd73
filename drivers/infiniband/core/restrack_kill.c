// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Breaking the connection of a QP on behalf of an administrator. Nothing is
 * freed. Callers hold the QP's restrack entry, which holds off its destroy.
 */

#include <linux/netlink.h>

#include "restrack_event.h"
#include "restrack_kill.h"
#include "restrack_qp_record.h"

#define KILL_TRIES 8

static int check_type(struct ib_qp *qp, struct netlink_ext_ack *extack)
{
	if (qp->qp_type != IB_QPT_RC && qp->qp_type != IB_QPT_UC &&
	    qp->qp_type != IB_QPT_XRC_INI && qp->qp_type != IB_QPT_XRC_TGT) {
		NL_SET_ERR_MSG(extack, "Only an RC, UC or XRC QP has a connection");
		return -EOPNOTSUPP;
	}
	return 0;
}

/* Some drivers leave the state out of a query, which then reads RESET. */
static enum ib_qp_state query_state(struct ib_qp *qp)
{
	struct ib_qp_init_attr init = {};
	struct ib_qp_attr attr = {};

	return ib_query_qp(qp, &attr, IB_QP_STATE, &init) ? IB_QPS_RESET : attr.qp_state;
}

/*
 * The record can be behind: mlx5 does not report that a user QP has run out of
 * retries, and a program can connect its QP through DEVX.
 */
static enum ib_qp_state state_of(struct ib_qp *qp)
{
	struct rdma_restrack_qp_status status;

	rdma_restrack_qp_read(qp, &status);
	return status.state == IB_QPS_ERR ? IB_QPS_ERR : query_state(qp) ?: status.state;
}

static void set_killing(struct ib_qp *qp, bool killing)
{
	scoped_guard(spinlock_irqsave, &qp->res.qp->lock)
		qp->res.qp->status.killing = killing;
}

/*
 * bnxt_re keeps the arguments of a modify in the QP, with no lock. So one by the
 * owner can take the place of ours, which then succeeds and does nothing.
 */
static bool kill_is_lost(struct ib_qp *qp, enum ib_qp_state *state)
{
	struct rdma_restrack_qp_status status;

	*state = query_state(qp);
	/* An owner that has reset the QP since, and connected it again, has cleared the cause */
	rdma_restrack_qp_read(qp, &status);
	return *state != IB_QPS_RESET && *state != IB_QPS_ERR &&
	       status.cause == RDMA_NL_QP_CAUSE_KILLED;
}

static void forget_kill(struct ib_qp *qp, enum ib_qp_state state)
{
	struct rdma_restrack_qp *priv = qp->res.qp;

	scoped_guard(spinlock_irqsave, &priv->lock) {
		if (priv->status.cause != RDMA_NL_QP_CAUSE_KILLED)
			return;
		priv->status.cause = 0;
		priv->status.state = state;
	}
	rdma_restrack_changed(qp->device, &qp->res);
}

/* On rxe and siw, an error that is not in the record yet is a modify by the owner. */
static bool can_fail_in_silence(const struct ib_device *dev)
{
	return dev->ops.driver_id != RDMA_DRIVER_RXE && dev->ops.driver_id != RDMA_DRIVER_SIW;
}

/*
 * Move @qp from @state to the error state, and record why. The driver can report
 * the error itself before the modify returns, so the cause is announced first.
 */
static int break_qp(struct ib_qp *qp, enum ib_qp_state state, struct netlink_ext_ack *extack)
{
	struct ib_qp_attr attr = { .qp_state = IB_QPS_ERR };
	int err, tries = KILL_TRIES;
	bool lost;

	/* If it has failed in silence, neither the kill nor the owner is the cause */
	if (state == IB_QPS_ERR && can_fail_in_silence(qp->device))
		rdma_restrack_qp_failed(qp, RDMA_NL_QP_CAUSE_FATAL);

	do {
		set_killing(qp, state != IB_QPS_ERR);
		err = ib_modify_qp(qp, &attr, IB_QP_STATE);
		set_killing(qp, false);
		lost = kill_is_lost(qp, &state);
	} while (lost && !err && --tries);

	if (lost)
		forget_kill(qp, state);
	if (!lost && !err)
		return 0;

	NL_SET_ERR_MSG(extack, "The driver has not moved the QP to the error state");
	return err ?: -EBUSY;
}

int rdma_restrack_qp_break(struct ib_qp *qp, struct netlink_ext_ack *extack)
{
	return check_type(qp, extack) ?: break_qp(qp, state_of(qp), extack);
}
EXPORT_SYMBOL(rdma_restrack_qp_break);

/* An owner that has no work request to be flushed would learn nothing else. */
void rdma_restrack_qp_tell_owner(struct ib_qp *qp)
{
	struct ib_event event = {
		.device = qp->device,
		.element.qp = qp,
		.event = IB_EVENT_QP_FATAL,
	};

	if (qp->event_handler)
		qp->event_handler(&event, qp->qp_context);
}
EXPORT_SYMBOL(rdma_restrack_qp_tell_owner);

/* Break a QP whose connection the CM does not manage. */
int rdma_restrack_qp_kill(struct ib_qp *qp, struct netlink_ext_ack *extack)
{
	enum ib_qp_state state;
	int err;

	err = check_type(qp, extack);
	if (err)
		return err;

	/* Nothing tells what it is for. A driver may need it to register memory. */
	if (rdma_is_kernel_res(&qp->res)) {
		NL_SET_ERR_MSG(extack, "A QP of the kernel can be broken only through its cm_id");
		return -EOPNOTSUPP;
	}

	/* A new QP is listed before uverbs has finished creating it */
	state = state_of(qp);
	if (state < IB_QPS_RTR || state == IB_QPS_ERR) {
		NL_SET_ERR_MSG(extack, "The QP is not connected");
		return -ENOTCONN;
	}

	err = break_qp(qp, state, extack);
	if (!err)
		rdma_restrack_qp_tell_owner(qp);
	return err;
}
EXPORT_SYMBOL(rdma_restrack_qp_kill);
