// SPDX-License-Identifier: GPL-2.0
/* The progress of QPs, CQs and SRQs: what has moved, and what a QP waits for. */
#include "lib/restrack.h"

#include "lib/diag.h"
#include "lib/netdev.h"

#define WAITING(name) RDMA_NL_QP_WAITING_##name
#define LENGTH 3000
/* More than siw's headers of one message, and its handshake */
#define OVERHEAD 200

static const struct res_row *progress_row(const struct softdev *dev, enum res_table table,
					  uint32_t id)
{
	const struct res_row *row = res_lookup(dev, table, id, .args = { PROGRESS })->rows;

	must(row_has(row, ATTR(RES_PROGRESS)));
	return row;
}

#define of_qp(qp, name) row_num(progress_row(self->dev, RES_QP, (qp)->qp_num), ATTR(RES_QP_##name))

static int64_t recv_cq_pending(const struct softdev *dev, struct ibv_qp *qp)
{
	uint32_t cqn = row_num(diag_row(dev, RES_QP, qp->qp_num), ATTR(RES_QP_RECV_CQN));

	return row_num(progress_row(dev, RES_CQ, cqn), ATTR(RES_CQ_PENDING));
}

static struct ibv_sge buffer(struct ibv_pd *pd)
{
	struct ibv_mr *mr = new_mr(pd, LENGTH);

	return (struct ibv_sge){ (uintptr_t)mr->addr, LENGTH, mr->lkey };
}

static void post_recv(struct ibv_qp *qp)
{
	struct ibv_sge sge = buffer(qp->pd);
	struct ibv_recv_wr *bad, wr = { .sg_list = &sge, .num_sge = 1 };

	must(!(qp->srq ? ibv_post_srq_recv(qp->srq, &wr, &bad) : ibv_post_recv(qp, &wr, &bad)));
}

static void post_send(struct ibv_qp *qp)
{
	struct ibv_sge sge = buffer(qp->pd);
	struct ibv_send_wr *bad, wr = { .opcode = IBV_WR_SEND, .sg_list = &sge, .num_sge = 1 };

	must(!ibv_post_send(qp, &wr, &bad));
}

TEST_F(each, message_is_counted_at_both_ends)
{
	int64_t overhead = variant->type == SOFTDEV_SIW ? OVERHEAD : 0;
	struct ibv_qp *sender, *receiver;
	struct cm_pair pair;
	struct ibv_wc wc;

	cm_pair_establish(&pair, self->dev);
	sender = pair.client->qp;
	receiver = pair.server->qp;

	/* Go round each ring more than once */
	for (int sent = 1; sent <= 10; sent++) {
		post_recv(receiver);
		EXPECT_EQ(1, of_qp(receiver, RQ_POSTED));
		post_send(sender);
		ASSERT_TRUE(eventually(recv_cq_pending(self->dev, receiver) == 1));
		ASSERT_TRUE(eventually(of_qp(sender, WAITING) == ABSENT &&
				       !of_qp(sender, SQ_PENDING)));
		EXPECT_EQ(0, of_qp(receiver, RQ_POSTED));
		ASSERT_EQ(1, ibv_poll_cq(receiver->recv_cq, 1, &wc));
		EXPECT_EQ(0, recv_cq_pending(self->dev, receiver));

		EXPECT_LE(sent * LENGTH, of_qp(sender, TX_BYTES));
		EXPECT_GE(sent * (LENGTH + overhead), of_qp(sender, TX_BYTES));
		EXPECT_EQ(of_qp(sender, TX_BYTES), of_qp(receiver, RX_BYTES));
	}
	EXPECT_EQ(0, of_qp(sender, RNR_NAKS));
	EXPECT_GE(overhead, of_qp(sender, RX_BYTES));
}

TEST_F(both, idle_time_starts_again_with_a_message)
{
	struct cm_pair pair;
	uint64_t sent;

	cm_pair_establish(&pair, self->dev);
	post_recv(pair.server->qp);
	ASSERT_TRUE(eventually(of_qp(pair.client->qp, IDLE) > 1500 &&
			       of_qp(pair.server->qp, IDLE) > 1500));
	EXPECT_EQ(ABSENT, of_qp(pair.client->qp, WAITING));

	sent = now_ms();
	post_send(pair.client->qp);
	ASSERT_TRUE(eventually(recv_cq_pending(self->dev, pair.server->qp) == 1));
	EXPECT_LE(of_qp(pair.client->qp, IDLE), (int64_t)(now_ms() - sent) + 1000);
	EXPECT_LE(of_qp(pair.server->qp, IDLE), (int64_t)(now_ms() - sent) + 1000);
}

TEST_F(both, srq_has_the_receives_of_its_qps)
{
	struct objects objs;
	struct ibv_qp *qp;

	objects_create(&objs, self->dev);
	qp = new_qp(objs.pd, objs.cq, objs.srq);
	for (int posted = 0; posted < 2; posted++) {
		if (posted)
			post_recv(qp);
		EXPECT_EQ(posted, row_num(progress_row(self->dev, RES_SRQ, objs.id[RES_SRQ]),
					  ATTR(RES_SRQ_POSTED)));
	}
	EXPECT_EQ(ABSENT, of_qp(qp, RQ_POSTED));
}

static void connect_to(const struct softdev *dev, struct ibv_qp *qp, uint32_t peer)
{
	struct ibv_qp_attr attr = qp_path(qp->context, dev->ipv4, peer);

	attr.timeout = 14;
	attr.rnr_retry = 7;
	attr.min_rnr_timer = 26;
	qp_connect(qp, attr);
}

TEST_F(rxe, peer_without_a_receive_is_told_from_a_silent_one)
{
	struct objects objs;
	struct ibv_qp *peer;

	objects_create(&objs, self->dev);
	peer = new_qp(objs.pd, objs.cq, NULL);
	connect_to(self->dev, objs.qp, peer->qp_num);
	connect_to(self->dev, peer, objs.qp->qp_num);

	post_send(objs.qp);
	ASSERT_TRUE(eventually(of_qp(objs.qp, RNR_NAKS) > 5 && of_qp(objs.qp, IDLE) > 1000));
	EXPECT_EQ(WAITING(RECEIVER), of_qp(objs.qp, WAITING));
	EXPECT_EQ(1, of_qp(objs.qp, SQ_PENDING));
	EXPECT_EQ(LENGTH, of_qp(objs.qp, TX_BYTES));
	EXPECT_EQ(0, of_qp(peer, RX_BYTES));

	qp_move(peer, IBV_QPS_RESET);
	ASSERT_TRUE(eventually(of_qp(objs.qp, RETRANSMITS) > 5));
	EXPECT_EQ(WAITING(ACK), of_qp(objs.qp, WAITING));
	EXPECT_LT(3000, of_qp(objs.qp, IDLE));

	connect_to(self->dev, peer, objs.qp->qp_num);
	post_recv(peer);
	ASSERT_TRUE(eventually(of_qp(objs.qp, WAITING) == ABSENT));
	EXPECT_EQ(LENGTH, of_qp(objs.qp, TX_BYTES));
	EXPECT_EQ(LENGTH, of_qp(peer, RX_BYTES));

	qp_move(objs.qp, IBV_QPS_RESET);
	EXPECT_EQ(0, of_qp(objs.qp, TX_BYTES));
}

TEST_F(rxe, read_counts_in_the_direction_of_its_data)
{
	struct ibv_send_wr *bad, wr = { .opcode = IBV_WR_RDMA_READ, .num_sge = 1 };
	static char source[LENGTH];
	struct objects objs;
	struct ibv_qp *peer;
	struct ibv_sge sge;

	objects_create(&objs, self->dev);
	peer = new_qp(objs.pd, objs.cq, NULL);
	connect_to(self->dev, objs.qp, peer->qp_num);
	connect_to(self->dev, peer, objs.qp->qp_num);

	sge = buffer(objs.pd);
	wr.sg_list = &sge;
	wr.wr.rdma.remote_addr = (uintptr_t)source;
	wr.wr.rdma.rkey = ibv_reg_mr(objs.pd, source, LENGTH, IBV_ACCESS_REMOTE_READ)->rkey;
	ASSERT_EQ(0, ibv_post_send(objs.qp, &wr, &bad));
	ASSERT_TRUE(eventually(!of_qp(objs.qp, SQ_PENDING) && of_qp(peer, TX_BYTES) == LENGTH));
	EXPECT_EQ(LENGTH, of_qp(objs.qp, RX_BYTES));
	EXPECT_EQ(0, of_qp(objs.qp, TX_BYTES));
	EXPECT_EQ(0, of_qp(peer, RX_BYTES));
}

TEST_F(once, unanswered_tcp_data_waits_for_an_ack)
{
	struct softdev dev;
	struct cm_pair pair;

	ASSERT_EQ(0, softdev_add(&dev, SOFTDEV_SIW, NULL));
	self->dev = &dev;
	cm_pair_establish(&pair, &dev);
	post_recv(pair.server->qp);

	netdev_set_address(&dev, dev.ipv4, false);
	post_send(pair.client->qp);
	ASSERT_TRUE(eventually(of_qp(pair.client->qp, IDLE) > 1500));
	EXPECT_EQ(WAITING(ACK), of_qp(pair.client->qp, WAITING));
	EXPECT_EQ(ABSENT, of_qp(pair.server->qp, WAITING));

	netdev_set_address(&dev, dev.ipv4, true);
	EXPECT_TRUE(eventually(of_qp(pair.client->qp, WAITING) == ABSENT));
}

/* A failed send releases the socket, and leaves the QP in RTS. */
TEST_F(once, qp_that_has_lost_its_socket_has_no_tcp_counters)
{
	struct ibv_send_wr *bad, wr = { .opcode = IBV_WR_SEND, .num_sge = 1 };
	struct ibv_qp_attr attr = {};
	struct softdev dev;
	struct cm_pair pair;
	struct ibv_sge sge;

	ASSERT_EQ(0, softdev_add(&dev, SOFTDEV_SIW, NULL));
	self->dev = &dev;
	cm_pair_establish(&pair, &dev);
	EXPECT_NE(ABSENT, of_qp(pair.client->qp, TX_BYTES));

	sge = buffer(pair.client->qp->pd);
	sge.lkey = ~sge.lkey;
	wr.sg_list = &sge;
	ibv_post_send(pair.client->qp, &wr, &bad);
	EXPECT_TRUE(eventually(of_qp(pair.client->qp, TX_BYTES) == ABSENT));
	EXPECT_EQ(0, ibv_modify_qp(pair.client->qp, &attr, IBV_QP_ACCESS_FLAGS));
}

TEST_F(both, progress_comes_only_on_request)
{
	const struct res_row *row;
	struct objects objs;

	objects_create(&objs, self->dev);
	row = diag_row(self->dev, RES_QP, objs.qp->qp_num);
	EXPECT_FALSE(row_has(row, ATTR(RES_PROGRESS)) || row_has(row, ATTR(RES_QP_SQ_PENDING)));

	row = res_lookup(self->dev, RES_QP, objs.qp->qp_num, .args = { PROGRESS, NO_QUERY })->rows;
	EXPECT_FALSE(row_has(row, ATTR(RES_PROGRESS)) || row_has(row, ATTR(RES_QP_SQ_PENDING)));

	row = res_find(res_dump(self->dev, RES_QP, .args = { PROGRESS }), objs.qp->qp_num);
	EXPECT_EQ(0, row_num(row, ATTR(RES_QP_SQ_PENDING)));
}
