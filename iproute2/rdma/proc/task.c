// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * task.c	What /proc says about a process, read once for each command
 */

#include <dirent.h>
#include <signal.h>
#include <sys/stat.h>

#include "rdma.h"
#include "proc/cgroup.h"
#include "proc/job.h"
#include "proc/sysfs.h"

#define TASK_BUCKETS 1024
/* An age is as old as its row, and /proc has been searched since. */
#define SLACK_US (5 * US_PER_S)
#define OVERFLOW_UID 65534

enum fact {
	UNREAD,
	KNOWN,
	UNKNOWN,
};

struct task {
	struct hlist_node node;
	__u32 pid;
	enum fact has_name;
	char name[64];
	enum fact has_uid, has_cgroup;
	__u32 uid;
	char *cgroup, *job;
	/* All of /proc/PID/cgroup */
	char *cgroups;
	/* One of its threads that has not exited; 0 until that is needed */
	__u32 live_tid;
	/* An enum task_state; 0 until that is needed, and if it is not known */
	__u8 state;
};

static struct hlist_head tasks[TASK_BUCKETS];
static bool any_tasks;

static struct task *task_get(__u32 pid)
{
	struct hlist_head *head = &tasks[pid % TASK_BUCKETS];
	struct hlist_node *pos;
	struct task *task;

	hlist_for_each(pos, head) {
		task = container_of(pos, struct task, node);
		if (task->pid == pid)
			return task;
	}

	task = rd_alloc(sizeof(*task));
	task->pid = pid;
	hlist_add_head(&task->node, head);
	any_tasks = true;
	return task;
}

/*
 * Reads /proc/@pid/@name without its last newline. Returns false if that gives
 * nothing.
 */
static bool read_file(__u32 pid, const char *name, char *buf, size_t size)
{
	return sysfs_read(buf, size, "/proc/%u/%s", pid, name);
}

/* get_task_name() is not used, because it stops at a newline inside the name. */
char *task_name(__u32 pid)
{
	struct task *task = task_get(pid);

	if (task->has_name == UNREAD)
		task->has_name = read_file(pid, "comm", task->name, sizeof(task->name)) ?
				 KNOWN : UNKNOWN;
	return task->has_name == KNOWN ? task->name : NULL;
}

static bool has_exited(__u32 tid)
{
	char pages[64];

	return !read_file(tid, "statm", pages, sizeof(pages)) || *pages == '0';
}

/*
 * Returns a thread whose uid and cgroup are the process's. A process can
 * outlive its main thread, and the uid and cgroup of that thread then no longer
 * change.
 */
static __u32 live_thread(struct task *task)
{
	struct dirent *entry;
	char path[32];
	DIR *threads;

	if (task->live_tid)
		return task->live_tid;

	task->live_tid = task->pid;
	if (!has_exited(task->pid))
		return task->live_tid;

	snprintf(path, sizeof(path), "/proc/%u/task", task->pid);
	threads = opendir(path);
	while (threads && task->live_tid == task->pid && (entry = readdir(threads)))
		if (!has_exited(atoi(entry->d_name)))
			task->live_tid = atoi(entry->d_name);
	if (threads)
		closedir(threads);
	return task->live_tid;
}

/* In a user namespace that maps only some uids, all others read as the overflow uid. */
static bool all_uids_are_mapped(void)
{
	char map[64];

	return !read_file(getpid(), "uid_map", map, sizeof(map)) ||
	       strstr(map, " 4294967295");
}

/* /proc/PID belongs to the effective uid, even if the process is not dumpable. */
static bool read_uid(struct task *task)
{
	char path[32];
	struct stat st;

	snprintf(path, sizeof(path), "/proc/%u", live_thread(task));
	if (stat(path, &st))
		return false;

	task->uid = st.st_uid;
	return st.st_uid != OVERFLOW_UID || all_uids_are_mapped();
}

bool task_uid(__u32 pid, __u32 *uid)
{
	struct task *task = task_get(pid);

	if (task->has_uid == UNREAD)
		task->has_uid = read_uid(task) ? KNOWN : UNKNOWN;
	*uid = task->uid;
	return task->has_uid == KNOWN;
}

static bool read_cgroup(struct task *task)
{
	char lines[16 * PATH_MAX];
	const char *path;

	if (!read_file(live_thread(task), "cgroup", lines, sizeof(lines)))
		return false;

	task->cgroups = rd_strdup(lines);
	path = cgroup_of_job(lines);
	task->cgroup = path ? rd_strdup(path) : NULL;
	return path;
}

const char *task_cgroup(__u32 pid)
{
	struct task *task = task_get(pid);

	if (task->has_cgroup == UNREAD)
		task->has_cgroup = read_cgroup(task) ? KNOWN : UNKNOWN;
	return task->cgroup;
}

const char *task_job(__u32 pid)
{
	struct task *task = task_get(pid);
	char job[JOB_SIZE];

	if (!task->job && task_cgroup(pid)) {
		job_of_cgroups(task->cgroups, task->cgroup, job);
		task->job = rd_strdup(job);
	}
	return task->job;
}

const char *task_state_name(__u8 state)
{
	static const char * const names[] = {
		[TASK_RUNNING] = "running", [TASK_SLEEPING] = "sleeping",
		[TASK_STOPPED] = "stopped", [TASK_BLOCKED] = "blocked",
	};

	return state < ARRAY_SIZE(names) && names[state] ? names[state] : "unknown";
}

static enum task_state read_state(struct task *task)
{
	/* The state follows the name, which may have parentheses of its own. */
	char stat[128], *end;

	if (!read_file(live_thread(task), "stat", stat, sizeof(stat)))
		return 0;

	end = strrchr(stat, ')');
	switch (end && end[1] ? end[2] : 0) {
	case 'R':
		return TASK_RUNNING;
	case 'S':
		return TASK_SLEEPING;
	case 'T':
	case 't':
		return TASK_STOPPED;
	case 'D':
		return TASK_BLOCKED;
	default:
		return 0;
	}
}

/* Returns the state of the main thread, or 0 if the process is gone or hidden. */
enum task_state task_state(__u32 pid)
{
	struct task *task = task_get(pid);

	task->state = task->state ? : read_state(task);
	return task->state;
}

/* Whether the process was started less than @age_ms ago, or not much earlier */
bool task_is_younger(__u32 pid, __u64 age_ms)
{
	const __u64 tick_us = US_PER_S / sysconf(_SC_CLK_TCK);
	char stat[1024], *pos;
	int field;

	/* The start time is field 22, and the name field 2. */
	pos = read_file(pid, "stat", stat, sizeof(stat)) ? strrchr(stat, ')') : NULL;
	for (field = 2; pos && field < 22; field++)
		pos = strchr(pos + 1, ' ');
	return pos && strtoull(pos, NULL, 10) * tick_us + age_ms * US_PER_MS + SLACK_US >=
		      clock_us(CLOCK_BOOTTIME);
}

/* Tells a process that has exited from one that /proc hides. */
bool task_is_gone(__u32 pid)
{
	return (pid_t)pid <= 0 || (kill(pid, 0) && errno == ESRCH);
}

/*
 * Whether /proc belongs to our pid namespace. If not, its pids are not the
 * kernel's rows'.
 */
bool task_proc_is_ours(void)
{
	static enum fact ours;
	char self[16] = "";

	if (ours == UNREAD)
		ours = readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
		       atoi(self) == getpid() ? KNOWN : UNKNOWN;
	return ours == KNOWN;
}

void task_forget(void)
{
	struct hlist_node *pos, *next;
	int i;

	for (i = 0; any_tasks && i < TASK_BUCKETS; i++) {
		hlist_for_each_safe(pos, next, &tasks[i]) {
			struct task *task = container_of(pos, struct task, node);

			free(task->cgroup);
			free(task->cgroups);
			free(task->job);
			free(task);
		}
		tasks[i].first = NULL;
	}
	any_tasks = false;
}
