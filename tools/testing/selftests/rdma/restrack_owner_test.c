// SPDX-License-Identifier: GPL-2.0
/* Who each type of object is said to belong to, as its creator changes and dies. */
#include <pthread.h>
#include <sys/syscall.h>

#include "lib/mounts.h"
#include "lib/owned.h"
#include "lib/restrack.h"

/* What a row says of its owner. Pids that are 0, and a NULL name, are absent. */
struct owner {
	enum rdma_nl_res_owner state;
	pid_t pid, creator_pid;
	const char *creator_comm;
};

static struct owner alive(pid_t pid)
{
	return (struct owner){ RDMA_NL_RES_OWNER_USER, pid };
}

static struct owner exited(pid_t pid, const char *comm)
{
	return (struct owner){ RDMA_NL_RES_OWNER_EXITED, 0, pid, comm };
}

static void expect_row(struct __test_metadata *_metadata, const struct softdev *dev,
		       enum res_table table, uint32_t id, struct owner owner)
{
	const struct res_row *row = res_row(dev, table, id);
	const char *name = res_tables[table].name;

	EXPECT_EQ(owner.state, row_num(row, ATTR(RES_OWNER)))
		TH_LOG("in the %s table", name);
	EXPECT_EQ(owner.pid ?: ABSENT, row_num(row, ATTR(RES_PID)))
		TH_LOG("in the %s table", name);
	EXPECT_EQ(owner.creator_pid ?: ABSENT, row_num(row, ATTR(RES_CREATOR_PID)));
	EXPECT_STREQ(owner.creator_comm ?: "(absent)", row_str(row, ATTR(RES_CREATOR_COMM)));
	EXPECT_FALSE(row_has(row, ATTR(RES_KERN_NAME)));
}

static void expect_owner(struct __test_metadata *_metadata, const struct softdev *dev,
			 const struct owned *owned, struct owner owner)
{
	for (int table = 0; table < RES_OBJECT_TABLES; table++)
		expect_row(_metadata, dev, table, owned->id[table], owner);
}

/* The work of a thread other than the main one. */
struct job {
	const struct softdev *dev;
	struct owned owned;
	struct child child;
};

static void create_job(void *arg)
{
	struct job *job = arg;

	set_name("worker");
	owned_create(&job->owned, job->dev);
}

static void *create_and_stay(void *arg)
{
	struct job *job = arg;

	create_job(job);
	owned_send(&job->child, &job->owned);
	child_park();
}

static void *create_and_exec(void *arg)
{
	struct job *job = arg;

	create_job(job);
	owned_send(&job->child, &job->owned);
	execlp("sleep", "sleep", "100000", NULL);
	die("cannot run sleep: %m");
}

/* Starts a process in which a second thread runs @fn. */
static void spawn_job(struct job *job, void *(*fn)(void *), bool main_exits)
{
	pthread_t thread;

	if (child_fork(&job->child)) {
		set_name(OWNER_NAME);
		must(!pthread_create(&thread, NULL, fn, job));
		if (main_exits)
			syscall(SYS_exit, 0);
		child_park();
	}
	owned_recv(&job->child, &job->owned);
}

static bool stat_has(pid_t pid, const char *text)
{
	const char *stat = read_file(format("/proc/%d/stat", pid));

	return stat && strstr(stat, text);
}

TEST_F(each, every_object_names_its_process)
{
	struct owned owned;

	owned_create(&owned, self->dev);
	expect_owner(_metadata, self->dev, &owned, alive(getpid()));
}

TEST_F(each, objects_of_a_thread_name_its_process)
{
	struct job job = { self->dev };

	spawn_job(&job, create_and_stay, false);
	expect_owner(_metadata, self->dev, &job.owned, alive(job.child.pid));

	child_kill(&job.child);
	expect_owner(_metadata, self->dev, &job.owned, exited(job.child.pid, OWNER_NAME));
}

TEST_F(each, owner_outlives_the_creating_thread)
{
	struct job job = { self->dev };

	run_in_thread(create_job, &job);
	expect_owner(_metadata, self->dev, &job.owned, alive(getpid()));
}

TEST_F(each, owner_outlives_its_main_thread)
{
	struct job job = { self->dev };

	spawn_job(&job, create_and_stay, true);
	ASSERT_TRUE(eventually(stat_has(job.child.pid, ") Z ")));
	expect_owner(_metadata, self->dev, &job.owned, alive(job.child.pid));
}

TEST_F(each, owner_survives_exec_by_a_thread)
{
	struct job job = { self->dev };

	spawn_job(&job, create_and_exec, false);
	ASSERT_TRUE(eventually(stat_has(job.child.pid, "(sleep)")));
	expect_owner(_metadata, self->dev, &job.owned, alive(job.child.pid));

	child_kill(&job.child);
	expect_owner(_metadata, self->dev, &job.owned, exited(job.child.pid, OWNER_NAME));
}

TEST_F(each, zombie_owner_has_exited)
{
	struct owned owned;
	struct child child;

	owned_spawn(&child, &owned, self->dev);
	child_make_zombie(&child);
	expect_owner(_metadata, self->dev, &owned, exited(child.pid, OWNER_NAME));
}

TEST_F(each, exited_owner_keeps_a_name_of_any_bytes)
{
	const char *name = "a \"b\"\n\033[2J\\\xff%s.";
	struct owned owned;
	struct child child;

	ASSERT_EQ(15, strlen(name));
	if (child_fork(&child)) {
		set_name(name);
		owned_create(&owned, self->dev);
		owned_send(&child, &owned);
		_exit(0);
	}
	owned_recv(&child, &owned);
	child_join(&child);
	expect_owner(_metadata, self->dev, &owned, exited(child.pid, name));
}

TEST_F(root, recycled_pid_is_not_taken_for_the_owner)
{
	struct child child, stranger;
	struct owned owned;

	owned_spawn(&child, &owned, self->dev);
	child_kill(&child);
	if (child_clone(&stranger, 0, child.pid))
		child_park();

	ASSERT_EQ(child.pid, stranger.pid);
	expect_owner(_metadata, self->dev, &owned, exited(child.pid, OWNER_NAME));
	for (int table = 0; table < RES_OBJECT_TABLES; table++)
		EXPECT_EQ(0, res_dump(self->dev, table, .args = { BY_PID(stranger.pid) })->count);
}

TEST_F(each, owner_outside_the_readers_pid_namespace_is_foreign)
{
	struct child child, reader;
	struct owned owned;

	owned_spawn(&child, &owned, self->dev);
	if (child_fork_pid_ns(&reader)) {
		expect_owner(_metadata, self->dev, &owned,
			     (struct owner){ RDMA_NL_RES_OWNER_FOREIGN });
		child_post(&reader);
		child_await(&reader);
		expect_owner(_metadata, self->dev, &owned, exited(0, NULL));
		_exit(0);
	}
	child_await(&reader);
	child_kill(&child);
	child_post(&reader);
	child_join(&reader);
}

TEST_F(each, pid_is_given_in_the_readers_namespace)
{
	struct owned owned;
	struct child child;

	if (child_fork_pid_ns(&child)) {
		set_name(OWNER_NAME);
		owned_create(&owned, self->dev);
		expect_owner(_metadata, self->dev, &owned, alive(1));
		owned_send(&child, &owned);
		child_park();
	}
	owned_recv(&child, &owned);
	expect_owner(_metadata, self->dev, &owned, alive(child.pid));

	child_kill(&child);
	expect_owner(_metadata, self->dev, &owned, exited(child.pid, OWNER_NAME));
}

/* To the kernel, a PD that came through fork() is the same as an imported one. */
TEST_F(each, objects_on_an_imported_pd_name_their_own_creator)
{
	struct objects objs;
	struct child child;

	objects_create(&objs, self->dev);
	if (child_fork(&child)) {
		new_srq(objs.pd);
		new_mr(objs.pd, 64);
		new_qp(objs.pd, new_cq(objs.ctx), objs.srq);
		new_pd(objs.ctx);
		child_post(&child);
		child_park();
	}
	child_await(&child);

	for (int table = RES_PD; table < RES_VERBS_TABLES; table++)
		expect_row(_metadata, self->dev, table, res_newest(self->dev, table),
			   alive(child.pid));
	for (int table = 0; table < RES_VERBS_TABLES; table++)
		expect_row(_metadata, self->dev, table, objs.id[table], alive(getpid()));
}

/* A task_struct holds its cgroup, which counts as dying until that is freed. */
TEST_F(once, objects_do_not_pin_their_creators_task)
{
	const char *outer = cgroup_new(NULL), *inner = cgroup_new(outer);
	const char *stat = format("%s/cgroup.stat", outer);
	/* An rxe QP may have a socket, which would hold the cgroup too. */
	const struct softdev *dev = test_device(SOFTDEV_SIW);
	struct owned owned;
	struct child child;

	if (child_fork(&child)) {
		cgroup_enter(inner);
		owned_create(&owned, dev);
		owned_send(&child, &owned);
		_exit(0);
	}
	owned_recv(&child, &owned);
	child_join(&child);

	ASSERT_EQ(0, rmdir(inner));
	EXPECT_TRUE(eventually(strstr(read_file(stat), "nr_dying_descendants 0\n")));
	for (int table = 0; table < RES_OBJECT_TABLES; table++)
		EXPECT_NE(NULL, res_row(dev, table, owned.id[table]));
}
