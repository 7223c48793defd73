/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Reading the record of a cm_id. These helpers need struct rdma_id_private,
 * which ucma must not see, so they are not in restrack_cm.h.
 */
#ifndef _RDMA_CORE_RESTRACK_CM_RECORD_H_
#define _RDMA_CORE_RESTRACK_CM_RECORD_H_

#include <rdma/rdma_cm.h>

#include "core_priv.h"
#include "cma_priv.h"
#include "restrack_cm.h"

#define to_priv(cm_id) container_of_const(cm_id, struct rdma_id_private, id)

/* The mask of the phases in which a connection, or an attempt at one, is over */
#define RESTRACK_CM_ENDED (BIT(RDMA_NL_CM_PHASE_CLOSED) | BIT(RDMA_NL_CM_PHASE_REJECTED) | \
			   BIT(RDMA_NL_CM_PHASE_FAILED))

static inline struct rdma_id_private *res_to_id(struct rdma_restrack_entry *res)
{
	return container_of(res, struct rdma_id_private, res);
}

static inline struct net *id_net(const struct rdma_cm_id *id)
{
	return id->route.addr.dev_addr.net;
}

/*
 * Return the device to show a cm_id on, or NULL. The CM attaches wildcard
 * listeners and loopback connections even to a device of another net namespace,
 * which must stay hidden in the exclusive netns mode.
 */
static inline struct ib_device *rdma_restrack_cm_device(const struct rdma_cm_id *id)
{
	struct ib_device *dev = to_priv(id)->res_cm.dev;

	if (!dev || ib_devices_shared_netns)
		return dev;
	return rdma_dev_access_netns(dev, id_net(id)) ? dev : NULL;
}

/*
 * May @net use the device of @id, if it has one? An administrator sees the cm_ids
 * of all namespaces, but may not use all devices. Call under the lock of the table.
 */
static inline bool rdma_restrack_cm_in_reach(const struct rdma_cm_id *id, const struct net *net)
{
	struct ib_device *dev = to_priv(id)->res_cm.dev;

	return !dev || rdma_dev_access_netns(dev, net);
}

/* Return an enum rdma_nl_cm_role, or 0. */
static inline u8 rdma_restrack_cm_role(const struct rdma_cm_id *id)
{
	return READ_ONCE(to_priv(id)->res_cm.role);
}

/* The caller holds the cm_id's res_mutex. */
static inline bool rdma_restrack_cm_has_refusal(const struct rdma_cm_id *id)
{
	return to_priv(id)->res_cm.refusal;
}

static inline struct rdma_restrack_cm_event
rdma_restrack_cm_last_event(const struct rdma_restrack_cm *cm)
{
	struct rdma_restrack_cm_event last;
	unsigned int seq;

	do {
		seq = read_seqbegin(&cm->lock);
		last = cm->last;
	} while (read_seqretry(&cm->lock, seq));
	return last;
}

/*
 * Many programs destroy their cm_id right after a disconnect, so a missing answer
 * counts only after about the time at which the CM sends its request again.
 */
#define RESTRACK_CM_ANSWER_TIME (4 * HZ)

/*
 * Turn @now, the last phase of a cm_id that is being destroyed, into its present
 * one. That phase began at @since, in jiffies. @close is a copy of cm->close.
 */
static inline void rdma_restrack_cm_destroying(const struct rdma_restrack_cm *cm,
					       struct rdma_restrack_cm_phase *now,
					       struct rdma_restrack_cm_close close,
					       unsigned long since)
{
	unsigned long end = READ_ONCE(cm->closing) ?: jiffies;
	bool waited = time_after_eq(end, since + RESTRACK_CM_ANSWER_TIME);

	if (now->phase == RDMA_NL_CM_PHASE_ESTABLISHED) {
		/* On iWARP the peer can have begun to close, with no change of phase yet */
		now->closed_by = close.side || close.reason ? close.side : RDMA_NL_CM_SIDE_LOCAL;
		now->reason = close.reason;
	} else if (now->phase == RDMA_NL_CM_PHASE_CONNECTING) {
		now->reason = RDMA_NL_CM_REASON_GAVE_UP;
	} else if (now->phase == RDMA_NL_CM_PHASE_CLOSING && !now->reason &&
		   now->closed_by == RDMA_NL_CM_SIDE_LOCAL && waited) {
		now->reason = RDMA_NL_CM_REASON_UNANSWERED;
	}
	now->phase = RDMA_NL_CM_PHASE_CLOSING;
}

static inline struct rdma_restrack_cm_phase
rdma_restrack_cm_phase(const struct rdma_cm_id *id)
{
	const struct rdma_id_private *id_priv = to_priv(id);
	const struct rdma_restrack_cm *cm = &id_priv->res_cm;
	struct rdma_restrack_cm_phase now;
	struct rdma_restrack_cm_close close;
	unsigned long since;
	unsigned int seq;

	do {
		seq = read_seqbegin(&cm->lock);
		now = cm->now;
		since = cm->last.time;
		close = cm->close;
	} while (read_seqretry(&cm->lock, seq));

	/* Derived here, so that a destroy does not have to take the seqlock */
	if (!(BIT(now.phase) & RESTRACK_CM_ENDED) &&
	    (READ_ONCE(cm->closing) ||
	     READ_ONCE(id_priv->state) == RDMA_CM_DESTROYING))
		rdma_restrack_cm_destroying(cm, &now, close, since);
	return now;
}

#endif /* _RDMA_CORE_RESTRACK_CM_RECORD_H_ */
