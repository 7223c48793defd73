// SPDX-License-Identifier: GPL-2.0
/*
 * Readers race with everything that changes the tables. Each round makes an rxe
 * and a siw device, lets the workers loose on them, and ends in their removal.
 *
 *	RESTRACK_SEED		picks the operations; the scheduler still picks their order
 *	RESTRACK_SECONDS	start new rounds for so long, after one with each ending
 *	RESTRACK_UNLOAD=1	also end rounds by unloading the RDMA modules
 */
#include "lib/restrack.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "lib/stress.h"

#define LONG_ROUND_MS 20000

enum ending { END_IDLE, END_BUSY, END_UNLOAD };

static const char * const op_names[STRESS_OPS] = {
	[STRESS_REPLACE] = "objects replaced",
	[STRESS_REREG] = "MRs re-registered",
	[STRESS_DISCONNECT] = "connections made and closed",
	[STRESS_REJECT] = "requests rejected",
	[STRESS_MIGRATE] = "listeners migrated with a request",
	[STRESS_ABANDON] = "listeners destroyed with a request",
	[STRESS_KILL] = "processes killed",
	[STRESS_NETNS] = "net namespaces left",
	[STRESS_DUMP] = "dumps",
	[STRESS_VERIFIED] = "rows found exactly once",
	[STRESS_LOOKUP] = "lookups",
	[STRESS_SUMMARY] = "summaries",
	[STRESS_FDINFO] = "fdinfo reads",
	[STRESS_LINK_DEL] = "links deleted",
	[STRESS_UNLOAD] = "driver unloads",
};

typedef void (*role_t)(struct stress *stress, const struct softdev *dev);

struct process {
	struct child child;
	int log;
};

struct round {
	struct process workers[STRESS_WORKERS], readers[SOFTDEV_TYPES];
	unsigned long done[SOFTDEV_TYPES][STRESS_OPS];
	size_t rows[SOFTDEV_TYPES][RES_OBJECT_TABLES];
};

static struct stress *stress;

/* Workers complain when their device goes, so what they say is kept until it matters. */
static void start(struct process *process, role_t role, int type, bool as_user)
{
	unsigned int seed = random();

	process->log = memfd_create("log", 0);
	must(process->log >= 0);
	if (!child_fork(&process->child))
		return;
	must(dup2(process->log, STDERR_FILENO) >= 0);
	must(!syscall(__NR_close_range, STDERR_FILENO + 1, ~0U, 0));
	srandom(seed);
	/* Or a round would mostly wait for its namespace. */
	if (role != stress_netns)
		must(!setpriority(PRIO_PROCESS, 0, 5));
	if (as_user)
		become_user(TEST_UID, TEST_GID);
	role(stress, &stress->devs[type]);
}

static void check_running(const struct process *processes, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		char text[512] = {};
		int status;

		if (!waitpid(processes[i].child.pid, &status, WNOHANG))
			continue;
		must(pread(processes[i].log, text, sizeof(text) - 1, 0) >= 0);
		die("a process on %s ended with status %#x:\n%s",
		    stress->devs[i % SOFTDEV_TYPES].name, status, text);
	}
}

static void stop(struct process *processes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		must(!kill(processes[i].child.pid, SIGKILL));
	for (size_t i = 0; i < count; i++) {
		child_kill(&processes[i].child);
		close(processes[i].log);
	}
}

static void begin_round(struct round *round)
{
	static const role_t roles[] = { stress_keep, stress_connect, stress_kill, stress_netns };
	bool as_user = below(2);

	memset(stress->slots, 0, sizeof(stress->slots));
	stress->ending = false;
	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		must(!softdev_add(&stress->devs[type], type, NULL));
		for (int op = 0; op < STRESS_OPS; op++)
			round->done[type][op] = stress->done[type][op];
		for (int table = 0; table < RES_OBJECT_TABLES; table++)
			round->rows[type][table] = res_count(&stress->devs[type], table);
	}
	for (int i = 0; i < STRESS_WORKERS; i++) {
		start(&round->workers[i], roles[i / SOFTDEV_TYPES], i % SOFTDEV_TYPES, as_user);
		stress->workers[i] = round->workers[i].child.pid;
	}
	for (int type = 0; type < SOFTDEV_TYPES; type++)
		start(&round->readers[type], stress_read, type, as_user && below(2));
}

/* An operation that this round has not seen yet, or NULL. */
static const char *still_to_come(const struct round *round)
{
	check_running(round->workers, STRESS_WORKERS);
	check_running(round->readers, SOFTDEV_TYPES);
	for (int type = 0; type < SOFTDEV_TYPES; type++)
		for (int op = 0; op < STRESS_LINK_DEL; op++)
			if (stress->done[type][op] == round->done[type][op] &&
			    !(op == STRESS_REREG && type == SOFTDEV_SIW))
				return op_names[op];
	return NULL;
}

static void run_round(const struct round *round, unsigned int least_ms)
{
	uint64_t began = now_ms();
	const char *missing;

	while ((missing = still_to_come(round)) || now_ms() - began < least_ms) {
		if (missing && now_ms() - began > 10 * DEADLINE_MS)
			die("no progress: no %s", missing);
		usleep(200000);
	}
}

static bool tables_are_back(const struct round *round)
{
	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		for (int table = 0; table < RES_OBJECT_TABLES; table++) {
			size_t rows = round->rows[type][table];

			if (res_count(&stress->devs[type], table) != rows ||
			    res_summary(&stress->devs[type], table) != (int64_t)rows)
				return false;
		}
	}
	return true;
}

static void reload_modules(void)
{
	/* Each before those that it needs. */
	static const char * const modules[] = {
		"rdma_ucm", "siw", "rdma_cm", "iw_cm", "ib_cm", "rdma_rxe", "ib_uverbs",
	};

	for (size_t i = 0; i < ARRAY_SIZE(modules); i++)
		if (!eventually(!syscall(__NR_delete_module, modules[i], O_NONBLOCK)))
			die("cannot unload %s: %m", modules[i]);
	for (size_t i = 0; i < ARRAY_SIZE(modules); i++)
		load_module(modules[i]);
}

/* The readers go on throughout. */
static void end_round(struct round *round, enum ending ending)
{
	struct child removers[SOFTDEV_TYPES];

	stress->ending = true;
	if (ending != END_BUSY) {
		stop(round->workers, STRESS_WORKERS);
		must(eventually(tables_are_back(round)));
	}

	if (ending == END_UNLOAD) {
		reload_modules();
	} else {
		for (int type = 0; type < SOFTDEV_TYPES; type++)
			if (child_fork(&removers[type]))
				_exit(softdev_del_rdma(&stress->devs[type]));
		if (ending == END_BUSY) {
			usleep(below(2000000));
			stop(round->workers, STRESS_WORKERS);
		}
		for (int type = 0; type < SOFTDEV_TYPES; type++)
			child_join(&removers[type]);
	}

	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		softdev_del_netdev(&stress->devs[type]);
		stress->done[type][ending == END_UNLOAD ? STRESS_UNLOAD : STRESS_LINK_DEL]++;
	}
	check_running(round->readers, SOFTDEV_TYPES);
	stop(round->readers, SOFTDEV_TYPES);
	kill_children();
}

TEST_F_TIMEOUT(once, tables_stay_exact_under_every_race, 2 * STRESS_MAX_SECONDS)
{
	unsigned int endings = END_UNLOAD + !!test_setting("RESTRACK_UNLOAD", INT32_MAX);
	unsigned int seconds = test_setting("RESTRACK_SECONDS", STRESS_MAX_SECONDS), rounds = 0;
	uint64_t began = now_ms();
	size_t ids;

	if (endings > END_UNLOAD && machine_has_other_devices())
		SKIP(return, "would unload the modules of this machine's own RDMA devices");

	/* Each new namespace would pay for this idle device. */
	ASSERT_EQ(0, softdev_del_rdma(self->dev));
	ids = res_count(NULL, RES_CM_ID);
	srandom(test_seed(1));
	must(!prctl(PR_SET_CHILD_SUBREAPER, 1));
	stress = mmap(NULL, sizeof(*stress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		      -1, 0);
	ASSERT_NE(MAP_FAILED, stress);

	while (rounds < endings || now_ms() - began < seconds * 1000ULL) {
		struct round round;

		begin_round(&round);
		run_round(&round, rounds < endings ? 0 : below(LONG_ROUND_MS));
		end_round(&round, rounds++ % endings);
		ASSERT_TRUE(eventually(res_count(NULL, RES_CM_ID) == ids));
	}

	ksft_print_msg("%u rounds in %u s\n", rounds, (unsigned int)((now_ms() - began) / 1000));
	ksft_print_msg("%-36s %9s %9s\n", "", "rxe", "siw");
	for (int op = 0; op < STRESS_OPS; op++)
		ksft_print_msg("%-36s %9lu %9lu\n", op_names[op],
			       (unsigned long)stress->done[SOFTDEV_RXE][op],
			       (unsigned long)stress->done[SOFTDEV_SIW][op]);
	fflush(stdout);
}
