/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * What resource tracking uses, and Linux 6.1 lacks.
 */
#ifndef _RDMA_RESTRACK_COMPAT_H_
#define _RDMA_RESTRACK_COMPAT_H_

#include <linux/cleanup.h>
#include <linux/netlink.h>
#include <linux/slab.h>
#include <linux/string.h>

struct ib_srq;

#define system_dfl_wq system_unbound_wq

#define kzalloc_with_flags(object, flags, ...) kzalloc(sizeof(object), flags)
#define kzalloc_obj(object, ...) kzalloc_with_flags(object, ##__VA_ARGS__, GFP_KERNEL)

/* The size of an array may be left out. */
#define copy_with_size(copy, to, from, size, ...) (copy)(to, from, size)
#define strscpy(to, ...) copy_with_size(strscpy, to, __VA_ARGS__, sizeof(to))
#define strscpy_pad(to, ...) copy_with_size(strscpy_pad, to, __VA_ARGS__, sizeof(to))

#define NL_SET_ERR_MSG_WEAK(ack, text)			\
	do {						\
		if (ack && !(ack)->_msg)		\
			NL_SET_ERR_MSG(ack, text);	\
	} while (0)

/*
 * struct ib_device_ops has no fill_res_srq_entry, and must not grow. A driver puts
 * that function here instead, by its driver_id, for as long as it is loaded.
 */
#define RDMA_NL_SRQ_FILLERS 32
typedef int rdma_nl_srq_filler(struct sk_buff *msg, struct ib_srq *srq);
extern rdma_nl_srq_filler *rdma_nl_srq_fillers[RDMA_NL_SRQ_FILLERS];

#endif /* _RDMA_RESTRACK_COMPAT_H_ */
