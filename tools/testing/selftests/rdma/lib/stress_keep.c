// SPDX-License-Identifier: GPL-2.0
/* A keeper replaces objects at random, and publishes which ones exist. */
#include <errno.h>
#include <unistd.h>

#include "cm.h"
#include "objects.h"
#include "stress.h"

#define MR_LEN 4096

struct keeper {
	const struct softdev *dev;
	struct stress_slot *slots;
	struct ibv_context *ctx;
	struct ibv_pd *pds[2];
	struct ibv_cq *cq;
	struct ibv_srq *srq;
	struct rdma_event_channel *channel;
	uint32_t ctxn;
	size_t count[RES_OBJECT_TABLES];
	void *objects[STRESS_SLOTS];
};

/* Short rows are the most, so that their tables take several reads too. */
enum res_table stress_slot_table(unsigned int slot)
{
	static const enum res_table tables[] = {
		RES_PD, RES_PD, RES_PD, RES_PD, RES_PD, RES_PD, RES_PD, RES_MR,
		RES_MR, RES_MR, RES_QP, RES_QP, RES_CM_ID, RES_CM_ID, RES_CQ, RES_SRQ,
	};

	return tables[slot % ARRAY_SIZE(tables)];
}

static void *create(struct keeper *keeper, enum res_table table)
{
	keeper->count[table]++;
	switch (table) {
	case RES_PD:
		return new_pd(keeper->ctx);
	case RES_CQ:
		return new_cq(keeper->ctx);
	case RES_QP:
		return new_qp(keeper->pds[0], keeper->cq, below(2) ? keeper->srq : NULL);
	case RES_MR:
		return new_mr(keeper->pds[0], MR_LEN);
	case RES_SRQ:
		return new_srq(keeper->pds[0]);
	default:
		return cm_bind(keeper->channel, keeper->dev->ipv4, 0);
	}
}

static int destroy(struct keeper *keeper, enum res_table table, void *object)
{
	keeper->count[table]--;
	switch (table) {
	case RES_PD:
		return ibv_dealloc_pd(object);
	case RES_CQ:
		return ibv_destroy_cq(object);
	case RES_QP:
		return ibv_destroy_qp(object);
	case RES_MR:
		return ibv_dereg_mr(object);
	case RES_SRQ:
		return ibv_destroy_srq(object);
	default:
		return rdma_destroy_id(object);
	}
}

static struct res_reply *own_rows(const struct keeper *keeper, enum res_table table)
{
	struct res_arg filter = table == RES_CM_ID ? BY_PID(getpid()) : BY_CTXN(keeper->ctxn);
	struct res_reply *reply = res_dump(keeper->dev, table, .args = { filter });

	if (reply->err || reply->count != keeper->count[table])
		die("%zu of our %zu %s rows are listed, error %d", reply->count,
		    keeper->count[table], res_tables[table].name, reply->err);
	return reply;
}

/* Fills the empty slots of @table and replaces some others. Returns how many. */
static size_t replace(struct keeper *keeper, enum res_table table)
{
	unsigned int changed[STRESS_SLOTS];
	struct res_reply *reply;
	size_t count = 0;

	for (unsigned int slot = 0; slot < STRESS_SLOTS; slot++) {
		if (stress_slot_table(slot) != table || (keeper->objects[slot] && below(8)))
			continue;
		keeper->slots[slot].seq |= 1;
		if (keeper->objects[slot])
			must(!destroy(keeper, table, keeper->objects[slot]));
		keeper->objects[slot] = create(keeper, table);
		changed[count++] = slot;
	}

	/* Ids only grow, so the new objects are the last rows. */
	reply = own_rows(keeper, table);
	for (size_t i = 0; i < count; i++) {
		const struct res_row *row = &reply->rows[reply->count - count + i];
		struct stress_slot *slot = &keeper->slots[changed[i]];
		struct ibv_qp *qp = keeper->objects[changed[i]];

		slot->id = table == RES_QP ? qp->qp_num : row_num(row, res_tables[table].id);
		slot->seq++;
	}
	res_free(reply);
	return count;
}

/* The slots stay as they are: a reader must go on finding these MRs. */
static size_t reregister(struct keeper *keeper)
{
	size_t count = 0;

	for (unsigned int slot = 0; slot < STRESS_SLOTS; slot++) {
		if (stress_slot_table(slot) != RES_MR || below(4))
			continue;
		must(!rereg_mr(keeper->objects[slot], IBV_REREG_MR_CHANGE_PD,
			       keeper->pds[below(2)], 0, 0));
		count++;
	}
	return count;
}

static void check_totals(const struct keeper *keeper)
{
	struct res_reply *reply = res_lookup(keeper->dev, RES_CTX, keeper->ctxn);

	for (int table = RES_PD; table < RES_VERBS_TABLES; table++)
		must(row_summary(reply->rows, table) == (int64_t)keeper->count[table]);
	must(row_num(reply->rows, ATTR(RES_MRLEN)) == (int64_t)keeper->count[RES_MR] * MR_LEN);
	res_free(reply);
}

void stress_keep(struct stress *stress, const struct softdev *dev)
{
	struct keeper keeper = { .dev = dev, .slots = stress->slots[dev->type] };
	atomic_ulong *done = stress->done[dev->type];

	keeper.ctx = new_context(dev);
	keeper.ctxn = row_num(res_dump(dev, RES_CTX, .args = { BY_PID(getpid()) })->rows,
			      ATTR(RES_CTXN));
	keeper.channel = cm_channel();
	keeper.pds[0] = create(&keeper, RES_PD);
	keeper.pds[1] = create(&keeper, RES_PD);
	keeper.cq = allow_many_queues(keeper.ctx);
	keeper.count[RES_CQ]++;
	keeper.srq = create(&keeper, RES_SRQ);
	for (int table = RES_PD; table < RES_OBJECT_TABLES; table++)
		replace(&keeper, table);

	for (;;) {
		enum res_table table = RES_PD + below(RES_OBJECT_TABLES - RES_PD);

		done[STRESS_REPLACE] += replace(&keeper, table);
		/* siw cannot. */
		if (dev->type == SOFTDEV_RXE)
			done[STRESS_REREG] += reregister(&keeper);
		must(ibv_dealloc_pd(keeper.pds[0]) == EBUSY);
		check_totals(&keeper);
	}
}
