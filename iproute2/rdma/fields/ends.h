/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * ends.h	Find the other end of a QP among many QPs
 */
#ifndef _RDMA_TOOL_FIELDS_ENDS_H_
#define _RDMA_TOOL_FIELDS_ENDS_H_

#include "query/query.h"

/* One end of a connection */
struct qp_end {
	/* IP addresses, GIDs or LIDs. All zero if the QP has no peer, or hides it. */
	struct in6_addr src, dst;
	/* What the ends call each other: QP numbers, or on iWARP the two TCP ports */
	__u32 local, remote;
	/* These three name the QP. The host is any number that the caller chooses. */
	__u32 host, dev_idx, lqpn;
	/* For the caller's own use */
	__u32 data;
};

/*
 * Starts zeroed. Add all QPs, then call qp_ends_sort(), then add the cm_ids of
 * iWARP devices, and then look for peers.
 */
struct qp_ends {
	struct qp_end *list;
	size_t count;
	/* The same by their own address, once a peer has been looked for */
	const struct qp_end **by_src;
};

enum qp_peer {
	/* The two QPs are connected to each other. */
	PEER_FOUND,
	/* The QP with that number is connected to another one. */
	PEER_TAKEN,
	/* There is a QP with that number, whose own peer is not known. */
	PEER_UNKNOWN,
	PEER_MISSING,
};

struct in6_addr qp_end_lid(__u32 lid);
void qp_ends_add(struct qp_ends *ends, const struct res_row *row, __u32 host, __u32 lid,
		 __u32 data);
void qp_ends_sort(struct qp_ends *ends);
void qp_ends_add_iwarp(struct qp_ends *ends, const struct res_row *cm_id, __u32 host);
const struct qp_end *qp_ends_own(const struct qp_ends *ends, __u32 host, __u32 dev_idx,
				 __u32 lqpn);
enum qp_peer qp_ends_peer(struct qp_ends *ends, const struct qp_end *end, __u32 host,
			  const struct qp_end **peer);
void qp_ends_free(struct qp_ends *ends);

static inline bool qp_end_is_connected(const struct qp_end *end)
{
	return end->remote && !IN6_IS_ADDR_UNSPECIFIED(&end->dst);
}

#endif /* _RDMA_TOOL_FIELDS_ENDS_H_ */
