// SPDX-License-Identifier: GPL-2.0
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/prctl.h>

#include "owned.h"

void owned_create(struct owned *owned, const struct softdev *dev)
{
	owned->cm_id = cm_bind(NULL, dev->ipv4, 0);
	owned->cm_fd = owned->cm_id->channel->fd;
	owned->id[RES_CM_ID] = row_num(cm_row(dev, owned->cm_id), ATTR(RES_CM_IDN));

	objects_create(&owned->objs, dev);
	owned->uverbs_fd = owned->objs.ctx->cmd_fd;
	memcpy(owned->id, owned->objs.id, sizeof(owned->objs.id));
}

void owned_send(const struct child *child, const struct owned *owned)
{
	child_send(child, owned, sizeof(*owned));
	child_send_fd(child, owned->uverbs_fd);
	child_send_fd(child, owned->cm_fd);
}

void owned_recv(const struct child *child, struct owned *owned)
{
	child_recv(child, owned, sizeof(*owned));
	owned->uverbs_fd = child_recv_fd(child);
	owned->cm_fd = child_recv_fd(child);
}

void owned_spawn(struct child *child, struct owned *owned, const struct softdev *dev)
{
	if (child_fork(child)) {
		set_name(OWNER_NAME);
		owned_create(owned, dev);
		owned_send(child, owned);
		child_park();
	}
	owned_recv(child, owned);
}

void set_name(const char *name)
{
	must(!prctl(PR_SET_NAME, name));
}

struct thread_call {
	void (*fn)(void *arg);
	void *arg;
	pid_t tid;
};

static void *thread_main(void *data)
{
	struct thread_call *call = data;

	call->tid = gettid();
	call->fn(call->arg);
	return NULL;
}

void run_in_thread(void (*fn)(void *arg), void *arg)
{
	struct thread_call call = { fn, arg };
	pthread_t thread;

	must(!pthread_create(&thread, NULL, thread_main, &call));
	must(!pthread_join(thread, NULL));
	/* The join returns a little before the thread's id is freed. */
	must(eventually(sched_getscheduler(call.tid) < 0));
}

bool child_fork_pid_ns(struct child *child)
{
	return child_clone(child, CLONE_NEWPID | (geteuid() ? CLONE_NEWUSER : 0), 0);
}
