/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * saved.h	Snapshots, and the log of findings
 *
 * Reading them needs json-c, which is optional.
 */
#ifndef _RDMA_TOOL_SAVED_SAVED_H_
#define _RDMA_TOOL_SAVED_SAVED_H_

#include "check/check.h"

void saved_print_port(struct rd *rd, const struct dev_map *dev, __u32 port);

#ifdef HAVE_JSON_C

int log_read(struct check *check, const char *path, __u64 since);
int snapshots_open(struct rd *rd, const char *path);
int snapshots_close(struct rd *rd);
int snapshots_check(struct check *check);

#else

static inline int saved_unsupported(void)
{
	pr_err("Error: This rdma was built without json-c, and cannot read JSON.\n");
	return -EOPNOTSUPP;
}

#define log_read(...) saved_unsupported()
#define snapshots_open(...) saved_unsupported()
#define snapshots_close(...) saved_unsupported()
#define snapshots_check(...) saved_unsupported()

#endif

#endif /* _RDMA_TOOL_SAVED_SAVED_H_ */
