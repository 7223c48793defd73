/* SPDX-License-Identifier: GPL-2.0 */
/* One object in every table, made by this process or by another. */
#ifndef RESTRACK_OWNED_H
#define RESTRACK_OWNED_H

#include "child.h"
#include "cm.h"
#include "objects.h"

struct owned {
	struct objects objs;
	struct rdma_cm_id *cm_id;	/* bound to the device's address */
	uint32_t id[RES_OBJECT_TABLES];
	int uverbs_fd, cm_fd;		/* these keep all of it alive */
};

/* librdmacm adds a context and a PD of its own, which @owned does not name. */
void owned_create(struct owned *owned, const struct softdev *dev);

/* The receiver gets the ids and the fds; the pointers are of no use to it. */
void owned_send(const struct child *child, const struct owned *owned);
void owned_recv(const struct child *child, struct owned *owned);

/*
 * Starts a process called OWNER_NAME that makes the objects and waits. They
 * outlive it, as the caller holds the fds too.
 */
#define OWNER_NAME "trainer"
void owned_spawn(struct child *child, struct owned *owned, const struct softdev *dev);

/* Names the calling thread. */
void set_name(const char *name);

/* Runs @fn in a thread, and returns when the kernel has forgotten that thread. */
void run_in_thread(void (*fn)(void *arg), void *arg);

/* Like child_fork(), with the child as pid 1 of a new namespace, for any user. */
bool child_fork_pid_ns(struct child *child);

#endif
