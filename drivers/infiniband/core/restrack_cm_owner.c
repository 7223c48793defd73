// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * A cm_id is the one object that can change its owner. That happens with both
 * the id's res_mutex and the table's lock held, so either is enough to read it.
 */

#include <rdma/rdma_cm.h>

#include "core_priv.h"
#include "cma_priv.h"

/**
 * rdma_restrack_cm_claim() - make the calling process the owner of a cm_id
 * @id_priv: a user cm_id
 */
void rdma_restrack_cm_claim(struct rdma_id_private *id_priv)
{
	mutex_lock(&id_priv->res_mutex);
	xa_lock(&rdma_restrack_cm_ids.xa);
	rdma_restrack_set_owner(&id_priv->res);
	id_priv->res_cgroup_id = rdma_restrack_current_cgroup();
	xa_unlock(&rdma_restrack_cm_ids.xa);
	mutex_unlock(&id_priv->res_mutex);
}
EXPORT_SYMBOL(rdma_restrack_cm_claim);

/**
 * rdma_restrack_cm_inherit() - give a cm_id the owner of its listener
 * @id_priv: the cm_id
 * @parent: the listener
 */
void rdma_restrack_cm_inherit(struct rdma_id_private *id_priv,
			      const struct rdma_id_private *parent)
{
	mutex_lock(&id_priv->res_mutex);
	xa_lock(&rdma_restrack_cm_ids.xa);
	rdma_restrack_put_owner(&id_priv->res);
	rdma_restrack_parent_name(&id_priv->res, &parent->res);
	id_priv->res_cgroup_id = parent->res_cgroup_id;
	xa_unlock(&rdma_restrack_cm_ids.xa);
	mutex_unlock(&id_priv->res_mutex);
}
EXPORT_SYMBOL(rdma_restrack_cm_inherit);
