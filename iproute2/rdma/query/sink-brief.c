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

struct cell {
	const char *text;
	/* In bytes, and in characters */
	__u32 len, width;
};

struct brief {
	struct res_sink sink;
	struct res_column columns[MAX_COLUMNS];
	size_t count;
	const struct res_field *fields[MAX_COLUMNS];
	struct cell headers[MAX_COLUMNS];
	size_t widest[MAX_COLUMNS], widths[MAX_COLUMNS];
	/* Writes to text: each cell of the window, with a NUL after it */
	FILE *window;
	char *text;
	size_t size, rows;
	/* Where a line is put together */
	char *line;
	struct cell cells[WINDOW_ROWS][MAX_COLUMNS];
};

static bool starts_char(char byte)
{
	return (byte & 0xc0) != 0x80;
}

static struct cell cell_of(const char *text)
{
	struct cell cell = { text };

	for (; text[cell.len]; cell.len++)
		cell.width += starts_char(text[cell.len]);
	return cell;
}

static void find_cells(struct brief *brief)
{
	const char *text = brief->text;
	size_t row, i;

	for (row = 0; row < brief->rows; row++) {
		for (i = 0; i < brief->count; i++) {
			struct cell cell = cell_of(text);

			if (cell.width > brief->widest[i])
				brief->widest[i] = cell.width;
			brief->cells[row][i] = cell;
			text += cell.len + 1;
		}
	}
}

/* Sets the widths of the columns for this window. Returns whether any has changed. */
static bool measure(struct brief *brief)
{
	size_t i, total = 0, widths[MAX_COLUMNS] = {};
	bool changed;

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

/* Copies @cell to @to, without its start if it is wider than @room. Returns the end. */
static char *copy_cell(char *to, const struct cell *cell, size_t room)
{
	const char *text = cell->text;
	size_t width = cell->width;

	if (width > room) {
		to = stpcpy(to, ELLIPSIS);
		for (width += strlen(ELLIPSIS); width > room; width -= starts_char(*text))
			text++;
	}
	return mempcpy(to, text, cell->text + cell->len - text);
}

static void print_line(const struct brief *brief, const struct cell *cells)
{
	size_t i, spaces, last = brief->count - 1;
	char *end = brief->line;

	/* An empty last cell must not leave spaces at the end of the line. */
	if (last && !cells[last].len)
		last--;

	for (i = 0; i < last; i++) {
		end = copy_cell(end, &cells[i], brief->widths[i]);
		spaces = GAP;
		if (cells[i].width < brief->widths[i])
			spaces += brief->widths[i] - cells[i].width;
		memset(end, ' ', spaces);
		end += spaces;
	}
	end = copy_cell(end, &cells[last], brief->widths[last]);
	*end++ = '\n';
	put_line(brief->line, end - brief->line);
}

/* No line is longer than the window's text and the padding of every column. */
static void make_room_for_line(struct brief *brief)
{
	size_t i, room = brief->size;

	for (i = 0; i < brief->count; i++)
		room += brief->widest[i] + GAP;
	brief->line = rd_need(realloc(brief->line, room));
}

static void flush(struct brief *brief)
{
	size_t row;

	if (fflush(brief->window) || ferror(brief->window))
		rd_need(NULL);

	find_cells(brief);
	make_room_for_line(brief);
	if (brief->rows && measure(brief))
		print_line(brief, brief->headers);
	for (row = 0; row < brief->rows; row++)
		print_line(brief, brief->cells[row]);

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
	free(brief->text);
	free(brief->line);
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
	brief->headers[brief->count] = cell_of(header);
	brief->widest[brief->count++] = strlen(header);
}

struct res_sink *res_brief_sink(struct res_query *query)
{
	struct brief *brief = rd_alloc(sizeof(*brief));
	const struct res_column *column = query->table->columns;

	brief->sink = (struct res_sink){ brief_row, brief_end };
	brief->window = rd_need(open_memstream(&brief->text, &brief->size));

	if (query->rd->show_stats && query->table->stats_columns)
		column = query->table->stats_columns;
	if (query->rd->from && !query->table->parse)
		add_column(brief, query, &(struct res_column){ "HOST", "host" });
	for (; column->header && brief->count < MAX_COLUMNS; column++)
		add_column(brief, query, column);
	return &brief->sink;
}
