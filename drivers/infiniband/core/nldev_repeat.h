/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Leaving out the routine events that only repeat an earlier one.
 */
#ifndef _RDMA_CORE_NLDEV_REPEAT_H_
#define _RDMA_CORE_NLDEV_REPEAT_H_

#include <linux/atomic.h>

#include "restrack_event.h"

/* How many bits of a key say which step a process has taken */
#define NLDEV_REPEAT_BITS 10

/**
 * struct nldev_repeats - the routine events that a subscriber has had lately
 * @others: how many other events it has had
 * @sent: a hash table of their keys. A new key takes the place of an old one.
 */
struct nldev_repeats {
	atomic_t others;
	atomic64_t sent[1 << NLDEV_REPEAT_BITS];
};

u64 nldev_repeat_key(const struct nldev_repeats *repeats,
		     const struct rdma_restrack_event *event);
bool nldev_repeat_seen(const struct nldev_repeats *repeats, u64 key);
void nldev_repeat_sent(struct nldev_repeats *repeats, u64 key);

#endif /* _RDMA_CORE_NLDEV_REPEAT_H_ */
