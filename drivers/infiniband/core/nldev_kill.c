// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * RDMA_NLDEV_CMD_RES_KILL: find the one object that a request names, and break
 * its connection.
 */

#include "nldev_res.h"
#include "restrack_cm_record.h"
#include "restrack_kill.h"

/**
 * struct kill_request - a parsed request
 * @cookie: the serial of the object
 * @dev_index: the device of a QP
 * @id: the number of the QP, or of the cm_id
 * @is_qp: the request names a QP
 */
struct kill_request {
	u64 cookie;
	u32 dev_index;
	u32 id;
	bool is_qp;
};

/* Refuse any other attribute: if that was meant as a filter, it must not be ignored. */
static int parse(const struct nlmsghdr *nlh, struct kill_request *req,
		 struct netlink_ext_ack *extack)
{
	int rem, cookies = 0, devs = 0, ids = 0;
	struct nlattr *attr;

	nlmsg_for_each_attr(attr, nlh, 0, rem) {
		int type = nla_type(attr), len = nla_len(attr);

		if (type == RDMA_NLDEV_ATTR_RES_COOKIE && len == sizeof(u64)) {
			req->cookie = nla_get_u64(attr);
			cookies++;
		} else if (type == RDMA_NLDEV_ATTR_DEV_INDEX && len == sizeof(u32)) {
			req->dev_index = nla_get_u32(attr);
			devs++;
		} else if ((type == RDMA_NLDEV_ATTR_RES_LQPN ||
			    type == RDMA_NLDEV_ATTR_RES_CM_IDN) && len == sizeof(u32)) {
			req->id = nla_get_u32(attr);
			req->is_qp = type == RDMA_NLDEV_ATTR_RES_LQPN;
			ids++;
		} else {
			NL_SET_ERR_MSG_ATTR(extack, attr, "Unexpected attribute");
			return -EINVAL;
		}
	}
	if (!rem && cookies == 1 && ids == 1 && devs == req->is_qp)
		return 0;

	NL_SET_ERR_MSG(extack, "Name one QP with its device or one cm_id, and its cookie");
	return -EINVAL;
}

static int no_such_object(struct netlink_ext_ack *extack)
{
	NL_SET_ERR_MSG(extack, "The object has gone");
	return -ENOENT;
}

/* Either @cookie is the serial of the cm_id, or @qp_serial is that of its QP. */
static int kill_cm_id(const struct net *net, u32 idn, u64 cookie, u64 qp_serial,
		      struct netlink_ext_ack *extack)
{
	struct xarray *xa = &rdma_restrack_cm_ids.xa;
	struct rdma_restrack_entry *res;
	int err = -EPERM;
	bool in_reach;

	xa_lock(xa);
	res = xa_load(xa, idn);
	if (res && ((!qp_serial && res->serial != cookie) || !rdma_restrack_get(res)))
		res = NULL;
	in_reach = res && rdma_restrack_cm_in_reach(&res_to_id(res)->id, net);
	xa_unlock(xa);
	if (!res)
		return no_such_object(extack);

	if (in_reach)
		err = res_to_id(res)->kill(res_to_id(res), qp_serial, extack);
	else
		NL_SET_ERR_MSG(extack, "Its device is in another net namespace");
	rdma_restrack_put(res);
	return err;
}

static int kill_qp(const struct net *net, struct ib_device *dev, const struct kill_request *req,
		   struct netlink_ext_ack *extack)
{
	struct rdma_restrack_qp_status status;
	struct rdma_restrack_entry *res;
	struct ib_qp *qp;
	int err;

	res = rdma_restrack_get_byid(dev, RDMA_RESTRACK_QP, req->id);
	if (IS_ERR(res)) {
		if (req->id > 1 || !rdma_cap_ib_mad(dev, rdma_start_port(dev)))
			return no_such_object(extack);

		/* These are in the table under other keys. On iWARP, 1 is an ordinary QP. */
		NL_SET_ERR_MSG(extack, "QP0 and QP1 serve the whole port");
		return -EOPNOTSUPP;
	}

	qp = container_of(res, struct ib_qp, res);
	rdma_restrack_qp_read(qp, &status);
	if (res->serial == req->cookie && status.has & RESTRACK_QP_CM_IDN) {
		/* The CM's lock comes before the reference on a QP */
		rdma_restrack_put(res);
		return kill_cm_id(net, status.cm_idn, 0, req->cookie, extack);
	}

	err = res->serial == req->cookie ? rdma_restrack_qp_kill(qp, extack) :
					   no_such_object(extack);
	rdma_restrack_put(res);
	return err;
}

int nldev_kill_doit(struct sk_buff *skb, struct nlmsghdr *nlh, struct netlink_ext_ack *extack)
{
	struct kill_request req = {};
	struct nldev_reader reader;
	struct ib_device *dev;
	int err;

	err = parse(nlh, &req, extack);
	if (err)
		return err;

	nldev_reader_of(&reader, skb);
	if (!reader.net_admin) {
		NL_SET_ERR_MSG(extack, "The socket was opened without CAP_NET_ADMIN");
		return -EPERM;
	}

	if (!req.is_qp) {
		err = kill_cm_id(reader.net, req.id, req.cookie, 0, extack);
		if (!err)
			nldev_reader_log_kill(NULL, "cm_id", req.id);
		return err;
	}

	dev = ib_device_get_by_index(reader.net, req.dev_index);
	if (!dev)
		return no_such_object(extack);

	err = kill_qp(reader.net, dev, &req, extack);
	if (!err)
		nldev_reader_log_kill(dev->name, "QP", req.id);
	ib_device_put(dev);
	return err;
}
