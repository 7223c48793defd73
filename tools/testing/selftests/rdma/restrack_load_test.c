// SPDX-License-Identifier: GPL-2.0
/*
 * Rows and events stay exact while many connections are in flight. In each
 * round, workers on rxe and siw connect and check their own rows, and this
 * process follows the events. Readers check dumps with random filters.
 *
 *	RESTRACK_SEED		picks the operations; the scheduler still picks their order
 *	RESTRACK_SECONDS	go on for at least so long,
 *	RESTRACK_CONNECTS	until so many connections have been established,
 *	RESTRACK_ROWS		and until so many rows have been checked
 *	RESTRACK_HOARD		keep so many more cm_ids and MRs on each device
 */
#include "lib/restrack.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include "lib/load_follow.h"
#include "lib/mounts.h"

#define ROUND_CONNECTS 1000
/* How much even the shortest run does on each device */
#define LEAST 6
#define MOST_HOARDED 10000

static const char * const count_names[LOAD_COUNTS] = {
	[LOAD_ESTABLISHED] = "connections established",
	[LOAD_REJECTED] = "requests rejected",
	[LOAD_OWN_ROWS] = "rows checked by their owners",
	[LOAD_DUMPS] = "dumps checked by readers",
	[LOAD_ROWS] = "rows checked by readers",
	[LOAD_EVENTS] = "events followed",
	[LOAD_STARVED] = "rounds cut short by siw's timeout",
};

static struct load *load;
static const char *cgroups[LOAD_WORKERS];
static struct child workers[LOAD_WORKERS];
static struct child readers[SOFTDEV_TYPES];

static struct {
	uint64_t until_ms;
	unsigned long connects, rows;
} goal;

static unsigned long total(enum load_count count)
{
	return load->done[SOFTDEV_RXE][count] + load->done[SOFTDEV_SIW][count];
}

static bool goal_is_reached(void)
{
	for (int type = 0; type < SOFTDEV_TYPES; type++)
		if (load->done[type][LOAD_ESTABLISHED] < LEAST ||
		    load->done[type][LOAD_DUMPS] < LEAST)
			return false;
	return now_ms() >= goal.until_ms && total(LOAD_ESTABLISHED) >= goal.connects &&
	       total(LOAD_OWN_ROWS) + total(LOAD_ROWS) >= goal.rows;
}

/* Returns true in a child that has less of the CPU than the listener. */
static bool start(struct child *child, int nice)
{
	unsigned int seed = random();

	if (!child_fork(child))
		return false;
	srandom(seed);
	must(!setpriority(PRIO_PROCESS, 0, nice));
	return true;
}

static void start_worker(int i)
{
	struct load_worker *worker = &load->workers[i];
	const struct softdev *dev = test_device(i % SOFTDEV_TYPES);

	*worker = (struct load_worker){
		.dev = dev,
		.ip = below(2) ? dev->ipv4 : dev->ipv6,
		.uid = i < SOFTDEV_TYPES ? 0 : TEST_UID + i,
		.cgroup_id = cgroup_id(cgroups[i]),
	};
	if (start(&workers[i], 5)) {
		worker->pid = getpid();
		cgroup_enter(cgroups[i]);
		if (worker->uid)
			become_user(worker->uid, TEST_GID);
		if (i < LOAD_CONNECTORS)
			load_connect(load, worker);
		load_hoard(load, worker, 1 + test_setting("RESTRACK_HOARD", MOST_HOARDED));
	}
}

static bool has_died(const struct child *child)
{
	siginfo_t info = {};

	must(!waitid(P_PID, child->pid, &info, WEXITED | WNOHANG | WNOWAIT));
	return info.si_pid;
}

/* False if a worker was kept from the CPU until its siw clients gave up. */
static bool all_are_well(void)
{
	for (int type = 0; type < SOFTDEV_TYPES; type++)
		must(!has_died(&readers[type]));
	for (int i = 0; i < LOAD_WORKERS; i++) {
		const struct load_worker *worker = &load->workers[i];

		if (!has_died(&workers[i]))
			continue;
		if (worker->dev->type != SOFTDEV_SIW || !worker->handshake ||
		    now_ms() - worker->handshake < PEER_PATIENCE_MS)
			die("the worker on %s has failed", worker->ip);
		load->done[SOFTDEV_SIW][LOAD_STARVED]++;
		return false;
	}
	return true;
}

static bool all_are_parked(void)
{
	for (int i = 0; i < LOAD_WORKERS; i++)
		if (!load->workers[i].parked)
			return false;
	return true;
}

static void check_progress(void)
{
	static unsigned long seen[SOFTDEV_TYPES][LOAD_COUNTS];
	static uint64_t last;

	if (last && now_ms() - last < 5 * DEADLINE_MS)
		return;
	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		for (int count = LOAD_OWN_ROWS; count < LOAD_EVENTS; count++) {
			if (last && seen[type][count] == load->done[type][count])
				die("no progress: no %s", count_names[count]);
			seen[type][count] = load->done[type][count];
		}
	}
	last = now_ms();
}

/* Returns whether the round has come to its proper end. */
static bool run_round(void)
{
	unsigned long enough = total(LOAD_ESTABLISHED) + ROUND_CONNECTS;
	struct follower follower;
	bool well;

	load->ending = false;
	follower_start(&follower, load);
	for (int i = 0; i < LOAD_WORKERS; i++)
		start_worker(i);
	/* Unless rows are asked for, the readers leave most of the CPU to the workers. */
	for (int type = 0; type < SOFTDEV_TYPES; type++)
		if (start(&readers[type], goal.rows ? 1 : goal.connects ? 12 : 5))
			load_read(load, test_device(type));

	while ((well = all_are_well()) && !all_are_parked()) {
		usleep(100000);
		replica_follow(&follower.replica);
		if (goal_is_reached() || total(LOAD_ESTABLISHED) >= enough)
			load->ending = true;
		check_progress();
	}
	if (well && !eventually(!follower_mismatches(&follower, true)))
		die("%u things are not as the events say", follower_mismatches(&follower, false));

	for (int i = 0; i < LOAD_WORKERS; i++)
		child_kill(&workers[i]);
	replica_close(&follower.replica);
	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		must(!has_died(&readers[type]));
		child_kill(&readers[type]);
	}
	return well;
}

TEST_F_TIMEOUT(once, all_stays_exact_with_many_connections, 2 * STRESS_MAX_SECONDS)
{
	const char *parent = cgroup_new(NULL);
	unsigned int rounds = 0, cut_short = 0;
	uint64_t began = now_ms();

	goal.until_ms = began + 1000ULL * test_setting("RESTRACK_SECONDS", STRESS_MAX_SECONDS);
	goal.connects = test_setting("RESTRACK_CONNECTS", INT32_MAX);
	goal.rows = test_setting("RESTRACK_ROWS", INT32_MAX);
	srandom(test_seed(1));
	load = mmap(NULL, sizeof(*load), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, load);
	load->cgroup_id = cgroup_id(parent);
	for (int i = 0; i < LOAD_WORKERS; i++)
		cgroups[i] = cgroup_new(parent);

	do {
		cut_short = run_round() ? 0 : cut_short + 1;
		ASSERT_LT(cut_short, 3);
		rounds++;
	} while (cut_short || !goal_is_reached());

	ksft_print_msg("%u rounds in %u s\n", rounds, (unsigned int)((now_ms() - began) / 1000));
	ksft_print_msg("%-36s %9s %9s %9s\n", "", "rxe", "siw", "both");
	for (int count = 0; count < LOAD_COUNTS; count++)
		ksft_print_msg("%-36s %9lu %9lu %9lu\n", count_names[count],
			       (unsigned long)load->done[SOFTDEV_RXE][count],
			       (unsigned long)load->done[SOFTDEV_SIW][count], total(count));
	fflush(stdout);
}
