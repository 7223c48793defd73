/* SPDX-License-Identifier: GPL-2.0 */
/* A socket that listens to the events of resources. */
#ifndef RESTRACK_EVENTS_H
#define RESTRACK_EVENTS_H

#include <linux/const.h>

#include "nldev.h"

#define EVENT(name) RDMA_NL_RES_EVENT_##name
#define AS_EVENTS ((struct res_arg){ ATTR(RES_AS_EVENTS), 0 })
#define TABLE(name) (1ULL << RDMA_NLDEV_CMD_RES_##name##_GET)
#define LINKS _BITULL(RDMA_NLDEV_CMD_PORT_GET)
#define ALL_TABLES \
	(TABLE(CTX) | TABLE(PD) | TABLE(CQ) | TABLE(QP) | TABLE(MR) | TABLE(SRQ) | TABLE(CM_ID))

struct event {
	enum res_table table;
	enum rdma_nl_res_event kind;
	int64_t id;
	struct res_row row;
};

struct listener {
	struct mnl_socket *sock;
	int fd;
	/* It hears only the objects whose owner it may inspect. */
	bool withheld;
	/* Set this before listener_ask(). */
	bool skips_repeats;
	char extack[256];
	/* What has been read. The array moves, and the rows stay. */
	struct event *events;
	size_t count;
	unsigned int overruns;
};

/* Joins the group, with the largest buffer that the caller may have. */
void listener_open(struct listener *listener);

/* Asks for @tables, and returns an errno. */
int listener_ask(struct listener *listener, uint64_t tables);

/* Both of those, for all tables. */
void listener_start(struct listener *listener);

/* Reads what there is now. */
void listener_read(struct listener *listener);

/* Ends the events, and reads all that have happened. */
void listener_stop(struct listener *listener);

/* One of SK_MEMINFO_* */
uint32_t listener_meminfo(const struct listener *listener, int index);

/* The last event of this kind of an object, or NULL. @id may be ABSENT for any. */
const struct res_row *event_row(const struct listener *listener, enum res_table table,
				int64_t id, enum rdma_nl_res_event kind);

/* How many events of this kind have the number @value in @attr */
size_t event_count(const struct listener *listener, enum res_table table,
		   enum rdma_nl_res_event kind, uint16_t attr, int64_t value);

/* "new change del" for one object. With @names, each has its @attr: "new:idle". */
char *event_story(const struct listener *listener, enum res_table table, uint32_t id,
		  uint16_t attr, const char * const *names);

/*
 * Prints and counts the attributes in which two rows differ, but for those that
 * change with no event of that object.
 */
unsigned int event_mismatches(enum res_table table, const struct res_row *a,
			      const struct res_row *b, bool quiet);

#endif
