// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* Parsing a request to a resource table, and deciding which objects match it. */

#include "nldev_request.h"
#include "nldev_private.h"
#include "restrack.h"

static int parse_lookup(const struct nldev_res_table *table, struct nlattr **tb,
			struct nldev_res_request *req,
			struct netlink_ext_ack *extack)
{
	if (NL_REQ_ATTR_CHECK(extack, NULL, tb, table->id_attr)) {
		NL_SET_ERR_MSG(extack, "The id of the object is missing");
		return -EINVAL;
	}
	if (req->port && !table->port) {
		NL_SET_ERR_MSG_ATTR(extack, tb[RDMA_NLDEV_ATTR_PORT_INDEX],
				    "Objects of this type have no port");
		return -EINVAL;
	}

	req->id = nla_get_u32(tb[table->id_attr]);
	req->details = true;
	return 0;
}

static int parse_dump(const struct nldev_res_table *table,
		      const struct nlmsghdr *nlh, struct nlattr **tb,
		      struct nldev_res_request *req,
		      struct netlink_ext_ack *extack)
{
	struct nldev_filter *filter;
	struct nlattr *attr;

	attr = tb[RDMA_NLDEV_ATTR_DRIVER_DETAILS];
	req->details = req->events || (attr && nla_get_u8(attr));

	attr = tb[RDMA_NLDEV_ATTR_RES_PID];
	if (attr) {
		req->pid = nla_get_u32(attr);
		req->has_pid = true;
	}

	attr = tb[RDMA_NLDEV_ATTR_RES_CTXN];
	if (attr) {
		if (table->no_ctx) {
			NL_SET_ERR_MSG_ATTR(extack, attr,
					    "Objects of this type have no context");
			return -EINVAL;
		}
		req->ctxn = nla_get_u32(attr);
		req->has_ctxn = true;
	}

	attr = nldev_private_attr(nlh, RDMA_NLDEV_ATTR_RES_OWNER);
	if (attr) {
		req->owner = nla_get_u8(attr);
		if (req->owner < RDMA_NL_RES_OWNER_USER ||
		    req->owner > RDMA_NL_RES_OWNER_FOREIGN) {
			NL_SET_ERR_MSG_ATTR(extack, attr,
					    "Unknown kind of owner");
			return -EINVAL;
		}
	}

	attr = nldev_private_attr(nlh, RDMA_NLDEV_ATTR_RES_FILTER);
	if (!attr)
		return 0;
	filter = nldev_filter_parse(table, attr, extack);
	if (IS_ERR(filter))
		return PTR_ERR(filter);

	req->filter = filter;
	return 0;
}

/*
 * Parse a lookup or a dump into @req, which the caller has zeroed. After a
 * dump, the caller frees req->filter.
 */
int nldev_res_parse(const struct nldev_res_table *table,
		    const struct nlmsghdr *nlh, struct nldev_res_request *req,
		    struct netlink_ext_ack *extack)
{
	struct nlattr *tb[RDMA_NLDEV_ATTR_MAX], *port;

	/* Users expect EINVAL, whatever the parser returns */
	if (nlmsg_parse_deprecated(nlh, 0, tb, RDMA_NLDEV_ATTR_MAX - 1,
				   nldev_policy, extack) ||
	    nldev_private_validate(nlh, extack))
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
	req->full = nldev_private_attr(nlh, RDMA_NLDEV_ATTR_RES_FULL);
	req->events = nldev_private_attr(nlh, RDMA_NLDEV_ATTR_RES_AS_EVENTS);
	req->diag = req->events || nldev_private_attr(nlh, RDMA_NLDEV_ATTR_RES_DIAG);
	req->no_query = req->events || nldev_private_attr(nlh, RDMA_NLDEV_ATTR_RES_NO_QUERY);
	req->short_addrs = nldev_private_attr(nlh, RDMA_NLDEV_ATTR_RES_SHORT_ADDRS);
	req->progress = table->has_progress && !req->no_query &&
			nldev_private_attr(nlh, RDMA_NLDEV_ATTR_RES_PROGRESS);
	req->cookies = nldev_private_attr(nlh, RDMA_NLDEV_ATTR_RES_COOKIE);
	if (req->no_query && table->needs_driver) {
		NL_SET_ERR_MSG(extack, "This table comes from the driver");
		return -EINVAL;
	}

	if (nlh->nlmsg_flags & NLM_F_DUMP)
		return parse_dump(table, nlh, tb, req, extack);
	return parse_lookup(table, tb, req, extack);
}

static bool match_ctxn(const struct nldev_res_query *q,
		       struct rdma_restrack_entry *res)
{
	if (q->table->id_is_ctxn)
		return res->id == q->req->ctxn;
	return res->has_ctx && res->ctxn == q->req->ctxn;
}

static bool match_owner(const struct nldev_res_query *q,
			struct rdma_restrack_entry *res)
{
	const struct nldev_res_request *req = q->req;
	enum rdma_nl_res_owner owner;
	pid_t pid;

	owner = rdma_restrack_owner_state(res, q->reader.pid_ns, &pid);
	if (req->has_pid &&
	    (owner != RDMA_NL_RES_OWNER_USER || pid != req->pid))
		return false;
	return !req->owner || owner == req->owner;
}

/* The match callback of a walk. @query is a struct nldev_res_query. */
bool nldev_res_match(struct rdma_restrack_entry *res, const void *query)
{
	const struct nldev_res_query *q = query;
	const struct nldev_res_table *table = q->table;
	const struct nldev_res_request *req = q->req;

	if (req->has_ctxn && !match_ctxn(q, res))
		return false;
	if ((req->has_pid || req->owner) && !match_owner(q, res))
		return false;
	if (table->device && q->dev && table->device(res) != q->dev)
		return false;
	if (res->serial > q->newest)
		return false;
	if (req->port && table->port && table->port(res) != req->port)
		return false;
	if (table->is_detail && !req->details && table->is_detail(res))
		return false;
	if (req->events && !nldev_reader_gets_events(&q->reader, res))
		return false;
	if (table->visible && !table->visible(&q->reader, res))
		return false;
	/*
	 * Apply the filter last. Otherwise the time that a dump takes would
	 * reveal something about objects that the reader may not see.
	 */
	return !req->filter || nldev_filter_match(q, res);
}
