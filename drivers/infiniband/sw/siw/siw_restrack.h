/* SPDX-License-Identifier: GPL-2.0 OR BSD-3-Clause */
/*
 * What siw adds to the rows of the resource tables.
 */

#ifndef _SIW_RESTRACK_H
#define _SIW_RESTRACK_H

#include <linux/types.h>

struct ib_cq;
struct ib_qp;
struct ib_srq;
struct iw_cm_id;
struct rdma_cm_id;
struct siw_cep;
struct sk_buff;

/* What a resource dump shows of an endpoint */
struct siw_cep_info {
	u64 sock_ino; /* 0 without a socket */
	u32 backlog;
	u32 ird;
	u32 ord;
	u8 state; /* enum siw_cep_state */
	u8 mpa_rev;
	bool crc;
	bool enhanced;
};

void siw_cep_publish(struct siw_cep *cep);
void siw_cep_link(struct siw_cep *cep);
void siw_cep_unlink(struct iw_cm_id *id);
struct siw_cep *siw_id_get_cep(struct iw_cm_id *id);
int siw_fill_res_cm_id_entry(struct sk_buff *msg, struct rdma_cm_id *cm_id);

/* siw_progress.c */
int siw_fill_res_qp_entry(struct sk_buff *msg, struct ib_qp *base_qp);
int siw_fill_res_cq_entry(struct sk_buff *msg, struct ib_cq *base_cq);
int siw_fill_res_srq_entry(struct sk_buff *msg, struct ib_srq *base_srq);

#endif
