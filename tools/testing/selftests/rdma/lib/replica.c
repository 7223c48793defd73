// SPDX-License-Identifier: GPL-2.0
#include <search.h>
#include <string.h>

#include "replica.h"

struct object {
	struct {
		int64_t table, dev, id;
	} key;
	void *owner;
	/* Of its last event */
	struct res_row row;
};

static int by_key(const void *a, const void *b)
{
	const struct object *x = a, *y = b;

	return memcmp(&x->key, &y->key, sizeof(x->key));
}

static struct object named(enum res_table table, const struct load_row *row)
{
	return (struct object){ { table, table == RES_CM_ID ? ABSENT : row->dev, row->id } };
}

static struct object *find(const struct replica *replica, const struct object *name)
{
	struct object **found = tfind(name, &replica->objects, by_key);

	return found ? *found : NULL;
}

static void free_row(struct res_row row)
{
	if (row.attrs)
		free((char *)row.attrs - NLMSG_HDRLEN);
}

/* Returns the row that is no longer needed. */
static struct res_row take_event(struct replica *replica, const struct event *event)
{
	struct load_row row = load_row(event->table, &event->row);
	struct object name = named(event->table, &row), *object = find(replica, &name);
	struct res_row old;

	name.owner = object ? object->owner : replica->owner_of(replica, &row);
	if (!name.owner)
		return event->row;
	replica->heard(replica, name.owner, event, object ? &object->row : NULL);
	if (event->table == RES_PORT)
		return event->row;

	if (event->kind == EVENT(NEW) ? !!object : !object)
		die("%s %u %s", res_tables[event->table].name, (uint32_t)row.id,
		    object ? "is made twice" : "has an event, but is not there");
	if (!object) {
		object = malloc(sizeof(name));
		must(object);
		*object = name;
		must(tsearch(object, &replica->objects, by_key));
		replica->count++;
	}

	old = object->row;
	object->row = event->row;
	if (event->kind == EVENT(DEL)) {
		tdelete(object, &replica->objects, by_key);
		replica->count--;
		free_row(object->row);
		free(object);
	}
	return old;
}

void replica_follow(struct replica *replica)
{
	struct listener *listener = &replica->listener;

	listener_read(listener);
	must_be(listener->overruns, 0);
	for (size_t i = 0; i < listener->count; i++)
		free_row(take_event(replica, &listener->events[i]));
	listener->count = 0;
}

static unsigned int compare(struct replica *replica, const struct softdev *dev,
			    enum res_table table, size_t *listed, bool quiet)
{
	struct res_reply *reply = res_dump(dev, table, .args = { AS_EVENTS });
	unsigned int count = 0;

	must(!reply->err);
	for (size_t i = 0; i < reply->count; i++) {
		struct load_row row = load_row(table, &reply->rows[i]);
		struct object name, *object;

		if (dev)
			row.dev = dev->index;
		if (!replica->owner_of(replica, &row))
			continue;
		name = named(table, &row);
		object = find(replica, &name);
		count += !object || event_mismatches(table, &object->row, &reply->rows[i], quiet);
		++*listed;
	}
	res_free(reply);
	return count;
}

unsigned int replica_mismatches(struct replica *replica, const struct softdev *devs, size_t count,
				bool quiet)
{
	unsigned int mismatches;
	size_t listed = 0;

	replica_follow(replica);
	mismatches = compare(replica, NULL, RES_CM_ID, &listed, quiet);
	for (size_t i = 0; i < count; i++)
		for (int table = 0; table < RES_VERBS_TABLES; table++)
			mismatches += compare(replica, &devs[i], table, &listed, quiet);
	if (listed != replica->count && !quiet)
		fprintf(stderr, "# %zu objects by the events, and not %zu\n", replica->count,
			listed);
	return mismatches + (listed != replica->count);
}

void replica_close(struct replica *replica)
{
	if (!eventually((replica_follow(replica), !replica->count)))
		die("%zu objects have had no last event", replica->count);
	mnl_socket_close(replica->listener.sock);
	free(replica->listener.events);
}
