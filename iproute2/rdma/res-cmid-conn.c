// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * res-cmid-conn.c	What a cm_id's connection is doing, and over what
 */

#include "res.h"

static const char *name_of(const char * const *names, size_t count, __u8 idx)
{
	return idx < count && names[idx] ? names[idx] : "unknown";
}

const char *cm_id_role_to_str(__u8 role)
{
	static const char * const names[] = {
		[RDMA_NL_CM_ROLE_LISTEN] = "listen",
		[RDMA_NL_CM_ROLE_ACTIVE] = "active",
		[RDMA_NL_CM_ROLE_PASSIVE] = "passive",
	};

	return name_of(names, ARRAY_SIZE(names), role);
}

/* In the order of librdmacm's enum rdma_cm_event_type */
const char *cm_id_event_to_str(__u8 event)
{
	static const char * const names[] = {
		"ADDR_RESOLVED", "ADDR_ERROR", "ROUTE_RESOLVED", "ROUTE_ERROR",
		"CONNECT_REQUEST", "CONNECT_RESPONSE", "CONNECT_ERROR",
		"UNREACHABLE", "REJECTED", "ESTABLISHED", "DISCONNECTED",
		"DEVICE_REMOVAL", "MULTICAST_JOIN", "MULTICAST_ERROR",
		"ADDR_CHANGE", "TIMEWAIT_EXIT", "ADDRINFO_RESOLVED",
		"ADDRINFO_ERROR", "USER", "INTERNAL",
	};

	return name_of(names, ARRAY_SIZE(names), event);
}

/* In the order of the node types from NODE_TYPE_ROUTER on */
const char *cm_id_transport_to_str(__u8 idx)
{
	static const char * const names[] = {
		"ib", "iwarp", "usnic", "usnic_udp", "unspecified",
	};

	return name_of(names, ARRAY_SIZE(names), idx);
}

#define NODE_TYPE_ROUTER 3

/* Adapters, switches and routers all speak IB, also over Ethernet. */
static const char *transport_of(__u8 node_type)
{
	return cm_id_transport_to_str(node_type > NODE_TYPE_ROUTER ?
				      node_type - NODE_TYPE_ROUTER : 0);
}

const char *cm_id_dev_type_to_str(__u8 idx)
{
	static const char * const names[] = { "ether", "ib", "loopback" };

	return name_of(names, ARRAY_SIZE(names), idx);
}

static const char *dev_type_of(struct nlattr **nla_line)
{
	struct nlattr *attr = nla_line[RDMA_NLDEV_ATTR_RES_CM_LINK_TYPE];

	if (!attr)
		return NULL;

	switch (mnl_attr_get_u16(attr)) {
	case ARPHRD_ETHER:
		return "ether";
	case ARPHRD_INFINIBAND:
		return "ib";
	case ARPHRD_LOOPBACK:
		return "loopback";
	default:
		return "unknown";
	}
}

/* Returns 0 without a device. Older kernels tell only in the device's entry. */
static __u8 node_type_of(struct rd *rd, __u32 dev_idx, struct nlattr **nla_line)
{
	struct dev_map *dev;

	if (nla_line[RDMA_NLDEV_ATTR_DEV_NODE_TYPE])
		return mnl_attr_get_u8(nla_line[RDMA_NLDEV_ATTR_DEV_NODE_TYPE]);

	list_for_each_entry(dev, &rd->dev_map_list, list)
		if (dev->idx == dev_idx)
			return dev->node_type;
	return 0;
}

/* The row's names; each is NULL if the row has none. */
struct conn {
	const char *netdev, *role, *event, *dev_type, *node_type, *transport;
};

static void conn_get(struct rd *rd, __u32 dev_idx, struct nlattr **nla_line,
		     struct conn *conn)
{
	struct nlattr *event = nla_line[RDMA_NLDEV_ATTR_RES_CM_EVENT];
	struct nlattr *netdev = nla_line[RDMA_NLDEV_ATTR_NDEV_NAME];
	struct nlattr *role = nla_line[RDMA_NLDEV_ATTR_RES_CM_ROLE];
	__u8 node_type = node_type_of(rd, dev_idx, nla_line);

	conn->netdev = netdev ? mnl_attr_get_str(netdev) : NULL;
	conn->role = role ? cm_id_role_to_str(mnl_attr_get_u8(role)) : NULL;
	conn->event = event ? cm_id_event_to_str(mnl_attr_get_u8(event)) : NULL;
	conn->dev_type = dev_type_of(nla_line);
	conn->node_type = node_type ? node_type_to_str(node_type) : NULL;
	conn->transport = node_type ? transport_of(node_type) : NULL;
}

static bool name_filtered(struct rd *rd, const char *key, const char *name,
			  struct nlattr **nla_line)
{
	struct filter_value *value = rd_filter(rd, key);

	if (!name)
		return res_filter_lacks(value, nla_line);
	return value && !filter_has_name(value, name);
}

bool cm_id_conn_filtered(struct rd *rd, __u32 dev_idx, struct nlattr **nla_line)
{
	struct conn conn;

	if (list_empty(&rd->filter_list))
		return false;

	conn_get(rd, dev_idx, nla_line, &conn);
	return name_filtered(rd, "transport-type", conn.transport, nla_line) ||
	       name_filtered(rd, "dev-type", conn.dev_type, nla_line) ||
	       name_filtered(rd, "netdev", conn.netdev, nla_line) ||
	       name_filtered(rd, "role", conn.role, nla_line) ||
	       name_filtered(rd, "last-event", conn.event, nla_line);
}

static void print_name(const char *key, const char *name)
{
	if (name)
		print_word(key, name);
}

void cm_id_print_conn(struct rd *rd, __u32 dev_idx, struct nlattr **nla_line)
{
	struct nlattr *status = nla_line[RDMA_NLDEV_ATTR_RES_CM_STATUS];
	struct nlattr *ndev = nla_line[RDMA_NLDEV_ATTR_NDEV_INDEX];
	struct conn conn;

	if (!res_wants_details(rd))
		return;

	conn_get(rd, dev_idx, nla_line, &conn);
	print_name("netdev", conn.netdev);
	if (!conn.netdev || rd->json_output)
		res_print_attr_u32("netdev-index", ndev);
	print_name("role", conn.role);
	print_name("last-event", conn.event);
	if (status)
		print_int(PRINT_ANY, "status", "status %d ", mnl_attr_get_u32(status));
	res_print_age(rd, nla_line);

	res_print_attr_u32("listener", nla_line[RDMA_NLDEV_ATTR_RES_CM_LISTENER]);
	res_print_attr_u32("backlog", nla_line[RDMA_NLDEV_ATTR_RES_CM_BACKLOG]);
	res_print_attr_u32("pending", nla_line[RDMA_NLDEV_ATTR_RES_CM_PENDING]);

	print_name("node-type", conn.node_type);
	print_name("transport-type", conn.transport);
	print_name("dev-type", conn.dev_type);
	res_print_attr_u32("netns", nla_line[RDMA_NLDEV_ATTR_RES_NETNS_INO]);
}
