// SPDX-License-Identifier: GPL-2.0
/* Which events RES_SKIP_REPEATS leaves out, and which it must not. */
#include "lib/restrack.h"

#include <sys/wait.h>

#include "lib/diag.h"
#include "lib/events.h"
#include "lib/nvmeof.h"

#define ROUNDS 100

static void start_skipping(struct listener *listener)
{
	listener_open(listener);
	listener->skips_repeats = true;
	must(!listener_ask(listener, TABLE(QP) | TABLE(CM_ID)));
}

static size_t count_of(const struct listener *listener, enum res_table table,
		       enum rdma_nl_res_event kind, pid_t pid)
{
	return event_count(listener, table, kind, ATTR(RES_PID), pid);
}

static void make_qp(const struct objects *objs)
{
	must(!ibv_destroy_qp(new_qp(objs->pd, objs->cq, NULL)));
}

TEST_F(once, a_step_is_sent_once_a_second)
{
	struct rdma_event_channel *channel = cm_channel();
	struct listener skipping, all;
	struct objects objs;
	uint64_t start, seconds;

	objects_create(&objs, self->dev);
	start_skipping(&skipping);
	listener_start(&all);

	start = now_ms();
	for (int i = 0; i < ROUNDS; i++) {
		make_qp(&objs);
		ASSERT_EQ(0, rdma_destroy_id(cm_bind(channel, self->dev->ipv4, 0)));
	}
	seconds = (now_ms() - start) / 1000 + 2;
	listener_stop(&skipping);
	listener_stop(&all);

	/* Each round has two events of a QP, and four of a cm_id. */
	EXPECT_LE(skipping.count, 6 * seconds);
	EXPECT_GE(all.count, 6 * ROUNDS);
	for (int kind = EVENT(NEW); kind <= EVENT(DEL); kind++)
		EXPECT_GE(count_of(&skipping, RES_CM_ID, kind, getpid()), 1);
	EXPECT_GE(count_of(&skipping, RES_QP, EVENT(NEW), getpid()), 1);
}

TEST_F(rxe, a_step_is_sent_again_in_the_next_second)
{
	struct listener listener;
	struct objects objs;

	objects_create(&objs, self->dev);
	start_skipping(&listener);
	make_qp(&objs);
	usleep(1100000);
	make_qp(&objs);
	listener_stop(&listener);
	EXPECT_EQ(2, count_of(&listener, RES_QP, EVENT(NEW), getpid()));
}

TEST_F(rxe, each_process_has_its_own_events)
{
	struct listener listener;
	pid_t pids[8];

	start_skipping(&listener);
	for (size_t i = 0; i < ARRAY_SIZE(pids); i++) {
		pids[i] = fork();
		if (!pids[i])
			_exit(!cm_new_id(NULL));
		ASSERT_EQ(pids[i], waitpid(pids[i], NULL, 0));
	}
	listener_stop(&listener);
	for (size_t i = 0; i < ARRAY_SIZE(pids); i++)
		EXPECT_EQ(1, count_of(&listener, RES_CM_ID, EVENT(NEW), pids[i]));
}

TEST_F(rxe, each_refusal_is_sent_and_so_is_the_next_success)
{
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_RTS };
	struct listener listener;
	struct objects objs;

	objects_create(&objs, self->dev);
	start_skipping(&listener);
	for (int i = 0; i < ROUNDS; i++) {
		ASSERT_NE(0, ibv_modify_qp(objs.qp, &attr, IBV_QP_STATE));
		make_qp(&objs);
	}
	listener_stop(&listener);
	EXPECT_EQ(ROUNDS, count_of(&listener, RES_QP, EVENT(FAILURE), getpid()));
	EXPECT_EQ(ROUNDS, count_of(&listener, RES_QP, EVENT(NEW), getpid()));
}

TEST_F(rxe, each_failed_qp_is_sent_until_it_is_reset_or_gone)
{
	struct ibv_send_wr wr = { .opcode = IBV_WR_SEND }, *bad;
	struct listener listener;
	struct ibv_qp_attr attr;
	struct ibv_qp *qps[8];
	struct objects objs;

	objects_create(&objs, self->dev);
	attr = qp_path(objs.ctx, self->dev->ipv4, 9999);
	attr.timeout = 8;
	attr.retry_cnt = 1;
	for (size_t i = 0; i < ARRAY_SIZE(qps); i++) {
		qps[i] = new_qp(objs.pd, new_cq(objs.ctx), NULL);
		qp_connect(qps[i], attr);
	}

	start_skipping(&listener);
	for (size_t i = 0; i < ARRAY_SIZE(qps); i++) {
		ASSERT_EQ(0, ibv_post_send(qps[i], &wr, &bad));
		ASSERT_TRUE(eventually(row_has(diag_row(self->dev, RES_QP, qps[i]->qp_num),
					       ATTR(RES_QP_CAUSE))));
	}
	for (size_t i = 0; i < ARRAY_SIZE(qps) / 2; i++)
		ASSERT_EQ(0, ibv_destroy_qp(qps[i]));
	for (size_t i = ARRAY_SIZE(qps) / 2; i < ARRAY_SIZE(qps); i++)
		qp_move(qps[i], IBV_QPS_RESET);
	listener_stop(&listener);

	EXPECT_EQ(ARRAY_SIZE(qps), event_count(&listener, RES_QP, EVENT(CHANGE),
					       ATTR(RES_QP_LAST_STATE), IBV_QPS_ERR));
	EXPECT_EQ(ARRAY_SIZE(qps) / 2, count_of(&listener, RES_QP, EVENT(DEL), getpid()));
	EXPECT_EQ(ARRAY_SIZE(qps) / 2, event_count(&listener, RES_QP, EVENT(CHANGE),
						   ATTR(RES_QP_LAST_STATE), IBV_QPS_RESET));
}

TEST_F(rxe, each_qp_that_gets_past_a_refusal_is_sent)
{
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_RTS };
	struct listener listener;
	struct ibv_qp *qps[8];
	struct objects objs;

	objects_create(&objs, self->dev);
	for (size_t i = 0; i < ARRAY_SIZE(qps); i++) {
		qps[i] = new_qp(objs.pd, objs.cq, NULL);
		ASSERT_NE(0, ibv_modify_qp(qps[i], &attr, IBV_QP_STATE));
	}

	start_skipping(&listener);
	for (size_t i = 0; i < ARRAY_SIZE(qps); i++)
		qp_to_init(qps[i]);
	listener_stop(&listener);
	EXPECT_EQ(ARRAY_SIZE(qps), count_of(&listener, RES_QP, EVENT(CHANGE), getpid()));
}

TEST_F(rxe, each_connect_that_fails_is_sent)
{
	struct rdma_cm_id *ids[8], *deaf = cm_bind(NULL, self->dev->ipv4, 0);
	struct listener listener;

	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		ids[i] = cm_connect(self->dev->ipv4, cm_port(deaf));
		cm_expect(ids[i]->channel, RDMA_CM_EVENT_REJECTED);
	}

	start_skipping(&listener);
	for (size_t i = 0; i < ARRAY_SIZE(ids); i++)
		ASSERT_EQ(0, rdma_destroy_id(ids[i]));
	listener_stop(&listener);
	EXPECT_EQ(ARRAY_SIZE(ids), count_of(&listener, RES_CM_ID, EVENT(DEL), getpid()));
}

/* No pid tells the users in the kernel apart. */
TEST_F(once, no_event_of_the_kernel_is_left_out)
{
	struct listener skipping, all;
	uint16_t port;

	if (!nvmeof_available())
		SKIP(return, "no NVMe over RDMA");
	port = nvmeof_listen(self->dev->ipv4);
	start_skipping(&skipping);
	listener_start(&all);
	nvmeof_connect(self->dev->ipv4, port);
	listener_stop(&skipping);
	listener_stop(&all);
	for (int kind = EVENT(NEW); kind <= EVENT(CHANGE); kind++)
		EXPECT_EQ(count_of(&all, RES_QP, kind, ABSENT),
			  count_of(&skipping, RES_QP, kind, ABSENT));
	EXPECT_EQ(2 * NVMEOF_CONNECTIONS, count_of(&all, RES_QP, EVENT(NEW), ABSENT));
}
