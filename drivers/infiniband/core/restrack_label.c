// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Storing and sharing the labels of connections.
 */

#include <linux/cleanup.h>
#include <linux/slab.h>
#include <linux/spinlock.h>
#include <linux/string.h>

#include "restrack_label.h"

struct rdma_restrack_label {
	unsigned int users;
	char text[RESTRACK_LABEL_SIZE];
};

/*
 * Protects every pointer to a label, and the counts of users. No other lock is
 * taken under this one, so labels fit anywhere in the order of locks.
 */
static DEFINE_SPINLOCK(label_lock);

/* Return the old label if it is to be freed. */
static struct rdma_restrack_label *replace(struct rdma_restrack_label **slot,
					   struct rdma_restrack_label *label)
{
	struct rdma_restrack_label *old = *slot;

	if (label)
		label->users++;
	WRITE_ONCE(*slot, label);
	return old && !--old->users ? old : NULL;
}

/* May sleep. If there is no memory, @slot is left with no label. */
void rdma_restrack_label_set(struct rdma_restrack_label **slot, const char *fmt, va_list args)
{
	/* NFS reconnects on behalf of writeback, which reclaim must not wait for */
	struct rdma_restrack_label *old, *label = kzalloc_obj(*label, GFP_NOIO);

	if (label)
		vsnprintf(label->text, sizeof(label->text), fmt, args);
	scoped_guard(spinlock_irqsave, &label_lock)
		old = replace(slot, label);
	kfree(old);
}

bool __rdma_restrack_label_copy(struct rdma_restrack_label **slot,
				struct rdma_restrack_label * const *from)
{
	struct rdma_restrack_label *old;

	scoped_guard(spinlock_irqsave, &label_lock)
		old = replace(slot, *from);
	kfree(old);
	return true;
}

void __rdma_restrack_label_read(struct rdma_restrack_label * const *slot, char *text)
{
	scoped_guard(spinlock_irqsave, &label_lock)
		strscpy(text, *slot ? (*slot)->text : "", RESTRACK_LABEL_SIZE);
}
