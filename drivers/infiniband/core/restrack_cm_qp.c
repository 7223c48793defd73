// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The link between a cm_id and its QP.
 *
 * Neither has a pointer to the other. Most users destroy their QP without
 * telling the CM, and the QP's number can be reused at once. So a cm_id keeps
 * the number together with the serial of the QP's entry.
 */

#include <linux/cred.h>
#include <rdma/rdma_cm.h>

#include "restrack_cm_record.h"
#include "restrack_event.h"
#include "restrack_owner.h"

static struct xarray *qp_table(struct ib_device *dev)
{
	return &dev->res[RDMA_RESTRACK_QP].xa;
}

/* Return a value that distinguishes this QP from others with its number. Never 0. */
static u32 serial_of(const struct rdma_restrack_entry *res)
{
	return lower_32_bits(res->serial) | BIT(31);
}

/* Return the QP of a cm_id, if it still exists. The caller holds the lock of @xa. */
static struct ib_qp *find_qp(struct xarray *xa, const struct rdma_restrack_cm *cm)
{
	struct rdma_restrack_entry *res = xa_load(xa, READ_ONCE(cm->qp_num));

	if (!res || serial_of(res) != READ_ONCE(cm->qp_serial))
		return NULL;
	return container_of(res, struct ib_qp, res);
}

/* Notify the QP of @id, if it has one, of a change of the cm_id. May sleep. */
void rdma_restrack_cm_notify_qp(struct rdma_cm_id *id, enum rdma_restrack_qp_cm_event event)
{
	struct rdma_id_private *id_priv = to_priv(id);
	struct ib_device *dev;
	struct xarray *xa;
	struct ib_qp *qp;

	if (!READ_ONCE(id_priv->res_cm.qp_serial))
		return;

	/*
	 * The mutex keeps a concurrent destroy of the cm_id from releasing the
	 * device.
	 */
	guard(mutex)(&id_priv->res_mutex);
	dev = id_priv->res_cm.dev;
	if (!dev)
		return;

	if (event == RESTRACK_QP_IW_ESTABLISHED && !rdma_protocol_iwarp(dev, id->port_num))
		return;
	xa = qp_table(dev);
	xa_lock(xa);
	qp = find_qp(xa, &id_priv->res_cm);
	if (qp)
		rdma_restrack_qp_handle_cm_event(qp, event, id_priv->res.id, &id->route.addr);
	xa_unlock(xa);
}

static void share_label(struct ib_qp *qp, const struct rdma_restrack_cm *cm)
{
	if (rdma_restrack_label_copy(&qp->res.qp->label, &cm->label))
		rdma_restrack_changed(qp->device, &qp->res);
}

/* Pass a new label of @id on to its QP, if it has one. May sleep. */
void rdma_restrack_cm_label_qp(struct rdma_cm_id *id)
{
	struct rdma_id_private *id_priv = to_priv(id);
	struct xarray *xa;
	struct ib_qp *qp;

	guard(mutex)(&id_priv->res_mutex);
	if (!id_priv->res_cm.dev)
		return;

	xa = qp_table(id_priv->res_cm.dev);
	xa_lock(xa);
	qp = find_qp(xa, &id_priv->res_cm);
	if (qp && rdma_is_kernel_res(&qp->res))
		share_label(qp, &id_priv->res_cm);
	xa_unlock(xa);
}

/* Record that the connection has ended, as the cause of a later error of the QP. */
void rdma_restrack_cm_end_qp(struct rdma_cm_id *id)
{
	/* A UD QP can serve many cm_ids, and outlives each of them */
	if (id->qp_type != IB_QPT_UD)
		rdma_restrack_cm_notify_qp(id, RESTRACK_QP_ENDED);
}
EXPORT_SYMBOL(rdma_restrack_cm_end_qp);

/*
 * May the cm_id @id be linked to @qp? A process can pass any QP number to the
 * CM, and must not be able to change the row of another user's QP.
 */
static bool may_link(const struct rdma_restrack_entry *id,
		     const struct rdma_restrack_entry *qp)
{
	if (rdma_is_kernel_res(id) || rdma_is_kernel_res(qp))
		return rdma_is_kernel_res(id) == rdma_is_kernel_res(qp);
	return rdma_restrack_owner_tgid(qp) == task_tgid(current) ||
	       uid_eq(rdma_restrack_owner_cred(qp)->euid, current_euid());
}

/* Link @id to the QP @qp_num, and unlink it from any previous QP. */
void rdma_restrack_cm_set_qp(struct rdma_cm_id *id, u32 qp_num)
{
	struct rdma_id_private *id_priv = to_priv(id);
	struct xarray *xa = qp_table(id->device);
	struct rdma_restrack_entry *res;

	rdma_restrack_cm_notify_qp(id, RESTRACK_QP_UNLINKED);

	xa_lock(xa);
	res = xa_load(xa, qp_num);
	WRITE_ONCE(id_priv->res_cm.qp_num, qp_num);
	WRITE_ONCE(id_priv->res_cm.qp_serial, res ? serial_of(res) : 0);
	if (res && may_link(&id_priv->res, res)) {
		struct ib_qp *qp = container_of(res, struct ib_qp, res);

		rdma_restrack_qp_handle_cm_event(qp, RESTRACK_QP_LINKED, id_priv->res.id,
						 &id->route.addr);
		share_label(qp, &id_priv->res_cm);
	}
	xa_unlock(xa);
}
EXPORT_SYMBOL(rdma_restrack_cm_set_qp);

/**
 * rdma_restrack_cm_qp() - look up the QP of a cm_id
 * @id: the cm_id, which has a device; the caller holds its res_mutex
 * @info: filled in if the QP is found, unless NULL
 *
 * Return: the number of the QP, or 0 if the QP has been destroyed. A number
 * that never belonged to a tracked QP is returned as the user gave it.
 */
u32 rdma_restrack_cm_qp(const struct rdma_cm_id *id, struct rdma_restrack_cm_qp *info)
{
	const struct rdma_id_private *id_priv = to_priv(id);
	struct xarray *xa = qp_table(id_priv->res_cm.dev);
	u32 qp_num = READ_ONCE(id_priv->qp_num);
	struct ib_qp *qp;

	if (!READ_ONCE(id_priv->res_cm.qp_serial))
		return qp_num;

	xa_lock(xa);
	qp = find_qp(xa, &id_priv->res_cm);
	if (qp && info)
		*info = (struct rdma_restrack_cm_qp) {
			.ctxn = qp->res.ctxn,
			/* One byte, which needs no lock */
			.state = data_race(qp->res.qp->status.state),
			.has_ctx = qp->res.has_ctx,
			.has_state = true,
		};
	xa_unlock(xa);
	return qp ? qp_num : 0;
}

/* Return the status of the QP that is linked to @id, or zeros. May sleep. */
static struct rdma_restrack_qp_status linked_status(struct rdma_cm_id *id)
{
	struct rdma_id_private *id_priv = to_priv(id);
	struct rdma_restrack_qp_status status = {};
	struct xarray *xa;
	struct ib_qp *qp;

	guard(mutex)(&id_priv->res_mutex);
	if (!id_priv->res_cm.dev)
		return status;

	xa = qp_table(id_priv->res_cm.dev);
	xa_lock(xa);
	qp = find_qp(xa, &id_priv->res_cm);
	if (qp)
		rdma_restrack_qp_read(qp, &status);
	xa_unlock(xa);

	if (!(status.has & RESTRACK_QP_CM_IDN) || status.cm_idn != id_priv->res.id)
		memset(&status, 0, sizeof(status));
	return status;
}

/* Had the peer stopped acknowledging the data of the QP of @id? May sleep. */
bool rdma_restrack_cm_peer_silent(struct rdma_cm_id *id)
{
	struct rdma_restrack_qp_status status = linked_status(id);

	return status.unacked || status.cause == RDMA_NL_QP_CAUSE_RETRY_EXCEEDED ||
	       status.cause == RDMA_NL_QP_CAUSE_PORT_DOWN;
}

/* Has the QP of @id failed, and not merely been closed? May sleep. */
bool rdma_restrack_cm_qp_failed(struct rdma_cm_id *id)
{
	u8 cause = linked_status(id).cause;

	return cause && cause != RDMA_NL_QP_CAUSE_MODIFY && cause != RDMA_NL_QP_CAUSE_CM;
}

/*
 * Return the QP of @id with a reference on its entry, or NULL. A process can
 * pass any QP number to the CM, so the QP must be linked to @id in turn.
 */
struct ib_qp *rdma_restrack_cm_get_qp(struct rdma_cm_id *id)
{
	struct xarray *xa = qp_table(id->device);
	struct rdma_restrack_qp_status status;
	struct ib_qp *qp;

	xa_lock(xa);
	qp = find_qp(xa, &to_priv(id)->res_cm);
	if (qp)
		rdma_restrack_qp_read(qp, &status);
	if (qp && (!(status.has & RESTRACK_QP_CM_IDN) || status.cm_idn != to_priv(id)->res.id ||
		   !rdma_restrack_get(&qp->res)))
		qp = NULL;
	xa_unlock(xa);
	return qp;
}
EXPORT_SYMBOL(rdma_restrack_cm_get_qp);
