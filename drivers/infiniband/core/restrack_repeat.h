/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Leaving out the routine events that only repeat an earlier one.
 */
#ifndef _RDMA_CORE_RESTRACK_REPEAT_H_
#define _RDMA_CORE_RESTRACK_REPEAT_H_

#include <linux/atomic.h>

#include "restrack_event.h"

/* How many bits of a key say which step a process has taken */
#define RESTRACK_REPEAT_BITS 10

/**
 * struct rdma_restrack_repeats - the routine events that a subscriber has had lately
 * @others: how many other events it has had
 * @sent: a hash table of their keys. A new key takes the place of an old one.
 */
struct rdma_restrack_repeats {
	atomic_t others;
	atomic64_t sent[1 << RESTRACK_REPEAT_BITS];
};

u64 rdma_restrack_repeat_key(const struct rdma_restrack_repeats *repeats,
			     const struct rdma_restrack_event *event);
bool rdma_restrack_repeat_seen(const struct rdma_restrack_repeats *repeats, u64 key);
void rdma_restrack_repeat_sent(struct rdma_restrack_repeats *repeats, u64 key);

#endif /* _RDMA_CORE_RESTRACK_REPEAT_H_ */
