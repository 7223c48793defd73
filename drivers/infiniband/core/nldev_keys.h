/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The core's side of rdma_nl_may_see_keys() and rdma_nl_wants_progress().
 */
#ifndef _RDMA_CORE_NLDEV_KEYS_H_
#define _RDMA_CORE_NLDEV_KEYS_H_

#include <linux/skbuff.h>

void nldev_allow_keys(struct sk_buff *msg, bool allow);
void nldev_allow_progress(struct sk_buff *msg, bool allow);

#endif /* _RDMA_CORE_NLDEV_KEYS_H_ */
