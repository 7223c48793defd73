// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * qp.c	Queue pairs
 */

#include "res.h"
#include "tables/tables.h"

/*
 * Whether an adapter has moved the QP to ERR, and told only the program and not
 * the kernel
 */
static bool failed_unseen(const struct res_row *row)
{
	__u64 state, last;

	return res_row_number(row, RES_ATTR(RES_STATE), &state) && state == QPS_ERR &&
	       res_row_number(row, RES_ATTR(RES_QP_LAST_STATE), &last) && last != QPS_ERR;
}

static enum res_state get_if_seen(const struct res_row *row,
				  const struct res_field *field, struct res_value *value)
{
	return failed_unseen(row) ? RES_UNCERTAIN : res_get_number(row, field, value);
}

static bool last_state_shown(const struct res_row *row, enum res_form form)
{
	return form == RES_JSON || row->query->rd->no_query;
}

static bool is_driver_qp(const struct res_row *row)
{
	__u64 type;

	return res_row_number(row, RES_ATTR(RES_TYPE), &type) && type >= QPT_DRIVER;
}

static bool wants_driver_qps(const struct res_query *query)
{
	const struct filter_value *type = res_query_wanted(query, "type");

	return res_query_wanted(query, "subtype") ||
	       (type && filter_has_number(type, QPT_DRIVER));
}

static enum res_state get_padding(const struct res_row *row,
				  const struct res_field *field, struct res_value *value)
{
	static const int optional[] = {
		RES_ATTR(RES_RQPN), RES_ATTR(RES_RQ_PSN), RES_ATTR(RES_PATH_MIG_STATE),
		RES_ATTR(RES_PDN),
		RES_ATTR(RES_TYPE), RES_ATTR(RES_STATE), RES_ATTR(RES_SQ_PSN),
	};
	int i, missing = 0;

	for (i = 0; i < ARRAY_SIZE(optional); i++)
		missing += !res_row_attr(row, optional[i]);
	return res_padding(row, missing, value);
}

static const struct res_field fields[] = {
	{ .group = res_hostname_fields },
	{ .group = res_link_fields },
	{ "port", &res_type_number, RES_JSON, .attr = RES_ATTR(PORT_INDEX),
	  .help = "The port of its link." },
	{ "lqpn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_LQPN),
	  .flags = RES_ID,
	  .help = "The number of the QP." },
	{ "rqpn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_RQPN),
	  .help = "The number of the peer's QP." },
	{ "type", &res_type_name, RES_ALWAYS, .attr = RES_ATTR(RES_TYPE),
	  .names = qp_types_to_str,
	  .help = "Its transport. A QP of type DRIVER, such as EFA's SRD, is listed "
		  "only with -dd, or if a filter on type or subtype asks for it." },
	{ "subtype", &res_type_word, RES_ALWAYS, .attr = RES_ATTR(RES_SUBTYPE),
	  .flags = RES_QUERIED, .get = res_get_string,
	  .help = "The driver's name for the transport of a QP of type DRIVER." },
	{ "state", &res_type_name, RES_ALWAYS, .attr = RES_ATTR(RES_STATE),
	  .flags = RES_QUERIED, .names = nldev_qp_state_name,
	  .help = "Its state, as the driver reports it now." },
	{ "last-state", &res_type_name, RES_ALWAYS, .attr = RES_ATTR(RES_QP_LAST_STATE),
	  .flags = RES_DIAG, .shown = last_state_shown, .names = nldev_qp_state_name,
	  .help = "The last state that the kernel has set or been told of. It takes "
		  "no query, and is printed in place of state with --no-query. It "
		  "stays RTS if an adapter fails the QP and tells only the program." },
	{ "rq-psn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_RQ_PSN),
	  .flags = RES_QUERIED,
	  .help = "The packet sequence number that it expects next." },
	{ "sq-psn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_SQ_PSN),
	  .flags = RES_QUERIED,
	  .help = "The packet sequence number that it sends next." },
	{ "path-mig-state", &res_type_name, RES_ALWAYS,
	  .attr = RES_ATTR(RES_PATH_MIG_STATE), .flags = RES_QUERIED,
	  .names = nldev_mig_state_name,
	  .help = "The state of its automatic path migration." },
	{ "pdn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_PDN),
	  .shown = res_pdn_shown,
	  .help = "The number of its PD. For a QP of the kernel it is printed only "
		  "with -d." },
	{ .group = res_process_fields },
	RES_PADDING(get_padding),
	{ .group = res_owner_fields },
	{ .group = res_holder_fields },
	{ .group = res_ctxn_fields },
	{ .group = res_late_ctxn_fields },
	{ .group = res_truncated_fields },
	{ .group = res_job_fields },
	{ .group = res_unseen_fields },
	{ .group = res_host_fields },
	{ "sgid-index", &res_type_number, RES_EXTRA,
	  .attr = RES_ATTR(RES_QP_SGID_INDEX), .flags = RES_DIAG | RES_PRIVATE,
	  .help = "The index of its own address in the port's GID table." },
	{ "dlid", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_QP_DLID),
	  .flags = RES_DIAG | RES_PRIVATE,
	  .help = "The peer's LID, on InfiniBand." },
	{ "sl", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_QP_SL),
	  .flags = RES_DIAG,
	  .help = "The service level, as last given to ibv_modify_qp()." },
	{ "tclass", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_QP_TCLASS),
	  .flags = RES_DIAG,
	  .help = "The traffic class, as last given to ibv_modify_qp()." },
	{ "flow-label", &res_type_number, RES_EXTRA,
	  .attr = RES_ATTR(RES_QP_FLOW_LABEL), .flags = RES_DIAG,
	  .help = "The flow label, as last given to ibv_modify_qp()." },
	{ "mtu", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_QP_MTU),
	  .flags = RES_DIAG,
	  .help = "The path MTU in bytes." },
	{ "timeout", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_QP_TIMEOUT),
	  .flags = RES_DIAG,
	  .help = "How long it waits for an acknowledgment, as a code: the time is "
		  "4.096 microseconds times 2 to this power. So 14 is 67 ms, 18 is "
		  "1.07 s and 20 is 4.3 s, but 0 is for ever." },
	{ "retry-cnt", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_QP_RETRY_CNT),
	  .flags = RES_DIAG,
	  .help = "How often it sends a packet again that is not acknowledged, before "
		  "it fails with retry-exceeded. rxe takes 7 as for ever." },
	{ "rnr-retry", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_QP_RNR_RETRY),
	  .flags = RES_DIAG,
	  .help = "How often it sends again when the peer has no receive posted. "
		  "rnr-retry 7 is for ever, so such a QP hangs with no error." },
	{ "min-rnr-timer", &res_type_number, RES_EXTRA,
	  .attr = RES_ATTR(RES_QP_MIN_RNR_TIMER), .flags = RES_DIAG,
	  .help = "How long a peer must wait when this QP has no receive posted, as a "
		  "code. min-rnr-timer 0 is the longest, 655 ms. 1 is 0.01 ms, 12 is "
		  "0.64 ms, and 31 is 492 ms." },
	{ "send-cqn", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_QP_SEND_CQN),
	  .flags = RES_DIAG,
	  .help = "The number of its send CQ." },
	{ "recv-cqn", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_QP_RECV_CQN),
	  .flags = RES_DIAG,
	  .help = "The number of its receive CQ." },
	{ "srqn", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_SRQN),
	  .flags = RES_DIAG,
	  .help = "The number of its SRQ." },
	{ "cm-idn", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_CM_IDN),
	  .flags = RES_DIAG,
	  .help = "The number of its cm_id." },
	{ "age", &res_type_duration, RES_EXTRA, .attr = RES_ATTR(RES_AGE),
	  .flags = RES_DIAG, .get = get_if_seen,
	  .help = "The time since its state last changed." },
	{ "age-ms", &res_type_number, RES_JSON, .attr = RES_ATTR(RES_AGE),
	  .flags = RES_DIAG, .get = get_if_seen, .max = UINT64_MAX,
	  .help = "The age in milliseconds." },
	{ "cause", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_QP_CAUSE),
	  .flags = RES_DIAG, .get = get_if_seen, .names = nldev_qp_cause_name,
	  .help = "Its first error since it was last reset. modify means that its "
		  "owner moved it to the error state, and cm that its connection has "
		  "ended. fatal and pkey are errors that the device raised. port-down "
		  "means that it failed while its port was down. protection is a bad "
		  "key of either end. The others say how a work request failed. Many "
		  "adapters report few of these: read CAVEATS." },
	{ .group = res_withheld_fields },
	{ "failures", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_FAILURES),
	  .flags = RES_DIAG | RES_NONZERO, .since = RES_ATTR(RES_FAILED_STATE),
	  .help = "How many times the kernel has refused to modify it. Left out when "
		  "0." },
	{ "failed-errno", &res_type_number, RES_EXTRA,
	  .attr = RES_ATTR(RES_FAILED_ERRNO), .flags = RES_DIAG,
	  .since = RES_ATTR(RES_FAILED_STATE),
	  .help = "The errno of the last refused modify." },
	{ "failed-cause", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_FAILED_CAUSE),
	  .flags = RES_DIAG, .since = RES_ATTR(RES_FAILED_STATE),
	  .names = nldev_failed_cause_name,
	  .help = "Why it was refused, if that is known. no-gid: the GID index is "
		  "empty. gid-mismatch: one GID is IPv4 and the other is not. no-grh: "
		  "RoCE needs is_global. no-neighbour: the peer or its gateway does "
		  "not answer ARP. invalid-state: the QP cannot go to that state from "
		  "its own. invalid-mask: an attribute is missing or not allowed. "
		  "driver says only that the driver refused for no reason that the "
		  "kernel knows." },
	{ "failed-state", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_FAILED_STATE),
	  .flags = RES_DIAG, .names = nldev_qp_state_name,
	  .help = "The state that the modify asked for." },
	{ .group = res_failed_peer_fields },
	{ "failed-field", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_FAILED_FIELD),
	  .flags = RES_DIAG, .names = nldev_failed_field_name,
	  .help = "With too-large, the attribute that was too large." },
	{ "failed-asked", &res_type_number, RES_EXTRA,
	  .attr = RES_ATTR(RES_FAILED_ASKED), .flags = RES_DIAG,
	  .help = "The value that was asked for that attribute." },
	{ "failed-limit", &res_type_number, RES_EXTRA,
	  .attr = RES_ATTR(RES_FAILED_LIMIT), .flags = RES_DIAG,
	  .since = RES_ATTR(RES_FAILED_STATE),
	  .help = "The device's limit on it." },
	{ "path-fault", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_QP_PATH_FAULT),
	  .flags = RES_DIAG, .names = nldev_path_fault_name,
	  .help = "What is wrong with its path now. gid-gone means that its own "
		  "address has left the port's GID table; the QP does not recover if "
		  "the address comes back. With mtu-too-large, small messages pass "
		  "and large ones fail." },
	{ "port-mtu", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_QP_PORT_MTU),
	  .flags = RES_DIAG,
	  .help = "With mtu-too-large, the port's MTU in bytes." },
	{ .group = res_label_fields },
	{ .group = res_job_name_fields },
	{ .group = res_qp_progress_fields },
	{ .group = res_rate_fields },
	{ .group = res_peer_fields },
	{}
};

static void brief_state(const struct res_row *row)
{
	int attr = row->query->rd->no_query ? RES_ATTR(RES_QP_LAST_STATE) :
					      RES_ATTR(RES_STATE);
	__u64 state;

	put_str(res_row_number(row, attr, &state) ? nldev_qp_state_name(state) : "-");
}

/* The PEER column. On InfiniBand, most peers are known by their LID alone. */
static void brief_peer(const struct res_row *row)
{
	const struct res_field *field = res_query_field(row->query, "dst-addr");
	struct res_value value;

	if (res_get(row, field, &value) == RES_FOUND) {
		field->type->text(&value);
	} else if (res_row_number(row, RES_ATTR(RES_QP_DLID), &value.num)) {
		put_str("lid:");
		put_dec(value.num);
	} else {
		put_str(ROW_ATTR(row, RES_WITHHELD) ? "withheld" : "-");
	}
}

/* The CAUSE column: the QP's error, its path's fault, or why a modify was refused */
static void brief_cause(const struct res_row *row)
{
	__u64 number;

	if (!failed_unseen(row) && res_row_number(row, RES_ATTR(RES_QP_CAUSE), &number)) {
		put_str(nldev_qp_cause_name(number));
	} else if (res_row_number(row, RES_ATTR(RES_QP_PATH_FAULT), &number)) {
		put_str("path:");
		put_str(nldev_path_fault_name(number));
	} else if (ROW_ATTR(row, RES_FAILURES)) {
		put_str("refused");
		if (res_row_number(row, RES_ATTR(RES_FAILED_CAUSE), &number)) {
			put_char(':');
			put_str(nldev_failed_cause_name(number));
		}
	}
}

static const struct res_column columns[] = {
	{ "LINK", "link" }, { "LQPN", "lqpn" }, { "TYPE", "type" },
	{ "STATE", .print = brief_state, .no_query_header = "LAST-STATE" },
	{ "PEER", .print = brief_peer }, { "RQPN", "rqpn" },
	{ "OWNER", .print = res_brief_owner }, { "CGROUP", "cgroup", .elastic = true },
	{ "CAUSE", .print = brief_cause }, {}
};

static const struct res_column stats_columns[] = {
	{ "LINK", "link" }, { "LQPN", "lqpn" }, { "STATE", "state" },
	{ "PEER", .print = brief_peer }, { "OWNER", .print = res_brief_owner },
	{ "SQ", "sq-pending" }, { "RQ", "rq-posted" }, { "TX", "tx-bytes" },
	{ "RX", "rx-bytes" }, { "RETRANS", "retransmits" }, { "RNR", "rnr-naks" },
	{ "TX-PPS", "tx-pps" }, { "IDLE", "idle" }, { "WAITING", "waiting" },
	{ "PEER-OWNER", .print = res_brief_peer_owner }, {}
};

static int emit(const struct res_row *row)
{
	return res_stock_emit(row, res_sampled_emit);
}

static const char * const examples[] = {
	"resource show qp link rxe0/1 type RC state ERR",
	"resource show qp not state RTS",
	"-s resource show qp waiting ack,receiver idle 3s-",
	"-d resource show qp dst-addr 192.0.2.0/24",
	"--brief resource show qp cgroup /slurm/job_17",
	NULL
};

const struct res_table res_qp_table = {
	.name = "qp",
	.fields = fields,
	.abbreviated = "link lqpn rqpn pid sq-psn rq-psn type "
		       "path-mig-state state pdn owner comm",
	.columns = columns,
	.stats_columns = stats_columns,
	.about = "Queue pairs. Those of type DRIVER are listed with -dd, "
		 "or if asked for.",
	.examples = examples,
	.command = RDMA_NLDEV_CMD_RES_QP_GET,
	.nest = RES_ATTR(RES_QP),
	.has_ports = true,
	.is_hidden = is_driver_qp,
	.wants_hidden = wants_driver_qps,
	.fetch = res_sampled_fetch,
	.emit = emit,
};
