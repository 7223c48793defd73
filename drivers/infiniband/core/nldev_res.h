/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef _RDMA_CORE_NLDEV_RES_H_
#define _RDMA_CORE_NLDEV_RES_H_

#include <net/netlink.h>
#include <rdma/ib_verbs.h>

struct nldev_res_query;

/**
 * struct nldev_res_table - one table that can be dumped and looked up in
 * @type: the objects that it lists
 * @attr: the nest that holds the rows of a dump
 * @row_attr: the nest that holds one row
 * @id_attr: names the object in a lookup
 * @raw: the rows come from the driver's raw hook
 * @global: holds the objects of all devices, in place of a table per device.
 *	A request then need not name a device, and @match sorts them out.
 * @match: optional; may this reader see this object? Called under the
 *	spinlock of the table.
 * @fill: writes one row. On failure it leaves the attributes that are complete
 *	in the message; they may be sent as a truncated row.
 */
struct nldev_res_table {
	enum rdma_restrack_type type;
	u16 attr;
	u16 row_attr;
	u16 id_attr;
	bool raw;
	struct rdma_restrack_root *global;
	bool (*match)(const struct nldev_res_query *q,
		      struct rdma_restrack_entry *res);
	int (*fill)(struct sk_buff *msg, const struct nldev_res_query *q,
		    struct rdma_restrack_entry *res);
};

/**
 * struct nldev_res_request - a parsed request; holds no references
 * @dev_index: the device, if @has_dev
 * @port: list only the objects on this port, unless 0
 * @id: the object of a lookup
 * @pid: list only the objects of this live process, if @has_pid
 * @ctxn: list only the objects of this context, if @has_ctxn
 * @owner: list only the objects with this kind of owner, unless 0
 * @has_dev: see above
 * @has_port: @port was given, even if as 0
 * @has_pid: see above
 * @has_ctxn: see above
 * @details: list driver QPs too
 * @full: the request has RDMA_NLDEV_ATTR_RES_FULL
 */
struct nldev_res_request {
	u32 dev_index;
	u32 port;
	u32 id;
	u32 pid;
	u32 ctxn;
	u8 owner;
	bool has_dev:1;
	bool has_port:1;
	bool has_pid:1;
	bool has_ctxn:1;
	bool details:1;
	bool full:1;
};

/**
 * struct nldev_res_query - a request while one reply to it is being written
 * @table: what it asks for
 * @req: how it asks
 * @skb: the request itself, for its namespace and its sender's rights
 * @dev: its device, referenced, or NULL if it names none
 * @rt: where the objects are
 * @pid_ns: the reader's pid namespace
 * @net_admin: the reader has CAP_NET_ADMIN, and may see keys
 */
struct nldev_res_query {
	const struct nldev_res_table *table;
	const struct nldev_res_request *req;
	const struct sk_buff *skb;
	struct ib_device *dev;
	struct rdma_restrack_root *rt;
	struct pid_namespace *pid_ns;
	bool net_admin;
};

/* nldev.c */
extern const struct nla_policy nldev_policy[RDMA_NLDEV_ATTR_MAX];
int fill_nldev_handle(struct sk_buff *msg, struct ib_device *device);

/* nldev_query.c */
int nldev_res_parse(const struct nldev_res_table *table,
		    const struct nlmsghdr *nlh, struct nldev_res_request *req,
		    struct netlink_ext_ack *extack);
int nldev_res_query_begin(struct nldev_res_query *q,
			  const struct nldev_res_table *table,
			  const struct nldev_res_request *req,
			  const struct sk_buff *skb,
			  struct netlink_ext_ack *extack);
void nldev_res_query_end(struct nldev_res_query *q);
bool nldev_res_match(struct rdma_restrack_entry *res, const void *query);

/* nldev_res.c */
int nldev_res_lookup(const struct nldev_res_table *table, struct sk_buff *skb,
		     struct nlmsghdr *nlh, struct netlink_ext_ack *extack);
int nldev_res_dump(const struct nldev_res_table *table, struct sk_buff *skb,
		   struct netlink_callback *cb);
int nldev_res_cut_list(struct sk_buff *msg, struct nlattr *list);

#endif /* _RDMA_CORE_NLDEV_RES_H_ */
