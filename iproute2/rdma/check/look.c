// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * look.c	Dump the tables, and judge each row
 */

#include <search.h>
#include <sys/stat.h>

#include "proc/sysfs.h"
#include "check/check.h"

#define SETTLE_US US_PER_S
/* A counter that has risen by less may have met a single lost packet. */
#define MIN_RISE 2

/* One object that fits a rule */
struct sighting {
	const struct rule *rule;
	__u64 dev_idx, id;
	/*
	 * The value of the rule's rising or frozen field, and the now_us() since
	 * which it has had that. These are no part of the key.
	 */
	__u64 value, since;
};

struct look {
	struct res_sink sink;
	struct check *check;
};

static int sighting_cmp(const void *left, const void *right)
{
	return memcmp(left, right, offsetof(struct sighting, value));
}

static __u64 number_of(const struct res_row *row, const char *name)
{
	struct res_value value;

	return name && res_row_has(row, name, &value) ? value.num : 0;
}

/* Notes @sighting, and returns its like from the last dump, or NULL. */
static const struct sighting *sight(struct check *check, struct sighting sighting)
{
	struct sighting **before, *now = rd_alloc(sizeof(*now));

	*now = sighting;
	before = tfind(now, &check->seen_before, sighting_cmp);
	check->unsettled |= !before;
	now->since = before && (*before)->value == now->value ? (*before)->since :
								now_us();
	if (*(struct sighting **)rd_need(tsearch(now, &check->seen, sighting_cmp)) != now)
		free(now);
	return before ? *before : NULL;
}

static bool has_frozen(struct check *check, const struct sighting *before, __u64 value)
{
	__u64 due = before->since + RES_STUCK_MS * US_PER_MS;

	if (before->value != value)
		return false;
	if (due <= now_us())
		return true;

	if (due > check->frozen_until)
		check->frozen_until = due;
	return false;
}

/* Notes that @row fits @rule, and returns whether it did so in the last dump too. */
static bool has_settled(struct check *check, const struct rule *rule,
			const struct res_row *row)
{
	const struct res_field *id = res_query_id(row->query);
	const struct sighting now = {
		rule, row->dev_idx, number_of(row, id ? id->name : "pid"),
		number_of(row, rule->rising ? : rule->frozen)
	};
	const struct sighting *before = sight(check, now);

	if (before && rule->frozen)
		return has_frozen(check, before, now.value);
	return before && (!rule->rising || now.value >= before->value + MIN_RISE);
}

/* If a QP moves data and its CQs do not overflow, then somebody polls them. */
static int note_moving_qp(struct res_sink *sink, const struct res_row *row)
{
	static const __u16 attrs[] = {
		RES_ATTR(RES_QP_SEND_CQN), RES_ATTR(RES_QP_RECV_CQN)
	};
	struct check *check = container_of(sink, struct look, sink)->check;
	struct sighting cq = { .dev_idx = row->dev_idx };
	__u64 idle, state;
	size_t i;

	if (!res_row_number(row, RES_ATTR(RES_QP_IDLE), &idle) || idle >= RES_STUCK_MS ||
	    !res_qp_state(row, &state) || state < QPS_RTR || state == QPS_ERR)
		return 0;

	for (i = 0; i < ARRAY_SIZE(attrs); i++)
		if (res_row_number(row, attrs[i], &cq.id) &&
		    !tfind(&cq, &check->moving, sighting_cmp))
			rd_need(tsearch(memcpy(rd_alloc(sizeof(cq)), &cq, sizeof(cq)),
					&check->moving, sighting_cmp));
	return 0;
}

static bool is_moving_cq(const struct check *check, const struct res_row *row)
{
	const struct sighting cq = { NULL, row->dev_idx, number_of(row, "cqn") };

	return tfind(&cq, &check->moving, sighting_cmp);
}

static bool could_be_stuck_unseen(const struct res_row *row)
{
	if (!ROW_ATTR(row, RES_PROGRESS) || ROW_ATTR(row, RES_QP_IDLE) ||
	    row->query->table != &res_qp_table || !res_qp_is_sending(row))
		return false;

	/* With no idle time it takes the PSNs to tell, and iWARP has none. */
	return !ROW_ATTR(row, RES_QP_SQ_PENDING) ||
	       (number_of(row, "sq-pending") &&
		res_dev_is_iwarp(row->query->rd, row->dev_idx));
}

static bool may_be_leak(const struct res_row *row)
{
	struct res_value value;

	return row->query->table == &res_ctx_table && res_is_leak(row) &&
	       res_get(row, res_heir_fields, &value) == RES_UNCERTAIN;
}

/* Counts @row if it could hide a finding that the filters want. */
static void count_gap(struct check *check, const struct res_row *row)
{
	struct res_row filtered;
	size_t *count;

	if (ROW_ATTR(row, RES_WITHHELD) ||
	    (check->kinds & BIT(KIND_LEAK) && may_be_leak(row)))
		count = &check->withheld;
	else if (ROW_ATTR(row, RES_TRUNCATED))
		count = &check->truncated;
	else if (check->kinds & BIT(KIND_STUCK) && could_be_stuck_unseen(row))
		count = &check->unwatched;
	else
		return;

	filtered = *row;
	filtered.query = &check->queries[check_table_of(row->query->table)];
	*count += res_query_may_pass(&filtered, 0);
}

static int judge_row(struct res_sink *sink, const struct res_row *row)
{
	struct check *check = container_of(sink, struct look, sink)->check;
	const struct rule *rule;
	struct finding *known;
	char note[NOTE_SIZE], *key;

	if (check->observer)
		check->observer->row(check->observer, row);

	/* An older kernel queries the driver for each QP, unasked. */
	check->queried += ROW_ATTR(row, RES_PROGRESS) || ROW_ATTR(row, RES_SQ_PSN);
	count_gap(check, row);
	note_moving_qp(sink, row);

	rule = check_judge(check, row, POLL, note);
	if (!rule || rule->flags & check->ignored ||
	    (rule->flags & UNLESS_MOVING && is_moving_cq(check, row)) ||
	    !check_wants(check, rule->kind, row) ||
	    (rule->flags & SETTLE && !has_settled(check, rule, row)))
		return 0;

	key = finding_key(rule->kind, row, rule->text);
	known = findings_find(&check->found, key);
	free(key);
	if (known)
		known->count++;
	else
		findings_add(&check->found, check_explain(check, rule, row, note));
	return 0;
}

/* A device that is being removed has no index. A new one may take its name. */
static __u64 inode_of_dev(const char *name)
{
	char *path = rd_format(SYSFS_RDMA "/%s", name);
	struct stat st = {};

	lstat(path, &st);
	free(path);
	return st.st_ino;
}

static int judge_holders(char *dev, void *data)
{
	const struct sighting removal = { holder_rules, .id = inode_of_dev(dev) };
	const struct sighting seen_twice = { NULL, .id = removal.id };
	struct look *look = data;
	struct res_query query;
	int err;

	res_query_init(&query, look->check->rd, &res_holders_table);
	query.completes = true;
	query.devs_may_go = true;
	/* Each removal takes a moment, so only the second dump may complain of it. */
	query.quiet = !sight(look->check, removal) || sight(look->check, seen_twice);
	err = res_query_add(&query, res_query_field(&query, "dev"), dev, false) ? :
	      res_query_run(&query, &look->sink);
	res_query_free(&query);
	return err;
}

static int judge_table(struct look *look, int table)
{
	struct check *check = look->check;
	struct res_query query;
	int err;

	if (table == CHECK_HOLDERS)
		return res_each_removed_dev(&check->queries[table], judge_holders, look);
	if (table == CHECK_CQ && check->rd->no_query)
		return 0;

	res_query_init(&query, check->rd, check->queries[table].table);
	query.diag = true;
	query.hidden = true;
	query.completes = true;
	query.devs_may_go = true;
	query.progress = true;
	/* Spare the driver the queries of other devices and other processes. */
	if (table != CHECK_CM_ID)
		query.objects = &check->queries[table];

	err = res_query_run(&query, &look->sink);
	if (table == CHECK_CM_ID)
		check_storage(&query, &look->sink);
	res_query_free(&query);
	return err;
}

/* Whether the filters leave any finding about a QP */
static bool judges_qps(const struct check *check)
{
	const struct rule *rule = qp_rules;

	while (rule->when && !(check->kinds & BIT(rule->kind)))
		rule++;
	return rule->when && check->tables & BIT(CHECK_QP);
}

/* Dumps the tables once, and replaces the findings of @check. */
int check_look(struct check *check)
{
	struct look look = { { judge_row }, check };
	int table, err = 0;

	findings_clear(&check->found);
	tdestroy(check->seen_before, free);
	check->seen_before = check->seen;
	check->seen = NULL;
	check->unsettled = false;
	check->frozen_until = 0;
	check->queried = 0;
	check->withheld = 0;
	check->truncated = 0;
	check->unwatched = 0;

	/* The rule for CQs needs the QPs, even if a filter leaves none to judge. */
	if (check->tables & BIT(CHECK_CQ) && !(check->tables & BIT(CHECK_QP)) &&
	    !check->rd->no_query)
		err = judge_table(&(struct look){ { note_moving_qp }, check }, CHECK_QP);

	for (table = 0; table < CHECK_TABLES; table++)
		if (check->tables & BIT(table))
			err = judge_table(&look, table) ? : err;
	tdestroy(check->moving, free);
	check->moving = NULL;
	check->unlisted = judges_qps(check) ?
			  res_count_unlisted(&check->queries[CHECK_QP], "qp") : 0;

	if (check->observer)
		check->observer->end(check->observer);
	check->observer = NULL;

	res_forget();
	task_forget();
	return err;
}

static int look_at(struct check *check, __u64 time)
{
	sleep_until(time);
	return talk_report(rd_read_devs(check->rd)) ? : check_look(check);
}

/*
 * Finds what is wrong now. That takes a second dump if anything may be passing,
 * and a third if something has stood still between those two.
 */
int check_now(struct check *check)
{
	int err = check_look(check);

	if (!err && check->unsettled)
		err = look_at(check, now_us() + SETTLE_US);
	if (!err && check->frozen_until)
		err = look_at(check, check->frozen_until);
	return err;
}

/* Returns an error unless only those kinds are wanted that have their facts there. */
static int report_stock_kernel(const struct check *check, bool empty)
{
	const unsigned int known = BIT(KIND_QP_FAILED) | BIT(KIND_PATH_FAULT) |
				   BIT(KIND_PEER_STOPPED) | BIT(KIND_RECONNECTING) |
				   BIT(KIND_NEAR_LIMIT) | BIT(KIND_REMOVAL_BLOCKED);
	const char *level = empty && check->kinds & ~known ? "Error" : "Warning";
	char kinds[256] = "";
	int kind;

	for (kind = 0; kind < KINDS; kind++)
		if (known & BIT(kind))
			sprintf(strchr(kinds, '\0'), ",%s", kind_name(kind));

	pr_err("%s: This kernel does not report why calls, QPs and connections fail. It shows some problems of \"kind %s\", and no others.\n",
	       level, kinds + 1);
	return check->kinds & ~known ? -EOPNOTSUPP : 0;
}

/* Whether the last dump has met objects that it could not judge */
static bool has_gaps(const struct check *check)
{
	return check->withheld || check->truncated || check->unwatched || check->unlisted;
}

/* Says which those were. That is an error if the answer is @empty. */
int check_report_gaps(struct check *check, bool empty)
{
	const char *level = empty ? "Error" : "Warning";

	if (check->withheld)
		pr_err("%s: %zu objects hide their state from this user. Run this as root, or filter by uid or job.\n",
		       level, check->withheld);
	if (check->truncated)
		pr_err("%s: %zu rows are incomplete. \"%s -d resource show qp truncated true\" has the errors of the driver.\n",
		       level, check->truncated, check->rd->filename);
	if (check->unwatched)
		pr_err("%s: The driver of %zu QPs does not show whether they are stuck. Add \"not kind stuck\" to ask about the rest.\n",
		       level, check->unwatched);
	if (check->unlisted)
		pr_err("%s: %llu QPs were made through the driver's own interface, such as DEVX, and cannot be checked.\n",
		       level, check->unlisted);
	return has_gaps(check) ? -ENODATA : 0;
}

/* Whether no object has gone unjudged, and no filter has had to skip one */
bool check_is_complete(const struct check *check)
{
	int table;

	for (table = 0; table < CHECK_TABLES; table++)
		if (res_query_has_skipped(&check->queries[table]))
			return false;
	return !has_gaps(check);
}

/* Says what could not be judged. That is an error if the answer is @empty. */
int check_report_unseen(struct check *check, bool empty)
{
	int table, err = 0;

	for (table = 0; table < CHECK_TABLES; table++)
		err = res_query_report_skipped(&check->queries[table], empty) ? : err;

	if (!res_kernel_has_diag(check->rd))
		return report_stock_kernel(check, empty) ? : err;
	return check_report_gaps(check, empty) ? : err;
}
