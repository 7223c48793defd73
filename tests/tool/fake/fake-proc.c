// SPDX-License-Identifier: GPL-2.0
/* Takes the place of what the tool reads in /proc and in cgroupfs, through the linker's --wrap. */
#include "rdma.h"
#include "proc/holder.h"
#include "proc/job.h"

#define POD "/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod0123456789abcdef.slice"

/* Process 666 is alive and hidden, and so is 1 with $HIDEPID. */
static const struct process {
	__u32 pid, uid;
	const char *name, *cgroup;
} processes[] = {
	{ 1, 0, "init", "/" },
	{ 100, 1000, "server", "/slurm/job_17/step_0" },
	{ 200, 0, "VLLM::Worker 0", "/system.slice/vllm.service" },
	{ 300, 65534, "loader", "/slurm/job_17/step_1" },
	{ 301, 1234, "mapper", "/slurm/job_18" },
	{ 400, 0, "long", POD "/cri-containerd-0123456789abcdef0123456789abcdef.scope" },
};

static const char * const cgroups[] = {
	[1] = "/", [14] = "/slurm", "/slurm/job_17",
	[16] = "/slurm/job_17/step_0", "/slurm/job_17/step_1", "/slurm/job_18",
	"/system.slice/vllm.service",
	[30] = "/qemu\\x2d1.scope", "/a,b", "/two\\x20words", "/two words",
};

static const struct holder holders[] = {
	{ HOLDER_UVERBS, 100, 3, 1, "mock0" },
	{ HOLDER_CM_ID, 100, 4, 1 },
	{ HOLDER_UVERBS, 200, 5, 1, "mock1" },
	{ HOLDER_CM_CHANNEL, 200, 6, HOLDER_NO_ID },
	{ HOLDER_UVERBS, 300, 3, 2, "mock0" },
	{ HOLDER_CM_ID, 300, 7, 6, "mock0" },
	{ HOLDER_MAPPING, 301, -1, HOLDER_NO_ID, "mock1" },
	/* Only with $UNSEEN */
	{ HOLDER_SOCKET, 301, 9, HOLDER_NO_ID },
};

static const struct process *find(__u32 pid)
{
	for (size_t i = !!getenv("HIDEPID"); i < ARRAY_SIZE(processes); i++)
		if (processes[i].pid == pid)
			return &processes[i];
	return NULL;
}

const char *__wrap_task_name(__u32 pid)
{
	return find(pid) ? find(pid)->name : NULL;
}

bool __wrap_task_uid(__u32 pid, __u32 *uid)
{
	*uid = find(pid) ? find(pid)->uid : 0;
	return find(pid);
}

const char *__wrap_task_cgroup(__u32 pid)
{
	return find(pid) ? find(pid)->cgroup : NULL;
}

const char *__wrap_task_job(__u32 pid)
{
	char job[JOB_SIZE];

	if (!find(pid))
		return NULL;

	job_of_cgroup(find(pid)->cgroup, job);
	return intern(job);
}

/* The process $STOPPED is stopped. */
enum task_state __wrap_task_state(__u32 pid)
{
	if (!find(pid))
		return 0;
	return pid == atoi(getenv("STOPPED") ? : "0") ? TASK_STOPPED : TASK_SLEEPING;
}

bool __wrap_task_is_gone(__u32 pid)
{
	return !find(pid) && pid != 666;
}

bool __wrap_task_proc_is_ours(void)
{
	return !getenv("FOREIGN_PROC");
}

const char *__wrap_cgroup_path(__u64 id)
{
	return id < ARRAY_SIZE(cgroups) ? cgroups[id] : NULL;
}

__u64 __wrap_cgroup_id(const char *path, __u64 recorded)
{
	for (size_t id = 0; id < ARRAY_SIZE(cgroups); id++)
		if (cgroups[id] && !strcmp(cgroups[id], path))
			return id;
	return recorded;
}

bool __wrap_cgroup_has_v1(void)
{
	return false;
}

bool __wrap_cgroup_knows_all(void)
{
	return !getenv("SOME_CGROUPS");
}

/* $UNSEEN is of enum holder_unseen. */
int __wrap_holders_scan(struct holders *found, const struct filter_value *pids)
{
	*found = (struct holders){ malloc(sizeof(holders)), ARRAY_SIZE(holders) };
	memcpy(found->list, holders, sizeof(holders));
	found->unseen = atoi(getenv("UNSEEN") ? : "0");
	found->count -= !found->unseen;
	return 0;
}

int __wrap_holder_each_cm_id(const struct holders *found, const struct holder *channel,
			     holder_take_t take, void *data)
{
	return take(channel, data);
}
