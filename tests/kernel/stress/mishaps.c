// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "lib/netdev.h"
#include "mishaps.h"

#define LENGTH 3000
#define MOST_REPEATS 50
#define FAULT(name) RDMA_NL_PATH_FAULT_##name

static int64_t number_in(struct res_reply *reply, uint16_t type)
{
	int64_t number;

	must(!reply->err && reply->count == 1);
	number = row_num(reply->rows, type);
	res_free(reply);
	return number;
}

#define of_qp(dev, qp, name) \
	number_in(res_lookup(dev, RES_QP, (qp)->qp_num, .args = { DIAG, PROGRESS }), ATTR(name))
/* The caller must have exactly one row in @table. */
#define of_own(dev, table, name) \
	number_in(res_dump(dev, table, .args = { BY_PID(getpid()), DIAG }), ATTR(name))

static struct ibv_qp *lone_qp(struct ibv_context *ctx)
{
	return new_qp(new_pd(ctx), new_cq(ctx), NULL);
}

static struct ibv_sge sge_of(const struct ibv_mr *mr)
{
	return (struct ibv_sge){ (uintptr_t)mr->addr, mr->length, mr->lkey };
}

static void post_send(struct ibv_qp *qp, const struct ibv_mr *mr)
{
	struct ibv_sge sge = sge_of(mr);
	struct ibv_send_wr *bad, wr = { .opcode = IBV_WR_SEND, .sg_list = &sge, .num_sge = 1 };

	wr.send_flags = IBV_SEND_SIGNALED;
	must(!ibv_post_send(qp, &wr, &bad));
}

static void complete(struct ibv_cq *cq)
{
	struct ibv_wc wc;

	must(eventually(ibv_poll_cq(cq, 1, &wc) == 1));
	must_be(wc.status, IBV_WC_SUCCESS);
}

/* Sends one more message, and checks the progress of both ends. */
static void send_message(const struct softdev *dev, const struct cm_pair *pair,
			 const struct ibv_mr *mr, int64_t number)
{
	struct ibv_qp *sender = pair->client->qp, *receiver = pair->server->qp;
	struct ibv_sge sge = sge_of(mr);
	struct ibv_recv_wr *bad, wr = { .sg_list = &sge, .num_sge = 1 };
	int64_t bytes;

	must(!ibv_post_recv(receiver, &wr, &bad));
	must_be(of_qp(dev, receiver, RES_QP_RQ_POSTED), 1);
	post_send(sender, mr);
	complete(sender->send_cq);
	complete(receiver->recv_cq);
	must(eventually(!of_qp(dev, sender, RES_QP_SQ_PENDING)));
	must(eventually(!of_qp(dev, receiver, RES_QP_RQ_POSTED)));

	/* siw counts its headers too. */
	bytes = of_qp(dev, receiver, RES_QP_RX_BYTES);
	must(dev->type == SOFTDEV_RXE ? bytes == number * LENGTH : bytes > number * LENGTH);
	must(eventually(of_qp(dev, sender, RES_QP_TX_BYTES) == bytes));
}

static void hang_up(struct cm_pair *pair)
{
	struct rdma_cm_id *ids[] = { pair->server, pair->listener, pair->client };

	must(!rdma_disconnect(pair->client));
	cm_expect(pair->server->channel, RDMA_CM_EVENT_DISCONNECTED);
	rdma_disconnect(pair->server);
	cm_expect(pair->client->channel, RDMA_CM_EVENT_DISCONNECTED);
	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		struct rdma_event_channel *channel = ids[i]->channel;

		if (ids[i]->qp)
			rdma_destroy_qp(ids[i]);
		must(!rdma_destroy_id(ids[i]));
		/* The server shares the listener's. */
		if (i)
			rdma_destroy_event_channel(channel);
	}
}

static void stay_healthy(const struct softdev *dev, const atomic_bool *ending)
{
	for (;;) {
		int messages = 1 + below(MOST_REPEATS);
		struct cm_pair pair;
		struct ibv_mr *mr;

		cm_pair_establish(&pair, dev);
		mr = new_mr(pair.client->qp->pd, LENGTH);
		for (int number = 1; number <= messages; number++)
			send_message(dev, &pair, mr, number);
		if (*ending)
			return;
		must(!ibv_dereg_mr(mr));
		hang_up(&pair);
	}
}

/* Its listener is on each device that comes and goes. */
static void listen_everywhere(const struct softdev *dev, const atomic_bool *ending)
{
	must(!rdma_listen(cm_bind(NULL, "0.0.0.0", TAKEN_PORT), 1));
}

static void refuse_modifies(const struct softdev *dev, const atomic_bool *ending)
{
	struct ibv_qp *qp = lone_qp(new_context(dev));
	struct ibv_qp_attr attr = qp_path(qp->context, dev->ipv4, 1);

	qp_to_init(qp);
	attr.qp_state = IBV_QPS_RTR;
	attr.ah_attr.grh.sgid_index = 99;
	for (int count = 1, most = 1 + below(MOST_REPEATS); count <= most; count++) {
		must(ibv_modify_qp(qp, &attr, RTR_MASK));
		must_be(of_qp(dev, qp, RES_FAILURES), count);
	}
}

static void refuse_creates(const struct softdev *dev, const atomic_bool *ending)
{
	struct ibv_context *ctx = new_context(dev);

	for (int count = 1, most = 1 + below(MOST_REPEATS); count <= most; count++) {
		must(!ibv_create_cq(ctx, 1 << 30, NULL, NULL, 0));
		must_be(of_own(dev, RES_CTX, RES_FAILURES), count);
	}
}

static void refuse_binds(const struct softdev *dev, const atomic_bool *ending)
{
	struct sockaddr_storage addr = cm_addr(dev->ipv4, TAKEN_PORT);
	struct rdma_cm_id *id = cm_new_id(NULL);

	must(eventually(cm_row_by_ports(dev, TAKEN_PORT, 0)));
	for (int count = 1, most = 1 + below(MOST_REPEATS); count <= most; count++) {
		must(rdma_bind_addr(id, (struct sockaddr *)&addr));
		must_be(of_own(NULL, RES_CM_ID, RES_FAILURES), count);
	}
}

static void find_no_listener(const struct softdev *dev, const atomic_bool *ending)
{
	struct rdma_cm_id *id = cm_new_id(NULL);

	cm_resolve(id, NULL, dev->ipv4, DEAF_PORT);
	cm_create_qp(id);
	if (!rdma_connect(id, &(struct rdma_conn_param){}))
		cm_expect(id->channel, RDMA_CM_EVENT_REJECTED);
	must_be(of_own(dev, RES_CM_ID, RES_CM_REASON), REASON(NO_LISTENER));
}

static void get_killed(const struct softdev *dev, const atomic_bool *ending)
{
	struct cm_pair pair;

	cm_pair_establish(&pair, dev);
	must(!system(format("$RDMA res kill qp link %s/1 lqpn %u >/dev/null", dev->name,
			    pair.client->qp->qp_num)));
	cm_expect(pair.server->channel, RDMA_CM_EVENT_DISCONNECTED);
	rdma_disconnect(pair.server);
	cm_expect(pair.client->channel, RDMA_CM_EVENT_DISCONNECTED);
	must_be(of_qp(dev, pair.client->qp, RES_QP_CAUSE), RDMA_NL_QP_CAUSE_KILLED);
}

static void wait_for_a_receive(const struct softdev *dev, const atomic_bool *ending)
{
	struct ibv_qp *qps[] = { lone_qp(new_context(dev)), lone_qp(new_context(dev)) };

	for (int i = 0; i < 2; i++) {
		struct ibv_qp_attr attr = qp_path(qps[i]->context, dev->ipv4, qps[!i]->qp_num);

		attr.rnr_retry = 7;
		attr.min_rnr_timer = 28;
		qp_connect(qps[i], attr);
	}
	post_send(qps[0], new_mr(qps[0]->pd, LENGTH));
	must(eventually(of_qp(dev, qps[0], RES_QP_WAITING) == RDMA_NL_QP_WAITING_RECEIVER));
}

static void lose_carrier(const struct softdev *dev, const atomic_bool *ending)
{
	struct cm_pair pair;

	cm_pair_establish(&pair, dev);
	netdev_set_carrier(dev, false);
	must(eventually(of_qp(dev, pair.client->qp, RES_QP_PATH_FAULT) == FAULT(PORT_DOWN)));
}

static void lose_gid(const struct softdev *dev, const atomic_bool *ending)
{
	struct ibv_qp *qp = lone_qp(new_context(dev));

	netdev_set_address(dev, dev->silent_ipv4, true);
	qp_connect(qp, qp_path(qp->context, dev->silent_ipv4, 1));
	netdev_set_address(dev, dev->silent_ipv4, false);
	must(eventually(of_qp(dev, qp, RES_QP_PATH_FAULT) == FAULT(GID_GONE)));
}

static void hold_context(const struct softdev *dev, const atomic_bool *ending)
{
	cm_listen(NULL, dev->ipv4, 1);
}

static void hold_connection(const struct softdev *dev, const atomic_bool *ending)
{
	struct cm_pair pair;

	cm_pair_establish(&pair, dev);
}

#define BOTH (ON(RXE) | ON(SIW))

/*
 * Whether the removal of rxe waits for a context depends on the kernel. Whether
 * it breaks connections before that wait depends on the order of the modules.
 */
const struct mishap mishaps[] = {
	{ "healthy-rxe", ON(RXE), .run = stay_healthy },
	{ "healthy-siw", ON(SIW), .run = stay_healthy },
	{ "wildcard", BOTH, .run = listen_everywhere },
	{ "modify", ON(RXE), "modify-refused", .run = refuse_modifies },
	{ "create", BOTH, "create-refused", .run = refuse_creates },
	{ "bind", BOTH, "bind-refused", .run = refuse_binds },
	{ "connect", BOTH, "connect-failed", .run = find_no_listener },
	{ "killed", BOTH, "killed", .run = get_killed },
	{ "no-receive", ON(RXE), "stuck", .run = wait_for_a_receive },
	{ "carrier", BOTH, "path-fault", .run = lose_carrier },
	{ "gid", ON(RXE), "path-fault", .run = lose_gid },
	{ "holder", ON(SIW), "removal-blocked", .run = hold_context, true },
	{ "connected", BOTH, "connection-broken", "removal-blocked", hold_connection, true },
};

void mishap_undo(const struct softdev *dev)
{
	netdev_set_carrier(dev, true);
}
