// SPDX-License-Identifier: GPL-2.0
/*
 * In each round, all mishaps happen at once, beside healthy jobs. The events
 * must rebuild every table, and "rdma res monitor problems" must report each
 * mishap and nothing else. A monitor prints only so many lines a minute, so each
 * round has its own, which watches the cgroup /mishaps.
 *
 *	RESTRACK_SEED		picks the drivers, and how often a call is refused
 *	RESTRACK_SECONDS	start new rounds for so long
 */
#include "lib/restrack.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "lib/mounts.h"
#include "lib/netdev.h"
#include "mishaps.h"

#define CHANGE(name) RDMA_NL_LINK_CHANGE_##name
/* The device on which a spare address comes and goes */
#define HEALTHY_RXE 0
#define FLAP_US 200000

struct round {
	/* Of all that is on the devices, or belongs to the processes. It must come first. */
	struct replica replica;
	struct child processes[MISHAPS], monitor;
	bool at_rest[MISHAPS], reported[MISHAPS];
	FILE *findings;
	/* What the events of ports have said */
	bool port_is_down[MISHAPS], has_spare_gid;
};

static struct softdev devs[MISHAPS];
static atomic_bool *ending;
static const char *cgroup;
static unsigned long events, findings, flaps;

static void *owner_of(struct replica *replica, const struct load_row *row)
{
	struct round *round = (struct round *)replica;

	for (int i = 0; i < MISHAPS; i++)
		if (row->dev == devs[i].index || row->pid == round->processes[i].pid)
			return &devs[i];
	return NULL;
}

static void toggle(bool *state, bool to)
{
	must(*state != to);
	*state = to;
}

static void heard(struct replica *replica, void *owner, const struct event *event,
		  const struct res_row *before)
{
	int64_t change = row_num(&event->row, ATTR(RES_LINK_CHANGE));
	struct round *round = (struct round *)replica;
	int i = (struct softdev *)owner - devs;

	events++;
	if (change == CHANGE(PORT_DOWN) || (change == CHANGE(PORT_UP) && round->port_is_down[i]))
		toggle(&round->port_is_down[i], change == CHANGE(PORT_DOWN));
	if ((change == CHANGE(GID_ADDED) || change == CHANGE(GID_REMOVED)) && i == HEALTHY_RXE &&
	    !strcmp(row_host(&event->row, ATTR(RES_SRC_ADDR)), devs[i].silent_ipv4))
		toggle(&round->has_spare_gid, change == CHANGE(GID_ADDED));
}

static bool is_in_ppoll(pid_t pid)
{
	return atoi(read_file(format("/proc/%d/syscall", pid))) == __NR_ppoll;
}

static void start_monitor(struct round *round)
{
	int file = memfd_create("findings", 0);

	if (child_fork(&round->monitor)) {
		must(dup2(file, STDOUT_FILENO) >= 0);
		execl(getenv("RDMA"), "rdma", "res", "monitor", "problems", "job", "/mishaps",
		      NULL);
		die("cannot run $RDMA: %m");
	}
	/* Open it again, for an offset of our own. */
	round->findings = fopen(format("/proc/self/fd/%d", file), "r");
	must(round->findings && !close(file));
	must(eventually(is_in_ppoll(round->monitor.pid)));
}

static void take_finding(struct round *round, const char *line)
{
	char kind[32], name[32];

	if (sscanf(line, "%*s %*s %31s %*s %31[^/]", kind, name) != 2)
		die("this is no finding: %s", line);
	findings++;
	for (int i = 0; i < MISHAPS; i++) {
		const struct mishap *mishap = &mishaps[i];

		if (strcmp(name, mishap->name) ||
		    (strcmp(kind, mishap->kind ?: "") && strcmp(kind, mishap->other_kind ?: "")))
			continue;
		round->reported[i] = true;
		return;
	}
	die("this was not planted: %s", line);
}

static void read_findings(struct round *round)
{
	char line[1024];

	clearerr(round->findings);
	while (fgets(line, sizeof(line), round->findings))
		take_finding(round, line);
}

static void catch_up(struct round *round)
{
	replica_follow(&round->replica);
	read_findings(round);
	for (int i = 0; i < MISHAPS; i++) {
		/* This dies if the process has. */
		if (wait_readable(round->processes[i].sock, 0)) {
			child_await(&round->processes[i]);
			round->at_rest[i] = true;
		}
	}
}

static void flap_spare_gid(struct round *round)
{
	const struct softdev *dev = &devs[HEALTHY_RXE];

	for (int on = 1; on >= 0; on--) {
		netdev_set_address(dev, dev->silent_ipv4, on);
		must(eventually((catch_up(round), round->has_spare_gid == on)));
	}
	flaps++;
}

static void await_finding(struct round *round, int i)
{
	/* The monitor dumps less often when the load's tables are large. */
	uint64_t deadline = now_ms() + 5 * DEADLINE_MS;

	while (!round->reported[i]) {
		if (now_ms() > deadline)
			die("%s on %s was not reported", mishaps[i].name, devs[i].name);
		flap_spare_gid(round);
		usleep(FLAP_US);
	}
}

static void start_mishap(struct round *round, int i)
{
	struct child *process = &round->processes[i];
	unsigned int seed = random();

	if (!child_fork(process))
		return;
	srandom(seed);
	cgroup_enter(cgroup);
	must(!prctl(PR_SET_NAME, mishaps[i].name));
	mishaps[i].run(&devs[i], ending);
	child_post(process);
	child_await(process);
	_exit(0);
}

static void begin_round(struct round *round)
{
	*round = (struct round){ { .owner_of = owner_of, .heard = heard } };
	*ending = false;
	listener_open(&round->replica.listener);
	must(!listener_ask(&round->replica.listener, ALL_TABLES | LINKS));
	start_monitor(round);

	for (int i = 0; i < MISHAPS; i++) {
		enum softdev_type type;

		do
			type = below(SOFTDEV_TYPES);
		while (!(mishaps[i].types & 1 << type));
		must(!softdev_add_rdma(&devs[i], type, NULL));
	}
	for (int i = 0; i < MISHAPS; i++)
		start_mishap(round, i);
}

/* The events must agree with the dumps, and with the state of each port. */
static void compare_tables(struct round *round)
{
	*ending = true;
	for (int i = 0; i < MISHAPS; i++)
		must(eventually((catch_up(round), round->at_rest[i])));
	if (!eventually(!replica_mismatches(&round->replica, devs, MISHAPS, true)))
		die("%u things are not as the events say",
		    replica_mismatches(&round->replica, devs, MISHAPS, false));
	for (int i = 0; i < MISHAPS; i++)
		must_be(round->port_is_down[i],
			row_num(res_lookup(&devs[i], RES_PORT, 1)->rows, ATTR(PORT_STATE)) ==
			IBV_PORT_DOWN);
}

static void end_round(struct round *round)
{
	struct child removers[MISHAPS];

	for (int i = 0; i < MISHAPS; i++)
		if (mishaps[i].loses_device && child_fork(&removers[i]))
			_exit(softdev_del_rdma(&devs[i]));
	for (int i = 0; i < MISHAPS; i++)
		if (mishaps[i].loses_device)
			await_finding(round, i);

	for (int i = 0; i < MISHAPS; i++) {
		child_post(&round->processes[i]);
		child_join(&round->processes[i]);
	}
	for (int i = 0; i < MISHAPS; i++) {
		if (mishaps[i].loses_device)
			child_join(&removers[i]);
		else
			must(!softdev_del_rdma(&devs[i]));
		mishap_undo(&devs[i]);
	}
	replica_close(&round->replica);

	/* As it ends, it prints what it has held back. */
	must(!kill(round->monitor.pid, SIGTERM));
	child_join(&round->monitor);
	read_findings(round);
	fclose(round->findings);
}

TEST_F_TIMEOUT(once, each_mishap_is_reported_and_nothing_else, 2 * STRESS_MAX_SECONDS)
{
	unsigned int seconds = test_setting("RESTRACK_SECONDS", STRESS_MAX_SECONDS), rounds = 0;
	uint64_t began = now_ms();

	srandom(test_seed(1));
	cgroup = temp_dir(need_mount("cgroup2"), "mishaps");
	ending = mmap(NULL, sizeof(*ending), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
		      -1, 0);
	ASSERT_NE(MAP_FAILED, ending);
	for (int i = 0; i < MISHAPS; i++)
		ASSERT_EQ(0, softdev_add_netdev(&devs[i]));

	do {
		struct round round;

		begin_round(&round);
		for (int i = 0; i < MISHAPS; i++)
			if (mishaps[i].kind && !mishaps[i].loses_device)
				await_finding(&round, i);
		compare_tables(&round);
		end_round(&round);
		rounds++;
	} while (now_ms() - began < seconds * 1000ULL);

	ksft_print_msg("%u rounds in %u s: %lu findings, %lu events, %lu flaps of a GID\n", rounds,
		       (unsigned int)((now_ms() - began) / 1000), findings, events, flaps);
	fflush(stdout);
}
