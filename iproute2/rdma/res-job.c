// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * res-job.c	Whose job a context or a cm_id belongs to, and since when
 */

#include "res.h"

bool res_uid_filtered(struct rd *rd, struct nlattr **nla_line)
{
	return res_user_field_filtered(rd, "uid", nla_line, RDMA_NLDEV_ATTR_RES_UID);
}

void res_print_job(struct rd *rd, struct nlattr **nla_line)
{
	struct nlattr *cgroup = nla_line[RDMA_NLDEV_ATTR_RES_CGROUP_ID];
	const char *path;

	if (!res_wants_details(rd))
		return;

	res_print_attr_u32("uid", nla_line[RDMA_NLDEV_ATTR_RES_UID]);
	if (!cgroup)
		return;

	path = cgroup_path(mnl_attr_get_u64(cgroup));
	if (path)
		print_word("cgroup", path);
	if (!path || rd->json_output)
		print_field_dec("cgroup-id", mnl_attr_get_u64(cgroup));
}

void res_print_age(struct rd *rd, struct nlattr **nla_line)
{
	struct nlattr *age = nla_line[RDMA_NLDEV_ATTR_RES_AGE];

	if (!age || !res_wants_details(rd))
		return;

	print_lluint(PRINT_ANY, "age", "age %llus ", mnl_attr_get_u64(age) / 1000);
	print_lluint(PRINT_JSON, "age-ms", NULL, mnl_attr_get_u64(age));
}
