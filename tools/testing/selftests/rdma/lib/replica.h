/* SPDX-License-Identifier: GPL-2.0 */
/* A copy of the tables, made only from the events of a listener that was there from the start. */
#ifndef RESTRACK_REPLICA_H
#define RESTRACK_REPLICA_H

#include "events.h"
#include "load.h"

struct replica {
	struct listener listener;
	/* Whose object this is, or NULL to leave it out. The row of a port has no owner. */
	void *(*owner_of)(struct replica *replica, const struct load_row *row);
	/* Gets each event that is not left out. @before is NULL for an object's first. */
	void (*heard)(struct replica *replica, void *owner, const struct event *event,
		      const struct res_row *before);
	/* A tree of the objects that exist, and how many they are */
	void *objects;
	size_t count;
};

/* Takes in the events that have come. Dies if one is lost, repeated or out of order. */
void replica_follow(struct replica *replica);

/* Does that, and counts the differences from dumps. All objects must be on @devs, or on none. */
unsigned int replica_mismatches(struct replica *replica, const struct softdev *devs, size_t count,
				bool quiet);

/* Waits for the last event of each object, and stops listening. */
void replica_close(struct replica *replica);

#endif
