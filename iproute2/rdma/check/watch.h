/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * watch.h	Turn events into findings
 */
#ifndef _RDMA_TOOL_CHECK_WATCH_H_
#define _RDMA_TOOL_CHECK_WATCH_H_

#include "check/check.h"

#define WATCH_SLOTS 4096
#define WATCH_DEATHS 64

/* When a process has last done each thing that excuses a refusal */
struct successes {
	__u32 pid;
	/* The number of that event, and its now_us() */
	__u64 event[EXCUSES], time[EXCUSES];
};

/* The first process of a job that has died */
struct death {
	char *job, *process;
	__u32 pid, signal;
	__u64 time;
	/* Its finding, while that waits for others of the job to fail */
	struct finding *held;
};

/*
 * What the monitor remembers. Each table has a fixed size, and a new entry takes
 * the place of an old one.
 */
struct history {
	__u64 events;
	struct successes processes[WATCH_SLOTS];
	/* The kinds that have been reported of an object */
	struct {
		__u64 object;
		unsigned int kinds;
	} objects[WATCH_SLOTS];
	struct death deaths[WATCH_DEATHS];
	size_t next_death;
};

struct watch {
	struct check check;
	/* Gets each finding that is to be reported */
	void (*report)(struct watch *watch, const struct finding *finding);
	/* report() sets this to end the monitor. */
	bool done;
	/* It has said that some objects cannot be judged. */
	bool warned;
	struct history history;
	/* Findings that may yet be excused, and those that have been reported lately */
	struct findings waiting, recent;
	/* By now_us(): the next dump, and until when the lines so far are paid for */
	__u64 poll_due, paid_until;
	/* The findings and the events that have been dropped, and when to say so */
	__u64 dropped, storm_due;
	/* Since the start */
	__u64 totals[KINDS];
};

/* history.c */
void history_note(struct history *history, int event, const struct res_row *row);
void history_forget(struct history *history, const struct res_row *row);
bool history_is_new(struct history *history, enum kind kind, const struct res_row *row);
bool history_excuses(const struct history *history, const struct finding *finding);
struct death *history_death(struct history *history, const char *job);
struct death *history_add_death(struct history *history, const struct finding *finding,
				__u32 signal);
void history_free(struct history *history);

/* watch.c */
void watch_init(struct watch *watch, struct rd *rd);
void watch_event(struct watch *watch, int event, const struct res_row *row);
void watch_tick(struct watch *watch);
void watch_flush(struct watch *watch);
void watch_free(struct watch *watch);

#endif /* _RDMA_TOOL_CHECK_WATCH_H_ */
