/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The name that a kernel user gives to a connection.
 */
#ifndef _RDMA_CORE_RESTRACK_LABEL_H_
#define _RDMA_CORE_RESTRACK_LABEL_H_

#include <linux/compiler.h>
#include <linux/stdarg.h>
#include <linux/types.h>

/* With the NUL. A longer label is truncated. */
#define RESTRACK_LABEL_SIZE 64

/*
 * A label never changes, and is shared by the cm_ids and the QP that have it.
 * Each of those has a pointer to it, or NULL. These functions take the address
 * of that pointer, and need no lock. All but the first work in any context.
 */
struct rdma_restrack_label;

__printf(2, 0)
void rdma_restrack_label_set(struct rdma_restrack_label **slot, const char *fmt, va_list args);
bool __rdma_restrack_label_copy(struct rdma_restrack_label **slot,
				struct rdma_restrack_label * const *from);
void __rdma_restrack_label_read(struct rdma_restrack_label * const *slot, char *text);

/* Make @slot share the label of @from, and return whether that has changed it. */
static inline bool rdma_restrack_label_copy(struct rdma_restrack_label **slot,
					    struct rdma_restrack_label * const *from)
{
	return READ_ONCE(*slot) != READ_ONCE(*from) && __rdma_restrack_label_copy(slot, from);
}

static inline void rdma_restrack_label_clear(struct rdma_restrack_label **slot)
{
	struct rdma_restrack_label *none = NULL;

	rdma_restrack_label_copy(slot, &none);
}

/* Copy the label to @text, which has RESTRACK_LABEL_SIZE bytes, unless there is none. */
static inline bool rdma_restrack_label_read(struct rdma_restrack_label * const *slot, char *text)
{
	if (!READ_ONCE(*slot))
		return false;

	__rdma_restrack_label_read(slot, text);
	return *text;
}

#endif /* _RDMA_CORE_RESTRACK_LABEL_H_ */
