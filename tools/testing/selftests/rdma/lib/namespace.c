// SPDX-License-Identifier: GPL-2.0
#include <sys/stat.h>
#include <unistd.h>

#include "namespace.h"
#include "util.h"

void enter_user_namespace(void)
{
	char *uid_map = format("0 %u 1", geteuid()), *gid_map = format("0 %u 1", getegid());

	must(!unshare(CLONE_NEWUSER));
	must(!write_file("/proc/self/setgroups", "deny"));
	must(!write_file("/proc/self/uid_map", uid_map));
	must(!write_file("/proc/self/gid_map", gid_map));
}

ino_t netns_inode(void)
{
	struct stat st;

	must(!stat("/proc/self/ns/net", &st));
	return st.st_ino;
}
