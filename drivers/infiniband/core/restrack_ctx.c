// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Which verbs context an object belongs to, and what each context holds.
 *
 * An entry keeps the id of its context and no pointer: after a forced teardown
 * the object is still listed while its uobject and its context are gone. The
 * lock of the device's CTX table guards every context's totals.
 */

#include <linux/sched/signal.h>
#include <rdma/ib_verbs.h>

#include "restrack.h"
#include "restrack_event.h"
#include "uverbs.h"

static struct rdma_restrack_ctx *ctx_record(struct rdma_restrack_entry *res)
{
	return rdma_restrack_ctx(container_of(res, struct ib_ucontext, res));
}

static struct ib_uobject *res_to_uobject(struct rdma_restrack_entry *res)
{
	struct ib_usrq_object *usrq;
	struct ib_ucq_object *ucq;
	struct ib_uqp_object *uqp;

	switch (res->type) {
	case RDMA_RESTRACK_PD:
		return container_of(res, struct ib_pd, res)->uobject;
	case RDMA_RESTRACK_MR:
		return container_of(res, struct ib_mr, res)->uobject;
	case RDMA_RESTRACK_CQ:
		ucq = container_of(res, struct ib_cq, res)->uobject;
		return ucq ? &ucq->uevent.uobject : NULL;
	case RDMA_RESTRACK_QP:
		uqp = container_of(res, struct ib_qp, res)->uobject;
		return uqp ? &uqp->uevent.uobject : NULL;
	case RDMA_RESTRACK_SRQ:
		usrq = container_of(res, struct ib_srq, res)->uobject;
		return usrq ? &usrq->uevent.uobject : NULL;
	default:
		return NULL;
	}
}

/*
 * Record the context of a new object, or start the record of a new context.
 * Call this before @res is stored in its table, while its uobject is being
 * created.
 */
void rdma_restrack_set_ctx(struct rdma_restrack_entry *res)
{
	struct ib_uobject *uobj;

	if (rdma_is_kernel_res(res))
		return;

	if (res->type == RDMA_RESTRACK_CTX) {
		ctx_record(res)->cgroup_id = rdma_restrack_current_cgroup();
		ctx_record(res)->created = get_jiffies_64();
		mutex_init(&ctx_record(res)->refusal_mutex);
		return;
	}

	uobj = res_to_uobject(res);
	if (!uobj || !uobj->context || !uobj->context->res.valid)
		return;

	res->ctxn = uobj->context->res.id;
	res->has_ctx = true;
}

static bool is_verbs_object(const struct rdma_restrack_entry *res)
{
	return !rdma_is_kernel_res(res) && res->type != RDMA_RESTRACK_CTX &&
	       res->type != RDMA_RESTRACK_CM_ID && res->type != RDMA_RESTRACK_COUNTER;
}

/* Add to the totals of the context of @res. The amounts can be negative. */
static __always_inline void ctx_account(struct ib_device *dev,
					const struct rdma_restrack_entry *res,
					int objects, s64 bytes, s64 pinned)
{
	struct rdma_restrack_entry *ctx_res;
	struct rdma_restrack_ctx *ctx;
	struct xarray *contexts;

	/* A cm_id has no context, and perhaps no device */
	if (!res->has_ctx && !is_verbs_object(res))
		return;

	contexts = &dev->res[RDMA_RESTRACK_CTX].xa;
	xa_lock(contexts);
	ctx_res = res->has_ctx ? xa_load(contexts, res->ctxn) : NULL;
	if (ctx_res) {
		ctx = ctx_record(ctx_res);
		ctx->usage.count[res->type] += objects;
		ctx->usage.mr_bytes += bytes;
		ctx->usage.mr_pinned += pinned;
		if (pinned > 0 && ctx->usage.mr_pinned > ctx->usage.mr_pinned_peak)
			ctx->usage.mr_pinned_peak = ctx->usage.mr_pinned;
	}
	rdma_restrack_span_account(dev, ctx_res, res, objects);
	xa_unlock(contexts);
}

/*
 * The length of an implicit on-demand MR stands for the whole address space,
 * and would turn the sum into nonsense.
 */
static u64 mr_bytes(const struct ib_mr *mr)
{
	return mr->length == U64_MAX || mr->length == SIZE_MAX ? 0 : mr->length;
}

static void measure_mr(struct ib_mr *mr)
{
	u64 bytes = mr_bytes(mr);

	mr->res.mr_bytes = bytes;
	/* uverbs requires the iova and the address to have the same offset in a page */
	mr->res.mr_straddles = (mr->iova & ~PAGE_MASK) > (-bytes & ~PAGE_MASK);
}

/* What ib_umem_get() has charged to the process for an MR */
static u64 mr_pinned(const struct rdma_restrack_entry *res)
{
	if (res->mr_kind != RDMA_NL_MR_KIND_PINNED)
		return 0;
	return PAGE_ALIGN(res->mr_bytes) + res->mr_straddles * PAGE_SIZE;
}

/* Count a newly tracked object in its context. */
void rdma_restrack_ctx_add(struct ib_device *dev,
			   struct rdma_restrack_entry *res)
{
	if (res->type != RDMA_RESTRACK_MR) {
		ctx_account(dev, res, 1, 0, 0);
		return;
	}

	measure_mr(container_of(res, struct ib_mr, res));
	ctx_account(dev, res, 1, res->mr_bytes, mr_pinned(res));
}

/*
 * Stop counting an object in its context. @res can be the copy of a freed MR's
 * entry.
 */
void rdma_restrack_ctx_del(struct ib_device *dev,
			   const struct rdma_restrack_entry *res)
{
	if (res->type == RDMA_RESTRACK_MR)
		ctx_account(dev, res, -1, -res->mr_bytes, -mr_pinned(res));
	else
		ctx_account(dev, res, -1, 0, 0);
}

static void describe_rereg(struct ib_mr *mr, struct ib_mr *old, int flags, int access)
{
	/*
	 * The kind stays without a new range, unless a new MR replaces an
	 * ordinary one.
	 */
	bool same = !(flags & IB_MR_REREG_TRANS) &&
		    (mr == old || old->res.mr_kind == RDMA_NL_MR_KIND_DMABUF);

	if (!(flags & IB_MR_REREG_ACCESS))
		access = old->res.mr_access;
	rdma_restrack_mr_describe(mr, same ? old->res.mr_kind : 0, access);
}

/**
 * rdma_restrack_mr_replaces() - record a rereg that has made a new MR
 * @mr: the new MR, not yet added
 * @old: the MR that is about to be destroyed
 * @flags: the enum ib_mr_rereg_flags of the call
 * @access: the access flags of the call
 */
void rdma_restrack_mr_replaces(struct ib_mr *mr, struct ib_mr *old, int flags,
			       int access)
{
	struct rdma_restrack_entry *res = &old->res;

	describe_rereg(mr, old, flags, access);
	if (flags & IB_MR_REREG_TRANS)
		return;

	/* @mr takes over the pinned pages, which must not count twice in the peak */
	ctx_account(old->device, res, 0, -res->mr_bytes, -mr_pinned(res));
	res->mr_bytes = 0;
	res->mr_straddles = false;
}
EXPORT_SYMBOL(rdma_restrack_mr_replaces);

/**
 * rdma_restrack_mr_changed() - record a rereg that has left the MR in place
 * @mr: the MR, with its new range
 * @flags: the enum ib_mr_rereg_flags of the call
 * @access: the access flags of the call
 */
void rdma_restrack_mr_changed(struct ib_mr *mr, int flags, int access)
{
	struct rdma_restrack_entry *res = &mr->res;
	u64 bytes = res->mr_bytes, pinned = mr_pinned(res);

	describe_rereg(mr, mr, flags, access);
	measure_mr(mr);
	ctx_account(mr->device, res, 0, res->mr_bytes - bytes,
		    mr_pinned(res) - pinned);
	rdma_restrack_changed(mr->device, res);
}
EXPORT_SYMBOL(rdma_restrack_mr_changed);

void rdma_restrack_ctx_usage(struct ib_ucontext *ctx,
			     struct rdma_restrack_usage *usage)
{
	struct xarray *contexts = &ctx->device->res[RDMA_RESTRACK_CTX].xa;

	xa_lock(contexts);
	*usage = rdma_restrack_ctx(ctx)->usage;
	xa_unlock(contexts);
}
EXPORT_SYMBOL(rdma_restrack_ctx_usage);

/**
 * rdma_restrack_ctx_closed() - the calling task has closed a file of a context
 * @ctx: the context
 *
 * If that is because the context's owner is exiting, record how. Later on the
 * process is gone, while a child can keep the context for ever.
 */
void rdma_restrack_ctx_closed(struct ib_ucontext *ctx)
{
	struct signal_struct *process = current->signal;

	/* Neither the flag nor the code changes once this task has begun to exit */
	if (current->flags & PF_EXITING && data_race(process->flags) & SIGNAL_GROUP_EXIT &&
	    rdma_restrack_owner_tgid(&ctx->res) == task_tgid(current))
		WRITE_ONCE(rdma_restrack_ctx(ctx)->exit_status, process->group_exit_code + 1);
	rdma_restrack_origin_closed(ctx);
}
EXPORT_SYMBOL(rdma_restrack_ctx_closed);
