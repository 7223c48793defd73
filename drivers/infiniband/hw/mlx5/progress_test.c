// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * KUnit tests for the decoding of a QP's context. They need neither an adapter
 * nor the rest of the driver.
 */

#include <kunit/test.h>

#include "progress.h"

#define ABSENT (-1)

/* The context of an RC QP that has sent up to the PSN 99, and is idle */
static void *idle_qp(struct kunit *test)
{
	void *qpc = kunit_kzalloc(test, MLX5_ST_SZ_BYTES(qpc), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, qpc);
	MLX5_SET(qpc, qpc, st, MLX5_QP_ST_RC);
	MLX5_SET(qpc, qpc, state, MLX5_QP_STATE_RTS);
	MLX5_SET(qpc, qpc, last_acked_psn, 99);
	MLX5_SET(qpc, qpc, next_send_psn, 100);
	MLX5_SET(qpc, qpc, rnr_retry, 6);
	MLX5_SET(qpc, qpc, cur_rnr_retry, 6);
	return qpc;
}

/* Return the attribute @type that a row would have, or ABSENT. */
static int sent(struct kunit *test, struct mlx5_ib_progress now, int type)
{
	struct sk_buff *msg = alloc_skb(64, GFP_KERNEL);
	const struct nlattr *attr;
	int value = ABSENT;

	KUNIT_ASSERT_NOT_NULL(test, msg);
	KUNIT_EXPECT_EQ(test, mlx5_ib_put_progress(msg, now), 0);
	attr = nla_find((struct nlattr *)msg->data, msg->len, type);
	if (attr)
		value = nla_len(attr) == sizeof(u8) ? nla_get_u8(attr) : nla_get_u32(attr);
	kfree_skb(msg);
	return value;
}

#define EXPECT_SENT(qpc, name, value)							\
	KUNIT_EXPECT_EQ(test, sent(test, mlx5_ib_qpc_progress(qpc),			\
				   RDMA_NLDEV_ATTR_RES_QP_##name), value)

static void queue_counters_wrap(struct kunit *test)
{
	void *qpc = idle_qp(test);

	MLX5_SET(qpc, qpc, hw_sq_wqebb_counter, 0xfffe);
	MLX5_SET(qpc, qpc, sw_sq_wqebb_counter, 3);
	MLX5_SET(qpc, qpc, hw_rq_counter, 0x2fff0);
	MLX5_SET(qpc, qpc, sw_rq_counter, 0x10);
	EXPECT_SENT(qpc, SQ_PENDING, 5);
	EXPECT_SENT(qpc, RQ_POSTED, 32);
}

static void unknown_values_are_left_out(struct kunit *test)
{
	struct mlx5_ib_progress unqueried = {};
	void *qpc = idle_qp(test);

	MLX5_SET(qpc, qpc, rq_type, MLX5_SRQ_RQ);
	EXPECT_SENT(qpc, RQ_POSTED, ABSENT);
	EXPECT_SENT(qpc, RETRANSMITS, ABSENT);
	EXPECT_SENT(qpc, IDLE, ABSENT);
	KUNIT_EXPECT_EQ(test, sent(test, unqueried, RDMA_NLDEV_ATTR_RES_QP_SQ_PENDING), ABSENT);
}

static void outstanding_psn_waits_for_an_ack(struct kunit *test)
{
	void *qpc = idle_qp(test);

	EXPECT_SENT(qpc, WAITING, ABSENT);
	MLX5_SET(qpc, qpc, next_send_psn, 99);
	EXPECT_SENT(qpc, WAITING, ABSENT);

	MLX5_SET(qpc, qpc, last_acked_psn, 0xffffff);
	MLX5_SET(qpc, qpc, next_send_psn, 0);
	EXPECT_SENT(qpc, WAITING, ABSENT);
	MLX5_SET(qpc, qpc, next_send_psn, 1);
	EXPECT_SENT(qpc, WAITING, RDMA_NL_QP_WAITING_ACK);

	MLX5_SET(qpc, qpc, st, MLX5_QP_ST_UD);
	EXPECT_SENT(qpc, WAITING, ABSENT);
}

static void used_rnr_retry_waits_for_the_receiver(struct kunit *test)
{
	void *qpc = idle_qp(test);

	MLX5_SET(qpc, qpc, cur_rnr_retry, 4);
	EXPECT_SENT(qpc, WAITING, ABSENT);
	MLX5_SET(qpc, qpc, sw_sq_wqebb_counter, 1);
	EXPECT_SENT(qpc, WAITING, RDMA_NL_QP_WAITING_RECEIVER);

	MLX5_SET(qpc, qpc, state, MLX5_QP_STATE_ERR);
	EXPECT_SENT(qpc, WAITING, ABSENT);
}

static struct kunit_case mlx5_ib_progress_cases[] = {
	KUNIT_CASE(queue_counters_wrap),
	KUNIT_CASE(unknown_values_are_left_out),
	KUNIT_CASE(outstanding_psn_waits_for_an_ack),
	KUNIT_CASE(used_rnr_retry_waits_for_the_receiver),
	{}
};

static struct kunit_suite mlx5_ib_progress_suite = {
	.name = "mlx5_ib_progress",
	.test_cases = mlx5_ib_progress_cases,
};

kunit_test_suite(mlx5_ib_progress_suite);

MODULE_DESCRIPTION("KUnit tests for the progress of mlx5 QPs");
MODULE_LICENSE("Dual BSD/GPL");
