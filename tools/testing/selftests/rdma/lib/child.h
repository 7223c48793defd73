/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Other processes for a test to watch:
 *
 *	if (child_fork(&child)) {
 *		...make objects...
 *		child_send(&child, &ids, sizeof(ids));
 *		child_park();
 *	}
 *	child_recv(&child, &ids, sizeof(ids));
 *
 * Both ends use the same calls. Whatever a test leaves running is killed.
 */
#ifndef RESTRACK_CHILD_H
#define RESTRACK_CHILD_H

#include <sys/types.h>

#include "util.h"

/* The ordinary user. The two differ so that a mix-up shows. */
#define TEST_UID 54321
#define TEST_GID 54322

struct child {
	pid_t pid;	/* 0 in the child */
	int sock;
};

/* These return true in the child. @pid is the pid to give it, or 0 for any. */
bool child_fork(struct child *child);
bool child_clone(struct child *child, uint64_t clone_flags, pid_t pid);

/* Receiving dies if the other end has gone or sends a different length. */
void child_send(const struct child *child, const void *data, size_t len);
void child_recv(const struct child *child, void *data, size_t len);
void child_send_fd(const struct child *child, int fd);
int child_recv_fd(const struct child *child);

/* A message with no content, and the wait for one. */
void child_post(const struct child *child);
void child_await(const struct child *child);

/* In the child: hold everything until killed. */
__noreturn void child_park(void);

/* Reaps the child, and dies unless it exited with 0. */
void child_join(struct child *child);
void child_kill(struct child *child);

/* Kills the child and leaves it unreaped. */
void child_make_zombie(const struct child *child);

/* Kills and reaps all children; in a subreaper, all descendants. */
void kill_children(void);

/* Becomes a process like one that this user had started. */
void become_user(uid_t uid, gid_t gid);

#endif
