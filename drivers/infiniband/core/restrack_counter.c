// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The QPs that are bound to each counter, in order of QP number.
 */

#include <linux/rbtree.h>
#include <linux/slab.h>
#include <rdma/ib_verbs.h>
#include <rdma/rdma_counter.h>

#include "restrack_counter.h"

#define node_to_qp(ptr) rb_entry(ptr, struct rdma_restrack_bound_qp, node)

static bool qp_less(struct rb_node *a, const struct rb_node *b)
{
	return node_to_qp(a)->qp_num < node_to_qp(b)->qp_num;
}

static int qp_cmp(const void *key, const struct rb_node *node)
{
	u32 wanted = *(const u32 *)key, qp_num = node_to_qp(node)->qp_num;

	return wanted < qp_num ? -1 : wanted > qp_num;
}

/* The tree takes over @bound, which is from kmalloc(). */
void rdma_restrack_counter_link(struct rdma_counter *counter,
				struct rdma_restrack_bound_qp *bound, u32 qp_num)
{
	lockdep_assert_held(&counter->lock);
	bound->qp_num = qp_num;
	rb_add(&bound->node, &counter->res.counter_qps, qp_less);
}

void rdma_restrack_counter_unlink(struct rdma_counter *counter, u32 qp_num)
{
	struct rb_node *node;

	guard(mutex)(&counter->lock);
	node = rb_find(&qp_num, &counter->res.counter_qps, qp_cmp);
	if (!node)
		return;

	rb_erase(node, &counter->res.counter_qps);
	kfree(node_to_qp(node));
}
