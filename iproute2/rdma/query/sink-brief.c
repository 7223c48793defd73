// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * sink-brief.c	The sink that prints rows as aligned columns, for --brief
 *
 * Rows are measured in windows of a few thousand, so that memory stays flat. If
 * a later window widens a column, the header is printed again.
 */

#include "query/query.h"

#define WINDOW_ROWS 4096
#define MAX_COLUMNS 20
#define MAX_WIDTH 120
#define MIN_ELASTIC 12
#define GAP 2
#define ELLIPSIS "..."

struct brief {
	struct res_sink sink;
	struct res_column columns[MAX_COLUMNS];
	size_t count;
	const struct res_field *fields[MAX_COLUMNS];
	const char *headers[MAX_COLUMNS];
	size_t widest[MAX_COLUMNS], widths[MAX_COLUMNS];
	/* Writes to cells: the text of each cell of the window, with a NUL after it */
	FILE *window;
	char *cells;
	size_t size, rows;
};

static bool starts_char(char byte)
{
	return (byte & 0xc0) != 0x80;
}

static size_t width_of(const char *cell)
{
	size_t width = 0;

	while (*cell)
		width += starts_char(*cell++);
	return width;
}

/* Sets the widths of the columns for this window. Returns whether any has changed. */
static bool measure(struct brief *brief)
{
	size_t i, total = 0, widths[MAX_COLUMNS] = {};
	const char *cell = brief->cells;
	bool changed;

	for (i = 0; i < brief->rows * brief->count; i++, cell += strlen(cell) + 1) {
		size_t width = width_of(cell);

		if (width > brief->widest[i % brief->count])
			brief->widest[i % brief->count] = width;
	}

	for (i = 0; i < brief->count; i++)
		total += brief->widest[i] + (i ? GAP : 0);
	for (i = 0; i < brief->count; i++) {
		widths[i] = brief->widest[i];
		if (brief->columns[i].elastic && total > MAX_WIDTH &&
		    widths[i] > MIN_ELASTIC)
			widths[i] -= min(total - MAX_WIDTH, widths[i] - MIN_ELASTIC);
	}

	changed = memcmp(brief->widths, widths, sizeof(widths));
	memcpy(brief->widths, widths, sizeof(widths));
	return changed;
}

static void print_cell(const struct brief *brief, size_t column, const char *cell,
		       bool last_is_empty)
{
	size_t width = width_of(cell), room = brief->widths[column];

	if (width > room) {
		put_str(ELLIPSIS);
		for (width += strlen(ELLIPSIS); width > room; width -= starts_char(*cell))
			cell++;
	}
	put_str(cell);

	if (column + 1 == brief->count)
		put_char('\n');
	else if (column + 2 < brief->count || !last_is_empty)
		for (; width < room + GAP; width++)
			put_char(' ');
}

static void flush(struct brief *brief)
{
	const char *cell;
	size_t i;

	if (fflush(brief->window) || ferror(brief->window))
		rd_need(NULL);

	if (brief->rows && measure(brief))
		for (i = 0; i < brief->count; i++)
			print_cell(brief, i, brief->headers[i], false);

	cell = brief->cells;
	for (i = 0; i < brief->rows * brief->count; i++, cell += strlen(cell) + 1)
		print_cell(brief, i % brief->count, cell,
			   i % brief->count + 2 == brief->count &&
				   !cell[strlen(cell) + 1]);

	rewind(brief->window);
	brief->rows = 0;
}

static void put_field(const struct res_row *row, const struct res_field *field)
{
	struct res_value value;

	if (res_get(row, field, &value) != RES_FOUND)
		put_char('-');
	else if (field->type->brief)
		field->type->brief(&value);
	else
		field->type->text(&value);
}

/* Prints the field @name of @row as --brief would, or "-" if the row has none. */
void res_put_field(const struct res_row *row, const char *name)
{
	put_field(row, res_query_field(row->query, name));
}

struct named_field {
	const struct res_row *row;
	const char *name;
};

static void put_named(const void *data)
{
	const struct named_field *named = data;

	res_put_field(named->row, named->name);
}

/* Returns what res_put_field() prints, for the caller to free(). */
char *res_field_text(const struct res_row *row, const char *name)
{
	size_t len;

	return put_to_string(put_named, &(struct named_field){ row, name }, &len);
}

static int brief_row(struct res_sink *sink, const struct res_row *row)
{
	struct brief *brief = container_of(sink, struct brief, sink);
	FILE *before;
	size_t i;

	before = put_divert(brief->window);
	for (i = 0; i < brief->count; i++) {
		if (brief->fields[i])
			put_field(row, brief->fields[i]);
		else
			brief->columns[i].print(row);
		put_char('\0');
	}
	put_divert(before);

	if (++brief->rows == WINDOW_ROWS)
		flush(brief);
	return ferror_unlocked(stdout) ? RES_ENOUGH : 0;
}

static void brief_end(struct res_sink *sink)
{
	struct brief *brief = container_of(sink, struct brief, sink);

	flush(brief);
	fclose(brief->window);
	free(brief->cells);
	free(brief);
}

static void add_column(struct brief *brief, const struct res_query *query,
		       const struct res_column *column)
{
	const char *header = column->header;

	if (query->rd->no_query && column->no_query_header)
		header = column->no_query_header;
	if (column->field)
		brief->fields[brief->count] = res_query_field(query, column->field);
	brief->columns[brief->count] = *column;
	brief->headers[brief->count] = header;
	brief->widest[brief->count++] = strlen(header);
}

struct res_sink *res_brief_sink(struct res_query *query)
{
	struct brief *brief = rd_alloc(sizeof(*brief));
	const struct res_column *column = query->table->columns;

	brief->sink = (struct res_sink){ brief_row, brief_end };
	brief->window = rd_need(open_memstream(&brief->cells, &brief->size));

	if (query->rd->show_stats && query->table->stats_columns)
		column = query->table->stats_columns;
	if (query->rd->from && !query->table->parse)
		add_column(brief, query, &(struct res_column){ "HOST", "host" });
	for (; column->header && brief->count < MAX_COLUMNS; column++)
		add_column(brief, query, column);
	return &brief->sink;
}
