// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Comparing a refused call with the limits of its device.
 *
 * Only the driver enforces these limits, and drivers have no common errno for
 * them. So the core compares after the driver has failed. A driver's true limit
 * can be lower than the one in dev->attrs, and the cause then stays "driver".
 */

#include <rdma/ib_user_ioctl_cmds.h>

#include "restrack.h"
#include "restrack_limit.h"
#include "restrack_walk.h"

#define FIELD(name) RDMA_NL_FAILED_FIELD_##name

/* If @asked is above @limit, make that the cause of @refusal and return true. */
bool rdma_restrack_over_limit(struct rdma_restrack_refusal *refusal,
			      enum rdma_nl_failed_field field, u32 asked, int limit)
{
	/* A driver that does not give a limit leaves it at 0 */
	if (limit <= 0 || asked <= limit)
		return false;

	refusal->cause = RDMA_NL_FAILED_CAUSE_TOO_LARGE;
	refusal->field = field;
	refusal->asked = asked;
	refusal->limit = limit;
	return true;
}

/* Look for a size in @attr that is too large. */
void rdma_restrack_check_qp(struct rdma_restrack_refusal *refusal, struct ib_device *dev,
			    const struct ib_qp_init_attr *attr)
{
	const struct ib_device_attr *max = &dev->attrs;
	const struct ib_qp_cap *cap = &attr->cap;

	if (rdma_restrack_over_limit(refusal, FIELD(MAX_SEND_WR), cap->max_send_wr,
				     max->max_qp_wr) ||
	    rdma_restrack_over_limit(refusal, FIELD(MAX_SEND_SGE), cap->max_send_sge,
				     max->max_send_sge))
		return;
	if (!attr->srq &&
	    (rdma_restrack_over_limit(refusal, FIELD(MAX_RECV_WR), cap->max_recv_wr,
				      max->max_qp_wr) ||
	     rdma_restrack_over_limit(refusal, FIELD(MAX_RECV_SGE), cap->max_recv_sge,
				      max->max_recv_sge)))
		return;

	/* The core knows no limit on inline data, so it only says how much was asked for */
	if (cap->max_inline_data) {
		refusal->field = FIELD(MAX_INLINE_DATA);
		refusal->asked = cap->max_inline_data;
	}
}

/* The same for an SRQ */
void rdma_restrack_check_srq(struct rdma_restrack_refusal *refusal, struct ib_device *dev,
			     const struct ib_srq_attr *attr)
{
	if (!rdma_restrack_over_limit(refusal, FIELD(MAX_WR), attr->max_wr,
				      dev->attrs.max_srq_wr))
		rdma_restrack_over_limit(refusal, FIELD(MAX_SGE), attr->max_sge,
					 dev->attrs.max_srq_sge);
}

struct ctx_sum {
	u16 type;
	int *count;
};

/* The match callback of a walk. It selects no entry, so the walk sees them all. */
static bool add_context(struct rdma_restrack_entry *res, const void *arg)
{
	struct rdma_restrack_ctx *ctx =
		rdma_restrack_ctx(container_of(res, struct ib_ucontext, res));
	const struct ctx_sum *sum = arg;

	*sum->count += atomic_read(sum->type == UVERBS_OBJECT_AH ? &ctx->usage.ah : &ctx->usage.mw);
	return false;
}

/* Address handles and memory windows have no table, so add up those of all contexts. */
static int count_in_contexts(struct ib_device *dev, u16 type)
{
	int count = 0;
	const struct ctx_sum sum = { type, &count };
	struct rdma_restrack_walk walk = {
		.rt = &dev->res[RDMA_RESTRACK_CTX],
		.last = U32_MAX,
		.match = add_context,
		.arg = &sum,
	};

	rdma_restrack_walk_next(&walk);
	return count;
}

static void check_full(struct rdma_restrack_refusal *refusal, enum rdma_nl_failed_field field,
		       int count, int limit)
{
	if (limit <= 0 || count < limit)
		return;

	refusal->cause = RDMA_NL_FAILED_CAUSE_DEVICE_FULL;
	refusal->field = field;
	refusal->asked = 0;
	refusal->limit = limit;
}

#define CHECK_TABLE(type, limit)                                               \
	check_full(refusal, FIELD(MAX_##type),                                 \
		   rdma_restrack_count(dev, RDMA_RESTRACK_##type, true), limit)

/* Find out whether @dev has no room for another object of the refused type. May sleep. */
void rdma_restrack_check_count(struct rdma_restrack_refusal *refusal, struct ib_device *dev)
{
	const struct ib_device_attr *max = &dev->attrs;

	switch (refusal->type) {
	case UVERBS_OBJECT_PD:
		CHECK_TABLE(PD, max->max_pd);
		break;
	case UVERBS_OBJECT_CQ:
		CHECK_TABLE(CQ, max->max_cq);
		break;
	case UVERBS_OBJECT_QP:
		CHECK_TABLE(QP, max->max_qp);
		break;
	case UVERBS_OBJECT_SRQ:
		CHECK_TABLE(SRQ, max->max_srq);
		break;
	case UVERBS_OBJECT_MR:
		CHECK_TABLE(MR, max->max_mr);
		break;
	case UVERBS_OBJECT_AH:
		check_full(refusal, FIELD(MAX_AH), count_in_contexts(dev, refusal->type),
			   max->max_ah);
		break;
	case UVERBS_OBJECT_MW:
		check_full(refusal, FIELD(MAX_MW), count_in_contexts(dev, refusal->type),
			   max->max_mw);
		break;
	}
}
