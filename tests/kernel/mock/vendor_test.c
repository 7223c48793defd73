// SPDX-License-Identifier: GPL-2.0
/* Where one driver differs from the others. */
#include "lib/restrack.h"

#include <rdma/ib_user_ioctl_verbs.h>

#include "common/call.h"
#include "common/control.h"
#include "lib/cm_table.h"
#include "lib/diag.h"
#include "lib/events.h"

#define QPT_DRIVER 0xff
#define QPT_RESERVED1 0x1000

static void pass_for(const struct softdev *dev, enum rdma_driver_id driver)
{
	mock_set(format("%s/driver_id", dev->name), driver);
}

TEST_F(once, access_error_of_bnxt_re_says_no_more_than_fatal)
{
	struct objects objs;

	objects_create(&objs, self->dev);
	pass_for(self->dev, RDMA_DRIVER_BNXT_RE);
	mock_set(format("%s/event", self->dev->name),
		 objs.qp->qp_num << 8 | IBV_EVENT_QP_ACCESS_ERR);
	EXPECT_EQ(RDMA_NL_QP_CAUSE_FATAL,
		  row_num(diag_row(self->dev, RES_QP, objs.qp->qp_num), ATTR(RES_QP_CAUSE)));
}

/* siw's reject is ECONNRESET, which irdma gives when nobody listens. */
TEST_F(once, reset_is_no_reject_on_irdma)
{
	const struct softdev *dev = test_device(SOFTDEV_SIW);
	struct cm_pair pair;
	uint32_t idn;

	cm_pair_request(&pair, cm_listen(NULL, dev->ipv4, 1), dev->ipv4);
	idn = row_num(cm_row(dev, pair.client), ATTR(RES_CM_IDN));
	pass_for(dev, RDMA_DRIVER_IRDMA);
	ASSERT_EQ(0, rdma_reject(pair.server, NULL, 0));
	cm_expect(pair.client->channel, RDMA_CM_EVENT_REJECTED);
	EXPECT_EQ(RDMA_NL_CM_REASON_REFUSED,
		  row_num(diag_row(dev, RES_CM_ID, idn), ATTR(RES_CM_REASON)));
}

/* irdma reports the failure of a QP with the events of an orderly close. */
TEST_F(once, close_names_no_side_on_irdma)
{
	const struct softdev *dev = test_device(SOFTDEV_SIW);
	struct cm_pair pair;

	cm_pair_establish(&pair, dev);
	pass_for(dev, RDMA_DRIVER_IRDMA);
	ASSERT_EQ(0, rdma_disconnect(pair.client));
	cm_expect(pair.server->channel, RDMA_CM_EVENT_DISCONNECTED);
	EXPECT_FALSE(row_has(diag_cm_row(dev, pair.server), ATTR(RES_CM_CLOSED_BY)));
}

static bool has_packet_rate(const struct ibv_qp *qp)
{
	return !system(format("$RDMA -s res show qp link %s lqpn %u | grep -q tx-pps",
			      ibv_get_device_name(qp->context->device), qp->qp_num));
}

/* A query of irdma gives the same PSNs for ever, which would read as an idle QP. */
TEST_F(once, irdma_has_no_packet_rate)
{
	struct objects objs;

	objects_create(&objs, self->dev);
	qp_connect(objs.qp, qp_path(objs.ctx, self->dev->ipv4, 7));
	EXPECT_TRUE(has_packet_rate(objs.qp));
	pass_for(self->dev, RDMA_DRIVER_IRDMA);
	EXPECT_FALSE(has_packet_rate(objs.qp));
}

TEST_F(once, reserved_qp_type_of_mlx5_is_a_drivers_without_a_query)
{
	struct res_reply *reply;
	struct objects objs;

	mock_set("qp_type", QPT_RESERVED1);
	objects_create(&objs, self->dev);
	reply = res_lookup(self->dev, RES_QP, objs.qp->qp_num, .args = { NO_QUERY });
	EXPECT_EQ(QPT_DRIVER, row_num(reply->rows, ATTR(RES_TYPE)));
}

static int destroy_qp(void *qp)
{
	return ibv_destroy_qp(qp);
}

TEST_F(once, qp_that_loses_its_number_to_a_live_one_is_not_counted)
{
	const struct softdev *dev = self->dev;
	struct objects objs;
	struct call destroy;
	struct ibv_qp *first, *next;

	objects_create(&objs, dev);
	mock_set("qp_num", 5000);
	first = new_qp(objs.pd, objs.cq, objs.srq);
	mock_set("destroy_qp/error", EIO);
	mock_set("destroy_qp/block", 1);
	call_start(&destroy, destroy_qp, first);
	mock_await_blocked("destroy_qp", 1);
	next = new_qp(objs.pd, objs.cq, NULL);
	mock_set("destroy_qp/block", 0);
	ASSERT_EQ(EIO, call_finish(&destroy));
	mock_set("destroy_qp/error", 0);

	EXPECT_EQ(2, row_summary(res_row(dev, RES_CTX, objs.id[RES_CTX]), RES_QP));
	EXPECT_EQ(res_count(dev, RES_QP), res_summary(dev, RES_QP));
	ASSERT_EQ(0, ibv_destroy_qp(first));
	EXPECT_EQ(0, res_lookup(dev, RES_QP, 5000)->err);
	/* KASAN would report a link that the first has left in its SRQ. */
	EXPECT_NE(NULL, res_row(dev, RES_SRQ, objs.id[RES_SRQ]));
	ASSERT_EQ(0, ibv_destroy_qp(next));
	EXPECT_EQ(1, row_summary(res_row(dev, RES_CTX, objs.id[RES_CTX]), RES_QP));
}

static size_t refusals_of_a_context(const struct softdev *dev)
{
	struct ibv_device **list = ibv_get_device_list(NULL);
	struct listener listener;

	while (strcmp(ibv_get_device_name(*list), dev->name))
		list++;
	listener_start(&listener);
	must(!ibv_open_device(*list));
	listener_stop(&listener);
	return event_count(&listener, RES_CTX, EVENT(FAILURE), ATTR(RES_FAILED_ERRNO), EINVAL);
}

/* libmlx5 and UCX ask for DEVX first, and do without it if the adapter has none. */
TEST_F(once, context_that_is_refused_only_its_devx_is_no_failure)
{
	mock_set("no_devx", 1);
	EXPECT_EQ(0, refusals_of_a_context(self->dev));
	mock_set("no_devx", 0);
	mock_set("alloc_ucontext/error", EINVAL);
	EXPECT_LE(1, refusals_of_a_context(self->dev));
}

static int visit(void *address)
{
	return write_file("/sys/module/" ULP_NAME "/parameters/visit", address);
}

static bool has_left_its_device(uint32_t idn)
{
	const struct res_row *row = cm_any_row(idn);

	return !row || !row_has(row, ATTR(DEV_INDEX));
}

/* KASAN reports a call that goes on to use an id which has been freed. */
TEST_F(once, cm_id_outlives_the_disconnect_that_leads_to_its_destroy)
{
	const struct softdev *dev = test_device(SOFTDEV_SIW);
	struct rdma_cm_id *listener = cm_listen(NULL, dev->ipv4, 1), *server;
	struct call client;
	uint32_t idn;

	ulp_load(self->dev);
	mock_set("qp_closed/block", 1);
	call_start(&client, visit, format("%s %u", dev->ipv4, cm_port(listener)));
	server = cm_expect(listener->channel, RDMA_CM_EVENT_CONNECT_REQUEST);
	idn = row_num(cm_row_by_ports(dev, cm_addr_port(rdma_get_peer_addr(server)),
				      cm_port(listener)), ATTR(RES_CM_IDN));
	cm_accept(server);
	mock_await_blocked("qp_closed", 1);

	ASSERT_TRUE(eventually(has_left_its_device(idn)));
	EXPECT_NE(NULL, cm_any_row(idn));
	mock_set("qp_closed/block", 0);
	EXPECT_EQ(0, call_finish(&client));
	EXPECT_EQ(NULL, cm_any_row(idn));
}
