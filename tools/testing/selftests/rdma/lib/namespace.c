// SPDX-License-Identifier: GPL-2.0
#include <sys/stat.h>
#include <unistd.h>

#include "namespace.h"
#include "nldev.h"
#include "run.h"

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

static int set_shared(bool shared)
{
	uint32_t buf[16] = {};
	struct nlmsghdr *nlh = mnl_nlmsg_put_header(buf);

	nlh->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_SYS_SET);
	mnl_attr_put_u8(nlh, RDMA_NLDEV_SYS_ATTR_NETNS_MODE, shared);
	return nl_command(NETLINK_RDMA, nlh);
}

/* The mode changes only with no other net namespace, and those die slowly. */
static void restore_shared(const char *unused)
{
	must(eventually(!set_shared(true)));
}

bool make_exclusive(void)
{
	uint32_t buf[16] = {};
	struct nlmsghdr *nlh = mnl_nlmsg_put_header(buf);
	struct res_reply *mode;

	nlh->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_SYS_GET);
	nlh->nlmsg_flags = NLM_F_REQUEST;
	mode = res_finish(res_send(RES_QUERY(NULL, RES_DEV, .lookup = true), nlh));
	if (!row_num(mode->rows, RDMA_NLDEV_SYS_ATTR_NETNS_MODE))
		return true;
	if (!eventually(!set_shared(false)))
		return false;
	test_defer(restore_shared, "");
	return true;
}
