/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * parse.h	Read JSON Lines back into rows and findings
 */
#ifndef _RDMA_TOOL_SAVED_PARSE_H_
#define _RDMA_TOOL_SAVED_PARSE_H_

#include <json-c/json.h>

#include "check/check.h"

/* A longer line is refused. */
#define MAX_LINE (4 << 20)

#define LINE_IS_BROKEN "The line is cut off, or is not one JSON object"

/* A file that is being read. It starts zeroed, and can be used for one after another. */
struct lines {
	const char *path;
	FILE *file;
	/* Optional: gets a copy of all that is read */
	FILE *copy;
	/* Of the last line: its number, where it starts, and where the next one does */
	size_t number;
	off_t offset, next;
	/* What pdsh has put in front of it, or "" */
	const char *prefix;
	/* Its JSON, and the value of "table" in that, or "" */
	char *text, table[16];

	char *buffer, *rest;
	json_tokener *tokener;
};

/* lines.c */
void lines_start(struct lines *lines, const char *path, FILE *file);
int lines_next(struct lines *lines);
json_object *lines_try_parse(struct lines *lines);
json_object *lines_parse(struct lines *lines);
int lines_error(const struct lines *lines, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
int lines_check_version(const struct lines *lines, json_object *object);
void lines_free(struct lines *lines);

const char *member_string(json_object *object, const char *key);
__u64 member_number(json_object *object, const char *key);
bool member_time(json_object *object, const char *key, __u64 *us);
json_object *member_element(json_object *object, const char *key, size_t index);

/* row.c */
void saved_row(struct res_builder *builder, json_object *object, const char *host,
	       bool diag, struct res_row *row);

/* log.c */
int saved_finding(struct check *check, struct lines *lines, json_object *object,
		  const char *host);

#endif /* _RDMA_TOOL_SAVED_PARSE_H_ */
