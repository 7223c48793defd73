// SPDX-License-Identifier: GPL-2.0
#include "load_follow.h"
#include "run.h"

static void *worker_of(struct replica *replica, const struct load_row *row)
{
	return load_worker(((struct follower *)replica)->load, row->pid);
}

static void follow_phase(struct load_tally *tally, const struct event *event, int64_t before)
{
	int64_t phase = row_num(&event->row, ATTR(RES_CM_PHASE));
	int64_t reason = row_num(&event->row, ATTR(RES_CM_REASON));

	if (phase == before)
		return;
	/* The workers try nothing again, so only the route takes an id back. */
	if (phase < before && before != PHASE(RESOLVED))
		die("cm_id %u goes from phase %d back to %d", (uint32_t)event->id, (int)before,
		    (int)phase);
	tally->phases[phase]++;
	if (reason != ABSENT)
		tally->reasons[reason]++;
}

static void count_event(struct replica *replica, void *owner, const struct event *event,
			const struct res_row *before)
{
	struct follower *follower = (struct follower *)replica;
	const struct load_worker *worker = owner;
	struct load_tally *tally = &follower->heard[worker - follower->load->workers];

	follower->load->done[worker->dev->type][LOAD_EVENTS]++;
	if (!before)
		tally->made[event->table]++;
	if (event->table == RES_CM_ID)
		follow_phase(tally, event, before ? row_num(before, ATTR(RES_CM_PHASE)) : 0);
	if (event->table == RES_CTX && event->kind == EVENT(FAILURE))
		tally->refusals++;
}

void follower_start(struct follower *follower, struct load *load)
{
	*follower = (struct follower){ { .owner_of = worker_of, .heard = count_event }, load };
	listener_start(&follower->replica.listener);
}

static bool differs(const char *what, unsigned long heard, unsigned long done, bool quiet)
{
	if (heard != done && !quiet)
		fprintf(stderr, "# %s: %lu by the events, and not %lu\n", what, heard, done);
	return heard != done;
}

static unsigned int compare_tallies(const struct load_tally *heard, const struct load_tally *done,
				    bool quiet)
{
	static const int phases[] = {
		PHASE(REQUESTED), PHASE(ESTABLISHED), PHASE(CLOSED), PHASE(REJECTED),
	};
	unsigned int count = differs("QPs", heard->made[RES_QP], done->made[RES_QP], quiet) +
			     differs("MRs", heard->made[RES_MR], done->made[RES_MR], quiet) +
			     differs("refusals", heard->refusals, done->refusals, quiet);

	for (const int *phase = phases; phase < phases + ARRAY_SIZE(phases); phase++)
		count += differs("a phase", heard->phases[*phase], done->phases[*phase], quiet);
	for (int reason = REASON(OTHER); reason <= UINT8_MAX; reason++)
		count += differs("a reason", heard->reasons[reason], done->reasons[reason], quiet);
	return count;
}

unsigned int follower_mismatches(struct follower *follower, bool quiet)
{
	const struct softdev devs[] = { *test_device(SOFTDEV_RXE), *test_device(SOFTDEV_SIW) };
	unsigned int count = replica_mismatches(&follower->replica, devs, ARRAY_SIZE(devs), quiet);

	for (int i = 0; i < LOAD_WORKERS; i++)
		count += compare_tallies(&follower->heard[i], &follower->load->workers[i].tally,
					 quiet);
	return count;
}
