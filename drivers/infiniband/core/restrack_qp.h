/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The calls by which the verbs and the CM keep the record of a QP up to date.
 */
#ifndef _RDMA_CORE_RESTRACK_QP_H_
#define _RDMA_CORE_RESTRACK_QP_H_

#include "restrack_qp_record.h"

/* The changes of a cm_id that its QP is notified of */
enum rdma_restrack_qp_cm_event {
	RESTRACK_QP_LINKED,
	RESTRACK_QP_UNLINKED,
	RESTRACK_QP_ENDED,
	RESTRACK_QP_CONNECTING,
	/* On iWARP the QP reaches RTS without a call to ib_modify_qp() */
	RESTRACK_QP_IW_ESTABLISHED,
};

struct rdma_addr;

int rdma_restrack_qp_alloc(struct ib_qp *qp);
void rdma_restrack_qp_free(struct ib_qp *qp);
void rdma_restrack_qp_closing(struct ib_qp *qp);
void rdma_restrack_qp_modified(struct ib_qp *qp, const struct ib_qp_attr *attr,
			       int mask, bool cm_ended);
void rdma_restrack_qp_event(struct ib_qp *qp, enum ib_event_type event);
void rdma_restrack_qp_handle_cm_event(struct ib_qp *qp, enum rdma_restrack_qp_cm_event event,
				      u32 cm_idn, const struct rdma_addr *addr);

/*
 * Has the QP's connection ended? Call this before a modify, because on iWARP
 * the modify itself can end the connection.
 */
static inline bool rdma_restrack_qp_cm_ended(struct ib_qp *qp)
{
	/* If the connection ends at this very moment, either answer is right */
	return qp->res.qp && data_race(qp->res.qp->status.cm_ended);
}

#endif /* _RDMA_CORE_RESTRACK_QP_H_ */
