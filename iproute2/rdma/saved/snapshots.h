/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * snapshots.h	The snapshots that --from has named
 */
#ifndef _RDMA_TOOL_SAVED_SNAPSHOTS_H_
#define _RDMA_TOOL_SAVED_SNAPSHOTS_H_

#include "saved/parse.h"

struct source {
	char *path;
	/* A copy of what cannot be read twice, such as a pipe, or NULL */
	FILE *copy;
};

struct snapshot {
	char *host;
	/* In microseconds since 1970 */
	__u64 time;
	/* Its index in the sources, and the number of its first line there */
	size_t source, line;
	/* The lines after that which have been read so far */
	__u64 lines;
	/* It has its last line. If not, it is left out. */
	bool whole;
	/* As in rdma-resource-save(8) */
	bool diag, all_qps, all_findings;
};

struct snapshots {
	struct source *sources;
	size_t source_count;
	struct snapshot *list;
	size_t count;
	struct lines lines;
	/* Something could not be read, and that has been said. */
	bool failed;
};

/* Returns 0 to go on, RES_ENOUGH, or a negative errno. */
typedef int (*snapshots_take_t)(struct snapshot *snapshot, const char *table,
				json_object *object, void *data);

int snapshots_each(struct snapshots *all, const char * const *tables,
		   snapshots_take_t take, void *data);
json_object *snapshots_line_at(struct snapshots *all, const struct snapshot *snapshot,
			       off_t offset);

#endif /* _RDMA_TOOL_SAVED_SNAPSHOTS_H_ */
