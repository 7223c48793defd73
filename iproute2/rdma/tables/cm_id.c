// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * cm_id.c	Connection manager identifiers
 */

#include <net/if.h>

#include "res.h"
#include "tables/tables.h"

#define NODE_TYPE_ROUTER 3ULL

static const __u16 port_spaces[] = { RDMA_PS_TCP, RDMA_PS_UDP, RDMA_PS_IB,
				     RDMA_PS_IPOIB };

static const char *ps_name(__u8 idx)
{
	static const char * const names[] = { "TCP", "UDP", "IB", "IPoIB" };

	return res_name_in(names, ARRAY_SIZE(names), idx, "---");
}

/*
 * For a field whose attribute is one of @codes, and whose names() go by the
 * index in that
 */
static enum res_state get_coded(const struct res_row *row, const struct res_field *field,
				struct res_value *value, const __u16 *codes, size_t count)
{
	__u64 code;

	if (!res_row_number(row, field->attr, &code))
		return res_missing(row, field);

	while (value->num < count && codes[value->num] != code)
		value->num++;
	value->str = field->names(value->num);
	return RES_FOUND;
}

static enum res_state get_ps(const struct res_row *row, const struct res_field *field,
			     struct res_value *value)
{
	return get_coded(row, field, value, port_spaces, ARRAY_SIZE(port_spaces));
}

/* A plain row has the QP's type only if it has the QP. */
static bool qp_type_shown(const struct res_row *row, enum res_form form)
{
	return form != RES_PLAIN || ROW_ATTR(row, RES_LQPN);
}

/* A row without a QP or without an address is shorter. See res_padding(). */
static enum res_state get_padding(const struct res_row *row,
				  const struct res_field *field, struct res_value *value)
{
	int missing = !ROW_ATTR(row, RES_SRC_ADDR) + !ROW_ATTR(row, RES_DST_ADDR);

	return res_padding(row, ROW_ATTR(row, RES_LQPN) ? 0 : missing, value);
}

static bool netdev_index_shown(const struct res_row *row, enum res_form form)
{
	return form == RES_JSON || !ROW_ATTR(row, NDEV_NAME);
}

static const __u16 link_types[] = { ARPHRD_ETHER, ARPHRD_INFINIBAND, ARPHRD_LOOPBACK };

static const char *dev_type_name(__u8 idx)
{
	static const char * const names[] = { "ether", "ib", "loopback" };

	return res_name_in(names, ARRAY_SIZE(names), idx, "unknown");
}

static enum res_state get_dev_type(const struct res_row *row,
				   const struct res_field *field, struct res_value *value)
{
	return get_coded(row, field, value, link_types, ARRAY_SIZE(link_types));
}

/* An older kernel sends the node type only with the device, and not in the row. */
static enum res_state get_node_type(const struct res_row *row,
				    const struct res_field *field,
				    struct res_value *value)
{
	const struct dev_map *dev;

	if (!res_row_number(row, RES_ATTR(DEV_NODE_TYPE), &value->num))
		list_for_each_entry(dev, &row->query->rd->dev_map_list, list)
			if (dev->idx == row->dev_idx)
				value->num = dev->node_type;

	value->str = node_type_to_str(value->num);
	return value->num ? RES_FOUND : res_missing(row, field);
}

/* In the order of the node types from NODE_TYPE_ROUTER on */
static const char *transport_name(__u8 idx)
{
	static const char *const names[] = { "ib", "iwarp", "usnic", "usnic_udp",
					     "unspecified" };

	return res_name_in(names, ARRAY_SIZE(names), idx, "unknown");
}

/* The node types up to router all have the transport IB, also over Ethernet. */
static enum res_state get_transport(const struct res_row *row,
				    const struct res_field *field,
				    struct res_value *value)
{
	enum res_state state = get_node_type(row, field, value);

	value->str = transport_name(value->num - min(value->num, NODE_TYPE_ROUTER));
	return state;
}

/*
 * An older kernel sends no phase. Then print the state, or the last event in
 * the state CONNECT, which nearly every connection has.
 */
static void brief_phase(const struct res_row *row)
{
	__u64 phase, state = 0, event = 0;

	if (res_row_number(row, RES_ATTR(RES_CM_PHASE), &phase)) {
		put_str(nldev_cm_phase_name(phase));
		return;
	}

	res_row_number(row, RES_ATTR(RES_STATE), &state);
	res_row_number(row, RES_ATTR(RES_CM_EVENT), &event);
	if (state == RDMA_NL_CM_STATE_CONNECT && event > RDMA_NL_CM_EVENT_ROUTE_RESOLVED)
		put_str(nldev_cm_event_name(event));
	else
		put_str(nldev_cm_state_name(state));
}

static void brief_qp(const struct res_row *row)
{
	__u64 number;

	if (res_row_number(row, RES_ATTR(RES_LQPN), &number))
		put_dec(number);
	else
		put_char('-');

	if (res_row_number(row, RES_ATTR(RES_QP_LAST_STATE), &number)) {
		put_char('/');
		put_str(nldev_qp_state_name(number));
	}
}

static void brief_reason(const struct res_row *row)
{
	__u64 call, reason;

	if (res_row_number(row, RES_ATTR(RES_CM_REASON), &reason)) {
		put_str(nldev_cm_reason_name(reason));
	} else if (res_row_number(row, RES_ATTR(RES_FAILED_CALL), &call) &&
		   res_row_number(row, RES_ATTR(RES_FAILED_REASON), &reason)) {
		put_str(nldev_cm_call_name(call));
		put_char(':');
		put_str(nldev_cm_reason_name(reason));
	}
}

/*
 * A wildcard listener has an id with no port on each device, which listens on
 * all of its ports.
 */
static bool listens_on_every_port(const struct res_row *row)
{
	__u64 state;

	return !row->port && res_row_number(row, RES_ATTR(RES_STATE), &state) &&
	       state == RDMA_NL_CM_STATE_LISTEN;
}

/*
 * Those per-device ids are in no file themselves. They live as long as the
 * listener does.
 */
static int held_cm_id(const struct res_row *row)
{
	if (ROW_ATTR(row, RES_CM_LISTENER) && !row->port)
		return RES_ATTR(RES_CM_LISTENER);
	return RES_ATTR(RES_CM_IDN);
}

static const struct res_field fields[] = {
	{ .group = res_hostname_fields },
	{ .group = res_link_fields },
	{ "port", &res_type_number, RES_JSON, .attr = RES_ATTR(PORT_INDEX),
	  .flags = RES_UNLISTED },
	{ "cm-idn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_CM_IDN),
	  .flags = RES_ID,
	  .help = "The number of the cm_id." },
	{ "lqpn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_LQPN),
	  .help = "The number of its QP." },
	{ "qp-type", &res_type_name, RES_ALWAYS, .attr = RES_ATTR(RES_TYPE),
	  .shown = qp_type_shown, .names = qp_types_to_str,
	  .help = "The type of its QP. For an id without a QP it is printed only "
		  "with -d." },
	{ "state", &res_type_name, RES_ALWAYS, .attr = RES_ATTR(RES_STATE),
	  .names = nldev_cm_state_name,
	  .help = "The kernel's internal state. It is CONNECT both for an "
		  "established connection and for a rejected one, so phase says "
		  "more." },
	{ "ps", &res_type_name, RES_ALWAYS, .attr = RES_ATTR(RES_PS), .get = get_ps,
	  .names = ps_name,
	  .help = "Its port space." },
	{ .group = res_process_fields },
	{ .group = res_addr_fields },
	{ .group = res_either_end_fields },
	RES_PADDING(get_padding),
	{ .group = res_owner_fields },
	{ .group = res_holder_fields },
	{ "netdev", &res_type_word, RES_EXTRA, .attr = RES_ATTR(NDEV_NAME),
	  .flags = RES_NEWER, .get = res_get_string, .max = IFNAMSIZ - 1,
	  .help = "The network interface that the id is bound to." },
	{ "netdev-index", &res_type_number, RES_EXTRA, .attr = RES_ATTR(NDEV_INDEX),
	  .flags = RES_NEWER, .shown = netdev_index_shown,
	  .help = "The index of that interface. Text rows have it only if there is "
		  "no name." },
	{ "role", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_CM_ROLE),
	  .flags = RES_NEWER, .names = nldev_cm_role_name,
	  .help = "Whether the id listens, has asked for a connection (active), or "
		  "comes from a request to a listener (passive)." },
	{ "last-event", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_CM_EVENT),
	  .flags = RES_NEWER, .names = nldev_cm_event_name,
	  .help = "The last event that the CM has delivered for the id." },
	{ "status", &res_type_signed, RES_EXTRA, .attr = RES_ATTR(RES_CM_STATUS),
	  .flags = RES_NEWER | RES_NONZERO,
	  .help = "The status of that event, unless it is 0. A negative status is "
		  "an errno. A positive one is the transport's reason, such as 28 "
		  "for a peer that called rdma_reject()." },
	{ "age", &res_type_duration, RES_EXTRA, .attr = RES_ATTR(RES_AGE),
	  .flags = RES_NEWER,
	  .help = "The time since the id was created, last had an event, entered a "
		  "new phase, or began to be destroyed." },
	{ "age-ms", &res_type_number, RES_JSON, .attr = RES_ATTR(RES_AGE),
	  .flags = RES_NEWER, .max = UINT64_MAX,
	  .help = "The age in milliseconds." },
	{ "listener", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_CM_LISTENER),
	  .flags = RES_NEWER,
	  .help = "The cm-idn of the listener that the id comes from." },
	{ "backlog", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_CM_BACKLOG),
	  .flags = RES_NEWER,
	  .help = "For a listener: how many requests may wait for its process." },
	{ "pending", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_CM_PENDING),
	  .flags = RES_NEWER,
	  .help = "For a listener: how many requests its process has not yet "
		  "fetched." },
	{ "node-type", &res_type_name, RES_EXTRA, .flags = RES_NEWER,
	  .get = get_node_type, .names = node_type_to_str,
	  .help = "The kind of device, as in rdma-dev(8)." },
	{ "transport-type", &res_type_name, RES_EXTRA, .flags = RES_NEWER,
	  .get = get_transport, .names = transport_name,
	  .help = "The device's transport. RoCE is transport-type ib with dev-type "
		  "ether." },
	{ "dev-type", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_CM_LINK_TYPE),
	  .flags = RES_NEWER, .get = get_dev_type, .names = dev_type_name,
	  .help = "The kind of link that the id uses." },
	{ "netns", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_NETNS_INO),
	  .flags = RES_NEWER,
	  .help = "The inode number of the id's net namespace, if that is not "
		  "yours." },
	{ .group = res_job_fields },
	{ .group = res_truncated_fields },
	{ .group = res_unseen_fields },
	{ "phase", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_CM_PHASE),
	  .flags = RES_DIAG, .names = nldev_cm_phase_name,
	  .kernel_filter = RES_FILTER(PHASE),
	  .help = "How far its connection has come. Only the handshake and the "
		  "teardown change it. In requested it waits for the server to "
		  "accept, and in accepted for the client to complete." },
	{ "reason", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_CM_REASON),
	  .flags = RES_DIAG, .names = nldev_cm_reason_name,
	  .help = "Why the connection was rejected, has failed, or was not closed in "
		  "order. gave-up means that this end stopped waiting for the server, "
		  "and unanswered that the peer did not answer its disconnect. For "
		  "other, see status. On irdma and cxgb4, both a missing listener and "
		  "a reset read as refused." },
	{ "qp-state", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_QP_LAST_STATE),
	  .flags = RES_DIAG, .names = nldev_qp_state_name,
	  .help = "The last-state of its QP. A connection can be established while "
		  "its QP is in ERR." },
	{ "ctxn", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_CTXN),
	  .flags = RES_DIAG,
	  .help = "The number of its QP's context." },
	{ "accepted", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_CM_ACCEPTED),
	  .flags = RES_DIAG,
	  .help = "For a listener: how many requests it has accepted." },
	{ "rejected", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_CM_REJECTED),
	  .flags = RES_DIAG,
	  .help = "For a listener: how many requests it has rejected." },
	{ "dropped", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_CM_DROPPED),
	  .flags = RES_DIAG,
	  .help = "For a listener: how many requests were dropped because its "
		  "backlog was full. A request that is sent again counts again." },
	{ "failures", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_FAILURES),
	  .flags = RES_DIAG | RES_NONZERO, .since = RES_ATTR(RES_FAILED_CALL),
	  .help = "How many calls the kernel has refused on the id. Left out when 0." },
	{ "failed-call", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_FAILED_CALL),
	  .flags = RES_DIAG, .names = nldev_cm_call_name,
	  .help = "The call that was refused last." },
	{ "failed-errno", &res_type_number, RES_EXTRA,
	  .attr = RES_ATTR(RES_FAILED_ERRNO), .flags = RES_DIAG,
	  .since = RES_ATTR(RES_FAILED_CALL),
	  .help = "The errno of that call." },
	{ "failed-reason", &res_type_name, RES_EXTRA,
	  .attr = RES_ATTR(RES_FAILED_REASON), .flags = RES_DIAG,
	  .names = nldev_cm_reason_name,
	  .help = "Why it was refused. no-device means that no RDMA device has the "
		  "address." },
	{ .group = res_failed_addr_fields },
	{ "closed-by", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_CM_CLOSED_BY),
	  .flags = RES_DIAG, .names = nldev_cm_side_name,
	  .help = "Which end began to close the connection. Left out if neither did, "
		  "as after a TCP timeout." },
	{ .group = res_reject_fields },
	{ .group = res_label_fields },
	{ .group = res_job_name_fields },
	{}
};

static const struct res_column columns[] = {
	{ "LINK", "link" }, { "PHASE", .print = brief_phase }, { "AGE", "age" },
	{ "LOCAL", "src-addr" }, { "PEER", "dst-addr" },
	{ "QP/LAST-STATE", .print = brief_qp },
	{ "OWNER", .print = res_brief_owner, .elastic = true },
	{ "REASON", .print = brief_reason }, {}
};

static const char * const examples[] = {
	"--brief resource show cm_id addr 192.0.2.0/24",
	"resource show cm_id dst-addr 192.0.2.0/24 dst-port 4420",
	"-d resource show cm_id not phase established,listening age 30s-",
	NULL
};

const struct res_table res_cm_id_table = {
	.name = "cm_id",
	.fields = fields,
	.columns = columns,
	.about = "Connections, listeners and bound ports.",
	.examples = examples,
	.command = RDMA_NLDEV_CMD_RES_CM_ID_GET,
	.nest = RES_ATTR(RES_CM_ID),
	.has_ports = true,
	.is_global = true,
	.has_job = true,
	.on_every_port = listens_on_every_port,
	.held_cm_id = held_cm_id,
	.fetch = res_cm_id_fetch,
	.emit = res_cm_id_emit,
};
