// SPDX-License-Identifier: GPL-2.0
/* Dumps that take many reads, while the table changes or the reader stalls. */
#include "lib/restrack.h"

/* Enough PDs for several reads of the smallest size. */
#define MANY (RES_MIN_READ / 12)

struct pds {
	struct ibv_context *ctx;
	struct ibv_pd **pd;
	uint32_t first;		/* the id of pd[0]; the others follow */
};

static void pds_create(struct pds *pds, const struct softdev *dev, size_t count)
{
	pds->ctx = new_context(dev);
	pds->pd = calloc(count, sizeof(*pds->pd));
	must(pds->pd);
	for (size_t i = 0; i < count; i++)
		pds->pd[i] = new_pd(pds->ctx);
	pds->first = res_newest(dev, RES_PD) - (count - 1);
}

static size_t count_listed(const struct res_reply *dump, uint32_t first, size_t count)
{
	size_t listed = 0;

	for (size_t i = 0; i < count; i++)
		listed += !!res_find(dump, first + i);
	return listed;
}

static struct res_reply *start_slow_dump(const struct softdev *dev, enum res_table table)
{
	struct res_reply *dump = res_start(RES_QUERY(dev, table, .read_size = RES_MIN_READ));

	must(res_read(dump));
	return dump;
}

TEST_F(both, every_read_size_gives_every_row_once)
{
	const size_t sizes[] = { RES_MIN_READ, RES_MIN_READ + 1, 12345, RES_MAX_READ, 1 << 20 };
	size_t before = res_count(self->dev, RES_PD);
	struct pds pds;

	pds_create(&pds, self->dev, MANY);
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		struct res_reply *dump = res_dump(self->dev, RES_PD, .read_size = sizes[i]);

		EXPECT_EQ(before + MANY, dump->count);
		EXPECT_EQ(MANY, count_listed(dump, pds.first, MANY));
		EXPECT_STREQ(self->dev->name, row_str(&dump->head, ATTR(DEV_NAME)));
	}
}

TEST_F(both, empty_table_ends_at_once)
{
	static const enum res_table tables[] = { RES_CTX, RES_MR, RES_SRQ, RES_COUNTER };

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		struct res_reply *dump = res_dump(self->dev, tables[i]);

		EXPECT_EQ(0, dump->err);
		EXPECT_EQ(0, dump->count);
		EXPECT_EQ(1, dump->reads);
	}
}

TEST_F(each, destroying_rows_already_read_loses_no_other)
{
	const size_t gone = 20;
	struct res_reply *dump;
	struct pds pds;

	pds_create(&pds, self->dev, MANY);
	dump = start_slow_dump(self->dev, RES_PD);
	for (size_t i = 0; i < gone; i++)
		ASSERT_EQ(0, ibv_dealloc_pd(pds.pd[i]));
	res_finish(dump);

	EXPECT_EQ(MANY - gone, count_listed(dump, pds.first + gone, MANY - gone));
	EXPECT_EQ(0, dump->interrupted_messages);
}

TEST_F(both, destroying_the_row_that_is_next_loses_no_other)
{
	struct res_reply *dump;
	struct pds pds;

	pds_create(&pds, self->dev, MANY);
	dump = start_slow_dump(self->dev, RES_PD);
	for (size_t i = 0; i < MANY - 1; i++)
		ASSERT_EQ(0, ibv_dealloc_pd(pds.pd[i]));
	res_finish(dump);

	EXPECT_NE(NULL, res_find(dump, pds.first + MANY - 1));
	EXPECT_EQ(NULL, res_find(dump, pds.first + MANY - 2));
}

/* siw gives a new QP the lowest free number. */
TEST_F(siw, creating_below_the_cursor_repeats_no_row)
{
	const size_t count = RES_MIN_READ / 30, reused = 5;
	struct ibv_context *ctx = new_context(self->dev);
	struct ibv_cq *cq = allow_many_queues(ctx);
	struct ibv_pd *pd = new_pd(ctx);
	struct ibv_qp *qp[count];
	struct res_reply *dump;

	for (size_t i = 0; i < count; i++)
		qp[i] = new_qp(pd, cq, NULL);
	for (size_t i = 0; i < reused; i++)
		ASSERT_EQ(0, ibv_destroy_qp(qp[i]));

	dump = start_slow_dump(self->dev, RES_QP);
	for (size_t i = 0; i < reused; i++)
		ASSERT_LT(new_qp(pd, cq, NULL)->qp_num, qp[reused]->qp_num);
	res_finish(dump);

	ASSERT_LT(2, dump->reads);
	for (size_t i = reused; i < count; i++)
		ASSERT_NE(NULL, res_find(dump, qp[i]->qp_num));
}

TEST_F(both, dump_ends_though_rows_come_faster_than_they_are_read)
{
	struct res_reply *dump;
	unsigned int reads;
	struct pds pds;

	pds_create(&pds, self->dev, MANY);
	reads = res_dump(self->dev, RES_PD, .read_size = RES_MIN_READ)->reads;

	dump = start_slow_dump(self->dev, RES_PD);
	do {
		ASSERT_LE(dump->reads, reads + 1);
		for (size_t i = 0; i < dump->count / dump->reads + 1; i++)
			new_pd(pds.ctx);
	} while (res_read(dump));
	EXPECT_EQ(MANY, count_listed(dump, pds.first, MANY));
}

TEST_F(root, stalled_reader_blocks_neither_destroy_nor_device_removal)
{
	struct res_reply *dump;
	struct softdev dev;
	struct pds pds;

	ASSERT_EQ(0, softdev_add(&dev, variant->type, NULL));
	pds_create(&pds, &dev, MANY);
	dump = start_slow_dump(&dev, RES_PD);

	ASSERT_EQ(0, ibv_close_device(pds.ctx));
	EXPECT_EQ(0, res_count(&dev, RES_CTX));
	ASSERT_EQ(0, softdev_del_rdma(&dev));

	/* The reader learns that it did not get the whole table. */
	res_finish(dump);
	EXPECT_EQ(EINVAL, dump->err);
	EXPECT_NE(NULL, strstr(dump->extack, "device"));
}

TEST_F(rxe, abandoned_dump_holds_nothing)
{
	size_t before = res_count(self->dev, RES_PD);
	struct pds pds;

	pds_create(&pds, self->dev, MANY);
	res_free(start_slow_dump(self->dev, RES_PD));
	ASSERT_EQ(0, ibv_close_device(pds.ctx));
	EXPECT_EQ(before, res_count(self->dev, RES_PD));
}
