// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * history.c	What the monitor remembers of processes and objects
 */

#include <signal.h>

#include "check/watch.h"

/* For how long a success excuses the refusals that follow it */
#define SEARCH_US (10 * US_PER_S)
/* How long before a reject the connection that crossed it can have been made */
#define CROSS_US (2 * US_PER_S)
/* For how long the failures of a job are put down to a death in it */
#define DEATH_US (60 * US_PER_S)

static __u64 object_of(const struct res_row *row)
{
	const struct res_table *table = row->query->table;
	__u64 id = res_row_number_or(row, res_query_id(row->query)->attr, 0);

	/* A cm_id keeps its number when it gets a device. */
	return (table->is_global ? 0 : (__u64)row->dev_idx << 40) |
	       (__u64)table->command << 32 | id;
}

static size_t slot_of(__u64 object)
{
	return (object + (object >> 32) * 613) % WATCH_SLOTS;
}

/* Returns a bit for each excuse that this event gives its process. */
static unsigned int excuses_of(int event, const struct res_row *row)
{
	__u64 role;

	if (row->query->table == &res_qp_table && event == RDMA_NL_RES_EVENT_NEW)
		return BIT(CREATES) | BIT(HAS_ADDRESS);
	if (event != RDMA_NL_RES_EVENT_CHANGE)
		return 0;
	if (row->query->table == &res_qp_table)
		return res_row_number_or(row, RES_ATTR(RES_FAILED_STATE), UINT64_MAX) ==
		       res_row_number_or(row, RES_ATTR(RES_QP_LAST_STATE), 0) ?
		       BIT(MODIFIES) : 0;

	switch (res_row_number_or(row, RES_ATTR(RES_CM_PHASE), UINT64_MAX)) {
	case RDMA_NL_CM_PHASE_IDLE:
	case RDMA_NL_CM_PHASE_RESOLVED:
		return row->dev_name ? BIT(HAS_ADDRESS) : 0;
	case RDMA_NL_CM_PHASE_LISTENING:
		return BIT(LISTENS);
	case RDMA_NL_CM_PHASE_ESTABLISHED:
		role = res_row_number_or(row, RES_ATTR(RES_CM_ROLE), 0);
		return role == RDMA_NL_CM_ROLE_ACTIVE ? BIT(CONNECTS) : BIT(ACCEPTS);
	default:
		return 0;
	}
}

/* Forgets what has been reported of the object of @row. */
void history_forget(struct history *history, const struct res_row *row)
{
	__u64 object = object_of(row);

	if (history->objects[slot_of(object)].object == object)
		history->objects[slot_of(object)].kinds = 0;
}

/* A QP that has been reset can fail again. */
static bool starts_afresh(int event, const struct res_row *row)
{
	return event == RDMA_NL_RES_EVENT_NEW ||
	       (event == RDMA_NL_RES_EVENT_CHANGE &&
		res_row_number_or(row, RES_ATTR(RES_QP_LAST_STATE), QPS_ERR) ==
		QPS_RESET);
}

/*
 * A connection excuses a failed connect, as it may be to another address of the
 * same server. If the process then fails, it had needed both.
 */
static void note_failed_exit(struct history *history, const struct res_row *row)
{
	__u32 pid = res_row_number_or(row, RES_ATTR(RES_PID), 0) ? :
		    res_row_number_or(row, RES_ATTR(RES_CREATOR_PID), 0);
	struct successes *process = &history->processes[pid % WATCH_SLOTS];

	if (process->pid == pid &&
	    (res_row_number_or(row, RES_ATTR(RES_EXIT_CODE), 0) ||
	     res_row_number_or(row, RES_ATTR(RES_EXIT_SIGNAL), 0) == SIGABRT)) {
		process->event[CONNECTS] = 0;
		process->event[ACCEPTS] = 0;
	}
}

/* Call for each event, before its row is judged. */
void history_note(struct history *history, int event, const struct res_row *row)
{
	__u32 pid = res_row_number_or(row, RES_ATTR(RES_PID), 0);
	struct successes *process = &history->processes[pid % WATCH_SLOTS];
	unsigned int excuse, excuses = pid ? excuses_of(event, row) : 0;

	history->events++;
	if (starts_afresh(event, row))
		history_forget(history, row);
	if (event == RDMA_NL_RES_EVENT_DEL)
		note_failed_exit(history, row);

	if (excuses && process->pid != pid)
		*process = (struct successes){ pid };
	for (excuse = 0; excuses >> excuse; excuse++) {
		if (excuses & BIT(excuse)) {
			process->event[excuse] = history->events;
			process->time[excuse] = now_us();
		}
	}
}

/* Each later event of an object repeats its failure. This is true only for the first. */
bool history_is_new(struct history *history, enum kind kind, const struct res_row *row)
{
	__u64 object = object_of(row);
	typeof(*history->objects) *slot = &history->objects[slot_of(object)];
	unsigned int known = slot->object == object ? slot->kinds : 0;

	slot->object = object;
	slot->kinds = known | BIT(kind);
	return !(known & BIT(kind));
}

/* Whether the process of @finding has got what it wanted in another way */
bool history_excuses(const struct history *history, const struct finding *finding)
{
	const struct successes *process = &history->processes[finding->pid % WATCH_SLOTS];
	enum excuse excuse = finding->rule->excuse;

	if (process->pid != finding->pid)
		return false;
	if (finding->rule->flags & MAY_CROSS && process->event[ACCEPTS] &&
	    process->time[ACCEPTS] + CROSS_US >= finding->since)
		return true;
	if (!process->event[excuse])
		return false;
	if (process->event[excuse] > finding->event)
		return true;
	return (excuse == HAS_ADDRESS || (excuse == CREATES && finding->repeated)) &&
	       process->time[excuse] + SEARCH_US >= finding->since;
}

/* Returns the process of @job that has died first, if that was lately. */
struct death *history_death(struct history *history, const char *job)
{
	struct death *death;

	for (death = history->deaths; death < history->deaths + WATCH_DEATHS; death++)
		if (death->job && death->time + DEATH_US > now_us() &&
		    !strcmp(death->job, job))
			return death;
	return NULL;
}

static void free_death(struct death *death)
{
	free(death->job);
	free(death->process);
	finding_free(death->held);
}

struct death *history_add_death(struct history *history, const struct finding *finding,
				__u32 signal)
{
	struct death *death = &history->deaths[history->next_death++ % WATCH_DEATHS];

	free_death(death);
	*death = (struct death){
		rd_strdup(finding->job), rd_strdup(finding->process), finding->pid,
		signal, now_us()
	};
	return death;
}

void history_free(struct history *history)
{
	int i;

	for (i = 0; i < WATCH_DEATHS; i++)
		free_death(&history->deaths[i]);
}
