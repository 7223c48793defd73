// SPDX-License-Identifier: GPL-2.0
/* The table of contexts: how long a row lasts, and what it adds up. */
#include "lib/mounts.h"
#include "lib/owned.h"
#include "lib/restrack.h"
#include "lib/window.h"

/* The kernel may keep time in ticks. */
#define CLOCK_SLACK_MS 30

struct totals {
	int64_t pd, cq, qp, mr, srq, bytes;
};

static const struct totals one_of_each = { 1, 1, 1, 1, 1, OBJECTS_MR_LEN };

static struct totals read_totals(const struct softdev *dev, uint32_t ctxn)
{
	const struct res_row *row = res_row(dev, RES_CTX, ctxn);

	return (struct totals){
		row_summary(row, RES_PD), row_summary(row, RES_CQ), row_summary(row, RES_QP),
		row_summary(row, RES_MR), row_summary(row, RES_SRQ), row_num(row, ATTR(RES_MRLEN)),
	};
}

static const char *show(struct totals totals)
{
	return format("pd %jd cq %jd qp %jd mr %jd srq %jd bytes %jd", (intmax_t)totals.pd,
		      (intmax_t)totals.cq, (intmax_t)totals.qp, (intmax_t)totals.mr,
		      (intmax_t)totals.srq, (intmax_t)totals.bytes);
}

static const char *totals(const struct softdev *dev, uint32_t ctxn)
{
	return show(read_totals(dev, ctxn));
}

TEST_F(each, row_lasts_until_the_last_fd_is_closed)
{
	struct owned owned;
	struct child child;

	owned_spawn(&child, &owned, self->dev);
	child_kill(&child);
	for (int table = 0; table < RES_VERBS_TABLES; table++)
		EXPECT_NE(NULL, res_row(self->dev, table, owned.id[table]));

	close(owned.uverbs_fd);
	for (int table = 0; table < RES_VERBS_TABLES; table++)
		EXPECT_EQ(NULL, res_row(self->dev, table, owned.id[table]));
}

TEST_F(each, mapping_alone_keeps_an_exited_row)
{
	struct child creator, holder;
	const struct res_row *row;
	uint32_t ctxn;

	if (child_fork(&creator)) {
		struct ibv_context *ctx = new_context(self->dev);

		new_cq(ctx);
		close(ctx->cmd_fd);
		close(ctx->async_fd);
		if (child_fork(&holder))
			child_park();
		child_send(&creator, &holder.pid, sizeof(holder.pid));
		_exit(0);
	}
	child_recv(&creator, &holder.pid, sizeof(holder.pid));
	child_join(&creator);

	ctxn = res_newest(self->dev, RES_CTX);
	row = res_row(self->dev, RES_CTX, ctxn);
	EXPECT_EQ(RDMA_NL_RES_OWNER_EXITED, row_num(row, ATTR(RES_OWNER)));
	EXPECT_EQ(creator.pid, row_num(row, ATTR(RES_CREATOR_PID)));

	ASSERT_EQ(0, kill(holder.pid, SIGKILL));
	EXPECT_TRUE(eventually(!res_row(self->dev, RES_CTX, ctxn)));
}

TEST_F(both, objects_name_their_context_and_pd)
{
	struct objects objs[2];

	objects_create(&objs[0], self->dev);
	objects_create(&objs[1], self->dev);
	for (int i = 0; i < 2; i++) {
		for (int table = RES_PD; table < RES_VERBS_TABLES; table++) {
			const struct res_row *row = res_row(self->dev, table, objs[i].id[table]);

			EXPECT_EQ(objs[i].id[RES_CTX], row_num(row, ATTR(RES_CTXN)))
				TH_LOG("in the %s table", res_tables[table].name);
			if (table != RES_CQ)
				EXPECT_EQ(objs[i].id[RES_PD], row_num(row, ATTR(RES_PDN)));
		}
	}
}

static int64_t age(const struct softdev *dev, uint32_t ctxn)
{
	return row_num(res_row(dev, RES_CTX, ctxn), ATTR(RES_AGE));
}

TEST_F(both, age_is_milliseconds_since_creation)
{
	int64_t before = now_ms(), after, least, seen;
	struct ibv_context *ctx = new_context(self->dev);
	uint32_t ctxn = res_newest(self->dev, RES_CTX);

	after = now_ms();
	while (nap_until(after + 5 * CLOCK_SLACK_MS))
		;
	new_pd(ctx);

	least = now_ms() - after;
	seen = age(self->dev, ctxn);
	EXPECT_GE(seen, least - CLOCK_SLACK_MS);
	EXPECT_LE(seen, (int64_t)now_ms() - before + CLOCK_SLACK_MS);
}

TEST_F(both, totals_follow_create_and_destroy)
{
	struct ibv_context *ctx;
	struct ibv_srq *srq[4];
	struct ibv_pd *pd[2];
	struct ibv_cq *cq[3];
	struct ibv_mr *mr[6];
	struct ibv_qp *qp[5];
	struct objects other;
	uint32_t ctxn;

	objects_create(&other, self->dev);
	ctx = new_context(self->dev);
	ctxn = res_newest(self->dev, RES_CTX);
	EXPECT_STREQ("pd 0 cq 0 qp 0 mr 0 srq 0 bytes 0", totals(self->dev, ctxn));

	for (size_t i = 0; i < ARRAY_SIZE(pd); i++)
		pd[i] = new_pd(ctx);
	for (size_t i = 0; i < ARRAY_SIZE(cq); i++)
		cq[i] = new_cq(ctx);
	for (size_t i = 0; i < ARRAY_SIZE(srq); i++)
		srq[i] = new_srq(pd[0]);
	for (size_t i = 0; i < ARRAY_SIZE(qp); i++)
		qp[i] = new_qp(pd[0], cq[0], NULL);
	/* These overlap, and each counts in full. */
	for (size_t i = 0; i < ARRAY_SIZE(mr); i++)
		mr[i] = new_mr(pd[0], 1001 * (i + 1));
	EXPECT_STREQ("pd 2 cq 3 qp 5 mr 6 srq 4 bytes 21021", totals(self->dev, ctxn));

	ASSERT_EQ(0, ibv_dereg_mr(mr[2]));
	ASSERT_EQ(0, ibv_destroy_qp(qp[1]));
	ASSERT_EQ(0, ibv_destroy_srq(srq[1]));
	ASSERT_EQ(0, ibv_destroy_cq(cq[1]));
	ASSERT_EQ(0, ibv_dealloc_pd(pd[1]));
	EXPECT_STREQ("pd 1 cq 2 qp 4 mr 5 srq 3 bytes 18018", totals(self->dev, ctxn));
	EXPECT_STREQ(show(one_of_each), totals(self->dev, other.id[RES_CTX]));
}

TEST_F(both, totals_ignore_refused_creates_and_destroys)
{
	struct ibv_qp_init_attr too_large = { .cap.max_send_wr = ~0U, .qp_type = IBV_QPT_RC };
	struct objects objs;

	objects_create(&objs, self->dev);
	ASSERT_EQ(0, ibv_destroy_qp(objs.qp));
	new_qp(objs.pd, objs.cq, objs.srq);
	too_large.send_cq = objs.cq;
	too_large.recv_cq = objs.cq;

	ASSERT_EQ(NULL, ibv_create_qp(objs.pd, &too_large));
	ASSERT_EQ(NULL, ibv_reg_mr(objs.pd, NULL, 4096, IBV_ACCESS_LOCAL_WRITE));
	ASSERT_EQ(EBUSY, ibv_dealloc_pd(objs.pd));
	ASSERT_EQ(EBUSY, ibv_destroy_cq(objs.cq));
	ASSERT_EQ(EBUSY, ibv_destroy_srq(objs.srq));
	EXPECT_STREQ(show(one_of_each), totals(self->dev, objs.id[RES_CTX]));
}

TEST_F(rxe, totals_keep_an_mr_that_the_driver_will_not_release)
{
	struct window window;
	struct totals before;

	window_create(&window, self->dev);
	before = read_totals(self->dev, window.ctxn);
	ASSERT_EQ(1, before.mr);
	ASSERT_EQ(WINDOW_MR_LEN, before.bytes);

	ASSERT_NE(0, ibv_dereg_mr(window.mr));
	EXPECT_STREQ(show(before), totals(self->dev, window.ctxn));

	ASSERT_EQ(0, ibv_dealloc_mw(window.mw));
	ASSERT_EQ(0, ibv_dereg_mr(window.mr));
	before.mr = 0;
	before.bytes = 0;
	EXPECT_STREQ(show(before), totals(self->dev, window.ctxn));
}

/* rxe can change an MR's PD and access, and refuses to change its length. */
TEST_F(rxe, totals_survive_rereg)
{
	const struct res_row *row;
	struct objects objs;
	struct ibv_pd *pd;

	objects_create(&objs, self->dev);
	pd = new_pd(objs.ctx);
	ASSERT_EQ(0, rereg_mr(objs.mr, IBV_REREG_MR_CHANGE_PD, pd, 0, 0));
	ASSERT_EQ(0, rereg_mr(objs.mr, IBV_REREG_MR_CHANGE_ACCESS, NULL, 0,
			      IBV_ACCESS_REMOTE_READ));
	ASSERT_EQ(EOPNOTSUPP, rereg_mr(objs.mr, IBV_REREG_MR_CHANGE_TRANSLATION, NULL,
				       2 * OBJECTS_MR_LEN, 0));
	EXPECT_STREQ("pd 2 cq 1 qp 1 mr 1 srq 1 bytes 4096", totals(self->dev, objs.id[RES_CTX]));

	row = res_row(self->dev, RES_MR, objs.id[RES_MR]);
	EXPECT_EQ(res_newest(self->dev, RES_PD), row_num(row, ATTR(RES_PDN)));
	EXPECT_EQ(objs.id[RES_CTX], row_num(row, ATTR(RES_CTXN)));

	ASSERT_EQ(0, ibv_dereg_mr(objs.mr));
	EXPECT_STREQ("pd 2 cq 1 qp 1 mr 0 srq 1 bytes 0", totals(self->dev, objs.id[RES_CTX]));
}

TEST_F(both, totals_survive_the_creators_exit)
{
	struct owned owned;
	struct child child;

	owned_spawn(&child, &owned, self->dev);
	child_kill(&child);
	EXPECT_STREQ(show(one_of_each), totals(self->dev, owned.id[RES_CTX]));
}

TEST_F(both, totals_include_what_other_processes_add)
{
	struct objects objs;
	struct child child;

	objects_create(&objs, self->dev);
	if (child_fork(&child)) {
		new_mr(new_pd(objs.ctx), 100);
		_exit(0);
	}
	child_join(&child);
	EXPECT_STREQ("pd 2 cq 1 qp 1 mr 2 srq 1 bytes 4196", totals(self->dev, objs.id[RES_CTX]));
}

static void expect_job(struct __test_metadata *_metadata, const struct softdev *dev,
		       const struct owned *owned, uid_t uid, uint64_t cgroup)
{
	const struct res_row *ctx = res_row(dev, RES_CTX, owned->id[RES_CTX]);
	const struct res_row *cm_id = res_row(dev, RES_CM_ID, owned->id[RES_CM_ID]);

	EXPECT_EQ(uid, row_num(ctx, ATTR(RES_UID)));
	EXPECT_EQ(uid, row_num(cm_id, ATTR(RES_UID)));
	EXPECT_EQ(cgroup, row_num(ctx, ATTR(RES_CGROUP_ID)));
	EXPECT_EQ(cgroup, row_num(cm_id, ATTR(RES_CGROUP_ID)));
}

TEST_F(root, uid_and_cgroup_outlast_the_process_and_the_cgroup)
{
	const char *cgroup = cgroup_new(NULL);
	uint64_t id = cgroup_id(cgroup);
	struct owned owned;
	struct child child;

	if (child_fork(&child)) {
		cgroup_enter(cgroup);
		become_user(TEST_UID, TEST_GID);
		owned_create(&owned, self->dev);
		owned_send(&child, &owned);
		child_park();
	}
	owned_recv(&child, &owned);
	expect_job(_metadata, self->dev, &owned, TEST_UID, id);

	child_kill(&child);
	ASSERT_EQ(0, rmdir(cgroup));
	expect_job(_metadata, self->dev, &owned, TEST_UID, id);

	become_user(TEST_UID, TEST_GID);
	expect_job(_metadata, self->dev, &owned, TEST_UID, id);
}

TEST_F(root, uid_and_cgroup_are_those_at_creation)
{
	const char *first = cgroup_new(NULL), *second = cgroup_new(NULL);
	struct owned owned;

	cgroup_enter(first);
	ASSERT_EQ(0, seteuid(TEST_UID));
	owned_create(&owned, self->dev);
	ASSERT_EQ(0, seteuid(0));
	cgroup_enter(second);
	expect_job(_metadata, self->dev, &owned, TEST_UID, cgroup_id(first));
}
