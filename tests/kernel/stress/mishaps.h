/* SPDX-License-Identifier: GPL-2.0 */
/* The things that mishaps_test makes go wrong, each in a process and on a device of its own. */
#ifndef MISHAPS_H
#define MISHAPS_H

#include "lib/replica.h"

/* Below the ephemeral ports, which the load takes */
#define TAKEN_PORT 7471
#define DEAF_PORT 7472

#define ON(type) (1 << SOFTDEV_##type)

struct mishap {
	/* Of its process */
	const char *name;
	/* The drivers on which it can happen */
	unsigned int types;
	/* The kind of finding that it must give, or NULL if it must give none */
	const char *kind;
	/* Optional: a kind that it may give as well, or instead */
	const char *other_kind;
	/* Returns with its objects at rest. A healthy job goes on until *@ending. */
	void (*run)(const struct softdev *dev, const atomic_bool *ending);
	/* Its device is deleted while it is still in use. */
	bool loses_device;
};

#define MISHAPS 13
extern const struct mishap mishaps[MISHAPS];

/* Restores what a mishap may have changed of the netdev of @dev. */
void mishap_undo(const struct softdev *dev);

#endif
