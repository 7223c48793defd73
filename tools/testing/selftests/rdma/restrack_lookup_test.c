// SPDX-License-Identifier: GPL-2.0
/* Fetching one object by its id, and how requests are refused. */
#include "lib/compare.h"
#include "lib/owned.h"
#include "lib/restrack.h"

#define UNUSED_ID 0xfffff0

static const struct softdev no_such_device = { .index = 0x7ffffff0 };

/* @cause is a word that the extack must contain. */
static void expect_refusal(struct __test_metadata *_metadata, const struct res_reply *reply,
			   int err, const char *cause)
{
	const char *table = res_tables[reply->query.table].name;
	const char *kind = reply->query.lookup ? "lookup" : "dump";

	EXPECT_EQ(err, reply->err)
		TH_LOG("%s %s", table, kind);
	EXPECT_NE(NULL, strcasestr(reply->extack, cause))
		TH_LOG("%s %s: no \"%s\" in \"%s\"", table, kind, cause, reply->extack);
	EXPECT_EQ(0, reply->count);
}

TEST_F(each, every_listed_row_is_fetched_with_the_same_fields)
{
	struct objects objs;
	struct cm_pair pair;
	struct owned leaked;
	struct child child;

	owned_spawn(&child, &leaked, self->dev);
	child_kill(&child);
	objects_create(&objs, self->dev);
	qp_to_init(new_qp(objs.pd, objs.cq, objs.srq));
	cm_pair_request(&pair, cm_listen(NULL, "0.0.0.0", 8), self->dev->ipv4);
	cm_pair_accept(&pair);

	for (int table = 0; table < RES_OBJECT_TABLES; table++)
		EXPECT_EQ(0, lookup_mismatches(self->dev, table));
	EXPECT_EQ(0, lookup_mismatches(self->dev, RES_MR_STAT));
}

static void expect_found(struct __test_metadata *_metadata, const struct res_reply *reply)
{
	ASSERT_EQ(0, reply->err);
	EXPECT_EQ(reply->query.id, row_num(reply->rows, res_tables[reply->query.table].id));
}

TEST_F(both, port_is_an_optional_filter_for_qps)
{
	struct objects objs;
	uint32_t qpn;

	objects_create(&objs, self->dev);
	qpn = objs.qp->qp_num;
	expect_found(_metadata, res_lookup(self->dev, RES_QP, qpn));
	expect_refusal(_metadata, res_lookup(self->dev, RES_QP, qpn, .args = { BY_PORT(1) }),
		       ENOENT, "port");

	qp_to_init(objs.qp);
	expect_found(_metadata, res_lookup(self->dev, RES_QP, qpn));
	expect_found(_metadata, res_lookup(self->dev, RES_QP, qpn, .args = { BY_PORT(1) }));
}

TEST_F(both, port_is_an_optional_filter_for_cm_ids)
{
	const struct softdev *dev = self->dev;
	uint32_t any = row_num(cm_row(dev, cm_listen(NULL, "0.0.0.0", 8)), ATTR(RES_CM_IDN));
	uint32_t bound = row_num(cm_row(dev, cm_listen(NULL, dev->ipv4, 8)), ATTR(RES_CM_IDN));

	expect_found(_metadata, res_lookup(dev, RES_CM_ID, any));
	expect_refusal(_metadata, res_lookup(dev, RES_CM_ID, any, .args = { BY_PORT(1) }),
		       ENOENT, "port");
	expect_found(_metadata, res_lookup(dev, RES_CM_ID, bound));
	expect_found(_metadata, res_lookup(dev, RES_CM_ID, bound, .args = { BY_PORT(1) }));
}

TEST_F(rxe, qp1_is_found_by_its_number)
{
	struct res_reply *reply = res_lookup(self->dev, RES_QP, 1, .args = { BY_PORT(1) });

	expect_found(_metadata, reply);
	EXPECT_STREQ("ib_core", row_str(reply->rows, ATTR(RES_KERN_NAME)));
	expect_found(_metadata, res_lookup(self->dev, RES_QP, 1));
	EXPECT_EQ(ENOENT, res_lookup(self->dev, RES_QP, 0)->err);
}

/* They try every device in turn, and would print the message for each. */
TEST_F(once, old_tools_are_not_told_why_a_lookup_missed)
{
	struct res_reply *reply = res_lookup(self->dev, RES_PD, UNUSED_ID, .old_tool = true);

	EXPECT_EQ(ENOENT, reply->err);
	EXPECT_STREQ("", reply->extack);
}

TEST_F(both, miss_is_enoent)
{
	struct owned owned;

	owned_create(&owned, self->dev);
	objects_destroy(&owned.objs);
	ASSERT_EQ(0, rdma_destroy_id(owned.cm_id));

	for (int table = 0; table < RES_OBJECT_TABLES; table++)
		expect_refusal(_metadata, res_lookup(self->dev, table, owned.id[table]), ENOENT,
			       "no such");
	for (int table = 0; table <= RES_MR_STAT; table++) {
		expect_refusal(_metadata, res_lookup(self->dev, table, UNUSED_ID), ENOENT,
			       "no such");
		EXPECT_EQ(ENOENT, res_lookup(self->dev, table, UINT32_MAX)->err);
	}
}

TEST_F(both, cm_id_is_not_found_through_another_device)
{
	struct rdma_cm_id *id = cm_bind(NULL, self->dev->ipv4, 0);
	uint32_t idn = row_num(cm_row(self->dev, id), ATTR(RES_CM_IDN));

	cm_bind(NULL, test_device(!variant->type)->ipv4, 0);
	EXPECT_EQ(ENOENT, res_lookup(test_device(!variant->type), RES_CM_ID, idn)->err);
}

TEST_F(both, port_on_a_table_without_ports_is_refused)
{
	struct objects objs;

	objects_create(&objs, self->dev);
	for (int table = 0; table < RES_VERBS_TABLES; table++) {
		if (table == RES_QP)
			continue;
		expect_refusal(_metadata,
			       res_lookup(self->dev, table, objs.id[table], .args = { BY_PORT(1) }),
			       EINVAL, "port");
	}
}

TEST_F(both, bad_device_or_port_is_named)
{
	for (int table = 0; table <= RES_MR_STAT; table++) {
		for (int lookup = 0; lookup < 2; lookup++) {
			struct res_query query = { &no_such_device, table, lookup };

			expect_refusal(_metadata, res_finish(res_start(&query)), EINVAL, "device");

			query.dev = NULL;
			if (table != RES_CM_ID)
				expect_refusal(_metadata, res_finish(res_start(&query)), EINVAL,
					       "device");

			query.dev = self->dev;
			query.args[0] = BY_PORT(2);
			expect_refusal(_metadata, res_finish(res_start(&query)), EINVAL, "port");
		}
	}
	expect_refusal(_metadata, res_lookup(&no_such_device, RES_SUMMARY, 0), EINVAL, "device");
	expect_refusal(_metadata, res_lookup(NULL, RES_SUMMARY, 0), EINVAL, "device");
}

TEST_F(both, missing_or_short_id_is_named)
{
	uint32_t buf[RES_REQUEST_SIZE / sizeof(uint32_t)];

	for (int table = 0; table < RES_OBJECT_TABLES; table++) {
		struct nlmsghdr *nlh = res_request(buf, RES_QUERY(self->dev, table));
		struct res_query query = { self->dev, table, .lookup = true };

		nlh->nlmsg_flags &= ~NLM_F_DUMP;
		expect_refusal(_metadata, res_finish(res_send(&query, nlh)), EINVAL, "missing");

		mnl_attr_put_u16(nlh, res_tables[table].id, 0);
		expect_refusal(_metadata, res_finish(res_send(&query, nlh)), EINVAL, "attribute");
	}
}

TEST_F(both, lookup_ignores_the_dump_filters)
{
	struct objects objs;

	objects_create(&objs, self->dev);
	for (int table = RES_PD; table < RES_VERBS_TABLES; table++)
		expect_found(_metadata,
			     res_lookup(self->dev, table, objs.id[table],
					.args = { BY_PID(1), BY_CTXN(UNUSED_ID),
						  BY_OWNER(RDMA_NL_RES_OWNER_KERNEL) }));
}

TEST_F(each, keys_are_for_cap_net_admin_only)
{
	const struct res_row *rows[2];
	struct objects objs;

	objects_create(&objs, self->dev);
	rows[0] = res_row(self->dev, RES_MR, objs.id[RES_MR]);
	rows[1] = res_lookup(self->dev, RES_MR, objs.id[RES_MR])->rows;
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		EXPECT_EQ(variant->user ? ABSENT : objs.mr->rkey, row_num(rows[i], ATTR(RES_RKEY)));
		EXPECT_EQ(variant->user ? ABSENT : objs.mr->lkey, row_num(rows[i], ATTR(RES_LKEY)));
		EXPECT_EQ(OBJECTS_MR_LEN, row_num(rows[i], ATTR(RES_MRLEN)));
	}
	EXPECT_EQ(!variant->user, row_has(res_row(self->dev, RES_PD, objs.id[RES_PD]),
					  ATTR(RES_LOCAL_DMA_LKEY)));
}

/* Neither soft driver has a raw format. */
TEST_F(each, raw_tables_need_privilege_and_a_driver)
{
	static const enum res_table plain[] = { RES_CQ, RES_QP, RES_MR, RES_SRQ };
	struct objects objs;

	objects_create(&objs, self->dev);
	for (size_t i = 0; i < ARRAY_SIZE(plain); i++) {
		enum res_table raw = RES_CQ_RAW + i;
		struct res_reply *lookup = res_lookup(self->dev, raw, objs.id[plain[i]]);
		struct res_reply *dump = res_dump(self->dev, raw);

		if (variant->user) {
			EXPECT_EQ(EPERM, lookup->err);
			EXPECT_EQ(EPERM, dump->err);
			continue;
		}
		expect_refusal(_metadata, lookup, EINVAL, "raw");
		expect_refusal(_metadata, dump, EINVAL, "raw");
		expect_refusal(_metadata, res_lookup(self->dev, raw, UNUSED_ID), ENOENT, "no such");
	}
}

TEST_F(rxe, extack_does_not_leak_into_the_next_ack_of_a_batch)
{
	uint32_t buf[2 * RES_REQUEST_SIZE / sizeof(uint32_t)], in[2048];
	struct mnl_socket *sock = res_socket();
	struct nlmsghdr *bad, *good, *ack = (void *)in;

	bad = res_request(buf, RES_QUERY(&no_such_device, RES_PD, .lookup = true));
	good = res_request(mnl_nlmsg_get_payload_tail(bad),
			   RES_QUERY(self->dev, RES_SUMMARY, .lookup = true));
	good->nlmsg_flags |= NLM_F_ACK;
	ASSERT_LT(0, mnl_socket_sendto(sock, buf, bad->nlmsg_len + good->nlmsg_len));

	ASSERT_LT(0, mnl_socket_recvfrom(sock, in, sizeof(in)));
	ASSERT_EQ(NLMSG_ERROR, ack->nlmsg_type);
	EXPECT_TRUE(ack->nlmsg_flags & NLM_F_ACK_TLVS);

	ASSERT_LT(0, mnl_socket_recvfrom(sock, in, sizeof(in)));
	ASSERT_EQ(good->nlmsg_type, ack->nlmsg_type);

	ASSERT_LT(0, mnl_socket_recvfrom(sock, in, sizeof(in)));
	ASSERT_EQ(NLMSG_ERROR, ack->nlmsg_type);
	EXPECT_EQ(0, ((struct nlmsgerr *)mnl_nlmsg_get_payload(ack))->error);
	EXPECT_FALSE(ack->nlmsg_flags & NLM_F_ACK_TLVS);
}
