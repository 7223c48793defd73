// SPDX-License-Identifier: GPL-2.0
/* The owner of a cm_id that user space made, and how it passes to another process. */
#include "lib/mounts.h"
#include "lib/owned.h"
#include "lib/restrack.h"

static void expect_user(struct __test_metadata *_metadata, const struct res_row *row, pid_t pid)
{
	EXPECT_EQ(RDMA_NL_RES_OWNER_USER, row_num(row, ATTR(RES_OWNER)));
	EXPECT_EQ(pid, row_num(row, ATTR(RES_PID)));
	EXPECT_FALSE(row_has(row, ATTR(RES_KERN_NAME)));
}

/* The row of the request that @client made, which need not have been fetched. */
static const struct res_row *request_row(const struct softdev *dev, struct rdma_cm_id *client)
{
	uint16_t port = cm_addr_port(rdma_get_peer_addr(client));
	const struct res_row *row;

	must(eventually((row = cm_row_by_ports(dev, port, cm_port(client)))));
	return row;
}

/*
 * Starts a process that takes @id over, and returns a copy of its channel's fd.
 *
 * Tests that leave a request unanswered end by closing the listener. Otherwise
 * their exit would wait for siw to time the request out.
 */
static int spawn_heir(struct child *heir, struct rdma_cm_id *id)
{
	if (child_fork(heir)) {
		set_name("heir");
		must(!rdma_migrate_id(id, cm_channel()));
		child_send_fd(heir, id->channel->fd);
		child_park();
	}
	return child_recv_fd(heir);
}

TEST_F(each, id_that_gets_its_device_on_a_work_queue_is_a_users)
{
	struct rdma_cm_id *id = cm_new_id(NULL);

	cm_resolve(id, NULL, self->dev->ipv4, 7);
	expect_user(_metadata, cm_row(self->dev, id), getpid());
}

TEST_F(each, both_ends_and_their_qps_are_a_users)
{
	struct cm_pair pair;

	cm_pair_establish(&pair, self->dev);
	expect_user(_metadata, cm_row(self->dev, pair.listener), getpid());
	expect_user(_metadata, cm_row(self->dev, pair.client), getpid());
	expect_user(_metadata, cm_row(self->dev, pair.server), getpid());
	expect_user(_metadata, res_row(self->dev, RES_QP, pair.client->qp->qp_num), getpid());
	expect_user(_metadata, res_row(self->dev, RES_QP, pair.server->qp->qp_num), getpid());
}

struct listen_job {
	const char *ip;
	uint16_t port;
};

static void listen_job(void *arg)
{
	struct listen_job *job = arg;

	job->port = cm_port(cm_listen(NULL, job->ip, 8));
}

TEST_F(each, request_belongs_to_the_listeners_process)
{
	struct listen_job jobs[] = { { self->dev->ipv4 }, { "0.0.0.0" } };
	struct child server;

	if (child_fork(&server)) {
		run_in_thread(listen_job, &jobs[0]);
		run_in_thread(listen_job, &jobs[1]);
		child_send(&server, jobs, sizeof(jobs));
		child_park();
	}
	child_recv(&server, jobs, sizeof(jobs));

	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
		struct rdma_cm_id *client = cm_connect(self->dev->ipv4, jobs[i].port);

		expect_user(_metadata, cm_row_by_ports(self->dev, jobs[i].port, 0), server.pid);
		expect_user(_metadata, request_row(self->dev, client), server.pid);
		expect_user(_metadata, cm_row(self->dev, client), getpid());
	}
	child_kill(&server);
}

TEST_F(each, migrate_moves_one_id_to_the_caller)
{
	struct cm_pair pair;
	struct child heir;

	cm_pair_establish(&pair, self->dev);
	spawn_heir(&heir, pair.server);

	expect_user(_metadata, cm_row(self->dev, pair.server), heir.pid);
	expect_user(_metadata, cm_row(self->dev, pair.listener), getpid());
	expect_user(_metadata, res_row(self->dev, RES_QP, pair.server->qp->qp_num), getpid());
}

TEST_F(each, migrate_leaves_fetched_requests_with_the_old_owner)
{
	struct cm_pair pair;
	struct child heir;

	cm_pair_request(&pair, cm_listen(NULL, self->dev->ipv4, 8), self->dev->ipv4);
	spawn_heir(&heir, pair.listener);

	expect_user(_metadata, cm_row(self->dev, pair.listener), heir.pid);
	expect_user(_metadata, cm_row(self->dev, pair.server), getpid());
	ASSERT_EQ(0, rdma_reject(pair.server, NULL, 0));
}

TEST_F(each, migrate_moves_a_listener_and_its_later_requests)
{
	struct rdma_cm_id *listener = cm_listen(NULL, self->dev->ipv4, 8);
	struct rdma_cm_id *client;
	struct child heir;

	close(spawn_heir(&heir, listener));
	client = cm_connect(self->dev->ipv4, cm_port(listener));

	expect_user(_metadata, cm_row(self->dev, listener), heir.pid);
	expect_user(_metadata, request_row(self->dev, client), heir.pid);
	child_kill(&heir);
}

TEST_F(each, migrate_moves_a_wildcard_listener_on_every_device)
{
	struct rdma_cm_id *listener = cm_listen(NULL, "0.0.0.0", 8);
	const struct res_row *row;
	struct rdma_cm_id *client;
	struct child heir;

	close(spawn_heir(&heir, listener));
	client = cm_connect(self->dev->ipv4, cm_port(listener));

	expect_user(_metadata, request_row(self->dev, client), heir.pid);
	for (int type = 0; type < SOFTDEV_TYPES; type++)
		expect_user(_metadata, cm_row(test_device(type), listener), heir.pid);

	row = cm_row(self->dev, listener);
	ASSERT_TRUE(row_has(row, ATTR(RES_CM_LISTENER)));
	row = res_row(NULL, RES_CM_ID, row_num(row, ATTR(RES_CM_LISTENER)));
	expect_user(_metadata, row, heir.pid);
	child_kill(&heir);
}

TEST_F(root, new_device_gets_the_wildcard_listeners_present_owner)
{
	struct rdma_cm_id *listener = cm_listen(NULL, "0.0.0.0", 8);
	struct softdev late;
	struct child heir;

	close(spawn_heir(&heir, listener));
	ASSERT_EQ(0, softdev_add(&late, variant->type, NULL));
	expect_user(_metadata, cm_row(&late, listener), heir.pid);
}

TEST_F(each, exited_heir_is_named_as_the_creator)
{
	struct rdma_cm_id *id = cm_bind(NULL, self->dev->ipv4, 0);
	const struct res_row *row;
	struct child heir;

	spawn_heir(&heir, id);
	child_kill(&heir);

	row = cm_row(self->dev, id);
	EXPECT_EQ(RDMA_NL_RES_OWNER_EXITED, row_num(row, ATTR(RES_OWNER)));
	EXPECT_EQ(ABSENT, row_num(row, ATTR(RES_PID)));
	EXPECT_EQ(heir.pid, row_num(row, ATTR(RES_CREATOR_PID)));
	EXPECT_STREQ("heir", row_str(row, ATTR(RES_CREATOR_COMM)));
}

TEST_F(each, failed_migrate_changes_nothing)
{
	struct rdma_cm_id *id = cm_bind(NULL, self->dev->ipv4, 0);
	struct child child;

	if (child_fork(&child)) {
		/* The kernel is told that the id is on a channel that it is not on. */
		id->channel = cm_channel();
		must(rdma_migrate_id(id, cm_channel()));
		child_post(&child);
		child_park();
	}
	child_await(&child);
	expect_user(_metadata, cm_row(self->dev, id), getpid());
}

TEST_F(root, migrate_takes_the_callers_uid_and_cgroup)
{
	struct rdma_cm_id *id = cm_bind(NULL, self->dev->ipv4, 0);
	const char *cgroup = cgroup_new(NULL);
	const struct res_row *row;
	struct child heir;

	EXPECT_EQ(0, row_num(cm_row(self->dev, id), ATTR(RES_UID)));
	if (child_fork(&heir)) {
		cgroup_enter(cgroup);
		become_user(TEST_UID, TEST_GID);
		must(!rdma_migrate_id(id, cm_channel()));
		child_post(&heir);
		child_park();
	}
	child_await(&heir);

	row = cm_row(self->dev, id);
	EXPECT_EQ(TEST_UID, row_num(row, ATTR(RES_UID)));
	EXPECT_EQ(cgroup_id(cgroup), row_num(row, ATTR(RES_CGROUP_ID)));
}

/*
 * Only the process that opened a channel can write to it, so the caller of
 * rdma_accept() differs from the request's owner only in what it has become
 * since it began to listen.
 */
TEST_F(each, accept_claims_the_request_afresh)
{
	const struct res_row *listener, *accepted;
	struct rdma_cm_id *client;
	struct child server;
	uint16_t port;

	if (child_fork(&server)) {
		struct rdma_cm_id *id;

		set_name("listening");
		id = cm_listen(NULL, self->dev->ipv4, 8);
		port = cm_port(id);
		child_send(&server, &port, sizeof(port));
		id = cm_expect(id->channel, RDMA_CM_EVENT_CONNECT_REQUEST);
		set_name("accepting");
		cm_accept(id);
		child_send_fd(&server, id->channel->fd);
		child_send_fd(&server, id->verbs->cmd_fd);
		child_park();
	}
	child_recv(&server, &port, sizeof(port));
	client = cm_connect(self->dev->ipv4, port);
	cm_expect(client->channel, RDMA_CM_EVENT_ESTABLISHED);
	child_recv_fd(&server);
	child_recv_fd(&server);
	expect_user(_metadata, request_row(self->dev, client), server.pid);
	child_kill(&server);

	listener = cm_row_by_ports(self->dev, port, 0);
	accepted = request_row(self->dev, client);
	EXPECT_STREQ("listening", row_str(listener, ATTR(RES_CREATOR_COMM)));
	EXPECT_STREQ("accepting", row_str(accepted, ATTR(RES_CREATOR_COMM)));
}
