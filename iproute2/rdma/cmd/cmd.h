/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * cmd.h	The commands of "rdma resource"
 */
#ifndef _RDMA_TOOL_CMD_CMD_H_
#define _RDMA_TOOL_CMD_CMD_H_

#include "tables/tables.h"

/* show.c */
struct res_sink *res_output_sink(struct res_query *query);
struct res_sink *res_order_sink(struct res_query *query, struct res_sink *sink);
int res_show_table(struct rd *rd, const struct res_table *table);

/* help.c */
bool res_wants_help(struct rd *rd);
int res_help_table(struct rd *rd, const struct res_table *table);
void res_help_tables(struct rd *rd, const struct res_table * const *tables);

/* summary.c */
void res_deviceless_count(struct rd *rd);
void res_deviceless_print(struct rd *rd);
void res_deviceless_end(struct rd *rd);

/* check.c */
int res_check(struct rd *rd);

/* metrics.c */
int res_metrics(struct rd *rd);

/* kill.c */
int res_kill(struct rd *rd);

/* record.c */
int res_record(struct rd *rd);

/* save.c */
int res_save(struct rd *rd);

/* top.c */
int res_top(struct rd *rd);

/* problems.c */
int res_monitor(struct rd *rd);

#endif /* _RDMA_TOOL_CMD_CMD_H_ */
