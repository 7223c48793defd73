/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * tables.h	The tables of "rdma resource show"
 */
#ifndef _RDMA_TOOL_TABLES_TABLES_H_
#define _RDMA_TOOL_TABLES_TABLES_H_

#include "fields/fields.h"

extern const struct res_table res_ctx_table;
extern const struct res_table res_pd_table;
extern const struct res_table res_cq_table;
extern const struct res_table res_mr_table;
extern const struct res_table res_srq_table;
extern const struct res_table res_qp_table;
extern const struct res_table res_cm_id_table;
extern const struct res_table res_link_table;
extern const struct res_table res_holders_table;
extern const struct res_table res_usage_table;

/* qp-peer.c */
extern const struct res_field res_peer_fields[];

void res_brief_peer_owner(const struct res_row *row);
void res_peers_forget(void);

/* unlisted.c */
__u64 res_count_unlisted(const struct res_query *query, const char *name);
int res_report_unlisted(const struct res_query *query);

/* cm_id-fetch.c */
int res_cm_id_fetch(struct res_query *query);
int res_cm_id_emit(const struct res_row *row);

#endif /* _RDMA_TOOL_TABLES_TABLES_H_ */
