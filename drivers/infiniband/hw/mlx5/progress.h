/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The progress of a QP, from the context that QUERY_QP returns. The meaning of
 * these fields is inferred from their names, and no adapter has confirmed it.
 */
#ifndef _MLX5_IB_PROGRESS_H
#define _MLX5_IB_PROGRESS_H

#include <linux/mlx5/qp.h>
#include <net/netlink.h>
#include <uapi/rdma/rdma_netlink.h>

#define MLX5_IB_PSN_MASK GENMASK(23, 0)

/**
 * struct mlx5_ib_progress - what the last query of a QP has found
 * @sq_blocks: the 64-byte blocks of the send queue that are not yet executed
 * @rq_posted: the receives that are not yet used, if @has_rq
 * @waiting: an enum rdma_nl_qp_waiting, or 0
 * @has_rq: the QP has a receive queue of its own
 * @valid: the QP has been queried
 */
struct mlx5_ib_progress {
	u16 sq_blocks;
	u16 rq_posted;
	u8 waiting;
	bool has_rq;
	bool valid;
};

static inline u8 mlx5_ib_qpc_waiting(const void *qpc)
{
	u32 unacked = MLX5_GET(qpc, qpc, next_send_psn) - MLX5_GET(qpc, qpc, last_acked_psn) - 1;

	if (MLX5_GET(qpc, qpc, st) != MLX5_QP_ST_RC ||
	    MLX5_GET(qpc, qpc, state) != MLX5_QP_STATE_RTS)
		return 0;

	/* At most half of all PSNs can be outstanding. More means that none is. */
	unacked &= MLX5_IB_PSN_MASK;
	if (unacked > MLX5_IB_PSN_MASK / 2)
		unacked = 0;

	/*
	 * The count of RNR retries goes down with each NAK, unless they are
	 * unlimited. Then a missing receive reads as a missing acknowledgment.
	 */
	if (MLX5_GET(qpc, qpc, cur_rnr_retry) < MLX5_GET(qpc, qpc, rnr_retry) &&
	    (unacked || MLX5_GET(qpc, qpc, sw_sq_wqebb_counter) !=
			MLX5_GET(qpc, qpc, hw_sq_wqebb_counter)))
		return RDMA_NL_QP_WAITING_RECEIVER;
	return unacked ? RDMA_NL_QP_WAITING_ACK : 0;
}

/* The counters of both queues wrap at 16 bits, as their doorbell records do. */
static inline struct mlx5_ib_progress mlx5_ib_qpc_progress(const void *qpc)
{
	return (struct mlx5_ib_progress) {
		.sq_blocks = MLX5_GET(qpc, qpc, sw_sq_wqebb_counter) -
			     MLX5_GET(qpc, qpc, hw_sq_wqebb_counter),
		.rq_posted = MLX5_GET(qpc, qpc, sw_rq_counter) - MLX5_GET(qpc, qpc, hw_rq_counter),
		.waiting = mlx5_ib_qpc_waiting(qpc),
		.has_rq = MLX5_GET(qpc, qpc, rq_type) == MLX5_NON_ZERO_RQ,
		.valid = true,
	};
}

static inline int mlx5_ib_put_progress(struct sk_buff *msg, struct mlx5_ib_progress now)
{
	if (!now.valid)
		return 0;
	if (nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_QP_SQ_PENDING, now.sq_blocks) ||
	    (now.has_rq && nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_QP_RQ_POSTED, now.rq_posted)) ||
	    (now.waiting && nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_QP_WAITING, now.waiting)))
		return -EMSGSIZE;
	return 0;
}

#endif /* _MLX5_IB_PROGRESS_H */
