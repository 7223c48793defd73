// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * monitor-print.c	Filter the monitor's rows, and print each as one line
 */

#include <stdio_ext.h>

#include "cmd/monitor.h"

/* Prints 06:39:43.120 and a space. Events come in bursts, so the second is kept. */
static void put_time(const struct timespec *time)
{
	unsigned int ms = time->tv_nsec / 1000000;
	static char text[32];
	static time_t second;
	struct tm tm;

	if (!*text || second != time->tv_sec)
		strftime(text, sizeof(text), "%T.", localtime_r(&time->tv_sec, &tm));
	second = time->tv_sec;

	put_str(text);
	put_dec(ms / 100);
	put_dec(ms / 10 % 10);
	put_dec(ms % 10);
	put_char(' ');
}

/* Text has the local time of day. JSON has the date too, and is in UTC. */
static void begin_line(const struct timespec *time, const char *event)
{
	if (!json) {
		put_time(time);
		put_str(event);
		put_char(' ');
		return;
	}
	new_json_obj_plain(json);
	open_json_object(NULL);
	print_json_time("time", time->tv_sec * US_PER_S + time->tv_nsec / 1000);
	print_json_name("event", event);
}

/* Writes the lines so far. Returns false if nothing more can be written. */
bool monitor_flush(void)
{
	if (!ferror(stdout) && !fflush(stdout))
		return true;

	/*
	 * A reader that closes the pipe, as head does, ends the monitor with
	 * success.
	 */
	if (errno == EPIPE) {
		__fpurge(stdout);
		clearerr(stdout);
	}
	return false;
}

/* Returns false if an earlier line could not be written. */
bool monitor_end_line(void)
{
	if (json) {
		close_json_object();
		delete_json_obj_plain();
	} else {
		put_char('\n');
	}
	return !ferror_unlocked(stdout) || monitor_flush();
}

/* The columns of the table's --brief, unaligned, and the cause of a failure */
static void print_brief(const struct res_row *row)
{
	static const char * const causes[] = { "failed-call", "failed-type",
					       "failed-cause",
					       "failed-reason", "failed-errno",
					       "exit-signal" };
	const struct res_column *column = row->query->table->columns;
	const struct res_field *field;
	size_t i;

	for (; column->header; column++) {
		if (column->field)
			res_put_field(row, column->field);
		else
			column->print(row);
		put_char(' ');
	}

	for (i = 0; i < ARRAY_SIZE(causes); i++) {
		field = res_query_field(row->query, causes[i]);
		if (field)
			res_print_field(row, field, RES_DETAILS);
	}
}

static int print_row(struct res_sink *sink, const struct res_row *row)
{
	struct monitor *mon = container_of(sink, struct monitor, sink);
	enum res_form form = json ? RES_JSON : RES_DETAILS;

	begin_line(&mon->time, monitor_event_name(mon->event));
	if (json) {
		print_json_name("table", row->query->table->name);
	} else {
		put_str(row->query->table->name);
		put_char(' ');
	}
	if (mon->rd->brief && !json && row->query->table->columns)
		print_brief(row);
	else
		res_print_row(row, form);
	mon->done |= !monitor_end_line();

	if (mon->limit && !--mon->limit)
		mon->done = true;
	return 0;
}

static bool has_skipped(const struct res_query *query)
{
	size_t i, state;

	for (i = 0; i < query->count; i++)
		for (state = 0; state < RES_STATES; state++)
			if (query->filters[i].skipped[state])
				return true;
	return false;
}

/* Prints @row as an @event, if its table, that event and the filters ask for it. */
void monitor_emit(struct monitor *mon, int event, const struct res_row *row)
{
	__u64 time;

	if (mon->done || !(mon->tables & 1 << (row->query - mon->queries)) ||
	    !(mon->events & 1 << event) || res_row_is_hidden(row))
		return;

	mon->event = event;
	if (res_row_number(row, RES_ATTR(RES_EVENT_TIME), &time))
		mon->time = (struct timespec){ time / 1000000000, time % 1000000000 };
	else
		clock_gettime(CLOCK_REALTIME, &mon->time);

	mon->sink.row = print_row;
	row->query->sink = &mon->sink;
	res_query_emit(row);

	/* Warn about the first skipped row at once: the totals come only at the end. */
	if (!mon->warned && has_skipped(row->query)) {
		mon->warned = true;
		res_query_report_skipped(row->query, false);
	}
}

void monitor_print_loss(struct monitor *mon, __u32 count)
{
	clock_gettime(CLOCK_REALTIME, &mon->time);
	begin_line(&mon->time, "lost");
	if (json)
		jsonw_u64_field(get_json_writer(), "count", count);
	else
		put_dec(count);
	mon->done |= !monitor_end_line();
}
