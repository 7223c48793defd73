// SPDX-License-Identifier: GPL-2.0
/*
 * Creates, destroys and partial reads in a random order, against a model:
 * a dump lists once each object that lived from its start to its end, may list
 * once one that lived for part of that time, and lists nothing else.
 *
 * Set RESTRACK_SEED to try another order.
 */
#include <limits.h>

#include "lib/restrack.h"

#define STEPS 240
#define READERS 3
#define ALIVE UINT_MAX

/* A cm_id is known by its port, which is never used again. */
#define FIRST_PORT 20000

/* Times are step numbers. */
struct object {
	void *handle;
	uint32_t key;
	unsigned int born, died;
};

struct reader {
	struct res_reply *dump;
	unsigned int start;
};

struct model {
	const struct softdev *dev;
	enum res_table table;
	unsigned int seed, now;
	struct objects parents;
	struct rdma_event_channel *channel;
	uint32_t last_key;
	struct object *objects;
	size_t count, alive;
	struct reader readers[READERS];
	unsigned int checked, overlapped;
};

static unsigned int roll(struct model *model, unsigned int sides)
{
	return (rand_r(&model->seed) >> 8) % sides;
}

static void *create_handle(struct model *model)
{
	struct objects *parents = &model->parents;

	switch (model->table) {
	case RES_CTX:
		return ibv_open_device(parents->ctx->device);
	case RES_PD:
		return new_pd(parents->ctx);
	case RES_CQ:
		return new_cq(parents->ctx);
	case RES_QP:
		return new_qp(parents->pd, parents->cq, NULL);
	case RES_MR:
		return new_mr(parents->pd, 64);
	case RES_SRQ:
		return new_srq(parents->pd);
	default:
		return cm_bind(model->channel, model->dev->ipv4, model->last_key);
	}
}

static int destroy_handle(struct model *model, void *handle)
{
	switch (model->table) {
	case RES_CTX:
		return ibv_close_device(handle);
	case RES_PD:
		return ibv_dealloc_pd(handle);
	case RES_CQ:
		return ibv_destroy_cq(handle);
	case RES_QP:
		return ibv_destroy_qp(handle);
	case RES_MR:
		return ibv_dereg_mr(handle);
	case RES_SRQ:
		return ibv_destroy_srq(handle);
	default:
		return rdma_destroy_id(handle);
	}
}

static uint32_t row_key(const struct model *model, const struct res_row *row)
{
	if (model->table == RES_CM_ID)
		return cm_addr_port(row_addr(row, ATTR(RES_SRC_ADDR)));
	return row_num(row, res_tables[model->table].id);
}

static void remember(struct model *model, void *handle, uint32_t key)
{
	model->objects = reallocarray(model->objects, model->count + 1, sizeof(struct object));
	must(model->objects);
	model->objects[model->count++] = (struct object){ handle, key, model->now, ALIVE };
}

static void create(struct model *model)
{
	uint32_t key = ++model->last_key;
	void *handle = create_handle(model);

	must(handle);
	remember(model, handle, model->table == RES_QP ? ((struct ibv_qp *)handle)->qp_num : key);
	model->alive++;
}

static void destroy(struct model *model)
{
	struct object *object;

	do {
		object = &model->objects[roll(model, model->count)];
	} while (!object->handle);
	must(!destroy_handle(model, object->handle));
	object->handle = NULL;
	object->died = model->now;
	model->alive--;
}

static void check(struct model *model, const struct reader *reader)
{
	const struct res_reply *dump = reader->dump;
	const char *table = res_tables[model->table].name;
	bool *listed = calloc(model->count, sizeof(*listed));
	bool changed = false;

	must(listed && !dump->err && !dump->interrupted_messages);
	for (size_t row = 0; row < dump->count; row++) {
		uint32_t key = row_key(model, &dump->rows[row]);
		size_t i = 0;

		/* Of several objects that had this key, the first stands for all. */
		while (i < model->count &&
		       (model->objects[i].key != key || model->objects[i].died < reader->start))
			i++;
		if (i == model->count)
			die("step %u: %s %u is listed and did not exist", model->now, table, key);
		if (listed[i])
			die("step %u: %s %u is listed twice", model->now, table, key);
		listed[i] = true;
	}

	for (size_t i = 0; i < model->count; i++) {
		const struct object *object = &model->objects[i];

		if (object->born < reader->start && object->died == ALIVE && !listed[i])
			die("step %u: %s %u is missing", model->now, table, object->key);
		changed |= object->died != ALIVE && object->died > reader->start;
	}
	free(listed);
	model->checked++;
	model->overlapped += changed && dump->reads > 2;
}

static void read_some(struct model *model, struct reader *reader)
{
	if (!reader->dump) {
		size_t size = RES_MIN_READ + (roll(model, 3) ? 0 : roll(model, RES_MIN_READ));

		reader->start = model->now;
		reader->dump = res_start(RES_QUERY(model->dev, model->table, .read_size = size));
	} else if (!res_read(reader->dump)) {
		check(model, reader);
		res_free(reader->dump);
		reader->dump = NULL;
	}
}

/* Fills the table until a dump of it takes three messages. Returns the count. */
static size_t populate(struct model *model)
{
	struct res_reply *dump;

	objects_create(&model->parents, model->dev);
	allow_many_queues(model->parents.ctx);
	model->channel = cm_channel();

	/* What is there already stays to the end. */
	dump = res_dump(model->dev, model->table);
	for (size_t i = 0; i < dump->count; i++)
		remember(model, NULL, row_key(model, &dump->rows[i]));
	model->last_key = model->table == RES_CM_ID ? FIRST_PORT :
						      res_newest(model->dev, model->table);

	create(model);
	dump = res_dump(model->dev, model->table);
	while (model->alive * dump->rows[dump->count - 1].len < 5 * RES_MIN_READ / 2)
		create(model);
	return model->alive;
}

static void run_model(struct __test_metadata *_metadata, const struct softdev *dev,
		      enum res_table table)
{
	struct model model = { dev, table, test_seed(1 + table + 100 * dev->type + geteuid()) };
	size_t size = populate(&model);

	for (model.now = 1; model.now <= STEPS; model.now++) {
		if (roll(&model, 2))
			read_some(&model, &model.readers[roll(&model, READERS)]);
		else if (model.alive + roll(&model, 9) > size + 4)
			destroy(&model);
		else
			create(&model);
	}

	EXPECT_LT(0, model.overlapped)
		TH_LOG("none of %u dumps was long enough to prove anything", model.checked);
	EXPECT_EQ(res_count(dev, table), res_summary(dev, table));
}

TEST_F(both, ctx_dumps_match_the_model)
{
	run_model(_metadata, self->dev, RES_CTX);
}

TEST_F(both, pd_dumps_match_the_model)
{
	run_model(_metadata, self->dev, RES_PD);
}

TEST_F(both, cq_dumps_match_the_model)
{
	run_model(_metadata, self->dev, RES_CQ);
}

TEST_F(both, qp_dumps_match_the_model)
{
	run_model(_metadata, self->dev, RES_QP);
}

TEST_F(both, mr_dumps_match_the_model)
{
	run_model(_metadata, self->dev, RES_MR);
}

TEST_F(both, srq_dumps_match_the_model)
{
	run_model(_metadata, self->dev, RES_SRQ);
}

TEST_F(both, cm_id_dumps_match_the_model)
{
	run_model(_metadata, self->dev, RES_CM_ID);
}
