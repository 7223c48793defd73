// SPDX-License-Identifier: GPL-2.0
#include <mntent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "mounts.h"
#include "run.h"
#include "util.h"

static void remove_dir(const char *path)
{
	rmdir(path);
}

static void unmount(const char *path)
{
	umount2(path, MNT_DETACH);
}

/* A second mount of cgroup2 would reset the options of the first. */
static char *find_mount(const char *type)
{
	FILE *mounts = setmntent("/proc/self/mounts", "r");
	struct mntent *entry;
	char *path = NULL;

	must(mounts);
	while (!path && (entry = getmntent(mounts)))
		if (!strcmp(entry->mnt_type, type))
			path = format("%s", entry->mnt_dir);
	endmntent(mounts);
	return path;
}

const char *need_mount(const char *type)
{
	char *path = find_mount(type);

	if (path)
		return path;
	path = format("/tmp/restrack-XXXXXX");
	must(mkdtemp(path));
	test_defer(remove_dir, path);
	if (mount(type, path, type, 0, NULL))
		die("cannot mount %s: %m", type);
	test_defer(unmount, path);
	return path;
}

const char *temp_dir(const char *parent, const char *name)
{
	char *path = format("%s/%s", parent, name);

	if (mkdir(path, 0755))
		die("cannot make %s: %m", path);
	test_defer(remove_dir, path);
	return path;
}

const char *cgroup_new(const char *parent)
{
	static unsigned int made;

	return temp_dir(parent ?: need_mount("cgroup2"),
			format("restrack-%d-%u", getpid(), made++));
}

void cgroup_enter(const char *path)
{
	must(!write_file(format("%s/cgroup.procs", path), "0"));
}

uint64_t cgroup_id(const char *path)
{
	struct stat st;

	must(!stat(path, &st));
	return st.st_ino;
}
