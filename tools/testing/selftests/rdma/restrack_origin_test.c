// SPDX-License-Identifier: GPL-2.0
/* What the row of a context says about its origin and its heir, once its owner has exited. */
#include "lib/restrack.h"

#include "lib/diag.h"
#include "lib/events.h"
#include "lib/mounts.h"

/* A process opens a context in a session of its own, and exits. We keep the file. */
static uint32_t orphan(const struct softdev *dev, const char *cgroup, pid_t *session, int *fd)
{
	struct child owner;
	uint32_t ctxn;

	if (child_fork(&owner)) {
		must(setsid() > 0);
		if (cgroup)
			cgroup_enter(cgroup);
		child_send_fd(&owner, new_context(dev)->cmd_fd);
		child_await(&owner);
		_exit(0);
	}
	*fd = child_recv_fd(&owner);
	*session = owner.pid;
	ctxn = res_newest(dev, RES_CTX);
	must(!row_has(diag_row(dev, RES_CTX, ctxn), ATTR(RES_CREATOR_SID)));
	child_post(&owner);
	child_join(&owner);
	return ctxn;
}

#define of_ctx(name) row_num(diag_row(self->dev, RES_CTX, ctxn), ATTR(name))

/* A post makes the user close its file. */
static void start_user(struct child *user, int fd)
{
	if (child_fork(user)) {
		context_use(fd);
		child_post(user);
		child_await(user);
		close(fd);
		child_post(user);
		child_park();
	}
	child_await(user);
}

TEST_F(both, first_live_user_is_the_heir)
{
	struct child first, second, third;
	uint32_t ctxn;
	pid_t session;
	int fd;

	ctxn = orphan(self->dev, NULL, &session, &fd);
	EXPECT_EQ(session, of_ctx(RES_CREATOR_SID));
	EXPECT_EQ(ABSENT, of_ctx(RES_HEIR_PID));

	start_user(&first, fd);
	start_user(&second, fd);
	EXPECT_EQ(first.pid, of_ctx(RES_HEIR_PID));

	child_make_zombie(&first);
	EXPECT_EQ(ABSENT, of_ctx(RES_HEIR_PID));
	start_user(&third, fd);
	EXPECT_EQ(third.pid, of_ctx(RES_HEIR_PID));

	child_post(&third);
	child_await(&third);
	EXPECT_EQ(ABSENT, of_ctx(RES_HEIR_PID));
}

TEST_F(once, cgroup_path_outlives_the_cgroup)
{
	const char *cgroup = cgroup_new(cgroup_new(NULL));
	const char *path = cgroup + strlen(need_mount("cgroup2"));
	struct listener listener;
	const struct res_row *row;
	uint32_t ctxn;
	pid_t session;
	int fd;

	listener_start(&listener);
	ctxn = orphan(self->dev, cgroup, &session, &fd);
	listener_stop(&listener);
	ASSERT_TRUE(eventually(!rmdir(cgroup)));
	EXPECT_STREQ(path, row_str(event_row(&listener, RES_CTX, ctxn, EVENT(NEW)),
				   ATTR(RES_CGROUP_PATH)));
	EXPECT_STREQ(path, row_str(diag_row(self->dev, RES_CTX, ctxn), ATTR(RES_CGROUP_PATH)));

	cgroup_enter(cgroup_new(NULL));
	ASSERT_EQ(0, unshare(CLONE_NEWCGROUP));
	row = diag_row(self->dev, RES_CTX, ctxn);
	EXPECT_TRUE(row_has(row, ATTR(RES_CGROUP_ID)));
	EXPECT_FALSE(row_has(row, ATTR(RES_CGROUP_PATH)));
}
