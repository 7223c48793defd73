/* SPDX-License-Identifier: GPL-2.0 */
/* Kernel file systems, for tests that run as root. All is undone after the test. */
#ifndef RESTRACK_MOUNTS_H
#define RESTRACK_MOUNTS_H

#include <stdint.h>

/* Where a file system of this type is mounted. Mounts it if it is not. */
const char *need_mount(const char *type);

/* Makes the directory @name in @parent and returns its path. */
const char *temp_dir(const char *parent, const char *name);

/* A new cgroup in @parent, or at the top if that is NULL. Returns its path. */
const char *cgroup_new(const char *parent);
void cgroup_enter(const char *path);
uint64_t cgroup_id(const char *path);

#endif
