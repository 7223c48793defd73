/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The record of a verbs context: what the core keeps about it besides its
 * restrack entry. The record follows the driver's structure in the same
 * allocation, so it can grow without a change to anything that a driver sees.
 */
#ifndef _RDMA_CORE_RESTRACK_CTX_RECORD_H_
#define _RDMA_CORE_RESTRACK_CTX_RECORD_H_

#include <rdma/ib_verbs.h>

#include "restrack_av.h"
#include "restrack_origin.h"
#include "restrack_span.h"

/**
 * struct rdma_restrack_usage - what a verbs context holds
 * @count: number of objects of each type
 * @ah: number of address handles, which have no table
 * @mw: number of memory windows, which have no table either
 * @unlisted: number of objects that a driver defines, or keeps out of a table
 * @unlisted_as: how many of those stand for an object of each type
 * @mr_bytes: sum of the lengths of the MRs
 * @mr_pinned: sum of the pages that the MRs and the unlisted objects pin, in bytes
 * @mr_pinned_peak: the highest value that @mr_pinned has had
 */
struct rdma_restrack_usage {
	u32 count[RDMA_RESTRACK_MAX];
	atomic_t ah;
	atomic_t mw;
	atomic_t unlisted;
	atomic_t unlisted_as[RDMA_RESTRACK_MAX];
	u64 mr_bytes;
	u64 mr_pinned;
	u64 mr_pinned_peak;
};

/**
 * struct rdma_restrack_refusal - a create or a modify that has failed
 * @bytes: how many bytes could not be pinned, or 0
 * @asked: the value of @field that was asked for, or 0
 * @limit: RLIMIT_MEMLOCK or the limit on @field, if that limit is the @cause
 * @av: the peer of an address handle or of a QP
 * @err: the errno, positive
 * @type: the type of object, a UVERBS_OBJECT_*
 * @cause: an enum rdma_nl_failed_cause, or 0
 * @field: an enum rdma_nl_failed_field, or 0
 */
struct rdma_restrack_refusal {
	u64 bytes;
	u64 asked;
	u64 limit;
	struct rdma_restrack_av av;
	u32 err;
	u16 type;
	u8 cause;
	u8 field;
};

/**
 * struct rdma_restrack_ctx - the record of a verbs context
 * @usage: the totals of the context's objects
 * @span: for each type, the range of ids of the context's objects
 * @shared: a process other than the context's owner has created an object in it
 * @exit_status: one more than the wait(2) status with which the owner has
 *	exited, or 0
 * @cgroup_id: the cgroup of the owner when it created the context
 * @origin: the owner's session and cgroup path, and the context's heir
 * @created: when the context was created, in jiffies
 * @refusal: the last create that was refused
 * @refusals: how many creates have been refused
 * @refusal_mutex: keeps @refusal from changing until its event has been written
 *
 * The lock of the device's CTX table protects @usage (except for its atomic
 * members), @span, @shared, @refusal and @refusals.
 */
struct rdma_restrack_ctx {
	struct rdma_restrack_usage usage;
	struct rdma_restrack_span span[RDMA_RESTRACK_MAX];
	bool shared;
	u32 exit_status;
	u64 cgroup_id;
	struct rdma_restrack_origin origin;
	u64 created;
	struct rdma_restrack_refusal refusal;
	u32 refusals;
	struct mutex refusal_mutex; /* taken outside of the table's lock */
};

static inline size_t rdma_restrack_ctx_offset(const struct ib_device *dev)
{
	return ALIGN(dev->ops.size_ib_ucontext, sizeof(u64));
}

static inline size_t rdma_restrack_ctx_size(const struct ib_device *dev)
{
	return rdma_restrack_ctx_offset(dev) + sizeof(struct rdma_restrack_ctx);
}

static inline struct rdma_restrack_ctx *rdma_restrack_ctx(struct ib_ucontext *ctx)
{
	return (void *)ctx + rdma_restrack_ctx_offset(ctx->device);
}

/* Return the id of the cgroup in which a context was created. */
static inline u64 rdma_restrack_ctx_cgroup(struct rdma_restrack_entry *ctx_res)
{
	return rdma_restrack_ctx(container_of(ctx_res, struct ib_ucontext, res))->cgroup_id;
}

#endif /* _RDMA_CORE_RESTRACK_CTX_RECORD_H_ */
