/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Counting the objects of a context that are in no table.
 */
#ifndef _RDMA_CORE_RESTRACK_UNLISTED_H_
#define _RDMA_CORE_RESTRACK_UNLISTED_H_

#include <rdma/ib_user_ioctl_cmds.h>

#include "restrack_ctx_record.h"

void rdma_restrack_count_untracked(struct ib_device *dev, const struct rdma_restrack_entry *res,
				   int objects);

/* Count a uobject of @ctx, if its @type is one that a driver has defined. */
static inline void rdma_restrack_count_uobject(struct ib_ucontext *ctx, u16 type, int objects)
{
	if (unlikely(type & UVERBS_ID_NS_MASK))
		atomic_add(objects, &rdma_restrack_ctx(ctx)->usage.unlisted);
}

#endif /* _RDMA_CORE_RESTRACK_UNLISTED_H_ */
