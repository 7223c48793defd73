/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RDMA_MOCK_H
#define RDMA_MOCK_H

#include <linux/debugfs.h>
#include <linux/version.h>
#include <rdma/ib_verbs.h>

/* All that differs between the lab's two bases is behind this. */
#define MOCK_LINUX_7 (LINUX_VERSION_MAJOR >= 7)

/* The operations of rxe itself, which are the same on all of its devices. */
extern const struct ib_device_ops *rxe_ops;

/* The operations that a test can make fail or block. fault.c has their names. */
enum mock_op {
	MOCK_DESTROY_QP,
	MOCK_DESTROY_CQ,
	MOCK_DESTROY_SRQ,
	MOCK_DEREG_MR,
	MOCK_QUERY_QP,
	MOCK_CQ_ROW,
	MOCK_CM_ID_ROW,
	MOCK_ALLOC_UCONTEXT,
	MOCK_QP_CLOSED,
	MOCK_GSI_POST_RECV,
	MOCK_OPS
};

/* Call at the start of @op on the object @id. May sleep. Returns 0 or -errno. */
int mock_fault(enum mock_op op, u32 id);

/* These add the controls of their file to @dir. */
void mock_fault_init(struct dentry *dir);
void mock_query_init(struct dentry *dir);
void mock_counter_init(struct dentry *dir);
void mock_vendor_init(struct dentry *dir);
void mock_delay_init(struct dentry *dir);
void mock_ids_init(struct dentry *dir, struct ib_device *dev);

/* These give a new device the operations of their file. */
void mock_destroy_attach(struct ib_device *dev);
void mock_query_attach(struct ib_device *dev);
void mock_counter_attach(struct ib_device *dev);
void mock_memory_attach(struct ib_device *dev);
void mock_xrc_attach(struct ib_device *dev);
void mock_delay_attach(struct ib_device *dev);
void mock_fabric_attach(struct dentry *dir, struct ib_device *dev);
void mock_vendor_attach(struct dentry *dir, struct ib_device *dev);
void mock_port_attach(struct dentry *dir, struct ib_device *dev);

struct rdma_restrack_root *mock_cm_table(void);

int mock_create_target_qp(struct ib_qp *qp);

/* These free the driver's part of an object, whether rxe made it or we did. */
int mock_free_mr(struct ib_mr *mr, struct ib_udata *udata);
int mock_free_srq(struct ib_srq *srq, struct ib_udata *udata);

/* Objects of a driver's own type for new rxe devices; see devx.c. */
extern const struct uapi_definition *mock_driver_def;

/* Kernel objects whose destroy has failed; see leftover.c. */
void mock_leftover_add(struct ib_device *dev, enum rdma_restrack_type type, void *object);
void mock_leftover_reap(struct ib_device *dev);
bool mock_leftover_reaping(void);

#endif
