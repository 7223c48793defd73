// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * rules-cm.c	What counts as a problem of a cm_id
 */

#include "check/rules.h"

/* A later bind of the same cm_id can have succeeded. */
static bool is_unbound(const struct res_row *row, char *note)
{
	struct res_addr src;
	__u64 call = 0;

	res_row_number(row, RES_ATTR(RES_FAILED_CALL), &call);
	return call != RDMA_NL_CM_CALL_BIND ||
	       !res_addr_of(ROW_ATTR(row, RES_SRC_ADDR), &src) ||
	       !src.port || ROW_ATTR(row, RES_EVENT);
}

static bool backlog_is_full(const struct res_row *row, char *note)
{
	__u64 backlog, pending;

	return res_row_number(row, RES_ATTR(RES_CM_BACKLOG), &backlog) &&
	       res_row_number(row, RES_ATTR(RES_CM_PENDING), &pending) &&
	       pending >= backlog;
}

/* See storage.c. */
static bool is_from_sysfs(const struct res_row *row, char *note)
{
	return !ROW_ATTR(row, RES_CM_IDN);
}

#define BIND(when, excuse, text)							\
	{ KIND_BIND_REFUSED, POLL | SETTLE | REFUSAL,					\
	  "failed-call bind,listen phase idle" when, text, excuse, is_unbound }
/* A refused call and a later CM event have their reasons in different fields. */
#define CALL(reason, excuse, text) \
	{ KIND_CONNECT_FAILED, REFUSAL, "failed-reason " reason, text, excuse }
#define CONNECT(reason, excuse, text)							\
	{ KIND_CONNECT_FAILED, POLL | SETTLE | CHANGE,					\
	  "reason " reason " phase rejected,failed", text, excuse }
#define BROKEN(reason, text) \
	{ KIND_CONNECTION_BROKEN, POLL | CHANGE,	\
	  "reason " reason " phase closing,closed", text }

static const char no_listener[] =
	"Nothing listens on {dst-addr}. Start the server, or check its address and "
	"port.";
static const char refused[] =
	"Nothing listens on {dst-addr}, or TCP was reset. Start the server, or check its "
	"address and port, and look for a firewall.";
static const char no_answer[] =
	"{failed-dst-addr|dst-addr|The peer} has not answered. Check that it is up, "
	"the network, and the backlog of its listener.";
static const char no_route[] =
	"No RDMA device has a route to {failed-dst-addr|dst-addr|the peer}. Compare "
	"\"rdma link\" with \"ip route get\".";
static const char no_path[] =
	"The subnet manager is missing or busy, or knows no path to "
	"{failed-dst-addr|dst-addr|the peer}. Check it, and the partition.";
static const char other_reason[] =
	"The connection to {failed-dst-addr|dst-addr|the peer} has failed with the "
	"reason {reason|failed-reason}. See the log of the other end.";

const struct rule cm_id_rules[] = {
	BIND(" failed-reason address-in-use", LISTENS,
	     "{failed-src-addr|src-addr} is in use. \"rdma res show cm_id\" shows who has "
	     "it."),
	BIND(" failed-reason permission", LISTENS,
	     "It may not bind to {failed-src-addr|src-addr}. Use a port from 1024 on."),
	BIND(" failed-reason no-device,no-address", HAS_ADDRESS,
	     "No RDMA device has the address {failed-src-addr|src-addr}. Compare \"rdma "
	     "link\" with \"ip address\"."),
	BIND("", HAS_ADDRESS,
	     "The {failed-call} on {failed-src-addr|src-addr|its address} was refused: "
	     "{errno}. Check the address."),

	{ KIND_CONNECT_FAILED, POLL | SETTLE | CHANGE | MAY_CROSS,
	  "phase rejected reason rejected-by-peer",
	  "{dst-addr} has rejected the connection[ with {reject-code}]. See the "
	  "server's log, its access lists, and the address that it listens on.",
	  .excuse = CONNECTS },
	CALL("no-listener", CONNECTS, no_listener),
	CONNECT("no-listener", CONNECTS, no_listener),
	CALL("refused", CONNECTS, refused),
	CONNECT("refused", CONNECTS, refused),
	CALL("timeout,unreachable", CONNECTS, no_answer),
	CONNECT("timeout,unreachable", CONNECTS, no_answer),
	CALL("no-route,no-device,no-address", HAS_ADDRESS, no_route),
	CONNECT("no-route,no-device,no-address", HAS_ADDRESS, no_route),
	CALL("no-path,no-subnet-manager", CONNECTS, no_path),
	CONNECT("no-path,no-subnet-manager", CONNECTS, no_path),
	CALL("other,stale,reset,join-refused,permission,no-memory,address-in-use",
	     CONNECTS, other_reason),
	CONNECT("other,stale,reset,join-refused,permission,no-memory,address-in-use",
		CONNECTS, other_reason),
	{ KIND_CONNECT_FAILED, CHANGE, "reason gave-up",
	  "{dst-addr} has not answered, and the program gave up. Check that it is up, "
	  "the network, and the backlog of its listener.", CONNECTS },
	{ KIND_BACKLOG_FULL, CHANGE, "reason backlog-full",
	  "A request from {dst-addr} was dropped, as the backlog on {src-addr} is full. "
	  "The server must accept sooner." },

	BROKEN("reset",
	       "The connection to {dst-addr} was reset. See why the process there has "
	       "ended, and look for a firewall."),
	BROKEN("timeout,unanswered",
	       "{dst-addr} has stopped answering. Check that it is up, and the network."),
	{ KIND_CONNECTION_BROKEN, POLL | CHANGE,
	  "reason device-removed role active,passive",
	  "The device of its connection to {dst-addr} was removed. See the kernel log." },

	{ KIND_RECONNECTING, POLL | SETTLE, "owner kernel phase connecting",
	  "It has lost its connection[ to {dst-addr}], and has not got it back. Check "
	  "the server and the network.",
	  .test = is_from_sysfs },
	{ KIND_BACKLOG_FULL, POLL | SETTLE, "phase listening pending 1- dropped 1-",
	  "All {backlog} places in the backlog on {src-addr} are taken, and {dropped} "
	  "requests were dropped. The server must accept sooner.",
	  .test = backlog_is_full },
	/* A busy server with a short backlog is often full, and loses nothing. */
	{ KIND_BACKLOG_FULL, POLL | SETTLE, "phase listening pending 1-",
	  "All {backlog} places in the backlog on {src-addr} are taken, and the server "
	  "has accepted none for seconds. See what it is doing.",
	  .test = backlog_is_full, .frozen = "accepted" },
	{ KIND_BACKLOG_FULL, POLL | SETTLE, "phase listening dropped 1-",
	  "The listener on {src-addr} has dropped {dropped} requests, and goes on. "
	  "Raise its backlog of {backlog}.",
	  .rising = "dropped" },
	{ KIND_STUCK, POLL, "phase connecting age 10s-",
	  "{dst-addr} has not answered its connect for {age}. See what the server is "
	  "doing, and check the network." },
	{ KIND_STUCK, POLL, "phase requested age 10s-",
	  "It has not answered a connect from {dst-addr} for {age}. See what this "
	  "process is doing." },
	{}
};
