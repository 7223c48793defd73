/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RESTRACK_NAMESPACE_H
#define RESTRACK_NAMESPACE_H

#include <sched.h>
#include <stdbool.h>
#include <sys/types.h>

/* Moves the caller to a new user namespace, in which its own user is root. */
void enter_user_namespace(void);

ino_t netns_inode(void);

/* Keeps each device to one net namespace until the test ends. False if the kernel refuses. */
bool make_exclusive(void);

#endif
