// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Walking a table while it changes. Entries are not freed through RCU, so they
 * are looked at under the table's lock, a few at a time.
 */

#include <linux/sched.h>
#include <linux/wait.h>
#include <rdma/ib_verbs.h>

#include "restrack.h"
#include "restrack_walk.h"

/* Entries to pass over before the lock is dropped */
#define WALK_BATCH 64

/* The wait that is left for each destroy after a stuck one used up the rest */
#define WALK_MIN_PATIENCE (HZ / 100 + 1)

static bool id_is_reserved(struct rdma_restrack_root *rt, u32 id)
{
	XA_STATE(xas, &rt->xa, id);
	void *entry;

	xa_lock(&rt->xa);
	entry = xas_load(&xas);
	xa_unlock(&rt->xa);
	return xa_is_zero(entry);
}

/*
 * The index of an object in mid-destroy or mid-rereg is only reserved, and the
 * object may be back in a moment. Stay there until it is, or until it is gone.
 */
static void walk_wait(struct rdma_restrack_walk *walk)
{
	struct rdma_restrack_root *rt = walk->rt;
	long left;

	left = wait_event_killable_timeout(rt->settled,
					   !id_is_reserved(rt, walk->next),
					   walk->patience);
	walk->patience = max_t(long, left, WALK_MIN_PATIENCE);
	if (left <= 0)
		walk->next++;
}

/*
 * Return: a referenced entry, XA_ZERO_ENTRY if walk->next is to be waited for,
 * or NULL at the end of the batch. Hold the table's lock.
 */
static struct rdma_restrack_entry *walk_batch(struct rdma_restrack_walk *walk)
{
	XA_STATE(xas, &walk->rt->xa, walk->next);
	struct rdma_restrack_entry *res;
	int budget = WALK_BATCH;

	xas_for_each(&xas, res, walk->last) {
		walk->next = xas.xa_index;
		if (xa_is_zero(res) && walk->patience)
			return res;

		walk->next++;
		if (!xa_is_zero(res) && walk->match(res, walk->arg) &&
		    rdma_restrack_get(res))
			return res;
		if (!--budget)
			return NULL;
	}
	walk->next = (u64)walk->last + 1;
	return NULL;
}

/**
 * rdma_restrack_walk_next() - take the next matching entry
 * @walk: the walk to advance
 *
 * Context: Process context. May sleep.
 * Return: the entry, for rdma_restrack_put(), or NULL at the end.
 */
struct rdma_restrack_entry *
rdma_restrack_walk_next(struct rdma_restrack_walk *walk)
{
	while (walk->next <= walk->last) {
		struct rdma_restrack_entry *res;

		xa_lock(&walk->rt->xa);
		res = walk_batch(walk);
		xa_unlock(&walk->rt->xa);

		if (xa_is_zero(res))
			walk_wait(walk);
		else if (res)
			return res;
		cond_resched();
	}
	return NULL;
}

/**
 * rdma_restrack_last_id() - find the highest id that is in use or reserved
 * @rt: the table
 *
 * Ids are handed out cyclically, so a slow walk that did not stop here could
 * be kept going by new objects.
 *
 * Return: that id, or 0 if the table is empty.
 */
u32 rdma_restrack_last_id(struct rdma_restrack_root *rt)
{
	XA_STATE(xas, &rt->xa, 0);
	u32 last = 0, bit;

	/* An XArray cannot be searched backwards: settle one bit at a time */
	xa_lock(&rt->xa);
	for (bit = BIT(31); bit; bit >>= 1) {
		xas_set(&xas, last | bit);
		if (xas_find(&xas, U32_MAX))
			last |= bit;
	}
	xa_unlock(&rt->xa);
	return last;
}
