// SPDX-License-Identifier: GPL-2.0
/* Who has closed a connection and why, and how the owner of a context has ended. */
#include "lib/restrack.h"

#include <linux/filter.h>
#include <threads.h>

#include "lib/cm_table.h"
#include "lib/diag.h"
#include "lib/events.h"
#include "lib/mpa.h"
#include "lib/netdev.h"
#include "lib/nvmeof.h"

#define CM_EVENT(name) RDMA_CM_EVENT_##name
#define PHASE(name) RDMA_NL_CM_PHASE_##name
#define REASON(name) RDMA_NL_CM_REASON_##name
#define SIDE(name) RDMA_NL_CM_SIDE_##name

#define EXPECT_END(row, phase, side, reason) do {				\
	const struct res_row *seen = (row);					\
										\
	EXPECT_EQ(PHASE(phase), row_num(seen, ATTR(RES_CM_PHASE)));		\
	EXPECT_EQ(side, row_num(seen, ATTR(RES_CM_CLOSED_BY)));			\
	EXPECT_EQ(reason, row_num(seen, ATTR(RES_CM_REASON)));			\
} while (0)

/* Destroys @id, and returns its last event before the DEL. Both must say the same. */
static const struct res_row *destroy(const struct softdev *dev, struct rdma_cm_id *id)
{
	uint32_t idn = row_num(cm_row(dev, id), ATTR(RES_CM_IDN));
	const struct res_row *change, *del;
	struct listener listener;

	listener_start(&listener);
	must(!rdma_destroy_id(id));
	listener_stop(&listener);
	change = event_row(&listener, RES_CM_ID, idn, EVENT(CHANGE));
	del = event_row(&listener, RES_CM_ID, idn, EVENT(DEL));
	must(row_num(change, ATTR(RES_CM_REASON)) == row_num(del, ATTR(RES_CM_REASON)));
	return change;
}

TEST_F(each, clean_close_names_the_side_and_no_reason)
{
	for (int by_server = 0; by_server < 2; by_server++) {
		struct rdma_cm_id *first, *second;
		struct cm_pair pair;

		cm_pair_establish(&pair, self->dev);
		first = by_server ? pair.server : pair.client;
		second = by_server ? pair.client : pair.server;
		EXPECT_END(diag_cm_row(self->dev, first), ESTABLISHED, ABSENT, ABSENT);

		ASSERT_EQ(0, rdma_disconnect(first));
		cm_expect(second->channel, CM_EVENT(DISCONNECTED));
		rdma_disconnect(second);
		cm_expect(first->channel, CM_EVENT(DISCONNECTED));
		EXPECT_END(diag_cm_row(self->dev, first), CLOSED, SIDE(LOCAL), ABSENT);
		EXPECT_END(diag_cm_row(self->dev, second), CLOSED, SIDE(PEER), ABSENT);
	}
}

TEST_F(both, destroy_is_a_local_close)
{
	struct cm_pair pair;

	cm_pair_establish(&pair, self->dev);
	EXPECT_END(destroy(self->dev, pair.client), CLOSING, SIDE(LOCAL), ABSENT);
	cm_expect(pair.server->channel, CM_EVENT(DISCONNECTED));
	EXPECT_END(diag_cm_row(self->dev, pair.server), CLOSED, SIDE(PEER), ABSENT);
}

/* The server never calls rdma_disconnect() in these two, so no answer is sent. */
TEST_F(once, disconnect_is_unanswered_only_after_a_wait)
{
	struct cm_pair hasty, patient;

	cm_pair_establish(&hasty, self->dev);
	cm_pair_establish(&patient, self->dev);
	ASSERT_EQ(0, rdma_disconnect(hasty.client));
	EXPECT_END(destroy(self->dev, hasty.client), CLOSING, SIDE(LOCAL), ABSENT);

	ASSERT_EQ(0, rdma_disconnect(patient.client));
	ASSERT_TRUE(eventually(row_num(diag_cm_row(self->dev, patient.client),
				       ATTR(RES_AGE)) > 4100));
	EXPECT_END(destroy(self->dev, patient.client), CLOSING, SIDE(LOCAL), REASON(UNANSWERED));
}

static void send_nothing(struct rdma_cm_id *id)
{
	struct ibv_send_wr *bad, wr = { .opcode = IBV_WR_SEND };

	must(!ibv_post_send(id->qp, &wr, &bad));
}

static long rxe_retries(const struct softdev *dev)
{
	return atol(read_file(format("/sys/class/infiniband/%s/ports/1/hw_counters/%s", dev->name,
				     "completer_retry_err")));
}

TEST_F(once, disconnect_from_a_silent_peer_is_unanswered_at_once)
{
	long retries = rxe_retries(self->dev);
	struct cm_pair pair;

	cm_pair_establish(&pair, self->dev);
	qp_move(pair.server->qp, IBV_QPS_RESET);
	send_nothing(pair.client);
	ASSERT_TRUE(eventually(rxe_retries(self->dev) > retries));
	ASSERT_EQ(0, rdma_disconnect(pair.client));
	EXPECT_END(diag_cm_row(self->dev, pair.client), CLOSING, SIDE(LOCAL), REASON(UNANSWERED));

	/* iSER waits for the answer, which comes when the outage is over. */
	cm_expect(pair.server->channel, CM_EVENT(DISCONNECTED));
	qp_to_init(pair.server->qp);
	ASSERT_EQ(0, rdma_disconnect(pair.server));
	cm_expect(pair.client->channel, CM_EVENT(DISCONNECTED));
	EXPECT_END(diag_cm_row(self->dev, pair.client), CLOSED, SIDE(LOCAL), REASON(UNANSWERED));
}

TEST_F(once, client_that_stops_waiting_has_given_up)
{
	struct cm_pair pair;

	cm_pair_request(&pair, cm_listen(NULL, self->dev->ipv4, 1), self->dev->ipv4);
	EXPECT_END(destroy(self->dev, pair.client), CLOSING, ABSENT, REASON(GAVE_UP));
}

static int destroy_id(void *id)
{
	return rdma_destroy_id(id);
}

/* On siw the destroy waits for the end of the handshake, so it needs a thread. */
TEST_F(siw, client_that_stops_waiting_has_given_up)
{
	struct listener listener;
	struct cm_pair pair;
	thrd_t thread;

	cm_pair_request(&pair, cm_listen(NULL, self->dev->ipv4, 1), self->dev->ipv4);
	listener_start(&listener);
	ASSERT_EQ(thrd_success, thrd_create(&thread, destroy_id, pair.client));
	EXPECT_TRUE(eventually((listener_read(&listener),
				event_count(&listener, RES_CM_ID, EVENT(CHANGE),
					    ATTR(RES_CM_REASON), REASON(GAVE_UP)))));
	rdma_reject(pair.server, NULL, 0);
	thrd_join(thread, NULL);
}

TEST_F(both, request_that_the_server_drops_has_an_event)
{
	struct cm_pair pair;

	cm_pair_request(&pair, cm_listen(NULL, self->dev->ipv4, 1), self->dev->ipv4);
	EXPECT_END(destroy(self->dev, pair.server), REJECTED, ABSENT, REASON(REJECTED_LOCALLY));
}

TEST_F(once, listener_on_another_address_is_no_listener)
{
	struct rdma_cm_id *listener, *client;
	struct softdev dev;

	ASSERT_EQ(0, softdev_add(&dev, SOFTDEV_RXE, NULL));
	netdev_set_address(&dev, dev.silent_ipv4, true);
	qp_path(new_context(&dev), dev.silent_ipv4, 0);
	listener = cm_listen(NULL, dev.ipv4, 1);
	client = cm_connect(dev.silent_ipv4, cm_port(listener));
	cm_expect(client->channel, CM_EVENT(REJECTED));
	EXPECT_END(diag_cm_row(&dev, client), REJECTED, ABSENT, REASON(NO_LISTENER));
}

/* The server has no receive posted, which ends an iWARP connection. */
TEST_F(siw, failed_qp_is_no_clean_close_at_either_end)
{
	struct cm_pair pair;

	cm_pair_establish(&pair, self->dev);
	send_nothing(pair.client);
	cm_expect(pair.server->channel, CM_EVENT(DISCONNECTED));
	cm_expect(pair.client->channel, CM_EVENT(DISCONNECTED));
	EXPECT_END(diag_cm_row(self->dev, pair.server), CLOSED, ABSENT, REASON(QP_ERROR));
	EXPECT_END(diag_cm_row(self->dev, pair.client), CLOSED, ABSENT, REASON(QP_ERROR));
}

/* A siw client whose server is the plain TCP socket @sock */
static struct rdma_cm_id *connect_to_tcp(const struct softdev *dev, int *sock)
{
	uint16_t port;
	int listener = tcp_socket(dev, &port);
	struct rdma_cm_id *id;

	must(!listen(listener, 1));
	id = cm_connect(dev->ipv4, port);
	*sock = accept(listener, NULL, NULL);
	mpa_recv(*sock);
	mpa_send(*sock, mpa_frame("MPA ID Rep Frame", MPA_ENHANCED | 2, 0, 0));
	cm_expect(id->channel, CM_EVENT(ESTABLISHED));
	return id;
}

/* From now on @sock acknowledges nothing. Needs root. */
static void fall_silent(int sock)
{
	struct sock_fprog drop = { 1, &(struct sock_filter)BPF_STMT(BPF_RET | BPF_K, 0) };

	must(!setsockopt(sock, SOL_SOCKET, SO_ATTACH_FILTER, &drop, sizeof(drop)));
}

/* Programs must get the status that they always got. */
static void await_disconnect(struct rdma_cm_id *id)
{
	struct rdma_cm_event event = cm_next_event(id->channel);

	must(event.event == CM_EVENT(DISCONNECTED) && !event.status);
}

TEST_F(siw, tcp_reset_has_a_reason)
{
	int sock;
	struct rdma_cm_id *id = connect_to_tcp(self->dev, &sock);

	ASSERT_EQ(0, setsockopt(sock, SOL_SOCKET, SO_LINGER, &(struct linger){ 1, 0 },
				sizeof(struct linger)));
	close(sock);
	await_disconnect(id);
	EXPECT_END(diag_cm_row(self->dev, id), CLOSED, SIDE(PEER), REASON(RESET));
}

TEST(tcp_timeout_has_a_reason_and_no_side)
{
	const struct softdev *dev = test_begin(SOFTDEV_SIW, false);
	struct rdma_cm_id *id;
	int sock;

	if (!test_setting("RESTRACK_SYSCTL", 1))
		SKIP(return, "needs RESTRACK_SYSCTL=1, as it shortens every TCP timeout");
	id = connect_to_tcp(dev, &sock);
	test_set("/proc/sys/net/ipv4/tcp_retries2", "1");
	fall_silent(sock);
	send_nothing(id);
	await_disconnect(id);
	EXPECT_END(diag_cm_row(dev, id), CLOSED, ABSENT, REASON(TIMEOUT));
	EXPECT_EQ(RDMA_NL_QP_CAUSE_RETRY_EXCEEDED,
		  row_num(diag_row(dev, RES_QP, id->qp->qp_num), ATTR(RES_QP_CAUSE)));
}

static bool tcp_retransmits(struct rdma_cm_id *id)
{
	char *line = strstr(read_file("/proc/net/tcp"),
			    format(":%04X 01 ", cm_addr_port(rdma_get_peer_addr(id))));
	unsigned int count;

	return line && sscanf(line, "%*s %*s %*s %*s %x", &count) == 1 && count;
}

TEST(disconnect_from_a_silent_tcp_peer_is_unanswered)
{
	const struct softdev *dev = test_begin(SOFTDEV_SIW, false);
	int sock;
	struct rdma_cm_id *id = connect_to_tcp(dev, &sock);

	fall_silent(sock);
	send_nothing(id);
	ASSERT_TRUE(eventually(tcp_retransmits(id)));
	ASSERT_EQ(0, rdma_disconnect(id));
	await_disconnect(id);
	EXPECT_END(diag_cm_row(dev, id), CLOSED, SIDE(LOCAL), REASON(UNANSWERED));
}

TEST_F(root, reject_data_is_kept_only_for_the_kernel)
{
	/* A request in the format 7, and the answer "invalid record format" */
	static const uint8_t request[32] = { 7 }, answer[8] = { 0, 0, 2, 0 };
	struct rdma_conn_param param = { request, sizeof(request) };
	struct rdma_cm_id *id = cm_new_id(NULL);
	const struct nlattr *data;
	struct listener listener;

	if (!nvmeof_available())
		SKIP(return, "no NVMe over RDMA");
	cm_resolve(id, NULL, self->dev->ipv4, nvmeof_listen(self->dev->ipv4));
	cm_create_qp(id);
	listener_start(&listener);
	ASSERT_EQ(0, rdma_connect(id, &param));
	cm_expect(id->channel, CM_EVENT(REJECTED));
	EXPECT_FALSE(row_has(diag_cm_row(self->dev, id), ATTR(RES_CM_REJECT_DATA)));

	ASSERT_TRUE(eventually((listener_read(&listener),
				event_row(&listener, RES_CM_ID, ABSENT, EVENT(DEL)))));
	data = row_attr(event_row(&listener, RES_CM_ID, ABSENT, EVENT(DEL)),
			ATTR(RES_CM_REJECT_DATA));
	ASSERT_NE(NULL, data);
	ASSERT_EQ(sizeof(answer), mnl_attr_get_payload_len(data));
	EXPECT_EQ(0, memcmp(answer, mnl_attr_get_payload(data), sizeof(answer)));
}

enum fate { EXITS, EXITS_FROM_A_THREAD, IS_KILLED, CLOSES_FIRST };

static int exit_with_3(void *unused)
{
	_exit(3);
}

/* A process opens a context and ends. With @leak, we keep its file. Returns the ctxn. */
static uint32_t live_and_end(const struct softdev *dev, enum fate fate, bool leak)
{
	struct child owner;
	thrd_t thread;
	uint32_t ctxn;

	if (child_fork(&owner)) {
		struct ibv_context *ctx = new_context(dev);

		child_send_fd(&owner, leak ? ctx->cmd_fd : STDOUT_FILENO);
		child_await(&owner);
		if (fate == EXITS_FROM_A_THREAD && !thrd_create(&thread, exit_with_3, NULL))
			pause();
		if (fate == IS_KILLED)
			raise(SIGKILL);
		if (fate == CLOSES_FIRST)
			ibv_close_device(ctx);
		_exit(0);
	}
	child_recv_fd(&owner);
	ctxn = res_newest(dev, RES_CTX);
	child_post(&owner);
	must(waitpid(owner.pid, NULL, 0) == owner.pid);
	return ctxn;
}

TEST_F(both, context_says_how_its_owner_has_ended)
{
	static const int64_t wanted[][2] = {
		[EXITS] = { 0, ABSENT },
		[EXITS_FROM_A_THREAD] = { 3, ABSENT },
		[IS_KILLED] = { ABSENT, SIGKILL },
		[CLOSES_FIRST] = { ABSENT, ABSENT },
	};

	for (size_t fate = 0; fate < ARRAY_SIZE(wanted); fate++) {
		const struct res_row *rows[2];
		struct listener listener;
		uint32_t ctxn;

		listener_start(&listener);
		ctxn = live_and_end(self->dev, fate, false);
		listener_stop(&listener);
		rows[0] = event_row(&listener, RES_CTX, ctxn, EVENT(DEL));
		rows[1] = diag_row(self->dev, RES_CTX, live_and_end(self->dev, fate, true));

		for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
			EXPECT_EQ(wanted[fate][0], row_num(rows[i], ATTR(RES_EXIT_CODE)));
			EXPECT_EQ(wanted[fate][1], row_num(rows[i], ATTR(RES_EXIT_SIGNAL)));
		}
	}
}

TEST_F(once, exit_of_a_child_is_not_that_of_the_owner)
{
	struct child child;

	new_context(self->dev);
	if (child_fork(&child))
		_exit(0);
	child_join(&child);
	EXPECT_FALSE(row_has(diag_row(self->dev, RES_CTX, res_newest(self->dev, RES_CTX)),
			     ATTR(RES_EXIT_CODE)));
}

/* Objects are destroyed newest first, so the send outlives its MR by all the PDs. */
static void exit_with_a_send_in_flight(const struct softdev *dev)
{
	struct ibv_sge sge = { .length = 1 };
	struct ibv_send_wr *bad, wr = { .opcode = IBV_WR_SEND, .sg_list = &sge, .num_sge = 1 };
	struct ibv_qp_attr attr;
	struct objects objs;
	struct ibv_mr *mr;

	objects_create(&objs, dev);
	attr = qp_path(objs.ctx, dev->ipv4, objs.qp->qp_num);
	attr.rnr_retry = 7;
	qp_connect(objs.qp, attr);
	for (int i = 0; i < 1000; i++)
		new_pd(objs.ctx);

	mr = new_mr(objs.pd, sge.length);
	sge.addr = (uintptr_t)mr->addr;
	sge.lkey = mr->lkey;
	must(!ibv_post_send(objs.qp, &wr, &bad));
	_exit(0);
}

TEST_F(once, exit_with_a_send_in_flight_is_no_failure)
{
	struct listener listener;
	struct child child;

	listener_open(&listener);
	ASSERT_EQ(0, listener_ask(&listener, TABLE(QP)));
	if (child_fork(&child))
		exit_with_a_send_in_flight(self->dev);
	child_join(&child);
	listener_stop(&listener);
	EXPECT_EQ(ABSENT, row_num(event_row(&listener, RES_QP, ABSENT, EVENT(DEL)),
				  ATTR(RES_QP_CAUSE)));
}
