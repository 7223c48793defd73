// SPDX-License-Identifier: GPL-2.0
/* What a cm_id's row says about its device, addresses and QP. */
#include "lib/restrack.h"

#include <ifaddrs.h>
#include <infiniband/ib.h>
#include <net/if_arp.h>

#include "lib/cm_table.h"

static char *src_of(const struct res_row *row)
{
	return cm_addr_str(row_addr(row, ATTR(RES_SRC_ADDR)));
}

static char *dst_of(const struct res_row *row)
{
	return cm_addr_str(row_addr(row, ATTR(RES_DST_ADDR)));
}

TEST_F(each, both_ends_give_device_interface_and_qp)
{
	int node_type = variant->type == SOFTDEV_RXE ? IBV_NODE_CA : IBV_NODE_RNIC;
	struct cm_pair pair;

	cm_pair_establish(&pair, self->dev);
	for (int end = 0; end < 2; end++) {
		struct rdma_cm_id *id = end ? pair.server : pair.client;
		const struct res_row *row = cm_row(self->dev, id);

		EXPECT_EQ(node_type, row_num(row, ATTR(DEV_NODE_TYPE)));
		EXPECT_EQ(ARPHRD_ETHER, row_num(row, ATTR(RES_CM_LINK_TYPE)));
		EXPECT_EQ(1, row_num(row, ATTR(PORT_INDEX)));
		EXPECT_EQ(self->dev->ifindex, row_num(row, ATTR(NDEV_INDEX)));
		EXPECT_STREQ(self->dev->netdev, row_str(row, ATTR(NDEV_NAME)));
		EXPECT_STREQ(cm_addr_str(rdma_get_local_addr(id)), src_of(row));
		EXPECT_STREQ(cm_addr_str(rdma_get_peer_addr(id)), dst_of(row));
		EXPECT_EQ(RDMA_PS_TCP, row_num(row, ATTR(RES_PS)));
		EXPECT_EQ(IBV_QPT_RC, row_num(row, ATTR(RES_TYPE)));
		EXPECT_EQ(id->qp->qp_num, row_num(row, ATTR(RES_LQPN)));
		EXPECT_EQ(RDMA_NL_RES_OWNER_USER, row_num(row, ATTR(RES_OWNER)));
		EXPECT_EQ(getpid(), row_num(row, ATTR(RES_PID)));
		EXPECT_EQ(geteuid(), row_num(row, ATTR(RES_UID)));
		EXPECT_FALSE(row_has(row, ATTR(RES_NETNS_INO)));
	}
	cm_check_views_agree(self->dev);
}

TEST_F(root, ipv6_connection_gives_both_addresses)
{
	const char *ip = self->dev->ipv6;
	const struct res_row *row;
	struct cm_pair pair;

	cm_pair_request(&pair, cm_listen(NULL, ip, 1), ip);
	cm_pair_accept(&pair);
	row = cm_row(self->dev, pair.server);
	EXPECT_STREQ(format("[%s]:%u", ip, cm_port(pair.listener)), src_of(row));
	EXPECT_STREQ(format("[%s]:%u", ip, cm_port(pair.client)), dst_of(row));
	EXPECT_EQ(self->dev->ifindex, row_num(row, ATTR(NDEV_INDEX)));
}

static bool bind_link_local(struct rdma_cm_id *id, const struct softdev *dev)
{
	struct ifaddrs *list;
	bool bound = false;

	must(!getifaddrs(&list));
	for (struct ifaddrs *ifa = list; ifa && !bound; ifa = ifa->ifa_next) {
		struct sockaddr_in6 *addr = (struct sockaddr_in6 *)ifa->ifa_addr;

		if (addr && addr->sin6_family == AF_INET6 && addr->sin6_scope_id == dev->ifindex)
			bound = !rdma_bind_addr(id, ifa->ifa_addr);
	}
	freeifaddrs(list);
	return bound;
}

TEST_F(root, link_local_address_keeps_its_scope)
{
	struct rdma_cm_id *id = cm_new_id(NULL);
	const struct sockaddr_in6 *src;
	const struct res_row *row;

	ASSERT_TRUE(eventually(bind_link_local(id, self->dev)));
	row = cm_row(self->dev, id);
	src = (const void *)row_addr(row, ATTR(RES_SRC_ADDR));
	EXPECT_TRUE(IN6_IS_ADDR_LINKLOCAL(&src->sin6_addr));
	EXPECT_EQ(self->dev->ifindex, src->sin6_scope_id);
	EXPECT_STREQ(self->dev->netdev, row_str(row, ATTR(NDEV_NAME)));
}

TEST_F(rxe, af_ib_listener_gives_its_service_id)
{
	struct sockaddr_ib addr = {
		.sib_family = AF_IB,
		.sib_pkey = 0xffff,
		.sib_sid = htobe64(RDMA_IB_PS_IB),
		.sib_sid_mask = htobe64(RDMA_IB_IP_PS_MASK),
	};
	const struct sockaddr_ib *src;
	const struct res_row *row;
	struct rdma_cm_id *id;

	ASSERT_EQ(0, rdma_create_id(cm_channel(), &id, NULL, RDMA_PS_IB));
	ASSERT_EQ(0, rdma_bind_addr(id, (struct sockaddr *)&addr));
	ASSERT_EQ(0, rdma_listen(id, 1));
	memcpy(&addr, rdma_get_local_addr(id), sizeof(addr));
	ASSERT_NE(0, be64toh(addr.sib_sid) & RDMA_IB_IP_PORT_MASK);

	row = cm_device_listener(self->dev, cm_idn_of(id));
	src = (const void *)row_addr(row, ATTR(RES_SRC_ADDR));
	EXPECT_EQ(RDMA_PS_IB, row_num(row, ATTR(RES_PS)));
	EXPECT_EQ(AF_IB, src->sib_family);
	EXPECT_EQ(addr.sib_sid, src->sib_sid);
}

TEST_F(root, qp_type_is_given_without_a_qp)
{
	struct sockaddr_storage addr = cm_addr(self->dev->ipv4, 0);
	const struct res_row *row;
	struct rdma_cm_id *id;

	ASSERT_EQ(0, rdma_create_id(cm_channel(), &id, NULL, RDMA_PS_UDP));
	ASSERT_EQ(0, rdma_bind_addr(id, (struct sockaddr *)&addr));
	row = cm_row(self->dev, id);
	EXPECT_EQ(RDMA_PS_UDP, row_num(row, ATTR(RES_PS)));
	EXPECT_EQ(IBV_QPT_UD, row_num(row, ATTR(RES_TYPE)));
	EXPECT_FALSE(row_has(row, ATTR(RES_LQPN)));
}

TEST_F(both, qp_number_goes_away_with_the_qp)
{
	struct cm_pair pair;

	cm_pair_establish(&pair, self->dev);
	rdma_destroy_qp(pair.client);
	EXPECT_FALSE(row_has(cm_row(self->dev, pair.client), ATTR(RES_LQPN)));
	EXPECT_EQ(pair.server->qp->qp_num, row_num(cm_row(self->dev, pair.server), ATTR(RES_LQPN)));
	rdma_destroy_qp(pair.server);
	EXPECT_FALSE(row_has(cm_row(self->dev, pair.server), ATTR(RES_LQPN)));
}

/* siw hands out the lowest free number. */
TEST_F(siw, reused_qp_number_is_not_taken_for_the_old_qp)
{
	struct ibv_context *ctx = new_context(self->dev);
	struct ibv_pd *pd = new_pd(ctx);
	struct ibv_cq *cq = new_cq(ctx);
	struct cm_pair pair;
	uint32_t qpn;

	cm_pair_request(&pair, cm_listen(NULL, self->dev->ipv4, 1), self->dev->ipv4);
	qpn = pair.client->qp->qp_num;
	ASSERT_EQ(qpn, row_num(cm_row(self->dev, pair.client), ATTR(RES_LQPN)));
	ASSERT_EQ(0, rdma_reject(pair.server, NULL, 0));
	cm_expect(pair.client->channel, RDMA_CM_EVENT_REJECTED);
	rdma_destroy_qp(pair.client);

	ASSERT_EQ(qpn, new_qp(pd, cq, NULL)->qp_num);
	EXPECT_FALSE(row_has(cm_row(self->dev, pair.client), ATTR(RES_LQPN)));
}

TEST_F(root, old_request_gets_the_rows_it_always_got)
{
	struct rdma_cm_id *wildcard = cm_listen(NULL, "0.0.0.0", 1);
	struct res_reply *reply;
	struct cm_pair pair;
	size_t ours = 0;

	cm_new_id(NULL);
	cm_bind(NULL, "127.0.0.1", 0);
	cm_pair_request(&pair, wildcard, self->dev->ipv4);
	cm_pair_accept(&pair);

	reply = res_dump(self->dev, RES_CM_ID, .old_tool = true);
	ASSERT_EQ(0, reply->err);
	EXPECT_STREQ(self->dev->name, row_str(&reply->head, ATTR(DEV_NAME)));
	for (size_t i = 0; i < reply->count; i++) {
		const struct res_row *row = &reply->rows[i];
		bool listens = row_num(row, ATTR(RES_STATE)) == CM_STATE(LISTEN);

		if (row_num(row, ATTR(RES_PID)) != getpid())
			continue;
		ours++;
		EXPECT_EQ(!listens, row_has(row, ATTR(PORT_INDEX)));
		EXPECT_EQ(!listens, row_has(row, ATTR(RES_LQPN)));
		EXPECT_EQ(!listens, row_has(row, ATTR(RES_TYPE)));
	}
	EXPECT_EQ(3, ours);
}

TEST_F(root, port_filter_leaves_out_ids_with_no_port)
{
	struct rdma_cm_id *bound = cm_bind(NULL, self->dev->ipv4, 0);
	struct rdma_cm_id *wildcard = cm_listen(NULL, "0.0.0.0", 1);
	struct res_reply *reply = res_dump(self->dev, RES_CM_ID, .args = { BY_PORT(1) });
	uint32_t with = row_num(cm_row(self->dev, bound), ATTR(RES_CM_IDN));
	uint32_t without = row_num(cm_row(self->dev, wildcard), ATTR(RES_CM_IDN));

	EXPECT_NE(NULL, res_find(reply, with));
	EXPECT_EQ(NULL, res_find(reply, without));
	EXPECT_EQ(0, res_lookup(self->dev, RES_CM_ID, without)->err);
	EXPECT_EQ(ENOENT, res_lookup(self->dev, RES_CM_ID, without, .args = { BY_PORT(1) })->err);
}

/* Old tools print the state by indexing an array of names. */
TEST(state_numbers_are_those_that_tools_know)
{
	static const int states[] = {
		CM_STATE(IDLE), CM_STATE(ADDR_QUERY), CM_STATE(ADDR_RESOLVED),
		CM_STATE(ROUTE_QUERY), CM_STATE(ROUTE_RESOLVED), CM_STATE(CONNECT),
		CM_STATE(DISCONNECT), CM_STATE(ADDR_BOUND), CM_STATE(LISTEN),
		CM_STATE(DEVICE_REMOVAL), CM_STATE(DESTROYING),
	};

	for (size_t i = 0; i < ARRAY_SIZE(states); i++)
		EXPECT_EQ(i, states[i]);
}
