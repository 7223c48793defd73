// SPDX-License-Identifier: GPL-2.0
/* The reasons for failures that only InfiniBand or an adapter has. */
#include "lib/restrack.h"

#include <rdma/ib_user_ioctl_verbs.h>

#include "common/control.h"
#include "lib/cm_table.h"
#include "lib/diag.h"
#include "lib/events.h"
#include "lib/netdev.h"

#define QP_CAUSE(name) RDMA_NL_QP_CAUSE_##name
#define REASON(name) RDMA_NL_CM_REASON_##name

static void set_control(const struct softdev *dev, const char *name, uint32_t value)
{
	mock_set(format("%s/%s", dev->name, name), value);
}

static int64_t qp_attr(const struct softdev *dev, uint32_t qpn, uint16_t type)
{
	return row_num(diag_row(dev, RES_QP, qpn), type);
}

TEST_F(once, access_error_names_no_side_on_irdma_and_cxgb4)
{
	static const int64_t causes[][2] = {
		{ RDMA_DRIVER_IRDMA, QP_CAUSE(PROTECTION) },
		{ RDMA_DRIVER_CXGB4, QP_CAUSE(PROTECTION) },
		{ RDMA_DRIVER_MLX5, QP_CAUSE(REMOTE_ACCESS) },
	};
	struct objects objs;

	objects_create(&objs, self->dev);
	for (size_t i = 0; i < ARRAY_SIZE(causes); i++) {
		uint32_t qpn = new_qp(objs.pd, objs.cq, NULL)->qp_num;

		set_control(self->dev, "driver_id", causes[i][0]);
		set_control(self->dev, "event", qpn << 8 | IBV_EVENT_QP_ACCESS_ERR);
		set_control(self->dev, "driver_id", 0);
		EXPECT_EQ(causes[i][1], qp_attr(self->dev, qpn, ATTR(RES_QP_CAUSE)));
	}
}

/* As on mlx5: a flush, the error itself, and then the ULP's own modify. */
TEST_F(once, error_completion_is_the_cause_of_a_kernel_qp)
{
	struct listener listener;
	uint32_t qpn;

	ulp_load(self->dev);
	qpn = res_newest(self->dev, RES_QP);
	listener_start(&listener);
	set_control(self->dev, "completion", qpn << 8 | IBV_WC_WR_FLUSH_ERR);
	EXPECT_EQ(ABSENT, qp_attr(self->dev, qpn, ATTR(RES_QP_CAUSE)));
	set_control(self->dev, "completion", qpn << 8 | IBV_WC_RETRY_EXC_ERR);
	listener_stop(&listener);
	EXPECT_EQ(QP_CAUSE(RETRY_EXCEEDED),
		  row_num(event_row(&listener, RES_QP, qpn, EVENT(CHANGE)), ATTR(RES_QP_CAUSE)));
}

TEST_F(once, subnet_administrator_is_named_in_a_failed_query)
{
	static const int64_t reasons[][3] = {
		{ EINVAL, REASON(NO_PATH), REASON(JOIN_REFUSED) },
		{ EAGAIN, REASON(NO_SUBNET_MANAGER), REASON(NO_SUBNET_MANAGER) },
		{ ETIMEDOUT, REASON(TIMEOUT), REASON(TIMEOUT) },
	};
	uint32_t idn = cm_idn_of(cm_bind(NULL, self->dev->ipv4, 0));
	const struct res_row *row;

	for (size_t i = 0; i < ARRAY_SIZE(reasons); i++) {
		set_control(self->dev, "infiniband", 1);
		set_control(self->dev, "path_query", idn << 8 | reasons[i][0]);
		set_control(self->dev, "join_query", idn << 8 | reasons[i][0]);
		set_control(self->dev, "infiniband", 0);

		row = diag_row(NULL, RES_CM_ID, idn);
		EXPECT_EQ(reasons[i][1], row_num(row, ATTR(RES_CM_REASON)));
		EXPECT_EQ(reasons[i][2], row_num(row, ATTR(RES_FAILED_REASON)));
		EXPECT_STREQ("224.0.0.1", row_host(row, ATTR(RES_FAILED_DST_ADDR)));
	}

	/* RoCE has no subnet administrator. */
	set_control(self->dev, "path_query", idn << 8 | EINVAL);
	EXPECT_EQ(REASON(INVALID), row_num(diag_row(NULL, RES_CM_ID, idn), ATTR(RES_CM_REASON)));
}

TEST_F(once, refused_modify_on_infiniband_has_the_lid)
{
	struct ibv_qp_attr attr;
	struct child reader;
	struct objects objs;

	objects_create(&objs, self->dev);
	qp_to_init(objs.qp);
	attr = qp_path(objs.ctx, self->dev->ipv6, 7);
	attr.qp_state = IBV_QPS_RTR;
	attr.ah_attr.dlid = 0x1234;
	attr.ah_attr.grh.sgid_index = 200;
	set_control(self->dev, "infiniband", 1);
	EXPECT_EQ(ENODATA, ibv_modify_qp(objs.qp, &attr, RTR_MASK));
	set_control(self->dev, "infiniband", 0);

	EXPECT_EQ(0x1234, qp_attr(self->dev, objs.qp->qp_num, ATTR(RES_FAILED_DLID)));
	EXPECT_STREQ(format("gid %s", self->dev->ipv6),
		     row_host(diag_row(self->dev, RES_QP, objs.qp->qp_num),
			      ATTR(RES_FAILED_DST_ADDR)));

	if (child_fork(&reader)) {
		become_user(TEST_UID, TEST_GID);
		must(qp_attr(self->dev, objs.qp->qp_num, ATTR(RES_FAILED_DLID)) == ABSENT);
		_exit(0);
	}
	child_join(&reader);
}

static int64_t changes(const struct listener *listener, int change)
{
	return event_count(listener, RES_PORT, EVENT(CHANGE), ATTR(RES_LINK_CHANGE), change);
}

/* On InfiniBand the events alone say that a port is down. They come in hard interrupts. */
TEST_F(once, port_of_infiniband_goes_down_before_its_qp)
{
	struct listener listener;
	struct objects objs;
	uint32_t qpn;

	objects_create(&objs, self->dev);
	qp_connect(objs.qp, qp_path(objs.ctx, self->dev->ipv4, 7));
	qpn = objs.qp->qp_num;
	listener_open(&listener);
	ASSERT_EQ(0, listener_ask(&listener, LINKS | TABLE(QP)));

	set_control(self->dev, "port_event", IBV_EVENT_PORT_ERR);
	set_control(self->dev, "port_event", IBV_EVENT_PORT_ERR);
	/* As for a bond, the netdev does not agree. */
	EXPECT_EQ(ABSENT, qp_attr(self->dev, qpn, ATTR(RES_QP_PATH_FAULT)));
	set_control(self->dev, "infiniband", 1);
	set_control(self->dev, "event", qpn << 8 | IBV_EVENT_QP_FATAL);
	set_control(self->dev, "infiniband", 0);
	set_control(self->dev, "port_event", IBV_EVENT_PORT_ACTIVE);
	listener_stop(&listener);

	ASSERT_EQ(3, listener.count);
	EXPECT_EQ(1, changes(&listener, RDMA_NL_LINK_CHANGE_PORT_DOWN));
	EXPECT_EQ(QP_CAUSE(PORT_DOWN), row_num(&listener.events[1].row, ATTR(RES_QP_CAUSE)));
	EXPECT_EQ(RDMA_NL_PATH_FAULT_PORT_DOWN,
		  row_num(&listener.events[1].row, ATTR(RES_QP_PATH_FAULT)));
	EXPECT_EQ(1, changes(&listener, RDMA_NL_LINK_CHANGE_PORT_UP));
}

/* mlx5 can miss the first loss of a link, and other drivers announce none. */
TEST_F(once, carrier_counts_whatever_the_driver_has_announced)
{
	const struct softdev *dev = self->dev;
	struct listener listener;
	struct objects objs;

	objects_create(&objs, dev);
	qp_connect(objs.qp, qp_path(objs.ctx, dev->ipv4, 7));
	listener_open(&listener);
	ASSERT_EQ(0, listener_ask(&listener, LINKS));
	netdev_set_carrier(dev, false);
	ASSERT_TRUE(eventually((listener_read(&listener),
				changes(&listener, RDMA_NL_LINK_CHANGE_PORT_DOWN))));
	set_control(dev, "port_event", IBV_EVENT_PORT_ACTIVE);
	EXPECT_EQ(RDMA_NL_PATH_FAULT_PORT_DOWN,
		  qp_attr(dev, objs.qp->qp_num, ATTR(RES_QP_PATH_FAULT)));
	netdev_set_carrier(dev, true);
}

static bool tool_kills(const struct softdev *dev, const struct ibv_qp *qp)
{
	return !system(format("$RDMA res kill qp link %s/1 lqpn %u", dev->name, qp->qp_num));
}

TEST_F(once, kill_is_not_blamed_for_a_qp_that_had_failed_in_silence)
{
	struct cm_pair pair;
	struct objects objs;

	objects_create(&objs, self->dev);
	qp_connect(objs.qp, qp_path(objs.ctx, self->dev->ipv4, 7));
	mock_set("failed_qp", objs.qp->qp_num);
	EXPECT_FALSE(tool_kills(self->dev, objs.qp));
	EXPECT_EQ(ABSENT, qp_attr(self->dev, objs.qp->qp_num, ATTR(RES_QP_CAUSE)));

	/* Its connection is still there to be closed. */
	cm_pair_establish(&pair, self->dev);
	mock_set("failed_qp", pair.client->qp->qp_num);
	set_control(self->dev, "driver_id", RDMA_DRIVER_MLX5);
	ASSERT_TRUE(tool_kills(self->dev, pair.client->qp));
	set_control(self->dev, "driver_id", 0);
	EXPECT_EQ(QP_CAUSE(FATAL),
		  qp_attr(self->dev, pair.client->qp->qp_num, ATTR(RES_QP_CAUSE)));

	/* On rxe that is a modify by the owner which has not returned yet. */
	cm_pair_establish(&pair, self->dev);
	mock_set("failed_qp", pair.client->qp->qp_num);
	ASSERT_TRUE(tool_kills(self->dev, pair.client->qp));
	EXPECT_EQ(QP_CAUSE(MODIFY),
		  qp_attr(self->dev, pair.client->qp->qp_num, ATTR(RES_QP_CAUSE)));
}

static int64_t state_of(const struct softdev *dev, const struct ibv_qp *qp)
{
	return row_num(res_row(dev, RES_QP, qp->qp_num), ATTR(RES_STATE));
}

TEST_F(once, kill_that_the_driver_loses_is_repeated_or_fails)
{
	const struct softdev *dev = self->dev;
	struct objects objs;

	objects_create(&objs, dev);
	qp_connect(objs.qp, qp_path(objs.ctx, dev->ipv4, 7));
	set_control(dev, "lost_modifies", 100);
	EXPECT_FALSE(tool_kills(dev, objs.qp));
	EXPECT_EQ(IBV_QPS_RTS, qp_attr(dev, objs.qp->qp_num, ATTR(RES_QP_LAST_STATE)));
	EXPECT_EQ(ABSENT, qp_attr(dev, objs.qp->qp_num, ATTR(RES_QP_CAUSE)));

	set_control(dev, "lost_modifies", 2);
	EXPECT_TRUE(tool_kills(dev, objs.qp));
	EXPECT_EQ(IBV_QPS_ERR, state_of(dev, objs.qp));
	EXPECT_EQ(QP_CAUSE(KILLED), qp_attr(dev, objs.qp->qp_num, ATTR(RES_QP_CAUSE)));
}

/* The core reads siw's GID table again as it does that of InfiniBand. */
TEST_F(once, gid_that_is_read_again_does_not_come_and_go)
{
	struct listener listener;

	listener_open(&listener);
	ASSERT_EQ(0, listener_ask(&listener, LINKS));
	set_control(test_device(SOFTDEV_SIW), "port_event", IBV_EVENT_CLIENT_REREGISTER);
	listener_stop(&listener);
	EXPECT_EQ(0, changes(&listener, RDMA_NL_LINK_CHANGE_GID_REMOVED));
}

TEST_F(once, device_that_is_full_says_so)
{
	struct ibv_context *ctx = new_context(self->dev);
	int64_t max = res_summary(self->dev, RES_PD) + 2;
	const struct res_row *row;

	set_control(self->dev, "max_pd", max);
	new_pd(ctx);
	new_pd(ctx);
	ASSERT_EQ(NULL, ibv_alloc_pd(ctx));
	row = diag_row(self->dev, RES_CTX, res_newest(self->dev, RES_CTX));
	EXPECT_EQ(RDMA_NL_FAILED_CAUSE_DEVICE_FULL, row_num(row, ATTR(RES_FAILED_CAUSE)));
	EXPECT_EQ(RDMA_NL_FAILED_FIELD_MAX_PD, row_num(row, ATTR(RES_FAILED_FIELD)));
	EXPECT_EQ(max, row_num(row, ATTR(RES_FAILED_LIMIT)));
}

/* The kernel drops the lock of the contexts after each 64. */
TEST_F(once, address_handles_of_all_contexts_fill_a_device)
{
	const int contexts = 70;
	struct ibv_qp_attr attr;
	struct ibv_pd *pd;

	for (int i = 0; i < contexts; i++) {
		pd = new_pd(new_context(self->dev));
		attr = qp_path(pd->context, self->dev->ipv4, 0);
		ASSERT_EQ(0, create_ah(pd, &attr.ah_attr));
	}

	for (int room = 1; room >= 0; room--) {
		set_control(self->dev, "max_ah", contexts + room);
		ASSERT_EQ(ENOMEM, create_ah(pd, &attr.ah_attr));
		EXPECT_EQ(room ? RDMA_NL_FAILED_CAUSE_DRIVER : RDMA_NL_FAILED_CAUSE_DEVICE_FULL,
			  row_num(diag_row(self->dev, RES_CTX, res_newest(self->dev, RES_CTX)),
				  ATTR(RES_FAILED_CAUSE)));
	}
}
