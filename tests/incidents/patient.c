// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into a perftest client, this makes rdma_connect() wait until TCP
 * has a listener on perftest's port, or until the command $LISTENS succeeds.
 *
 * With -R, the server listens anew at the moment when the client connects. A
 * client that comes first is refused, and then crashes: it tries again with the
 * cm_ids that it has just destroyed.
 */
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>
#include <rdma/rdma_cma.h>

int rdma_connect(struct rdma_cm_id *id, struct rdma_conn_param *param)
{
	typeof(rdma_connect) *real = dlsym(RTLD_NEXT, "rdma_connect");

	while (system(getenv("LISTENS") ?: "ss -Hltn 'sport = 18515' | grep -q ."))
		usleep(10000);
	return real(id, param);
}
