// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * progress.c	How far the queues of a QP, a CQ or an SRQ have come, as fields
 */

#include "fields/fields.h"

#define FLAGS (RES_STATS | RES_PROGRESS | RES_DIAG | RES_QUERIED)

static enum res_state get_progress(const struct res_row *row,
				   const struct res_field *field, struct res_value *value)
{
	enum res_state state = res_get_number(row, field, value);

	row->query->lacks_progress |= state == RES_UNREPORTED;
	/* The driver was asked, and does not know. That must not read as "none". */
	return state == RES_NONE ? RES_UNCERTAIN : state;
}

/* Whether @row is that of an RC QP that can send */
bool res_qp_is_sending(const struct res_row *row)
{
	__u64 type, state;

	return res_row_number(row, RES_ATTR(RES_TYPE), &type) && type == QPT_RC &&
	       res_qp_state(row, &state) && state == QPS_RTS;
}

/* Whether the sends of a QP have made no progress for longer than any retry explains */
bool res_qp_is_stuck(const struct res_row *row)
{
	__u64 idle;

	return ROW_ATTR(row, RES_QP_WAITING) &&
	       res_row_number(row, RES_ATTR(RES_QP_IDLE), &idle) && idle >= RES_STUCK_MS;
}

/* Gets the state that the driver reports, or else the last that the kernel knows. */
bool res_qp_state(const struct res_row *row, __u64 *state)
{
	return res_row_number(row, RES_ATTR(RES_STATE), state) ||
	       res_row_number(row, RES_ATTR(RES_QP_LAST_STATE), state);
}

/* Only a connected QP is sure to have a value that its driver could tell. */
static enum res_state get_of_qp(const struct res_row *row, const struct res_field *field,
				struct res_value *value)
{
	enum res_state state = get_progress(row, field, value);

	if (state <= RES_MAYBE)
		return state;
	if (!res_qp_is_sending(row) ||
	    (field->attr == RES_ATTR(RES_QP_RQ_POSTED) && ROW_ATTR(row, RES_SRQN)) ||
	    (field->attr == RES_ATTR(RES_QP_WAITING) && ROW_ATTR(row, RES_QP_SQ_PENDING)))
		return RES_NONE;
	return state;
}

const struct res_field res_qp_progress_fields[] = {
	{ "sq-pending", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_QP_SQ_PENDING),
	  .flags = FLAGS, .get = get_of_qp,
	  .help = "How many of its sends have not completed. siw completes a send "
		  "once TCP has taken it. mlx5 counts blocks of 64 bytes." },
	{ "rq-posted", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_QP_RQ_POSTED),
	  .flags = FLAGS, .get = get_of_qp,
	  .help = "How many receives are posted. If the QP has an SRQ, see posted of "
		  "that." },
	{ "retransmits", &res_type_number, RES_ALWAYS,
	  .attr = RES_ATTR(RES_QP_RETRANSMITS), .flags = FLAGS, .get = get_of_qp,
	  .max = UINT64_MAX,
	  .help = "How often it has sent data again that was not acknowledged. If "
		  "this keeps rising, the network is losing packets." },
	{ "rnr-naks", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_QP_RNR_NAKS),
	  .flags = FLAGS, .get = get_of_qp, .max = UINT64_MAX,
	  .help = "How often the peer has answered that it has no receive posted. On "
		  "iWARP that ends the connection instead." },
	{ "tx-bytes", &res_type_size, RES_ALWAYS, .attr = RES_ATTR(RES_QP_TX_BYTES),
	  .flags = FLAGS, .get = get_of_qp,
	  .help = "The bytes that it has sent, each counted once." },
	{ "rx-bytes", &res_type_size, RES_ALWAYS, .attr = RES_ATTR(RES_QP_RX_BYTES),
	  .flags = FLAGS, .get = get_of_qp,
	  .help = "The bytes that it has received." },
	{ "idle", &res_type_duration, RES_ALWAYS, .attr = RES_ATTR(RES_QP_IDLE),
	  .flags = FLAGS, .get = get_of_qp,
	  .help = "The time since it last moved data. While it is waiting, the time "
		  "since its sends last made progress. Sending again is not progress." },
	{ "idle-ms", &res_type_number, RES_JSON, .attr = RES_ATTR(RES_QP_IDLE),
	  .flags = FLAGS, .get = get_of_qp, .max = UINT64_MAX,
	  .help = "The idle time in milliseconds." },
	{ "waiting", &res_type_name, RES_ALWAYS, .attr = RES_ATTR(RES_QP_WAITING),
	  .flags = FLAGS, .get = get_of_qp, .names = nldev_qp_waiting_name,
	  .help = "What its sends wait for. ack: data has been sent, and not "
		  "acknowledged. receiver: the peer has no receive posted. A busy QP "
		  "nearly always waits for an ack. It is stuck if it has also been "
		  "idle for seconds." },
	{}
};

const struct res_field res_cq_progress_fields[] = {
	{ "pending", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_CQ_PENDING),
	  .flags = FLAGS, .get = get_progress,
	  .help = "How many completions have not been polled." },
	{}
};

const struct res_field res_srq_progress_fields[] = {
	{ "posted", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_SRQ_POSTED),
	  .flags = FLAGS, .get = get_progress,
	  .help = "How many receives are posted." },
	{}
};
