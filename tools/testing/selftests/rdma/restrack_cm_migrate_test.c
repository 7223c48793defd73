// SPDX-License-Identifier: GPL-2.0
/* Connect requests that are not yet fetched follow their listener to a new channel. */
#include "lib/restrack.h"

#include <fcntl.h>

#include "lib/ucma.h"

static const char *listen_ip(const struct softdev *dev, bool wildcard)
{
	return wildcard ? "0.0.0.0" : dev->ipv4;
}

/* Returns the client once its request is waiting on the channel @fd. */
static struct rdma_cm_id *send_request(const struct softdev *dev, uint16_t port, int fd)
{
	struct rdma_cm_id *client = cm_connect(dev->ipv4, port);

	must(wait_readable(fd, DEADLINE_MS));
	return client;
}

TEST_F(each, request_can_be_accepted_after_the_old_channel_is_closed)
{
	for (int wildcard = 0; wildcard < 2; wildcard++) {
		struct rdma_event_channel *old = cm_channel();
		struct rdma_cm_id *listener;
		struct cm_pair pair;

		listener = cm_listen(old, listen_ip(self->dev, wildcard), 4);
		pair.client = send_request(self->dev, cm_port(listener), old->fd);
		ASSERT_EQ(0, rdma_migrate_id(listener, cm_channel()));
		rdma_destroy_event_channel(old);
		ASSERT_NE(NULL, cm_row_by_ports(self->dev, cm_port(listener),
						cm_port(pair.client)));

		pair.server = cm_expect(listener->channel, RDMA_CM_EVENT_CONNECT_REQUEST);
		cm_pair_accept(&pair);
	}
}

TEST_F(both, another_process_takes_over_and_accepts)
{
	struct ibv_context *ctx = new_context(self->dev);

	for (int wildcard = 0; wildcard < 2; wildcard++) {
		struct ibv_qp *qp = new_qp(new_pd(ctx), new_cq(ctx), NULL);
		struct { uint32_t handle; uint16_t port; } listener;
		int old, new = ucma_open();
		const struct res_row *row;
		struct rdma_cm_id *client;
		struct child first;
		uint32_t handle;

		if (child_fork(&first)) {
			old = ucma_open();
			listener.handle = ucma_new_listener(old, listen_ip(self->dev, wildcard),
							    &listener.port);
			child_send(&first, &listener, sizeof(listener));
			child_send_fd(&first, old);
			child_park();
		}
		child_recv(&first, &listener, sizeof(listener));
		old = child_recv_fd(&first);
		client = send_request(self->dev, listener.port, old);

		ASSERT_EQ(0, ucma_migrate(new, listener.handle, old));
		child_kill(&first);
		close(old);
		row = cm_row_by_ports(self->dev, listener.port, cm_port(client));
		EXPECT_EQ(getpid(), row_num(row, ATTR(RES_PID)));
		row = cm_row_by_ports(self->dev, listener.port, 0);
		EXPECT_EQ(1, row_num(row, ATTR(RES_CM_PENDING)));

		handle = ucma_expect(new, RDMA_CM_EVENT_CONNECT_REQUEST);
		ASSERT_EQ(0, ucma_accept(new, handle, qp->qp_num));
		cm_expect(client->channel, RDMA_CM_EVENT_ESTABLISHED);
		EXPECT_EQ(handle, ucma_expect(new, RDMA_CM_EVENT_ESTABLISHED));
	}
}

TEST_F(root, destroying_a_migrated_listener_takes_its_requests_along)
{
	for (int close_old = 0; close_old < 2; close_old++) {
		int old = ucma_open(), new = ucma_open();
		struct rdma_cm_id *client;
		uint32_t handle;
		uint16_t port;

		handle = ucma_new_listener(old, self->dev->ipv4, &port);
		client = send_request(self->dev, port, old);
		ASSERT_EQ(0, ucma_migrate(new, handle, old));
		if (close_old)
			close(old);
		EXPECT_NE(NULL, cm_row_by_ports(self->dev, port, cm_port(client)));

		ASSERT_EQ(0, ucma_destroy(new, handle));
		EXPECT_EQ(NULL, cm_row_by_ports(self->dev, port, cm_port(client)));
		EXPECT_FALSE(wait_readable(new, 0));
		cm_expect(client->channel, RDMA_CM_EVENT_REJECTED);
	}
}

TEST_F(root, fetched_request_stays_on_the_old_channel)
{
	struct rdma_cm_id *listener = cm_listen(NULL, self->dev->ipv4, 4);
	struct cm_pair fetched, pending;

	cm_pair_request(&fetched, listener, self->dev->ipv4);
	pending.client = send_request(self->dev, cm_port(listener), listener->channel->fd);
	ASSERT_EQ(0, rdma_migrate_id(listener, cm_channel()));
	/* librdmacm would wait for ever after dropping a request that it cannot use. */
	ASSERT_EQ(0, fcntl(listener->channel->fd, F_SETFL, O_NONBLOCK));

	cm_pair_accept(&fetched);
	ASSERT_NE(listener->channel, fetched.server->channel);
	pending.server = cm_expect(listener->channel, RDMA_CM_EVENT_CONNECT_REQUEST);
	cm_pair_accept(&pending);
}

/* Handles are the lowest free ones, so a program can hit on that of a request. */
TEST_F(both, request_takes_no_commands_until_it_is_fetched)
{
	struct rdma_cm_id *client = cm_new_id(NULL);
	int fd = ucma_open(), other = ucma_open();
	struct rdma_conn_param param = {};
	uint32_t listener, next;
	uint16_t port;

	listener = ucma_new_listener(fd, self->dev->ipv4, &port);
	cm_resolve(client, NULL, self->dev->ipv4, port);
	cm_create_qp(client);
	ASSERT_EQ(0, ucma_create(fd, &next));
	ASSERT_EQ(0, ucma_destroy(fd, next));
	ASSERT_EQ(0, rdma_connect(client, &param));
	ASSERT_TRUE(wait_readable(fd, DEADLINE_MS));

	EXPECT_EQ(ENOENT, ucma_query_port(fd, next, &port));
	EXPECT_EQ(ENOENT, ucma_migrate(other, next, fd));
	ASSERT_EQ(ENOENT, ucma_destroy(fd, next));

	ASSERT_EQ(next, ucma_expect(fd, RDMA_CM_EVENT_CONNECT_REQUEST));
	EXPECT_EQ(0, ucma_query_port(fd, next, &port));
	EXPECT_EQ(0, ucma_destroy(fd, next));
	EXPECT_EQ(0, ucma_destroy(fd, listener));
}
