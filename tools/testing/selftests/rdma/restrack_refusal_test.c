// SPDX-License-Identifier: GPL-2.0
/*
 * Each error that a program can get from a modify, an address handle, a bind or
 * a listen must leave its errno and its cause in a row, and send one event.
 * Sizes that are too large and the other calls of the CM are here too.
 */
#include "lib/restrack.h"

#include <arpa/inet.h>
#include <rdma/ib_user_ioctl_cmds.h>

#include "lib/cm_table.h"
#include "lib/diag.h"
#include "lib/events.h"
#include "lib/mpa.h"
#include "lib/netdev.h"
#include "lib/ucma.h"

#define CAUSE(name) RDMA_NL_FAILED_CAUSE_##name
#define FIELD(name) RDMA_NL_FAILED_FIELD_##name
#define CALL(name) RDMA_NL_CM_CALL_##name
#define REASON(name) RDMA_NL_CM_REASON_##name

/* Watches one object for refusals. */
struct watch {
	struct listener listener;
	const struct softdev *dev;
	enum res_table table;
	uint32_t id;
	int64_t count;
};

static void watch(struct watch *w, const struct softdev *dev, enum res_table table, uint32_t id)
{
	*w = (struct watch){ .dev = dev, .table = table, .id = id };
	listener_start(&w->listener);
}

static int64_t failure_events(struct watch *w)
{
	listener_read(&w->listener);
	return event_count(&w->listener, w->table, EVENT(FAILURE), res_tables[w->table].id, w->id);
}

/* Dies unless there is one more refusal, with @err, in both the row and an event. */
static const struct res_row *refused(struct watch *w, int err)
{
	const struct res_row *event, *row = diag_row(w->dev, w->table, w->id);

	w->count++;
	if (row_num(row, ATTR(RES_FAILURES)) != w->count ||
	    row_num(row, ATTR(RES_FAILED_ERRNO)) != err)
		die("refusal %ld with errno %d: the row has number %ld with errno %ld",
		    (long)w->count, err, (long)row_num(row, ATTR(RES_FAILURES)),
		    (long)row_num(row, ATTR(RES_FAILED_ERRNO)));

	must(eventually(failure_events(w) == w->count));
	event = event_row(&w->listener, w->table, w->id, EVENT(FAILURE));
	row = res_find(res_lookup(w->dev, w->table, w->id, .args = { AS_EVENTS }), w->id);
	must(!event_mismatches(w->table, event, row, false));
	return event;
}

/* A device whose netdev asks for its neighbours, and so finds none. */
static struct softdev device_with_arp(void)
{
	struct softdev dev;

	must(!softdev_add(&dev, SOFTDEV_RXE, NULL));
	netdev_set_flag(&dev, IFF_NOARP, false);
	return dev;
}

struct bad_path {
	const char *name;
	int err, cause;
	struct ibv_ah_attr ah;
	const char *dst;
};

static struct bad_path bad_path(const char *name, int err, int cause, struct ibv_ah_attr ah,
				const char *dst)
{
	const char *gid = strchr(dst, ':') ? dst : format("::ffff:%s", dst);

	must(inet_pton(AF_INET6, gid, &ah.grh.dgid) == 1);
	return (struct bad_path){ name, err, cause, ah, ah.is_global ? dst : "(absent)" };
}

#define BAD_PATHS 8

/* Each way in which the core refuses an address vector */
static void list_bad_paths(struct bad_path *paths, struct ibv_context *ctx,
			   const struct softdev *dev)
{
	struct ibv_ah_attr v4 = qp_path(ctx, dev->ipv4, 0).ah_attr, ah;
	struct ibv_ah_attr v6 = qp_path(ctx, dev->ipv6, 0).ah_attr;

	ah = v4;
	ah.port_num = 2;
	*paths++ = bad_path("no such port", EINVAL, CAUSE(INVALID_PORT), ah, dev->ipv4);
	ah = v4;
	ah.is_global = 0;
	*paths++ = bad_path("no GRH", EINVAL, CAUSE(NO_GRH), ah, dev->ipv4);
	ah = v4;
	ah.grh.sgid_index = 200;
	*paths++ = bad_path("empty index", ENODATA, CAUSE(NO_GID), ah, dev->ipv4);
	*paths++ = bad_path("IPv4 to IPv6", EINVAL, CAUSE(GID_MISMATCH), v4, dev->ipv6);
	*paths++ = bad_path("IPv6 to IPv4", EINVAL, CAUSE(GID_MISMATCH), v6, dev->ipv4);
	*paths++ = bad_path("no route", ENETUNREACH, CAUSE(NO_ROUTE), v6, "2001:db8:ffff::1");
	*paths++ = bad_path("no IPv4 route", ETIMEDOUT, CAUSE(NO_ROUTE), v4, "198.51.100.7");
	*paths++ = bad_path("no ARP", ETIMEDOUT, CAUSE(NO_NEIGHBOUR), v4, dev->silent_ipv4);
}

static void expect_path(struct __test_metadata *_metadata, const struct res_row *row,
			const struct bad_path *path)
{
	EXPECT_EQ(path->cause, row_num(row, ATTR(RES_FAILED_CAUSE)))
		TH_LOG("%s", path->name);
	EXPECT_STREQ(path->dst, row_host(row, ATTR(RES_FAILED_DST_ADDR)));
	EXPECT_EQ(path->ah.is_global ? path->ah.grh.sgid_index : ABSENT,
		  row_num(row, ATTR(RES_FAILED_SGID_INDEX)));
}

TEST_F(once, modify_with_each_bad_path)
{
	struct softdev dev = device_with_arp();
	struct bad_path paths[BAD_PATHS];
	const struct res_row *row;
	struct ibv_qp_attr attr;
	struct objects objs;
	struct watch w;

	objects_create(&objs, &dev);
	list_bad_paths(paths, objs.ctx, &dev);
	qp_to_init(objs.qp);
	watch(&w, &dev, RES_QP, objs.qp->qp_num);
	EXPECT_FALSE(row_has(diag_row(&dev, RES_QP, w.id), ATTR(RES_FAILURES)));

	for (struct bad_path *path = paths; path < paths + BAD_PATHS; path++) {
		attr = qp_path(objs.ctx, dev.ipv4, 1);
		attr.qp_state = IBV_QPS_RTR;
		attr.ah_attr = path->ah;
		ASSERT_EQ(path->err, ibv_modify_qp(objs.qp, &attr, RTR_MASK))
			TH_LOG("%s", path->name);
		row = refused(&w, path->err);
		expect_path(_metadata, row, path);
		EXPECT_EQ(IBV_QPS_RTR, row_num(row, ATTR(RES_FAILED_STATE)));
		EXPECT_EQ(IBV_QPS_INIT, row_num(row, ATTR(RES_QP_LAST_STATE)));
		EXPECT_FALSE(row_has(row, ATTR(RES_DST_ADDR)) || row_has(row, ATTR(RES_QP_CAUSE)));
	}

	/* A modify that succeeds neither counts nor hides the last refusal. */
	qp_move(objs.qp, IBV_QPS_RESET);
	qp_connect(objs.qp, qp_path(objs.ctx, dev.ipv4, 1));
	EXPECT_EQ(BAD_PATHS, row_num(diag_row(&dev, RES_QP, w.id), ATTR(RES_FAILURES)));
}

TEST_F(once, address_handle_with_each_bad_path)
{
	struct softdev dev = device_with_arp();
	struct bad_path paths[BAD_PATHS];
	const struct res_row *row;
	struct objects objs;
	struct watch w;

	objects_create(&objs, &dev);
	list_bad_paths(paths, objs.ctx, &dev);
	watch(&w, &dev, RES_CTX, objs.id[RES_CTX]);
	for (struct bad_path *path = paths; path < paths + BAD_PATHS; path++) {
		ASSERT_EQ(path->err, create_ah(objs.pd, &path->ah))
			TH_LOG("%s", path->name);
		row = refused(&w, path->err);
		expect_path(_metadata, row, path);
		EXPECT_EQ(UVERBS_OBJECT_AH, row_num(row, ATTR(RES_FAILED_TYPE)));
	}

	/* A later refusal of another type has no peer. */
	ASSERT_EQ(NULL, ibv_create_cq(objs.ctx, INT32_MAX, NULL, NULL, 0));
	EXPECT_FALSE(row_has(refused(&w, EINVAL), ATTR(RES_FAILED_DST_ADDR)));
}

#define UNCHANGED ((void)0)

/* Make a modify from the good attributes and @changes, and expect it to be refused. */
#define EXPECT_MODIFY(mask, changes, err, cause) ({					\
	struct ibv_qp_attr attr = good;							\
	const struct res_row *seen;							\
	int wanted = (err);								\
											\
	changes;									\
	ASSERT_EQ(wanted, ibv_modify_qp(qp, &attr, mask));				\
	seen = refused(&w, wanted);							\
	EXPECT_EQ(CAUSE(cause), row_num(seen, ATTR(RES_FAILED_CAUSE)));			\
	seen;										\
})

TEST_F(rxe, modify_with_each_other_error)
{
	struct ibv_context *ctx = new_context(self->dev);
	struct ibv_qp *qp = new_qp(new_pd(ctx), new_cq(ctx), NULL);
	struct ibv_qp_attr good = qp_path(ctx, self->dev->ipv4, 1);
	const struct res_row *row;
	struct watch w;

	good.qp_state = IBV_QPS_RTR;
	good.alt_ah_attr = good.ah_attr;
	good.alt_port_num = 1;
	watch(&w, self->dev, RES_QP, qp->qp_num);

	/* The checks of uverbs, in their order. A QP in RESET has no port yet. */
	EXPECT_MODIFY(RTR_MASK | 1 << 22, UNCHANGED, EOPNOTSUPP, INVALID_MASK);
	row = EXPECT_MODIFY(IBV_QP_PORT, attr.port_num = 2, EINVAL, INVALID_PORT);
	EXPECT_FALSE(row_has(row, ATTR(RES_FAILED_STATE)));
	EXPECT_MODIFY(RTR_MASK, UNCHANGED, EINVAL, INVALID_PORT);
	qp_to_init(qp);
	EXPECT_MODIFY(IBV_QP_ALT_PATH, attr.alt_port_num = 2, EINVAL, INVALID_PORT);
	row = EXPECT_MODIFY(IBV_QP_STATE, attr.qp_state = 99, EINVAL, INVALID_STATE);
	EXPECT_FALSE(row_has(row, ATTR(RES_FAILED_STATE)));
	EXPECT_MODIFY(IBV_QP_CUR_STATE, attr.cur_qp_state = 99, EINVAL, INVALID_STATE);
	if (variant->user)
		EXPECT_MODIFY(IBV_QP_QKEY, attr.qkey = 0x80000001, EPERM, PRIVILEGED_QKEY);

	/* The core's */
	EXPECT_MODIFY(RTR_MASK | IBV_QP_ALT_PATH, attr.alt_ah_attr.grh.sgid_index = 200, ENODATA,
		      ALT_PATH);
	EXPECT_MODIFY(RTR_MASK | IBV_QP_ALT_PATH, UNCHANGED, EINVAL, ALT_PATH);

	/* The driver's */
	row = EXPECT_MODIFY(IBV_QP_STATE, attr.qp_state = IBV_QPS_RTS, EINVAL, INVALID_STATE);
	EXPECT_EQ(IBV_QPS_RTS, row_num(row, ATTR(RES_FAILED_STATE)));
	EXPECT_MODIFY(RTR_MASK & ~IBV_QP_RQ_PSN, UNCHANGED, EINVAL, INVALID_MASK);
	EXPECT_MODIFY(RTR_MASK | IBV_QP_SQ_PSN, UNCHANGED, EINVAL, INVALID_MASK);
	row = EXPECT_MODIFY(RTR_MASK, attr.path_mtu = IBV_MTU_4096 + 1, EINVAL, DRIVER);
	EXPECT_STREQ(self->dev->ipv4, row_host(row, ATTR(RES_FAILED_DST_ADDR)));

	ASSERT_EQ(0, ibv_modify_qp(qp, &good, RTR_MASK));
	good.qp_state = IBV_QPS_RTS;
	EXPECT_MODIFY(RTS_MASK & ~IBV_QP_SQ_PSN, attr.max_rd_atomic = 255, EINVAL, INVALID_MASK);
	row = EXPECT_MODIFY(RTS_MASK, attr.max_rd_atomic = 255, EINVAL, TOO_LARGE);
	EXPECT_EQ(FIELD(MAX_RD_ATOMIC), row_num(row, ATTR(RES_FAILED_FIELD)));
	EXPECT_EQ(255, row_num(row, ATTR(RES_FAILED_ASKED)));
	EXPECT_EQ(128, row_num(row, ATTR(RES_FAILED_LIMIT)));
}

#define EXPECT_TOO_LARGE(field, asked, limit) do {					\
	const struct res_row *seen = refused(&w, EINVAL);				\
											\
	EXPECT_EQ(CAUSE(TOO_LARGE), row_num(seen, ATTR(RES_FAILED_CAUSE)));		\
	EXPECT_EQ(FIELD(field), row_num(seen, ATTR(RES_FAILED_FIELD)));			\
	EXPECT_EQ(asked, row_num(seen, ATTR(RES_FAILED_ASKED)));			\
	EXPECT_EQ(limit, row_num(seen, ATTR(RES_FAILED_LIMIT)));			\
} while (0)

static bool makes_qp(const struct objects *objs, struct ibv_qp_cap cap)
{
	struct ibv_qp_init_attr attr = {
		.send_cq = objs->cq, .recv_cq = objs->cq, .cap = cap, .qp_type = IBV_QPT_RC,
	};

	return ibv_create_qp(objs->pd, &attr);
}

static bool makes_srq(const struct objects *objs, uint32_t wr, uint32_t sge)
{
	return ibv_create_srq(objs->pd, &(struct ibv_srq_init_attr){ .attr = { wr, sge } });
}

#define CAP(...) ((struct ibv_qp_cap){ __VA_ARGS__ })

TEST_F(both, create_names_the_size_that_is_too_large)
{
	struct ibv_device_attr max;
	struct objects objs;
	uint32_t most;
	struct watch w;

	objects_create(&objs, self->dev);
	ASSERT_EQ(0, ibv_query_device(objs.ctx, &max));
	watch(&w, self->dev, RES_CTX, objs.id[RES_CTX]);

	ASSERT_FALSE(makes_qp(&objs, CAP(max.max_qp_wr + 1, 1, 1, 1)));
	EXPECT_TOO_LARGE(MAX_SEND_WR, max.max_qp_wr + 1, max.max_qp_wr);
	ASSERT_FALSE(makes_qp(&objs, CAP(1, max.max_qp_wr + 2, 1, 1)));
	EXPECT_TOO_LARGE(MAX_RECV_WR, max.max_qp_wr + 2, max.max_qp_wr);
	ASSERT_FALSE(makes_qp(&objs, CAP(1, 1, 99, 1, 8)));
	EXPECT_TOO_LARGE(MAX_SEND_SGE, 99, max.max_sge);
	ASSERT_FALSE(makes_qp(&objs, CAP(1, 1, 1, 98)));
	EXPECT_TOO_LARGE(MAX_RECV_SGE, 98, max.max_sge);
	ASSERT_FALSE(makes_srq(&objs, max.max_srq_wr + 1, 1));
	EXPECT_TOO_LARGE(MAX_WR, max.max_srq_wr + 1, max.max_srq_wr);
	ASSERT_FALSE(makes_srq(&objs, 1, 97));
	EXPECT_TOO_LARGE(MAX_SGE, 97, max.max_srq_sge);
	ASSERT_EQ(NULL, ibv_create_cq(objs.ctx, max.max_cqe + 1, NULL, NULL, 0));
	EXPECT_TOO_LARGE(CQE, max.max_cqe + 1, max.max_cqe);

	/* No attribute has this limit, so check it by trying. */
	ASSERT_FALSE(makes_qp(&objs, CAP(1, 1, 1, 1, 1000)));
	most = row_num(refused(&w, EINVAL), ATTR(RES_FAILED_LIMIT));
	EXPECT_TRUE(makes_qp(&objs, CAP(1, 1, 1, 1, most)));
	ASSERT_FALSE(makes_qp(&objs, CAP(1, 1, 1, 1, most + 1)));
	EXPECT_TOO_LARGE(MAX_INLINE_DATA, most + 1, most);
}

/* siw refuses a QP with an empty send queue. */
TEST_F(siw, size_is_not_blamed_for_another_error)
{
	const struct res_row *row;
	struct objects objs;
	struct watch w;

	objects_create(&objs, self->dev);
	watch(&w, self->dev, RES_CTX, objs.id[RES_CTX]);
	ASSERT_FALSE(makes_qp(&objs, CAP(0, 1, 1, 1, 16)));
	row = refused(&w, EINVAL);
	EXPECT_EQ(CAUSE(DRIVER), row_num(row, ATTR(RES_FAILED_CAUSE)));
	EXPECT_EQ(16, row_num(row, ATTR(RES_FAILED_ASKED)));
	EXPECT_FALSE(row_has(row, ATTR(RES_FAILED_LIMIT)));
}

#define EXPECT_CALL(result, call, err, reason, src, dst) do {				\
	const struct res_row *seen;							\
	int wanted = (err);								\
											\
	ASSERT_EQ(wanted, result);							\
	seen = refused(&w, wanted);							\
	EXPECT_EQ(CALL(call), row_num(seen, ATTR(RES_FAILED_CALL)));			\
	EXPECT_EQ(REASON(reason), row_num(seen, ATTR(RES_FAILED_REASON)));		\
	EXPECT_STREQ(src, cm_addr_str(row_addr(seen, ATTR(RES_FAILED_SRC_ADDR))));	\
	EXPECT_STREQ(dst, cm_addr_str(row_addr(seen, ATTR(RES_FAILED_DST_ADDR))));	\
} while (0)

#define NONE "(absent)"
#define AT(ip, port) format("%s:%u", ip, port)
#define ERRNO(call) ((call) ? errno : 0)

static int bind_to(struct rdma_cm_id *id, const char *ip, uint16_t port)
{
	struct sockaddr_storage addr = cm_addr(ip, port);

	return ERRNO(rdma_bind_addr(id, (struct sockaddr *)&addr));
}

TEST_F(root, bind_with_each_error)
{
	const char *ip = self->dev->ipv4, *silent = self->dev->silent_ipv4;
	uint16_t taken = cm_port(cm_bind(NULL, ip, 0));
	struct softdev plain;
	struct rdma_cm_id *id;
	struct watch w;

	ASSERT_EQ(0, softdev_add_netdev(&plain));
	become_user(TEST_UID, TEST_GID);
	id = cm_new_id(NULL);
	watch(&w, NULL, RES_CM_ID, cm_idn_of(id));

	EXPECT_CALL(bind_to(id, "fe80::1", 7471), BIND, EINVAL, INVALID, "[fe80::1]:7471", NONE);
	EXPECT_CALL(bind_to(id, silent, 7471), BIND, EADDRNOTAVAIL, NO_ADDRESS, AT(silent, 7471),
		    NONE);
	EXPECT_CALL(bind_to(id, ip, 80), BIND, EACCES, PERMISSION, AT(ip, 80), NONE);
	EXPECT_CALL(bind_to(id, ip, taken), BIND, EADDRINUSE, ADDRESS_IN_USE, AT(ip, taken), NONE);
	EXPECT_EQ(RDMA_NL_CM_PHASE_IDLE,
		  row_num(diag_row(NULL, RES_CM_ID, w.id), ATTR(RES_CM_PHASE)));

	id = cm_new_id(NULL);
	watch(&w, NULL, RES_CM_ID, cm_idn_of(id));
	EXPECT_CALL(bind_to(id, plain.ipv4, 7471), BIND, ENODEV, NO_DEVICE, AT(plain.ipv4, 7471),
		    NONE);

	id = cm_bind(NULL, ip, 0);
	watch(&w, NULL, RES_CM_ID, cm_idn_of(id));
	EXPECT_CALL(bind_to(id, ip, 7471), BIND, EINVAL, INVALID, AT(ip, 7471), NONE);

	/* The server that gives up at once leaves the same facts. */
	ASSERT_EQ(0, rdma_destroy_id(id));
	listener_stop(&w.listener);
	EXPECT_EQ(CALL(BIND), row_num(event_row(&w.listener, RES_CM_ID, w.id, EVENT(DEL)),
				      ATTR(RES_FAILED_CALL)));
}

static struct rdma_cm_id *bind_shared(const char *ip, uint16_t port)
{
	struct rdma_cm_id *id = cm_new_id(NULL);
	int on = 1;

	must(!rdma_set_option(id, RDMA_OPTION_ID, RDMA_OPTION_ID_REUSEADDR, &on, sizeof(on)));
	must(!bind_to(id, ip, port));
	return id;
}

TEST_F(both, listen_with_each_error)
{
	const char *ip = self->dev->ipv4;
	struct rdma_cm_id *id = bind_shared(ip, 0), *other = bind_shared(ip, cm_port(id));
	struct watch w;

	watch(&w, NULL, RES_CM_ID, cm_idn_of(id));
	EXPECT_CALL(ERRNO(rdma_listen(id, 1)), LISTEN, EADDRINUSE, ADDRESS_IN_USE,
		    AT(ip, cm_port(id)), NONE);

	ASSERT_EQ(0, rdma_destroy_id(other));
	ASSERT_EQ(0, rdma_listen(id, 1));
	EXPECT_CALL(ERRNO(rdma_listen(id, 1)), LISTEN, EINVAL, INVALID, AT(ip, cm_port(id)), NONE);
	EXPECT_EQ(RDMA_NL_CM_PHASE_LISTENING,
		  row_num(diag_row(NULL, RES_CM_ID, w.id), ATTR(RES_CM_PHASE)));
}

/* siw needs the TCP port too, on its own address and for a wildcard listener. */
TEST_F(siw, listen_on_a_port_that_tcp_has)
{
	struct rdma_cm_id *id;
	struct watch w;
	uint16_t port;

	ASSERT_EQ(0, listen(tcp_socket(self->dev, &port), 1));
	for (int wildcard = 0; wildcard < 2; wildcard++) {
		const char *ip = wildcard ? "0.0.0.0" : self->dev->ipv4;

		id = cm_bind(NULL, ip, port);
		watch(&w, NULL, RES_CM_ID, cm_idn_of(id));
		EXPECT_CALL(ERRNO(rdma_listen(id, 1)), LISTEN, EADDRINUSE, ADDRESS_IN_USE,
			    AT(ip, port), NONE);
		EXPECT_EQ(1, event_count(&w.listener, RES_CM_ID, EVENT(FAILURE),
					 ATTR(RES_FAILED_ERRNO), EADDRINUSE));
		ASSERT_EQ(0, rdma_destroy_id(id));
	}
}

static int resolve(struct rdma_cm_id *id, const char *src, const char *dst)
{
	struct sockaddr_storage from = cm_addr(src, 0), to = cm_addr(dst, 7471);

	return ERRNO(rdma_resolve_addr(id, (struct sockaddr *)&from, (struct sockaddr *)&to, 1000));
}

TEST_F(once, resolve_connect_accept_and_join)
{
	const char *ip = self->dev->ipv4, *silent = self->dev->silent_ipv4;
	struct sockaddr_storage group = cm_addr("239.1.2.3", 0);
	static const char too_much[255];
	struct rdma_conn_param param = { too_much, sizeof(too_much) };
	struct rdma_cm_id *id = cm_new_id(NULL);
	struct cm_pair pair;
	struct watch w;
	char *own;

	watch(&w, NULL, RES_CM_ID, cm_idn_of(id));
	EXPECT_CALL(resolve(id, silent, ip), RESOLVE_ADDR, EADDRNOTAVAIL, NO_ADDRESS, AT(silent, 0),
		    AT(ip, 7471));

	id = cm_bind(NULL, ip, 0);
	own = AT(ip, cm_port(id));
	watch(&w, NULL, RES_CM_ID, cm_idn_of(id));
	EXPECT_CALL(ERRNO(rdma_resolve_route(id, 1000)), RESOLVE_ROUTE, EINVAL, INVALID, own, NONE);
	EXPECT_CALL(ERRNO(rdma_join_multicast(id, (struct sockaddr *)&group, NULL)), JOIN, EINVAL,
		    INVALID, own, "239.1.2.3:0");
	cm_resolve(id, NULL, ip, 7471);
	cm_create_qp(id);
	EXPECT_CALL(ERRNO(rdma_connect(id, &param)), CONNECT, EINVAL, INVALID, own, AT(ip, 7471));

	cm_pair_request(&pair, cm_listen(NULL, ip, 1), ip);
	watch(&w, NULL, RES_CM_ID, res_newest(NULL, RES_CM_ID));
	EXPECT_CALL(ERRNO(rdma_accept(pair.server, &param)), ACCEPT, EINVAL, INVALID,
		    AT(ip, cm_port(pair.listener)), AT(ip, cm_port(pair.client)));
}

/* librdmacm would not send these. */
TEST_F(once, commands_that_ucma_itself_refuses)
{
	int fd = ucma_open();
	uint32_t handle, join;
	struct watch w;

	ASSERT_EQ(0, ucma_create_datagram(fd, &handle));
	watch(&w, NULL, RES_CM_ID, cm_first_idn(fd));
	EXPECT_CALL(ucma_bind_unix(fd, handle), BIND, EINVAL, INVALID, NONE, NONE);
	EXPECT_CALL(ucma_accept(fd, handle, 1), ACCEPT, EINVAL, INVALID, NONE, NONE);
	EXPECT_CALL(ucma_join(fd, handle, "239.1.2.3", &join), JOIN, EINVAL, INVALID, NONE,
		    "239.1.2.3:0");
}

TEST_F(each, healthy_connection_has_no_refusal)
{
	struct listener listener;
	struct cm_pair pair;

	listener_start(&listener);
	cm_pair_establish(&pair, self->dev);
	ASSERT_EQ(0, rdma_disconnect(pair.client));
	cm_expect(pair.server->channel, RDMA_CM_EVENT_DISCONNECTED);
	rdma_disconnect(pair.server);
	cm_expect(pair.client->channel, RDMA_CM_EVENT_DISCONNECTED);
	listener_stop(&listener);

	ASSERT_LT(10, listener.count);
	for (size_t i = 0; i < listener.count; i++)
		EXPECT_FALSE(row_has(&listener.events[i].row, ATTR(RES_FAILURES)));
}
