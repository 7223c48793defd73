// SPDX-License-Identifier: GPL-2.0
/*
 * What particular drivers do.
 *
 *	qp_num			unless 0, the number of every new QP, as on mana
 *	qp_type			unless 0, its type, as of mlx5's UMR QP
 *	no_devx			if 1, a context is refused as one with DEVX is by an mlx5
 *				adapter that lacks it
 *	qp_closed/		blocks siw's close of a connection, once that has been done
 *	DEVICE/driver_id	unless 0, the driver that the device passes for; siw has
 *				this control too
 */
#include "mock.h"

const struct uapi_definition *mock_driver_def;
EXPORT_SYMBOL(mock_driver_def);

static u32 qp_num, qp_type, no_devx;
static int (*siw_modify_qp)(struct ib_qp *qp, struct ib_qp_attr *attr, int mask,
			    struct ib_udata *udata);

static int alloc_ucontext(struct ib_ucontext *ctx, struct ib_udata *udata)
{
	if (READ_ONCE(no_devx)) {
		rdma_restrack_note_probe();
		return -EINVAL;
	}
	return mock_fault(MOCK_ALLOC_UCONTEXT, 0) ?: rxe_ops->alloc_ucontext(ctx, udata);
}

/* The iWARP CM closes a connection by moving its QP to SQD. */
static int modify_iwarp_qp(struct ib_qp *qp, struct ib_qp_attr *attr, int mask,
			   struct ib_udata *udata)
{
	int err = siw_modify_qp(qp, attr, mask, udata);

	if (!err && mask & IB_QP_STATE && attr->qp_state == IB_QPS_SQD)
		return mock_fault(MOCK_QP_CLOSED, qp->qp_num);
	return err;
}

static int create_qp(struct ib_qp *qp, struct ib_qp_init_attr *attr, struct ib_udata *udata)
{
	int err;

	if (qp->qp_type == IB_QPT_XRC_TGT)
		return mock_create_target_qp(qp);

	err = rxe_ops->create_qp(qp, attr, udata);
	if (!err) {
		qp->qp_num = READ_ONCE(qp_num) ?: qp->qp_num;
		qp->qp_type = READ_ONCE(qp_type) ?: qp->qp_type;
	}
	return err;
}

static int driver_id_set(void *data, u64 id)
{
	struct ib_device *dev = data;

	dev->ops.driver_id = id ?: rdma_protocol_iwarp(dev, 1) ? RDMA_DRIVER_SIW : RDMA_DRIVER_RXE;
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(driver_id_fops, NULL, driver_id_set, "%llu\n");

void mock_vendor_attach(struct dentry *dir, struct ib_device *dev)
{
	if (dev->ops.driver_id == RDMA_DRIVER_RXE) {
		dev->ops.create_qp = create_qp;
		dev->ops.alloc_ucontext = alloc_ucontext;
		dev->driver_def = mock_driver_def;
	} else if (dev->ops.modify_qp != modify_iwarp_qp) {
		siw_modify_qp = dev->ops.modify_qp;
		dev->ops.modify_qp = modify_iwarp_qp;
	}
	debugfs_create_file_unsafe("driver_id", 0200, dir, dev, &driver_id_fops);
}

void mock_vendor_init(struct dentry *dir)
{
	debugfs_create_u32("qp_num", 0600, dir, &qp_num);
	debugfs_create_u32("qp_type", 0600, dir, &qp_type);
	debugfs_create_u32("no_devx", 0600, dir, &no_devx);
}
