// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The line that a cm_id has in /proc/PID/fdinfo of its rdma_cm file.
 */

#include <linux/seq_file.h>
#include <rdma/rdma_cm.h>

#include "core_priv.h"
#include "cma_priv.h"

static void show_id(struct seq_file *m, struct rdma_id_private *id_priv)
{
	struct ib_device *dev = rdma_restrack_cm_device(id_priv);

	seq_printf(m, "rdma-cm-idn:\t%u", id_priv->res.id);
	if (dev) {
		seq_puts(m, " dev ");
		seq_escape(m, dev->name, " \t\n\\");
	}
	seq_putc(m, '\n');
}

/**
 * rdma_restrack_cm_show_fdinfo() - describe a cm_id, if it still exists
 * @m: the fdinfo file
 * @idn: the number of the cm_id
 */
void rdma_restrack_cm_show_fdinfo(struct seq_file *m, u32 idn)
{
	struct xarray *xa = &rdma_restrack_cm_ids.xa;
	struct rdma_restrack_entry *res;

	xa_lock(xa);
	res = xa_load(xa, idn);
	if (res)
		show_id(m, container_of(res, struct rdma_id_private, res));
	xa_unlock(xa);
}
EXPORT_SYMBOL(rdma_restrack_cm_show_fdinfo);
