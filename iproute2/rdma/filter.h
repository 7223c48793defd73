/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * filter.h	Values of filters
 */
#ifndef _RDMA_TOOL_FILTER_H_
#define _RDMA_TOOL_FILTER_H_

#include <stdbool.h>
#include <stdio.h>
#include <linux/types.h>

struct filters;
struct rd;

/* One of the alternatives in a comma-separated list */
struct filter_item {
	const char *text;
	/* A number or a range */
	__u64 min, max;
	/* From the filter's own parser; freed with free() */
	void *data;
};

struct filter_value {
	struct filter_item *items;
	size_t count;
	char *buf;
	/* A row could not be judged, as the kernel lacks the field. */
	bool unsupported;
};

int filter_parse(const struct filters *filter, const char *arg,
		 struct filter_value *value);
void filter_free(struct filter_value *value);
int filter_parse_number(const char *str, __u64 max, __u64 *number);
void filter_print_names(FILE *out, const struct filters *filter);

bool filter_has_number(const struct filter_value *value, __u64 number);
bool filter_has_name(const struct filter_value *value, const char *name);
bool filter_is_one_number(const struct filter_value *value);

const struct filters *filter_find(const struct filters *table, const char *key);
struct filter_value *rd_filter(struct rd *rd, const char *key);
int rd_filter_finish(struct rd *rd);

#endif /* _RDMA_TOOL_FILTER_H_ */
