/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Breaking one connection on behalf of an administrator.
 */
#ifndef _RDMA_CORE_RESTRACK_KILL_H_
#define _RDMA_CORE_RESTRACK_KILL_H_

struct ib_qp;
struct netlink_ext_ack;

int rdma_restrack_qp_break(struct ib_qp *qp, struct netlink_ext_ack *extack);
void rdma_restrack_qp_tell_owner(struct ib_qp *qp);
int rdma_restrack_qp_kill(struct ib_qp *qp, struct netlink_ext_ack *extack);

#endif /* _RDMA_CORE_RESTRACK_KILL_H_ */
