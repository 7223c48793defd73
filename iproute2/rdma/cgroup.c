// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * cgroup.c	Paths of cgroups, found once for each command
 *
 * Not cg_id_to_path(), which complains on stderr about each cgroup that is
 * gone. Here that is the usual case: the job has ended, and its leak remains.
 */

#include <dirent.h>
#include <mntent.h>
#include <search.h>
#include <sys/stat.h>

#include "rdma.h"

struct cgroup {
	__u64 id;
	char path[];
};

static void *cgroups;
static bool walked;

static int cgroup_cmp(const void *left, const void *right)
{
	const struct cgroup *a = left, *b = right;

	return a->id < b->id ? -1 : a->id > b->id;
}

static void remember(__u64 id, const char *path)
{
	struct cgroup *cgroup, **slot;
	size_t size = strlen(path) + 1;

	cgroup = malloc(sizeof(*cgroup) + size);
	if (!cgroup)
		return;

	cgroup->id = id;
	memcpy(cgroup->path, path, size);
	slot = tsearch(cgroup, &cgroups, cgroup_cmp);
	if (!slot || *slot != cgroup)
		free(cgroup);
}

/* A cgroup's id is the inode number of its directory. */
static void walk(const char *path, size_t mount_len)
{
	DIR *dir = opendir(path);
	struct dirent *entry;
	char *child;

	if (!dir)
		return;

	while ((entry = readdir(dir))) {
		if (entry->d_type != DT_DIR || !strcmp(entry->d_name, ".") ||
		    !strcmp(entry->d_name, "..") ||
		    asprintf(&child, "%s/%s", path, entry->d_name) < 0)
			continue;

		remember(entry->d_ino, child + mount_len);
		walk(child, mount_len);
		free(child);
	}
	closedir(dir);
}

static void walk_hierarchy(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "r");
	struct mntent *mount;
	struct stat st;

	if (!mounts)
		return;

	while ((mount = getmntent(mounts))) {
		if (strcmp(mount->mnt_type, "cgroup2") || stat(mount->mnt_dir, &st))
			continue;

		remember(st.st_ino, "/");
		walk(mount->mnt_dir, strlen(mount->mnt_dir));
		break;
	}
	endmntent(mounts);
}

/* Returns the path below the cgroup2 mount, or NULL. */
const char *cgroup_path(__u64 id)
{
	const struct cgroup key = { .id = id };
	struct cgroup **slot;

	if (!walked)
		walk_hierarchy();
	walked = true;

	slot = tfind(&key, &cgroups, cgroup_cmp);
	return slot ? (*slot)->path : NULL;
}

void cgroup_paths_forget(void)
{
	tdestroy(cgroups, free);
	cgroups = NULL;
	walked = false;
}
