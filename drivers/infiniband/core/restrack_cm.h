/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The record of a cm_id, and the calls by which the CM and ucma keep it up to
 * date.
 */
#ifndef _RDMA_CORE_RESTRACK_CM_H_
#define _RDMA_CORE_RESTRACK_CM_H_

#include <linux/seqlock.h>
#include <linux/socket.h>
#include <linux/types.h>
#include <uapi/rdma/rdma_netlink.h>

#include "restrack_qp.h"

struct ib_device;
struct net;
struct rdma_cm_id;
struct seq_file;

/**
 * struct rdma_restrack_cm_event - the last thing that happened to a cm_id
 * @time: when the id was created, or last had an event or a new phase, in
 *	jiffies
 * @status: the status of the event
 * @event: an enum rdma_cm_event_type, if @valid
 * @valid: the cm_id has had an event
 */
struct rdma_restrack_cm_event {
	u64 time;
	int status;
	u8 event;
	bool valid;
};

/**
 * struct rdma_restrack_cm_phase - how far a connection has come
 * @phase: an enum rdma_nl_cm_phase
 * @reason: an enum rdma_nl_cm_reason, or 0
 * @closed_by: an enum rdma_nl_cm_side, or 0
 */
struct rdma_restrack_cm_phase {
	u8 phase;
	u8 reason;
	u8 closed_by;
} __aligned(4); /* A tracepoint takes this by value, which needs the size of an integer */

/**
 * struct rdma_restrack_cm_close - the first sign that a connection is ending
 * @side: the enum rdma_nl_cm_side that closes it, or 0 if neither does
 * @reason: an enum rdma_nl_cm_reason if the transport has failed, else 0
 */
struct rdma_restrack_cm_close {
	u8 side;
	u8 reason;
};

/**
 * struct rdma_restrack_cm_refusal - the last call that was refused on a cm_id
 * @src: the local address of the call; its family is 0 if there is none
 * @dst: the peer or the multicast group, in the same form
 * @count: how many calls have been refused
 * @err: the errno, positive
 * @call: an enum rdma_nl_cm_call
 * @reason: an enum rdma_nl_cm_reason
 */
struct rdma_restrack_cm_refusal {
	struct sockaddr_storage src;
	struct sockaddr_storage dst;
	u32 count;
	u32 err;
	u8 call;
	u8 reason;
};

/* The request statistics of a listener: how its connection requests were answered */
enum rdma_restrack_cm_request_stat {
	RESTRACK_CM_ACCEPTED,
	RESTRACK_CM_REJECTED,
	RESTRACK_CM_DROPPED,
	RESTRACK_CM_NUM_REQUEST_STATS,
};

/* The calls of the CM that change the phase of a cm_id */
enum rdma_restrack_cm_step {
	/* Record these two before the work starts, as its event can arrive at once */
	RESTRACK_CM_RESOLVE,
	RESTRACK_CM_CONNECT,
	/* Record these after the call has succeeded */
	RESTRACK_CM_LISTEN,
	RESTRACK_CM_ACCEPT,
	RESTRACK_CM_COMPLETE,
	RESTRACK_CM_REJECT,
	RESTRACK_CM_DROP,
	RESTRACK_CM_DISCONNECT,
	/* The implicit bind of rdma_resolve_addr(); recorded only if it fails */
	RESTRACK_CM_BIND,
};

/**
 * struct rdma_restrack_cm - the record of a cm_id, kept only for the cm_id
 * table
 * @dev: the device that the cm_id is listed on, or NULL
 * @last_dev: the device that the cm_id was on before its destroy, with a
 *	reference on the struct device; set only if events are enabled
 * @cgroup_id: the cgroup of the owner, if the owner is a process
 * @refusal: the last refused call, or NULL; protected by the res_mutex
 * @label: what a kernel user calls the connection, or NULL
 * @reject_data: the start of the private data of a reject, for a kernel cm_id;
 *	protected by the res_mutex
 * @lock: protects @last, @now and @close. The later members are single words.
 * @last: the last event
 * @now: the current phase
 * @close: how the connection began to close; @now takes these values when
 *	it leaves the established phase
 * @backlog_left: for a user cm_id, how many more requests ucma will queue
 * @listener: the id of the listener that the cm_id was created for, if
 *	@has_listener
 * @qp_num: the number of the QP that the cm_id was last given
 * @qp_serial: distinguishes that QP from a later one with the same number;
 *	0 if the QP was not tracked
 * @request_stats: of a listener; written under the lock of the cm_id table
 * @role: an enum rdma_nl_cm_role, or 0
 * @has_listener: the cm_id was created for a connection request, or to
 *	listen on one device for a wildcard listener
 * @closing: when the destroy began, in jiffies, or 0. The CM's state can
 *	change to DESTROYING much later.
 *
 * Only restrack_cm*.c write this.
 */
struct rdma_restrack_cm {
	struct ib_device *dev;
	struct ib_device *last_dev;
	u64 cgroup_id;
	struct rdma_restrack_cm_refusal *refusal;
	struct rdma_restrack_label *label;
	u8 reject_data[8];
	seqlock_t lock;
	struct rdma_restrack_cm_event last;
	struct rdma_restrack_cm_phase now;
	struct rdma_restrack_cm_close close;
	u8 role;
	bool has_listener;
	const atomic_t *backlog_left;
	u32 listener;
	u32 qp_num;
	u32 qp_serial;
	u32 request_stats[RESTRACK_CM_NUM_REQUEST_STATS];
	unsigned long closing;
};

/* What a cm_id's row shows of its QP: the context, and the last enum ib_qp_state */
struct rdma_restrack_cm_qp {
	u32 ctxn;
	u8 state;
	bool has_ctx;
	bool has_state;
};

/* For the CM and ucma */
void rdma_restrack_cm_init(struct rdma_cm_id *id, const struct rdma_cm_id *parent);
void rdma_restrack_cm_add(struct rdma_cm_id *id, const char *caller);
void rdma_restrack_cm_del(struct rdma_cm_id *id);
void rdma_restrack_cm_attach(struct rdma_cm_id *id);
void rdma_restrack_cm_detach(struct rdma_cm_id *id);
void rdma_restrack_cm_claim(struct rdma_cm_id *id);
void rdma_restrack_cm_inherit(struct rdma_cm_id *id,
			      const struct rdma_cm_id *parent);
void rdma_restrack_cm_set_role(struct rdma_cm_id *id, enum rdma_nl_cm_role role);
void rdma_restrack_cm_listen_for(struct rdma_cm_id *id,
				 const struct rdma_cm_id *wildcard);
void rdma_restrack_cm_set_event(struct rdma_cm_id *id, u8 event, int status);
void rdma_restrack_cm_set_reject(struct rdma_cm_id *id, const void *data, u8 len);
void rdma_restrack_cm_set_backlog(struct rdma_cm_id *id, const atomic_t *left);
void rdma_restrack_cm_set_closing(struct rdma_cm_id *id);
u32 rdma_restrack_cm_number(const struct rdma_cm_id *id);
void rdma_restrack_cm_show_fdinfo(struct seq_file *m, u32 idn);

/* restrack_cm_phase.c */
void rdma_restrack_cm_step(struct rdma_cm_id *id, enum rdma_restrack_cm_step step);
void rdma_restrack_cm_step_failed(struct rdma_cm_id *id,
				  enum rdma_restrack_cm_step step, int err);
void rdma_restrack_cm_advance(struct rdma_cm_id *id, u8 event, int status);
void rdma_restrack_cm_begin_close(struct rdma_cm_id *id, enum rdma_nl_cm_side side);
void rdma_restrack_cm_set_killed(struct rdma_cm_id *id, bool killed);
void rdma_restrack_cm_iw_disconnect(struct rdma_cm_id *id, int status);
void rdma_restrack_cm_unanswered(struct rdma_cm_id *id);
u8 rdma_restrack_cm_call_reason(const struct rdma_cm_id *id, int err);

/* restrack_cm_refusal.c */
int rdma_restrack_cm_refused(struct rdma_cm_id *id, enum rdma_nl_cm_call call,
			     const struct sockaddr *src, const struct sockaddr *dst, int err);
void rdma_restrack_cm_join_failed(struct rdma_cm_id *id, const struct sockaddr *group,
				  int status);

/* restrack_cm_qp.c */
void rdma_restrack_cm_set_qp(struct rdma_cm_id *id, u32 qp_num);
void rdma_restrack_cm_end_qp(struct rdma_cm_id *id);
void rdma_restrack_cm_label_qp(struct rdma_cm_id *id);
void rdma_restrack_cm_notify_qp(struct rdma_cm_id *id, enum rdma_restrack_qp_cm_event event);
struct ib_qp *rdma_restrack_cm_get_qp(struct rdma_cm_id *id);
bool rdma_restrack_cm_peer_silent(struct rdma_cm_id *id);
bool rdma_restrack_cm_qp_failed(struct rdma_cm_id *id);
u32 rdma_restrack_cm_qp(const struct rdma_cm_id *id, struct rdma_restrack_cm_qp *info);

/* restrack_cm_event.c */
void rdma_restrack_cm_notify(struct rdma_restrack_entry *res, enum rdma_nl_res_event kind,
			     const struct rdma_restrack_entry *former);
void rdma_restrack_cm_changed(struct rdma_cm_id *id);

/* For the table */
u32 rdma_restrack_cm_count(struct ib_device *dev,
			   bool (*wanted)(struct net *net, const void *arg),
			   const void *arg);

#endif /* _RDMA_CORE_RESTRACK_CM_H_ */
