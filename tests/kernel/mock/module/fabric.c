// SPDX-License-Identifier: GPL-2.0
/*
 * What only an adapter does to a QP. Each device has a directory with:
 *
 *	infiniband	while this is 1 its port is an InfiniBand one, whose first
 *			GID is no IP address, and every modify succeeds
 *	event		write a QP number times 256 plus an enum ib_event_type, and
 *			that QP gets the event in a hard interrupt
 *	completion	the same with an enum ib_wc_status, which is reported as mlx5
 *			does when it polls an error: under the CQ's lock
 *	lost_modifies	this many modifies succeed and do nothing, as on bnxt_re when
 *			two of them race; the number is shared by all devices
 */
#include <linux/irq_work.h>
#include <rdma/ib_cache.h>
#include <rdma/restrack_qp.h>

#include "mock.h"

static atomic_t lost_modifies;

static int modify_qp(struct ib_qp *qp, struct ib_qp_attr *attr, int mask, struct ib_udata *udata)
{
	if (rdma_protocol_ib(qp->device, 1) || atomic_dec_if_positive(&lost_modifies) >= 0)
		return 0;
	return rxe_ops->modify_qp(qp, attr, mask, udata);
}

static int infiniband_set(void *data, u64 on)
{
	struct ib_device *dev = data;
	struct ib_gid_attr *gid = (void *)rdma_get_gid_attr(dev, 1, 0);

	if (IS_ERR(gid))
		return PTR_ERR(gid);

	gid->gid_type = on ? IB_GID_TYPE_IB : IB_GID_TYPE_ROCE_UDP_ENCAP;
	rdma_put_gid_attr(gid);
	dev->port_data[1].immutable.core_cap_flags =
		on ? RDMA_CORE_PORT_IBA_IB : RDMA_CORE_PORT_IBA_ROCE_UDP_ENCAP;
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(infiniband_fops, NULL, infiniband_set, "%llu\n");

struct interrupt {
	struct irq_work work;
	struct ib_event event;
	enum ib_wc_status status;
};

static void deliver(struct irq_work *work)
{
	struct ib_event *event = &container_of(work, struct interrupt, work)->event;

	event->element.qp->event_handler(event, event->element.qp->qp_context);
}

static void poll_error(struct irq_work *work)
{
	struct interrupt *irq = container_of(work, struct interrupt, work);
	static DEFINE_SPINLOCK(cq_lock);

	guard(spinlock_irqsave)(&cq_lock);
	rdma_restrack_qp_wr_failed(irq->event.element.qp, irq->status);
}

static int interrupt_qp(struct ib_device *dev, u64 value, void (*handler)(struct irq_work *work))
{
	/* Like an adapter's handler, this would be a thread with PREEMPT_RT */
	struct interrupt irq = { .work = IRQ_WORK_INIT(handler), .status = value & 0xff };
	struct rdma_restrack_entry *res;

	if (!value)
		return 0;

	res = rdma_restrack_get_byid(dev, RDMA_RESTRACK_QP, value >> 8);
	if (IS_ERR(res))
		return PTR_ERR(res);

	irq.event.device = dev;
	irq.event.event = value & 0xff;
	irq.event.element.qp = container_of(res, struct ib_qp, res);
	irq_work_queue(&irq.work);
	irq_work_sync(&irq.work);
	rdma_restrack_put(res);
	return 0;
}

static int event_set(void *dev, u64 value)
{
	return interrupt_qp(dev, value, deliver);
}
DEFINE_DEBUGFS_ATTRIBUTE(event_fops, NULL, event_set, "%llu\n");

static int completion_set(void *dev, u64 value)
{
	return interrupt_qp(dev, value, poll_error);
}
DEFINE_DEBUGFS_ATTRIBUTE(completion_fops, NULL, completion_set, "%llu\n");

void mock_fabric_attach(struct dentry *dir, struct ib_device *dev)
{
	dev->ops.modify_qp = modify_qp;
	debugfs_create_file_unsafe("infiniband", 0200, dir, dev, &infiniband_fops);
	debugfs_create_file_unsafe("event", 0200, dir, dev, &event_fops);
	debugfs_create_file_unsafe("completion", 0200, dir, dev, &completion_fops);
	debugfs_create_atomic_t("lost_modifies", 0600, dir, &lost_modifies);
}
