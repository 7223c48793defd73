/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * limits.h	How near a process is to its limits
 */
#ifndef _RDMA_TOOL_PROC_LIMITS_H_
#define _RDMA_TOOL_PROC_LIMITS_H_

#include <stdbool.h>
#include <linux/types.h>

struct limit {
	__u64 used, max;
};

bool limit_of_memlock(__u32 pid, struct limit *limit);
bool limit_of_cgroup(const char *cgroup, const char *dev, const char *key,
		     struct limit *limit);

#endif /* _RDMA_TOOL_PROC_LIMITS_H_ */
