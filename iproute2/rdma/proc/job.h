/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * job.h	Name the job that a cgroup belongs to
 */
#ifndef _RDMA_TOOL_PROC_JOB_H_
#define _RDMA_TOOL_PROC_JOB_H_

#include <limits.h>

#define JOB_SIZE PATH_MAX
/* Of a container's id, as docker ps and podman ps print it */
#define JOB_CONTAINER_DIGITS 12

/* How much a name says. Of a process's cgroups, the one that says most is its job. */
enum job_rank { JOB_PATH, JOB_UNIT, JOB_CONTAINER, JOB_POD, JOB_SLURM };

enum job_rank job_of_cgroup(const char *path, char *job);
void job_of_cgroups(const char *lines, const char *usual, char *job);

#endif /* _RDMA_TOOL_PROC_JOB_H_ */
