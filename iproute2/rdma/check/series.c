// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * series.c	Numbers in the text format of Prometheus
 */

#include <search.h>

#include "rdma.h"
#include "check/series.h"

struct series {
	const struct metric *metric;
	char *labels;
	double value;
};

static int series_cmp(const void *left, const void *right)
{
	const struct series *a = left, *b = right;

	return strcmp(a->metric->name, b->metric->name) ? : strcmp(a->labels, b->labels);
}

static void put_labels(const void *data)
{
	const char * const *label;
	const char *pos;

	for (label = data; *label; label += 2) {
		put_char(label == data ? '{' : ',');
		put_str(label[0]);
		put_str("=\"");
		for (pos = label[1]; *pos; pos++) {
			if (*pos == '"' || *pos == '\\')
				put_char('\\');
			put_char(*pos);
		}
		put_char('"');
	}
	if (label != data)
		put_char('}');
}

/*
 * @labels has names and values in turn, and then NULL. A value must be printable
 * UTF-8, as put_word() makes it.
 */
void series_add(struct series_set *set, const struct metric *metric, double value,
		const char * const *labels)
{
	struct series **slot, *series = rd_alloc(sizeof(*series));
	size_t len;

	*series = (struct series){ metric, put_to_string(put_labels, labels, &len),
				   value };
	slot = rd_need(tsearch(series, &set->tree, series_cmp));
	if (*slot == series)
		return;

	(*slot)->value = metric->join ? metric->join((*slot)->value, value) :
					(*slot)->value + value;
	free(series->labels);
	free(series);
}

static const struct metric *last_metric;

static void print_node(const void *node, VISIT visit, int depth)
{
	const struct series *series = *(const struct series * const *)node;
	const struct metric *metric = series->metric;
	char text[256];

	if (visit != postorder && visit != leaf)
		return;

	if (metric != last_metric) {
		snprintf(text, sizeof(text), "# HELP %s %s\n# TYPE %s %s\n", metric->name,
			 metric->help, metric->name, metric->type);
		put_str(text);
	}
	last_metric = metric;

	put_str(metric->name);
	put_str(series->labels);
	snprintf(text, sizeof(text), " %.16g\n", series->value);
	put_str(text);
}

static void free_series(void *data)
{
	free(((struct series *)data)->labels);
	free(data);
}

/* Prints @set, and empties it. */
void series_print(struct series_set *set)
{
	last_metric = NULL;
	twalk(set->tree, print_node);
	tdestroy(set->tree, free_series);
	set->tree = NULL;
}
