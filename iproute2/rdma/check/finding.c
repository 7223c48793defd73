// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * finding.c	A problem that has been found, and sets of them
 */

#include <search.h>

#include "check/finding.h"

static const struct {
	const char *name;
	enum severity severity;
} kinds[KINDS] = {
	[KIND_MODIFY_REFUSED] = { "modify-refused", ERROR },
	[KIND_CREATE_REFUSED] = { "create-refused", ERROR },
	[KIND_BIND_REFUSED] = { "bind-refused", ERROR },
	[KIND_CONNECT_FAILED] = { "connect-failed", ERROR },
	[KIND_RECONNECTING] = { "reconnecting", ERROR },
	[KIND_CONNECTION_BROKEN] = { "connection-broken", ERROR },
	[KIND_QP_FAILED] = { "qp-failed", ERROR },
	[KIND_STUCK] = { "stuck", ERROR },
	[KIND_LOSSY] = { "lossy", WARNING },
	[KIND_PEER_STOPPED] = { "peer-stopped", ERROR },
	[KIND_PATH_FAULT] = { "path-fault", ERROR },
	[KIND_BACKLOG_FULL] = { "backlog-full", ERROR },
	[KIND_CQ_FULL] = { "cq-full", ERROR },
	[KIND_NEAR_LIMIT] = { "near-limit", WARNING },
	[KIND_LEAK] = { "leak", WARNING },
	[KIND_CRASHED] = { "crashed", ERROR },
	[KIND_KILLED] = { "killed", WARNING },
	[KIND_REMOVAL_BLOCKED] = { "removal-blocked", ERROR },
	[KIND_STORM] = { "storm", WARNING },
	[KIND_PEER_MISSING] = { "peer-missing", ERROR },
	[KIND_PEER_FAILED] = { "peer-failed", ERROR },
	[KIND_PEER_MISMATCH] = { "peer-mismatch", ERROR },
	[KIND_MTU_MISMATCH] = { "mtu-mismatch", ERROR },
	[KIND_NO_RECEIVES] = { "no-receives", ERROR },
	[KIND_WAITED_FOR] = { "waited-for", ERROR },
};

const char *kind_name(__u8 kind)
{
	return kind < KINDS ? kinds[kind].name : "unknown";
}

const char *severity_name(__u8 severity)
{
	return severity == ERROR ? "error" : severity == WARNING ? "warning" : "unknown";
}

enum severity kind_severity(enum kind kind)
{
	return kinds[kind].severity;
}

/* python/812, nvme0/q1 or [ib_core] */
static void put_process(const void *row)
{
	struct res_value value;

	if (res_row_has(row, "label", &value)) {
		put_word(value.str);
	} else if (res_row_has(row, "comm", &value) && value.num == COMM_MODULE) {
		put_char('[');
		put_word(value.str);
		put_char(']');
	} else {
		res_put_field(row, "comm");
		put_char('/');
		res_put_field(row, res_row_has(row, "creator-pid", &value) ?
			      "creator-pid" : "pid");
	}
}

/* rxe0/1 qp 17, or as much of that as the row has */
static void put_object(const void *data)
{
	const struct res_row *row = data;
	const struct res_field *id = res_query_id(row->query);
	struct res_value value;

	res_put_field(row, row->query->table->has_ports ? "link" : "dev");
	if (!id || res_get(row, id, &value) != RES_FOUND)
		return;

	put_char(' ');
	put_str(row->query->table->name);
	put_char(' ');
	put_dec(value.num);
}

static char *text_of(void (*put)(const void *row), const struct res_row *row)
{
	size_t len;

	return row ? put_to_string(put, row, &len) : rd_strdup("-");
}

static void put_whose(const void *row)
{
	struct res_value value;

	res_put_field(row, "job");
	put_char(' ');
	res_put_field(row, "comm");
	/* One module serves all controllers and mounts. Their servers tell them apart. */
	if (res_owner(row) == RDMA_NL_RES_OWNER_KERNEL &&
	    res_row_has(row, "dst-addr", &value))
		res_put_field(row, "dst-addr");
}

/*
 * Returns a key that is equal for one @cause, of one program in one job. The
 * caller frees it.
 */
char *finding_key(enum kind kind, const struct res_row *row, const char *cause)
{
	char *whose = text_of(put_whose, row), *key;

	key = rd_format("%d %s %s", kind, whose, cause);
	free(whose);
	return key;
}

/* Takes over @text. @row may be NULL. The caller sets the query that prints the row. */
struct finding *finding_new(enum kind kind, const struct res_row *row, const char *cause,
			    char *text)
{
	struct finding *finding = rd_alloc(sizeof(*finding));
	struct res_value pid = {};

	finding->kind = kind;
	finding->key = finding_key(kind, row, cause);
	finding->job = row ? res_field_text(row, "job") : rd_strdup("-");
	finding->process = text_of(put_process, row);
	finding->object = text_of(put_object, row);
	finding->text = text;
	finding->count = 1;
	if (row) {
		finding->row = res_row_keep(row);
		if (res_row_has(row, "pid", &pid) ||
		    res_row_has(row, "creator-pid", &pid))
			finding->pid = pid.num;
	}
	return finding;
}

/* Takes over a further @sentence, which must be safe to print. */
void finding_append(struct finding *finding, char *sentence)
{
	char *text = rd_format("%s %s", finding->text, sentence);

	free(sentence);
	free(finding->text);
	finding->text = text;
}

/* Prints the members of a JSON object. */
void finding_print_json(const struct finding *finding)
{
	struct res_row row;

	if (finding->time)
		print_json_time("time", finding->time);
	if (finding->host)
		print_json_name("host", finding->host);
	print_json_name("severity", severity_name(kind_severity(finding->kind)));
	print_json_name("kind", kind_name(finding->kind));
	print_json_name("job", finding->job);
	print_json_name("process", finding->process);
	print_json_name("object", finding->object);
	jsonw_u64_field(get_json_writer(), "count", finding->count);
	print_json_name("text", finding->text);
	if (!finding->row)
		return;

	res_row_load(&row, finding->query, finding->row);
	open_json_object("row");
	print_json_name("table", finding->query->table->name);
	res_print_row(&row, RES_JSON);
	close_json_object();
}

/* Prints a line, without its newline. */
void finding_print_text(const struct finding *finding, bool with_date)
{
	const char * const words[] = { finding->host, finding->job, finding->process };
	time_t seconds = finding->time / US_PER_S;
	char text[96];
	struct tm tm;
	size_t i;

	if (finding->time && localtime_r(&seconds, &tm)) {
		strftime(text, sizeof(text), with_date ? "%F %T  " : "%T  ", &tm);
		put_str(text);
	}
	snprintf(text, sizeof(text), "%-8s %-17s  ",
		 severity_name(kind_severity(finding->kind)), kind_name(finding->kind));
	put_str(text);

	for (i = !finding->host; i < ARRAY_SIZE(words); i++) {
		put_name(words[i]);
		put_str("  ");
	}
	put_name(finding->object);
	if (finding->count > 1 && finding->row) {
		put_str(" and ");
		put_dec(finding->count - 1);
		put_str(" more");
	}
	put_str(": ");
	put_name(finding->text);
}

void finding_free(struct finding *finding)
{
	if (!finding)
		return;

	free(finding->key);
	free(finding->host);
	free(finding->job);
	free(finding->process);
	free(finding->object);
	free(finding->text);
	free(finding->row);
	free(finding);
}

static int key_cmp(const void *left, const void *right)
{
	return strcmp(((const struct finding *)left)->key,
		      ((const struct finding *)right)->key);
}

void findings_init(struct findings *set)
{
	*set = (struct findings){};
	INIT_LIST_HEAD(&set->list);
}

struct finding *findings_find(struct findings *set, const char *key)
{
	struct finding **slot = tfind(&(struct finding){ .key = (char *)key }, &set->tree,
				      key_cmp);

	return slot ? *slot : NULL;
}

/* Takes over @finding. Returns it, or the one with its key that it has been added to. */
struct finding *findings_add(struct findings *set, struct finding *finding)
{
	struct finding **slot = rd_need(tsearch(finding, &set->tree, key_cmp));

	if (*slot == finding) {
		list_add_tail(&finding->list, &set->list);
		set->count++;
	} else {
		(*slot)->count += finding->count;
		finding_free(finding);
	}
	return *slot;
}

/* Gives @finding back to the caller. */
void findings_remove(struct findings *set, struct finding *finding)
{
	tdelete(finding, &set->tree, key_cmp);
	list_del(&finding->list);
	set->count--;
}

void findings_clear(struct findings *set)
{
	struct finding *finding, *next;

	list_for_each_entry_safe(finding, next, &set->list, list) {
		findings_remove(set, finding);
		finding_free(finding);
	}
}
