// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * limits.c	How near a process is to its limits
 */

#include <linux/capability.h>

#include "rdma.h"
#include "proc/limits.h"
#include "proc/sysfs.h"

#define INIT_USER_NS "user:[4026531837]"

/* Parses the number that follows the first @key in @text. "max" is no number. */
static bool number_after(const char *text, const char *key, int base, __u64 *number)
{
	const char *start = text ? strstr(text, key) : NULL;
	char *end;

	if (!start)
		return false;

	*number = strtoull(start + strlen(key), &end, base);
	return end > start + strlen(key);
}

static bool in_other_user_ns(__u32 pid)
{
	char path[32], ns[32] = "";

	snprintf(path, sizeof(path), "/proc/%u/ns/user", pid);
	return readlink(path, ns, sizeof(ns) - 1) > 0 && strcmp(ns, INIT_USER_NS);
}

/* Gets the pinned bytes and RLIMIT_MEMLOCK. Returns false if no limit applies. */
bool limit_of_memlock(__u32 pid, struct limit *limit)
{
	char text[8192];
	__u64 caps;

	if (!sysfs_read(text, sizeof(text), "/proc/%u/limits", pid) ||
	    !number_after(text, "Max locked memory", 10, &limit->max) ||
	    !sysfs_read(text, sizeof(text), "/proc/%u/status", pid) ||
	    !number_after(text, "\nVmPin:", 10, &limit->used) ||
	    !number_after(text, "\nCapEff:", 16, &caps))
		return false;

	limit->used *= 1024;
	return !(caps & BIT(CAP_IPC_LOCK)) || in_other_user_ns(pid);
}

/* Reads a line such as "mlx5_0 hca_handle=2 hca_object=max", on cgroup v2 or v1. */
static bool read_rdma(const char *cgroup, const char *file, const char *dev,
		      const char *key, __u64 *number)
{
	char text[16384], *rest = text, *line;

	if (!sysfs_read(text, sizeof(text), "/sys/fs/cgroup%s/%s", cgroup, file) &&
	    !sysfs_read(text, sizeof(text), "/sys/fs/cgroup/rdma%s/%s", cgroup, file))
		return false;

	while ((line = strsep(&rest, "\n")))
		if (!strncmp(line, dev, strlen(dev)) && line[strlen(dev)] == ' ')
			return number_after(line, key, 10, number);
	return false;
}

/*
 * Gets the limit with the least room, of @cgroup and those above it. @key is
 * "hca_handle=" or "hca_object=". Returns false if there is no limit.
 */
bool limit_of_cgroup(const char *cgroup, const char *dev, const char *key,
		     struct limit *limit)
{
	char *path = rd_strdup(cgroup), *end = path + strlen(path);
	struct limit level;
	bool found = false;

	for (; end && end > path; end = strrchr(path, '/')) {
		*end = '\0';
		if (!read_rdma(path, "rdma.max", dev, key, &level.max) ||
		    !read_rdma(path, "rdma.current", dev, key, &level.used))
			continue;
		if (!found || level.max + limit->used < limit->max + level.used)
			*limit = level;
		found = true;
	}
	free(path);
	return found;
}
