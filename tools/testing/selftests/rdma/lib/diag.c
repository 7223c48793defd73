// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <string.h>
#include <sys/ioctl.h>
#include <rdma/rdma_user_ioctl_cmds.h>

#include "diag.h"
#include "mounts.h"
#include "run.h"

const struct res_row *diag_row(const struct softdev *dev, enum res_table table, uint32_t id)
{
	const struct res_row *row = res_find(res_dump(dev, table, .args = { DIAG }), id);
	const struct res_row *single = res_find(res_lookup(dev, table, id, .args = { DIAG }), id);

	must(row_has(row, ATTR(RES_DIAG)) && row_has(single, ATTR(RES_DIAG)));
	must(row_has(row, ATTR(RES_WITHHELD)) == row_has(single, ATTR(RES_WITHHELD)));
	return row;
}

const struct res_row *diag_cm_row(const struct softdev *dev, struct rdma_cm_id *id)
{
	return diag_row(dev, RES_CM_ID, row_num(cm_row(dev, id), ATTR(RES_CM_IDN)));
}

char *row_host(const struct res_row *row, uint16_t type)
{
	const struct sockaddr *addr = row_addr(row, type);
	char text[INET6_ADDRSTRLEN];

	if (!addr)
		return format("(absent)");
	if (addr->sa_family == AF_INET)
		must(inet_ntop(AF_INET, &((struct sockaddr_in *)addr)->sin_addr, text,
			       sizeof(text)));
	else
		/* A GID is where an IPv6 address would be. */
		must(inet_ntop(AF_INET6, &((struct sockaddr_in6 *)addr)->sin6_addr, text,
			       sizeof(text)));
	return format("%s%s", addr->sa_family == AF_IB ? "gid " : "", text);
}

int64_t row_count(const struct res_row *row, const char *name)
{
	struct res_row summary = nest_row(row_attr(row, ATTR(RES_SUMMARY)));
	const struct nlattr *attr = NULL;

	while ((attr = row_next(&summary, attr))) {
		struct res_row entry = nest_row(attr);

		if (!strcmp(row_str(&entry, ATTR(RES_SUMMARY_ENTRY_NAME)), name))
			return row_num(&entry, ATTR(RES_SUMMARY_ENTRY_CURR));
	}
	return ABSENT;
}

/* On 6.12, a cgroup that is removed with a limit leaves a dangling pointer in the device. */
static void lift_limits(const char *path)
{
	char *limits = read_file(path), *line;

	while ((line = strsep(&limits, "\n")) && *line)
		write_file(path, format("%s hca_handle=max hca_object=max", strsep(&line, " ")));
}

static void disable_controller(const char *path)
{
	write_file(path, "-rdma");
}

const char *enter_rdma_cgroup(const struct softdev *dev, const char *limit)
{
	const char *top = need_mount("cgroup2"), *cgroup, *path;
	const char *control = format("%s/cgroup.subtree_control", top);

	if (!strstr(read_file(control), "rdma"))
		test_defer(disable_controller, control);
	if (write_file(control, "+rdma"))
		return NULL;

	cgroup = cgroup_new(top);
	path = format("%s/rdma.max", cgroup);
	test_defer(lift_limits, path);
	must(!write_file(path, format("%s %s", dev->name, limit)));
	cgroup_enter(cgroup);
	return cgroup;
}

static int gid_index(struct ibv_context *ctx, const union ibv_gid *wanted)
{
	union ibv_gid gid;

	for (int i = 0; i < 8; i++)
		if (!ibv_query_gid(ctx, 1, i, &gid) && !memcmp(&gid, wanted, sizeof(gid)))
			return i;
	return -1;
}

struct ibv_qp_attr qp_path(struct ibv_context *ctx, const char *ip, uint32_t dest_qpn)
{
	struct ibv_qp_attr attr = {
		.path_mtu = IBV_MTU_1024,
		.dest_qp_num = dest_qpn,
		.qp_access_flags = IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ,
		.ah_attr = { .is_global = 1, .port_num = 1, .grh.hop_limit = 1 },
		.max_rd_atomic = 1,
		.max_dest_rd_atomic = 1,
		.min_rnr_timer = 1,
		.port_num = 1,
		.timeout = 20,
		.retry_cnt = 7,
	};
	struct ibv_global_route *grh = &attr.ah_attr.grh;

	must(inet_pton(AF_INET6, strchr(ip, ':') ? ip : format("::ffff:%s", ip), &grh->dgid) == 1);
	/* The GID of an address is added by a work item. */
	must(eventually(gid_index(ctx, &grh->dgid) >= 0));
	grh->sgid_index = gid_index(ctx, &grh->dgid);
	return attr;
}

void qp_connect(struct ibv_qp *qp, struct ibv_qp_attr attr)
{
	attr.qp_state = IBV_QPS_INIT;
	must(!ibv_modify_qp(qp, &attr, IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT |
				       IBV_QP_ACCESS_FLAGS));
	attr.qp_state = IBV_QPS_RTR;
	must(!ibv_modify_qp(qp, &attr, RTR_MASK));
	attr.qp_state = IBV_QPS_RTS;
	must(!ibv_modify_qp(qp, &attr, RTS_MASK));
}

void qp_move(struct ibv_qp *qp, enum ibv_qp_state state)
{
	must(!ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = state }, IBV_QP_STATE));
}

void context_use(int fd)
{
	struct ib_uverbs_ioctl_hdr hdr = { .length = sizeof(hdr) };

	ioctl(fd, RDMA_VERBS_IOCTL, &hdr);
}
