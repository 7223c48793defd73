// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * record.c	Look up the recorded owner of a context or a cm_id
 *
 * The row of a PD, say, names its context but not its owner's uid, and a holder
 * knows only a number. So the table of contexts or of cm_ids is dumped at the
 * first such lookup, and kept until the command ends.
 */

#include "idset.h"
#include "fields/fields.h"

/* These dumps read attributes directly, so they need none of the real tables' fields. */
static const struct res_field no_fields[1];

static const struct res_table ctx_dump = {
	.fields = no_fields,
	.command = RDMA_NLDEV_CMD_RES_CTX_GET,
	.nest = RES_ATTR(RES_CTX),
};

const struct res_table res_qp_dump = {
	.fields = no_fields,
	.command = RDMA_NLDEV_CMD_RES_QP_GET,
	.nest = RES_ATTR(RES_QP),
};

/* An older kernel lists cm_ids only by device. */
static int fetch_cm_ids(struct res_query *query)
{
	int ret = res_fetch_global(query);

	return ret == RES_UNSUPPORTED ? res_fetch(query) : ret;
}

const struct res_table res_cm_id_dump = {
	.fields = no_fields,
	.command = RDMA_NLDEV_CMD_RES_CM_ID_GET,
	.nest = RES_ATTR(RES_CM_ID),
	.fetch = fetch_cm_ids,
};

static struct {
	struct res_record *list;
	size_t count, hint;
	bool fetched;
	/* Whether the owner of any is stopped: 0 until that is needed, then 1 or -1 */
	int stopped;
} contexts;

/*
 * The cm_ids by the kind of their owner, which is all that is needed of a
 * million ids
 */
static struct {
	struct idset by_owner[RDMA_NL_RES_OWNER_FOREIGN + 1];
	bool fetched;
} cm_ids;

void res_record_of_row(const struct res_row *row, struct res_record *record)
{
	__u64 number;

	*record = (struct res_record){ row->dev_idx, .owner = res_owner(row) };
	if (res_row_number(row, RES_ATTR(RES_CTXN), &number))
		record->ctxn = number;
	if (res_row_number(row, RES_ATTR(RES_PID), &number))
		record->pid = number;
	record->has_uid = res_row_number(row, RES_ATTR(RES_UID), &number);
	if (record->has_uid)
		record->uid = number;
	res_row_number(row, RES_ATTR(RES_CGROUP_ID), &record->cgroup_id);
	record->cgroup_path = res_row_string(row, RES_ATTR(RES_CGROUP_PATH));
	record->last_pid = res_row_number(row, RES_ATTR(RES_CREATOR_PID), &number) ?
			   number : record->pid;
}

static int record_cmp(const void *left, const void *right)
{
	const struct res_record *a = left, *b = right;

	if (a->dev_idx != b->dev_idx)
		return a->dev_idx < b->dev_idx ? -1 : 1;
	return a->ctxn < b->ctxn ? -1 : a->ctxn > b->ctxn;
}

static int add_context(struct res_sink *sink, const struct res_row *row)
{
	struct res_record *record;

	contexts.list = rd_grow(contexts.list, contexts.count, sizeof(*contexts.list));
	record = &contexts.list[contexts.count++];
	res_record_of_row(row, record);
	record->cgroup_path = intern(record->cgroup_path);
	return 0;
}

static int add_cm_id(struct res_sink *sink, const struct res_row *row)
{
	__u8 owner = res_owner(row);
	__u64 idn;

	if (owner < ARRAY_SIZE(cm_ids.by_owner) &&
	    res_row_number(row, RES_ATTR(RES_CM_IDN), &idn))
		idset_add(&cm_ids.by_owner[owner], idn);
	return 0;
}

/*
 * Passes each row of @table to @add, without a query of the driver. Errors are
 * not printed. Lookups then find nothing, and a filter reports that.
 */
int res_dump_quietly(struct rd *rd, const struct res_table *table,
		     int (*add)(struct res_sink *sink, const struct res_row *row))
{
	struct res_query query;
	int err;

	res_query_init(&query, rd, table);
	query.quiet = true;
	query.diag = true;
	query.no_query = true;
	err = res_query_run(&query, &(struct res_sink){ add });
	res_query_free(&query);
	return err;
}

static void fetch_contexts(struct rd *rd)
{
	if (contexts.fetched)
		return;

	contexts.fetched = true;
	res_dump_quietly(rd, &ctx_dump, add_context);
	if (contexts.count)
		qsort(contexts.list, contexts.count, sizeof(*contexts.list), record_cmp);
}

/*
 * Returns the cgroup path that the kernel has kept for an owner that has exited,
 * or NULL. Only contexts have one, so a cm_id gets that of its process.
 */
const char *res_record_path(struct rd *rd, const struct res_record *record)
{
	size_t i;

	if (record->owner != RDMA_NL_RES_OWNER_EXITED || !record->last_pid)
		return NULL;

	fetch_contexts(rd);
	/*
	 * The objects of one process come together, so begin where the last
	 * search ended.
	 */
	for (i = 0; i < contexts.count; i++, contexts.hint++) {
		const struct res_record *ctx =
			&contexts.list[contexts.hint % contexts.count];

		if (ctx->last_pid == record->last_pid &&
		    ctx->cgroup_id == record->cgroup_id)
			return ctx->cgroup_path;
	}
	return NULL;
}

const struct res_record *res_record_of_ctx(struct rd *rd, __u32 dev_idx, __u32 ctxn)
{
	const struct res_record key = { dev_idx, ctxn };

	fetch_contexts(rd);
	if (!contexts.count)
		return NULL;
	return bsearch(&key, contexts.list, contexts.count, sizeof(key), record_cmp);
}

bool res_any_owner_is_stopped(struct rd *rd)
{
	size_t i;

	if (contexts.stopped)
		return contexts.stopped > 0;

	fetch_contexts(rd);
	contexts.stopped = -1;
	for (i = 0; i < contexts.count && task_proc_is_ours(); i++)
		if (contexts.list[i].pid &&
		    task_state(contexts.list[i].pid) == TASK_STOPPED)
			contexts.stopped = 1;
	return contexts.stopped > 0;
}

/* Returns an enum rdma_nl_res_owner, or 0 if that is not known. */
__u8 res_owner_of_cm_id(struct rd *rd, __u32 idn)
{
	__u8 owner = ARRAY_SIZE(cm_ids.by_owner) - 1;

	if (!cm_ids.fetched)
		res_dump_quietly(rd, &res_cm_id_dump, add_cm_id);
	cm_ids.fetched = true;

	while (owner && !idset_has(&cm_ids.by_owner[owner], idn))
		owner--;
	return owner;
}

void res_records_forget(void)
{
	size_t i;

	free(contexts.list);
	memset(&contexts, 0, sizeof(contexts));
	for (i = 0; i < ARRAY_SIZE(cm_ids.by_owner); i++)
		idset_clear(&cm_ids.by_owner[i]);
	cm_ids.fetched = false;
}
