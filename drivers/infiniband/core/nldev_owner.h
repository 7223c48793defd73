/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef _RDMA_CORE_NLDEV_OWNER_H_
#define _RDMA_CORE_NLDEV_OWNER_H_

#include "nldev_res.h"

bool nldev_reader_capable(const struct sk_buff *request,
			  struct user_namespace *ns, int cap);
int nldev_put_owner(struct sk_buff *msg, const struct nldev_res_query *q,
		    const struct rdma_restrack_entry *res);
int nldev_put_owner_job(struct sk_buff *msg, const struct nldev_res_query *q,
			const struct rdma_restrack_entry *res, u64 cgroup_id);

#endif /* _RDMA_CORE_NLDEV_OWNER_H_ */
