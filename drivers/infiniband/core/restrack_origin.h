/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Where a context came from, and who has used it since.
 */
#ifndef _RDMA_CORE_RESTRACK_ORIGIN_H_
#define _RDMA_CORE_RESTRACK_ORIGIN_H_

#include <linux/types.h>

struct ib_ucontext;
struct pid;
struct pid_namespace;

/**
 * struct rdma_restrack_origin - what outlives the owner of a context
 * @session: the owner's session when it opened the context
 * @cgroup_path: the path of its deepest cgroup at that time, or NULL
 * @heir: another process that has made a call on the context, or NULL;
 *	protected by the lock of the CTX table
 */
struct rdma_restrack_origin {
	struct pid *session;
	char *cgroup_path;
	struct pid *heir;
};

void rdma_restrack_origin_init(struct ib_ucontext *ctx);
void rdma_restrack_origin_closed(struct ib_ucontext *ctx);
void rdma_restrack_origin_release(struct ib_ucontext *ctx);
void rdma_restrack_ctx_used(struct ib_ucontext *ctx);
bool rdma_restrack_ctx_heir(struct ib_ucontext *ctx, struct pid_namespace *ns, pid_t *pid);
bool rdma_restrack_sees_cgroup_root(void);

#endif /* _RDMA_CORE_RESTRACK_ORIGIN_H_ */
