// SPDX-License-Identifier: GPL-2.0
/* Whom a QP's row says that it talks to, and why it has failed. */
#include "lib/restrack.h"

#include "lib/diag.h"
#include "lib/nvmeof.h"

#define CAUSE(name) RDMA_NL_QP_CAUSE_##name
#define QP(name) ATTR(RES_QP_##name)
#define NO_SUCH_QPN 0xabcdef

static const struct res_row *qp_row(const struct softdev *dev, const struct ibv_qp *qp)
{
	return diag_row(dev, RES_QP, qp->qp_num);
}

/* Waits for the QP to fail. */
static int64_t cause_of(const struct softdev *dev, const struct ibv_qp *qp)
{
	must(eventually(row_num(qp_row(dev, qp), QP(LAST_STATE)) == IBV_QPS_ERR));
	return row_num(qp_row(dev, qp), QP(CAUSE));
}

static void post_send(struct ibv_qp *qp, enum ibv_wr_opcode opcode, uint32_t len, uint32_t lkey)
{
	struct ibv_mr *mr = new_mr(qp->pd, 4096);
	struct ibv_sge sge = { (uintptr_t)mr->addr, len, lkey ?: mr->lkey };
	struct ibv_send_wr *bad, wr = {
		.sg_list = &sge,
		.num_sge = 1,
		.opcode = opcode,
		.send_flags = IBV_SEND_SIGNALED,
		/* This MR allows no remote access. */
		.wr.rdma = { (uintptr_t)mr->addr, mr->rkey },
	};

	must(!ibv_post_send(qp, &wr, &bad));
}

static void post_recv(struct ibv_qp *qp, uint32_t len)
{
	struct ibv_mr *mr = new_mr(qp->pd, len);
	struct ibv_sge sge = { (uintptr_t)mr->addr, len, mr->lkey };
	struct ibv_recv_wr *bad, wr = { .sg_list = &sge, .num_sge = 1 };

	must(!ibv_post_recv(qp, &wr, &bad));
}

static struct ibv_qp *lone_qp(const struct softdev *dev)
{
	struct ibv_context *ctx = new_context(dev);

	return new_qp(new_pd(ctx), new_cq(ctx), NULL);
}

static const uint16_t set_by_modify[] = {
	ATTR(RES_SRC_ADDR), ATTR(RES_DST_ADDR), QP(SGID_INDEX), QP(SL), QP(TCLASS), QP(FLOW_LABEL),
	QP(MTU), QP(TIMEOUT), QP(RETRY_CNT), QP(RNR_RETRY), QP(MIN_RNR_TIMER),
};

static size_t count_set(const struct res_row *row)
{
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(set_by_modify); i++)
		count += row_has(row, set_by_modify[i]);
	return count;
}

TEST_F(rxe, row_has_what_was_set_until_a_reset)
{
	const char * const from[] = { self->dev->ipv4, self->dev->ipv6 };
	struct ibv_qp *qp = lone_qp(self->dev);

	for (int v6 = 0; v6 < 2; v6++) {
		struct ibv_qp_attr attr = qp_path(qp->context, from[v6], NO_SUCH_QPN);
		const struct res_row *row = qp_row(self->dev, qp);
		char *to = format("%s", from[v6]);

		EXPECT_EQ(0, count_set(row));
		EXPECT_EQ(IBV_QPS_RESET, row_num(row, QP(LAST_STATE)));

		to[strlen(to) - 1]++;
		attr.ah_attr.grh.dgid.raw[15]++;
		attr.ah_attr.grh.traffic_class = 106;
		attr.ah_attr.grh.flow_label = 0xabcde;
		attr.ah_attr.sl = 3;
		attr.timeout = 14 + v6;
		attr.retry_cnt = 5;
		attr.rnr_retry = 6;
		attr.min_rnr_timer = 12;
		qp_connect(qp, attr);

		row = qp_row(self->dev, qp);
		EXPECT_STREQ(from[v6], row_host(row, ATTR(RES_SRC_ADDR)));
		EXPECT_STREQ(to, row_host(row, ATTR(RES_DST_ADDR)));
		EXPECT_EQ(attr.ah_attr.grh.sgid_index, row_num(row, QP(SGID_INDEX)));
		EXPECT_EQ(106, row_num(row, QP(TCLASS)));
		EXPECT_EQ(0xabcde, row_num(row, QP(FLOW_LABEL)));
		EXPECT_EQ(3, row_num(row, QP(SL)));
		EXPECT_EQ(1024, row_num(row, QP(MTU)));
		EXPECT_EQ(14 + v6, row_num(row, QP(TIMEOUT)));
		EXPECT_EQ(5, row_num(row, QP(RETRY_CNT)));
		EXPECT_EQ(6, row_num(row, QP(RNR_RETRY)));
		EXPECT_EQ(12, row_num(row, QP(MIN_RNR_TIMER)));
		EXPECT_EQ(IBV_QPS_RTS, row_num(row, QP(LAST_STATE)));
		EXPECT_FALSE(row_has(row, QP(DLID)) || row_has(row, QP(CAUSE)) ||
			     row_has(row, ATTR(RES_CM_IDN)));
		EXPECT_EQ(0, count_set(res_row(self->dev, RES_QP, qp->qp_num)));
		qp_move(qp, IBV_QPS_RESET);
	}
}

TEST_F(once, refused_modify_records_nothing)
{
	struct ibv_qp *qp = lone_qp(self->dev);
	struct ibv_qp_attr attr = qp_path(qp->context, self->dev->ipv4, NO_SUCH_QPN);

	attr.qp_state = IBV_QPS_RTS;
	ASSERT_NE(0, ibv_modify_qp(qp, &attr, IBV_QP_STATE | IBV_QP_AV | IBV_QP_TIMEOUT));
	EXPECT_EQ(0, count_set(qp_row(self->dev, qp)));
	EXPECT_EQ(IBV_QPS_RESET, row_num(qp_row(self->dev, qp), QP(LAST_STATE)));
}

TEST_F(both, row_names_its_queues)
{
	struct ibv_qp_init_attr attr = { .cap = { 1, 0, 1, 0 }, .qp_type = IBV_QPT_RC };
	const struct res_row *row;
	struct objects objs;
	struct ibv_qp *qp;

	objects_create(&objs, self->dev);
	attr.send_cq = objs.cq;
	attr.recv_cq = new_cq(objs.ctx);
	attr.srq = objs.srq;
	qp = ibv_create_qp(objs.pd, &attr);
	ASSERT_NE(NULL, qp);

	row = qp_row(self->dev, qp);
	EXPECT_EQ(objs.id[RES_CQ], row_num(row, QP(SEND_CQN)));
	EXPECT_EQ(res_newest(self->dev, RES_CQ), row_num(row, QP(RECV_CQN)));
	EXPECT_EQ(objs.id[RES_SRQ], row_num(row, ATTR(RES_SRQN)));
	EXPECT_FALSE(row_has(qp_row(self->dev, objs.qp), ATTR(RES_SRQN)));
}

/* The kernel may keep the time in ticks. */
#define TICK_MS 20

TEST_F(once, age_restarts_when_the_state_changes)
{
	struct ibv_qp *qp = lone_qp(self->dev);
	uint64_t start;
	int64_t age;

	ASSERT_TRUE(eventually(row_num(qp_row(self->dev, qp), ATTR(RES_AGE)) > 25 * TICK_MS));
	start = now_ms();
	qp_to_init(qp);
	age = row_num(qp_row(self->dev, qp), ATTR(RES_AGE));
	EXPECT_GE(age, 0);
	EXPECT_LE(age, now_ms() - start + TICK_MS);
}

TEST_F(rxe, first_error_stays_until_a_reset)
{
	struct ibv_qp *qp = lone_qp(self->dev);
	struct ibv_qp_attr attr = qp_path(qp->context, self->dev->ipv4, NO_SUCH_QPN);

	attr.timeout = 8;
	attr.retry_cnt = 1;
	qp_connect(qp, attr);
	post_send(qp, IBV_WR_SEND, 1, 0);
	EXPECT_EQ(CAUSE(RETRY_EXCEEDED), cause_of(self->dev, qp));

	post_send(qp, IBV_WR_SEND, 1, 0);
	qp_move(qp, IBV_QPS_ERR);
	EXPECT_EQ(CAUSE(RETRY_EXCEEDED), cause_of(self->dev, qp));
	EXPECT_STREQ(self->dev->ipv4, row_host(qp_row(self->dev, qp), ATTR(RES_DST_ADDR)));

	qp_move(qp, IBV_QPS_RESET);
	EXPECT_FALSE(row_has(qp_row(self->dev, qp), QP(CAUSE)));
	qp_to_init(qp);
	qp_move(qp, IBV_QPS_ERR);
	EXPECT_EQ(CAUSE(MODIFY), cause_of(self->dev, qp));
}

static void expect_tied(struct __test_metadata *_metadata, const struct softdev *dev,
			const struct res_row *id, const char *ip)
{
	const struct res_row *qp = diag_row(dev, RES_QP, row_num(id, ATTR(RES_LQPN)));

	EXPECT_STREQ(ip, row_host(qp, ATTR(RES_SRC_ADDR)));
	EXPECT_STREQ(ip, row_host(qp, ATTR(RES_DST_ADDR)));
	EXPECT_EQ(row_num(id, ATTR(RES_CM_IDN)), row_num(qp, ATTR(RES_CM_IDN)));
	EXPECT_EQ(row_num(qp, ATTR(RES_CTXN)), row_num(id, ATTR(RES_CTXN)));
	EXPECT_EQ(IBV_QPS_RTS, row_num(qp, ATTR(RES_STATE)));
	EXPECT_EQ(IBV_QPS_RTS, row_num(qp, QP(LAST_STATE)));
	EXPECT_EQ(IBV_QPS_RTS, row_num(id, QP(LAST_STATE)));
}

TEST_F(each, qp_and_cm_id_name_each_other)
{
	for (int v6 = 0; v6 < 2; v6++) {
		const char *ip = v6 ? self->dev->ipv6 : self->dev->ipv4;
		struct cm_pair pair;
		struct ibv_qp *qp;

		cm_pair_request(&pair, cm_listen(NULL, ip, 1), ip);
		cm_pair_accept(&pair);
		expect_tied(_metadata, self->dev, diag_cm_row(self->dev, pair.client), ip);
		expect_tied(_metadata, self->dev, diag_cm_row(self->dev, pair.server), ip);
		EXPECT_TRUE(row_has(diag_cm_row(self->dev, pair.client), ATTR(RES_CTXN)));

		qp = pair.client->qp;
		ASSERT_EQ(0, rdma_destroy_id(pair.client));
		EXPECT_FALSE(row_has(qp_row(self->dev, qp), ATTR(RES_CM_IDN)));
		EXPECT_STREQ(ip, row_host(qp_row(self->dev, qp), ATTR(RES_DST_ADDR)));
	}
}

TEST_F(root, kernel_qp_names_its_peer_to_the_administrator)
{
	struct res_reply *ids;
	uint32_t qpn = 0;
	int ends = 0;

	if (!nvmeof_available())
		SKIP(return, "needs nvme-rdma and nvmet-rdma");
	nvmeof_connect(self->dev->ipv4, nvmeof_listen(self->dev->ipv4));

	ids = res_dump(self->dev, RES_CM_ID, .args = { DIAG });
	for (size_t i = 0; i < ids->count; i++) {
		if (!row_has(&ids->rows[i], ATTR(RES_LQPN)))
			continue;
		qpn = row_num(&ids->rows[i], ATTR(RES_LQPN));
		ASSERT_TRUE(eventually(row_num(diag_row(self->dev, RES_QP, qpn), QP(LAST_STATE)) ==
				       IBV_QPS_RTS));
		expect_tied(_metadata, self->dev,
			    diag_row(self->dev, RES_CM_ID,
				     row_num(&ids->rows[i], ATTR(RES_CM_IDN))), self->dev->ipv4);
		ends++;
	}
	EXPECT_EQ(2 * NVMEOF_CONNECTIONS, ends);

	become_user(TEST_UID, TEST_GID);
	EXPECT_FALSE(row_has(diag_row(self->dev, RES_QP, qpn), ATTR(RES_DST_ADDR)));
	EXPECT_TRUE(row_has(diag_row(self->dev, RES_QP, qpn), ATTR(RES_WITHHELD)));
}

TEST_F(once, cm_id_cannot_claim_the_qp_of_another_user)
{
	struct rdma_cm_id *listener = cm_listen(NULL, self->dev->ipv4, 1);
	struct ibv_qp *qp = lone_qp(self->dev);
	struct child child;

	if (child_fork(&child)) {
		struct rdma_conn_param param = { .qp_num = qp->qp_num };
		struct rdma_cm_id *id;

		become_user(TEST_UID, TEST_GID);
		id = cm_new_id(NULL);
		cm_resolve(id, NULL, self->dev->ipv4, cm_port(listener));
		must(!rdma_connect(id, &param));
		child_park();
	}
	cm_expect(listener->channel, RDMA_CM_EVENT_CONNECT_REQUEST);
	EXPECT_FALSE(row_has(qp_row(self->dev, qp), ATTR(RES_CM_IDN)));
}

TEST_F(both, refused_write_is_the_cause_at_both_ends)
{
	struct cm_pair pair;

	cm_pair_establish(&pair, self->dev);
	post_send(pair.client->qp, IBV_WR_RDMA_WRITE, 64, 0);
	EXPECT_EQ(CAUSE(REMOTE_ACCESS), cause_of(self->dev, pair.server->qp));
	EXPECT_EQ(CAUSE(REMOTE_ACCESS), cause_of(self->dev, pair.client->qp));
	EXPECT_EQ(IBV_QPS_ERR, row_num(diag_cm_row(self->dev, pair.client), QP(LAST_STATE)));
}

TEST_F(both, overlong_send_is_a_cause_at_both_ends)
{
	bool rxe = variant->type == SOFTDEV_RXE;
	struct cm_pair pair;

	cm_pair_establish(&pair, self->dev);
	post_recv(pair.server->qp, 8);
	post_send(pair.client->qp, IBV_WR_SEND, 512, 0);
	EXPECT_EQ(rxe ? CAUSE(LOCAL_OPERATION) : CAUSE(NO_BUFFER),
		  cause_of(self->dev, pair.server->qp));
	EXPECT_EQ(rxe ? CAUSE(REMOTE_OPERATION) : CAUSE(NO_BUFFER),
		  cause_of(self->dev, pair.client->qp));
}

TEST_F(both, missing_receive_is_the_cause)
{
	struct cm_pair pair;

	cm_pair_establish(&pair, self->dev);
	post_send(pair.client->qp, IBV_WR_SEND, 64, 0);
	EXPECT_EQ(variant->type == SOFTDEV_RXE ? CAUSE(RNR_RETRY_EXCEEDED) : CAUSE(NO_BUFFER),
		  cause_of(self->dev, pair.client->qp));
}

TEST_F(both, bad_local_key_is_the_cause)
{
	struct cm_pair pair;

	cm_pair_establish(&pair, self->dev);
	post_send(pair.client->qp, IBV_WR_SEND, 512, 0xbad00);
	EXPECT_EQ(CAUSE(LOCAL_OPERATION), cause_of(self->dev, pair.client->qp));
}

TEST_F(both, failed_send_takes_the_qp_out_of_rts)
{
	struct cm_pair pair;

	cm_pair_establish(&pair, self->dev);
	post_send(pair.client->qp, IBV_WR_SEND, 512, 0xbad00);
	EXPECT_TRUE(eventually(row_num(qp_row(self->dev, pair.client->qp), ATTR(RES_STATE)) ==
			       IBV_QPS_ERR));
}

TEST_F(both, modify_by_the_owner_differs_from_the_end_of_the_connection)
{
	struct cm_pair pair;

	cm_pair_establish(&pair, self->dev);
	qp_move(pair.client->qp, IBV_QPS_ERR);
	EXPECT_EQ(CAUSE(MODIFY), cause_of(self->dev, pair.client->qp));

	rdma_disconnect(pair.client);
	cm_expect(pair.server->channel, RDMA_CM_EVENT_DISCONNECTED);
	rdma_disconnect(pair.server);
	EXPECT_EQ(CAUSE(CM), cause_of(self->dev, pair.server->qp));
}

TEST_F(both, reject_is_a_cause)
{
	struct cm_pair pair;

	cm_pair_request(&pair, cm_listen(NULL, self->dev->ipv4, 1), self->dev->ipv4);
	ASSERT_EQ(0, rdma_reject(pair.server, NULL, 0));
	cm_expect(pair.client->channel, RDMA_CM_EVENT_REJECTED);
	EXPECT_EQ(CAUSE(CM), cause_of(self->dev, pair.client->qp));
	EXPECT_STREQ(self->dev->ipv4,
		     row_host(qp_row(self->dev, pair.client->qp), ATTR(RES_DST_ADDR)));
}

TEST_F(rxe, unqueried_row_has_the_record_and_no_state)
{
	struct ibv_qp *qp = lone_qp(self->dev);

	qp_connect(qp, qp_path(qp->context, self->dev->ipv4, NO_SUCH_QPN));
	for (int lookup = 0; lookup < 2; lookup++) {
		struct res_reply *reply = res_dump(self->dev, RES_QP, .lookup = lookup,
						   .id = qp->qp_num, .args = { DIAG, NO_QUERY });
		const struct res_row *row = res_find(reply, qp->qp_num);

		EXPECT_EQ(NO_SUCH_QPN, row_num(row, ATTR(RES_RQPN)));
		EXPECT_EQ(IBV_QPT_RC, row_num(row, ATTR(RES_TYPE)));
		EXPECT_EQ(IBV_QPS_RTS, row_num(row, QP(LAST_STATE)));
		EXPECT_EQ(ARRAY_SIZE(set_by_modify), count_set(row));
		EXPECT_FALSE(row_has(row, ATTR(RES_STATE)) || row_has(row, ATTR(RES_SQ_PSN)));
	}
	EXPECT_EQ(EINVAL, res_dump(self->dev, RES_COUNTER, .args = { NO_QUERY })->err);
}

/* UCX sets all 32 bits. */
TEST_F(once, flow_label_has_the_20_bits_that_are_sent)
{
	struct ibv_qp *qp = lone_qp(self->dev);
	struct ibv_qp_attr attr = qp_path(qp->context, self->dev->ipv4, NO_SUCH_QPN);

	attr.ah_attr.grh.flow_label = UINT32_MAX;
	qp_connect(qp, attr);
	EXPECT_EQ(0xfffff, row_num(qp_row(self->dev, qp), QP(FLOW_LABEL)));
}
