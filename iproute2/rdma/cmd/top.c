// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * top.c	"rdma resource top": the stuck and the busiest, once a second
 *
 * The QPs are listed without a query. Then as many of them are sampled as the
 * budget allows, since on an adapter each query is a firmware command.
 */

#include <search.h>
#include <sys/ioctl.h>

#include "idset.h"
#include "cmd/cmd.h"

#define PERIOD_US US_PER_S
#define QUERIES_PER_PERIOD 1000
#define SAMPLES (QUERIES_PER_PERIOD / RES_SAMPLE_QUERIES)
/* The word is not one of the command's own. */
#define RES_NOT_OWN 1

enum by { BY_JOB, BY_PID, BY_QP };

enum total { QPS, STUCK, RETRANSMITS, TX_RATE, RX_RATE, TX_PPS, RX_PPS, TOTALS };

/* One line of the table */
struct line {
	char *key, *job;
	/* The owner and the state of its most notable QP */
	char *owner, *note;
	bool noted_stuck;
	__u64 noted_load;
	__u64 totals[TOTALS];
	/* A bit for each total that some QP has a value for */
	unsigned int has;
};

struct top {
	struct res_sink sink;
	struct res_query qps;
	enum by by;
	/* How many more tables to print, or 0 for no end; how many lines each has */
	__u64 count, limit;

	/* The connected QPs of this round, and those of them that are sampled */
	size_t connected, taken;
	struct res_saved *rows[SAMPLES];
	/* The QPs that are in no table */
	__u64 unlisted;
	/* Where this round's share of the rest begins, and how many it has taken */
	size_t turn, turn_taken;
	/* The QPs that were stuck or busy in the last round, which are sampled again */
	struct idset notable;
	size_t notable_count;
	/* The kernel has queried the driver for each QP that it has listed. */
	bool queries_all;

	void *tree;
	struct line **lines;
	size_t line_count;
};

static __u32 qp_key(const struct res_row *row)
{
	__u64 lqpn = 0;

	res_row_number(row, RES_ATTR(RES_LQPN), &lqpn);
	return row->dev_idx << 24 ^ lqpn;
}

static int choose(struct res_sink *sink, const struct res_row *row)
{
	struct top *top = container_of(sink, struct top, sink);
	__u64 state, type;
	bool wanted;

	top->queries_all |= !!ROW_ATTR(row, RES_STATE);
	if (!res_qp_state(row, &state) || (state != QPS_RTR && state != QPS_RTS) ||
	    !res_row_number(row, RES_ATTR(RES_TYPE), &type) || type <= QPT_GSI)
		return 0;

	wanted = idset_has(&top->notable, qp_key(row));
	if (!wanted && top->connected >= top->turn &&
	    top->turn_taken < SAMPLES - top->notable_count) {
		top->turn = top->connected + 1;
		top->turn_taken++;
		wanted = true;
	}
	if (wanted && top->taken < SAMPLES)
		top->rows[top->taken++] = res_row_save(row);
	top->connected++;
	return 0;
}

static void put_owner(const void *row)
{
	res_brief_owner(row);
}

static void put_qp(const void *row)
{
	res_put_field(row, "link");
	put_char(':');
	res_put_field(row, "lqpn");
}

static void put_note(const void *row)
{
	if (!res_qp_is_stuck(row))
		return;

	put_qp(row);
	put_str(" waits for ");
	res_put_field(row, "waiting");
	put_str(", idle ");
	res_put_field(row, "idle");
}

static char *text_of(void (*put)(const void *row), const struct res_row *row)
{
	size_t len;

	return put_to_string(put, row, &len);
}

static int key_cmp(const void *left, const void *right)
{
	return strcmp(((const struct line *)left)->key,
		      ((const struct line *)right)->key);
}

static struct line *line_of(struct top *top, const struct res_row *row)
{
	static void (* const keys[])(const void *row) = { [BY_PID] = put_owner, put_qp };
	struct line **slot, *line = rd_alloc(sizeof(*line));

	line->key = top->by == BY_JOB ? res_field_text(row, "job") :
		    text_of(keys[top->by], row);
	slot = rd_need(tsearch(line, &top->tree, key_cmp));
	if (*slot != line) {
		free(line->key);
		free(line);
		return *slot;
	}

	line->job = res_field_text(row, "job");
	top->lines = rd_grow(top->lines, top->line_count, sizeof(line));
	top->lines[top->line_count++] = line;
	return line;
}

static void add_qp(struct top *top, const struct res_row *row)
{
	static const char * const fields[TOTALS] = {
		[RETRANSMITS] = "retransmits", "tx-rate", "rx-rate", "tx-pps", "rx-pps",
	};
	struct line *line = line_of(top, row);
	bool stuck = res_qp_is_stuck(row);
	struct res_value value;
	__u64 load = 0;
	int i;

	line->totals[QPS]++;
	line->totals[STUCK] += stuck;
	line->has |= BIT(QPS) | (ROW_ATTR(row, RES_QP_IDLE) ? BIT(STUCK) : 0);
	for (i = RETRANSMITS; i < TOTALS; i++) {
		if (!res_row_has(row, fields[i], &value))
			continue;

		line->totals[i] += value.num;
		line->has |= BIT(i);
		load += i == RETRANSMITS ? 0 : value.num;
	}

	/* Half of the budget is left for the QPs whose turn it is. */
	if ((stuck || load) && top->notable_count < SAMPLES / 2) {
		idset_add(&top->notable, qp_key(row));
		top->notable_count++;
	}

	if (line->owner && (line->noted_stuck || (!stuck && load <= line->noted_load)))
		return;

	free(line->owner);
	free(line->note);
	line->owner = text_of(put_owner, row);
	line->note = text_of(put_note, row);
	line->noted_stuck = stuck;
	line->noted_load = load;
}

/* The stuck come first, and then the busiest. */
static int rank_cmp(const void *left, const void *right)
{
	const struct line *a = *(struct line * const *)left,
		*b = *(struct line * const *)right;
	const __u64 *x = a->totals, *y = b->totals;
	const __u64 ranks[][2] = {
		{ x[STUCK], y[STUCK] },
		{ x[TX_RATE] + x[RX_RATE], y[TX_RATE] + y[RX_RATE] },
		{ x[TX_PPS] + x[RX_PPS], y[TX_PPS] + y[RX_PPS] },
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(ranks); i++)
		if (ranks[i][0] != ranks[i][1])
			return ranks[i][0] > ranks[i][1] ? -1 : 1;
	return strverscmp(a->key, b->key);
}

static const struct res_field fields[TOTALS + 1];

static enum res_state get_total(const struct res_row *row, const struct res_field *field,
				struct res_value *value)
{
	const struct line *line = row->data;

	value->num = line->totals[field - fields];
	return line->has & BIT(field - fields) ? RES_FOUND : RES_NONE;
}

static const struct res_field fields[TOTALS + 1] = {
	[QPS] = { "qps", &res_type_number, .get = get_total },
	[STUCK] = { "stuck", &res_type_number, .get = get_total },
	[RETRANSMITS] = { "retransmits", &res_type_number, .get = get_total },
	[TX_RATE] = { "tx-rate", &res_type_size, .get = get_total },
	[RX_RATE] = { "rx-rate", &res_type_size, .get = get_total },
	[TX_PPS] = { "tx-pps", &res_type_number, .get = get_total },
	[RX_PPS] = { "rx-pps", &res_type_number, .get = get_total },
	{}
};

static void print_first(const struct res_row *row)
{
	const struct line *line = row->data;
	const struct top *top = row->query->priv;

	put_str(top->by == BY_QP ? line->key : line->job);
}

static void print_owner(const struct res_row *row)
{
	put_str(((const struct line *)row->data)->owner);
}

static void print_note(const struct res_row *row)
{
	put_str(((const struct line *)row->data)->note);
}

static void put_table(const void *data)
{
	struct top *top = (struct top *)data;
	const struct res_column columns[] = {
		{ top->by == BY_QP ? "QP" : "JOB", .print = print_first,
		  .elastic = true },
		{ "PROCESS", .print = print_owner }, { "QPS", "qps" },
		{ "STUCK", "stuck" },
		{ "TX-B/S", "tx-rate" }, { "RX-B/S", "rx-rate" }, { "TX-PPS", "tx-pps" },
		{ "RX-PPS", "rx-pps" }, { "RETRANS", "retransmits" },
		{ "WHY", .print = print_note }, {}
	};
	const struct res_table table = { .fields = fields, .columns = columns };
	struct res_query query;
	struct res_row row = { &query };
	struct res_sink *sink;
	time_t now = time(NULL);
	char text[128];
	size_t i;

	strftime(text, sizeof(text), "%T  ", localtime(&now));
	put_str(text);
	if (top->taken < top->connected) {
		put_str("sampled only ");
		put_dec(top->taken);
		put_str(" of ");
	}
	put_dec(top->connected);
	put_str(" connected QPs");
	if (top->unlisted) {
		put_str(", and ");
		put_dec(top->unlisted);
		put_str(" that cannot be seen");
	}
	put_char('\n');

	res_query_init(&query, top->qps.rd, &table);
	query.priv = top;
	sink = res_brief_sink(&query);
	for (i = 0; i < top->line_count && (!top->limit || i < top->limit); i++) {
		row.data = top->lines[i];
		sink->row(sink, &row);
	}
	sink->end(sink);
	res_query_free(&query);
}

/* Redraws the terminal with as much of @text as fits. */
static void draw(const char *text, const struct winsize *screen)
{
	int line = 1, column = 0;

	fputs("\033[H\033[J", stdout);
	for (; *text && line < screen->ws_row; text++) {
		column += (*text & 0xc0) != 0x80;
		if (*text == '\n' || column < screen->ws_col)
			putchar(*text);
		if (*text == '\n') {
			column = 0;
			line++;
		}
	}
}

static void print_table(struct top *top)
{
	struct winsize screen;
	size_t len;
	char *text;

	if (top->line_count)
		qsort(top->lines, top->line_count, sizeof(*top->lines), rank_cmp);

	text = put_to_string(put_table, top, &len);
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &screen))
		puts(text);
	else
		draw(text, screen.ws_row ? &screen : &(struct winsize){ 24, 80 });
	fflush(stdout);
	free(text);
}

static void free_line(void *data)
{
	struct line *line = data;

	free(line->key);
	free(line->job);
	free(line->owner);
	free(line->note);
	free(line);
}

static int one_round(struct top *top)
{
	struct res_query *qps = &top->qps;
	struct res_row row;
	size_t i;
	int err;

	top->connected = 0;
	top->taken = 0;
	top->turn_taken = 0;
	qps->no_query = true;
	err = res_query_run(qps, &top->sink);
	qps->no_query = false;
	top->unlisted = res_count_unlisted(qps, "qp");
	/* If there was room for more, all have had their turn. */
	if (top->turn >= top->connected || top->turn_taken < SAMPLES - top->notable_count)
		top->turn = 0;

	res_sample_qps(qps, top->rows, top->taken);
	idset_clear(&top->notable);
	top->notable_count = 0;
	for (i = 0; i < top->taken; i++) {
		res_row_load(&row, qps, top->rows[i]);
		add_qp(top, &row);
		free(top->rows[i]);
	}
	if (!err)
		print_table(top);

	tdestroy(top->tree, free_line);
	free(top->lines);
	top->tree = NULL;
	top->lines = NULL;
	top->line_count = 0;
	return err;
}

/* An older kernel queries every QP that it lists, so the rounds come less often. */
static __u64 period(const struct top *top)
{
	__u64 queries = top->taken * RES_SAMPLE_QUERIES +
			top->queries_all * top->qps.arrived;

	return queries > QUERIES_PER_PERIOD ? PERIOD_US * queries / QUERIES_PER_PERIOD :
	       PERIOD_US;
}

static int run(struct top *top)
{
	for (;;) {
		__u64 start = now_us();
		int err;

		top->qps.arrived = 0;
		err = one_round(top);
		if (err || ferror(stdout) || (top->count && !--top->count))
			return err ? : res_query_report_skipped(&top->qps, false) ? :
			       res_report_unlisted(&top->qps);

		sleep_until(start + period(top));
		res_forget();
		task_forget();
		err = talk_report(rd_read_devs(top->qps.rd));
		if (err)
			return err;
	}
}

static const char *by_name(__u8 idx)
{
	static const char * const names[] = { "job", "pid", "qp" };

	return res_name_in(names, ARRAY_SIZE(names), idx, "unknown");
}

static int parse_own(struct top *top, const char *key, const char *arg)
{
	if (!strcmp(key, "by")) {
		for (top->by = BY_JOB; top->by <= BY_QP; top->by++)
			if (!strcasecmp(arg, by_name(top->by)))
				return 0;
		pr_err("Invalid by \"%s\": valid is one of job pid qp\n", arg);
	} else if (!strcmp(key, "count")) {
		return res_parse_count(key, arg, &top->count);
	} else {
		return RES_NOT_OWN;
	}
	return -EINVAL;
}

static int parse(struct top *top, struct rd *rd)
{
	int i, words, err = 0;

	for (i = 0; i < rd->argc && !err; i += words) {
		words = min(rd->argc - i, strcmp(rd->argv[i], "not") ? 2 : 3);
		err = words == 2 ? parse_own(top, rd->argv[i], rd->argv[i + 1]) :
		      RES_NOT_OWN;
		if (err == RES_NOT_OWN)
			err = res_query_parse(&top->qps, words, rd->argv + i);
	}
	if (err)
		return err;

	top->limit = top->qps.limit;
	if (!json && !rd->no_query && !top->qps.sort &&
	    !res_query_uses(&top->qps, RES_QUERIED))
		return 0;

	pr_err("Error: top has its own order and form, and chooses QPs before it queries them. Try \"%s -s resource show qp\".\n",
	       rd->filename);
	return -EINVAL;
}

int res_top(struct rd *rd)
{
	struct top top = { { choose } };
	int err;

	if (res_wants_help(rd)) {
		pr_out("Usage: %s resource top [by { job | pid | qp }] [count N] [limit N] [ "
		       "[not] FIELD VALUE ]...\n",
		       rd->filename);
		pr_out("Shows the stuck and the busiest once a second, count times or until "
		       "interrupted.\n");
		pr_out("The fields are those of \"resource show qp help\" that need no query.\n");
		return 0;
	}

	res_query_init(&top.qps, rd, &res_qp_table);
	top.qps.diag = true;
	top.qps.hidden = true;
	top.qps.progress = true;
	err = parse(&top, rd) ? : run(&top);
	idset_clear(&top.notable);
	res_query_free(&top.qps);
	return err;
}
