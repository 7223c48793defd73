/* SPDX-License-Identifier: GPL-2.0 */
/* What the workers have done, as the events tell it. */
#ifndef RESTRACK_LOAD_FOLLOW_H
#define RESTRACK_LOAD_FOLLOW_H

#include "replica.h"

struct follower {
	/* Of the workers' objects. This must be the first member. */
	struct replica replica;
	struct load *load;
	struct load_tally heard[LOAD_WORKERS];
};

void follower_start(struct follower *follower, struct load *load);

/* With the workers parked: how often the events differ from a dump and from their tallies. */
unsigned int follower_mismatches(struct follower *follower, bool quiet);

#endif
