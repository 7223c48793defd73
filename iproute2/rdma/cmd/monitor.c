// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * monitor.c	Subscribe, list the existing rows, and follow events
 */

#include <poll.h>
#include <signal.h>
#include <stdatomic.h>

#include "proc/cgroup.h"
#include "cmd/monitor.h"

/*
 * The kernel sends no event when an owner exits, so the monitor polls for
 * leaks. A process's files are closed a moment after it has exited. So a
 * context counts as leaked only when two polls have found it.
 */
#define LEAK_POLL_MS 500
#define LEAK_SIGHTINGS 2
/* After this many events, check for signals and for a poll that is due. */
#define BATCH 256

/* A dump whose rows go to one of the monitor's queries */
struct listing {
	struct res_sink sink;
	struct monitor *mon;
	struct res_query *target;
	void (*take)(struct listing *listing, const struct res_row *row);
	/* This is the listing at the start. Its leaks are old, and get no event. */
	bool first;
};

static atomic_bool interrupted;

static int listing_row(struct res_sink *sink, const struct res_row *listed)
{
	struct listing *listing = container_of(sink, struct listing, sink);
	struct res_row row = *listed;

	row.query = listing->target;
	listing->take(listing, &row);
	return listing->mon->done || interrupted ? RES_ENOUGH : 0;
}

static void listing_end(struct res_sink *sink)
{
	res_leaks_forget();
	task_forget();
}

/*
 * Dumps the table of @listing. If @key is not NULL, only rows with that @value
 * are listed.
 */
static int list(struct listing *listing, const char *key, const char *value)
{
	struct res_query query;
	int err;

	listing->sink = (struct res_sink){ listing_row, listing_end };
	res_query_init(&query, listing->mon->rd, listing->target->table);
	query.for_monitor = true;
	query.no_query = true;
	/* Contexts are not filtered in the kernel: the cache needs all of them. */
	if (query.table != &res_ctx_table)
		query.consumer = listing->target;
	query.all_listeners = true;
	if (key)
		res_query_add(&query, res_query_field(&query, key), value, false);

	if (listing->mon->existing)
		monitor_backlog_start(&listing->mon->backlog);
	err = res_query_run(&query, &listing->sink);
	monitor_backlog_stop(&listing->mon->backlog);
	res_query_free(&query);
	return err;
}

static void take_existing(struct listing *listing, const struct res_row *row)
{
	struct res_cached_ctx *ctx;

	if (row->query->table == &res_ctx_table) {
		ctx = res_cache_keep(row);
		if (listing->first && res_is_leak(row))
			ctx->sightings = LEAK_SIGHTINGS;
	}
	if (listing->mon->existing)
		monitor_emit(listing->mon, MONITOR_EXISTING, row);
}

/*
 * Lists the tables, of one device if @ifindex is not NULL. Contexts are listed
 * even without "existing", because the events of other objects get their uid
 * and cgroup from them.
 */
static int list_existing(struct monitor *mon, const char *ifindex, bool first)
{
	struct listing listing = { .mon = mon, .take = take_existing, .first = first };
	int i, err = talk_report(rd_read_devs(mon->rd));

	/* A path in a filter may name a new cgroup by now, so look it up again. */
	cgroup_forget();
	if (!ifindex)
		res_cache_mark();
	for (i = 0; i < MONITOR_TABLES && !err && !mon->done; i++) {
		listing.target = &mon->queries[i];
		if (!i ||
		    (mon->existing && mon->tables & 1 << i && monitor_tables[i]->nest))
			err = list(&listing, ifindex ? "ifindex" : NULL, ifindex);
	}
	mon->sweep_due |= !ifindex && !interrupted;
	return err;
}

static void take_leak(struct listing *listing, const struct res_row *row)
{
	struct res_record record;
	struct res_cached_ctx *ctx;

	res_record_of_row(row, &record);
	ctx = res_cache_find(record.dev_idx, record.ctxn);
	if (!ctx)
		return;

	/* The context becomes a leak if its heir exits too. */
	if (ROW_ATTR(row, RES_HEIR_PID))
		ctx->sightings = 0;
	else if (ctx->sightings < LEAK_SIGHTINGS && ++ctx->sightings == LEAK_SIGHTINGS &&
		 res_ctx_is_abandoned(row))
		monitor_emit(listing->mon, MONITOR_LEAK, row);
}

static bool polls_for_leaks(const struct monitor *mon)
{
	return monitor_follows(mon, &res_ctx_table) && mon->events & 1 << MONITOR_LEAK &&
	       res_cache_count();
}

static bool knows_dev(const struct rd *rd, __u32 idx)
{
	const struct dev_map *dev;

	list_for_each_entry(dev, &rd->dev_map_list, list)
		if (dev->idx == idx)
			return true;
	return false;
}

static int take_event(struct monitor *mon, __u64 event, const struct res_row *row)
{
	bool is_ctx = row->query->table == &res_ctx_table;
	bool no_holders = mon->rd->no_holders;

	if (is_ctx && event == RDMA_NL_RES_EVENT_NEW)
		res_cache_keep(row);

	/* The event is in the past, and today's holders would say nothing about it. */
	mon->rd->no_holders = true;
	if (mon->watch)
		watch_event(mon->watch, event, row);
	else if (event >= RDMA_NL_RES_EVENT_NEW && event <= RDMA_NL_RES_EVENT_FAILURE)
		monitor_emit(mon, event, row);
	mon->rd->no_holders = no_holders;

	if (is_ctx && event == RDMA_NL_RES_EVENT_DEL)
		res_cache_drop(row);
	else if (is_ctx && !knows_dev(mon->rd, row->dev_idx))
		return talk_report(rd_read_devs(mon->rd));
	return 0;
}

static int take_message(struct monitor *mon, const struct nlmsghdr *nlh)
{
	__u32 command = RDMA_NL_GET_OP(nlh->nlmsg_type);
	struct res_row row;
	char ifindex[16];
	__u64 event;

	row.query = mon->queries;
	row.dev_idx = RES_NO_DEV;
	row.dev_name = NULL;
	row.port = 0;
	while (row.query < mon->queries + MONITOR_TABLES - 1 &&
	       row.query->table->command != command)
		row.query++;
	res_row_decode(&row, mnl_nlmsg_get_payload(nlh), mnl_nlmsg_get_payload_len(nlh));

	if (row.query->table->command == command &&
	    res_row_number(&row, RES_ATTR(RES_EVENT), &event))
		return take_event(mon, event, &row);

	/*
	 * A new device has been registered. Objects that its driver made before
	 * that have had no event, so list them.
	 */
	if (!mon->existing || !res_row_number(&row, RES_ATTR(EVENT_TYPE), &event) ||
	    event != RDMA_REGISTER_EVENT || !row.dev_name)
		return 0;
	snprintf(ifindex, sizeof(ifindex), "%u", row.dev_idx);
	return list_existing(mon, ifindex, false);
}

/* Returns 1 if more events may be waiting, 0 if not, or a negative errno. */
static int read_batch(struct monitor *mon)
{
	__u64 buf[MONITOR_MESSAGE_SIZE / sizeof(__u64)];
	int i, err = 0;
	ssize_t len;
	__u32 lost;

	for (i = 0; i < BATCH && !err && !mon->done; i++) {
		len = monitor_backlog_read(&mon->backlog, buf, &lost);
		if (len < 0) {
			pr_err("Error: Cannot read events: %s.\n", strerror(-len));
			return len;
		}

		if (len) {
			err = mnl_nlmsg_ok((void *)buf, len) ?
				      take_message(mon, (void *)buf) :
				      0;
		} else if (lost) {
			if (mon->watch)
				mon->watch->dropped += lost;
			else
				monitor_print_loss(mon, lost);
			err = interrupted ? 0 : list_existing(mon, NULL, false);
		} else {
			/*
			 * The socket is empty, so no event can name a stale
			 * context any more.
			 */
			if (mon->sweep_due)
				res_cache_sweep();
			mon->sweep_due = false;
			return 0;
		}
	}
	return err ? : 1;
}

/* Waits for an event, a signal, the closing of stdout, or the next poll for leaks. */
static void wait_for_event(struct monitor *mon)
{
	const struct timespec timeout = { 0, LEAK_POLL_MS * 1000000 };
	struct pollfd fds[] = {
		{ mnl_socket_get_fd(mon->socket.sock), POLLIN }, { STDOUT_FILENO },
	};
	sigset_t all, before;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	if (!interrupted)
		ppoll(fds, ARRAY_SIZE(fds),
		      mon->watch || polls_for_leaks(mon) ? &timeout : NULL, &before);
	sigprocmask(SIG_SETMASK, &before, NULL);
	mon->done |= fds[1].revents;
}

static void tick(struct monitor *mon)
{
	watch_tick(mon->watch);
	mon->done |= mon->watch->done;
}

static int follow(struct monitor *mon)
{
	struct listing leaks = { .mon = mon, .target = mon->queries, .take = take_leak };
	int ret = list_existing(mon, NULL, true);
	__u64 polled = now_us();

	while (ret >= 0 && !mon->done && !interrupted) {
		mon->done |= !monitor_flush();
		ret = read_batch(mon);
		mon->done |= !monitor_flush();
		if (!ret && !mon->done)
			wait_for_event(mon);
		if (ret < 0 || now_us() - polled < LEAK_POLL_MS * US_PER_MS)
			continue;

		if (mon->watch)
			tick(mon);
		else if (polls_for_leaks(mon))
			ret = list(&leaks, "owner", "exited");
		polled = now_us();
	}
	if (ret < 0 || mon->done)
		return min(ret, 0);

	/* After a signal, print every event that has happened until now. */
	ret = talk_report(monitor_socket_stop(&mon->socket, mon->rd)) ? : 1;
	while (ret > 0 && !mon->done)
		ret = read_batch(mon);
	if (mon->watch)
		watch_flush(mon->watch);
	return min(ret, 0);
}

static void interrupt(int number)
{
	interrupted = true;
	signal(SIGINT, SIG_DFL);
	signal(SIGTERM, SIG_DFL);
}

/*
 * The first SIGINT or SIGTERM lets the monitor finish its output. That can
 * block on a full pipe, so a second signal kills it.
 */
static int follow_until_signal(struct monitor *mon)
{
	struct sigaction end = { .sa_handler = interrupt, .sa_flags = SA_RESTART };
	struct sigaction ignore = { .sa_handler = SIG_IGN }, old[3];
	int err;

	sigaction(SIGINT, &end, &old[0]);
	sigaction(SIGTERM, &end, &old[1]);
	sigaction(SIGPIPE, &ignore, &old[2]);
	err = follow(mon);
	monitor_flush();
	sigaction(SIGINT, &old[0], NULL);
	sigaction(SIGTERM, &old[1], NULL);
	sigaction(SIGPIPE, &old[2], NULL);
	interrupted = false;
	return err;
}

/* The kernel has no events of links, and so none of refused calls on QPs and cm_ids. */
static int report_old_kernel(const struct monitor *mon)
{
	bool links = monitor_follows(mon, &res_link_table);

	if (links && !(mon->tables & (mon->tables - 1))) {
		pr_err("Error: This kernel lacks the events of links.\n");
		return -EOPNOTSUPP;
	}
	if (links || monitor_follows(mon, &res_qp_table) ||
	    monitor_follows(mon, &res_cm_id_table))
		pr_err("Warning: This kernel lacks the events of links, and of refused calls on QPs and cm_ids.\n");
	return 0;
}

static int run(struct monitor *mon)
{
	__u64 commands = 1ULL << res_ctx_table.command | MONITOR_LINKS;
	int i, err, last = 0;

	for (i = 0; i < MONITOR_TABLES; i++) {
		if (mon->tables & 1 << i) {
			commands |= 1ULL << monitor_tables[i]->command;
			last = i;
		}
	}

	err = monitor_socket_open(&mon->socket, mon->rd, &commands);
	if (!err && !(commands & MONITOR_LINKS))
		err = report_old_kernel(mon);
	if (err)
		return err;
	if (res_link_check(&mon->queries[last]))
		pr_err("Warning: There is no such device now, but one may come.\n");

	err = follow_until_signal(mon);
	for (i = 0; i < MONITOR_TABLES; i++) {
		res_query_report_skipped(&mon->queries[i], false);
		if (mon->queries[i].malformed) {
			pr_err("The kernel sent a malformed row\n");
			err = -EPROTO;
		}
	}
	return err;
}

static void init(struct monitor *mon)
{
	int i;

	for (i = 0; i < MONITOR_TABLES; i++) {
		res_query_init(&mon->queries[i], mon->rd, monitor_tables[i]);
		mon->queries[i].for_monitor = true;
	}
	monitor_backlog_init(&mon->backlog, &mon->socket);
}

static void release(struct monitor *mon)
{
	int i;

	monitor_backlog_free(&mon->backlog);
	if (mon->socket.sock)
		mnl_socket_close(mon->socket.sock);
	for (i = 0; i < MONITOR_TABLES; i++)
		res_query_free(&mon->queries[i]);
	res_cache_forget();
}

/* Passes events to @watch until a signal comes. */
int monitor_watch(struct watch *watch)
{
	struct monitor mon = { watch->check.rd, .watch = watch };
	int i, err;

	init(&mon);
	mon.socket.skips_repeats = true;
	for (i = 0; i < MONITOR_TABLES; i++)
		if (monitor_tables[i] == &res_qp_table ||
		    monitor_tables[i] == &res_cm_id_table)
			mon.tables |= BIT(i);
	err = run(&mon);
	release(&mon);
	return err;
}

int monitor_events(struct rd *rd)
{
	struct monitor mon = { rd };
	bool no_query = rd->no_query;
	int err;

	if (res_wants_help(rd))
		return monitor_help(rd);

	init(&mon);
	rd->no_query = true;
	err = monitor_parse(&mon) ? : run(&mon);
	rd->no_query = no_query;
	release(&mon);
	return err;
}
