/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Tracepoints for the events of tracked objects.
 */

#undef TRACE_SYSTEM
#define TRACE_SYSTEM rdma_restrack

#if !defined(_TRACE_RDMA_RESTRACK_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_RDMA_RESTRACK_H

#include <linux/tracepoint.h>
#include <rdma/rdma_cm.h>

#include "restrack_cm.h"
#include "restrack_event.h"
#include "restrack_ctx_record.h"
#include "restrack_owner.h"
#include "restrack_qp_record.h"

TRACE_DEFINE_ENUM(RDMA_NL_RES_EVENT_NEW);
TRACE_DEFINE_ENUM(RDMA_NL_RES_EVENT_CHANGE);
TRACE_DEFINE_ENUM(RDMA_NL_RES_EVENT_DEL);
TRACE_DEFINE_ENUM(RDMA_NL_RES_EVENT_FAILURE);

#define show_event(x) __print_symbolic(x, \
	{ RDMA_NL_RES_EVENT_NEW, "new" }, \
	{ RDMA_NL_RES_EVENT_CHANGE, "change" }, \
	{ RDMA_NL_RES_EVENT_DEL, "del" }, \
	{ RDMA_NL_RES_EVENT_FAILURE, "failure" })

TRACE_DEFINE_ENUM(RDMA_RESTRACK_PD);
TRACE_DEFINE_ENUM(RDMA_RESTRACK_CQ);
TRACE_DEFINE_ENUM(RDMA_RESTRACK_QP);
TRACE_DEFINE_ENUM(RDMA_RESTRACK_CM_ID);
TRACE_DEFINE_ENUM(RDMA_RESTRACK_MR);
TRACE_DEFINE_ENUM(RDMA_RESTRACK_CTX);
TRACE_DEFINE_ENUM(RDMA_RESTRACK_COUNTER);
TRACE_DEFINE_ENUM(RDMA_RESTRACK_SRQ);

/* Only newer kernels have names for the last two */
#define show_type(x) __print_symbolic(x, \
	{ RDMA_RESTRACK_PD, "pd" }, \
	{ RDMA_RESTRACK_CQ, "cq" }, \
	{ RDMA_RESTRACK_QP, "qp" }, \
	{ RDMA_RESTRACK_CM_ID, "cm_id" }, \
	{ RDMA_RESTRACK_MR, "mr" }, \
	{ RDMA_RESTRACK_CTX, "ctx" }, \
	{ RDMA_RESTRACK_COUNTER, "counter" }, \
	{ RDMA_RESTRACK_SRQ, "srq" }, \
	{ RDMA_RESTRACK_SRQ + 1, "dmah" }, \
	{ RDMA_RESTRACK_SRQ + 2, "comp_cntr" })

/*
 * Every event of every object. For a kernel object, the owner is the name of a
 * module.
 */
TRACE_EVENT_FN(rdma_res,
	       TP_PROTO(const struct rdma_restrack_event *event),
	       TP_ARGS(event),
	       TP_STRUCT__entry(__array(char, dev, IB_DEVICE_NAME_MAX)
				__field(u32, id)
				__field(s64, ctxn)
				__field(pid_t, owner_pid)
				__field(u8, event)
				__field(u8, type)
				__array(char, owner, sizeof_field(struct rdma_restrack_entry,
								  kern_name))),
	       TP_fast_assign(const struct rdma_restrack_entry *res = event->res;

			      strscpy_pad(__entry->dev, event->dev ? event->dev->name : "-");
			      __entry->id = res->id;
			      __entry->ctxn = res->has_ctx ? (s64)res->ctxn : -1;
			      __entry->owner_pid = res->user ?
						   pid_nr(rdma_restrack_owner_tgid(res)) : 0;
			      __entry->event = event->kind;
			      __entry->type = res->type;
			      strscpy_pad(__entry->owner, res->user ?
					  rdma_restrack_owner_comm(res) : res->kern_name);),
	       TP_printk("%s %s dev=%s id=%u ctxn=%lld pid=%d owner=%s",
			 show_event(__entry->event), show_type(__entry->type),
			 __entry->dev, __entry->id, __entry->ctxn,
			 __entry->owner_pid, __entry->owner),
	       rdma_restrack_trace_on, rdma_restrack_trace_off);

TRACE_DEFINE_ENUM(IB_QPS_RESET);
TRACE_DEFINE_ENUM(IB_QPS_INIT);
TRACE_DEFINE_ENUM(IB_QPS_RTR);
TRACE_DEFINE_ENUM(IB_QPS_RTS);
TRACE_DEFINE_ENUM(IB_QPS_SQD);
TRACE_DEFINE_ENUM(IB_QPS_SQE);
TRACE_DEFINE_ENUM(IB_QPS_ERR);

#define show_qp_state(x) __print_symbolic(x, \
	{ IB_QPS_RESET, "RESET" }, \
	{ IB_QPS_INIT, "INIT" }, \
	{ IB_QPS_RTR, "RTR" }, \
	{ IB_QPS_RTS, "RTS" }, \
	{ IB_QPS_SQD, "SQD" }, \
	{ IB_QPS_SQE, "SQE" }, \
	{ IB_QPS_ERR, "ERR" })

/* The cause is an enum rdma_nl_qp_cause. IPv4 is in its mapped form. */
TRACE_EVENT_FN(rdma_res_qp,
	       TP_PROTO(enum rdma_nl_res_event kind, const struct ib_qp *qp,
			const struct rdma_restrack_qp_status *status),
	       TP_ARGS(kind, qp, status),
	       TP_STRUCT__entry(__array(char, dev, IB_DEVICE_NAME_MAX)
				__array(u8, dst, sizeof(struct in6_addr))
				__field(u32, lqpn)
				__field(u32, rqpn)
				__field(u8, event)
				__field(u8, state)
				__field(u8, cause)),
	       TP_fast_assign(strscpy_pad(__entry->dev, qp->device->name);
			      memcpy_and_pad(__entry->dst, sizeof(__entry->dst), &status->dst,
					     status->family ? sizeof(status->dst) : 0, 0);
			      __entry->lqpn = qp->qp_num;
			      __entry->rqpn = status->has & RESTRACK_QP_DEST_QPN ?
					      status->dest_qpn : 0;
			      __entry->event = kind;
			      __entry->state = status->state;
			      __entry->cause = status->cause;),
	       TP_printk("%s dev=%s lqpn=%u rqpn=%u dst=%pI6c state=%s cause=%u",
			 show_event(__entry->event), __entry->dev, __entry->lqpn,
			 __entry->rqpn, __entry->dst, show_qp_state(__entry->state),
			 __entry->cause),
	       rdma_restrack_trace_on, rdma_restrack_trace_off);

TRACE_DEFINE_ENUM(RDMA_NL_CM_PHASE_IDLE);
TRACE_DEFINE_ENUM(RDMA_NL_CM_PHASE_RESOLVING);
TRACE_DEFINE_ENUM(RDMA_NL_CM_PHASE_RESOLVED);
TRACE_DEFINE_ENUM(RDMA_NL_CM_PHASE_LISTENING);
TRACE_DEFINE_ENUM(RDMA_NL_CM_PHASE_CONNECTING);
TRACE_DEFINE_ENUM(RDMA_NL_CM_PHASE_REQUESTED);
TRACE_DEFINE_ENUM(RDMA_NL_CM_PHASE_ACCEPTED);
TRACE_DEFINE_ENUM(RDMA_NL_CM_PHASE_ESTABLISHED);
TRACE_DEFINE_ENUM(RDMA_NL_CM_PHASE_CLOSING);
TRACE_DEFINE_ENUM(RDMA_NL_CM_PHASE_CLOSED);
TRACE_DEFINE_ENUM(RDMA_NL_CM_PHASE_REJECTED);
TRACE_DEFINE_ENUM(RDMA_NL_CM_PHASE_FAILED);

#define show_phase(x) __print_symbolic(x, \
	{ RDMA_NL_CM_PHASE_IDLE, "idle" }, \
	{ RDMA_NL_CM_PHASE_RESOLVING, "resolving" }, \
	{ RDMA_NL_CM_PHASE_RESOLVED, "resolved" }, \
	{ RDMA_NL_CM_PHASE_LISTENING, "listening" }, \
	{ RDMA_NL_CM_PHASE_CONNECTING, "connecting" }, \
	{ RDMA_NL_CM_PHASE_REQUESTED, "requested" }, \
	{ RDMA_NL_CM_PHASE_ACCEPTED, "accepted" }, \
	{ RDMA_NL_CM_PHASE_ESTABLISHED, "established" }, \
	{ RDMA_NL_CM_PHASE_CLOSING, "closing" }, \
	{ RDMA_NL_CM_PHASE_CLOSED, "closed" }, \
	{ RDMA_NL_CM_PHASE_REJECTED, "rejected" }, \
	{ RDMA_NL_CM_PHASE_FAILED, "failed" })

/* The reason is an enum rdma_nl_cm_reason. The status is from the last CM event. */
TRACE_EVENT_FN(rdma_res_cm_id,
	       TP_PROTO(const struct rdma_restrack_event *event,
			const struct rdma_addr *addr,
			struct rdma_restrack_cm_phase now, int status),
	       TP_ARGS(event, addr, now, status),
	       TP_STRUCT__entry(__array(char, dev, IB_DEVICE_NAME_MAX)
				__array(u8, src, sizeof(struct sockaddr_in6))
				__array(u8, dst, sizeof(struct sockaddr_in6))
				__field(u32, id)
				__field(int, status)
				__field(u8, event)
				__field(u8, phase)
				__field(u8, reason)),
	       TP_fast_assign(strscpy_pad(__entry->dev, event->dev ? event->dev->name : "-");
			      memcpy(__entry->src, &addr->src_addr, sizeof(__entry->src));
			      memcpy(__entry->dst, &addr->dst_addr, sizeof(__entry->dst));
			      __entry->id = event->res->id;
			      __entry->status = status;
			      __entry->event = event->kind;
			      __entry->phase = now.phase;
			      __entry->reason = now.reason;),
	       TP_printk("%s dev=%s id=%u src=%pISpc dst=%pISpc phase=%s reason=%u status=%d",
			 show_event(__entry->event), __entry->dev, __entry->id,
			 __entry->src, __entry->dst, show_phase(__entry->phase),
			 __entry->reason, __entry->status),
	       rdma_restrack_trace_on, rdma_restrack_trace_off);

/* The type is a UVERBS_OBJECT_*, and the cause an enum rdma_nl_failed_cause. */
TRACE_EVENT_FN(rdma_res_refusal,
	       TP_PROTO(const struct ib_ucontext *ctx,
			const struct rdma_restrack_refusal *refusal),
	       TP_ARGS(ctx, refusal),
	       TP_STRUCT__entry(__array(char, dev, IB_DEVICE_NAME_MAX)
				__field(s64, ctxn)
				__field(u64, bytes)
				__field(u64, limit)
				__field(u32, err)
				__field(u16, type)
				__field(u8, cause)),
	       TP_fast_assign(strscpy_pad(__entry->dev, ctx->device->name);
			      __entry->ctxn = ctx->res.valid ? (s64)ctx->res.id : -1;
			      __entry->bytes = refusal->bytes;
			      __entry->limit = refusal->limit;
			      __entry->err = refusal->err;
			      __entry->type = refusal->type;
			      __entry->cause = refusal->cause;),
	       TP_printk("dev=%s ctxn=%lld type=%u errno=%u cause=%u bytes=%llu limit=%llu",
			 __entry->dev, __entry->ctxn, __entry->type, __entry->err,
			 __entry->cause, __entry->bytes, __entry->limit),
	       rdma_restrack_trace_on, rdma_restrack_trace_off);

#endif /* _TRACE_RDMA_RESTRACK_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE restrack_trace

#include <trace/define_trace.h>
