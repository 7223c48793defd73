/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * A parsed request to a resource table, and the query that answers it.
 */
#ifndef _RDMA_CORE_NLDEV_REQUEST_H_
#define _RDMA_CORE_NLDEV_REQUEST_H_

#include "nldev_res.h"

/**
 * struct nldev_res_request - a parsed request; holds no references
 * @dev_index: the index of the device, if @has_dev
 * @port: list only the objects on this port, unless 0
 * @id: the id of the object to look up
 * @filter: the filter of a dump, allocated, or NULL
 * @pid: list only the objects of this live process, if @has_pid
 * @ctxn: list only the objects of this context, if @has_ctxn
 * @owner: list only the objects with this kind of owner, unless 0
 * @has_dev: the request names a device
 * @has_port: the request names a port, which can be 0
 * @has_pid: the request names a process
 * @has_ctxn: the request names a context
 * @details: also list the objects for which the table's is_detail() is true
 * @full: the request has RDMA_NLDEV_ATTR_RES_FULL
 * @diag: the request has RDMA_NLDEV_ATTR_RES_DIAG
 * @no_query: the request has RDMA_NLDEV_ATTR_RES_NO_QUERY
 * @short_addrs: the request has RDMA_NLDEV_ATTR_RES_SHORT_ADDRS
 * @progress: the request has RDMA_NLDEV_ATTR_RES_PROGRESS, and the driver can
 *	be asked for that
 * @cookies: the request has RDMA_NLDEV_ATTR_RES_COOKIE
 * @events: the request has RDMA_NLDEV_ATTR_RES_AS_EVENTS, which implies
 *	@diag and @no_query
 */
struct nldev_res_request {
	u32 dev_index;
	u32 port;
	u32 id;
	struct nldev_filter *filter;
	u32 pid;
	u32 ctxn;
	u8 owner;
	bool has_dev;
	bool has_port;
	bool has_pid;
	bool has_ctxn;
	bool details;
	bool full;
	bool diag;
	bool no_query;
	bool short_addrs;
	bool progress;
	bool cookies;
	bool events;
};

/**
 * struct nldev_res_query - what is needed to write one message of a reply
 * @table: the table that is read
 * @req: the request
 * @reader: who the message is for
 * @netdev: the storage for reader.netdev
 * @dev: the device of the request, with a reference, or NULL if it names none
 * @rt: the restrack table that holds the objects
 * @moves: the value of rt->moves before the first object was matched
 * @newest: objects with a higher serial are left out
 */
struct nldev_res_query {
	const struct nldev_res_table *table;
	const struct nldev_res_request *req;
	struct nldev_reader reader;
	struct nldev_last_netdev netdev;
	struct ib_device *dev;
	struct rdma_restrack_root *rt;
	unsigned long moves;
	u64 newest;
};

int nldev_res_parse(const struct nldev_res_table *table,
		    const struct nlmsghdr *nlh, struct nldev_res_request *req,
		    struct netlink_ext_ack *extack);
bool nldev_res_match(struct rdma_restrack_entry *res, const void *query);

#endif /* _RDMA_CORE_NLDEV_REQUEST_H_ */
