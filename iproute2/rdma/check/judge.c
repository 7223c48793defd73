// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * judge.c	Find the rule that fits a row, and put its finding into words
 */

#include <search.h>

#include "check/check.h"

#define MAX_WORDS 16

static const struct {
	const struct res_table *table;
	const struct rule *rules;
} judged[CHECK_TABLES] = {
	[CHECK_CTX] = { &res_ctx_table, ctx_rules },
	[CHECK_QP] = { &res_qp_table, qp_rules },
	[CHECK_CM_ID] = { &res_cm_id_table, cm_id_rules },
	[CHECK_CQ] = { &res_cq_table, cq_rules },
	[CHECK_HOLDERS] = { &res_holders_table, holder_rules },
};

/* Returns the index of @table in a struct check, or -1 if it has no rules. */
int check_table_of(const struct res_table *table)
{
	int i = CHECK_TABLES - 1;

	while (i >= 0 && judged[i].table != table)
		i--;
	return i;
}

static void parse_when(struct res_query *query, const char *when)
{
	char *copy = rd_strdup(when), *rest = copy, *words[MAX_WORDS];
	int count = 0;

	while (rest && count < MAX_WORDS)
		words[count++] = strsep(&rest, " ");
	/* That is a mistake in a rule, which any run shows. */
	if (res_query_parse(query, count, words))
		abort();
	free(copy);
}

/* Most rules are about something that a healthy row does not have at all. */
static __u16 needed_attr(const struct res_query *when)
{
	const struct res_filter *filter;

	for (filter = when->filters; filter < when->filters + when->count; filter++)
		if (!filter->negated && filter->field->attr &&
		    filter->field->attr != RES_ATTR(RES_QP_LAST_STATE) &&
		    (filter->field->flags & (RES_DIAG | RES_NONZERO)) == RES_DIAG)
			return filter->field->attr;
	return 0;
}

void check_init(struct check *check, struct rd *rd)
{
	int i;

	*check = (struct check){ rd, .tables = BIT(CHECK_TABLES) - 1,
				 .kinds = BIT(KINDS) - 1 };
	findings_init(&check->found);

	for (i = 0; i < CHECK_TABLES; i++) {
		struct rule_set *set = &check->rules[i];

		res_query_init(&check->queries[i], rd, judged[i].table);
		res_query_init(&check->printers[i], rd, judged[i].table);
		check->printers[i].get = res_get_kept;
		check->printers[i].progress = true;

		for (set->rules = judged[i].rules; set->rules[set->count].when;
		     set->count++) {
			if (set->count == MAX_RULES)
				abort();

			set->filters = rd_grow(set->filters, set->count,
					       sizeof(*set->filters));
			res_query_init(&set->filters[set->count], rd, judged[i].table);
			parse_when(&set->filters[set->count],
				   set->rules[set->count].when);
			set->needs[set->count] = needed_attr(&set->filters[set->count]);
		}
	}
}

void check_free(struct check *check)
{
	int i;

	findings_clear(&check->found);
	tdestroy(check->seen_before, free);
	tdestroy(check->seen, free);
	for (i = 0; i < CHECK_TABLES; i++) {
		struct rule_set *set = &check->rules[i];

		res_query_free(&check->queries[i]);
		res_query_free(&check->printers[i]);
		while (set->count)
			res_query_free(&set->filters[--set->count]);
		free(set->filters);
	}
}

/* For res_parse_pairs(), with a struct check */
int check_parse_pair(void *data, const char *key, const char *arg, bool negated)
{
	unsigned int set, kinds = 0, kind;
	struct check *check = data;
	bool by_kind = !strcmp(key, "kind");

	if (!by_kind && strcmp(key, "severity"))
		return res_multi_add(check->queries, CHECK_TABLES, &check->tables, key,
				     arg, negated);

	if (res_parse_set(key, by_kind ? kind_name : severity_name, arg, &set))
		return -EINVAL;
	for (kind = 0; kind < KINDS; kind++)
		if (set & BIT(by_kind ? kind : kind_severity(kind)))
			kinds |= BIT(kind);
	check->kinds &= negated ? ~kinds : kinds;
	return 0;
}

/* Fails if a filter names a device that does not exist, and is not being removed. */
int check_check_devs(const struct check *check)
{
	return res_link_check(&check->queries[check->tables & BIT(CHECK_CM_ID) ?
					      CHECK_CM_ID : ffs(check->tables) - 1]);
}

/* Returns the first rule that has one of @flags and fits @row, or NULL. */
const struct rule *check_judge(const struct check *check, const struct res_row *row,
			       unsigned int flags, char *note)
{
	const struct rule_set *set = &check->rules[check_table_of(row->query->table)];
	size_t i;

	for (i = 0; i < set->count; i++) {
		const struct rule *rule = &set->rules[i];

		if (set->needs[i] && !res_row_attr(row, set->needs[i]))
			continue;

		if (rule->flags & flags && res_query_holds(&set->filters[i], row) &&
		    (!rule->test || rule->test(row, note)))
			return rule;
	}
	return NULL;
}

static int take(struct res_sink *sink, const struct res_row *row)
{
	return RES_ENOUGH;
}

/* Whether @row passes the user's filters */
bool check_selects(struct check *check, const struct res_row *row)
{
	static struct res_sink sink = { take };
	int table = check_table_of(row->query->table);
	struct res_row filtered;

	if (!(check->tables & BIT(table)))
		return false;
	if (!check->queries[table].count)
		return true;

	filtered = *row;
	filtered.query = &check->queries[table];
	filtered.query->for_monitor = row->query->for_monitor;
	filtered.query->get = row->query->get;
	filtered.query->priv = row->query->priv;
	filtered.query->sink = &sink;
	return res_query_emit(&filtered);
}

/* Whether those filters let a finding of this @kind about @row pass */
bool check_wants(struct check *check, enum kind kind, const struct res_row *row)
{
	return check->kinds & BIT(kind) && check_selects(check, row);
}

struct wording {
	const struct res_row *row;
	const char *text, *note;
};

/*
 * Finds the value for @choices, which is what stands between { and }, and prints
 * it if @print. Returns false if there is none.
 */
static bool put_choice(const struct wording *wording, char *choices, bool print)
{
	const struct res_row *row = wording->row;
	const struct res_field *field = NULL;
	struct res_value value;
	const char *choice, *name;
	__u64 number = 0;

	while ((choice = strsep(&choices, "|"))) {
		name = strrchr(choice, ' ') ? strrchr(choice, ' ') + 1 : choice;
		field = choices || name == choice ? res_query_field(row->query, name) :
			NULL;
		if (!field || res_get(row, field, &value) == RES_FOUND)
			break;
	}
	if (!choice || !print)
		return choice;

	if (field) {
		put_bytes(choice, name - choice);
		res_put_field(row, name);
	} else if (!strcmp(choice, "errno")) {
		res_row_number(row, RES_ATTR(RES_FAILED_ERRNO), &number);
		put_str(strerror(number));
	} else {
		put_str(strcmp(choice, "note") ? choice : wording->note);
	}
	return true;
}

/* Goes through the text from @pos to @end. Returns false if a value is missing. */
static bool put_part(const struct wording *wording, const char *pos, const char *end,
		     bool print)
{
	bool whole = true;

	while (pos < end) {
		const char *close = strchr(pos, *pos == '[' ? ']' : '}');
		char choices[128];

		if (*pos == '[') {
			if (put_part(wording, pos + 1, close, false))
				put_part(wording, pos + 1, close, print);
		} else if (*pos == '{') {
			snprintf(choices, sizeof(choices), "%.*s", (int)(close - pos - 1),
				 pos + 1);
			if (!put_choice(wording, choices, print)) {
				whole = false;
				put_str(print ? "?" : "");
			}
		} else {
			put_bytes(pos, print);
			close = pos;
		}
		pos = close + 1;
	}
	return whole;
}

static void put_text(const void *data)
{
	const struct wording *wording = data;

	put_part(wording, wording->text, strchr(wording->text, '\0'), true);
}

/* Returns the finding of @rule about @row, for the caller to free. */
struct finding *check_explain(struct check *check, const struct rule *rule,
			      const struct res_row *row, const char *note)
{
	const struct wording wording = { row, rule->text, note };
	struct finding *finding;
	size_t len;

	finding = finding_new(rule->kind, row, rule->text,
			      put_to_string(put_text, &wording, &len));
	finding->query = &check->printers[check_table_of(row->query->table)];
	finding->rule = rule;
	return finding;
}
