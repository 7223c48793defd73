// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <dlfcn.h>
#include <glob.h>
#include <infiniband/verbs.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "child.h"
#include "nldev.h"
#include "run.h"

static struct softdev devices[SOFTDEV_TYPES];

/* Shared by all processes of the program. */
static struct {
	unsigned int count;
	struct {
		void (*hook)(const char *arg);
		char arg[PATH_MAX];
	} entries[32];
} *deferred;

const struct softdev *test_device(enum softdev_type type)
{
	return &devices[type];
}

bool machine_has_other_devices(void)
{
	return res_count(NULL, RES_DEV) > SOFTDEV_TYPES;
}

void test_defer(void (*hook)(const char *arg), const char *arg)
{
	must(deferred->count < ARRAY_SIZE(deferred->entries));
	deferred->entries[deferred->count].hook = hook;
	snprintf(deferred->entries[deferred->count].arg, PATH_MAX, "%s", arg);
	deferred->count++;
}

static void write_back(const char *path_and_value)
{
	char *path = strdup(path_and_value), *value = strchr(path, ' ');

	*value++ = '\0';
	must(!write_file(path, value));
}

void test_set(const char *path, const char *value)
{
	char *old = read_file(path);

	must(old);
	/* Some settings are read-only on older kernels, and are made at boot. */
	if (!strcmp(old, format("%s\n", value)))
		return;
	test_defer(write_back, format("%s %s", path, old));
	must(!write_file(path, value));
}

static void clean_up(unsigned int mark)
{
	kill_children();
	while (deferred->count) {
		unsigned int last = --deferred->count;

		deferred->entries[last].hook(deferred->entries[last].arg);
	}
	softdev_sweep(mark);
}

/*
 * Returns -1 in a new child. In the caller, returns the child's exit status
 * once it has ended, or we were told to stop, and all has been cleaned up.
 */
static int supervise(unsigned int mark)
{
	int status = KSFT_FAIL << 8;
	sigset_t signals, old;
	pid_t pid;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGHUP);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	must(!sigprocmask(SIG_BLOCK, &signals, &old));
	must(!prctl(PR_SET_CHILD_SUBREAPER, 1));

	fflush(NULL);
	pid = fork();
	must(pid >= 0);
	if (!pid) {
		must(!sigprocmask(SIG_SETMASK, &old, NULL));
		return -1;
	}

	/* Orphans are reaped as they die, as init would. */
	while (TEMP_FAILURE_RETRY(sigwaitinfo(&signals, NULL)) == SIGCHLD) {
		int child_status;
		pid_t dead;

		do
			dead = waitpid(-1, &child_status, WNOHANG);
		while (dead > 0 && dead != pid);
		if (dead == pid) {
			status = child_status;
			break;
		}
	}

	clean_up(mark);
	if (WIFEXITED(status))
		return WEXITSTATUS(status);
	fprintf(stderr, "# %s\n", strsignal(WTERMSIG(status)));
	return KSFT_FAIL;
}

const struct softdev *test_begin(enum softdev_type type, bool as_user)
{
	int status = supervise(softdev_mark());

	if (status >= 0)
		_exit(status);
	if (as_user)
		become_user(TEST_UID, TEST_GID);
	return test_device(type);
}

static void raise_limits(void)
{
	struct rlimit limit = { RLIM_INFINITY, RLIM_INFINITY };

	must(!setrlimit(RLIMIT_MEMLOCK, &limit));
	must(!getrlimit(RLIMIT_NOFILE, &limit));
	limit.rlim_cur = limit.rlim_max;
	must(!setrlimit(RLIMIT_NOFILE, &limit));
}

/* Our netdevs take their addresses from 198.18.0.0/15, and would hide such a route. */
static bool machine_routes_our_range(void)
{
	FILE *routes = fopen("/proc/net/route", "r");
	unsigned int dst, mask, pid, number;
	char line[256], netdev[32];
	bool found = false;

	must(routes);
	while (!found && fgets(line, sizeof(line), routes))
		found = sscanf(line, "%31s %x %*s %*s %*s %*s %*s %x", netdev, &dst, &mask) == 3 &&
			mask && !(ntohl(dst ^ htonl(0xc6120000)) & ntohl(mask) & 0xfffe0000) &&
			sscanf(netdev, "rt%u_%u", &pid, &number) != 2;
	fclose(routes);
	return found;
}

static void add_devices(void)
{
	static const char * const modules[] = { "ib_uverbs", "rdma_ucm", "rdma_rxe", "siw" };
	const char *force = getenv("RESTRACK_FORCE");

	for (size_t i = 0; i < ARRAY_SIZE(modules); i++)
		load_module(modules[i]);
	if (access("/dev/infiniband/rdma_cm", F_OK))
		ksft_exit_skip("needs /dev/infiniband/rdma_cm\n");
	if (machine_routes_our_range())
		ksft_exit_skip("needs 198.18.0.0/15, to which this machine has a route\n");

	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		int err = softdev_add(&devices[type], type, NULL);

		if (err)
			ksft_exit_skip("needs dummy, IPv6, rxe and siw: %s\n", strerror(err));
	}

	if (!(force && !strcmp(force, "1")) && !res_supported(&devices[0]))
		ksft_exit_skip("this kernel does not report the owner state of RDMA objects\n");
}

/*
 * Once, and not in every test. libibverbs loads all of its providers unless
 * those present cover every device, and each one slows every fork.
 */
static void load_providers(void)
{
	void *lib = dlopen("libibverbs.so.1", RTLD_NOW | RTLD_NOLOAD);
	glob_t found = {};
	char dir[PATH_MAX];

	if (lib && !dlinfo(lib, RTLD_DI_ORIGIN, dir))
		glob(format("%s/libibverbs/lib{rxe,siw}-rdmav*.so", dir), GLOB_BRACE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		dlopen(found.gl_pathv[i], RTLD_NOW);
	ibv_free_device_list(ibv_get_device_list(NULL));
}

int restrack_run(int (*body)(int argc, char **argv), int argc, char **argv)
{
	int status;

	if (argc == 2 && (!strcmp(argv[1], "-l") || !strcmp(argv[1], "-h")))
		return body(argc, argv);
	if (geteuid())
		ksft_exit_skip("needs root, to make soft RDMA devices\n");

	deferred = mmap(NULL, sizeof(*deferred), PROT_READ | PROT_WRITE,
			MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	must(deferred != MAP_FAILED);
	softdev_init();
	raise_limits();

	status = supervise(0);
	if (status >= 0)
		return status;
	add_devices();
	load_providers();
	return body(argc, argv);
}
