// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The cm_id table.
 *
 * A row is written under the cm_id's res_mutex, which keeps its device, its
 * owner and its iw_cm_id from changing. The CM keeps running meanwhile, so a
 * row is not an atomic snapshot, and an address can be torn while it is being
 * bound or resolved.
 */

#include <linux/jiffies.h>
#include <linux/netdevice.h>
#include <rdma/rdma_cm.h>

#include "nldev_res.h"
#include "restrack_cm_record.h"

static u32 cm_id_port(struct rdma_restrack_entry *res)
{
	return READ_ONCE(res_to_id(res)->id.port_num);
}

static struct ib_device *cm_id_device(struct rdma_restrack_entry *res)
{
	return rdma_restrack_cm_device(&res_to_id(res)->id);
}

static struct mutex *cm_id_mutex(struct rdma_restrack_entry *res)
{
	return &res_to_id(res)->res_mutex;
}

static u64 cm_id_cgroup(struct rdma_restrack_entry *res)
{
	return res_to_id(res)->res_cm.cgroup_id;
}

static bool cm_id_visible(const struct nldev_reader *reader,
			  struct rdma_restrack_entry *res)
{
	struct rdma_id_private *id_priv = res_to_id(res);
	struct net *net = id_priv->id.route.addr.dev_addr.net;

	/*
	 * The CM makes an internal cm_id on each device for a wildcard
	 * listener. Hide that cm_id if its device is not shown.
	 */
	if (id_priv->internal_id && !cm_id_device(res))
		return false;
	return nldev_reader_sees_net(reader, net);
}

static bool net_visible(struct net *net, const void *reader)
{
	return nldev_reader_sees_net(reader, net);
}

/* Count the cm_ids that a dump of @dev would show to @reader. */
u32 nldev_cm_id_count(struct ib_device *dev, const struct nldev_reader *reader)
{
	return rdma_restrack_cm_count(dev, net_visible, reader);
}

static int put_device_info(struct sk_buff *msg, struct rdma_id_private *id_priv,
			   struct ib_device *dev)
{
	u32 port = cm_id_port(&id_priv->res);

	if (port && nla_put_u32(msg, RDMA_NLDEV_ATTR_PORT_INDEX, port))
		return -EMSGSIZE;
	return nla_put_u8(msg, RDMA_NLDEV_ATTR_DEV_NODE_TYPE, dev->node_type);
}

static int put_qp(struct sk_buff *msg, const struct nldev_reader *reader,
		  struct rdma_id_private *id_priv, struct ib_device *dev)
{
	struct rdma_restrack_cm_qp qp = {};
	u32 qp_num = 0;

	if (dev && READ_ONCE(id_priv->qp_num))
		qp_num = rdma_restrack_cm_qp(&id_priv->id, reader->diag ? &qp : NULL);
	if (qp_num &&
	    (nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_LQPN, qp_num) ||
	     (qp.has_ctx && nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_CTXN, qp.ctxn)) ||
	     (qp.has_state &&
	      nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_QP_LAST_STATE, qp.state))))
		return -EMSGSIZE;
	/* Without a QP, leave out the type: old tools would add it to their rows */
	if (!qp_num && !reader->full)
		return 0;
	return nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_TYPE, id_priv->id.qp_type);
}

static int put_sockaddr(struct sk_buff *msg,
			const struct nldev_reader *reader, int attr,
			const struct sockaddr_storage *addr)
{
	/* The CM can change the address, so take the family and the data from one copy. */
	struct sockaddr_in in = data_race(*(const struct sockaddr_in *)addr);

	if (in.sin_family == AF_INET && reader->short_addrs)
		return nla_put(msg, attr, sizeof(in), &in);
	if (in.sin_family) {
		/*
		 * Any other form needs a full copy, whose family may differ
		 * from the first.
		 */
		struct sockaddr_storage any = data_race(*addr);

		return nla_put(msg, attr, nldev_sockaddr_len(reader, &any), &any);
	}
	return 0;
}

static void find_netdev(struct nldev_last_netdev *found, struct net *net, int ifindex)
{
	struct net_device *ndev;

	*found = (struct nldev_last_netdev) { net->net_cookie, ifindex };

	guard(rcu)();
	ndev = dev_get_by_index_rcu(net, ifindex);
	/*
	 * A rename overwrites the name in place, so only a copy is sure to end
	 * in a NUL.
	 */
	if (ndev)
		found->len = max_t(int, strscpy(found->name, ndev->name) + 1, 0);
}

static int put_netdev(struct sk_buff *msg, const struct nldev_reader *reader,
		      const struct rdma_dev_addr *dev_addr)
{
	struct nldev_last_netdev uncached, *last = reader->netdev ?: &uncached;
	int ifindex = READ_ONCE(dev_addr->bound_dev_if);

	if (!ifindex)
		return 0;
	if (nla_put_u32(msg, RDMA_NLDEV_ATTR_NDEV_INDEX, ifindex))
		return -EMSGSIZE;

	if (!reader->netdev || last->ifindex != ifindex ||
	    last->net_cookie != dev_addr->net->net_cookie)
		find_netdev(last, dev_addr->net, ifindex);
	if (last->len <= 1)
		return 0;
	return nla_put(msg, RDMA_NLDEV_ATTR_NDEV_NAME, last->len, last->name);
}

static int put_addresses(struct sk_buff *msg, const struct nldev_reader *reader,
			 const struct rdma_addr *addr)
{
	u16 link_type = READ_ONCE(addr->dev_addr.dev_type);

	if (put_sockaddr(msg, reader, RDMA_NLDEV_ATTR_RES_SRC_ADDR, &addr->src_addr) ||
	    put_sockaddr(msg, reader, RDMA_NLDEV_ATTR_RES_DST_ADDR, &addr->dst_addr))
		return -EMSGSIZE;
	if (link_type &&
	    nla_put_u16(msg, RDMA_NLDEV_ATTR_RES_CM_LINK_TYPE, link_type))
		return -EMSGSIZE;
	return put_netdev(msg, reader, &addr->dev_addr);
}

/* Only ucma limits the queue of a listener, so kernel listeners have no backlog. */
static int put_backlog(struct sk_buff *msg, struct rdma_id_private *id_priv)
{
	const atomic_t *left = READ_ONCE(id_priv->res_cm.backlog_left);
	int backlog = READ_ONCE(id_priv->backlog);

	if (!left || !backlog)
		return 0;
	return nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_CM_BACKLOG, backlog) ?:
	       nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_CM_PENDING,
			   max(backlog - atomic_read(left), 0));
}

static int put_role(struct sk_buff *msg, struct rdma_id_private *id_priv)
{
	const struct rdma_restrack_cm *cm = &id_priv->res_cm;
	u8 role = READ_ONCE(cm->role);

	if (role && nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_CM_ROLE, role))
		return -EMSGSIZE;
	if (cm->has_listener &&
	    nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_CM_LISTENER, cm->listener))
		return -EMSGSIZE;
	return role == RDMA_NL_CM_ROLE_LISTEN ? put_backlog(msg, id_priv) : 0;
}

/* The age counts from the last event, change of phase or start of the destroy. */
static int put_last_event(struct sk_buff *msg, const struct rdma_restrack_cm *cm)
{
	struct rdma_restrack_cm_event last = rdma_restrack_cm_last_event(cm);
	unsigned long closing = READ_ONCE(cm->closing);
	u64 age = get_jiffies_64() - last.time;

	if (closing)
		age = min_t(u64, age, jiffies - closing);
	if (last.valid &&
	    nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_CM_EVENT, last.event))
		return -EMSGSIZE;
	if (last.status &&
	    nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_CM_STATUS, last.status))
		return -EMSGSIZE;
	return nldev_put_u64(msg, RDMA_NLDEV_ATTR_RES_AGE, jiffies64_to_msecs(age));
}

static int put_phase(struct sk_buff *msg, struct rdma_id_private *id_priv)
{
	struct rdma_restrack_cm_phase now = rdma_restrack_cm_phase(&id_priv->id);
	const u32 *request_stats = id_priv->res_cm.request_stats;

	if (nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_CM_PHASE, now.phase) ||
	    (now.reason &&
	     nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_CM_REASON, now.reason)) ||
	    (now.closed_by &&
	     nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_CM_CLOSED_BY, now.closed_by)))
		return -EMSGSIZE;
	if (READ_ONCE(id_priv->res_cm.role) != RDMA_NL_CM_ROLE_LISTEN)
		return 0;

	return nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_CM_ACCEPTED,
			   READ_ONCE(request_stats[RESTRACK_CM_ACCEPTED])) ?:
	       nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_CM_REJECTED,
			   READ_ONCE(request_stats[RESTRACK_CM_REJECTED])) ?:
	       nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_CM_DROPPED,
			   READ_ONCE(request_stats[RESTRACK_CM_DROPPED]));
}

static int put_reject_data(struct sk_buff *msg, const struct rdma_restrack_cm *cm)
{
	if (!memchr_inv(cm->reject_data, 0, sizeof(cm->reject_data)))
		return 0;
	return nla_put(msg, RDMA_NLDEV_ATTR_RES_CM_REJECT_DATA, sizeof(cm->reject_data),
		       cm->reject_data);
}

static int put_refusal(struct sk_buff *msg, const struct nldev_reader *reader,
		       const struct rdma_restrack_cm_refusal *last)
{
	if (!last)
		return 0;

	return nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_FAILURES, last->count) ?:
	       nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_FAILED_ERRNO, last->err) ?:
	       nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_FAILED_CALL, last->call) ?:
	       nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_FAILED_REASON, last->reason) ?:
	       put_sockaddr(msg, reader, RDMA_NLDEV_ATTR_RES_FAILED_SRC_ADDR, &last->src) ?:
	       put_sockaddr(msg, reader, RDMA_NLDEV_ATTR_RES_FAILED_DST_ADDR, &last->dst);
}

static int put_driver_table(struct sk_buff *msg,
			    struct rdma_id_private *id_priv,
			    struct ib_device *dev)
{
	int err;

	/* A hook is called only on a device that is registered */
	if (!dev || !dev->ops.fill_res_cm_id_entry || !ib_device_try_get(dev))
		return 0;

	err = dev->ops.fill_res_cm_id_entry(msg, &id_priv->id);
	ib_device_put(dev);
	return err;
}

static int put_cm_id(struct sk_buff *msg, const struct nldev_reader *reader,
		     struct rdma_restrack_entry *res, struct ib_device *dev)
{
	struct rdma_id_private *id_priv = res_to_id(res);
	const struct rdma_addr *addr = &id_priv->id.route.addr;
	struct net *net = addr->dev_addr.net;
	u8 state = READ_ONCE(id_priv->state);
	bool bound;

	/* An idle cm_id can still hold the address of a bind that failed */
	bound = state != RDMA_CM_IDLE;
	if (READ_ONCE(id_priv->res_cm.closing))
		state = RDMA_CM_DESTROYING;

	if (nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_CM_IDN, res->id) ||
	    nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_PS, id_priv->id.ps) ||
	    nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_STATE, state) ||
	    (dev && put_device_info(msg, id_priv, dev)) ||
	    put_qp(msg, reader, id_priv, dev) ||
	    (bound && put_addresses(msg, reader, addr)) ||
	    nldev_put_owner_job(msg, reader, res, id_priv->res_cm.cgroup_id) ||
	    put_role(msg, id_priv) ||
	    put_last_event(msg, &id_priv->res_cm))
		return -EMSGSIZE;

	if (!net_eq(net, reader->net) &&
	    nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_NETNS_INO, net->ns.inum))
		return -EMSGSIZE;

	if (!reader->diag)
		return 0;
	return put_phase(msg, id_priv) ?: put_reject_data(msg, &id_priv->res_cm) ?:
	       put_refusal(msg, reader, id_priv->res_cm.refusal) ?:
	       nldev_put_label(msg, &id_priv->res_cm.label);
}

static int fill_cm_id(struct sk_buff *msg, const struct nldev_reader *reader,
		      struct rdma_restrack_entry *res)
{
	struct ib_device *dev = cm_id_device(res);
	int err = put_cm_id(msg, reader, res, dev);

	if (err || reader->no_query)
		return err;
	return put_driver_table(msg, res_to_id(res), dev);
}

const struct nldev_res_table nldev_cm_id_table = {
	NLDEV_RES_TABLE(CM_ID, RES_CM_ID, RES_CM_IDN),
	.has_failures = true,
	.no_ctx = true,
	.filters = NLDEV_FILTERS_ADDR | NLDEV_FILTERS_PORT | NLDEV_FILTER(PHASE),
	.global = &rdma_restrack_cm_ids,
	.port = cm_id_port,
	.device = cm_id_device,
	.search = rdma_restrack_search_cm,
	.visible = cm_id_visible,
	.connection = nldev_cm_id_connection,
	.mutex = cm_id_mutex,
	.cgroup_id = cm_id_cgroup,
	.fill = fill_cm_id,
};
