// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Counting the objects of a context that are in no table, so that an empty
 * table is not taken for proof that a program has no such object.
 */

#include <rdma/ib_verbs.h>

#include "restrack.h"
#include "restrack_unlisted.h"

/**
 * rdma_restrack_unlisted() - say what an object of a driver's own type is
 * @ctx: the context of the object
 * @type: the table that the object would be in, had verbs created it
 * @objects: 1 when it has been created, -1 when it has been destroyed
 *
 * The core counts all objects of a driver's own types, but cannot know which of
 * them are queues or memory keys.
 */
void rdma_restrack_unlisted(struct ib_ucontext *ctx, enum rdma_restrack_type type, int objects)
{
	atomic_add(objects, &rdma_restrack_ctx(ctx)->usage.unlisted_as[type]);
}
EXPORT_SYMBOL(rdma_restrack_unlisted);

/**
 * rdma_restrack_pinned() - count memory that is pinned without an MR
 * @ctx: the context that pins it
 * @bytes: what has been charged to RLIMIT_MEMLOCK; negative when it is unpinned
 */
void rdma_restrack_pinned(struct ib_ucontext *ctx, s64 bytes)
{
	struct rdma_restrack_usage *usage = &rdma_restrack_ctx(ctx)->usage;
	struct xarray *contexts = &ctx->device->res[RDMA_RESTRACK_CTX].xa;

	xa_lock(contexts);
	usage->mr_pinned += bytes;
	usage->mr_pinned_peak = max(usage->mr_pinned_peak, usage->mr_pinned);
	xa_unlock(contexts);
}
EXPORT_SYMBOL(rdma_restrack_pinned);

/* Count a verbs object that its driver keeps out of the table, such as a DC target. */
void rdma_restrack_count_untracked(struct ib_device *dev, const struct rdma_restrack_entry *res,
				   int objects)
{
	struct xarray *contexts = &dev->res[RDMA_RESTRACK_CTX].xa;
	struct rdma_restrack_entry *ctx_res;
	struct ib_ucontext *ctx;

	if (!res->has_ctx)
		return;

	xa_lock(contexts);
	ctx_res = xa_load(contexts, res->ctxn);
	if (ctx_res) {
		ctx = container_of(ctx_res, struct ib_ucontext, res);
		atomic_add(objects, &rdma_restrack_ctx(ctx)->usage.unlisted);
		rdma_restrack_unlisted(ctx, res->type, objects);
	}
	xa_unlock(contexts);
}
