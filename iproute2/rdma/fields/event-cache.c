// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * event-cache.c	Remember contexts and cgroups for the monitor
 *
 * When an event is read, its process, its context and its cgroup may all be
 * gone. So keep the uid and cgroup id of each context from its "new" event to
 * its "del", and the paths of the cgroups that were seen last.
 */

#include "proc/cgroup.h"
#include "fields/fields.h"

/* A prime, because cgroup ids are spaced evenly */
#define BUCKETS 4093

static struct hlist_head contexts[BUCKETS];
static size_t context_count;

/* One path for each slot. It is NULL for a cgroup that was not found. */
static struct {
	__u64 id;
	char *path;
} cgroups[BUCKETS];

/* The cgroup path that a process had when it last opened a context */
static struct {
	__u32 pid;
	__u64 cgroup_id;
	char *path;
} processes[BUCKETS];

static void keep_path(const struct res_record *record)
{
	typeof(*processes) *slot = &processes[record->last_pid % BUCKETS];

	free(slot->path);
	slot->pid = record->last_pid;
	slot->cgroup_id = record->cgroup_id;
	slot->path = rd_strdup(record->cgroup_path);
}

/* Like res_record_path(), for the owner of an event */
const char *res_cache_path(const struct res_record *record)
{
	typeof(*processes) *slot = &processes[record->last_pid % BUCKETS];

	return slot->pid == record->last_pid && slot->cgroup_id == record->cgroup_id ?
	       slot->path : NULL;
}

static struct hlist_head *bucket(__u32 dev_idx, __u32 ctxn)
{
	return &contexts[(dev_idx * 977 + ctxn) % BUCKETS];
}

struct res_cached_ctx *res_cache_find(__u32 dev_idx, __u32 ctxn)
{
	struct hlist_node *pos;

	hlist_for_each(pos, bucket(dev_idx, ctxn)) {
		struct res_cached_ctx *ctx =
			container_of(pos, struct res_cached_ctx, node);

		if (ctx->record.dev_idx == dev_idx && ctx->record.ctxn == ctxn)
			return ctx;
	}
	return NULL;
}

/* Adds the context that @row describes, or refreshes its entry. */
struct res_cached_ctx *res_cache_keep(const struct res_row *row)
{
	struct res_record record;
	struct res_cached_ctx *ctx;

	res_record_of_row(row, &record);
	ctx = res_cache_find(record.dev_idx, record.ctxn);
	if (!ctx) {
		ctx = rd_alloc(sizeof(*ctx));
		hlist_add_head(&ctx->node, bucket(record.dev_idx, record.ctxn));
		context_count++;
	}
	if (record.cgroup_path)
		keep_path(&record);
	ctx->record = record;
	ctx->record.cgroup_path = NULL;
	ctx->stale = false;

	/* Look up the cgroup's path now, while the cgroup still exists. */
	if (record.cgroup_id)
		res_cache_cgroup(record.cgroup_id);
	return ctx;
}

static void drop(struct res_cached_ctx *ctx)
{
	hlist_del(&ctx->node);
	free(ctx);
	context_count--;
}

void res_cache_drop(const struct res_row *row)
{
	struct res_record record;
	struct res_cached_ctx *ctx;

	res_record_of_row(row, &record);
	ctx = res_cache_find(record.dev_idx, record.ctxn);
	if (ctx)
		drop(ctx);
}

static void for_each(void (*func)(struct res_cached_ctx *ctx))
{
	struct hlist_node *pos, *next;
	int i;

	for (i = 0; i < BUCKETS; i++)
		hlist_for_each_safe(pos, next, &contexts[i])
			func(container_of(pos, struct res_cached_ctx, node));
}

static void mark(struct res_cached_ctx *ctx)
{
	ctx->stale = true;
}

static void sweep(struct res_cached_ctx *ctx)
{
	if (ctx->stale)
		drop(ctx);
}

/*
 * Marks every context as stale. res_cache_sweep() drops those that are not
 * refreshed.
 */
void res_cache_mark(void)
{
	for_each(mark);
}

void res_cache_sweep(void)
{
	for_each(sweep);
}

size_t res_cache_count(void)
{
	return context_count;
}

/* Like cgroup_path(), but also knows cgroups that were created or removed meanwhile. */
const char *res_cache_cgroup(__u64 id)
{
	typeof(*cgroups) *slot = &cgroups[id % BUCKETS];
	const char *path;

	if (slot->id == id)
		return slot->path;

	path = cgroup_path(id);
	if (!path) {
		cgroup_forget();
		path = cgroup_path(id);
	}
	free(slot->path);
	slot->id = id;
	slot->path = path ? rd_strdup(path) : NULL;
	return slot->path;
}

void res_cache_forget(void)
{
	int i;

	for_each(drop);
	for (i = 0; i < BUCKETS; i++) {
		free(cgroups[i].path);
		free(processes[i].path);
	}
	memset(processes, 0, sizeof(processes));
	memset(cgroups, 0, sizeof(cgroups));
}
