// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "ioctl.h"
#include "lib/util.h"

int64_t try_invoke(struct ibv_context *ctx, uint16_t object, uint16_t method,
		   const struct ib_uverbs_attr *attrs, size_t count)
{
	size_t size = sizeof(struct ib_uverbs_ioctl_hdr) + count * sizeof(*attrs);
	struct ib_uverbs_ioctl_hdr *hdr = calloc(1, size);

	must(hdr);
	hdr->length = size;
	hdr->object_id = object;
	hdr->method_id = method;
	hdr->num_attrs = count;
	hdr->driver_id = RDMA_DRIVER_RXE;
	memcpy(hdr->attrs, attrs, count * sizeof(*attrs));
	if (ioctl(ctx->cmd_fd, RDMA_VERBS_IOCTL, hdr))
		return -errno;
	return hdr->attrs[0].data;
}

int64_t try_reg_dmabuf(struct ibv_pd *pd, uint64_t length, uint32_t fd)
{
	uint32_t key;
	const struct ib_uverbs_attr attrs[] = {
		HANDLE(REG_DMABUF_MR_HANDLE, 0),
		HANDLE(REG_DMABUF_MR_PD_HANDLE, pd->handle),
		IN(REG_DMABUF_MR_OFFSET, uint64_t, 8192),
		IN(REG_DMABUF_MR_LENGTH, uint64_t, length),
		IN(REG_DMABUF_MR_IOVA, uint64_t, 0x10000),
		IN(REG_DMABUF_MR_FD, uint32_t, fd),
		OUT(REG_DMABUF_MR_RESP_LKEY, key),
		OUT(REG_DMABUF_MR_RESP_RKEY, key),
	};

	return try_invoke(pd->context, UVERBS_OBJECT_MR, UVERBS_METHOD_REG_DMABUF_MR, attrs,
			  ARRAY_SIZE(attrs));
}
