/* SPDX-License-Identifier: GPL-2.0 */
/* Rows with RDMA_NLDEV_ATTR_RES_DIAG, and QPs that are connected without the CM. */
#ifndef RESTRACK_DIAG_H
#define RESTRACK_DIAG_H

#include "cm.h"
#include "objects.h"

#define DIAG ((struct res_arg){ ATTR(RES_DIAG), 0 })
#define PROGRESS ((struct res_arg){ ATTR(RES_PROGRESS), 0 })
#define NO_QUERY ((struct res_arg){ ATTR(RES_NO_QUERY), 0 })

/* From a fresh dump. Dies unless a lookup gives the same attributes. */
const struct res_row *diag_row(const struct softdev *dev, enum res_table table, uint32_t id);
const struct res_row *diag_cm_row(const struct softdev *dev, struct rdma_cm_id *id);

/* An address attribute without its port, or "(absent)". Allocated. */
char *row_host(const struct res_row *row, uint16_t type);

/* A count in the row's RDMA_NLDEV_ATTR_RES_SUMMARY, or ABSENT. */
int64_t row_count(const struct res_row *row, const char *name);

/* Enters a new cgroup with a limit such as "hca_object=2". NULL if there is no controller. */
const char *enter_rdma_cgroup(const struct softdev *dev, const char *limit);

/* Attributes for qp_connect(): a path from and to the device's address @ip. */
struct ibv_qp_attr qp_path(struct ibv_context *ctx, const char *ip, uint32_t dest_qpn);

/* What a modify from INIT to RTR needs */
#define RTR_MASK (IBV_QP_STATE | IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN | \
		  IBV_QP_MIN_RNR_TIMER | IBV_QP_MAX_DEST_RD_ATOMIC)
/* And from there to RTS */
#define RTS_MASK (IBV_QP_STATE | IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | \
		  IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC)

/* Takes @qp from RESET to RTS. */
void qp_connect(struct ibv_qp *qp, struct ibv_qp_attr attr);
void qp_move(struct ibv_qp *qp, enum ibv_qp_state state);

/* Makes an ioctl on the context behind @fd, as any verb would. It changes nothing. */
void context_use(int fd);

#endif
