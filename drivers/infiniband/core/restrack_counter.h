/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The QPs that are bound to each counter.
 */
#ifndef _RDMA_CORE_RESTRACK_COUNTER_H_
#define _RDMA_CORE_RESTRACK_COUNTER_H_

#include <linux/rbtree_types.h>
#include <linux/types.h>

struct rdma_counter;

/* A QP in the tree of its counter, which the counter's mutex guards */
struct rdma_restrack_bound_qp {
	struct rb_node node;
	u32 qp_num;
};

void rdma_restrack_counter_link(struct rdma_counter *counter,
				struct rdma_restrack_bound_qp *bound, u32 qp_num);
void rdma_restrack_counter_unlink(struct rdma_counter *counter, u32 qp_num);

#endif /* _RDMA_CORE_RESTRACK_COUNTER_H_ */
