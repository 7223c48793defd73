/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * sysfs.h	Small files of sysfs and of the cgroups
 */
#ifndef _RDMA_TOOL_PROC_SYSFS_H_
#define _RDMA_TOOL_PROC_SYSFS_H_

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

#define SYSFS_RDMA "/sys/class/infiniband"

bool sysfs_read(char *buf, size_t size, const char *path, ...)
	__attribute__((format(printf, 3, 4)));
double sysfs_port_number(const char *dev, __u32 port, const char *name);

#endif /* _RDMA_TOOL_PROC_SYSFS_H_ */
