// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * watch.c	Turn events into findings
 *
 * A finding first waits for an excuse, if its rule has one. It is then gathered
 * with others of its cause, and reported. What no event tells, such as a QP that
 * is stuck, comes from a dump every few seconds.
 */

#include <signal.h>

#include "check/watch.h"

/* How long after its last event a finding can be excused, and after its first */
#define GRACE_US (3 * US_PER_S)
#define MAX_GRACE_US (15 * US_PER_S)
#define GATHER_US (500 * US_PER_MS)
/* The time between two lines about one cause doubles from the first to the second. */
#define HOLDOFF_US (10 * US_PER_S)
#define MAX_HOLDOFF_US (600 * US_PER_S)
/* The lines of a burst, and the time for each line after that */
#define BURST 100
#define LINE_US (10 * US_PER_S)
#define STORM_US (60 * US_PER_S)
#define MAX_FINDINGS 1024
#define RECONNECTS 5
/*
 * Dumps take at most a twentieth of a CPU, and cause 200 firmware commands a
 * second. Elapsed time would make them rare on a host that is busy with jobs.
 */
#define POLL_US (2 * US_PER_S)
#define POLL_SHARE 20
#define QUERY_US (5 * US_PER_MS)

static __u64 later(__u64 a, __u64 b)
{
	return a > b ? a : b;
}

void watch_init(struct watch *watch, struct rd *rd)
{
	int i;

	check_init(&watch->check, rd);
	watch->check.ignored = CHANGE | REFUSAL;
	for (i = 0; i < CHECK_TABLES; i++)
		watch->check.queries[i].for_monitor = true;
	findings_init(&watch->waiting);
	findings_init(&watch->recent);
}

void watch_free(struct watch *watch)
{
	findings_clear(&watch->waiting);
	findings_clear(&watch->recent);
	history_free(&watch->history);
	check_free(&watch->check);
}

/* Adds @finding to @set. Returns NULL if there was no room for it. */
static struct finding *keep(struct watch *watch, struct findings *set,
			    struct finding *finding)
{
	if (set->count < MAX_FINDINGS || findings_find(set, finding->key))
		return findings_add(set, finding);

	watch->dropped += finding->count;
	watch->totals[finding->kind] += finding->count;
	finding_free(finding);
	return NULL;
}

/* Takes over @finding, which is certain now. */
static void gather(struct watch *watch, struct finding *finding)
{
	struct finding *known = findings_find(&watch->recent, finding->key);

	finding->since = known ? known->since : now_us();
	finding->due = known ? known->due : now_us() + GATHER_US;

	/* Its last line is out, so the next one is to name the new object. */
	if (known && !known->count) {
		finding->holdoff = known->holdoff;
		finding->total = known->total;
		findings_remove(&watch->recent, known);
		finding_free(known);
	}
	keep(watch, &watch->recent, finding);
}

/* Another process of the job has failed too, so the first death is a problem. */
static void blame(struct watch *watch, struct death *death)
{
	if (death->held)
		gather(watch, death->held);
	death->held = NULL;
}

static void name_first_death(struct watch *watch, struct finding *finding)
{
	const unsigned int effects = BIT(KIND_QP_FAILED) | BIT(KIND_STUCK) |
				     BIT(KIND_CRASHED) |
				     BIT(KIND_CONNECTION_BROKEN);
	struct death *death = history_death(&watch->history, finding->job);

	if (!death || death->pid == finding->pid || !(effects & BIT(finding->kind)))
		return;

	finding_append(finding, rd_format("%s of this job died first, by signal %u.",
					  death->process, death->signal));
	if (death->held && watch->check.kinds & BIT(KIND_CRASHED)) {
		watch->totals[KIND_CRASHED]++;
		watch->report(watch, death->held);
	}
	finding_free(death->held);
	death->held = NULL;
}

static void report(struct watch *watch, struct finding *finding)
{
	finding->total += finding->count;
	if (finding->kind == KIND_CONNECT_FAILED && finding->total >= RECONNECTS &&
	    finding->holdoff) {
		finding->kind = KIND_RECONNECTING;
		finding_append(finding,
			       rd_format("%llu connects have failed in this way in %llus.",
					 finding->total,
					 (now_us() - finding->since) / US_PER_S));
	}
	watch->totals[finding->kind] += finding->count;

	if (!(watch->check.kinds & BIT(finding->kind)))
		return;
	if (watch->paid_until > now_us() + BURST * LINE_US) {
		watch->dropped += finding->count;
		return;
	}
	watch->paid_until = later(watch->paid_until, now_us()) + LINE_US;
	name_first_death(watch, finding);
	watch->report(watch, finding);
}

/* Takes over the @finding about a process that has died of a signal. */
static void take_death(struct watch *watch, struct finding *finding, __u32 signal)
{
	struct death *first = history_death(&watch->history, finding->job);
	bool quiet = finding->rule->flags & IF_OTHERS_FAIL;
	struct death *death = first ? :
			      history_add_death(&watch->history, finding, signal);

	/*
	 * A process has an event for each of its contexts, and a launcher kills
	 * the rest.
	 */
	if (first && (quiet || first->pid == finding->pid))
		finding_free(finding);
	else if (quiet)
		death->held = finding;
	else
		gather(watch, finding);
}

/* When a rank dies, its launcher ends the others, and no RDMA call need fail. */
static void note_exit(struct watch *watch, const struct res_row *row)
{
	__u64 code = 0, signal = SIGKILL;
	struct finding *whose;
	struct death *death;

	res_row_number(row, RES_ATTR(RES_EXIT_CODE), &code);
	res_row_number(row, RES_ATTR(RES_EXIT_SIGNAL), &signal);
	if (!code && signal == SIGKILL)
		return;

	whose = finding_new(KIND_CRASHED, row, "", NULL);
	death = history_death(&watch->history, whose->job);
	if (death && death->pid != whose->pid)
		blame(watch, death);
	finding_free(whose);
}

static void await_excuse(struct watch *watch, struct finding *finding,
			 const struct res_row *row)
{
	char *key = finding->key;
	__u64 failures = 0;

	finding->key = rd_format("%u %s", finding->pid, key);
	free(key);

	finding = keep(watch, &watch->waiting, finding);
	if (!finding)
		return;

	res_row_number(row, RES_ATTR(RES_FAILURES), &failures);
	finding->repeated |= failures > 1;
	finding->event = watch->history.events;
	finding->since = finding->since ? : now_us();
	finding->due = min(now_us() + GRACE_US, finding->since + MAX_GRACE_US);
}

static void judge_event(struct watch *watch, int event, const struct res_row *row)
{
	bool refusal = event == RDMA_NL_RES_EVENT_FAILURE;
	struct check *check = &watch->check;
	struct finding *finding;
	const struct rule *rule;
	char note[NOTE_SIZE];
	__u64 number = 0;

	if (event == RDMA_NL_RES_EVENT_DEL && row->query->table == &res_ctx_table)
		note_exit(watch, row);

	rule = check_judge(check, row, refusal ? REFUSAL : CHANGE, note);
	if (!rule)
		return;

	/* Each refusal counts, but a connect that fails at once is a change too. */
	if (!history_is_new(&watch->history, rule->kind, row) &&
	    (!refusal || rule->kind == KIND_CONNECT_FAILED))
		return;

	/* These two matter for findings of other kinds. report() applies the filter. */
	if (rule->kind == KIND_CONNECT_FAILED || rule->kind == KIND_CRASHED ?
	    !check_selects(check, row) : !check_wants(check, rule->kind, row))
		return;

	finding = check_explain(check, rule, row, note);
	res_row_number(row, RES_ATTR(RES_EVENT_TIME), &number);
	finding->time = number / 1000;

	if (rule->kind == KIND_CRASHED &&
	    res_row_number(row, RES_ATTR(RES_EXIT_SIGNAL), &number))
		take_death(watch, finding, number);
	else if (rule->excuse && finding->pid)
		await_excuse(watch, finding, row);
	else
		gather(watch, finding);
}

void watch_event(struct watch *watch, int event, const struct res_row *row)
{
	if (check_table_of(row->query->table) < 0)
		return;

	history_note(&watch->history, event, row);
	if (event != RDMA_NL_RES_EVENT_NEW)
		judge_event(watch, event, row);

	/* The kernel may skip the "new" of the next object with this number. */
	if (event == RDMA_NL_RES_EVENT_DEL)
		history_forget(&watch->history, row);
}

/* A finding of a dump is reported once, and is known for as long as dumps show it. */
static void poll_tables(struct watch *watch)
{
	struct check *check = &watch->check;
	struct finding *finding, *next, *known;
	__u64 start = clock_us(CLOCK_PROCESS_CPUTIME_ID), period;
	struct rd *rd = check->rd;

	/* An error is printed, and the next dump may do better. */
	if (!talk_report(rd_read_devs(rd)))
		check_look(check);
	watch->warned = watch->warned || check_report_gaps(check, false);

	period = (clock_us(CLOCK_PROCESS_CPUTIME_ID) - start) * POLL_SHARE;
	period = later(POLL_US, later(period, check->queried * QUERY_US));
	watch->poll_due = now_us() + period;

	list_for_each_entry_safe(finding, next, &check->found.list, list) {
		known = findings_find(&watch->recent, finding->key);
		if (known) {
			known->due = later(known->due, watch->poll_due + HOLDOFF_US);
			continue;
		}

		findings_remove(&check->found, finding);
		finding->time = clock_us(CLOCK_REALTIME);
		report(watch, finding);
		finding->count = 0;
		finding->due = watch->poll_due + HOLDOFF_US;
		keep(watch, &watch->recent, finding);
	}
}

static void report_storm(struct watch *watch)
{
	struct finding *storm;
	char *text;

	text = rd_format("%llu findings or events came too fast, and were left out. "
			 "Run \"rdma resource check\".", watch->dropped);

	storm = finding_new(KIND_STORM, NULL, "", text);
	storm->count = watch->dropped;
	storm->time = clock_us(CLOCK_REALTIME);
	watch->totals[KIND_STORM]++;
	watch->report(watch, storm);
	finding_free(storm);
	watch->dropped = 0;
	watch->storm_due = now_us() + STORM_US;
}

/* Reports what is due by the time @until. */
static void release(struct watch *watch, __u64 until)
{
	struct finding *finding, *next;

	list_for_each_entry_safe(finding, next, &watch->waiting.list, list) {
		if (finding->due > until)
			continue;

		findings_remove(&watch->waiting, finding);
		if (history_excuses(&watch->history, finding)) {
			finding_free(finding);
			continue;
		}

		/* Drop the pid, so that the processes of one job make one line. */
		memmove(finding->key, strchr(finding->key, ' ') + 1,
			strlen(strchr(finding->key, ' ')));
		gather(watch, finding);
	}

	list_for_each_entry_safe(finding, next, &watch->recent.list, list) {
		if (finding->due > until)
			continue;

		if (!finding->count) {
			findings_remove(&watch->recent, finding);
			finding_free(finding);
			continue;
		}

		report(watch, finding);
		finding->count = 0;
		finding->holdoff = min(later(finding->holdoff * 2, HOLDOFF_US),
				       MAX_HOLDOFF_US);
		finding->due = now_us() + finding->holdoff;
	}

	if (watch->dropped && watch->storm_due <= until)
		report_storm(watch);
}

/* Call about twice a second. */
void watch_tick(struct watch *watch)
{
	if (now_us() >= watch->poll_due)
		poll_tables(watch);
	release(watch, now_us());
}

/* Reports all that is waiting, as the monitor is about to end. */
void watch_flush(struct watch *watch)
{
	release(watch, UINT64_MAX);
}
