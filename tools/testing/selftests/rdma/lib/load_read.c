// SPDX-License-Identifier: GPL-2.0
/*
 * A reader makes dumps with random conditions between two that have none. An
 * object whose row is the same in those two has been so all along, so each dump
 * must have it if it meets the conditions, and must lack it if not.
 */
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "conditions.h"
#include "load.h"

#define MAX_CONDITIONS 6
/* The most dumps with conditions between two plain ones */
#define MAX_VIEWS 16

struct view {
	struct load *load;
	struct res_query query;
	int64_t pid, ctxn;
	struct condition conditions[MAX_CONDITIONS];
	unsigned int count;
};

static struct rdma_nl_res_range around(int64_t value, uint32_t least, uint32_t most, uint32_t by)
{
	int64_t first = value - below(by + 1), last = value + below(by + 1);

	return (struct rdma_nl_res_range){ MAX(first, least), MIN(last, most) };
}

/* A condition that is close to @row, unless that has no such value. */
static void add_condition(struct view *view, int type, const struct load_row *row)
{
	const struct load_addr *addr = below(2) ? &row->src : &row->dst;
	const struct load_worker *worker = load_worker(view->load, row->pid);
	struct condition *cond = &view->conditions[view->count];

	if (type <= FILTER(ADDR) && addr->port != ABSENT) {
		memcpy(cond->prefix.addr, &addr->host, sizeof(addr->host));
		cond->prefix.len = below(2) ? 128 : 32 + below(96);
		cond->len = sizeof(cond->prefix);
	} else if (type > FILTER(ADDR) && type <= FILTER(PORT) && addr->port > 0) {
		cond->range = around(addr->port, 1, UINT16_MAX, below(2) * 10000);
		cond->len = sizeof(cond->range);
	/* A cm_id comes to these two twice, so its row could change and change back. */
	} else if (type == FILTER(PHASE) && row->phase != PHASE(RESOLVING) &&
		   row->phase != PHASE(RESOLVED)) {
		cond->phase = row->phase;
		cond->len = sizeof(cond->phase);
	} else if (type == FILTER(UID) && worker) {
		cond->range = around(worker->uid, 0, UINT16_MAX, 1);
		cond->len = sizeof(cond->range);
	} else if (type == FILTER(CGROUP_ID) && worker) {
		cond->id = below(4) ? worker->cgroup_id : view->load->cgroup_id;
		cond->len = sizeof(cond->id);
	} else {
		return;
	}
	cond->type = type;
	view->count++;
}

static void choose(struct view *view, const struct load_dump *from)
{
	const struct load_row *row = &from->rows[below(from->count)];
	enum res_table table = view->query.table;
	struct res_arg *arg = view->query.args;

	*arg++ = DIAG;
	if (row->pid != ABSENT && !below(3)) {
		view->pid = row->pid;
		*arg++ = BY_PID(row->pid);
	}
	if (row->ctxn != ABSENT && table != RES_CM_ID && !below(3)) {
		view->ctxn = row->ctxn;
		*arg++ = BY_CTXN(row->ctxn);
	}
	if (below(2))
		*arg++ = NO_QUERY;
	if (below(2))
		*arg++ = (struct res_arg){ ATTR(RES_SHORT_ADDRS) };

	for (int types = below(MAX_CONDITIONS / 2 + 1); types; types--) {
		int type = FILTER(SRC_ADDR) + below(FILTER(CGROUP_ID));

		if (table != RES_CM_ID && type < FILTER(UID) &&
		    (table != RES_QP || type > FILTER(ADDR)))
			continue;
		add_condition(view, type, row);
		if (below(2))
			add_condition(view, type, &from->rows[below(from->count)]);
	}
}

static struct load_dump dump_view(const struct view *view)
{
	if (!view->count)
		return load_dump(res_start(&view->query));
	return load_dump(dump_with(&view->query, view->conditions, view->count));
}

static bool within(const struct condition *cond, int64_t value)
{
	return value >= cond->range.first && value <= cond->range.last;
}

static bool has_prefix(const struct condition *cond, const struct load_addr *addr)
{
	unsigned int bytes = cond->prefix.len / 8, bits = cond->prefix.len % 8;
	const uint8_t *a = cond->prefix.addr, *b = addr->host.s6_addr;

	return addr->port != ABSENT && !memcmp(a, b, bytes) &&
	       (!bits || !((a[bytes] ^ b[bytes]) >> (8 - bits)));
}

static bool meets(struct load *load, const struct condition *cond, const struct load_row *row)
{
	const struct load_worker *worker = load_worker(load, row->pid);

	switch (cond->type) {
	case FILTER(SRC_ADDR) ... FILTER(ADDR):
		return (cond->type != FILTER(DST_ADDR) && has_prefix(cond, &row->src)) ||
		       (cond->type != FILTER(SRC_ADDR) && has_prefix(cond, &row->dst));
	case FILTER(SRC_PORT) ... FILTER(PORT):
		return (cond->type != FILTER(DST_PORT) && within(cond, row->src.port)) ||
		       (cond->type != FILTER(SRC_PORT) && within(cond, row->dst.port));
	case FILTER(PHASE):
		return row->phase == cond->phase;
	case FILTER(UID):
		return worker && within(cond, worker->uid);
	default:
		return worker && (cond->id == worker->cgroup_id ||
				  cond->id == load->cgroup_id);
	}
}

static bool belongs(const struct view *view, const struct load_row *row)
{
	unsigned int asked = 0, met = 0;

	for (unsigned int i = 0; i < view->count; i++) {
		asked |= 1 << view->conditions[i].type;
		met |= meets(view->load, &view->conditions[i], row) << view->conditions[i].type;
	}
	return met == asked && (view->pid == ABSENT || row->pid == view->pid) &&
	       (view->ctxn == ABSENT || row->ctxn == view->ctxn) &&
	       (!view->query.dev || row->dev == view->query.dev->index);
}

/* Whether @row is of an object that we know, and that no other could pass for. */
static bool can_judge(const struct view *view, const struct load_row *row)
{
	if (row->owner == RDMA_NL_RES_OWNER_KERNEL)
		return view->query.table != RES_CM_ID;
	/* siw gives the number of a QP out again at once. */
	return load_worker(view->load, row->pid) &&
	       (view->query.table != RES_QP || row->cm_idn != ABSENT);
}

static void print_view(const struct view *view)
{
	printf("# asked for dev %d, pid %d and ctxn %d\n",
	       view->query.dev ? (int)view->query.dev->index : -1, (int)view->pid,
	       (int)view->ctxn);
	for (unsigned int i = 0; i < view->count; i++) {
		const struct condition *cond = &view->conditions[i];

		printf("# condition %u:", cond->type);
		for (unsigned int at = 0; at < cond->len; at++)
			printf(" %02x", ((const uint8_t *)&cond->prefix)[at]);
		putchar('\n');
	}
}

static void check_view(const struct view *view, const struct load_dump *before,
		       const struct load_dump *dump, const struct load_dump *after,
		       atomic_ulong *done)
{
	unsigned long judged = 0;

	for (const struct load_row *row = before->rows; row < before->rows + before->count; row++) {
		const struct load_row *later = load_find(after, row->id), *got;

		if (!later || memcmp(row, later, sizeof(*row)) || !can_judge(view, row))
			continue;
		got = load_find(dump, row->id);
		if (!got == belongs(view, row) || (got && !belongs(view, got))) {
			print_view(view);
			load_print_row("before and after", row);
			if (got)
				load_print_row("in the dump", got);
			die("%s %u is %s a dump", res_tables[view->query.table].name,
			    (uint32_t)row->id, got ? "wrongly in" : "missing from");
		}
		judged++;
	}
	done[LOAD_ROWS] += judged;
	done[LOAD_DUMPS]++;
}

/* Returns the plain dump that follows the views. */
static struct load_dump check_views(struct load *load, const struct softdev *dev,
				    const struct res_query *all, const struct load_dump *before)
{
	unsigned int count = 1 + below(MAX_VIEWS);
	struct load_dump dumps[MAX_VIEWS], after;
	struct view views[MAX_VIEWS];

	for (unsigned int i = 0; i < count; i++) {
		views[i] = (struct view){ load, { all->dev, all->table }, ABSENT, ABSENT };
		if (below(2))
			views[i].query.dev = dev;
		views[i].query.read_size = below(2) ? RES_MIN_READ : 0;
		choose(&views[i], before);
		dumps[i] = dump_view(&views[i]);
	}
	after = load_dump(res_start(all));
	for (unsigned int i = 0; i < count; i++) {
		check_view(&views[i], before, &dumps[i], &after, load->done[dev->type]);
		load_free(&dumps[i]);
	}
	return after;
}

void load_read(struct load *load, const struct softdev *dev)
{
	static const enum res_table tables[] = {
		RES_CM_ID, RES_CM_ID, RES_CM_ID, RES_QP, RES_QP, RES_MR, RES_CTX, RES_PD, RES_CQ,
	};

	for (;;) {
		enum res_table table = tables[below(ARRAY_SIZE(tables))];
		struct res_query all = { table == RES_CM_ID ? NULL : dev, table, .args = { DIAG } };
		struct load_dump before = load_dump(res_start(&all));

		for (int i = 0; i < 8 && before.count; i++) {
			struct load_dump after = check_views(load, dev, &all, &before);

			load_free(&before);
			before = after;
		}
		load_free(&before);
	}
}
