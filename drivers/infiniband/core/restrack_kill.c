// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Breaking the connection of a QP on behalf of an administrator. Nothing is
 * freed. Callers hold the QP's restrack entry, which holds off its destroy.
 */

#include <linux/netlink.h>

#include "restrack_kill.h"
#include "restrack_qp_record.h"

static int check_type(struct ib_qp *qp, struct netlink_ext_ack *extack)
{
	if (qp->qp_type != IB_QPT_RC && qp->qp_type != IB_QPT_UC &&
	    qp->qp_type != IB_QPT_XRC_INI && qp->qp_type != IB_QPT_XRC_TGT) {
		NL_SET_ERR_MSG(extack, "Only an RC, UC or XRC QP has a connection");
		return -EOPNOTSUPP;
	}
	return 0;
}

/*
 * The record can be behind: mlx5 does not report that a user QP has run out of
 * retries, and a program can connect its QP through DEVX. Some drivers leave the
 * state out of a query, which then reads RESET.
 */
static enum ib_qp_state state_of(struct ib_qp *qp)
{
	struct rdma_restrack_qp_status status;
	struct ib_qp_init_attr init = {};
	struct ib_qp_attr attr = {};

	rdma_restrack_qp_read(qp, &status);
	if (status.state == IB_QPS_ERR || ib_query_qp(qp, &attr, IB_QP_STATE, &init))
		return status.state;
	return attr.qp_state ?: status.state;
}

static void set_killing(struct ib_qp *qp, bool killing)
{
	scoped_guard(spinlock_irqsave, &qp->res.qp->lock)
		qp->res.qp->status.killing = killing;
}

/*
 * Move @qp to the error state, and record why. The driver can report the error
 * itself before the modify returns, so the cause is announced first.
 */
int rdma_restrack_qp_break(struct ib_qp *qp, struct netlink_ext_ack *extack)
{
	struct ib_qp_attr attr = { .qp_state = IB_QPS_ERR };
	int err;

	err = check_type(qp, extack);
	if (err)
		return err;

	set_killing(qp, state_of(qp) != IB_QPS_ERR);
	err = ib_modify_qp(qp, &attr, IB_QP_STATE);
	set_killing(qp, false);
	if (err)
		NL_SET_ERR_MSG(extack, "The driver refused to move the QP to the error state");
	return err;
}
EXPORT_SYMBOL(rdma_restrack_qp_break);

static int check_qp(struct ib_qp *qp, struct netlink_ext_ack *extack)
{
	enum ib_qp_state state;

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
	return 0;
}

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
	int err;

	err = check_type(qp, extack) ?: check_qp(qp, extack) ?: rdma_restrack_qp_break(qp, extack);
	if (!err)
		rdma_restrack_qp_tell_owner(qp);
	return err;
}
EXPORT_SYMBOL(rdma_restrack_qp_kill);
