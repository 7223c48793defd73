/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * rules.h	What counts as a problem
 *
 * To add a rule, add a line to the table of its object in rules-*.c. The first
 * rule of a table that fits a row decides.
 */
#ifndef _RDMA_TOOL_CHECK_RULES_H_
#define _RDMA_TOOL_CHECK_RULES_H_

#include "check/finding.h"

enum rule_flag {
	/* It applies to the rows of a dump. */
	POLL = 1 << 0,
	/* It applies to the events "change" and "del". */
	CHANGE = 1 << 1,
	/* It applies to the event "failure". */
	REFUSAL = 1 << 2,
	/* Healthy objects pass through this state, so two dumps in a row must show it. */
	SETTLE = 1 << 3,
	/* It is a finding only if others of its job fail after it. */
	IF_OTHERS_FAIL = 1 << 4,
	/* If two processes connect to each other at once, one of them rejects. */
	MAY_CROSS = 1 << 5,
	/* It does not apply to a CQ while one of its QPs keeps moving data. */
	UNLESS_MOVING = 1 << 6,
};

/*
 * Libraries try what may fail, and then do something else. A rule names the
 * success of the same process that makes its event harmless.
 */
enum excuse {
	NO_EXCUSE,
	/* It goes on to create a QP, or it was searching for the largest one. */
	CREATES,
	/* It goes on to make that modify. */
	MODIFIES,
	/* It goes on to listen, as on the next port. */
	LISTENS,
	/* It goes on to connect, to that server or to another address of it. */
	CONNECTS,
	/* For MAY_CROSS: it accepts a connection, just before or after. */
	ACCEPTS,
	/* It can use another address, or could just before. */
	HAS_ADDRESS,
	EXCUSES
};

#define NOTE_SIZE 128

struct rule {
	enum kind kind;
	/* Of enum rule_flag */
	unsigned int flags;
	/* Filters, as on the command line */
	const char *when;
	/*
	 * The cause, and what to try. {FIELD} is that field's value, {errno} names
	 * failed-errno, and {note} is from test(). {A|LID B|no one} is the first
	 * choice whose last word is a field that the row has, or is no field. A part
	 * in [] is left out unless the row has all of its fields.
	 */
	const char *text;

	/* The rest are optional. */
	enum excuse excuse;
	/* A further condition. It can write NOTE_SIZE bytes to @note. */
	bool (*test)(const struct res_row *row, char *note);
	/* With SETTLE: a field that must have risen from one dump to the next */
	const char *rising;
	/* With SETTLE: a field that must have stood still for RES_STUCK_MS */
	const char *frozen;
};

/* Each ends with an empty entry. */
extern const struct rule ctx_rules[], cq_rules[], holder_rules[], qp_rules[],
	cm_id_rules[];

/* The texts of the causes that a refused modify and a refused address handle share */
#define TEXT_NO_NEIGHBOUR \
	"{failed-dst-addr|The peer} does not answer ARP. Check the route and the " \
	"GID index."
#define TEXT_NO_ROUTE \
	"GID index {failed-sgid-index} has no route to {failed-dst-addr}. Choose a " \
	"GID on the peer's network, or add a route."
#define TEXT_GID_MISMATCH \
	"Only one of GID index {failed-sgid-index} and the peer {failed-dst-addr} " \
	"is IPv4. Give both ends the same kind of GID."
#define TEXT_NO_GID \
	"GID index {failed-sgid-index} is empty. \"ibv_devinfo -v\" lists the valid " \
	"ones."
#define TEXT_NO_GRH \
	"The path has no GID, which RoCE needs. Give the program a GID index."
#define TEXT_INVALID_PORT \
	"The device has no such port. Check the port number."

#endif /* _RDMA_TOOL_CHECK_RULES_H_ */
