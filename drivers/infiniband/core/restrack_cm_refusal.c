// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Recording the last call that was refused on each cm_id.
 *
 * This is kept apart from the phase. A refused call often leaves the cm_id as
 * it was, and a stray one must not hide the phase of a working connection.
 */

#include <linux/slab.h>
#include <rdma/ib_addr.h>

#include "restrack.h"
#include "restrack_cm_record.h"
#include "restrack_event.h"

static void copy_addr(struct sockaddr_storage *to, const void *from)
{
	struct sockaddr_in *in = (struct sockaddr_in *)to;

	memset(to, 0, sizeof(*to));
	if (from)
		memcpy(to, from, rdma_addr_size(from));

	/* A kernel user can leave these uninitialized */
	if (to->ss_family == AF_INET)
		memset(in->sin_zero, 0, sizeof(in->sin_zero));
	else if (to->ss_family == AF_INET6)
		((struct sockaddr_in6 *)to)->sin6_flowinfo = 0;
}

static void record(struct rdma_cm_id *id, u8 call, u8 reason, const struct sockaddr *src,
		   const struct sockaddr *dst, int err)
{
	struct rdma_id_private *id_priv = to_priv(id);
	struct rdma_restrack_cm *cm = &id_priv->res_cm;
	/* The CM can be resolving an address meanwhile, as for a row */
	struct sockaddr_storage own_src = data_race(id->route.addr.src_addr);
	struct sockaddr_storage own_dst = data_race(id->route.addr.dst_addr); /* as above */
	u8 role = READ_ONCE(cm->role);

	/* The failure of a wildcard listener on one device is reported for that listener */
	if (id_priv->internal_id)
		return;

	if ((!src || !src->sa_family) && READ_ONCE(id_priv->state) != RDMA_CM_IDLE)
		src = (struct sockaddr *)&own_src;
	if (!dst && (role == RDMA_NL_CM_ROLE_ACTIVE || role == RDMA_NL_CM_ROLE_PASSIVE))
		dst = (struct sockaddr *)&own_dst;

	scoped_guard(mutex, &id_priv->res_mutex) {
		cm->refusal = cm->refusal ?: kzalloc_obj(*cm->refusal, GFP_KERNEL);
		if (!cm->refusal)
			return;

		copy_addr(&cm->refusal->src, src);
		copy_addr(&cm->refusal->dst, dst);
		cm->refusal->count++;
		cm->refusal->err = -err;
		cm->refusal->call = call;
		cm->refusal->reason = reason;
	}
	if (rdma_restrack_events_enabled() && id_priv->res.valid)
		rdma_restrack_cm_notify(&id_priv->res, RDMA_NL_RES_EVENT_FAILURE, NULL);
}

/**
 * rdma_restrack_cm_refused() - record a refused call, and report the event
 * @id: the cm_id, whose state has been restored
 * @call: the call
 * @src: the local address that was asked for, or NULL for the cm_id's own
 * @dst: the same for the peer
 * @err: the negative errno of the call
 *
 * Return: @err.
 */
int rdma_restrack_cm_refused(struct rdma_cm_id *id, enum rdma_nl_cm_call call,
			     const struct sockaddr *src, const struct sockaddr *dst, int err)
{
	record(id, call, rdma_restrack_cm_call_reason(id, err), src, dst, err);
	return err;
}
EXPORT_SYMBOL(rdma_restrack_cm_refused);

/* A join on InfiniBand has failed later, with the @status of its query. */
void rdma_restrack_cm_join_failed(struct rdma_cm_id *id, const struct sockaddr *group,
				  int status)
{
	/* sa_query.c turns each error in the administrator's answer into EINVAL */
	u8 reason = status == -EINVAL ? RDMA_NL_CM_REASON_JOIN_REFUSED :
					rdma_restrack_cm_call_reason(id, status);

	/* ENETRESET ends a membership, whose join had succeeded */
	if (status != -ENETRESET)
		record(id, RDMA_NL_CM_CALL_JOIN, reason, NULL, group, status);
}
EXPORT_SYMBOL(rdma_restrack_cm_join_failed);
