// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Recording a QP's peer, its settings and why it has failed. The record is
 * written on a modify and on an error. Work that succeeds never touches it.
 *
 * The record exists from before the driver creates the QP until after the
 * driver has destroyed it. A QP that a driver creates without the core has no
 * record.
 */

#include <linux/jiffies.h>
#include <linux/slab.h>
#include <net/ipv6.h>
#include <rdma/ib.h>
#include <rdma/rdma_cm.h>

#include "restrack.h"
#include "restrack_event.h"
#include "restrack_port.h"
#include "restrack_qp.h"

static void record_id(struct rdma_restrack_qp_status *status, u16 bit, u32 *id,
		      const struct rdma_restrack_entry *res)
{
	if (!res->valid || res->no_track)
		return;

	*id = res->id;
	status->has |= bit;
}

/* Call once @qp has its CQs and its SRQ. */
int rdma_restrack_qp_alloc(struct ib_qp *qp)
{
	struct rdma_restrack_qp_status *status;
	struct rdma_restrack_qp *priv;

	priv = kzalloc(struct_size(priv, srq, !!qp->srq), GFP_KERNEL);
	if (!priv)
		return -ENOMEM;

	spin_lock_init(&priv->lock);
	spin_lock_init(&priv->event_lock);
	status = &priv->status;
	status->changed = get_jiffies_64();
	qp->res.qp = priv;
	if (qp->qp_type == IB_QPT_XRC_TGT)
		return 0;

	if (qp->send_cq)
		record_id(status, RESTRACK_QP_SEND_CQN, &status->send_cqn,
			  &qp->send_cq->res);
	if (qp->recv_cq)
		record_id(status, RESTRACK_QP_RECV_CQN, &status->recv_cqn,
			  &qp->recv_cq->res);
	if (qp->srq)
		record_id(status, RESTRACK_QP_SRQN, &status->srqn, &qp->srq->res);
	return 0;
}

/* Call once @qp is in no table, and its driver is done with it. */
void rdma_restrack_qp_free(struct ib_qp *qp)
{
	if (!qp->res.qp)
		return;

	rdma_restrack_label_clear(&qp->res.qp->label);
	kfree(qp->res.qp->refusals);
	kfree(qp->res.qp);
}

static void set_state(struct rdma_restrack_qp_status *status, u8 state)
{
	/*
	 * Stay in the error state: an error can be recorded before the modify
	 * that preceded it.
	 */
	if (status->cause || status->state == state)
		return;

	status->state = state;
	status->changed = get_jiffies_64();
}

static void set_error(struct rdma_restrack_qp_status *status, u8 cause)
{
	set_state(status, IB_QPS_ERR);
	status->cause = status->cause ?: status->killing ? RDMA_NL_QP_CAUSE_KILLED : cause;
}

static void reset(struct rdma_restrack_qp_status *status)
{
	status->has &= RESTRACK_QP_DEST_QPN - 1;
	status->family = 0;
	status->cause = 0;
	status->cm_ended = false;
	status->unacked = false;
	set_state(status, IB_QPS_RESET);
}

static void set_grh(struct rdma_restrack_qp_status *status,
		    const struct ib_global_route *grh)
{
	status->has |= RESTRACK_QP_GRH;
	status->sgid_index = grh->sgid_index;
	status->tclass = grh->traffic_class;
	status->flow_label = grh->flow_label & IB_GRH_FLOWLABEL_MASK;
	memcpy(&status->src, &grh->sgid_attr->gid, sizeof(status->src));
	memcpy(&status->dst, &grh->dgid, sizeof(status->dst));

	if (grh->sgid_attr->gid_type != IB_GID_TYPE_ROCE_UDP_ENCAP)
		status->family = AF_IB;
	else if (ipv6_addr_v4mapped(&status->dst) &&
		 ipv6_addr_v4mapped(&status->src))
		status->family = AF_INET;
	else
		status->family = AF_INET6;
}

static void set_path(struct rdma_restrack_qp_status *status,
		     const struct rdma_ah_attr *ah)
{
	/* iWARP has no address vector, even if the driver has accepted one */
	if (ah->type == RDMA_AH_ATTR_TYPE_UNDEFINED)
		return;

	/* The addresses of the cm_id stay, unless a GRH replaces them */
	if (status->has & RESTRACK_QP_GRH)
		status->family = 0;
	status->has &= ~(RESTRACK_QP_DLID | RESTRACK_QP_GRH);
	status->has |= RESTRACK_QP_SL;
	status->sl = rdma_ah_get_sl(ah);
	if (ah->type != RDMA_AH_ATTR_TYPE_ROCE) {
		status->has |= RESTRACK_QP_DLID;
		status->dlid = rdma_ah_get_dlid(ah);
	}
	if (rdma_ah_get_ah_flags(ah) & IB_AH_GRH && ah->grh.sgid_attr)
		set_grh(status, rdma_ah_read_grh(ah));
}

static void set_attrs(struct rdma_restrack_qp_status *status,
		      const struct ib_qp_attr *attr, int mask)
{
	if (mask & IB_QP_AV)
		set_path(status, &attr->ah_attr);
	if (mask & IB_QP_DEST_QPN) {
		status->has |= RESTRACK_QP_DEST_QPN;
		status->dest_qpn = attr->dest_qp_num;
	}
	if (mask & IB_QP_PATH_MTU) {
		status->has |= RESTRACK_QP_MTU;
		status->mtu = attr->path_mtu;
	}
	if (mask & IB_QP_TIMEOUT) {
		status->has |= RESTRACK_QP_TIMEOUT;
		status->timeout = attr->timeout;
	}
	if (mask & IB_QP_RETRY_CNT) {
		status->has |= RESTRACK_QP_RETRY_CNT;
		status->retry_cnt = attr->retry_cnt;
	}
	if (mask & IB_QP_RNR_RETRY) {
		status->has |= RESTRACK_QP_RNR_RETRY;
		status->rnr_retry = attr->rnr_retry;
	}
	if (mask & IB_QP_MIN_RNR_TIMER) {
		status->has |= RESTRACK_QP_MIN_RNR_TIMER;
		status->min_rnr_timer = attr->min_rnr_timer;
	}
}

static void set_requested_state(struct rdma_restrack_qp_status *status, u8 state,
				bool cm_ended)
{
	if (state == IB_QPS_RESET)
		reset(status);
	else if (state == IB_QPS_ERR)
		set_error(status, cm_ended ? RDMA_NL_QP_CAUSE_CM :
					     RDMA_NL_QP_CAUSE_MODIFY);
	else
		set_state(status, state);
}

/*
 * Record a modify that the driver has accepted. The caller still holds the
 * source GID. @cm_ended is what rdma_restrack_qp_cm_ended() returned before the
 * modify.
 */
void rdma_restrack_qp_modified(struct ib_qp *qp, const struct ib_qp_attr *attr,
			       int mask, bool cm_ended)
{
	struct rdma_restrack_qp *priv = qp->res.qp;
	unsigned long flags;
	bool differs;

	if (!priv)
		return;

	/* A driver's own QP, such as mlx5's DCI, names a peer in each work request */
	if (qp->qp_type == IB_QPT_DRIVER)
		mask &= ~IB_QP_AV;

	spin_lock_irqsave(&priv->lock, flags);
	differs = mask != IB_QP_STATE || attr->qp_state != priv->status.state;
	if (mask != IB_QP_STATE)
		set_attrs(&priv->status, attr, mask);
	if (mask & IB_QP_STATE)
		set_requested_state(&priv->status, attr->qp_state, cm_ended);
	spin_unlock_irqrestore(&priv->lock, flags);
	if (differs)
		rdma_restrack_changed(qp->device, &qp->res);
}

/*
 * Is @cause what @dev reports when it cannot get a packet out? A local operation
 * error means that only in software. On an adapter it is a bad work request.
 */
static bool is_loss_of_link(struct ib_device *dev, enum rdma_nl_qp_cause cause)
{
	return cause == RDMA_NL_QP_CAUSE_RETRY_EXCEEDED || cause == RDMA_NL_QP_CAUSE_FATAL ||
	       (cause == RDMA_NL_QP_CAUSE_LOCAL_OPERATION && ib_uses_virt_dma(dev));
}

/**
 * rdma_restrack_qp_failed() - record why a QP goes into error
 * @qp: the QP
 * @cause: the cause; only the first since the last reset is kept
 */
void rdma_restrack_qp_failed(struct ib_qp *qp, enum rdma_nl_qp_cause cause)
{
	struct rdma_restrack_qp *priv = qp->res.qp;

	if (!priv)
		return;

	if (is_loss_of_link(qp->device, cause) &&
	    /* A modify can be setting the port */
	    rdma_restrack_port_is_down(qp->device, data_race(qp->port)))
		cause = RDMA_NL_QP_CAUSE_PORT_DOWN;

	scoped_guard(spinlock_irqsave, &priv->lock) {
		if (priv->status.cause || priv->status.closing)
			return;
		set_error(&priv->status, cause);
	}
	rdma_restrack_changed(qp->device, &qp->res);
}
EXPORT_SYMBOL(rdma_restrack_qp_failed);

/*
 * The context of @qp is being destroyed. Its objects go newest first, so work
 * that is still in flight can lose its MR. That is no failure of the program.
 */
void rdma_restrack_qp_closing(struct ib_qp *qp)
{
	struct rdma_restrack_qp *priv = qp->res.qp;

	if (!priv)
		return;

	scoped_guard(spinlock_irqsave, &priv->lock)
		priv->status.closing = true;
}
EXPORT_SYMBOL(rdma_restrack_qp_closing);

/**
 * rdma_restrack_qp_wr_failed() - record that a work request has put a QP in
 * error
 * @qp: the QP
 * @status: the status of the completion; success and a flush are ignored
 */
void rdma_restrack_qp_wr_failed(struct ib_qp *qp, enum ib_wc_status status)
{
	static const u8 causes[] = {
		[IB_WC_LOC_LEN_ERR] = RDMA_NL_QP_CAUSE_LOCAL_LENGTH,
		[IB_WC_LOC_QP_OP_ERR] = RDMA_NL_QP_CAUSE_LOCAL_OPERATION,
		[IB_WC_LOC_PROT_ERR] = RDMA_NL_QP_CAUSE_LOCAL_PROTECTION,
		[IB_WC_MW_BIND_ERR] = RDMA_NL_QP_CAUSE_LOCAL_OPERATION,
		[IB_WC_BAD_RESP_ERR] = RDMA_NL_QP_CAUSE_PROTOCOL,
		[IB_WC_LOC_ACCESS_ERR] = RDMA_NL_QP_CAUSE_REMOTE_ACCESS,
		[IB_WC_REM_INV_REQ_ERR] = RDMA_NL_QP_CAUSE_INVALID_REQUEST,
		[IB_WC_REM_ACCESS_ERR] = RDMA_NL_QP_CAUSE_REMOTE_ACCESS,
		[IB_WC_REM_OP_ERR] = RDMA_NL_QP_CAUSE_REMOTE_OPERATION,
		[IB_WC_RETRY_EXC_ERR] = RDMA_NL_QP_CAUSE_RETRY_EXCEEDED,
		[IB_WC_RNR_RETRY_EXC_ERR] = RDMA_NL_QP_CAUSE_RNR_RETRY_EXCEEDED,
	};
	u8 cause = (u32)status < ARRAY_SIZE(causes) ? causes[status] : 0;

	if (status != IB_WC_SUCCESS && status != IB_WC_WR_FLUSH_ERR)
		rdma_restrack_qp_failed(qp, cause ?: RDMA_NL_QP_CAUSE_FATAL);
}
EXPORT_SYMBOL(rdma_restrack_qp_wr_failed);

/**
 * rdma_restrack_qp_unacked() - record that a QP is closed while it resends data
 * @qp: the QP, which its owner is moving to the error state or disconnecting
 */
void rdma_restrack_qp_unacked(struct ib_qp *qp)
{
	struct rdma_restrack_qp *priv = qp->res.qp;
	unsigned long flags;

	if (!priv)
		return;

	spin_lock_irqsave(&priv->lock, flags);
	priv->status.unacked = true;
	spin_unlock_irqrestore(&priv->lock, flags);
}
EXPORT_SYMBOL(rdma_restrack_qp_unacked);

/* Does the driver raise IB_EVENT_QP_ACCESS_ERR for a bad lkey too? */
static bool access_error_is_ambiguous(const struct ib_device *dev)
{
	return dev->ops.driver_id == RDMA_DRIVER_IRDMA || dev->ops.driver_id == RDMA_DRIVER_CXGB4 ||
	       (dev->ops.driver_id == RDMA_DRIVER_QEDR && dev->node_type == RDMA_NODE_RNIC);
}

/* Record an asynchronous event of the driver, if it means that the QP has failed. */
void rdma_restrack_qp_event(struct ib_qp *qp, enum ib_event_type event)
{
	/*
	 * bnxt_re raises these for unrelated errors too, such as running out of
	 * retries.
	 */
	if (qp->device->ops.driver_id == RDMA_DRIVER_BNXT_RE &&
	    (event == IB_EVENT_QP_REQ_ERR || event == IB_EVENT_QP_ACCESS_ERR))
		event = IB_EVENT_QP_FATAL;

	if (event == IB_EVENT_QP_FATAL)
		rdma_restrack_qp_failed(qp, RDMA_NL_QP_CAUSE_FATAL);
	else if (event == IB_EVENT_QP_REQ_ERR)
		rdma_restrack_qp_failed(qp, RDMA_NL_QP_CAUSE_INVALID_REQUEST);
	else if (event == IB_EVENT_QP_ACCESS_ERR && access_error_is_ambiguous(qp->device))
		rdma_restrack_qp_failed(qp, RDMA_NL_QP_CAUSE_PROTECTION);
	else if (event == IB_EVENT_QP_ACCESS_ERR)
		rdma_restrack_qp_failed(qp, RDMA_NL_QP_CAUSE_REMOTE_ACCESS);
}

static struct in6_addr host_of(const struct sockaddr_storage *addr)
{
	struct in6_addr host = {};

	if (addr->ss_family == AF_IB)
		memcpy(&host, &((const struct sockaddr_ib *)addr)->sib_addr, sizeof(host));
	else
		rdma_ip2gid((struct sockaddr *)addr, (void *)&host);
	return host;
}

/* Give a QP the addresses of its cm_id, and return whether they are new to it. */
static bool set_addresses(struct ib_qp *qp, const struct rdma_addr *addr)
{
	struct in6_addr src = host_of(&addr->src_addr), dst = host_of(&addr->dst_addr);
	struct rdma_restrack_qp_status *status = &qp->res.qp->status;

	/* A UD QP has no fixed peer, and a cm_id that is only bound has none yet */
	if (qp->qp_type == IB_QPT_UD || status->has & RESTRACK_QP_GRH ||
	    ipv6_addr_any(&dst) || (ipv6_addr_v4mapped(&dst) && !dst.s6_addr32[3]))
		return false;
	if (status->family == addr->dst_addr.ss_family && ipv6_addr_equal(&status->src, &src) &&
	    ipv6_addr_equal(&status->dst, &dst))
		return false;

	status->family = addr->dst_addr.ss_family;
	status->src = src;
	status->dst = dst;
	return true;
}

/* Return whether the state or the addresses may have changed. */
static bool apply_cm_event(struct ib_qp *qp, enum rdma_restrack_qp_cm_event event,
			   u32 cm_idn, const struct rdma_addr *addr)
{
	struct rdma_restrack_qp_status *status = &qp->res.qp->status;

	if (event != RESTRACK_QP_LINKED &&
	    (!(status->has & RESTRACK_QP_CM_IDN) || status->cm_idn != cm_idn))
		return false;

	switch (event) {
	case RESTRACK_QP_LINKED:
		status->has |= RESTRACK_QP_CM_IDN;
		status->cm_idn = cm_idn;
		status->cm_ended = false;
		return set_addresses(qp, addr);
	case RESTRACK_QP_UNLINKED:
		status->has &= ~RESTRACK_QP_CM_IDN;
		break;
	case RESTRACK_QP_ENDED:
		status->cm_ended = true;
		break;
	case RESTRACK_QP_CONNECTING:
		status->cm_ended = false;
		return set_addresses(qp, addr);
	case RESTRACK_QP_IW_ESTABLISHED:
		set_state(status, IB_QPS_RTS);
		set_addresses(qp, addr);
		return true;
	}
	return false;
}

/*
 * Update the record of @qp for a change of the cm_id @cm_idn. The change is
 * ignored unless the QP was last linked to that cm_id. @addr has the cm_id's
 * addresses. The caller holds the lock of the QP table.
 */
void rdma_restrack_qp_handle_cm_event(struct ib_qp *qp, enum rdma_restrack_qp_cm_event event,
				      u32 cm_idn, const struct rdma_addr *addr)
{
	unsigned long flags;
	bool moved;

	spin_lock_irqsave(&qp->res.qp->lock, flags);
	moved = apply_cm_event(qp, event, cm_idn, addr);
	spin_unlock_irqrestore(&qp->res.qp->lock, flags);
	if (moved)
		rdma_restrack_changed(qp->device, &qp->res);
}
