// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Why the core has refused an address vector.
 *
 * The core takes two steps before any driver sees the path of a QP or of an
 * address handle. It looks up the source GID, and on RoCE it then finds the
 * peer's MAC address. The step that failed and its errno give the cause, which
 * is therefore the same for every driver.
 */

#include <net/ip_fib.h>
#include <net/ipv6.h>
#include <rdma/ib_cache.h>

#include "restrack_av.h"

#define CAUSE(name) RDMA_NL_FAILED_CAUSE_##name

static bool is_ipv4(const union ib_gid *gid)
{
	return ipv6_addr_v4mapped((const struct in6_addr *)gid);
}

/* Copy the peer from @ah, in which the port and the GID index may be invalid. */
void rdma_restrack_av_set(struct rdma_restrack_av *av, struct ib_device *dev,
			  const struct rdma_ah_attr *ah)
{
	u32 port = rdma_is_port_valid(dev, ah->port_num) ? ah->port_num :
							   rdma_start_port(dev);

	av->has_dlid = rdma_protocol_ib(dev, port);
	av->dlid = rdma_ah_get_dlid(ah);
	if (!(rdma_ah_get_ah_flags(ah) & IB_AH_GRH))
		return;

	memcpy(&av->dst, &ah->grh.dgid, sizeof(av->dst));
	av->sgid_index = ah->grh.sgid_index;
	if (rdma_protocol_roce(dev, port))
		av->family = is_ipv4(&ah->grh.dgid) ? AF_INET : AF_INET6;
	else
		av->family = AF_IB;
}
EXPORT_SYMBOL(rdma_restrack_av_set);

/* Return why rdma_fill_sgid_attr() has failed for @ah. */
enum rdma_nl_failed_cause rdma_restrack_sgid_cause(struct ib_device *dev,
						   const struct rdma_ah_attr *ah)
{
	if (!rdma_is_port_valid(dev, ah->port_num))
		return CAUSE(INVALID_PORT);
	return rdma_ah_get_ah_flags(ah) & IB_AH_GRH ? CAUSE(NO_GID) : CAUSE(NO_GRH);
}

/*
 * IPv4 takes a peer to be on the link if the given interface has no route to it.
 * So a missing route shows only as a peer that does not answer ARP.
 */
static bool lacks_ipv4_route(const struct ib_gid_attr *sgid, const union ib_gid *dgid)
{
	struct flowi4 flow = { .flowi4_iif = LOOPBACK_IFINDEX };
	struct net_device *ndev;
	struct fib_result route;

	if (!is_ipv4(dgid))
		return false;

	guard(rcu)();
	ndev = rdma_read_gid_attr_ndev_rcu(sgid);
	if (IS_ERR(ndev))
		return false;

	flow.flowi4_oif = ndev->ifindex;
	flow.saddr = ((const struct in6_addr *)&sgid->gid)->s6_addr32[3];
	flow.daddr = ((const struct in6_addr *)dgid)->s6_addr32[3];
	return fib_lookup(dev_net(ndev), &flow, &route, 0);
}

/*
 * Return why no MAC address was found for @ah, or 0 if that is not known. The
 * caller still holds the source GID.
 */
enum rdma_nl_failed_cause rdma_restrack_resolve_cause(const struct rdma_ah_attr *ah,
						      int err)
{
	const struct ib_gid_attr *sgid = ah->grh.sgid_attr;
	union ib_gid gid;

	/* The GID can be deleted while the core waits for the neighbour */
	if (rdma_query_gid(sgid->device, sgid->port_num, sgid->index, &gid))
		return CAUSE(NO_GID);

	switch (err) {
	case -EINVAL:
		return is_ipv4(&gid) != is_ipv4(&ah->grh.dgid) ? CAUSE(GID_MISMATCH) : 0;
	case -ENETUNREACH:
	case -EHOSTUNREACH:
	case -EACCES:
		return CAUSE(NO_ROUTE);
	case -ETIMEDOUT:
		return lacks_ipv4_route(sgid, &ah->grh.dgid) ? CAUSE(NO_ROUTE) :
							       CAUSE(NO_NEIGHBOUR);
	default:
		return 0;
	}
}
