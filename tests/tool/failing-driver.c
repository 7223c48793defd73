// SPDX-License-Identifier: GPL-2.0
/*
 * Replaces the tool's netlink exchanges with a device whose second of three QPs
 * cannot be queried. rxe and siw cannot be made to fail a query at will.
 */
#include "res.h"

static char buf[4096];

static struct nlmsghdr *device_message(void)
{
	struct nlmsghdr *nlh = mnl_nlmsg_put_header(buf);

	mnl_attr_put_u32(nlh, RDMA_NLDEV_ATTR_DEV_INDEX, 0);
	mnl_attr_put_strz(nlh, RDMA_NLDEV_ATTR_DEV_NAME, "mock0");
	mnl_attr_put_u32(nlh, RDMA_NLDEV_ATTR_PORT_INDEX, 1);
	return nlh;
}

int __wrap_rd_send_msg(struct rd *rd)
{
	return 0;
}

int __wrap_rd_recv_msg(struct rd *rd, mnl_cb_t cb, void *data, __u32 seq)
{
	return cb(device_message(), data) == MNL_CB_OK ? 0 : -1;
}

static void put_qp(struct nlmsghdr *nlh, __u32 lqpn, bool queried)
{
	struct nlattr *row = mnl_attr_nest_start(nlh, RDMA_NLDEV_ATTR_RES_QP_ENTRY);

	mnl_attr_put_u32(nlh, RDMA_NLDEV_ATTR_PORT_INDEX, 1);
	mnl_attr_put_u32(nlh, RDMA_NLDEV_ATTR_RES_LQPN, lqpn);
	mnl_attr_put_u8(nlh, RDMA_NLDEV_ATTR_RES_OWNER, RDMA_NL_RES_OWNER_KERNEL);
	mnl_attr_put_strz(nlh, RDMA_NLDEV_ATTR_RES_KERN_NAME, "ulp");
	if (queried) {
		mnl_attr_put_u32(nlh, RDMA_NLDEV_ATTR_RES_SQ_PSN, 0);
		mnl_attr_put_u8(nlh, RDMA_NLDEV_ATTR_RES_TYPE, 2);
		mnl_attr_put_u8(nlh, RDMA_NLDEV_ATTR_RES_STATE, 3);
	} else {
		mnl_attr_put(nlh, RDMA_NLDEV_ATTR_RES_TRUNCATED, 0, "");
	}
	mnl_attr_nest_end(nlh, row);
}

int __wrap_res_talk(struct rd *rd, mnl_cb_t cb)
{
	struct nlattr *request[RDMA_NLDEV_ATTR_MAX] = {};
	struct nlmsghdr *nlh = device_message();
	struct nlattr *table = mnl_attr_nest_start(nlh, RDMA_NLDEV_ATTR_RES_QP);

	mnl_attr_parse(rd->nlh, 0, rd_attr_cb, request);
	put_qp(nlh, 7, true);
	if (request[RDMA_NLDEV_ATTR_RES_FULL])
		put_qp(nlh, 8, false);
	put_qp(nlh, 9, true);
	mnl_attr_nest_end(nlh, table);
	return cb(nlh, rd) == MNL_CB_OK ? 0 : -EPROTO;
}
