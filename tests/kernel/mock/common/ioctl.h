/* SPDX-License-Identifier: GPL-2.0 */
/* Calls of uverbs that rxe's provider cannot make. */
#ifndef MOCK_IOCTL_H
#define MOCK_IOCTL_H

#include <infiniband/verbs.h>
#include <rdma/ib_user_ioctl_cmds.h>
#include <rdma/rdma_user_ioctl_cmds.h>

#define HANDLE(id, handle) { .attr_id = UVERBS_ATTR_##id, .data = (handle) }
#define IN(id, type, value) { .attr_id = UVERBS_ATTR_##id, .len = sizeof(type), .data = (value) }
#define OUT(id, var) { .attr_id = UVERBS_ATTR_##id, .len = sizeof(var), .data = (uintptr_t)&(var) }

/* Returns the first attribute, where the kernel leaves the handle of a new object, or -errno. */
int64_t try_invoke(struct ibv_context *ctx, uint16_t object, uint16_t method,
		   const struct ib_uverbs_attr *attrs, size_t count);
int64_t try_reg_dmabuf(struct ibv_pd *pd, uint64_t length, uint32_t fd);

#endif
