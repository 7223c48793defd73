// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * What a request to a resource table asks for, and which objects answer to it.
 */

#include <linux/pid_namespace.h>
#include <net/sock.h>
#include <rdma/rdma_cm.h>

#include "core_priv.h"
#include "cma_priv.h"
#include "nldev_res.h"

static bool has_port(const struct nldev_res_table *table)
{
	return table->type == RDMA_RESTRACK_QP ||
	       table->type == RDMA_RESTRACK_CM_ID ||
	       table->type == RDMA_RESTRACK_COUNTER;
}

static int parse_lookup(const struct nldev_res_table *table, struct nlattr **tb,
			struct nldev_res_request *req,
			struct netlink_ext_ack *extack)
{
	if (NL_REQ_ATTR_CHECK(extack, NULL, tb, table->id_attr)) {
		NL_SET_ERR_MSG(extack, "The id of the object is missing");
		return -EINVAL;
	}
	if (req->port && !has_port(table)) {
		NL_SET_ERR_MSG_ATTR(extack, tb[RDMA_NLDEV_ATTR_PORT_INDEX],
				    "Objects of this type have no port");
		return -EINVAL;
	}

	req->id = nla_get_u32(tb[table->id_attr]);
	req->details = true;
	return 0;
}

static int parse_filters(const struct nldev_res_table *table,
			 struct nlattr **tb, struct nldev_res_request *req,
			 struct netlink_ext_ack *extack)
{
	struct nlattr *attr;

	attr = tb[RDMA_NLDEV_ATTR_DRIVER_DETAILS];
	req->details = attr && nla_get_u8(attr);

	attr = tb[RDMA_NLDEV_ATTR_RES_PID];
	if (attr) {
		req->pid = nla_get_u32(attr);
		req->has_pid = true;
	}

	attr = tb[RDMA_NLDEV_ATTR_RES_CTXN];
	if (attr) {
		if (table->type == RDMA_RESTRACK_CM_ID ||
		    table->type == RDMA_RESTRACK_COUNTER) {
			NL_SET_ERR_MSG_ATTR(extack, attr,
					    "Objects of this type have no context");
			return -EINVAL;
		}
		req->ctxn = nla_get_u32(attr);
		req->has_ctxn = true;
	}

	attr = tb[RDMA_NLDEV_ATTR_RES_OWNER];
	if (attr) {
		req->owner = nla_get_u8(attr);
		if (req->owner < RDMA_NL_RES_OWNER_USER ||
		    req->owner > RDMA_NL_RES_OWNER_FOREIGN) {
			NL_SET_ERR_MSG_ATTR(extack, attr,
					    "Unknown kind of owner");
			return -EINVAL;
		}
	}
	return 0;
}

/* Parse a lookup or a dump into @req, which the caller has zeroed. */
int nldev_res_parse(const struct nldev_res_table *table,
		    const struct nlmsghdr *nlh, struct nldev_res_request *req,
		    struct netlink_ext_ack *extack)
{
	struct nlattr *tb[RDMA_NLDEV_ATTR_MAX], *port;

	/* Not the parser's own errno: this has always been EINVAL */
	if (nlmsg_parse_deprecated(nlh, 0, tb, RDMA_NLDEV_ATTR_MAX - 1,
				   nldev_policy, extack))
		return -EINVAL;

	port = tb[RDMA_NLDEV_ATTR_PORT_INDEX];
	if ((port || !table->global) &&
	    NL_REQ_ATTR_CHECK(extack, NULL, tb, RDMA_NLDEV_ATTR_DEV_INDEX)) {
		NL_SET_ERR_MSG(extack, "The device index is missing");
		return -EINVAL;
	}
	if (tb[RDMA_NLDEV_ATTR_DEV_INDEX]) {
		req->dev_index = nla_get_u32(tb[RDMA_NLDEV_ATTR_DEV_INDEX]);
		req->has_dev = true;
	}
	if (port) {
		req->port = nla_get_u32(port);
		req->has_port = true;
	}
	req->full = nla_get_flag(tb[RDMA_NLDEV_ATTR_RES_FULL]);

	if (nlh->nlmsg_flags & NLM_F_DUMP)
		return parse_filters(table, tb, req, extack);
	return parse_lookup(table, tb, req, extack);
}

/*
 * A query lasts for one reply. If it kept its device between two reads, a
 * reader that stalls would block the removal of that device.
 */
int nldev_res_query_begin(struct nldev_res_query *q,
			  const struct nldev_res_table *table,
			  const struct nldev_res_request *req,
			  const struct sk_buff *skb,
			  struct netlink_ext_ack *extack)
{
	*q = (struct nldev_res_query) {
		.table = table,
		.req = req,
		.skb = skb,
		.rt = table->global,
		.pid_ns = task_active_pid_ns(current),
		.net_admin = netlink_capable(skb, CAP_NET_ADMIN),
	};
	if (!req->has_dev)
		return 0;

	q->dev = ib_device_get_by_index(sock_net(skb->sk), req->dev_index);
	if (!q->dev) {
		NL_SET_ERR_MSG(extack, "No such device");
		return -EINVAL;
	}
	if (req->has_port && !rdma_is_port_valid(q->dev, req->port)) {
		NL_SET_ERR_MSG(extack, "The device has no such port");
		ib_device_put(q->dev);
		return -EINVAL;
	}
	if (!q->rt)
		q->rt = &q->dev->res[table->type];
	return 0;
}

void nldev_res_query_end(struct nldev_res_query *q)
{
	if (q->dev)
		ib_device_put(q->dev);
}

static bool match_port(struct rdma_restrack_entry *res, u32 port)
{
	switch (res->type) {
	case RDMA_RESTRACK_QP:
		return container_of(res, struct ib_qp, res)->port == port;
	case RDMA_RESTRACK_CM_ID:
		return container_of(res, struct rdma_id_private,
				    res)->id.port_num == port;
	case RDMA_RESTRACK_COUNTER:
		return container_of(res, struct rdma_counter,
				    res)->port == port;
	default:
		return true;
	}
}

static bool match_ctxn(struct rdma_restrack_entry *res, u32 ctxn)
{
	if (res->type == RDMA_RESTRACK_CTX)
		return res->id == ctxn;
	return res->has_ctx && res->ctxn == ctxn;
}

static bool match_owner(const struct nldev_res_query *q,
			struct rdma_restrack_entry *res)
{
	const struct nldev_res_request *req = q->req;
	enum rdma_nl_res_owner owner;
	pid_t pid;

	owner = rdma_restrack_owner_state(res, q->pid_ns, &pid);
	if (req->has_pid &&
	    (owner != RDMA_NL_RES_OWNER_USER || pid != req->pid))
		return false;
	return !req->owner || owner == req->owner;
}

/* For struct rdma_restrack_walk, with a struct nldev_res_query as argument. */
bool nldev_res_match(struct rdma_restrack_entry *res, const void *query)
{
	const struct nldev_res_query *q = query;
	const struct nldev_res_request *req = q->req;

	if (!req->details && rdma_restrack_is_driver_qp(res))
		return false;
	if (req->port && !match_port(res, req->port))
		return false;
	if (req->has_ctxn && !match_ctxn(res, req->ctxn))
		return false;
	if ((req->has_pid || req->owner) && !match_owner(q, res))
		return false;
	return !q->table->match || q->table->match(q, res);
}
