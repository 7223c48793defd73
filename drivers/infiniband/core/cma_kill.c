// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Breaking the connection of a cm_id on behalf of an administrator.
 *
 * rdma_disconnect() cannot serve. It follows id->qp, which dangles while some
 * users tear down, it ignores the QP of a user cm_id, and on iWARP it can wait
 * for a handler. No CM event is made up either: the real one follows.
 */

#include <linux/netlink.h>
#include <rdma/ib_cm.h>

#include "restrack_cm_record.h"
#include "restrack_kill.h"

/* In the other states the cm_id may have no device, or be about to lose it. */
static bool can_have_qp(struct rdma_id_private *id_priv)
{
	enum rdma_cm_state state = READ_ONCE(id_priv->state);

	return state == RDMA_CM_ROUTE_RESOLVED || state == RDMA_CM_CONNECT ||
	       state == RDMA_CM_DISCONNECT;
}

static bool is_established(struct rdma_id_private *id_priv)
{
	return READ_ONCE(id_priv->state) == RDMA_CM_CONNECT && id_priv->id.qp_type != IB_QPT_UD &&
	       rdma_restrack_cm_phase(&id_priv->id).phase == RDMA_NL_CM_PHASE_ESTABLISHED;
}

static int break_connection(struct rdma_id_private *id_priv, struct ib_qp *qp,
			    struct netlink_ext_ack *extack)
{
	struct rdma_cm_id *id = &id_priv->id;
	int err;

	rdma_restrack_cm_set_killed(id, true);
	err = rdma_restrack_qp_break(qp, extack);
	if (err) {
		rdma_restrack_cm_set_killed(id, false);
		return err;
	}

	/*
	 * An iWARP driver has dropped the TCP connection along with the QP. A DREQ
	 * fails if an end has been quicker, but also if the source GID has gone,
	 * and then no CM event will come.
	 */
	if (rdma_cap_ib_cm(id->device, id->port_num) &&
	    ib_send_cm_dreq(id_priv->cm_id.ib, NULL, 0))
		rdma_restrack_qp_tell_owner(qp);
	rdma_restrack_cm_step(id, RESTRACK_CM_DISCONNECT);
	return 0;
}

/*
 * The caller holds the restrack entry of @id_priv, and no QP: a handler can be
 * destroying the QP. Unless @qp_serial is 0, it names the QP that is meant.
 */
int cma_kill(struct rdma_id_private *id_priv, u64 qp_serial, struct netlink_ext_ack *extack)
{
	struct ib_qp *qp;
	bool is_meant;
	int err;

	/* This keeps out events, a destroy, and the removal of the device */
	if (mutex_lock_killable(&id_priv->handler_mutex))
		return -EINTR;

	qp = can_have_qp(id_priv) ? rdma_restrack_cm_get_qp(&id_priv->id) : NULL;
	is_meant = qp && (!qp_serial || qp->res.serial == qp_serial);
	err = -ENOTCONN;
	if (is_meant && is_established(id_priv)) {
		err = break_connection(id_priv, qp, extack);
	} else if (is_meant && qp_serial && !rdma_is_kernel_res(&qp->res)) {
		/* A program moves its QP itself, which can go on working without the CM */
		err = rdma_restrack_qp_kill(qp, extack);
	} else if (!qp_serial && is_established(id_priv)) {
		NL_SET_ERR_MSG(extack, "The connection has no QP that is known to be its own");
		err = -ENODATA;
	} else {
		NL_SET_ERR_MSG(extack, "The connection is not established");
	}

	if (qp)
		rdma_restrack_put(&qp->res);
	mutex_unlock(&id_priv->handler_mutex);
	return err;
}
