// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The phase of a cm_id: how far its connection has come, and why it has ended.
 *
 * The CM's own state is CONNECT for most of a connection's life, and the last
 * event may be only informational, so neither gives the phase. Calls race with
 * events, and the CM accepts some calls that do nothing, so each change of
 * phase lists the phases that it may start from.
 */

#include <rdma/ib_cm.h>
#include <rdma/rdma_cm.h>

#include "restrack_cm_record.h"

#define PHASE(name) RDMA_NL_CM_PHASE_##name
#define REASON(name) RDMA_NL_CM_REASON_##name
#define FROM(name) BIT(PHASE(name))

#define HANDSHAKE (FROM(CONNECTING) | FROM(REQUESTED) | FROM(ACCEPTED))
#define CONNECTION (HANDSHAKE | FROM(ESTABLISHED) | FROM(CLOSING))

/* Count a request in its listener, and in that listener's wildcard listener, if any. */
static void count_request(const struct rdma_restrack_cm *cm,
			  enum rdma_restrack_cm_request_stat stat)
{
	struct xarray *xa = &rdma_restrack_cm_ids.xa;
	struct rdma_restrack_entry *res;
	struct rdma_restrack_cm *parent;
	int level;

	xa_lock(xa);
	for (level = 0; level < 2 && cm->has_listener; level++, cm = parent) {
		res = xa_load(xa, cm->listener);
		if (!res)
			break;

		parent = &container_of(res, struct rdma_id_private, res)->res_cm;
		WRITE_ONCE(parent->request_stats[stat], parent->request_stats[stat] + 1);
	}
	xa_unlock(xa);
}

static void notify_qp(struct rdma_cm_id *id, u8 phase)
{
	if (BIT(phase) & HANDSHAKE)
		rdma_restrack_cm_notify_qp(id, RESTRACK_QP_CONNECTING);
	else if (BIT(phase) & (FROM(CLOSING) | RESTRACK_CM_ENDED))
		rdma_restrack_cm_end_qp(id);
	else if (phase == PHASE(ESTABLISHED))
		rdma_restrack_cm_notify_qp(id, RESTRACK_QP_IW_ESTABLISHED);
}

/*
 * Move @id to @phase, if its current phase is in the mask @from. Return the bit
 * of the old phase, or 0 if nothing has changed.
 */
static u32 set_phase(struct rdma_cm_id *id, u32 from, u8 phase, u8 reason)
{
	struct rdma_restrack_cm *cm = &to_priv(id)->res_cm;

	write_seqlock(&cm->lock);
	from &= BIT(cm->now.phase);
	if (from) {
		/* A late answer to a disconnect does not make the close a clean one */
		if (from == FROM(CLOSING))
			reason = reason ?: cm->now.reason;
		cm->now = (struct rdma_restrack_cm_phase) { phase, reason };
		if (phase == PHASE(CLOSING) || phase == PHASE(CLOSED)) {
			cm->now.closed_by = cm->close.side;
			cm->now.reason = cm->close.reason ?: reason;
		}
		cm->last.time = get_jiffies_64();
	}
	write_sequnlock(&cm->lock);

	if (from && READ_ONCE(cm->qp_serial))
		notify_qp(id, phase);
	return from;
}

/* Like set_phase(). If this answers a pending request, also count it as @stat. */
static u32 answer_request(struct rdma_cm_id *id, u32 from, u8 phase, u8 reason,
			  enum rdma_restrack_cm_request_stat stat)
{
	from = set_phase(id, from, phase, reason);
	if (from == FROM(REQUESTED))
		count_request(&to_priv(id)->res_cm, stat);
	return from;
}

static u8 errno_reason(int err)
{
	switch (err) {
	case 0:
		return 0;
	case -ETIMEDOUT:
		return REASON(TIMEOUT);
	case -ECONNRESET:
	case -EPIPE:
		return REASON(RESET);
	case -ENETUNREACH:
		return REASON(NO_ROUTE);
	case -EHOSTUNREACH:
		return REASON(UNREACHABLE);
	case -ENODEV:
		return REASON(NO_DEVICE);
	case -EADDRNOTAVAIL:
		return REASON(NO_ADDRESS);
	case -EADDRINUSE:
		return REASON(ADDRESS_IN_USE);
	case -ENOMEM:
		return REASON(NO_MEMORY);
	case -EINVAL:
		return REASON(INVALID);
	case -EACCES:
	case -EPERM:
		return REASON(PERMISSION);
	case -EAFNOSUPPORT:
	case -EPROTONOSUPPORT:
	case -EOPNOTSUPP:
		return REASON(UNSUPPORTED);
	default:
		return REASON(OTHER);
	}
}

/*
 * Return the reason for a call that has failed at once with @err. Two errors
 * mean more than they do in an event.
 */
u8 rdma_restrack_cm_call_reason(const struct rdma_cm_id *id, int err)
{
	if (err == -ECONNREFUSED)
		return REASON(NO_LISTENER);
	/* See alloc_mad() in sa_query.c */
	if (err == -EAGAIN && id->device && rdma_cap_ib_sa(id->device, id->port_num))
		return REASON(NO_SUBNET_MANAGER);
	return errno_reason(err);
}

/*
 * siw and erdma report a reject by the peer as ECONNRESET, and a missing
 * listener as ECONNREFUSED. The other iWARP drivers do the opposite.
 */
static bool rejects_by_reset(const struct ib_device *dev)
{
	return dev->ops.driver_id == RDMA_DRIVER_SIW ||
	       dev->ops.driver_id == RDMA_DRIVER_ERDMA;
}

/*
 * @status is the reason in the REJ message on InfiniBand and RoCE, and an
 *	errno on iWARP.
 */
static u8 reject_reason(const struct rdma_cm_id *id, int status)
{
	switch (status) {
	case IB_CM_REJ_INVALID_SERVICE_ID:
		return REASON(NO_LISTENER);
	case IB_CM_REJ_CONSUMER_DEFINED:
		return REASON(REJECTED_BY_PEER);
	case -ECONNRESET:
		return rejects_by_reset(id->device) ? REASON(REJECTED_BY_PEER) : REASON(REFUSED);
	case -ECONNREFUSED:
		return rejects_by_reset(id->device) ? REASON(REFUSED) : REASON(REJECTED_BY_PEER);
	case IB_CM_REJ_TIMEOUT:
		return REASON(ABANDONED);
	case IB_CM_REJ_STALE_CONN:
		return REASON(STALE);
	default:
		return REASON(OTHER);
	}
}

/* sa_query.c turns each error in the subnet administrator's answer into EINVAL. */
static u8 route_reason(const struct rdma_cm_id *id, int status)
{
	if (status == -EINVAL && rdma_cap_ib_sa(id->device, id->port_num))
		return REASON(NO_PATH);
	return rdma_restrack_cm_call_reason(id, status);
}

static u8 sidr_reason(int status)
{
	if (status == IB_SIDR_UNSUPPORTED)
		return REASON(NO_LISTENER);
	return status == IB_SIDR_REJECT ? REASON(REJECTED_BY_PEER) : REASON(OTHER);
}

static void begin_close(struct rdma_cm_id *id, u8 side, u8 reason)
{
	struct rdma_restrack_cm *cm = &to_priv(id)->res_cm;

	write_seqlock(&cm->lock);
	if (BIT(cm->now.phase) & (FROM(ACCEPTED) | FROM(ESTABLISHED)) &&
	    !cm->close.side && !cm->close.reason)
		cm->close = (struct rdma_restrack_cm_close) { side, reason };
	write_sequnlock(&cm->lock);
}

/*
 * Record that @side closes the connection of @id, unless the other was first.
 * The change of phase follows.
 */
void rdma_restrack_cm_begin_close(struct rdma_cm_id *id, enum rdma_nl_cm_side side)
{
	begin_close(id, side, 0);
}
EXPORT_SYMBOL(rdma_restrack_cm_begin_close);

/* Record that an administrator closes the connection, or has failed to after all. */
void rdma_restrack_cm_set_killed(struct rdma_cm_id *id, bool killed)
{
	struct rdma_restrack_cm *cm = &to_priv(id)->res_cm;

	if (killed) {
		begin_close(id, RDMA_NL_CM_SIDE_LOCAL, REASON(KILLED));
		return;
	}

	write_seqlock(&cm->lock);
	if (cm->close.reason == REASON(KILLED))
		cm->close = (struct rdma_restrack_cm_close) {};
	write_sequnlock(&cm->lock);
}
EXPORT_SYMBOL(rdma_restrack_cm_set_killed);

/*
 * An iWARP driver closes the connection of a QP that fails, and reports that
 * with the same events as an orderly close by @side.
 */
static void begin_iw_close(struct rdma_cm_id *id, u8 side)
{
	if (rdma_restrack_cm_qp_failed(id))
		begin_close(id, 0, REASON(QP_ERROR));
	/* irdma does not report the failure if TCP has closed by then */
	else if (id->device->ops.driver_id != RDMA_DRIVER_IRDMA)
		begin_close(id, side, 0);
}

/*
 * Record IW_CM_EVENT_DISCONNECT: the TCP connection was ended by the peer, or by
 * the error @status. The CM's user hears only of the close that follows.
 */
void rdma_restrack_cm_iw_disconnect(struct rdma_cm_id *id, int status)
{
	if (!status)
		begin_iw_close(id, RDMA_NL_CM_SIDE_PEER);
	else if (status == -ECONNRESET || status == -EPIPE)
		begin_close(id, RDMA_NL_CM_SIDE_PEER, REASON(RESET));
	else if (status == -ECONNABORTED)
		begin_close(id, RDMA_NL_CM_SIDE_LOCAL, REASON(RESET));
	else
		begin_close(id, 0, errno_reason(status));
}
EXPORT_SYMBOL(rdma_restrack_cm_iw_disconnect);

static void disconnected(struct rdma_cm_id *id, int status)
{
	u8 reason = errno_reason(status);

	/*
	 * On iWARP a program closes by a modify of its QP, which the CM does
	 * not see. Any other orderly close has been recorded by now.
	 */
	if (!status && rdma_protocol_iwarp(id->device, id->port_num))
		begin_iw_close(id, RDMA_NL_CM_SIDE_LOCAL);
	/* siw closes its socket without waiting, so this event is no answer */
	if (!status && id->device->ops.driver_id == RDMA_DRIVER_SIW &&
	    rdma_restrack_cm_peer_silent(id))
		reason = REASON(UNANSWERED);
	set_phase(id, CONNECTION, PHASE(CLOSED), reason);
}

/**
 * rdma_restrack_cm_step() - record the change of phase that a call causes
 * @id: the cm_id
 * @step: the call
 *
 * RESTRACK_CM_COMPLETE and RESTRACK_CM_REJECT notify no subscriber. The
 * rdma_restrack_cm_set_event() that follows them does.
 */
void rdma_restrack_cm_step(struct rdma_cm_id *id, enum rdma_restrack_cm_step step)
{
	bool moved = false;

	switch (step) {
	/* The CM has already checked that these three are allowed in its state */
	case RESTRACK_CM_RESOLVE:
		moved = set_phase(id, U32_MAX, PHASE(RESOLVING), 0);
		break;
	case RESTRACK_CM_CONNECT:
		moved = set_phase(id, U32_MAX, PHASE(CONNECTING), 0);
		break;
	case RESTRACK_CM_LISTEN:
		moved = set_phase(id, U32_MAX, PHASE(LISTENING), 0);
		break;
	case RESTRACK_CM_ACCEPT:
		moved = answer_request(id, FROM(REQUESTED), PHASE(ACCEPTED), 0,
				       RESTRACK_CM_ACCEPTED);
		break;
	case RESTRACK_CM_COMPLETE:
		/*
		 * A kernel user may accept without the handler lock, so this
		 * can precede ACCEPT.
		 */
		answer_request(id, HANDSHAKE, PHASE(ESTABLISHED), 0, RESTRACK_CM_ACCEPTED);
		break;
	case RESTRACK_CM_REJECT:
		answer_request(id, HANDSHAKE, PHASE(REJECTED), REASON(REJECTED_LOCALLY),
			       RESTRACK_CM_REJECTED);
		break;
	case RESTRACK_CM_DROP:
		moved = answer_request(id, FROM(REQUESTED), PHASE(REJECTED), REASON(BACKLOG_FULL),
				       RESTRACK_CM_DROPPED);
		break;
	case RESTRACK_CM_DISCONNECT:
		/* A UD cm_id sends no disconnect request, so no answer will close it */
		moved = set_phase(id, FROM(ESTABLISHED),
				  id->qp_type == IB_QPT_UD ? PHASE(CLOSED) : PHASE(CLOSING),
				  rdma_restrack_cm_peer_silent(id) ? REASON(UNANSWERED) : 0);
		break;
	case RESTRACK_CM_BIND:
		break;
	}
	if (moved)
		rdma_restrack_cm_changed(id);
}
EXPORT_SYMBOL(rdma_restrack_cm_step);

/**
 * rdma_restrack_cm_step_failed() - record a call that has failed at once
 * @id: the cm_id
 * @step: the call
 * @err: the negative errno of the call
 *
 * The caller notifies subscribers, after it has restored the CM's state.
 */
void rdma_restrack_cm_step_failed(struct rdma_cm_id *id,
				  enum rdma_restrack_cm_step step, int err)
{
	u8 reason = rdma_restrack_cm_call_reason(id, err);

	if (step == RESTRACK_CM_ACCEPT)
		answer_request(id, HANDSHAKE, PHASE(FAILED), reason, RESTRACK_CM_REJECTED);
	else if (step == RESTRACK_CM_BIND)
		/*
		 * EINVAL can just mean the wrong state, so it keeps an earlier
		 * reason.
		 */
		set_phase(id, FROM(IDLE) | (err == -EINVAL ? 0 : FROM(FAILED)),
			  PHASE(FAILED), reason);
	else if (step == RESTRACK_CM_CONNECT && err == -ECONNREFUSED)
		set_phase(id, FROM(CONNECTING), PHASE(REJECTED), reason);
	else
		set_phase(id, FROM(RESOLVING) | FROM(CONNECTING), PHASE(FAILED), reason);
}
EXPORT_SYMBOL(rdma_restrack_cm_step_failed);

/**
 * rdma_restrack_cm_advance() - record the change of phase that an event causes
 * @id: the cm_id
 * @event: an enum rdma_cm_event_type
 * @status: the status of the event
 */
void rdma_restrack_cm_advance(struct rdma_cm_id *id, u8 event, int status)
{
	switch (event) {
	case RDMA_CM_EVENT_ADDR_RESOLVED:
	case RDMA_CM_EVENT_ROUTE_RESOLVED:
	case RDMA_NL_CM_EVENT_ADDRINFO_RESOLVED:
		/*
		 * The user can also set a path by hand after the route query
		 * has failed.
		 */
		set_phase(id, FROM(RESOLVING) | FROM(FAILED), PHASE(RESOLVED), 0);
		break;
	case RDMA_CM_EVENT_CONNECT_RESPONSE:
		set_phase(id, FROM(CONNECTING), PHASE(ACCEPTED), 0);
		break;
	case RDMA_CM_EVENT_ESTABLISHED:
		rdma_restrack_cm_step(id, RESTRACK_CM_COMPLETE);
		break;
	case RDMA_CM_EVENT_DISCONNECTED:
		disconnected(id, status);
		break;
	case RDMA_CM_EVENT_REJECTED:
		set_phase(id, CONNECTION, PHASE(REJECTED), reject_reason(id, status));
		break;
	case RDMA_CM_EVENT_UNREACHABLE:
		/*
		 * A positive status is from a SIDR reply, by which a UD service
		 * refuses.
		 */
		if (status > 0) {
			set_phase(id, HANDSHAKE, PHASE(REJECTED), sidr_reason(status));
			break;
		}
		fallthrough;
	case RDMA_CM_EVENT_ADDR_ERROR:
	case RDMA_CM_EVENT_CONNECT_ERROR:
	case RDMA_NL_CM_EVENT_ADDRINFO_ERROR:
		set_phase(id, FROM(RESOLVING) | HANDSHAKE, PHASE(FAILED),
			  errno_reason(status));
		break;
	case RDMA_CM_EVENT_ROUTE_ERROR:
		set_phase(id, FROM(RESOLVING), PHASE(FAILED), route_reason(id, status));
		break;
	case RDMA_CM_EVENT_DEVICE_REMOVAL:
		set_phase(id, (u32)~RESTRACK_CM_ENDED, PHASE(FAILED), REASON(DEVICE_REMOVED));
		break;
	}
}
EXPORT_SYMBOL(rdma_restrack_cm_advance);

/* @id is being destroyed. If it is an unanswered request, count it as rejected. */
void rdma_restrack_cm_unanswered(struct rdma_cm_id *id)
{
	if (answer_request(id, FROM(REQUESTED), PHASE(REJECTED), REASON(REJECTED_LOCALLY),
			   RESTRACK_CM_REJECTED))
		rdma_restrack_cm_changed(id);
}
