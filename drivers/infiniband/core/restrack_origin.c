// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The facts by which a tool tells a leaked context from a daemon's, and finds
 * its job after the job's cgroup has been removed.
 */

#include <linux/cgroup.h>
#include <linux/nsproxy.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "restrack.h"

/* A longer path is truncated. Its start names the job. */
#define CGROUP_PATH_SIZE 512

#ifdef CONFIG_CGROUPS

/* With cgroup v1, a batch system puts a job in only some of the hierarchies. */
static struct cgroup *deepest_cgroup(const struct css_set *set)
{
	struct cgroup *deepest = set->dfl_cgrp;
	int i;

	for (i = 0; i < CGROUP_SUBSYS_COUNT; i++) {
		const struct cgroup_subsys_state *css = READ_ONCE(set->subsys[i]);

		if (css && css->cgroup->level > deepest->level)
			deepest = css->cgroup;
	}
	return deepest;
}

static char *current_cgroup_path(void)
{
	char path[CGROUP_PATH_SIZE] = "";

	scoped_guard(rcu)
		cgroup_path(deepest_cgroup(task_css_set(current)), path, sizeof(path));
	return *path == '/' ? kstrdup(path, GFP_KERNEL_ACCOUNT) : NULL;
}

/* Does the calling task see each cgroup under its full path? */
bool rdma_restrack_sees_cgroup_root(void)
{
	guard(rcu)();
	return current->nsproxy && !deepest_cgroup(current->nsproxy->cgroup_ns->root_cset)->level;
}

#else

static char *current_cgroup_path(void)
{
	return NULL;
}

bool rdma_restrack_sees_cgroup_root(void)
{
	return false;
}

#endif

/* Call before @ctx is added to its table. */
void rdma_restrack_origin_init(struct ib_ucontext *ctx)
{
	struct rdma_restrack_origin *origin = &rdma_restrack_ctx(ctx)->origin;

	origin->session = get_task_pid(current, PIDTYPE_SID);
	origin->cgroup_path = current_cgroup_path();
}
EXPORT_SYMBOL(rdma_restrack_origin_init);

/* Call after @ctx has left its table. */
void rdma_restrack_origin_release(struct ib_ucontext *ctx)
{
	struct rdma_restrack_origin *origin = &rdma_restrack_ctx(ctx)->origin;

	put_pid(origin->session);
	put_pid(origin->heir);
	kfree(origin->cgroup_path);
}
EXPORT_SYMBOL(rdma_restrack_origin_release);

/* Return whether @tgid is alive, and its number in @ns. @tgid may be NULL. */
static bool is_alive(struct pid *tgid, struct pid_namespace *ns, pid_t *pid)
{
	struct task_struct *leader;

	guard(rcu)();
	leader = pid_task(tgid, PIDTYPE_TGID);
	*pid = pid_nr_ns(tgid, ns);
	return leader && atomic_read(&leader->signal->live);
}

/**
 * rdma_restrack_ctx_used() - the calling process is making a call on a context
 * @ctx: the context
 *
 * Unless that is the owner, it becomes the heir, if there is no live one yet.
 */
void rdma_restrack_ctx_used(struct ib_ucontext *ctx)
{
	struct rdma_restrack_origin *origin = &rdma_restrack_ctx(ctx)->origin;
	struct xarray *contexts = &ctx->device->res[RDMA_RESTRACK_CTX].xa;
	struct pid *tgid = task_tgid(current), *old = NULL;
	pid_t unused;

	if (tgid == rdma_restrack_owner_tgid(&ctx->res) || tgid == READ_ONCE(origin->heir))
		return;

	xa_lock(contexts);
	if (!is_alive(origin->heir, &init_pid_ns, &unused)) {
		old = origin->heir;
		WRITE_ONCE(origin->heir, get_pid(tgid));
	}
	xa_unlock(contexts);
	put_pid(old);
}
EXPORT_SYMBOL(rdma_restrack_ctx_used);

/* The calling process has closed a file of @ctx. A later call makes it the heir again. */
void rdma_restrack_origin_closed(struct ib_ucontext *ctx)
{
	struct rdma_restrack_origin *origin = &rdma_restrack_ctx(ctx)->origin;
	struct xarray *contexts = &ctx->device->res[RDMA_RESTRACK_CTX].xa;
	struct pid *old = NULL;

	xa_lock(contexts);
	if (origin->heir == task_tgid(current)) {
		old = origin->heir;
		WRITE_ONCE(origin->heir, NULL);
	}
	xa_unlock(contexts);
	put_pid(old);
}

/* Return whether @ctx has a live heir, and its number in @ns or else 0. */
bool rdma_restrack_ctx_heir(struct ib_ucontext *ctx, struct pid_namespace *ns, pid_t *pid)
{
	struct xarray *contexts = &ctx->device->res[RDMA_RESTRACK_CTX].xa;
	bool alive;

	xa_lock(contexts);
	alive = is_alive(rdma_restrack_ctx(ctx)->origin.heir, ns, pid);
	xa_unlock(contexts);
	return alive;
}
