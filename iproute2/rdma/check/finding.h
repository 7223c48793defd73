/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * finding.h	A problem that has been found, and sets of them
 */
#ifndef _RDMA_TOOL_CHECK_FINDING_H_
#define _RDMA_TOOL_CHECK_FINDING_H_

#include "tables/tables.h"

/* Each has an entry in rdma-resource-check(8). */
enum kind {
	KIND_MODIFY_REFUSED,
	KIND_CREATE_REFUSED,
	KIND_BIND_REFUSED,
	KIND_CONNECT_FAILED,
	KIND_RECONNECTING,
	KIND_CONNECTION_BROKEN,
	KIND_QP_FAILED,
	KIND_STUCK,
	KIND_LOSSY,
	KIND_PEER_STOPPED,
	KIND_PATH_FAULT,
	KIND_BACKLOG_FULL,
	KIND_CQ_FULL,
	KIND_NEAR_LIMIT,
	KIND_LEAK,
	KIND_CRASHED,
	KIND_KILLED,
	KIND_REMOVAL_BLOCKED,
	KIND_STORM,
	/* These need the snapshots of both ends. */
	KIND_PEER_MISSING,
	KIND_PEER_FAILED,
	KIND_PEER_MISMATCH,
	KIND_MTU_MISMATCH,
	KIND_NO_RECEIVES,
	KIND_WAITED_FOR,
	KINDS
};

enum severity { ERROR, WARNING };

/* The format of the log and of snapshots */
#define SAVED_VERSION 1
#define LOG_DIR "/var/log/rdma"
#define DEFAULT_LOG LOG_DIR "/findings.jsonl"

struct rule;

/* Its strings are safe to print, and belong to it. */
struct finding {
	struct list_head list;
	enum kind kind;
	/* Findings with the same key have one cause, and make one line. */
	char *key;
	/* NULL for this host */
	char *host;
	char *job, *process, *object, *text;
	/*
	 * How many objects or events it stands for. The strings are those of
	 * the first.
	 */
	__u64 count;
	/* When it happened, in microseconds since 1970, or 0 if it is so now */
	__u64 time;
	/* The kept row of the first object, or NULL, and a query that can print it */
	struct res_saved *row;
	struct res_query *query;

	/* The rest is for the monitor. */
	const struct rule *rule;
	__u32 pid;
	/* The number of the last event that it stands for */
	__u64 event;
	/* Its process had been refused before, as when a library searches for a limit. */
	bool repeated;
	/* By now_us(): when it was first seen, and when it is to be looked at again */
	__u64 since, due;
	/* How long its next line must wait, and its count over all of its lines */
	__u64 holdoff, total;
};

struct findings {
	struct list_head list;
	void *tree;
	size_t count;
};

const char *kind_name(__u8 kind);
const char *severity_name(__u8 severity);
enum severity kind_severity(enum kind kind);

struct finding *finding_new(enum kind kind, const struct res_row *row, const char *cause,
			    char *text);
char *finding_key(enum kind kind, const struct res_row *row, const char *cause);
void finding_append(struct finding *finding, char *sentence);
void finding_print_json(const struct finding *finding);
void finding_print_text(const struct finding *finding, bool with_date);
void finding_free(struct finding *finding);

void findings_init(struct findings *set);
struct finding *findings_find(struct findings *set, const char *key);
struct finding *findings_add(struct findings *set, struct finding *finding);
void findings_remove(struct findings *set, struct finding *finding);
void findings_clear(struct findings *set);

#endif /* _RDMA_TOOL_CHECK_FINDING_H_ */
