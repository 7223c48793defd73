// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * lines.c	Read a file of JSON Lines, as people pass them around
 *
 * It can have CRLF, blank lines and byte order marks, several files can be joined by
 * cat, and pdsh, clush and srun put "host: " in front of each line.
 */

#include <stdarg.h>

#include "saved/parse.h"

#define BOM "\xef\xbb\xbf"
#define SPACE " \t\r\n"
#define TABLE_FIRST "{\"table\":\""

void lines_start(struct lines *lines, const char *path, FILE *file)
{
	*lines = (struct lines){
		path, file, .prefix = "",
		.buffer = lines->buffer ? : rd_need(malloc(MAX_LINE)),
		.tokener = lines->tokener ? : rd_need(json_tokener_new()),
	};
}

void lines_free(struct lines *lines)
{
	free(lines->buffer);
	if (lines->tokener)
		json_tokener_free(lines->tokener);
}

/* Prints an error about the last line, and returns -EINVAL. */
int lines_error(const struct lines *lines, const char *format, ...)
{
	FILE *before = put_divert(stderr);
	char text[256];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);

	put_str("Error: ");
	put_name(lines->path);
	put_char(':');
	put_dec(lines->number ? : 1);
	put_str(": ");
	put_name(text);
	put_str(".\n");
	put_divert(before);
	return -EINVAL;
}

static char *skip_blanks(char *pos)
{
	pos += strspn(pos, SPACE);
	return strncmp(pos, BOM, strlen(BOM)) ? pos : pos + strlen(BOM);
}

/* Returns 1 if there is a line, 0 at the end, or a negative errno. */
static int read_line(struct lines *lines)
{
	char *pos = lines->buffer, *colon;
	size_t len;

	if (!fgets(pos, MAX_LINE, lines->file))
		return ferror(lines->file) ? lines_error(lines, "%s", strerror(errno)) :
		       0;

	len = strlen(pos);
	lines->number++;
	lines->offset = lines->next;
	lines->next += len;
	if ((!len || pos[len - 1] != '\n') && !feof(lines->file))
		return lines_error(lines,
				   "This is not text, or the line is longer than 4 MiB");
	if (lines->copy)
		fputs(pos, lines->copy);

	pos = skip_blanks(pos);
	colon = pos + strcspn(pos, "{:" SPACE);
	lines->prefix = "";
	if (*colon == ':' && strchr(SPACE, colon[1])) {
		*colon = '\0';
		lines->prefix = pos;
		pos = colon + 1;
	}
	lines->rest = pos;
	return 1;
}

/* Most lines are not wanted, so avoid parsing one just to learn its table. */
static void find_table(struct lines *lines)
{
	const char *name = lines->text + strlen(TABLE_FIRST);
	json_object *object;

	if (!strncmp(lines->text, TABLE_FIRST, strlen(TABLE_FIRST))) {
		strlcpy(lines->table, name,
			min(strcspn(name, "\"") + 1, sizeof(lines->table)));
		return;
	}

	json_tokener_reset(lines->tokener);
	object = json_tokener_parse_ex(lines->tokener, lines->text, -1);
	strlcpy(lines->table, member_string(object, "table") ? : "",
		sizeof(lines->table));
	json_object_put(object);
}

/*
 * Moves to the next line that is not blank. Returns 1, 0 at the end, or a
 * negative errno.
 */
int lines_next(struct lines *lines)
{
	int ret;

	while (!lines->rest || !*skip_blanks(lines->rest)) {
		ret = read_line(lines);
		if (ret <= 0)
			return ret;
	}

	lines->text = skip_blanks(lines->rest);
	lines->rest = NULL;
	find_table(lines);

	/* If a file has lost its last newline, cat puts the next one on that line. */
	if (!strcmp(lines->table, "end") && strchr(lines->text, '}'))
		lines->rest = strchr(lines->text, '}') + 1;
	return 1;
}

/* Returns the line's object for json_object_put(), or NULL. */
json_object *lines_try_parse(struct lines *lines)
{
	size_t len = lines->rest ? (size_t)(lines->rest - lines->text) :
		     strlen(lines->text);
	json_object *object;
	size_t end;

	json_tokener_reset(lines->tokener);
	object = json_tokener_parse_ex(lines->tokener, lines->text, len);
	end = json_tokener_get_parse_end(lines->tokener);
	if (json_object_is_type(object, json_type_object) &&
	    (end >= len || !*skip_blanks(lines->text + end)))
		return object;

	json_object_put(object);
	return NULL;
}

/* The same, but it prints an error before it returns NULL. */
json_object *lines_parse(struct lines *lines)
{
	json_object *object = lines_try_parse(lines);

	if (!object)
		lines_error(lines, LINE_IS_BROKEN);
	return object;
}

int lines_check_version(const struct lines *lines, json_object *object)
{
	__u64 version = member_number(object, "version");

	if (version > SAVED_VERSION)
		return lines_error(lines, "This has version %llu, and needs a newer rdma",
				   version);
	return version ? 0 : lines_error(lines, "This has no version");
}

static json_object *member(json_object *object, const char *key, enum json_type type)
{
	json_object *value = json_object_object_get(object, key);

	return json_object_is_type(value, type) ? value : NULL;
}

/* These return NULL, 0 or false if there is no such member of that type. */

const char *member_string(json_object *object, const char *key)
{
	return json_object_get_string(member(object, key, json_type_string));
}

__u64 member_number(json_object *object, const char *key)
{
	return json_object_get_uint64(member(object, key, json_type_int));
}

/* The reverse of print_json_time() */
bool member_time(json_object *object, const char *key, __u64 *us)
{
	const char *text = member_string(object, key);
	struct tm tm = {};

	text = text ? strptime(text, "%Y-%m-%dT%H:%M:%S.", &tm) : NULL;
	if (!text || tm.tm_year < 70)
		return false;

	*us = timegm(&tm) * US_PER_S + strtoul(text, NULL, 10) % 1000 * US_PER_MS;
	return true;
}

/* With @key NULL, @object is the array itself. */
json_object *member_element(json_object *object, const char *key, size_t index)
{
	json_object *array = key ? json_object_object_get(object, key) : object;

	return json_object_is_type(array, json_type_array) ?
	       json_object_array_get_idx(array, index) : NULL;
}
