// SPDX-License-Identifier: GPL-2.0 OR BSD-3-Clause
/*
 * The progress of QPs, CQs and SRQs, for their rows in the resource tables. It
 * all comes from the queues and from TCP, so the data path counts nothing.
 */

#include <net/netlink.h>
#include <net/tcp.h>

#include "siw.h"
#include "siw_cm.h"

/*
 * Count the valid entries of a ring. User space does not share its index, but
 * the valid entries are adjacent, so a binary search finds their end.
 *
 * @flags is in the first of @size entries, which are @stride bytes apart. The
 * search starts at the index @from, and goes in the direction @step.
 */
static u32 count_valid(const void *flags, size_t stride, u32 size, u32 from, int step)
{
	u32 low = 0, high = size;

	while (low < high) {
		u32 mid = low + (high - low) / 2;
		const u8 *byte = flags + (from + mid * step) % size * stride;

		if (READ_ONCE(*byte) & SIW_WQE_VALID)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

/* Flags have one or two bytes, and SIW_WQE_VALID is in the least significant. */
#define COUNT_VALID(entries, size, from, step) ({					\
	typeof(entries) ring = (entries);						\
											\
	count_valid((const u8 *)&ring->flags +						\
		    (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? sizeof(ring->flags) - 1 : 0),	\
		    sizeof(*ring), size, from, step);					\
})

/* A work request leaves the send queue when it starts. A read then waits in the ORQ. */
static u32 sq_pending(struct siw_qp *qp)
{
	const struct siw_wqe *wqe = tx_wqe(qp);
	u8 opcode = data_race(wqe->sqe.opcode); /* The QP keeps sending */
	u32 next = data_race(qp->sq_get); /* A stale index only skews the count */
	u32 count = COUNT_VALID(qp->sendq, qp->attrs.sq_size, next, 1);

	/* The request that is being sent is in neither queue */
	if (data_race(wqe->wr_status) != SIW_WR_IDLE && opcode != SIW_OP_READ_RESPONSE &&
	    opcode != SIW_OP_READ && opcode != SIW_OP_READ_LOCAL_INV)
		count++;

	guard(spinlock_irqsave)(&qp->orq_lock);
	return count + (qp->orq_put - qp->orq_get);
}

/* Return false if @qp is not connected, or the caller has been killed. */
static bool get_tcp_info(struct siw_qp *qp, struct tcp_info *info)
{
	bool connected;

	if (down_read_killable(&qp->state_lock))
		return false;

	connected = qp->attrs.state == SIW_QP_STATE_RTS && qp->cep && qp->cep->sock;
	if (connected)
		tcp_get_info(qp->cep->sock->sk, info);
	up_read(&qp->state_lock);
	return connected;
}

static u8 waiting_for(const struct tcp_info *info)
{
	if (info->tcpi_unacked)
		return RDMA_NL_QP_WAITING_ACK;
	if (info->tcpi_notsent_bytes && !info->tcpi_snd_wnd)
		return RDMA_NL_QP_WAITING_RECEIVER;
	/* TCP probes if it cannot get any packet out */
	return info->tcpi_notsent_bytes && info->tcpi_probes ? RDMA_NL_QP_WAITING_ACK : 0;
}

static u32 idle_ms(const struct tcp_info *info, bool waiting)
{
	u32 rto = info->tcpi_rto / USEC_PER_MSEC;

	if (!waiting)
		return min(info->tcpi_last_data_sent, info->tcpi_last_data_recv);
	if (!info->tcpi_retransmits)
		return info->tcpi_last_data_sent;

	/*
	 * The last data that was sent is a retransmission. Each has doubled the
	 * timeout, so the earlier ones have taken this long together.
	 */
	rto -= rto >> min_t(u8, info->tcpi_retransmits, 31);
	return min(info->tcpi_last_data_sent + rto, info->tcpi_last_ack_recv);
}

static int put_u64(struct sk_buff *msg, int attr, u64 value)
{
	return nla_put_u64_64bit(msg, attr, value, RDMA_NLDEV_ATTR_PAD);
}

static int put_tcp_info(struct sk_buff *msg, const struct tcp_info *info)
{
	u8 waiting = waiting_for(info);

	if (waiting && nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_QP_WAITING, waiting))
		return -EMSGSIZE;

	/* iWARP has no RNR NAK: a message that finds no receive ends the connection */
	return put_u64(msg, RDMA_NLDEV_ATTR_RES_QP_RNR_NAKS, 0) ?:
	       put_u64(msg, RDMA_NLDEV_ATTR_RES_QP_RETRANSMITS, info->tcpi_total_retrans) ?:
	       put_u64(msg, RDMA_NLDEV_ATTR_RES_QP_TX_BYTES,
		       info->tcpi_bytes_sent - info->tcpi_bytes_retrans) ?:
	       put_u64(msg, RDMA_NLDEV_ATTR_RES_QP_RX_BYTES, info->tcpi_bytes_received) ?:
	       put_u64(msg, RDMA_NLDEV_ATTR_RES_QP_IDLE, idle_ms(info, waiting));
}

int siw_fill_res_qp_entry(struct sk_buff *msg, struct ib_qp *base_qp)
{
	struct siw_qp *qp = to_siw_qp(base_qp);
	u32 next = data_race(qp->rq_get); /* A stale index only skews the count */
	struct tcp_info info;

	if (!rdma_nl_wants_progress(msg))
		return 0;

	if (nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_QP_SQ_PENDING, sq_pending(qp)) ||
	    (qp->recvq &&
	     nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_QP_RQ_POSTED,
			 COUNT_VALID(qp->recvq, qp->attrs.rq_size, next, 1))))
		return -EMSGSIZE;
	return get_tcp_info(qp, &info) ? put_tcp_info(msg, &info) : 0;
}

int siw_fill_res_cq_entry(struct sk_buff *msg, struct ib_cq *base_cq)
{
	struct siw_cq *cq = to_siw_cq(base_cq);

	if (!rdma_nl_wants_progress(msg))
		return 0;

	guard(spinlock_irqsave)(&cq->lock);
	return nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_CQ_PENDING,
			   COUNT_VALID(cq->queue, cq->num_cqe, cq->cq_put - 1, -1));
}

int siw_fill_res_srq_entry(struct sk_buff *msg, struct ib_srq *base_srq)
{
	struct siw_srq *srq = to_siw_srq(base_srq);

	if (!rdma_nl_wants_progress(msg))
		return 0;

	guard(spinlock_irqsave)(&srq->lock);
	return nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_SRQ_POSTED,
			   COUNT_VALID(srq->recvq, srq->num_rqe, srq->rq_get, 1));
}
