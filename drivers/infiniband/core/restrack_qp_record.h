/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The record of a QP: what the core keeps about the QP, and can report without
 * asking the driver.
 */
#ifndef _RDMA_CORE_RESTRACK_QP_RECORD_H_
#define _RDMA_CORE_RESTRACK_QP_RECORD_H_

#include <linux/in6.h>
#include <linux/rbtree_types.h>
#include <linux/spinlock.h>
#include <rdma/restrack_qp.h>

#include "restrack_label.h"

/* Which members of struct rdma_restrack_qp_status have a value */
enum {
	RESTRACK_QP_SEND_CQN = BIT(0),
	RESTRACK_QP_RECV_CQN = BIT(1),
	RESTRACK_QP_SRQN = BIT(2),
	RESTRACK_QP_CM_IDN = BIT(3),
	/* A modify to the RESET state clears the bits from here on */
	RESTRACK_QP_DEST_QPN = BIT(4),
	RESTRACK_QP_SL = BIT(5),
	RESTRACK_QP_DLID = BIT(6),
	RESTRACK_QP_GRH = BIT(7),
	RESTRACK_QP_MTU = BIT(8),
	RESTRACK_QP_TIMEOUT = BIT(9),
	RESTRACK_QP_RETRY_CNT = BIT(10),
	RESTRACK_QP_RNR_RETRY = BIT(11),
	RESTRACK_QP_MIN_RNR_TIMER = BIT(12),
};

/**
 * struct rdma_restrack_qp_status - what the core knows of a QP without a query
 * @changed: when @state last changed, in jiffies
 * @src: the local address, if @family is set; IPv4 is in its IPv4-mapped form
 * @dst: the peer's address, in the same form
 * @send_cqn: the id of the send CQ
 * @recv_cqn: the id of the receive CQ
 * @srqn: the id of the SRQ
 * @cm_idn: the id of the cm_id that the QP is linked to
 * @dlid: as in struct rdma_ah_attr
 * @dest_qpn: as in struct ib_qp_attr
 * @sl: as in struct rdma_ah_attr
 * @flow_label: from the GRH
 * @tclass: from the GRH
 * @has: the RESTRACK_QP_* bits of the members that have a value
 * @sgid_index: from the GRH
 * @mtu: an enum ib_mtu
 * @timeout: as in struct ib_qp_attr
 * @retry_cnt: as in struct ib_qp_attr
 * @rnr_retry: as in struct ib_qp_attr
 * @min_rnr_timer: as in struct ib_qp_attr
 * @family: AF_INET, AF_INET6, AF_IB for GIDs, or 0
 * @state: the enum ib_qp_state that was last set by a modify or reported
 * @cause: the first error since the last reset, an enum rdma_nl_qp_cause, or 0
 * @closing: its context is being destroyed, so a new error is not recorded
 * @cm_ended: the connection has ended, so the CM is the cause of a modify
 *	to the error state
 * @unacked: the QP was closed while it was resending data
 * @killing: an administrator is moving the QP to the error state
 *
 * There are no pointers here, because none would be safe to follow: a modify
 * releases the source GID without a lock that readers hold, and a kernel QP
 * whose destroy fails outlives its CQs.
 */
struct rdma_restrack_qp_status {
	u64 changed;
	struct in6_addr src;
	struct in6_addr dst;
	u32 send_cqn;
	u32 recv_cqn;
	u32 srqn;
	u32 cm_idn;
	u32 dlid;
	u32 dest_qpn : 24;
	u32 sl : 8;
	u32 flow_label : 24;
	u32 tclass : 8;
	u16 has;
	u8 sgid_index;
	u8 mtu;
	u8 timeout;
	u8 retry_cnt;
	u8 rnr_retry;
	u8 min_rnr_timer;
	u8 family;
	u8 state;
	u8 cause;
	bool closing;
	bool cm_ended;
	bool unacked;
	bool killing;
};

/* A QP in the tree of its SRQ; guarded by the lock of the QP table */
struct rdma_restrack_srq_link {
	struct rb_node node;
	u32 qp_num;
};

/**
 * struct rdma_restrack_qp - the record of a QP, at qp->res.qp
 * @status: the values that a row shows
 * @refusals: the refused modifies, or NULL if there has been none
 * @label: the label of the cm_id that the QP was last linked to, or NULL
 * @lock: protects @status and @refusals; also taken in hard interrupts
 * @event_lock: orders the QP's events; also taken in hard interrupts,
 *	before @lock
 * @srq: one element if the QP has an SRQ, else none
 *
 * The record is allocated separately. Appended to the driver's structure, it
 * could push every QP into a slab of twice the size.
 */
struct rdma_restrack_qp {
	struct rdma_restrack_qp_status status;
	struct rdma_restrack_qp_refusals *refusals;
	struct rdma_restrack_label *label;
	spinlock_t lock; /* guards status */
	spinlock_t event_lock; /* orders events */
	struct rdma_restrack_srq_link srq[];
};

/* Copy the status of a QP that has a record, as each QP in a table does. */
static inline void rdma_restrack_qp_read(struct ib_qp *qp,
					 struct rdma_restrack_qp_status *status)
{
	struct rdma_restrack_qp *priv = qp->res.qp;
	unsigned long flags;

	spin_lock_irqsave(&priv->lock, flags);
	*status = priv->status;
	spin_unlock_irqrestore(&priv->lock, flags);
}

static inline bool rdma_restrack_qp_has_peer(const struct rdma_restrack_qp_status *status)
{
	return status->family || status->has & RESTRACK_QP_DLID;
}

#endif /* _RDMA_CORE_RESTRACK_QP_RECORD_H_ */
