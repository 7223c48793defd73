// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * task.c	Names of processes, read once for each command
 */

#include <fcntl.h>

#include "rdma.h"

#define TASK_BUCKETS 1024

struct task {
	struct hlist_node node;
	__u32 pid;
	bool found;
	char name[64];
};

static struct hlist_head tasks[TASK_BUCKETS];

/* Not get_task_name(), which stops at a newline inside the name. */
static bool task_read_name(struct task *task)
{
	char path[32];
	ssize_t len;
	int fd;

	snprintf(path, sizeof(path), "/proc/%u/comm", task->pid);
	fd = open(path, O_RDONLY);
	if (fd < 0)
		return false;

	len = read(fd, task->name, sizeof(task->name));
	close(fd);
	if (len <= 0)
		return false;

	task->name[len - 1] = '\0';
	return true;
}

/* Returns NULL if the process is gone or hidden. */
char *task_name(__u32 pid)
{
	struct hlist_head *head = &tasks[pid % TASK_BUCKETS];
	struct hlist_node *pos;
	struct task *task;

	hlist_for_each(pos, head) {
		task = container_of(pos, struct task, node);
		if (task->pid == pid)
			return task->found ? task->name : NULL;
	}

	task = malloc(sizeof(*task));
	if (!task)
		return NULL;

	task->pid = pid;
	task->found = task_read_name(task);
	hlist_add_head(&task->node, head);
	return task->found ? task->name : NULL;
}

void task_names_forget(void)
{
	struct hlist_node *pos, *next;
	int i;

	for (i = 0; i < TASK_BUCKETS; i++) {
		hlist_for_each_safe(pos, next, &tasks[i])
			free(container_of(pos, struct task, node));
		tasks[i].first = NULL;
	}
}
