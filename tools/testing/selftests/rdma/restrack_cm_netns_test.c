// SPDX-License-Identifier: GPL-2.0
/*
 * Which net namespace's cm_ids a reader sees. A namespace is slow to make, so a
 * test looks at both devices, whatever its fixture.
 */
#include "lib/restrack.h"

#include "lib/cm_table.h"
#include "lib/namespace.h"
#include "lib/ucma.h"

struct tenant {
	struct child child;
	ino_t netns;
	uint32_t idn;
	uint16_t port;
};

/* Starts a wildcard listener in a new net namespace. Returns true in that process. */
static bool tenant_fork(struct tenant *tenant, bool own_userns)
{
	int fd;

	if (!child_fork(&tenant->child)) {
		struct child child = tenant->child;

		child_recv(&child, tenant, sizeof(*tenant));
		tenant->child = child;
		return false;
	}
	if (own_userns)
		enter_user_namespace();
	must(!unshare(CLONE_NEWNET));
	fd = ucma_open();
	ucma_new_listener(fd, "0.0.0.0", &tenant->port);
	tenant->netns = netns_inode();
	tenant->idn = cm_first_idn(fd);
	child_send(&tenant->child, tenant, sizeof(*tenant));
	return true;
}

static void tenant_start(struct tenant *tenant, bool own_userns)
{
	if (tenant_fork(tenant, own_userns))
		child_park();
}

TEST_F(rxe, container_sees_only_its_own_ids)
{
	uint32_t idns[SOFTDEV_TYPES];
	struct child child;
	uint16_t port;

	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		struct cm_pair pair;

		cm_pair_establish(&pair, test_device(type));
		idns[type] = row_num(cm_row(test_device(type), pair.client), ATTR(RES_CM_IDN));
	}
	if (!child_fork(&child)) {
		child_join(&child);
		return;
	}

	enter_user_namespace();
	must(!unshare(CLONE_NEWNET));
	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		const struct softdev *dev = test_device(type);

		must(res_count(dev, RES_CM_ID) == 0);
		must(!res_dump(dev, RES_CM_ID, .old_tool = true)->count);
		must(res_summary(dev, RES_CM_ID) == 0);
		must(res_lookup(dev, RES_CM_ID, idns[type])->err == ENOENT);
		must(res_lookup(NULL, RES_CM_ID, idns[type])->err == ENOENT);
	}
	must(res_count(NULL, RES_CM_ID) == 0);

	ucma_new_listener(ucma_open(), "0.0.0.0", &port);
	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		const struct softdev *dev = test_device(type);

		must(res_count(dev, RES_CM_ID) == 1);
		must(!row_has(cm_row_by_ports(dev, port, 0), ATTR(RES_NETNS_INO)));
		cm_check_views_agree(dev);
	}
	_exit(0);
}

/* Whoever makes a user namespace has every capability in it. */
TEST_F(once, maker_of_a_container_sees_its_ids_and_their_namespace)
{
	struct tenant tenant;

	become_user(TEST_UID, TEST_GID);
	tenant_start(&tenant, true);
	EXPECT_EQ(tenant.netns, row_num(cm_any_row(tenant.idn), ATTR(RES_NETNS_INO)));
	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		const struct res_row *row = cm_device_listener(test_device(type), tenant.idn);

		EXPECT_EQ(tenant.netns, row_num(row, ATTR(RES_NETNS_INO)));
		cm_check_views_agree(test_device(type));
	}
}

TEST_F(once, root_sees_into_other_namespaces_and_a_user_does_not)
{
	uint32_t idns[SOFTDEV_TYPES];
	int64_t counts[SOFTDEV_TYPES];
	struct tenant tenant;

	tenant_start(&tenant, false);
	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		const struct softdev *dev = test_device(type);

		idns[type] = row_num(cm_device_listener(dev, tenant.idn), ATTR(RES_CM_IDN));
		cm_listen(NULL, dev->ipv4, 1);
		counts[type] = res_summary(dev, RES_CM_ID);
		cm_check_views_agree(dev);
	}

	become_user(TEST_UID, TEST_GID);
	EXPECT_EQ(NULL, cm_any_row(tenant.idn));
	EXPECT_EQ(ENOENT, res_lookup(NULL, RES_CM_ID, tenant.idn)->err);
	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		const struct softdev *dev = test_device(type);
		const struct res_row *summary = res_find(res_dump(NULL, RES_SUMMARY), dev->index);

		EXPECT_EQ(NULL, res_row(dev, RES_CM_ID, idns[type]));
		EXPECT_EQ(ENOENT, res_lookup(dev, RES_CM_ID, idns[type])->err);
		EXPECT_EQ(counts[type] - 1, row_summary(summary, RES_CM_ID));
		cm_check_views_agree(dev);
	}
}

/* An interface index means something only in the id's own namespace. */
TEST_F(once, interface_is_named_as_in_the_ids_namespace)
{
	uint32_t idn = cm_idn_of(cm_bind(NULL, self->dev->ipv4, 0));
	const struct res_row *row;
	ino_t home = netns_inode();

	ASSERT_EQ(0, unshare(CLONE_NEWNET));
	row = res_row(self->dev, RES_CM_ID, idn);
	EXPECT_EQ(home, row_num(row, ATTR(RES_NETNS_INO)));
	EXPECT_STREQ(self->dev->netdev, row_str(row, ATTR(NDEV_NAME)));
}

/* Dies if an id of @pid shows on a device, and returns how many it has. */
static size_t count_ids_with_no_device(pid_t pid)
{
	struct res_reply *reply = res_dump(NULL, RES_CM_ID, .args = { BY_PID(pid) });

	for (size_t i = 0; i < reply->count; i++) {
		must(!row_has(&reply->rows[i], ATTR(DEV_INDEX)));
		must(!row_has(&reply->rows[i], ATTR(DEV_NAME)));
	}
	return reply->count;
}

/*
 * The connection manager gives a wildcard listener, and an id that resolves the
 * loopback address, devices that their namespace cannot use.
 */
TEST_F(once, exclusive_mode_keeps_ids_off_devices_they_cannot_use)
{
	struct tenant tenant;

	if (machine_has_other_devices())
		SKIP(return, "would change the mode of this machine's own RDMA devices");
	if (!make_exclusive())
		SKIP(return, "needs a machine with one net namespace");

	if (tenant_fork(&tenant, false)) {
		int fd = ucma_open();
		uint32_t handle;

		must(!ucma_create(fd, &handle));
		must(!ucma_resolve(fd, handle, "127.0.0.1", 7471));
		ucma_expect(fd, RDMA_CM_EVENT_ADDR_RESOLVED);
		must(cm_any_row(tenant.idn) && cm_any_row(cm_first_idn(fd)));
		must(count_ids_with_no_device(getpid()) == 2);
		child_post(&tenant.child);
		child_park();
	}
	child_await(&tenant.child);

	EXPECT_EQ(tenant.netns, row_num(cm_any_row(tenant.idn), ATTR(RES_NETNS_INO)));
	EXPECT_EQ(2, count_ids_with_no_device(tenant.child.pid));
	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		const struct softdev *dev = test_device(type);

		EXPECT_EQ(NULL, cm_row_by_ports(dev, tenant.port, 0));
		for (uint32_t idn = tenant.idn; idn <= res_newest(NULL, RES_CM_ID); idn++)
			EXPECT_EQ(ENOENT, res_lookup(dev, RES_CM_ID, idn)->err);
		cm_listen(NULL, dev->ipv4, 1);
		cm_check_views_agree(dev);
	}
}
