// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * rules-qp.c	What counts as a problem of a QP
 */

#include "check/rules.h"

/*
 * A row keeps its last refused modify for ever. It matters if it was a step
 * towards RTS that the QP has not taken since.
 */
static bool modify_stands(const struct res_row *row, char *note)
{
	__u64 asked, state, cause = 0;

	if (!res_row_number(row, RES_ATTR(RES_FAILED_STATE), &asked) ||
	    !res_row_number(row, RES_ATTR(RES_QP_LAST_STATE), &state) ||
	    asked < QPS_INIT || asked > QPS_RTS)
		return false;

	res_row_number(row, RES_ATTR(RES_FAILED_CAUSE), &cause);
	/* The CM can close a connection while its owner is still setting the QP up. */
	if (state == QPS_ERR)
		return false;
	return state < asked || (state > asked && ROW_ATTR(row, RES_EVENT) &&
				 cause == RDMA_NL_FAILED_CAUSE_INVALID_STATE);
}

/* An iWARP adapter also fails its QPs silently when a connection is closed. */
static bool is_not_iwarp(const struct res_row *row, char *note)
{
	return !res_dev_is_iwarp(row->query->rd, row->dev_idx);
}

/* On an older kernel. fields/stock.c gives a cause to the QP of a closed connection. */
static bool failed_for_no_known_cause(const struct res_row *row, char *note)
{
	return !ROW_ATTR(row, RES_DIAG) && !ROW_ATTR(row, RES_QP_CAUSE) &&
	       is_not_iwarp(row, note);
}

static bool is_stuck(const struct res_row *row, char *note)
{
	return res_qp_is_stuck(row);
}

/* mlx5 says what a QP waits for, but not for how long. */
static bool has_no_idle_time(const struct res_row *row, char *note)
{
	return !ROW_ATTR(row, RES_QP_IDLE);
}

/*
 * To find a peer takes another dump, so first see whether any process is stopped.
 * A job that is suspended as a whole waits for nobody.
 */
static bool peer_is_stopped(const struct res_row *row, char *note)
{
	struct res_value peer;
	__u64 pid;

	return res_any_owner_is_stopped(row->query->rd) &&
	       res_row_has(row, "peer-state", &peer) && peer.num == TASK_STOPPED &&
	       (!res_row_number(row, RES_ATTR(RES_PID), &pid) ||
		task_state(pid) != TASK_STOPPED);
}

#define REFUSED_IF(when, text) \
	{ KIND_MODIFY_REFUSED, POLL | SETTLE | REFUSAL, when, text, MODIFIES,	\
	  modify_stands }
#define MODIFY(cause, text) REFUSED_IF("failed-cause " cause, text)
#define FAILED(cause, text) { KIND_QP_FAILED, POLL | CHANGE, "cause " cause, text }
#define PATH(fault, text) \
	{ KIND_PATH_FAULT, POLL, \
	  "path-fault " fault " last-state RTR,RTS not type SMI,GSI,UD", text }

const struct rule qp_rules[] = {
	MODIFY("no-neighbour", TEXT_NO_NEIGHBOUR),
	MODIFY("no-route", TEXT_NO_ROUTE),
	MODIFY("gid-mismatch", TEXT_GID_MISMATCH),
	MODIFY("no-gid", TEXT_NO_GID),
	MODIFY("no-grh", TEXT_NO_GRH),
	MODIFY("invalid-port", TEXT_INVALID_PORT),
	MODIFY("too-large",
	       "{failed-field} {failed-asked} is above the device's limit of "
	       "{failed-limit}. Ask for less."),
	MODIFY("invalid-state",
	       "It cannot go from {last-state} to {failed-state}. The program must take it "
	       "through INIT and RTR."),
	MODIFY("invalid-mask",
	       "The modify to {failed-state} lacks an attribute, or has one too many. "
	       "Check the program's attr_mask."),
	REFUSED_IF("failed-errno 1-",
		   "The modify to {failed-state} was refused[ for {failed-cause}]: {errno}. "
		   "Check its attributes, and the kernel log."),

	FAILED("retry-exceeded",
	       "{dst-addr|LID dlid|Its peer} has stopped acknowledging, and the retries "
	       "ran out. Check that the peer lives, and the network between them."),
	FAILED("rnr-retry-exceeded,no-buffer",
	       "A message to or from {dst-addr|LID dlid|its peer} found no receive posted. "
	       "Post receives earlier, or raise rnr-retry."),
	FAILED("remote-access",
	       "An RDMA access to or from {dst-addr|LID dlid|its peer} was denied. Check "
	       "the rkey, the address and the access flags of the MR."),
	FAILED("local-protection,protection",
	       "A work request has used memory that its key does not allow. Check that the "
	       "MR is still registered."),
	FAILED("local-length,invalid-request",
	       "A message to or from {dst-addr|LID dlid|its peer} was too long for its "
	       "receive, or invalid. Give both ends the same sizes and options."),
	{ KIND_PATH_FAULT, POLL | CHANGE, "cause port-down",
	  "It has failed because its port went down. Check the cable and the switch." },
	{ KIND_CQ_FULL, POLL | CHANGE, "cause cq-overflow",
	  "It has failed because its CQ overflowed. Make the CQ larger, or poll it "
	  "sooner." },
	{ KIND_KILLED, POLL | CHANGE, "cause killed",
	  "An administrator has broken its connection to {dst-addr|LID dlid|its peer}. "
	  "The kernel log says who." },
	{ KIND_QP_FAILED, POLL | CHANGE,
	  "last-state ERR cause fatal,remote-operation,local-operation,protocol,pkey",
	  "It has failed with the cause {cause}. See the kernel log, the program's "
	  "completions and those of {dst-addr|LID dlid|its peer}." },
	{ KIND_QP_FAILED, POLL | SETTLE, "state ERR last-state RTR,RTS",
	  "The adapter has failed it, and has told only the program why. Most often "
	  "{dst-addr|LID dlid|its peer} has stopped acknowledging.",
	  .test = is_not_iwarp },
	{ KIND_QP_FAILED, POLL | SETTLE, "state ERR",
	  "It is in the error state, and this kernel does not say why. See the "
	  "program's completions, and those of {dst-addr|its peer}.",
	  .test = failed_for_no_known_cause },

	PATH("port-down",
	     "Its port is down. Check the cable and the switch."),
	PATH("gid-gone",
	     "Its source address[ {src-addr}] has been removed. The program must connect "
	     "again, even if the address comes back."),
	PATH("mtu-too-large",
	     "Its MTU of {mtu} is above the port's {port-mtu}, so large messages are "
	     "lost. Lower it, or raise that of the interface."),

	{ KIND_PEER_STOPPED, POLL | SETTLE, "last-state RTS",
	  "Its peer {peer-comm}/{peer-pid} is stopped. Continue that process, or end "
	  "the job.",
	  .test = peer_is_stopped },
	{ KIND_STUCK, POLL, "waiting receiver",
	  "{dst-addr|LID dlid|Its peer} has had no receive posted for {idle}. See what "
	  "the process there[, {peer-comm}/{peer-pid},] is doing.",
	  .test = is_stuck },
	{ KIND_STUCK, POLL, "waiting ack peer gone",
	  "Its peer on this host has gone, and it has resent for {idle}. See why that "
	  "process has ended.",
	  .test = is_stuck },
	{ KIND_STUCK, POLL, "waiting ack",
	  "{dst-addr|LID dlid|Its peer} has acknowledged nothing for {idle}. Check that "
	  "the peer lives, the network, and the MTU along the path.",
	  .test = is_stuck },
	{ KIND_STUCK, POLL | SETTLE, "waiting ack,receiver sq-psn 0-",
	  "Its sends to {dst-addr|LID dlid|its peer} have stood still for seconds. Check "
	  "that the peer lives and posts receives, and the network.",
	  .test = has_no_idle_time, .frozen = "sq-psn" },
	{ KIND_LOSSY, POLL | SETTLE, "retransmits 10-",
	  "It has resent {retransmits} times to {dst-addr|LID dlid|its peer}, and goes "
	  "on. Look for drops along the path.",
	  .rising = "retransmits" },
	{}
};
