/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * series.h	Numbers in the text format of Prometheus
 */
#ifndef _RDMA_TOOL_CHECK_SERIES_H_
#define _RDMA_TOOL_CHECK_SERIES_H_

#include <stdbool.h>
#include <linux/types.h>

struct metric {
	const char *name, *type, *help;
	/* How two values of one series are joined. By default they are added. */
	double (*join)(double a, double b);
};

/* Starts zeroed */
struct series_set {
	void *tree;
};

void series_add(struct series_set *set, const struct metric *metric, double value,
		const char * const *labels);
void series_print(struct series_set *set);

#endif /* _RDMA_TOOL_CHECK_SERIES_H_ */
