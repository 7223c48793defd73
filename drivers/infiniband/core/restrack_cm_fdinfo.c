// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The line that a cm_id has in /proc/PID/fdinfo of its rdma_cm file.
 */

#include <linux/seq_file.h>
#include <rdma/rdma_cm.h>

#include "core_priv.h"
#include "cma_priv.h"

/**
 * rdma_restrack_cm_show_fdinfo() - describe a cm_id, if it still exists
 * @m: the fdinfo file
 * @idn: the number of the cm_id
 */
void rdma_restrack_cm_show_fdinfo(struct seq_file *m, u32 idn)
{
	struct rdma_restrack_entry *res;
	struct ib_device *dev;

	guard(spinlock)(&rdma_restrack_cm_ids.xa.xa_lock);
	res = xa_load(&rdma_restrack_cm_ids.xa, idn);
	if (!res)
		return;

	seq_printf(m, "rdma-cm-idn:\t%u", idn);
	dev = rdma_restrack_cm_device(container_of(res, struct rdma_id_private,
						   res));
	if (dev) {
		seq_puts(m, " dev ");
		seq_escape(m, dev->name, " \t\n\\");
	}
	seq_putc(m, '\n');
}
EXPORT_SYMBOL(rdma_restrack_cm_show_fdinfo);
