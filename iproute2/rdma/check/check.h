/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * check.h	Judge rows by the rules, now or as their events come
 */
#ifndef _RDMA_TOOL_CHECK_CHECK_H_
#define _RDMA_TOOL_CHECK_CHECK_H_

#include "check/rules.h"

enum { CHECK_CTX, CHECK_QP, CHECK_CM_ID, CHECK_CQ, CHECK_HOLDERS, CHECK_TABLES };

#define MAX_RULES 64

/* The rules of one table, each with its filters parsed */
struct rule_set {
	const struct rule *rules;
	struct res_query *filters;
	/* For each rule: an attribute without which no row can fit it, or 0 */
	__u16 needs[MAX_RULES];
	size_t count;
};

struct check {
	struct rd *rd;
	/* The user's filters, and a bit for each table and each kind that they leave */
	struct res_query queries[CHECK_TABLES];
	unsigned int tables, kinds;
	/* These print the rows of findings. */
	struct res_query printers[CHECK_TABLES];
	struct rule_set rules[CHECK_TABLES];
	struct findings found;

	/* Optional: also gets each row of the first dump */
	struct res_sink *observer;

	/* For look.c: the rules with any of these flags are left to the events. */
	unsigned int ignored;
	/* The objects that fit a rule with SETTLE, in the last dump and in this one */
	void *seen_before, *seen;
	/* One of them is new, so that another dump is needed to tell. */
	bool unsettled;
	/* By now_us(): when those that stand still will count as stuck, or 0 */
	__u64 frozen_until;
	/* During a dump: the CQs of the QPs that have moved data lately */
	void *moving;
	/* Of the last dump: the rows that cost a query, and those that lack something */
	size_t queried, withheld, truncated;
	/* Likewise: the QPs whose driver would not show that they are stuck */
	size_t unwatched;
	/* And those that are in no table */
	__u64 unlisted;
};

/* judge.c */
void check_init(struct check *check, struct rd *rd);
void check_free(struct check *check);
int check_parse_pair(void *check, const char *key, const char *arg, bool negated);
int check_check_devs(const struct check *check);
int check_table_of(const struct res_table *table);
const struct rule *check_judge(const struct check *check, const struct res_row *row,
			       unsigned int flags, char *note);
bool check_selects(struct check *check, const struct res_row *row);
bool check_wants(struct check *check, enum kind kind, const struct res_row *row);
struct finding *check_explain(struct check *check, const struct rule *rule,
			      const struct res_row *row, const char *note);

/* look.c */
int check_look(struct check *check);
int check_now(struct check *check);
bool check_is_complete(const struct check *check);
int check_report_gaps(struct check *check, bool empty);
int check_report_unseen(struct check *check, bool empty);

/* storage.c */
void check_storage(struct res_query *query, struct res_sink *sink);

#endif /* _RDMA_TOOL_CHECK_CHECK_H_ */
