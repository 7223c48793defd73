/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The interface between the resource tables and the engine that dumps them.
 */
#ifndef _RDMA_CORE_NLDEV_RES_H_
#define _RDMA_CORE_NLDEV_RES_H_

#include <net/netlink.h>
#include <rdma/ib_verbs.h>

#include "nldev_attr.h"
#include "nldev_filter.h"
#include "nldev_reader.h"
#include "restrack_ctx_record.h"
#include "restrack_search.h"

/**
 * struct nldev_res_table - the description of one resource table
 * @type: the type of the objects in the table
 * @attr: the nest that holds the rows of a dump
 * @row_attr: the nest that holds one row
 * @id_attr: the attribute that names the object in a lookup
 * @has_keys: only a reader that may see memory keys may have the rows
 * @needs_driver: the rows come from the driver, so the table has no events
 *	and refuses RDMA_NLDEV_ATTR_RES_NO_QUERY
 * @has_failures: an event can report a failure, so the table's events may
 *	use the part of a socket's buffer that is closed to other tables
 * @has_progress: @fill calls a hook of the driver that can report progress
 * @no_ctx: the objects never belong to a verbs context
 * @id_is_ctxn: each object is a context, and its id is the context number
 * @filters: the mask of the filter types that @connection has values for
 * @global: one table for the objects of all devices, or NULL if each
 *	device has its own. A global table needs @device, @search and @mutex.
 * @supported: for a raw table, returns whether the device's driver has it
 * @port: returns the port of an object; NULL if the objects have no port
 * @port_key: for an id that exists once on each port, returns its index in
 *	the table for the given port; returns 0 for any other id
 * @is_detail: returns whether a dump lists the object only with
 *	RDMA_NLDEV_ATTR_DRIVER_DETAILS
 * @device: returns the device that an object is on now, or NULL
 * @search: finds the range of ids that holds the objects of a device
 * @visible: returns whether the reader may see the object
 * @connection: fills a zeroed struct with the values that the given filter
 *	types compare
 * @mutex: returns the mutex that keeps an object's device and owner from
 *	changing. A dump or a lookup holds it around @fill.
 * @cgroup_id: returns the cgroup id that was recorded with an object's
 *	owner; NULL if none is recorded. Called with the same locks as @fill.
 * @fill: writes one row. On failure it leaves only complete attributes in
 *	the message, as they may be sent as a truncated row.
 *
 * Only @fill is required, and only @fill may sleep. @port, @is_detail, @device,
 * @visible and @connection are called under the table's spinlock, and must
 * follow the rules for the match callback of struct rdma_restrack_walk.
 *
 * For an event, @fill runs in the context in which the event happens, with
 * reader->no_query set. It must then neither call the driver nor sleep.
 */
struct nldev_res_table {
	enum rdma_restrack_type type;
	u16 attr;
	u16 row_attr;
	u16 id_attr;
	bool has_keys;
	bool needs_driver;
	bool has_failures;
	bool has_progress;
	bool no_ctx;
	bool id_is_ctxn;
	u32 filters;
	struct rdma_restrack_root *global;
	bool (*supported)(const struct ib_device *dev);
	u32 (*port)(struct rdma_restrack_entry *res);
	u32 (*port_key)(u32 id, u32 port);
	bool (*is_detail)(struct rdma_restrack_entry *res);
	struct ib_device *(*device)(struct rdma_restrack_entry *res);
	void (*search)(struct rdma_restrack_search *search, struct ib_device *dev);
	bool (*visible)(const struct nldev_reader *reader,
			struct rdma_restrack_entry *res);
	void (*connection)(const struct nldev_reader *reader,
			   struct rdma_restrack_entry *res, u32 types,
			   struct nldev_connection *conn);
	struct mutex *(*mutex)(struct rdma_restrack_entry *res);
	u64 (*cgroup_id)(struct rdma_restrack_entry *res);
	int (*fill)(struct sk_buff *msg, const struct nldev_reader *reader,
		    struct rdma_restrack_entry *res);
};

#define NLDEV_RES_TABLE(_type, _attr, _id)                                     \
	.type = RDMA_RESTRACK_##_type, .attr = RDMA_NLDEV_ATTR_##_attr,        \
	.row_attr = RDMA_NLDEV_ATTR_##_attr##_ENTRY,                           \
	.id_attr = RDMA_NLDEV_ATTR_##_id

/* nldev.c */
extern const struct nla_policy nldev_policy[RDMA_NLDEV_ATTR_MAX];
extern const char * const nldev_ctx_count_names[RDMA_RESTRACK_MAX];
int fill_nldev_handle(struct sk_buff *msg, struct ib_device *device);
const struct nldev_res_table *nldev_res_table(unsigned int command);

/* nldev_res.c */
int nldev_res_fill(struct sk_buff *msg, const struct nldev_res_table *table,
		   const struct nldev_reader *reader, struct rdma_restrack_entry *res);
int nldev_res_lookup(const struct nldev_res_table *table, struct sk_buff *skb,
		     struct nlmsghdr *nlh, struct netlink_ext_ack *extack);
int nldev_res_dump(const struct nldev_res_table *table, struct sk_buff *skb,
		   struct netlink_callback *cb);
int nldev_res_truncate_list(struct sk_buff *msg, struct nlattr *list);

/* nldev_owner.c */
int nldev_put_owner(struct sk_buff *msg, const struct nldev_reader *reader,
		    const struct rdma_restrack_entry *res);
int nldev_put_owner_name(struct sk_buff *msg, const struct nldev_reader *reader,
			 const struct rdma_restrack_entry *res);
int nldev_put_owner_job(struct sk_buff *msg, const struct nldev_reader *reader,
			const struct rdma_restrack_entry *res, u64 cgroup_id);

/* nldev_refusal.c */
int nldev_put_refusal(struct sk_buff *msg, const struct nldev_reader *reader,
		      const struct rdma_restrack_entry *res,
		      const struct rdma_restrack_refusal *last, u32 count, bool flagged);

/* nldev_kill.c */
int nldev_kill_doit(struct sk_buff *skb, struct nlmsghdr *nlh, struct netlink_ext_ack *extack);

/* nldev_ctx.c */
extern const struct nldev_res_table nldev_ctx_table;

/* nldev_cm_id.c */
extern const struct nldev_res_table nldev_cm_id_table;
u32 nldev_cm_id_count(struct ib_device *dev, const struct nldev_reader *reader);

#endif /* _RDMA_CORE_NLDEV_RES_H_ */
