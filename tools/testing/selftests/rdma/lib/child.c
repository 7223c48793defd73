// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>
#include <errno.h>
#include <grp.h>
#include <linux/sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"

union fd_control {
	struct cmsghdr header;
	char space[CMSG_SPACE(sizeof(int))];
};

bool child_clone(struct child *child, uint64_t clone_flags, pid_t pid)
{
	struct clone_args args = {
		.flags = clone_flags,
		.exit_signal = SIGCHLD,
		.set_tid = pid ? (uintptr_t)&pid : 0,
		.set_tid_size = !!pid,
	};
	int socks[2];

	must(!socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, socks));
	fflush(NULL);
	child->pid = clone_flags || pid ? syscall(__NR_clone3, &args, sizeof(args)) : fork();
	must(child->pid >= 0);
	child->sock = socks[!child->pid];
	close(socks[!!child->pid]);
	return !child->pid;
}

bool child_fork(struct child *child)
{
	return child_clone(child, 0, 0);
}

void child_send(const struct child *child, const void *data, size_t len)
{
	must(send(child->sock, data, len, MSG_NOSIGNAL) == (ssize_t)len);
}

void child_recv(const struct child *child, void *data, size_t len)
{
	ssize_t got = TEMP_FAILURE_RETRY(recv(child->sock, data, len, MSG_TRUNC));

	if (got <= 0)
		die("the other process has gone");
	must(got == (ssize_t)len);
}

void child_post(const struct child *child)
{
	child_send(child, "", 1);
}

void child_await(const struct child *child)
{
	char byte;

	child_recv(child, &byte, 1);
}

void child_send_fd(const struct child *child, int fd)
{
	union fd_control control = {
		.header.cmsg_len = CMSG_LEN(sizeof(fd)),
		.header.cmsg_level = SOL_SOCKET,
		.header.cmsg_type = SCM_RIGHTS,
	};
	struct msghdr msg = {
		.msg_iov = &(struct iovec){ .iov_base = "", .iov_len = 1 },
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};

	memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
	must(sendmsg(child->sock, &msg, MSG_NOSIGNAL) == 1);
}

int child_recv_fd(const struct child *child)
{
	union fd_control control;
	char byte;
	struct msghdr msg = {
		.msg_iov = &(struct iovec){ .iov_base = &byte, .iov_len = 1 },
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = sizeof(control),
	};
	int fd;

	must(recvmsg(child->sock, &msg, 0) == 1 && CMSG_FIRSTHDR(&msg));
	memcpy(&fd, CMSG_DATA(&control.header), sizeof(fd));
	return fd;
}

void child_park(void)
{
	for (;;)
		pause();
}

static int reap(struct child *child)
{
	int status;

	must(TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0)) == child->pid);
	close(child->sock);
	return status;
}

void child_join(struct child *child)
{
	int status = reap(child);

	if (status)
		die("process %d ended with status %#x", child->pid, status);
}

void child_kill(struct child *child)
{
	must(!kill(child->pid, SIGKILL));
	reap(child);
}

void child_make_zombie(const struct child *child)
{
	siginfo_t info;

	must(!kill(child->pid, SIGKILL));
	must(!waitid(P_PID, child->pid, &info, WEXITED | WNOWAIT));
}

static bool is_child(pid_t pid)
{
	siginfo_t info;

	return pid > 0 && !waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT);
}

/* Returns whether any child is left. */
static bool reap_the_dead(void)
{
	pid_t pid;

	do
		pid = waitpid(-1, NULL, WNOHANG);
	while (pid > 0);
	return !pid;
}

void kill_children(void)
{
	uint64_t deadline = now_ms() + DEADLINE_MS;

	/* Each round makes the children of the dead our own. */
	while (reap_the_dead()) {
		DIR *proc = opendir("/proc");
		struct dirent *entry;

		must(proc);
		while ((entry = readdir(proc))) {
			pid_t pid = atoi(entry->d_name);

			if (is_child(pid))
				kill(pid, SIGKILL);
		}
		closedir(proc);
		/* Not a blocking wait: a child may be stuck until an orphan dies. */
		if (!nap_until(deadline))
			die("a process cannot be killed");
	}
}

void become_user(uid_t uid, gid_t gid)
{
	must(!setgroups(0, NULL));
	must(!setresgid(gid, gid, gid));
	must(!setresuid(uid, uid, uid));
	/* A change of user clears this, and only exec would set it again. */
	must(!prctl(PR_SET_DUMPABLE, 1));
}
