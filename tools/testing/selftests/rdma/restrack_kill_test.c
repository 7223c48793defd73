// SPDX-License-Identifier: GPL-2.0
/* Breaking one connection, also while its owner and its device are going away. */
#include "lib/restrack.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <threads.h>

#include "lib/cm_table.h"
#include "lib/diag.h"
#include "lib/namespace.h"
#include "lib/netdev.h"

#define COOKIES ((struct res_arg){ ATTR(RES_COOKIE), 8 })

static int kill_with(const struct softdev *dev, enum res_table table, uint32_t id,
		     uint64_t cookie, uint16_t extra)
{
	uint32_t buf[RES_REQUEST_SIZE / sizeof(uint32_t)];
	struct nlmsghdr *nlh = mnl_nlmsg_put_header(buf);

	nlh->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_RES_KILL);
	if (table == RES_QP)
		mnl_attr_put_u32(nlh, ATTR(DEV_INDEX), dev->index);
	mnl_attr_put_u32(nlh, res_tables[table].id, id);
	mnl_attr_put_u64(nlh, ATTR(RES_COOKIE), cookie);
	if (extra)
		mnl_attr_put_u32(nlh, extra, 1);
	return nl_command(NETLINK_RDMA, nlh);
}

static int64_t cookie_of(const struct softdev *dev, enum res_table table, uint32_t id)
{
	return row_num(res_lookup(dev, table, id, .args = { COOKIES })->rows, ATTR(RES_COOKIE));
}

static int kill_object(const struct softdev *dev, enum res_table table, uint32_t id)
{
	return kill_with(dev, table, id, cookie_of(dev, table, id), 0);
}

static uint32_t idn_of(const struct softdev *dev, struct rdma_cm_id *id)
{
	return row_num(cm_row(dev, id), ATTR(RES_CM_IDN));
}

#define of_qp(qp, name) row_num(diag_row(self->dev, RES_QP, (qp)->qp_num), ATTR(name))

TEST_F(once, owner_of_a_qp_is_told_and_keeps_its_handle)
{
	struct ibv_async_event event;
	struct ibv_qp *other;
	struct objects objs;
	int log;

	objects_create(&objs, self->dev);
	other = new_qp(objs.pd, objs.cq, NULL);
	qp_connect(objs.qp, qp_path(objs.ctx, self->dev->ipv4, other->qp_num));
	qp_connect(other, qp_path(objs.ctx, self->dev->ipv4, objs.qp->qp_num));
	log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
	ASSERT_EQ(0, lseek(log, 0, SEEK_END));

	ASSERT_EQ(0, kill_object(self->dev, RES_QP, objs.qp->qp_num));
	ASSERT_TRUE(wait_readable(objs.ctx->async_fd, DEADLINE_MS));
	ASSERT_EQ(0, ibv_get_async_event(objs.ctx, &event));
	EXPECT_EQ(IBV_EVENT_QP_FATAL, event.event_type);
	EXPECT_EQ(objs.qp, event.element.qp);
	ibv_ack_async_event(&event);
	EXPECT_EQ(IBV_QPS_ERR, of_qp(objs.qp, RES_STATE));
	EXPECT_EQ(RDMA_NL_QP_CAUSE_KILLED, of_qp(objs.qp, RES_QP_CAUSE));
	EXPECT_EQ(IBV_QPS_RTS, of_qp(other, RES_STATE));

	for (char line[1024] = ""; !strstr(line, format("[%d] of uid 0 has killed QP %u on %s",
							getpid(), objs.qp->qp_num,
							self->dev->name));)
		ASSERT_LT(0, read(log, memset(line, 0, sizeof(line)), sizeof(line) - 1));

	EXPECT_EQ(ENOTCONN, kill_object(self->dev, RES_QP, objs.qp->qp_num));
	qp_move(objs.qp, IBV_QPS_RESET);
	qp_connect(objs.qp, qp_path(objs.ctx, self->dev->ipv4, other->qp_num));
	qp_move(objs.qp, IBV_QPS_ERR);
	EXPECT_EQ(RDMA_NL_QP_CAUSE_MODIFY, of_qp(objs.qp, RES_QP_CAUSE));
}

TEST_F(root, both_ends_of_a_connection_are_disconnected)
{
	for (int by_qp = 0; by_qp < 2; by_qp++) {
		const struct res_row *row;
		struct cm_pair pair;

		cm_pair_establish(&pair, self->dev);
		ASSERT_EQ(0, by_qp ? kill_object(self->dev, RES_QP, pair.client->qp->qp_num) :
				     kill_object(self->dev, RES_CM_ID,
						 idn_of(self->dev, pair.client)));
		cm_expect(pair.server->channel, RDMA_CM_EVENT_DISCONNECTED);
		rdma_disconnect(pair.server);
		cm_expect(pair.client->channel, RDMA_CM_EVENT_DISCONNECTED);

		row = diag_cm_row(self->dev, pair.client);
		EXPECT_EQ(RDMA_NL_CM_PHASE_CLOSED, row_num(row, ATTR(RES_CM_PHASE)));
		EXPECT_EQ(RDMA_NL_CM_REASON_KILLED, row_num(row, ATTR(RES_CM_REASON)));
		EXPECT_EQ(RDMA_NL_QP_CAUSE_KILLED, of_qp(pair.client->qp, RES_QP_CAUSE));
		EXPECT_NE(RDMA_NL_QP_CAUSE_KILLED, of_qp(pair.server->qp, RES_QP_CAUSE));
	}
}

TEST_F(once, qp_that_outlives_its_connection_can_be_broken)
{
	struct cm_pair pair;

	cm_pair_establish(&pair, self->dev);
	rdma_disconnect(pair.server);
	cm_expect(pair.client->channel, RDMA_CM_EVENT_DISCONNECTED);
	ASSERT_EQ(IBV_QPS_RTS, of_qp(pair.client->qp, RES_STATE));

	EXPECT_EQ(0, kill_object(self->dev, RES_QP, pair.client->qp->qp_num));
	EXPECT_EQ(IBV_QPS_ERR, of_qp(pair.client->qp, RES_STATE));
}

TEST_F(once, owner_is_told_if_the_cm_cannot_send)
{
	struct ibv_async_event event = {};
	struct cm_pair pair;
	struct softdev dev;

	ASSERT_EQ(0, softdev_add(&dev, SOFTDEV_RXE, NULL));
	cm_pair_establish(&pair, &dev);
	netdev_set_address(&dev, dev.ipv4, false);
	ASSERT_TRUE(eventually(row_has(diag_row(&dev, RES_QP, pair.client->qp->qp_num),
				       ATTR(RES_QP_PATH_FAULT))));

	ASSERT_EQ(0, kill_object(&dev, RES_QP, pair.client->qp->qp_num));
	while (event.event_type != IBV_EVENT_QP_FATAL) {
		ASSERT_TRUE(wait_readable(pair.client->verbs->async_fd, DEADLINE_MS));
		ASSERT_EQ(0, ibv_get_async_event(pair.client->verbs, &event));
		ibv_ack_async_event(&event);
	}
}

TEST_F(root, wrong_request_breaks_nothing)
{
	const struct softdev *dev = self->dev;
	uint64_t qp_cookie, id_cookie;
	struct cm_pair pair, pending;
	struct child user;
	uint32_t qpn, idn;

	cm_pair_establish(&pair, dev);
	qpn = pair.client->qp->qp_num;
	idn = idn_of(dev, pair.client);
	qp_cookie = cookie_of(dev, RES_QP, qpn);
	id_cookie = cookie_of(dev, RES_CM_ID, idn);

	EXPECT_EQ(ENOENT, kill_with(dev, RES_QP, qpn, qp_cookie + 1, 0));
	EXPECT_EQ(ENOENT, kill_with(dev, RES_CM_ID, idn, id_cookie + 1, 0));
	EXPECT_EQ(ENOENT, kill_with(dev, RES_CM_ID, idn, 0, 0));
	EXPECT_EQ(EINVAL, kill_with(dev, RES_QP, qpn, qp_cookie, ATTR(RES_PID)));
	EXPECT_EQ(EINVAL, kill_with(dev, RES_QP, qpn, qp_cookie, ATTR(RES_CM_IDN)));
	EXPECT_EQ(ENOTCONN, kill_object(dev, RES_CM_ID, idn_of(dev, pair.listener)));

	idn = cm_idn_of(cm_new_id(cm_channel()));
	EXPECT_EQ(ENOTCONN, kill_object(NULL, RES_CM_ID, idn));

	if (child_fork(&user)) {
		become_user(TEST_UID, TEST_GID);
		must(cookie_of(dev, RES_QP, qpn) == ABSENT);
		must(kill_with(dev, RES_QP, qpn, qp_cookie, 0) == EPERM);
		_exit(0);
	}
	child_join(&user);
	EXPECT_EQ(IBV_QPS_RTS, of_qp(pair.client->qp, RES_STATE));

	cm_pair_request(&pending, pair.listener, dev->ipv4);
	EXPECT_EQ(ENOTCONN, kill_object(dev, RES_QP, pending.client->qp->qp_num));
	cm_pair_accept(&pending);
}

TEST_F(once, device_of_another_namespace_is_out_of_reach)
{
	struct child stranger;
	struct cm_pair pair;
	uint32_t idn;

	if (machine_has_other_devices() || !make_exclusive())
		SKIP(return, "needs a machine with one net namespace and no other RDMA device");
	cm_pair_establish(&pair, self->dev);
	idn = idn_of(self->dev, pair.client);
	if (child_fork(&stranger)) {
		must(!unshare(CLONE_NEWNET));
		must(kill_object(NULL, RES_CM_ID, idn) == EPERM);
		_exit(0);
	}
	child_join(&stranger);
	EXPECT_EQ(0, kill_object(NULL, RES_CM_ID, idn));
}

TEST_F(once, qp_without_a_connection_is_refused)
{
	struct ibv_qp_init_attr attr = { .cap.max_send_wr = 1, .qp_type = IBV_QPT_UD };
	struct objects objs;

	objects_create(&objs, self->dev);
	attr.send_cq = objs.cq;
	attr.recv_cq = objs.cq;
	EXPECT_EQ(ENOTCONN, kill_object(self->dev, RES_QP, objs.qp->qp_num));
	EXPECT_EQ(EOPNOTSUPP,
		  kill_object(self->dev, RES_QP, ibv_create_qp(objs.pd, &attr)->qp_num));
	EXPECT_EQ(EOPNOTSUPP, kill_object(self->dev, RES_QP, 1));
	EXPECT_EQ(EOPNOTSUPP, kill_with(self->dev, RES_QP, 1 << 24 | 1,
					cookie_of(self->dev, RES_QP, 1), 0));
}

struct race {
	struct softdev dev;
	/* The kills that the kernel has answered, and those that it has carried out */
	atomic_uint tried, killed;
};

/* Kills each QP and cm_id of the device, in whichever state it is, until it is killed. */
static __noreturn void keep_killing(struct race *race)
{
	for (unsigned int round = 0;; round++) {
		enum res_table table = round % 2 ? RES_QP : RES_CM_ID;
		const struct softdev dev = race->dev;
		struct res_reply *reply = res_dump(&dev, table, .args = { COOKIES, NO_QUERY });

		for (size_t i = 0; i < reply->count; i++) {
			const struct res_row *row = &reply->rows[i];
			int64_t id = row_num(row, res_tables[table].id);
			int err;

			if (table == RES_QP ? id <= 1 :
			    row_num(row, ATTR(RES_CM_ROLE)) == RDMA_NL_CM_ROLE_LISTEN)
				continue;

			err = kill_with(&dev, table, id, row_num(row, ATTR(RES_COOKIE)), 0);
			must(err != EPERM && err != EOPNOTSUPP);
			race->tried++;
			race->killed += !err;
		}
		res_free(reply);
	}
}

static void destroy_id(struct rdma_cm_id *id)
{
	rdma_destroy_qp(id);
	rdma_destroy_id(id);
}

/* Connects and closes in turn. Each call can fail, as the killer is at work. */
static __noreturn void keep_connecting(const struct softdev *dev)
{
	struct rdma_cm_id *listener = cm_listen(NULL, dev->ipv4, 8);
	struct objects objs;

	objects_create(&objs, dev);
	for (unsigned int round = 0;; round++) {
		struct rdma_event_channel *channel;
		struct rdma_cm_id *client, *server;
		struct rdma_cm_event event;

		if (dev->type == SOFTDEV_RXE) {
			struct ibv_qp *qp = new_qp(objs.pd, objs.cq, NULL);
			struct ibv_qp_attr attr = qp_path(objs.ctx, dev->ipv4, 1);

			qp_to_init(qp);
			attr.qp_state = IBV_QPS_RTR;
			ibv_modify_qp(qp, &attr, RTR_MASK);
			usleep(random() % 3000);
			ibv_destroy_qp(qp);
		}

		client = cm_connect(dev->ipv4, cm_port(listener));
		channel = client->channel;
		do {
			event = cm_next_event(listener->channel);
		} while (event.event != RDMA_CM_EVENT_CONNECT_REQUEST);
		server = event.id;
		cm_create_qp(server);
		rdma_accept(server, &(struct rdma_conn_param){});
		cm_next_event(channel);
		usleep(random() % 20000);
		if (round % 2)
			rdma_disconnect(client);
		if (round % 3)
			rdma_disconnect(server);
		destroy_id(client);
		destroy_id(server);
		rdma_destroy_event_channel(channel);
	}
}

static int remove_device(void *dev)
{
	return softdev_del_rdma(dev);
}

/* RESTRACK_KILLS sets how many kills are to race. Each device lasts for a hundred. */
TEST_F_TIMEOUT(root, kill_races_with_connect_destroy_and_removal, 3600)
{
	unsigned int wanted = test_setting("RESTRACK_KILLS", 1000000) ?: 200;
	struct race *race = mmap(NULL, sizeof(*race), PROT_READ | PROT_WRITE,
				 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct child killer, worker;

	ASSERT_NE(MAP_FAILED, race);
	/* Index 0 could be a device of the machine, whose connections the killer would break */
	race->dev = *self->dev;
	if (child_fork(&killer))
		keep_killing(race);

	while (race->tried < wanted) {
		unsigned int tried = race->tried, killed = race->killed;
		struct softdev dev;
		thrd_t remover;

		ASSERT_EQ(0, softdev_add(&dev, variant->type, NULL));
		race->dev = dev;
		if (child_fork(&worker))
			keep_connecting(&dev);
		ASSERT_TRUE(eventually(race->tried >= tried + 100 && race->killed > killed));

		/* The worker dies of the removal, and what it says then is of no interest */
		ASSERT_EQ(thrd_success, thrd_create(&remover, remove_device, &dev));
		usleep(random() % 20000);
		child_kill(&worker);
		thrd_join(remover, NULL);
		softdev_del_netdev(&dev);
	}
	TH_LOG("%u kills raced, and %u broke a connection", race->tried, race->killed);
}
