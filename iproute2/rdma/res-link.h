/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * res-link.h	Tables whose rows belong to a link
 */
#ifndef _RDMA_TOOL_RES_LINK_H_
#define _RDMA_TOOL_RES_LINK_H_

#include "rdma.h"

/* In place of a device index; sorts after every device */
#define RES_NO_DEV 0xffffffff

struct res_link_table {
	__u32 command;
	__u32 table_attr;
	__u32 id_attr;
	const struct filters *filters;
	/* Filters and prints one row. @name is NULL if it has no device. */
	int (*line)(struct rd *rd, const char *name, int idx,
		    struct nlattr **nla_line);
	/* Visits the links that the command names; res_link_walk() if NULL */
	int (*walk)(struct rd *rd, const struct res_link_table *table);
};

struct res_link_row {
	const struct nlattr *entry;
	const char *dev_name;
	__u32 dev_idx;
	__u32 port;
	__u32 arrival;
	bool hidden;
};

/* Sees all the rows of a dump before they are printed, to hide some. */
typedef int (*res_link_review_t)(struct res_link_row *rows, size_t count);

int res_link_show(struct rd *rd, const struct res_link_table *table);
int res_link_walk(struct rd *rd, const struct res_link_table *table);
int res_link_lookup(struct rd *rd, const struct res_link_table *table, __u32 id);
int res_link_dump(struct rd *rd, const struct res_link_table *table,
		  res_link_review_t review);

#endif /* _RDMA_TOOL_RES_LINK_H_ */
