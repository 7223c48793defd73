/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * cluster.h	The QPs of many hosts, with just enough of each to judge its connection
 */
#ifndef _RDMA_TOOL_SAVED_CLUSTER_H_
#define _RDMA_TOOL_SAVED_CLUSTER_H_

#include "fields/ends.h"
#include "saved/snapshots.h"

/* A host is an index in the list of snapshots, or this. */
#define NO_HOST UINT32_MAX

/* The data of a struct qp_end is an index in an array of these. */
struct cluster_qp {
	/* Of its line, from which a finding gets the whole row */
	off_t offset;
	__u32 pid, age_ms;
	__u16 mtu;
	__u8 state;
	bool stuck : 1, waits_for_receiver : 1;
};

struct cluster {
	struct snapshots *all;
	struct qp_ends ends;
	struct cluster_qp *qps;
	/* Two ports have one LID: there are several fabrics, so a LID names no host. */
	bool lids_repeat;

	/* The rest is for cluster.c. */
	struct res_query qp_query, cm_id_query;
	struct res_builder builder;
	bool *outdated;
	/* Trees of addresses, ports and stopped processes */
	void *addrs, *ports, *stopped;
	bool has_iwarp;
};

/* cluster.c */
void cluster_read(struct cluster *cluster, struct rd *rd);
__u32 cluster_host_of(struct cluster *cluster, const struct in6_addr *addr);
bool cluster_is_stopped(struct cluster *cluster, __u32 host, __u32 pid);
void cluster_free(struct cluster *cluster);

/* join.c */
size_t cluster_check(struct check *check);

#endif /* _RDMA_TOOL_SAVED_CLUSTER_H_ */
