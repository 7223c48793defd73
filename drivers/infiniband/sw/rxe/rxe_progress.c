// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The progress of QPs, CQs and SRQs, for their rows in the resource tables. The
 * queues keep running meanwhile, so a row is not an atomic snapshot.
 */

#include <net/netlink.h>

#include "rxe.h"
#include "rxe_queue.h"

static u32 entries(const struct rxe_queue *queue)
{
	/* The indexes are in memory that the user can write, and queue_count() masks them */
	return data_race(queue_count(queue, queue->type));
}

static u8 waiting_for(const struct rxe_qp *qp)
{
	u32 acked = data_race(qp->comp.psn); /* The tasks of the QP keep running */
	enum ib_qp_state state = data_race(qp->attr.qp_state); /* So can a modify */

	if (qp->ibqp.qp_type != IB_QPT_RC || (state != IB_QPS_RTS && state != IB_QPS_SQD))
		return 0;
	/* Pairs with rxe_progress_sent() */
	if (psn_compare(smp_load_acquire(&qp->progress.next_psn), acked) <= 0)
		return 0;
	return rxe_progress_in_rnr(&qp->progress) ? RDMA_NL_QP_WAITING_RECEIVER :
						    RDMA_NL_QP_WAITING_ACK;
}

static u64 idle_ms(const struct rxe_progress *progress, bool waiting)
{
	unsigned long sent = READ_ONCE(progress->send_time);
	unsigned long received = READ_ONCE(progress->recv_time);
	unsigned long since = waiting || time_after(sent, received) ? sent : received;

	return jiffies64_to_msecs(max_t(long, jiffies - since, 0));
}

static int put_u64(struct sk_buff *msg, int attr, u64 value)
{
	return nla_put_u64_64bit(msg, attr, value, RDMA_NLDEV_ATTR_PAD);
}

int rxe_fill_res_qp_entry(struct sk_buff *msg, struct ib_qp *ibqp)
{
	const struct rxe_qp *qp = to_rqp(ibqp);
	const struct rxe_progress *progress = &qp->progress;
	u8 waiting;

	if (!rdma_nl_wants_progress(msg))
		return 0;

	waiting = waiting_for(qp);
	if (nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_QP_SQ_PENDING, entries(qp->sq.queue)) ||
	    (qp->rq.queue &&
	     nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_QP_RQ_POSTED, entries(qp->rq.queue))) ||
	    put_u64(msg, RDMA_NLDEV_ATTR_RES_QP_TX_BYTES, atomic64_read(&progress->tx_bytes)) ||
	    put_u64(msg, RDMA_NLDEV_ATTR_RES_QP_RX_BYTES, atomic64_read(&progress->rx_bytes)) ||
	    put_u64(msg, RDMA_NLDEV_ATTR_RES_QP_IDLE, idle_ms(progress, waiting)) ||
	    (waiting && nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_QP_WAITING, waiting)))
		return -EMSGSIZE;

	if (ibqp->qp_type != IB_QPT_RC)
		return 0;
	return put_u64(msg, RDMA_NLDEV_ATTR_RES_QP_RETRANSMITS, READ_ONCE(progress->retransmits)) ?:
	       put_u64(msg, RDMA_NLDEV_ATTR_RES_QP_RNR_NAKS, READ_ONCE(progress->rnr_naks));
}

int rxe_fill_res_cq_entry(struct sk_buff *msg, struct ib_cq *ibcq)
{
	struct rxe_cq *cq = to_rcq(ibcq);
	unsigned long flags;
	u32 count;

	if (!rdma_nl_wants_progress(msg))
		return 0;

	/* A resize replaces the queue's buffer under this lock */
	spin_lock_irqsave(&cq->cq_lock, flags);
	count = entries(cq->queue);
	spin_unlock_irqrestore(&cq->cq_lock, flags);
	return nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_CQ_PENDING, count);
}

int rxe_fill_res_srq_entry(struct sk_buff *msg, struct ib_srq *ibsrq)
{
	struct rxe_srq *srq = to_rsrq(ibsrq);
	unsigned long flags;
	u32 count;

	if (!rdma_nl_wants_progress(msg))
		return 0;

	/* A resize replaces the queue's buffer under this lock */
	spin_lock_irqsave(&srq->rq.consumer_lock, flags);
	count = entries(srq->rq.queue);
	spin_unlock_irqrestore(&srq->rq.consumer_lock, flags);
	return nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_SRQ_POSTED, count);
}
