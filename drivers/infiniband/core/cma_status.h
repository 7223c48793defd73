/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
#ifndef _CMA_STATUS_H
#define _CMA_STATUS_H

#include <linux/jiffies.h>
#include <linux/seqlock.h>
#include <linux/types.h>

/**
 * struct cma_event_note - the last thing that happened to a cm_id
 * @time: when, in jiffies; before the first event, when the id was created
 * @status: the status of the event
 * @event: an enum rdma_cm_event_type, if @valid
 * @valid: there has been an event
 */
struct cma_event_note {
	u64 time;
	int status;
	u8 event;
	bool valid;
};

/**
 * struct cma_status - what a cm_id is doing; kept only for the cm_id table
 * @lock: guards @last. The other members are single words.
 * @last: its last event
 * @backlog_left: for a user id, how many more requests it may queue
 * @listener: the number of the listener that it was made for, if @has_listener
 * @qp_serial: tells its QP from a later one with the same number, unless 0
 * @role: an enum rdma_nl_cm_role, or 0
 * @has_listener: see above
 * @closing: its destroy has begun, though perhaps not yet changed its state
 */
struct cma_status {
	seqlock_t lock;
	struct cma_event_note last;
	const atomic_t *backlog_left;
	u32 listener;
	u32 qp_serial;
	u8 role;
	bool has_listener;
	bool closing;
};

static inline void cma_status_init(struct cma_status *status)
{
	seqlock_init(&status->lock);
	status->last.time = get_jiffies_64();
}

static inline void cma_status_set_event(struct cma_status *status, u8 event,
					int event_status)
{
	write_seqlock(&status->lock);
	status->last = (struct cma_event_note) {
		.time = get_jiffies_64(),
		.status = event_status,
		.event = event,
		.valid = true,
	};
	write_sequnlock(&status->lock);
}

static inline void cma_status_get_event(const struct cma_status *status,
					struct cma_event_note *note)
{
	unsigned int seq;

	do {
		seq = read_seqbegin(&status->lock);
		*note = status->last;
	} while (read_seqretry(&status->lock, seq));
}

#endif /* _CMA_STATUS_H */
