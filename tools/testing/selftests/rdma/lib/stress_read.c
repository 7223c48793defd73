// SPDX-License-Identifier: GPL-2.0
/* A reader holds dumps, lookups and the summary against what the keeper has published. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "stress.h"

struct snapshot {
	const struct stress *stress;
	const struct stress_slot *slots;
	enum res_table table;
	unsigned int seq[STRESS_SLOTS];
	uint32_t id[STRESS_SLOTS];
};

static void take_snapshot(struct snapshot *snap)
{
	for (unsigned int slot = 0; slot < STRESS_SLOTS; slot++) {
		snap->seq[slot] = snap->slots[slot].seq;
		snap->id[slot] = snap->slots[slot].id;
	}
}

/* Whether the slot's object has existed all the time since the snapshot. */
static bool has_lived(const struct snapshot *snap, unsigned int slot)
{
	unsigned int seq = snap->seq[slot];

	return stress_slot_table(slot) == snap->table && seq && !(seq & 1) &&
	       seq == snap->slots[slot].seq && !snap->stress->ending;
}

static void check_error(const struct snapshot *snap, const struct res_reply *reply)
{
	if (reply->err && !snap->stress->ending)
		die("%s: %s %s", res_tables[reply->query.table].name, strerror(reply->err),
		    reply->extack);
}

/* Returns the number of rows that had to be there. */
static unsigned int check_dump(const struct snapshot *snap, const struct softdev *dev)
{
	static const size_t sizes[] = { 1, 1, 2, 8 };
	const struct res_table_info *info = &res_tables[snap->table];
	size_t size = sizes[below(ARRAY_SIZE(sizes))] * getpagesize();
	bool no_device = snap->table == RES_CM_ID && below(2);
	struct res_reply *reply;
	unsigned int verified = 0;

	reply = res_start(RES_QUERY(no_device ? NULL : dev, snap->table, .read_size = size,
				    .old_tool = !below(4)));
	/* Let the others change the table between two reads. */
	while (res_read(reply))
		usleep(below(20000));
	check_error(snap, reply);

	/* QP1 is out of order, as it is filed under its port. */
	for (size_t i = 1; i < reply->count; i++) {
		int64_t id = row_num(&reply->rows[i], info->id);

		if (id <= row_num(&reply->rows[i - 1], info->id) &&
		    (snap->table != RES_QP || id > 1))
			die("%s %u is repeated or out of order", info->name, (uint32_t)id);
	}
	for (unsigned int slot = 0; slot < STRESS_SLOTS; slot++) {
		if (!has_lived(snap, slot))
			continue;
		if (!res_find(reply, snap->id[slot]))
			die("%s %u lived through a dump that lacks it", info->name, snap->id[slot]);
		verified++;
	}
	res_free(reply);
	return verified;
}

static unsigned int check_lookups(const struct snapshot *snap, const struct softdev *dev)
{
	unsigned int count = 0;

	for (unsigned int slot = 0; slot < STRESS_SLOTS; slot++) {
		/* The ids just above a keeper's are those of the short-lived objects. */
		unsigned int offset = below(2) * below(8);
		struct res_reply *reply;

		if (stress_slot_table(slot) != snap->table || below(8))
			continue;
		reply = res_lookup(dev, snap->table, snap->id[slot] + offset);
		if (reply->err != ENOENT || (!offset && has_lived(snap, slot)))
			check_error(snap, reply);
		res_free(reply);
		count++;
	}
	return count;
}

static void check_summary(const struct snapshot *snap, const struct softdev *dev)
{
	struct res_reply *reply = res_lookup(dev, RES_SUMMARY, 0);
	int64_t lived = 0;

	check_error(snap, reply);
	for (unsigned int slot = 0; slot < STRESS_SLOTS; slot++)
		lived += has_lived(snap, slot);
	if (!reply->err && !snap->stress->ending) {
		int64_t count = row_summary(reply->rows, snap->table);

		/* The other workers hold a few objects each. */
		must(count >= lived && count < 2 * STRESS_SLOTS);
	}
	res_free(reply);
}

/* Returns the number of RDMA fds that were read. */
static unsigned int read_fdinfo(pid_t pid)
{
	unsigned int count = 0;

	for (int number = 3; number < 24; number++) {
		char path[64], text[4096] = {};
		int fd;

		sprintf(path, "/proc/%d/fdinfo/%d", pid, number);
		fd = open(path, O_RDONLY);
		if (fd < 0)
			continue;
		count += read(fd, text, sizeof(text) - 1) > 0 && strstr(text, "\nrdma-");
		close(fd);
	}
	return count;
}

void stress_read(struct stress *stress, const struct softdev *dev)
{
	struct snapshot snap = { .stress = stress, .slots = stress->slots[dev->type] };
	atomic_ulong *done = stress->done[dev->type];

	for (;;) {
		snap.table = below(3) ? below(RES_OBJECT_TABLES) : RES_CM_ID;
		take_snapshot(&snap);
		done[STRESS_VERIFIED] += check_dump(&snap, dev);
		done[STRESS_DUMP]++;
		done[STRESS_LOOKUP] += check_lookups(&snap, dev);
		check_summary(&snap, dev);
		done[STRESS_SUMMARY]++;
		done[STRESS_FDINFO] += read_fdinfo(stress->workers[below(STRESS_WORKERS)]);
	}
}
