// SPDX-License-Identifier: GPL-2.0
/*
 * A worker keeps many cm_ids and MRs, and replaces them slowly. The readers'
 * dumps then take many reads, between which the tables change.
 */
#include "load.h"

#define REPLACE_US 20000

struct pair {
	struct rdma_cm_id *id;
	struct ibv_mr *mr;
};

static struct pair new_pair(struct load_worker *worker, struct rdma_event_channel *channel,
			    struct ibv_pd *pd)
{
	const char *ip = below(2) ? worker->dev->ipv4 : worker->dev->ipv6;

	worker->tally.made[RES_MR]++;
	return (struct pair){ cm_bind(channel, ip, 0), new_mr(pd, 1) };
}

void load_hoard(struct load *load, struct load_worker *worker, unsigned int count)
{
	struct ibv_pd *pd = new_pd(new_context(worker->dev));
	struct pair *pairs = calloc(count, sizeof(*pairs));
	struct rdma_event_channel *channel = cm_channel();

	must(pairs);
	for (unsigned int i = 0; i < count; i++)
		pairs[i] = new_pair(worker, channel, pd);
	while (!load->ending) {
		struct pair *pair = &pairs[below(count)];

		must(!rdma_destroy_id(pair->id) && !ibv_dereg_mr(pair->mr));
		*pair = new_pair(worker, channel, pd);
		usleep(REPLACE_US);
	}
	worker->parked = true;
	for (;;)
		pause();
}
