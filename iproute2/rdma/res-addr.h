/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * res-addr.h	The addresses of a cm_id
 */
#ifndef _RDMA_TOOL_RES_ADDR_H_
#define _RDMA_TOOL_RES_ADDR_H_

#include "rdma.h"

struct res_addr {
	/* AF_UNSPEC if the row has no such address */
	int family;
	/* IPv4 in its mapped form, IPv6, or a GID */
	struct in6_addr host;
	__u16 port;
	__u32 scope;
	__u16 pkey;
	__u64 sid;
};

enum res_end {
	RES_SRC,
	RES_DST,
};

void res_addr_get(struct nlattr **nla_line, enum res_end end,
		  struct res_addr *addr);
void res_addr_set_ipv4(struct in6_addr *host, const struct in_addr *ipv4);
void res_addr_print(struct rd *rd, struct nlattr **nla_line, enum res_end end);

int res_addr_filter_parse(const struct filters *filter, struct filter_item *item);
bool res_addr_matches(const struct filter_value *value,
		      const struct res_addr *addr);
bool res_addr_filtered(struct rd *rd, struct nlattr **nla_line);

#endif /* _RDMA_TOOL_RES_ADDR_H_ */
