/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * task.h	What /proc says about a process, read once for each command
 */
#ifndef _RDMA_TOOL_PROC_TASK_H_
#define _RDMA_TOOL_PROC_TASK_H_

#include <stdbool.h>
#include <linux/types.h>

/* These return NULL or false if the process is gone or hidden. */
char *task_name(__u32 pid);
bool task_uid(__u32 pid, __u32 *uid);
const char *task_cgroup(__u32 pid);
const char *task_job(__u32 pid);

enum task_state { TASK_RUNNING = 1, TASK_SLEEPING, TASK_STOPPED, TASK_BLOCKED };

enum task_state task_state(__u32 pid);
const char *task_state_name(__u8 state);

bool task_is_younger(__u32 pid, __u64 age_ms);
bool task_is_gone(__u32 pid);
bool task_proc_is_ours(void);
void task_forget(void);

#endif /* _RDMA_TOOL_PROC_TASK_H_ */
