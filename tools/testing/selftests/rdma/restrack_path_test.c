// SPDX-License-Identifier: GPL-2.0
/* What is wrong with the path of a QP, and the events of ports and GIDs. */
#include "lib/restrack.h"

#include "lib/diag.h"
#include "lib/events.h"
#include "lib/netdev.h"

#define FAULT(name) RDMA_NL_PATH_FAULT_##name
#define CHANGE(name) RDMA_NL_LINK_CHANGE_##name

static struct softdev new_device(enum softdev_type type)
{
	struct softdev dev;

	must(!softdev_add(&dev, type, NULL));
	return dev;
}

static int64_t qp_attr(const struct softdev *dev, struct ibv_qp *qp, uint16_t type)
{
	return row_num(diag_row(dev, RES_QP, qp->qp_num), type);
}

#define fault_of(dev, qp) qp_attr(dev, qp, ATTR(RES_QP_PATH_FAULT))

static void listen_to(struct listener *listener, uint64_t tables)
{
	listener_open(listener);
	must(!listener_ask(listener, tables));
}

/* The index of the first event of @dev from @from on that has this change, or -1 */
static int find_change(struct listener *listener, const struct softdev *dev, int from, int change)
{
	listener_read(listener);
	for (size_t i = from; i < listener->count; i++) {
		const struct res_row *row = &listener->events[i].row;

		if (listener->events[i].table == RES_PORT &&
		    row_num(row, ATTR(DEV_INDEX)) == dev->index &&
		    row_num(row, ATTR(RES_LINK_CHANGE)) == change)
			return i;
	}
	return -1;
}

static int await_change(struct listener *listener, const struct softdev *dev, int from, int change)
{
	must(eventually(find_change(listener, dev, from, change) >= 0));
	return find_change(listener, dev, from, change);
}

TEST_F(root, carrier_takes_the_port_down_and_up)
{
	struct softdev dev = new_device(variant->type);
	struct listener listener, without;
	struct cm_pair pair;
	int down;

	cm_pair_establish(&pair, &dev);
	listen_to(&listener, LINKS);
	listener_start(&without);
	EXPECT_EQ(ABSENT, fault_of(&dev, pair.client->qp));

	netdev_set_carrier(&dev, false);
	down = await_change(&listener, &dev, 0, CHANGE(PORT_DOWN));
	EXPECT_EQ(1, row_num(&listener.events[down].row, ATTR(PORT_INDEX)));
	EXPECT_EQ(EVENT(CHANGE), listener.events[down].kind);
	EXPECT_EQ(FAULT(PORT_DOWN), fault_of(&dev, pair.client->qp));

	netdev_set_carrier(&dev, true);
	await_change(&listener, &dev, down, CHANGE(PORT_UP));
	EXPECT_EQ(ABSENT, fault_of(&dev, pair.client->qp));

	listener_stop(&listener);
	EXPECT_EQ(-1, find_change(&listener, &dev, down + 1, CHANGE(PORT_DOWN)));
	listener_stop(&without);
	EXPECT_EQ(-1, find_change(&without, &dev, 0, CHANGE(PORT_DOWN)));
}

TEST_F(once, flap_is_reported_in_order_to_any_user)
{
	struct softdev dev = new_device(SOFTDEV_RXE);
	struct listener listener;
	struct child user;
	int at = 0;

	if (child_fork(&user)) {
		become_user(TEST_UID, TEST_GID);
		listen_to(&listener, LINKS);
		child_post(&user);
		for (int flap = 0; flap < 3; flap++) {
			at = await_change(&listener, &dev, at, CHANGE(PORT_DOWN));
			at = await_change(&listener, &dev, at, CHANGE(PORT_UP));
		}
		_exit(0);
	}
	child_await(&user);
	for (int flap = 0; flap < 3; flap++) {
		netdev_set_flag(&dev, IFF_UP, false);
		netdev_set_flag(&dev, IFF_UP, true);
	}
	child_join(&user);
}

TEST_F(once, qp_that_is_flushed_with_its_port_says_so)
{
	struct ibv_send_wr *bad, wr = { .opcode = IBV_WR_SEND };
	struct softdev dev = new_device(SOFTDEV_RXE);
	struct ibv_qp_attr attr;
	struct objects objs;

	objects_create(&objs, &dev);
	attr = qp_path(objs.ctx, dev.ipv4, 1);
	attr.timeout = 12;
	qp_connect(objs.qp, attr);
	netdev_set_flag(&dev, IFF_UP, false);
	/* An rxe that does not flush its QPs with the port fails one that sends. */
	if (qp_attr(&dev, objs.qp, ATTR(RES_STATE)) != IBV_QPS_ERR) {
		ASSERT_EQ(0, ibv_post_send(objs.qp, &wr, &bad));
		ASSERT_TRUE(eventually(qp_attr(&dev, objs.qp, ATTR(RES_STATE)) == IBV_QPS_ERR));
	}
	EXPECT_EQ(RDMA_NL_QP_CAUSE_PORT_DOWN, qp_attr(&dev, objs.qp, ATTR(RES_QP_CAUSE)));
}

/* Sends to a QP number that does not exist, and returns the cause. */
static int64_t lose_peer(const struct softdev *dev)
{
	struct ibv_send_wr *bad, wr = { .opcode = IBV_WR_SEND };
	struct ibv_qp_attr attr;
	struct objects objs;

	objects_create(&objs, dev);
	attr = qp_path(objs.ctx, dev->ipv4, 0xabcde);
	attr.timeout = 12;
	attr.retry_cnt = 1;
	qp_connect(objs.qp, attr);
	must(!ibv_post_send(objs.qp, &wr, &bad));
	must(eventually(qp_attr(dev, objs.qp, ATTR(RES_QP_CAUSE)) != ABSENT));
	return qp_attr(dev, objs.qp, ATTR(RES_QP_CAUSE));
}

TEST_F(once, retries_that_run_out_blame_the_port_only_while_it_is_down)
{
	struct softdev dev = new_device(SOFTDEV_RXE);
	struct listener listener;

	listen_to(&listener, LINKS);
	EXPECT_EQ(RDMA_NL_QP_CAUSE_RETRY_EXCEEDED, lose_peer(&dev));
	netdev_set_carrier(&dev, false);
	await_change(&listener, &dev, 0, CHANGE(PORT_DOWN));
	EXPECT_EQ(RDMA_NL_QP_CAUSE_PORT_DOWN, lose_peer(&dev));
}

TEST_F(once, gid_that_has_gone_stays_gone_for_its_qp)
{
	struct softdev dev = new_device(SOFTDEV_RXE);
	const struct res_row *event;
	struct listener listener;
	struct ibv_qp_attr attr;
	struct objects objs;
	int at;

	objects_create(&objs, &dev);
	attr = qp_path(objs.ctx, dev.ipv4, 1);
	qp_connect(objs.qp, attr);
	listen_to(&listener, LINKS);
	EXPECT_EQ(ABSENT, fault_of(&dev, objs.qp));

	netdev_set_address(&dev, dev.ipv4, false);
	at = await_change(&listener, &dev, 0, CHANGE(GID_REMOVED));
	event = &listener.events[at].row;
	EXPECT_STREQ(dev.ipv4, row_host(event, ATTR(RES_SRC_ADDR)));
	EXPECT_EQ(attr.ah_attr.grh.sgid_index, row_num(event, ATTR(RES_GID_INDEX)));
	EXPECT_EQ(RDMA_NL_GID_TYPE_ROCE_V2, row_num(event, ATTR(RES_GID_TYPE)));
	EXPECT_STREQ(dev.netdev, row_str(event, ATTR(NDEV_NAME)));
	EXPECT_EQ(FAULT(GID_GONE), fault_of(&dev, objs.qp));

	netdev_set_address(&dev, dev.ipv4, true);
	at = await_change(&listener, &dev, at, CHANGE(GID_ADDED));
	event = &listener.events[at].row;
	EXPECT_STREQ(dev.ipv4, row_host(event, ATTR(RES_SRC_ADDR)));
	EXPECT_NE(attr.ah_attr.grh.sgid_index, row_num(event, ATTR(RES_GID_INDEX)));
	EXPECT_EQ(FAULT(GID_GONE), fault_of(&dev, objs.qp));

	qp_move(objs.qp, IBV_QPS_RESET);
	qp_connect(objs.qp, qp_path(objs.ctx, dev.ipv4, 1));
	EXPECT_EQ(ABSENT, fault_of(&dev, objs.qp));
}

TEST_F(once, mtu_is_compared_with_that_of_the_port_now)
{
	struct softdev dev = new_device(SOFTDEV_RXE);
	struct ibv_qp_attr attr;
	struct objects objs;

	objects_create(&objs, &dev);
	attr = qp_path(objs.ctx, dev.ipv4, 1);
	attr.path_mtu = IBV_MTU_4096;
	qp_connect(objs.qp, attr);
	EXPECT_EQ(FAULT(MTU_TOO_LARGE), fault_of(&dev, objs.qp));
	EXPECT_EQ(1024, qp_attr(&dev, objs.qp, ATTR(RES_QP_PORT_MTU)));

	/* The fault says nothing about the owner, so any reader gets it. */
	ASSERT_EQ(0, seteuid(TEST_UID));
	EXPECT_EQ(1024, qp_attr(&dev, objs.qp, ATTR(RES_QP_PORT_MTU)));
	ASSERT_EQ(0, seteuid(0));

	netdev_set_mtu(&dev, 4200);
	EXPECT_EQ(ABSENT, fault_of(&dev, objs.qp));
	EXPECT_EQ(ABSENT, qp_attr(&dev, objs.qp, ATTR(RES_QP_PORT_MTU)));
}

TEST_F(both, qp_has_the_peer_of_its_cm_id_before_and_after_a_reject)
{
	const char *ip = self->dev->ipv4;
	const struct res_row *row;
	struct cm_pair pair;

	cm_pair_request(&pair, cm_listen(NULL, ip, 1), ip);
	row = diag_row(self->dev, RES_QP, pair.client->qp->qp_num);
	EXPECT_STREQ(ip, row_host(row, ATTR(RES_DST_ADDR)));
	EXPECT_STREQ(ip, row_host(row, ATTR(RES_SRC_ADDR)));

	ASSERT_EQ(0, rdma_reject(pair.server, NULL, 0));
	cm_expect(pair.client->channel, RDMA_CM_EVENT_REJECTED);
	row = diag_row(self->dev, RES_QP, pair.client->qp->qp_num);
	EXPECT_STREQ(ip, row_host(row, ATTR(RES_DST_ADDR)));
	EXPECT_FALSE(row_has(row, ATTR(RES_QP_PATH_FAULT)));
}
