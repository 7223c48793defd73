/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Helpers for the attributes that the rows of several tables have.
 */
#ifndef _RDMA_CORE_NLDEV_ATTR_H_
#define _RDMA_CORE_NLDEV_ATTR_H_

#include <net/netlink.h>
#include <rdma/ib.h>
#include <rdma/ib_addr.h>

#include "nldev_reader.h"
#include "restrack_label.h"

static inline int nldev_put_u64(struct sk_buff *msg, int attr, u64 value)
{
	return nla_put_u64_64bit(msg, attr, value, RDMA_NLDEV_ATTR_PAD);
}

static inline int nldev_put_label(struct sk_buff *msg, struct rdma_restrack_label * const *label)
{
	char text[RESTRACK_LABEL_SIZE];

	if (!rdma_restrack_label_read(label, text))
		return 0;
	return nla_put_string(msg, RDMA_NLDEV_ATTR_RES_LABEL, text);
}

/* Return how many bytes of @addr to send to this reader. */
static inline int nldev_sockaddr_len(const struct nldev_reader *reader,
				     const struct sockaddr_storage *addr)
{
	int len = reader->short_addrs ? rdma_addr_size((const struct sockaddr *)addr) : 0;

	return len ?: sizeof(*addr);
}

/* Write an IP address or a GID as a socket address with no port. */
static inline int nldev_put_host(struct sk_buff *msg, const struct nldev_reader *reader,
				 int attr, u8 family, const struct in6_addr *host)
{
	struct sockaddr_storage addr = { .ss_family = family };

	if (family == AF_INET)
		((struct sockaddr_in *)&addr)->sin_addr.s_addr = host->s6_addr32[3];
	else if (family == AF_INET6)
		((struct sockaddr_in6 *)&addr)->sin6_addr = *host;
	else
		memcpy(&((struct sockaddr_ib *)&addr)->sib_addr, host, sizeof(*host));
	return nla_put(msg, attr, nldev_sockaddr_len(reader, &addr), &addr);
}

#endif /* _RDMA_CORE_NLDEV_ATTR_H_ */
