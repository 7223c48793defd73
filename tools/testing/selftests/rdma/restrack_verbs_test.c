// SPDX-License-Identifier: GPL-2.0
/* Live verbs objects stay listed through failed destroys and races, with clean rows. */
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>

#include "lib/restrack.h"
#include "lib/window.h"

#define RACE_ROUNDS 80

/* A thread that repeats one step until it is told to stop. */
struct racer {
	void (*step)(void *arg);
	void *arg;
	atomic_uint steps;
	atomic_bool stop;
	pthread_t thread;
};

static void *race(void *data)
{
	struct racer *racer = data;

	while (!racer->stop) {
		racer->step(racer->arg);
		racer->steps++;
	}
	return NULL;
}

/* Returns how many dumps, lookups and summaries missed the MR while @step ran. */
static unsigned int misses_during(const struct softdev *dev, uint32_t mrn, void (*step)(void *),
				  void *arg)
{
	int64_t mrs = res_summary(dev, RES_MR);
	struct racer racer = { step, arg };
	unsigned int misses = 0;

	must(!pthread_create(&racer.thread, NULL, race, &racer));
	for (int round = 0; round < RACE_ROUNDS || racer.steps < RACE_ROUNDS; round++) {
		struct res_reply *lookup = res_lookup(dev, RES_MR, mrn);
		struct res_reply *dump = res_dump(dev, RES_MR);

		misses += !!lookup->err + !res_find(dump, mrn) + (res_summary(dev, RES_MR) != mrs);
		res_free(lookup);
		res_free(dump);
	}
	racer.stop = true;
	must(!pthread_join(racer.thread, NULL));
	return misses;
}

TEST_F(rxe, mr_stays_listed_after_a_failed_dereg)
{
	const struct res_row *row;
	struct window window;

	window_create(&window, self->dev);
	ASSERT_EQ(EINVAL, ibv_dereg_mr(window.mr));

	row = res_row(self->dev, RES_MR, window.mrn);
	ASSERT_NE(NULL, row);
	EXPECT_EQ(getpid(), row_num(row, ATTR(RES_PID)));
	EXPECT_EQ(WINDOW_MR_LEN, row_num(row, ATTR(RES_MRLEN)));
	EXPECT_EQ(0, res_lookup(self->dev, RES_MR, window.mrn)->err);
	EXPECT_EQ(1, res_summary(self->dev, RES_MR));

	ASSERT_EQ(0, ibv_dealloc_mw(window.mw));
	ASSERT_EQ(0, ibv_dereg_mr(window.mr));
	EXPECT_EQ(0, res_count(self->dev, RES_MR));
	EXPECT_EQ(0, res_summary(self->dev, RES_MR));
}

static void fail_to_dereg(void *mr)
{
	must(ibv_dereg_mr(mr) == EINVAL);
}

TEST_F(once, failing_deregs_never_hide_an_mr)
{
	struct window window;

	window_create(&window, self->dev);
	EXPECT_EQ(0, misses_during(self->dev, window.mrn, fail_to_dereg, window.mr));
}

/* The old PD is freed at once, so a reader that still follows it is caught by KASAN. */
static void move_to_a_new_pd(void *data)
{
	struct ibv_mr *mr = data;
	struct ibv_pd *old = mr->pd, *pd = new_pd(mr->context);

	must(!rereg_mr(mr, IBV_REREG_MR_CHANGE_PD, pd, 0, 0));
	must(!ibv_dealloc_pd(old));
}

TEST_F(once, rereg_never_hides_an_mr)
{
	struct ibv_mr *mr = new_mr(new_pd(new_context(self->dev)), 64);
	uint32_t mrn = res_newest(self->dev, RES_MR);

	EXPECT_EQ(0, misses_during(self->dev, mrn, move_to_a_new_pd, mr));
}

#define CHURN_THREADS 4
#define CHURN_ROUNDS 150

struct churn {
	const struct softdev *dev;
	atomic_uint lost;
};

/* Not res_find(), which would fail this test for the faults of the dump. */
static bool is_listed(const struct softdev *dev, const struct ibv_qp *qp)
{
	struct res_reply *dump = res_dump(dev, RES_QP);
	bool listed = false;

	for (size_t i = 0; i < dump->count; i++)
		listed |= row_num(&dump->rows[i], ATTR(RES_LQPN)) == qp->qp_num;
	res_free(dump);
	return listed;
}

static void *churn_qps(void *data)
{
	struct churn *churn = data;
	struct ibv_context *ctx = new_context(churn->dev);
	struct ibv_cq *cq = allow_many_queues(ctx);
	struct ibv_pd *pd = new_pd(ctx);

	for (int round = 0; round < CHURN_ROUNDS; round++) {
		struct ibv_qp *qp = new_qp(pd, cq, NULL);

		churn->lost += !is_listed(churn->dev, qp);
		must(!ibv_destroy_qp(qp));
	}
	return NULL;
}

/* siw frees a QP's number, and hands it out again, before the destroy has ended. */
TEST_F(once, siw_qp_that_reuses_a_number_is_listed)
{
	struct churn churn = { test_device(SOFTDEV_SIW) };
	pthread_t threads[CHURN_THREADS];

	for (int i = 0; i < CHURN_THREADS; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, churn_qps, &churn));
	for (int i = 0; i < CHURN_THREADS; i++)
		ASSERT_EQ(0, pthread_join(threads[i], NULL));

	EXPECT_EQ(0, (unsigned int)churn.lost);
	EXPECT_EQ(0, res_count(churn.dev, RES_QP));
	EXPECT_EQ(0, res_summary(churn.dev, RES_QP));
}

/*
 * siw sets none of the fields below. Stale stack shows only on a kernel that
 * does not clear its stack, as with CONFIG_INIT_STACK_ALL_PATTERN.
 */
TEST_F(siw, context_has_room_for_many_small_queues)
{
	struct ibv_context *ctx = new_context(self->dev);
	struct ibv_pd *pd = new_pd(ctx);

	for (int i = 0; i < 200; i++)
		ASSERT_NE(NULL, ibv_create_cq(ctx, 1, NULL, NULL, 0));
	EXPECT_NE(NULL, new_qp(pd, new_cq(ctx), NULL));
}

TEST_F(siw, qp_row_has_no_uninitialised_fields)
{
	struct objects objs;
	const struct res_row *row;

	objects_create(&objs, self->dev);
	row = res_row(self->dev, RES_QP, objs.id[RES_QP]);
	EXPECT_EQ(0, row_num(row, ATTR(RES_RQPN)));
	EXPECT_EQ(0, row_num(row, ATTR(RES_RQ_PSN)));
	EXPECT_EQ(0, row_num(row, ATTR(RES_SQ_PSN)));
	EXPECT_EQ(0, row_num(row, ATTR(RES_PATH_MIG_STATE)));
}

static uint32_t unset_fields(const struct ibv_qp_attr *attr)
{
	return attr->path_mig_state | attr->qkey | attr->rq_psn | attr->sq_psn |
	       attr->dest_qp_num | attr->pkey_index | attr->alt_pkey_index | attr->sq_draining |
	       attr->min_rnr_timer | attr->timeout | attr->retry_cnt | attr->rnr_retry |
	       attr->alt_port_num | attr->alt_timeout | attr->ah_attr.sl |
	       attr->ah_attr.static_rate | attr->alt_ah_attr.sl | attr->alt_ah_attr.static_rate;
}

/* Leaves junk in the pages that new slabs are made from. */
static void dirty_free_pages(void)
{
	static char junk[1024 * 1024];
	int fds[16][2];

	memset(junk, 0xa5, sizeof(junk));
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++) {
		must(!pipe2(fds[i], O_NONBLOCK));
		fcntl(fds[i][1], F_SETPIPE_SZ, sizeof(junk));
		must(write(fds[i][1], junk, sizeof(junk)) > 0);
	}
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++) {
		close(fds[i][0]);
		close(fds[i][1]);
	}
}

/*
 * A query of the rxe QP frees memory with its numbers in it, for the siw query
 * to reuse. KASAN holds freed memory back, and there new slabs are used instead.
 */
TEST_F(siw, qp_query_returns_no_uninitialised_fields)
{
	struct ibv_qp_init_attr init;
	struct ibv_qp_attr attr;
	struct objects objs;
	struct cm_pair pair;

	objects_create(&objs, self->dev);
	cm_pair_establish(&pair, test_device(SOFTDEV_RXE));
	for (int round = 0; round < 900; round++) {
		if (round % 300 == 0)
			dirty_free_pages();
		ASSERT_EQ(0, ibv_query_qp(pair.client->qp, &attr, IBV_QP_STATE, &init));
		ASSERT_NE(0, unset_fields(&attr));
		ASSERT_EQ(0, ibv_query_qp(objs.qp, &attr, IBV_QP_STATE, &init));
		ASSERT_EQ(0, unset_fields(&attr));
	}
}
