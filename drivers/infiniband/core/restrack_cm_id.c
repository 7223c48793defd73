// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * A cm_id can spend much or all of its life without a device. So all cm_ids
 * are in one table, which gives each its id once, and the device is only a
 * property of the entry.
 *
 * res_dev changes with both the id's res_mutex and the table's lock held. Either
 * one keeps that device from going away.
 */

#include <rdma/rdma_cm.h>

#include "core_priv.h"
#include "cma_priv.h"

struct rdma_restrack_root rdma_restrack_cm_ids = {
	.xa = XARRAY_INIT(rdma_restrack_cm_ids.xa, XA_FLAGS_ALLOC),
	.settled = __WAIT_QUEUE_HEAD_INITIALIZER(rdma_restrack_cm_ids.settled),
};

static struct net *id_net(const struct rdma_id_private *id_priv)
{
	return id_priv->id.route.addr.dev_addr.net;
}

static void set_device(struct rdma_id_private *id_priv, struct ib_device *dev)
{
	mutex_lock(&id_priv->res_mutex);
	xa_lock(&rdma_restrack_cm_ids.xa);
	id_priv->res_dev = dev;
	xa_unlock(&rdma_restrack_cm_ids.xa);
	mutex_unlock(&id_priv->res_mutex);
}

/**
 * rdma_restrack_cm_attach() - list a cm_id on the device that it has acquired
 * @id_priv: the cm_id
 *
 * The ids that the CM makes for a listener enter the table here, as they are
 * not complete before.
 */
void rdma_restrack_cm_attach(struct rdma_id_private *id_priv)
{
	rdma_restrack_cm_net_inc(id_priv->id.device, id_net(id_priv));
	set_device(id_priv, id_priv->id.device);
	if (!id_priv->res.valid)
		rdma_restrack_add(&id_priv->res);
}
EXPORT_SYMBOL(rdma_restrack_cm_attach);

/**
 * rdma_restrack_cm_detach() - stop listing a cm_id on its device, if it is
 * @id_priv: the cm_id, which still holds the device
 */
void rdma_restrack_cm_detach(struct rdma_id_private *id_priv)
{
	struct ib_device *dev = id_priv->res_dev;

	if (!dev)
		return;

	set_device(id_priv, NULL);
	rdma_restrack_cm_net_dec(dev, id_net(id_priv));
}
EXPORT_SYMBOL(rdma_restrack_cm_detach);

/*
 * The device to show a cm_id on, or NULL. Wildcard listeners and loopback
 * connections are attached with no regard to the exclusive netns mode.
 */
struct ib_device *rdma_restrack_cm_device(const struct rdma_id_private *id_priv)
{
	struct ib_device *dev = id_priv->res_dev;

	return dev && rdma_dev_access_netns(dev, id_net(id_priv)) ? dev : NULL;
}
