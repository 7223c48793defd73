// SPDX-License-Identifier: GPL-2.0
/*
 * What an adapter or its subnet says about a port. Each device has:
 *
 *	port_event	write an enum ib_event_type, and port 1 gets that event in
 *			a hard interrupt
 *	max_pd		unless 0, how many PDs the device has room for
 *	max_ah		unless 0, the limit of address handles that the device reports.
 *			It then refuses each new one
 *	path_query	write a cm_id's number times 256 plus an errno, and a path
 *			query of that cm_id fails as in sa_query.c
 *	join_query	the same for a join
 */
#include <linux/irq_work.h>

#include "mock.h"
#include "core/restrack.h"
#include "core/restrack_cm_record.h"

struct interrupt {
	struct irq_work work;
	struct ib_event event;
};

static void dispatch(struct irq_work *work)
{
	ib_dispatch_event(&container_of(work, struct interrupt, work)->event);
}

static int port_event_set(void *dev, u64 type)
{
	struct interrupt irq = {
		.work = IRQ_WORK_INIT(dispatch),
		.event = { .device = dev, .element.port_num = 1, .event = type },
	};

	if (!type)
		return 0;

	irq_work_queue(&irq.work);
	irq_work_sync(&irq.work);
	flush_workqueue(ib_wq);
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(port_event_fops, NULL, port_event_set, "%llu\n");

static u32 max_pd;

static int alloc_pd(struct ib_pd *pd, struct ib_udata *udata)
{
	u32 max = READ_ONCE(max_pd);

	if (max && atomic_read(&pd->device->res[RDMA_RESTRACK_PD].count[0]) >= max)
		return -ENOMEM;
	return rxe_ops->alloc_pd(pd, udata);
}

static int max_pd_set(void *data, u64 max)
{
	struct ib_device *dev = data;

	WRITE_ONCE(max_pd, max);
	dev->attrs.max_pd = max ?: INT_MAX;
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(max_pd_fops, NULL, max_pd_set, "%llu\n");

static bool refuse_ahs;

static int create_user_ah(struct ib_ah *ah, struct rdma_ah_init_attr *attr, struct ib_udata *udata)
{
	return READ_ONCE(refuse_ahs) ? -ENOMEM : rxe_ops->create_user_ah(ah, attr, udata);
}

static int max_ah_set(void *data, u64 max)
{
	struct ib_device *dev = data;

	WRITE_ONCE(refuse_ahs, max);
	dev->attrs.max_ah = max ?: INT_MAX;
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(max_ah_fops, NULL, max_ah_set, "%llu\n");

/* The test keeps the cm_id alive. */
static struct rdma_cm_id *find_id(u64 value)
{
	struct rdma_restrack_entry *res = value ? xa_load(&mock_cm_table()->xa, value >> 8) : NULL;

	return res ? &res_to_id(res)->id : NULL;
}

/* Without a subnet manager the query fails at once, and otherwise in its callback. */
static int path_query_set(void *dev, u64 value)
{
	struct rdma_cm_id *id = find_id(value);
	int err = -(value & 0xff);

	if (!id)
		return value ? -ENOENT : 0;

	rdma_restrack_cm_step(id, RESTRACK_CM_RESOLVE);
	if (err == -EAGAIN)
		rdma_restrack_cm_step_failed(id, RESTRACK_CM_RESOLVE, err);
	else
		rdma_restrack_cm_advance(id, RDMA_CM_EVENT_ROUTE_ERROR, err);
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(path_query_fops, NULL, path_query_set, "%llu\n");

static int join_query_set(void *dev, u64 value)
{
	struct sockaddr_in group = { AF_INET, 0, { htonl(INADDR_ALLHOSTS_GROUP) } };
	struct rdma_cm_id *id = find_id(value);

	if (!id)
		return value ? -ENOENT : 0;

	rdma_restrack_cm_join_failed(id, (struct sockaddr *)&group, -(value & 0xff));
	return 0;
}
DEFINE_DEBUGFS_ATTRIBUTE(join_query_fops, NULL, join_query_set, "%llu\n");

void mock_port_attach(struct dentry *dir, struct ib_device *dev)
{
	debugfs_create_file_unsafe("port_event", 0200, dir, dev, &port_event_fops);
	if (dev->ops.driver_id != RDMA_DRIVER_RXE)
		return;

	dev->ops.alloc_pd = alloc_pd;
	dev->ops.create_user_ah = create_user_ah;
	debugfs_create_file_unsafe("max_pd", 0200, dir, dev, &max_pd_fops);
	debugfs_create_file_unsafe("max_ah", 0200, dir, dev, &max_ah_fops);
	debugfs_create_file_unsafe("path_query", 0200, dir, dev, &path_query_fops);
	debugfs_create_file_unsafe("join_query", 0200, dir, dev, &join_query_fops);
}
