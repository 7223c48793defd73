// SPDX-License-Identifier: GPL-2.0
/* A cm_id is listed from its creation to the end of its destruction. */
#include "lib/restrack.h"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "lib/cm_table.h"
#include "lib/ucma.h"

static int64_t state_of(uint32_t idn)
{
	return row_num(cm_any_row(idn), ATTR(RES_STATE));
}

static bool has_no_device(const struct res_row *row)
{
	return !row_has(row, ATTR(DEV_INDEX)) && !row_has(row, ATTR(DEV_NAME)) &&
	       !row_has(row, ATTR(DEV_NODE_TYPE)) && !row_has(row, ATTR(PORT_INDEX));
}

TEST_F(both, idn_is_the_same_from_creation_to_destruction)
{
	struct rdma_cm_id *id = cm_new_id(NULL);
	uint32_t idn = cm_idn_of(id);
	const struct res_row *row = cm_any_row(idn);

	EXPECT_EQ(CM_STATE(IDLE), row_num(row, ATTR(RES_STATE)));
	EXPECT_EQ(getpid(), row_num(row, ATTR(RES_PID)));
	EXPECT_TRUE(has_no_device(row));
	EXPECT_FALSE(row_has(row, ATTR(RES_SRC_ADDR)));
	EXPECT_FALSE(row_has(row, ATTR(RES_CM_LINK_TYPE)));
	EXPECT_FALSE(row_has(row, ATTR(NDEV_INDEX)));
	EXPECT_EQ(idn, row_num(res_lookup(NULL, RES_CM_ID, idn)->rows, ATTR(RES_CM_IDN)));
	EXPECT_EQ(ENOENT, res_lookup(self->dev, RES_CM_ID, idn)->err);

	cm_resolve(id, NULL, self->dev->ipv4, 7471);
	EXPECT_EQ(idn, row_num(cm_row(self->dev, id), ATTR(RES_CM_IDN)));
	EXPECT_EQ(self->dev->index, row_num(cm_any_row(idn), ATTR(DEV_INDEX)));
	EXPECT_STREQ(self->dev->name, row_str(cm_any_row(idn), ATTR(DEV_NAME)));
	EXPECT_EQ(ENOENT, res_lookup(test_device(!variant->type), RES_CM_ID, idn)->err);

	ASSERT_EQ(0, rdma_destroy_id(id));
	EXPECT_EQ(NULL, cm_any_row(idn));
	EXPECT_EQ(ENOENT, res_lookup(NULL, RES_CM_ID, idn)->err);
	EXPECT_EQ(ENOENT, res_lookup(self->dev, RES_CM_ID, idn)->err);
}

TEST_F(rxe, id_that_holds_a_port_without_a_device_is_listed)
{
	static const char * const ips[] = { "0.0.0.0", "127.0.0.1", "::", "::1" };

	for (size_t i = 0; i < ARRAY_SIZE(ips); i++) {
		struct rdma_cm_id *id = cm_bind(NULL, ips[i], 0);
		const struct res_row *row = cm_any_row(cm_idn_of(id));

		EXPECT_EQ(CM_STATE(ADDR_BOUND), row_num(row, ATTR(RES_STATE)));
		EXPECT_STREQ(cm_addr_str(rdma_get_local_addr(id)),
			     cm_addr_str(row_addr(row, ATTR(RES_SRC_ADDR))));
		EXPECT_TRUE(has_no_device(row));
	}
}

TEST_F(root, failed_bind_leaves_no_device_behind)
{
	struct rdma_cm_id *holder = cm_bind(NULL, self->dev->ipv4, 0), *id = cm_new_id(NULL);
	struct sockaddr_storage addr = cm_addr(self->dev->ipv4, 0);
	uint32_t idn = cm_idn_of(id);

	ASSERT_EQ(-1, rdma_bind_addr(id, rdma_get_local_addr(holder)));
	ASSERT_EQ(EADDRINUSE, errno);
	EXPECT_EQ(CM_STATE(IDLE), state_of(idn));
	EXPECT_TRUE(has_no_device(cm_any_row(idn)));
	EXPECT_FALSE(row_has(cm_any_row(idn), ATTR(RES_SRC_ADDR)));
	EXPECT_EQ(NULL, res_row(self->dev, RES_CM_ID, idn));
	cm_check_views_agree(self->dev);

	ASSERT_EQ(0, rdma_bind_addr(id, (struct sockaddr *)&addr));
	EXPECT_NE(NULL, res_row(self->dev, RES_CM_ID, idn));
	cm_check_views_agree(self->dev);
}

/* A dummy netdev resolves every neighbour at once, until it is told to use ARP. */
static void ask_for_neighbours(const struct softdev *dev)
{
	int sock = socket(AF_INET, SOCK_DGRAM, 0);
	struct ifreq ifr = {};

	memcpy(ifr.ifr_name, dev->netdev, sizeof(ifr.ifr_name));
	must(!ioctl(sock, SIOCGIFFLAGS, &ifr));
	ifr.ifr_flags &= ~IFF_NOARP;
	must(!ioctl(sock, SIOCSIFFLAGS, &ifr));
	close(sock);
}

TEST_F(once, resolving_and_unresolved_ids_are_listed)
{
	struct rdma_cm_id *waiting = cm_new_id(NULL), *failed = cm_new_id(NULL);
	struct sockaddr_storage addr;
	const struct res_row *row;
	struct softdev dev;

	ASSERT_EQ(0, softdev_add_netdev(&dev));
	ask_for_neighbours(&dev);
	addr = cm_addr(dev.silent_ipv4, 7471);

	ASSERT_EQ(0, rdma_resolve_addr(waiting, NULL, (struct sockaddr *)&addr, 10 * DEADLINE_MS));
	row = cm_any_row(cm_idn_of(waiting));
	EXPECT_EQ(CM_STATE(ADDR_QUERY), row_num(row, ATTR(RES_STATE)));
	EXPECT_EQ(CM_ROLE(ACTIVE), row_num(row, ATTR(RES_CM_ROLE)));
	EXPECT_STREQ(cm_addr_str((struct sockaddr *)&addr),
		     cm_addr_str(row_addr(row, ATTR(RES_DST_ADDR))));
	EXPECT_TRUE(has_no_device(row));

	ASSERT_EQ(0, rdma_resolve_addr(failed, NULL, (struct sockaddr *)&addr, 1));
	cm_expect(failed->channel, RDMA_CM_EVENT_ADDR_ERROR);
	row = cm_any_row(cm_idn_of(failed));
	EXPECT_EQ(RDMA_CM_EVENT_ADDR_ERROR, row_num(row, ATTR(RES_CM_EVENT)));
	EXPECT_EQ(-ETIMEDOUT, row_s32(row, ATTR(RES_CM_STATUS)));
	EXPECT_TRUE(has_no_device(row));
}

TEST_F(root, wildcard_listener_is_listed_before_and_after_a_device)
{
	struct rdma_cm_id *id = cm_listen(NULL, "0.0.0.0", 1);
	uint32_t idn = cm_idn_of(id), on_device;
	struct softdev dev;

	EXPECT_EQ(CM_STATE(LISTEN), state_of(idn));
	EXPECT_TRUE(has_no_device(cm_any_row(idn)));

	ASSERT_EQ(0, softdev_add(&dev, variant->type, NULL));
	on_device = row_num(cm_device_listener(&dev, idn), ATTR(RES_CM_IDN));
	EXPECT_GT(on_device, idn);
	EXPECT_NE(on_device, row_num(cm_device_listener(self->dev, idn), ATTR(RES_CM_IDN)));
	cm_check_views_agree(&dev);

	softdev_del(&dev);
	EXPECT_EQ(NULL, cm_any_row(on_device));
	EXPECT_EQ(CM_STATE(LISTEN), state_of(idn));
}

TEST_F(once, long_table_is_in_idn_order_and_can_be_filtered)
{
	struct res_reply *reply;
	int fd = ucma_open();
	struct child child;
	uint32_t handle;

	if (child_fork(&child)) {
		must(!ucma_create(ucma_open(), &handle));
		child_post(&child);
		child_park();
	}
	child_await(&child);
	for (int i = 0; i < 200; i++)
		ASSERT_EQ(0, ucma_create(fd, &handle));

	reply = res_dump(NULL, RES_CM_ID, .args = { BY_PID(getpid()) }, .read_size = 8192);
	ASSERT_EQ(200, reply->count);
	EXPECT_EQ(reply->messages, reply->filtered_messages);
	EXPECT_FALSE(row_has(&reply->head, ATTR(DEV_INDEX)));
	for (size_t i = 1; i < reply->count; i++)
		ASSERT_LT(row_num(&reply->rows[i - 1], ATTR(RES_CM_IDN)),
			  row_num(&reply->rows[i], ATTR(RES_CM_IDN)));
	EXPECT_EQ(1, res_dump(NULL, RES_CM_ID, .args = { BY_PID(child.pid) })->count);
}

struct call {
	pthread_t thread;
	int fd;
	uint32_t handle;
	void *buffer;
};

static void *get_event(void *arg)
{
	struct call *call = arg;

	must(!ucma_get_event(call->fd, call->buffer));
	return NULL;
}

static void *destroy(void *arg)
{
	struct call *call = arg;

	must(!ucma_destroy(call->fd, call->handle));
	return NULL;
}

/* A page that blocks whoever touches it, until @uffd is closed. */
static void *slow_page(int uffd)
{
	struct uffdio_register reg = { .mode = UFFDIO_REGISTER_MODE_MISSING };
	struct uffdio_api api = { .api = UFFD_API };
	void *page = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	must(page != MAP_FAILED);
	reg.range = (struct uffdio_range){ (uintptr_t)page, getpagesize() };
	must(!ioctl(uffd, UFFDIO_API, &api) && !ioctl(uffd, UFFDIO_REGISTER, &reg));
	return page;
}

/*
 * Fetching one request into a slow page holds the channel's lock. The handler
 * of a second request waits for that, and the listener's destroy for the handler.
 */
TEST_F(root, id_blocked_behind_a_handler_shows_as_destroying)
{
	int uffd = syscall(__NR_userfaultfd, O_NONBLOCK);
	struct call reader = { .fd = ucma_open() }, destroyer = reader;
	uint16_t port;
	uint32_t idn;

	if (uffd < 0)
		SKIP(return, "needs userfaultfd");
	destroyer.handle = ucma_new_listener(reader.fd, "0.0.0.0", &port);
	idn = cm_first_idn(reader.fd);
	reader.buffer = slow_page(uffd);
	cm_connect(self->dev->ipv4, port);
	ASSERT_EQ(0, pthread_create(&reader.thread, NULL, get_event, &reader));
	ASSERT_TRUE(wait_readable(uffd, DEADLINE_MS));

	cm_connect(self->dev->ipv4, port);
	ASSERT_TRUE(eventually(row_num(cm_any_row(idn), ATTR(RES_CM_PENDING)) == 2));
	ASSERT_EQ(0, pthread_create(&destroyer.thread, NULL, destroy, &destroyer));
	EXPECT_TRUE(eventually(state_of(idn) == CM_STATE(DESTROYING)));
	EXPECT_EQ(getpid(), row_num(res_lookup(NULL, RES_CM_ID, idn)->rows, ATTR(RES_PID)));

	close(uffd);
	ASSERT_EQ(0, pthread_join(reader.thread, NULL));
	ASSERT_EQ(0, pthread_join(destroyer.thread, NULL));
	EXPECT_EQ(NULL, cm_any_row(idn));
}

static void *connect_id(void *id)
{
	struct rdma_conn_param param = {};

	rdma_connect(id, &param);
	return NULL;
}

static void *destroy_id(void *id)
{
	rdma_destroy_id(id);
	return NULL;
}

TEST_F(siw, id_blocked_behind_a_connect_shows_as_destroying)
{
	struct rdma_cm_id *id = cm_new_id(NULL);
	uint32_t idn = cm_idn_of(id);
	pthread_t thread;

	cm_resolve(id, self->dev->ipv4, self->dev->silent_ipv4, 7471);
	cm_create_qp(id);
	ASSERT_EQ(0, pthread_create(&thread, NULL, connect_id, id));
	ASSERT_TRUE(eventually(state_of(idn) == CM_STATE(CONNECT)));
	ASSERT_EQ(0, pthread_create(&thread, NULL, destroy_id, id));
	EXPECT_TRUE(eventually(state_of(idn) == CM_STATE(DESTROYING)));
	cm_check_views_agree(self->dev);
}
