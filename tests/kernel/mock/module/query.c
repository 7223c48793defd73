// SPDX-License-Identifier: GPL-2.0
/*
 * What the core asks of a driver while it writes a row.
 *
 *	privileged_rows	how many CQ and cm_id rows came after a capability check
 *			that the reader passed since the row before
 *	failed_qp	a query of the QP with this number says ERR, as on mlx5 when a
 *			user QP has run out of retries
 */
#include <linux/sched.h>
#include <rdma/rdma_cm.h>

#include "mock.h"

static atomic_t privileged_rows;
static u32 failed_qp;

/* The lab's kernels have no audit and no tracing, but each pass sets this flag. */
static void note_privilege(void)
{
	if (current->flags & PF_SUPERPRIV)
		atomic_inc(&privileged_rows);
	current->flags &= ~PF_SUPERPRIV;
}

static int query_qp(struct ib_qp *qp, struct ib_qp_attr *attr, int mask,
		    struct ib_qp_init_attr *init)
{
	int err;

	if (qp->qp_type == IB_QPT_XRC_TGT)
		return 0;

	err = mock_fault(MOCK_QUERY_QP, qp->qp_num) ?: rxe_ops->query_qp(qp, attr, mask, init);
	if (qp->qp_num == READ_ONCE(failed_qp))
		attr->qp_state = IB_QPS_ERR;
	return err;
}

static int cq_row(struct sk_buff *msg, struct ib_cq *cq)
{
	note_privilege();
	return mock_fault(MOCK_CQ_ROW, cq->res.id);
}

static int raw_cq_row(struct sk_buff *msg, struct ib_cq *cq)
{
	return mock_fault(MOCK_CQ_ROW, cq->res.id) ?:
	       nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_RAW, cq->res.id);
}

/* A driver is not told the number of a cm_id. */
static int cm_id_row(struct sk_buff *msg, struct rdma_cm_id *id)
{
	note_privilege();
	return mock_fault(MOCK_CM_ID_ROW, 0);
}

void mock_query_attach(struct ib_device *dev)
{
	dev->ops.query_qp = query_qp;
	dev->ops.fill_res_cq_entry = cq_row;
	dev->ops.fill_res_cq_entry_raw = raw_cq_row;
	dev->ops.fill_res_cm_id_entry = cm_id_row;
}

void mock_query_init(struct dentry *dir)
{
	debugfs_create_atomic_t("privileged_rows", 0600, dir, &privileged_rows);
	debugfs_create_u32("failed_qp", 0600, dir, &failed_qp);
}
