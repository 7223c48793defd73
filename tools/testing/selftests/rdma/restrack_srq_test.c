// SPDX-License-Identifier: GPL-2.0
/* An SRQ's list of QPs, which can make a row of any size. */
#include "lib/restrack.h"

/* A QP whose neighbours are not on the SRQ: a nest with one number in it. */
#define BYTES_PER_QP 12

struct qpns {
	uint32_t *qpn;
	size_t count, ranges;
};

static void qpns_add(struct qpns *qpns, uint32_t qpn)
{
	qpns->qpn = reallocarray(qpns->qpn, qpns->count + 1, sizeof(qpn));
	must(qpns->qpn);
	qpns->qpn[qpns->count++] = qpn;
}

static struct qpns listed_qps(const struct res_row *row)
{
	struct res_row list = nest_row(row_attr(row, ATTR(RES_QP)));
	const struct nlattr *attr = NULL;
	struct qpns qpns = {};

	while ((attr = row_next(&list, attr))) {
		struct res_row entry = nest_row(attr);
		bool single = row_has(&entry, ATTR(RES_LQPN));
		int64_t min = row_num(&entry, single ? ATTR(RES_LQPN) : ATTR(MIN_RANGE));
		int64_t max = row_num(&entry, single ? ATTR(RES_LQPN) : ATTR(MAX_RANGE));

		must(min != ABSENT && min <= max);
		while (min <= max)
			qpns_add(&qpns, min++);
		qpns.ranges++;
	}
	return qpns;
}

static bool starts_with(struct qpns all, struct qpns start)
{
	return start.count <= all.count &&
	       !memcmp(all.qpn, start.qpn, start.count * sizeof(*start.qpn));
}

static void expect_whole(struct __test_metadata *_metadata, const struct res_row *row,
			 struct qpns qpns)
{
	EXPECT_FALSE(row_has(row, ATTR(RES_TRUNCATED)));
	EXPECT_EQ(qpns.count, listed_qps(row).count);
	EXPECT_TRUE(starts_with(qpns, listed_qps(row)));
}

/* Only the list is cut, and most of the room goes to what is left of it. */
static void expect_start(struct __test_metadata *_metadata, const struct res_row *row,
			 struct qpns qpns, size_t room)
{
	EXPECT_GT(listed_qps(row).count, room / BYTES_PER_QP * 3 / 4);
	EXPECT_LT(listed_qps(row).count, qpns.count);
	EXPECT_TRUE(starts_with(qpns, listed_qps(row)));
	EXPECT_EQ(getpid(), row_num(row, ATTR(RES_PID)));
	EXPECT_TRUE(row_has(row, ATTR(RES_TYPE)));
	EXPECT_TRUE(row_has(row, ATTR(RES_PDN)));
}

static void expect_cut(struct __test_metadata *_metadata, const struct res_row *row,
		       struct qpns qpns, size_t room)
{
	EXPECT_TRUE(row_has(row, ATTR(RES_TRUNCATED)));
	EXPECT_EQ(EMSGSIZE, row_num(row, ATTR(RES_ERRNO)));
	expect_start(_metadata, row, qpns, room);
}

TEST_F(both, row_lists_its_qps_as_ranges)
{
	const char *layout = "aaabab-aab";
	struct ibv_qp *qp[strlen(layout)];
	struct qpns a = {}, b = {};
	struct objects objs;
	struct ibv_srq *srq;
	uint32_t srqn;

	objects_create(&objs, self->dev);
	srq = new_srq(objs.pd);
	srqn = res_newest(self->dev, RES_SRQ);
	expect_whole(_metadata, res_row(self->dev, RES_SRQ, srqn), b);

	for (size_t i = 0; layout[i]; i++) {
		bool on_a = layout[i] == 'a', on_b = layout[i] == 'b';

		qp[i] = new_qp(objs.pd, objs.cq, on_a ? objs.srq : on_b ? srq : NULL);
		if (i != 1 && (on_a || on_b))
			qpns_add(on_a ? &a : &b, qp[i]->qp_num);
	}
	EXPECT_EQ(3, listed_qps(res_row(self->dev, RES_SRQ, objs.id[RES_SRQ])).ranges);

	ASSERT_EQ(0, ibv_destroy_qp(qp[1]));
	expect_whole(_metadata, res_row(self->dev, RES_SRQ, objs.id[RES_SRQ]), a);
	expect_whole(_metadata, res_row(self->dev, RES_SRQ, srqn), b);
}

TEST_F(siw, reused_qp_number_moves_to_its_new_srq)
{
	struct qpns none = {}, both = {};
	struct ibv_qp *low, *high;
	struct objects objs;
	struct ibv_srq *srq;

	objects_create(&objs, self->dev);
	srq = new_srq(objs.pd);
	low = new_qp(objs.pd, objs.cq, objs.srq);
	high = new_qp(objs.pd, objs.cq, srq);
	qpns_add(&both, low->qp_num);
	qpns_add(&both, high->qp_num);

	ASSERT_EQ(0, ibv_destroy_qp(low));
	ASSERT_EQ(both.qpn[0], new_qp(objs.pd, objs.cq, srq)->qp_num);
	expect_whole(_metadata, res_row(self->dev, RES_SRQ, objs.id[RES_SRQ]), none);
	expect_whole(_metadata, res_row(self->dev, RES_SRQ, objs.id[RES_SRQ] + 1), both);
}

/* Four SRQs. QPs go to the first and the third in turn, until each row exceeds @bytes. */
struct crowd {
	uint32_t srqn;
	struct qpns qpns[4];
};

static void crowd_create(struct crowd *crowd, const struct softdev *dev, size_t bytes)
{
	struct ibv_context *ctx = new_context(dev);
	struct ibv_cq *cq = allow_many_queues(ctx);
	struct ibv_pd *pd = new_pd(ctx);
	struct ibv_srq *srq[4];

	memset(crowd, 0, sizeof(*crowd));
	for (size_t i = 0; i < ARRAY_SIZE(srq); i++)
		srq[i] = new_srq(pd);
	crowd->srqn = res_newest(dev, RES_SRQ) - 3;
	for (size_t i = 0; i < 2 * (bytes / BYTES_PER_QP); i++)
		qpns_add(&crowd->qpns[i % 2 * 2], new_qp(pd, cq, srq[i % 2 * 2])->qp_num);
}

TEST_F(both, large_row_is_whole_for_a_reader_that_can_take_it)
{
	struct res_reply *full, *old;
	struct crowd crowd;

	crowd_create(&crowd, self->dev, RES_MIN_READ);
	full = res_dump(self->dev, RES_SRQ);
	old = res_dump(self->dev, RES_SRQ, .old_tool = true);

	for (size_t i = 0; i < ARRAY_SIZE(crowd.qpns); i++) {
		uint32_t srqn = crowd.srqn + i;

		expect_whole(_metadata, res_find(full, srqn), crowd.qpns[i]);
		expect_whole(_metadata, res_find(old, srqn), crowd.qpns[i]);
		expect_whole(_metadata, res_lookup(self->dev, RES_SRQ, srqn)->rows, crowd.qpns[i]);
	}
}

/* It knows no mark, and would take a part of the list for all of it. */
/* res_dump() dies if the kernel goes on sending messages without rows. */
TEST_F(once, dump_ends_though_a_row_never_fits)
{
	struct crowd crowd;

	crowd_create(&crowd, self->dev, RES_MIN_READ);
	EXPECT_EQ(EMSGSIZE,
		  res_dump(self->dev, RES_SRQ, .read_size = RES_MIN_READ, .old_tool = true)->err);
}

TEST_F(both, old_tool_gets_an_error_for_a_row_that_it_cannot_take)
{
	struct res_reply *dump, *lookup;
	struct crowd crowd;

	crowd_create(&crowd, self->dev, RES_MIN_READ);
	lookup = res_lookup(self->dev, RES_SRQ, crowd.srqn, .old_tool = true);
	EXPECT_EQ(EMSGSIZE, lookup->err);
	EXPECT_STRNE("", lookup->extack);

	dump = res_dump(self->dev, RES_SRQ, .read_size = RES_MIN_READ, .old_tool = true);
	EXPECT_EQ(EMSGSIZE, dump->err);
	EXPECT_STRNE("", dump->extack);
	ASSERT_EQ(ARRAY_SIZE(crowd.qpns), dump->count);
	for (size_t i = 0; i < dump->count; i++) {
		if (crowd.qpns[i].count)
			expect_start(_metadata, &dump->rows[i], crowd.qpns[i], RES_MIN_READ);
		else
			expect_whole(_metadata, &dump->rows[i], crowd.qpns[i]);
	}
}

TEST_F(once, row_too_large_for_any_reader_is_cut)
{
	const struct softdev *dev = test_device(SOFTDEV_SIW);
	struct res_reply *lookup;
	struct crowd crowd;

	crowd_create(&crowd, dev, RES_MAX_READ);
	lookup = res_lookup(dev, RES_SRQ, crowd.srqn);
	ASSERT_EQ(0, lookup->err);
	expect_cut(_metadata, lookup->rows, crowd.qpns[0], RES_MAX_READ);
	expect_cut(_metadata, res_row(dev, RES_SRQ, crowd.srqn), crowd.qpns[0], RES_MAX_READ);
}
