/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * fields.h	The fields that several tables share
 */
#ifndef _RDMA_TOOL_FIELDS_FIELDS_H_
#define _RDMA_TOOL_FIELDS_FIELDS_H_

#include "filter/addr.h"
#include "query/query.h"

/* From enum ib_qp_type and enum ib_qp_state, which no uapi header has whole */
enum { QPT_GSI = 1, QPT_RC = 2, QPT_UC = 3, QPT_DRIVER = 0xff };
enum { QPS_RESET, QPS_INIT, QPS_RTR, QPS_RTS, QPS_ERR = 6 };

/* What the num of a comm's value says about its str */
enum { COMM_PROCESS, COMM_MODULE };

/* owner.c */
extern const struct res_type res_type_comm;
extern const struct res_field res_process_fields[];
extern const struct res_field res_owner_fields[];
extern const struct res_field res_label_fields[];
extern const struct res_field res_truncated_fields[], res_withheld_fields[];
extern const struct res_field res_ctxn_fields[], res_late_ctxn_fields[];
extern const struct res_type res_type_comm_word;
extern const struct res_type res_type_padding;

__u8 res_owner(const struct res_row *row);
bool res_is_leak(const struct res_row *row);
bool res_shown_if_leak(const struct res_row *row, enum res_form form);
bool res_pdn_shown(const struct res_row *row, enum res_form form);
enum res_state res_padding(const struct res_row *row, int fields,
			   struct res_value *value);
void res_brief_owner(const struct res_row *row);

/* Prints "- -" for each field that @func finds missing. See res_padding(). */
#define RES_PADDING(func) \
	{ "-", &res_type_padding, RES_PLAIN, .flags = RES_UNLISTED, .get = (func) }

/* job.c */
extern const struct res_type res_type_uid, res_type_cgroup, res_type_job;
extern const struct res_field res_job_fields[], res_job_name_fields[];

enum res_state res_job_of_task(__u32 pid, const struct res_field *field,
			       struct res_value *value);

/* record.c */
struct res_record {
	/* The context of the object, if it has one */
	__u32 dev_idx, ctxn;
	__u8 owner;
	/* 0 unless the owner is alive and in our pid namespace */
	__u32 pid;
	/* The uid and the cgroup that the process had when it became the owner */
	bool has_uid;
	__u32 uid;
	__u64 cgroup_id;
	/*
	 * Its deepest cgroup then, or NULL. This points into the row that it
	 * came from.
	 */
	const char *cgroup_path;
	/* Its pid, also if it has exited */
	__u32 last_pid;
};

/* Tables without fields, for code that reads the attributes itself */
extern const struct res_table res_qp_dump, res_cm_id_dump;

int res_dump_quietly(struct rd *rd, const struct res_table *table,
		     int (*add)(struct res_sink *sink, const struct res_row *row));
void res_record_of_row(const struct res_row *row, struct res_record *record);
const struct res_record *res_record_of_ctx(struct rd *rd, __u32 dev_idx, __u32 ctxn);
const char *res_record_path(struct rd *rd, const struct res_record *record);
__u8 res_owner_of_cm_id(struct rd *rd, __u32 idn);
bool res_any_owner_is_stopped(struct rd *rd);
void res_records_forget(void);

/* event-cache.c */
struct res_cached_ctx {
	struct hlist_node node;
	struct res_record record;
	/* How many of the monitor's polls have found its owner gone */
	unsigned int sightings;
	bool stale;
};

struct res_cached_ctx *res_cache_find(__u32 dev_idx, __u32 ctxn);
struct res_cached_ctx *res_cache_keep(const struct res_row *row);
void res_cache_drop(const struct res_row *row);
void res_cache_mark(void);
void res_cache_sweep(void);
size_t res_cache_count(void);
const char *res_cache_cgroup(__u64 id);
const char *res_cache_path(const struct res_record *record);
void res_cache_forget(void);

/* addr.c */
extern const struct res_field res_addr_fields[];
extern const struct res_field res_either_end_fields[];
extern const struct res_field res_host_fields[];
extern const struct res_field res_failed_addr_fields[], res_failed_peer_fields[];
extern const struct res_field res_gid_fields[];

bool res_addr_of(const struct nlattr *attr, struct res_addr *addr);
bool res_addr_parse_host(const char *text, struct res_addr *addr);
void res_addr_put(struct nlmsghdr *nlh, int type, const struct res_addr *addr);

/* progress.c */
extern const struct res_field res_qp_progress_fields[];
extern const struct res_field res_cq_progress_fields[], res_srq_progress_fields[];

bool res_qp_state(const struct res_row *row, __u64 *state);
bool res_qp_is_sending(const struct res_row *row);
#define RES_STUCK_MS 3000
bool res_qp_is_stuck(const struct res_row *row);

/* rate.c */
#define RES_SAMPLE_QUERIES 2

extern const struct res_field res_rate_fields[];

void res_sample_qps(struct res_query *query, struct res_saved **rows, size_t count);
int res_sampled_fetch(struct res_query *query);
int res_sampled_emit(const struct res_row *row);

/* stock.c */
int res_stock_emit(const struct res_row *row, int (*emit)(const struct res_row *row));
void res_stock_forget(void);

/* reject.c */
extern const struct res_field res_reject_fields[];

/* kept.c */
enum res_state res_get_kept(const struct res_row *row, const struct res_field *field,
			    struct res_value *value);
struct res_saved *res_row_keep(const struct res_row *row);

/* leak.c */
struct res_kept_holder {
	__u32 pid;
	int fd;
	bool named;
	char comm[64];
};

extern const struct res_type res_type_holders;
extern const struct res_field res_holder_fields[], res_unseen_fields[];
extern const struct res_field res_heir_fields[];

void res_keep_holders(struct res_builder *builder, const struct res_field *field,
		      const struct res_value *value);
bool res_ctx_is_abandoned(const struct res_row *row);
int res_check_no_holders(const struct res_query *query);
void res_leaks_forget(void);

#endif /* _RDMA_TOOL_FIELDS_FIELDS_H_ */
