// SPDX-License-Identifier: GPL-2.0
/* Other processes, which stop once they have made their objects. */
#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

/* All are in this process group. */
static pid_t group;

/* The child opens the device for itself, keeps none of our files, and calls @make. */
pid_t spawn(void (*make)(void))
{
	pid_t pid;
	int status;

	must(!prctl(PR_SET_CHILD_SUBREAPER, 1));
	pid = fork();
	must(pid >= 0);
	if (!pid) {
		must(!setpgid(0, group));
		closefrom(STDERR_FILENO + 1);
		objects_init();
		make();
		raise(SIGSTOP);
		_exit(0);
	}
	must(waitpid(pid, &status, WUNTRACED) == pid && WIFSTOPPED(status));
	group = group ?: pid;
	return pid;
}

/* For a @make: processes that inherit its files. */
void spawn_holders(unsigned int count)
{
	while (count--) {
		pid_t pid = fork();

		must(pid >= 0);
		while (!pid)
			pause();
	}
}

void end_spawned(pid_t pid)
{
	must(!kill(pid, SIGKILL) && waitpid(pid, NULL, 0) == pid);
}

void kill_spawned(void)
{
	must(!group || !kill(-group, SIGKILL) || errno == ESRCH);
	while (wait(NULL) > 0)
		;
	group = 0;
}
