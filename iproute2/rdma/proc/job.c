// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * job.c	Name the job that a cgroup belongs to
 *
 * A job is the innermost of the things below, except that a Slurm job or a pod
 * stays one job whatever runs inside it.
 */

#include "rdma.h"
#include "proc/job.h"

#define HEX "0123456789abcdef"
#define CONTAINER_ID_LEN 64
/* A UUID, or for a static pod a hash of 32 digits */
#define MIN_POD_UID_LEN 32

/* Returns what follows @prefix in @name, or NULL. */
static const char *after(const char *name, const char *prefix)
{
	return strncmp(name, prefix, strlen(prefix)) ? NULL : name + strlen(prefix);
}

static bool ends_with(const char *name, const char *suffix)
{
	size_t len = strlen(name);

	return len >= strlen(suffix) && !strcmp(name + len - strlen(suffix), suffix);
}

/*
 * v1: /slurm[_NODE]/uid_U/job_N
 * v2: /system.slice/[NODE_]slurmstepd.scope/job_N, or from Slurm 26.05 on the
 *     job's SLUID in place of job_N
 */
static bool slurm_job(const char *parent, const char *name, char *job)
{
	bool in_scope = ends_with(parent, "slurmstepd.scope");
	const char *id = after(name, "job_");

	if (!in_scope && !after(parent, "uid_") && !after(parent, "slurm"))
		return false;
	if (!id && in_scope && *name == 's' && strcmp(name, "system"))
		id = name;
	return id && *id && snprintf(job, JOB_SIZE, "slurm/%s", id);
}

/*
 * cgroupfs: /kubepods[/CLASS]/podUID
 * systemd:  .../kubepods[-CLASS]-podUID.slice, with _ for each - of the UID
 */
static bool pod_job(const char *parent, const char *name, char *job)
{
	const char *uid = strstr(name, "kubepods") ? strstr(name, "-pod") : NULL;
	size_t len;
	char *pos;

	if (uid)
		uid += strlen("-pod");
	else if (!strcmp(parent, "kubepods") || !strcmp(parent, "burstable") ||
		 !strcmp(parent, "besteffort"))
		uid = after(name, "pod");

	len = uid ? strspn(uid, HEX "-_") : 0;
	if (len < MIN_POD_UID_LEN)
		return false;

	snprintf(job, JOB_SIZE, "pod/%.*s", (int)len, uid);
	for (pos = job; (pos = strchr(pos, '_'));)
		*pos = '-';
	return true;
}

/* /docker/ID, docker-ID.scope, libpod-ID[.scope], or libpod-payload-ID in a service */
static bool container_job(const char *parent, const char *name, char *job)
{
	const char *id = after(name, "docker-") ? : after(name, "libpod-payload-") ? :
			 after(name, "libpod-") ? : strcmp(parent, "docker") ? "" : name;

	return strspn(id, HEX) == CONTAINER_ID_LEN &&
	       snprintf(job, JOB_SIZE, "container/%.*s", JOB_CONTAINER_DIGITS, id);
}

static bool unit_job(const char *parent, const char *name, char *job)
{
	return (ends_with(name, ".service") || ends_with(name, ".scope")) &&
	       strlcpy(job, name, JOB_SIZE);
}

/* Writes the name to @job, which has JOB_SIZE bytes. */
enum job_rank job_of_cgroup(const char *path, char *job)
{
	static bool (* const kinds[])(const char *, const char *, char *) = {
		[JOB_UNIT] = unit_job, [JOB_CONTAINER] = container_job,
		[JOB_POD] = pod_job, [JOB_SLURM] = slurm_job,
	};
	char *names = rd_strdup(path), *rest = names, *name;
	enum job_rank rank, best = JOB_PATH;
	const char *parent = "";

	strlcpy(job, path, JOB_SIZE);
	for (; best < JOB_SLURM && (name = strsep(&rest, "/")); parent = name) {
		for (rank = JOB_SLURM; rank >= best && rank > JOB_PATH; rank--) {
			if (kinds[rank](parent, name, job)) {
				best = rank;
				break;
			}
		}
	}
	free(names);
	return best;
}

/*
 * The same for the @lines of /proc/PID/cgroup, of which @usual is the best path
 * otherwise. In systemd's hybrid mode only the v1 hierarchies have a Slurm job.
 */
void job_of_cgroups(const char *lines, const char *usual, char *job)
{
	char *copy = rd_strdup(lines), *rest = copy, *line, other[JOB_SIZE];
	enum job_rank rank, best = job_of_cgroup(usual, job);

	while ((line = strsep(&rest, "\n"))) {
		const char *path = strstr(line, ":/");

		rank = path ? job_of_cgroup(path + 1, other) : JOB_PATH;
		if (rank > best && rank > JOB_UNIT) {
			best = rank;
			strcpy(job, other);
		}
	}
	free(copy);
}
