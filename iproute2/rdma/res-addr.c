// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * res-addr.c	Decode and print the addresses of a cm_id
 */

#include <arpa/inet.h>

#include "res-addr.h"

/* The start of struct sockaddr_ib, which no uapi header has */
struct ib_sockaddr {
	__u16 family;
	__be16 pkey;
	__be32 flowinfo;
	struct in6_addr gid;
	__be64 sid;
	__be64 sid_mask;
};

static const struct {
	int attr;
	const char *addr, *ip, *gid, *port, *scope, *pkey, *sid;
} ends[] = {
	[RES_SRC] = { RDMA_NLDEV_ATTR_RES_SRC_ADDR, "src-addr", "src-ip",
		      "src-gid", "src-port", "src-scope", "src-pkey", "src-sid" },
	[RES_DST] = { RDMA_NLDEV_ATTR_RES_DST_ADDR, "dst-addr", "dst-ip",
		      "dst-gid", "dst-port", "dst-scope", "dst-pkey", "dst-sid" },
};

void res_addr_set_ipv4(struct in6_addr *host, const struct in_addr *ipv4)
{
	memset(host, 0, sizeof(*host));
	host->s6_addr32[2] = htonl(0xffff);
	host->s6_addr32[3] = ipv4->s_addr;
}

void res_addr_get(struct nlattr **nla_line, enum res_end end,
		  struct res_addr *addr)
{
	const struct nlattr *attr = nla_line[ends[end].attr];
	union {
		struct sockaddr_in in;
		struct sockaddr_in6 in6;
		struct ib_sockaddr ib;
	} sa = {};

	memset(addr, 0, sizeof(*addr));
	if (!attr)
		return;

	memcpy(&sa, mnl_attr_get_payload(attr),
	       min(sizeof(sa), (size_t)mnl_attr_get_payload_len(attr)));
	switch (sa.in.sin_family) {
	case AF_INET:
		res_addr_set_ipv4(&addr->host, &sa.in.sin_addr);
		addr->port = ntohs(sa.in.sin_port);
		break;
	case AF_INET6:
		addr->host = sa.in6.sin6_addr;
		addr->port = ntohs(sa.in6.sin6_port);
		addr->scope = sa.in6.sin6_scope_id;
		break;
	case AF_IB:
		addr->host = sa.ib.gid;
		addr->pkey = ntohs(sa.ib.pkey);
		addr->sid = ntohll(sa.ib.sid);
		addr->port = addr->sid & ntohll(sa.ib.sid_mask);
		break;
	default:
		return;
	}
	addr->family = sa.in.sin_family;
}

void res_addr_print(struct rd *rd, struct nlattr **nla_line, enum res_end end)
{
	char host[INET6_ADDRSTRLEN], both[sizeof(host) + sizeof(":65535")];
	struct res_addr addr;

	res_addr_get(nla_line, end, &addr);
	if (addr.family == AF_UNSPEC)
		return;

	if (addr.family == AF_INET)
		inet_ntop(AF_INET, &addr.host.s6_addr32[3], host, sizeof(host));
	else
		inet_ntop(AF_INET6, &addr.host, host, sizeof(host));
	snprintf(both, sizeof(both), "%s:%u", host, addr.port);

	print_word(ends[end].addr, both);
	print_name_json(addr.family == AF_IB ? ends[end].gid : ends[end].ip, host);
	print_uint(PRINT_JSON, ends[end].port, NULL, addr.port);
	if (!rd->show_details && !rd->json_output)
		return;

	if (addr.scope)
		print_field_dec(ends[end].scope, addr.scope);
	if (addr.family == AF_IB) {
		print_field_hex(ends[end].pkey, addr.pkey);
		print_field_hex(ends[end].sid, addr.sid);
	}
}
