/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * query.h	Tables, and queries on them
 *
 * A query fetches the rows of a table, decodes and filters each, and passes
 * those that match to a sink. Sinks form a chain: one may sort or group the
 * rows, one may limit them, and the last prints them.
 */
#ifndef _RDMA_TOOL_QUERY_QUERY_H_
#define _RDMA_TOOL_QUERY_QUERY_H_

#include "query/field.h"

/*
 * Functions that pass rows on return 0, a negative errno, or this to stop
 * without an error.
 */
#define RES_ENOUGH 1

struct res_sink {
	/* Takes one row, which lasts only for the call */
	int (*row)(struct res_sink *sink, const struct res_row *row);
	/*
	 * Optional: passes on any rows that it has kept, ends the next sink,
	 * and frees this one
	 */
	void (*end)(struct res_sink *sink);
};

/* A column of --brief */
struct res_column {
	const char *header;
	/* The name of the field that it shows */
	const char *field;
	/* Prints the cell of a column that is not simply one field */
	void (*print)(const struct res_row *row);
	/* If a line would be too wide, this column's cells lose their start. */
	bool elastic;
	/* Optional: the header with --no-query, where the column has another meaning */
	const char *no_query_header;
};

/* All that the code in query/ and fields/ knows about a table */
struct res_table {
	const char *name;
	/* In the order of printing, and ending with an empty entry, as do the columns */
	const struct res_field *fields;
	const struct res_column *columns;
	/* Optional: the columns with -s */
	const struct res_column *stats_columns;
	/*
	 * Names of fields, separated by spaces. An abbreviated filter means the first
	 * of these that it fits, so that it keeps its meaning when fields are added.
	 */
	const char *abbreviated;
	/* For the help */
	const char *about;
	const char * const *examples;

	/* The netlink command that lists it, or 0 if the tool makes the rows itself */
	__u32 command;
	/* The attribute in which a dump nests the rows */
	__u16 nest;
	/* Its objects can belong to a port. */
	bool has_ports;
	/*
	 * It can be listed without naming a device, and has objects that have
	 * no device.
	 */
	bool is_global;
	/*
	 * Its rows carry the owner's uid and cgroup id. Other rows get those
	 * from their context.
	 */
	bool has_job;
	/* Its rows come from a search of /proc. */
	bool scans_proc;

	/* The rest are optional. */

	/* Whether the object has no port because it serves every port of its device */
	bool (*on_every_port)(const struct res_row *row);
	/*
	 * For objects that an rdma_cm file keeps alive, and not a uverbs file: the
	 * attribute that has the number under which that file's fdinfo lists the object
	 */
	int (*held_cm_id)(const struct res_row *row);
	/* Whether the kernel lists the object only on request, as for -dd */
	bool (*is_hidden)(const struct res_row *row);
	/* Whether the filters ask for such objects */
	bool (*wants_hidden)(const struct res_query *query);

	/* Replaces res_query_parse() for the words of a command */
	int (*parse)(struct res_query *query, int argc, char **argv);
	/* Replaces res_fetch() */
	int (*fetch)(struct res_query *query);
	/* Replaces res_query_emit() for the rows that the kernel sends */
	int (*emit)(const struct res_row *row);
	/*
	 * Ends a command for which parse() was called, and returns 0 or an
	 * error of its own
	 */
	int (*finish)(struct res_query *query);
};

/* One "[not] FIELD VALUE" of a command */
struct res_filter {
	const struct res_field *field;
	struct filter_value value;
	bool negated;
	/*
	 * By the reason: the rows that were left out only because they do not
	 * show the field
	 */
	size_t skipped[RES_STATES];
};

struct res_query {
	struct rd *rd;
	const struct res_table *table;
	/* The table's fields, with each group replaced by its members, and then NULL */
	const struct res_field **fields;
	/* Those of them that are printed, once res_print_row() has needed them */
	struct res_printed *printed;
	/* Of enum res_flag: fields with any of these are not printed. */
	__u32 unprinted;
	struct res_filter *filters;
	size_t count;
	const struct res_field *sort;
	/* 0 for none */
	__u64 limit;
	/* Ask for the driver's raw bytes in place of fields, as -r does. */
	bool raw;
	/*
	 * Print no errors: the query only helps another one, which reports what
	 * is missing.
	 */
	bool quiet;
	/*
	 * Give a wildcard listener its own row, beside those of its ids on each
	 * device.
	 */
	bool all_listeners;
	/* Also list the objects that the kernel lists only on request, as -dd does. */
	bool hidden;
	/* Ask for the RES_DIAG fields even if they are not printed. */
	bool diag;
	/*
	 * If the kernel lacks those, work out what can be: see fields/stock.c.
	 * The caller then says what is still missing.
	 */
	bool completes;
	/* It is no error if a device goes, or a removal ends, while the query runs. */
	bool devs_may_go;
	/* Leave the driver alone, as with --no-query. */
	bool no_query;
	/* Ask for RES_COOKIE, which a request to break a connection needs. */
	bool cookies;
	/* Ask for the RES_STATS fields and print them, as with -s. */
	bool progress;
	/* A row has come without them from a kernel that is too old. */
	bool lacks_progress;
	/*
	 * The rows are for the monitor. Their pids may be reused by now, so
	 * /proc is not read.
	 */
	bool for_monitor;
	/*
	 * Optional: the query that gets the rows from the sink. The kernel is
	 * sent its filters.
	 */
	const struct res_query *consumer;
	/*
	 * Optional: only rows of the devices and the owners that this other query
	 * allows need be fetched.
	 */
	const struct res_query *objects;
	/*
	 * Optional: replaces the get() of every field. It is for rows that have been
	 * kept, about which this machine can no longer be asked.
	 */
	enum res_state (*get)(const struct res_row *row, const struct res_field *field,
			      struct res_value *value);

	struct res_sink *sink;
	/* For the table's own functions */
	void *priv;
	/* How many rows the kernel has sent, and how many have passed the filters */
	__u32 arrived;
	size_t matched;
	/* Some row had an attribute of the wrong size. */
	bool malformed;
};

/* query.c */
void res_query_init(struct res_query *query, struct rd *rd,
		    const struct res_table *table);
int res_query_parse(struct res_query *query, int argc, char **argv);
int res_parse_count(const char *key, const char *arg, __u64 *count);
int res_query_add(struct res_query *query, const struct res_field *field, const char *arg,
		  bool negated);
int res_query_emit(const struct res_row *row);
bool res_query_holds(const struct res_query *query, const struct res_row *row);
bool res_query_may_pass(const struct res_row *row, enum res_flag later);
bool res_query_may_own(const struct res_query *query, const struct res_row *ctx);
bool res_query_passes(const struct res_row *row, const struct res_type *ignored);
bool res_query_has_skipped(const struct res_query *query);
int res_query_report_skipped(const struct res_query *query, bool empty);
void res_query_free(struct res_query *query);

bool res_query_uses(const struct res_query *query, enum res_flag flag);
bool res_query_needs_holders(const struct res_query *query);
bool res_query_wants_hidden(const struct res_query *query);
bool res_row_is_hidden(const struct res_row *row);
bool res_query_wants_progress(const struct res_query *query);
const struct res_field *res_query_field(const struct res_query *query, const char *name);
const struct res_field *res_query_id(const struct res_query *query);
bool res_row_has(const struct res_row *row, const char *name, struct res_value *value);
const struct res_field *res_query_resolve(const struct res_query *query, const char *key);
const struct filter_value *res_query_wanted(const struct res_query *query,
					    const char *name);

/* multi.c */
int res_multi_add(struct res_query *queries, size_t count, unsigned int *tables,
		  const char *key, const char *arg, bool negated);
int res_parse_pairs(struct rd *rd,
		    int (*parse)(void *data, const char *key, const char *arg,
				 bool negated), void *data);
int res_parse_set(const char *key, const char *(*names)(__u8), const char *arg,
		  unsigned int *set);

/* suggest.c */
void res_suggest_field(const struct res_query *queries, size_t count, const char *key);
void res_suggest_value(const struct res_query *query, const struct res_field *refused,
		       const char *arg);

/* link.c */
extern const struct res_type res_type_link, res_type_dev;
extern const struct res_field res_dev_fields[];
extern const struct res_field res_hostname_fields[];
extern const struct res_field res_link_fields[];

bool res_dev_is_iwarp(const struct rd *rd, __u32 dev_idx);
bool res_filter_is_link(const struct res_filter *filter);
int res_link_check(const struct res_query *query);
bool res_link_wanted(const struct res_query *query, const char *dev_name);
__u32 res_link_port(const struct res_query *query);
void res_link_of_dev(struct res_value *value, const char *dev_name);
bool res_dev_is_being_removed(struct rd *rd, const char *name);
int res_each_removed_dev(const struct res_query *query,
			 int (*func)(char *name, void *data), void *data);
bool res_wants_removed_dev(const struct res_query *query);

/* fetch.c */

/*
 * The kernel cannot answer a request of this kind, so the caller must ask in
 * another way.
 */
#define RES_UNSUPPORTED 2

int res_fetch(struct res_query *query);
int res_fetch_global(struct res_query *query);
int res_lookup(struct res_query *query, const struct res_row *old, struct res_sink *sink);
int res_query_run(struct res_query *query, struct res_sink *sink);
bool res_kernel_has_diag(struct rd *rd);
int res_check_no_query(const struct res_query *query);

/* kernel-filter.c */
void res_put_kernel_filters(struct nlmsghdr *nlh, const struct res_query *query);

/* sink-*.c */
void res_put_field(const struct res_row *row, const char *name);
char *res_field_text(const struct res_row *row, const char *name);
void res_print_row(const struct res_row *row, enum res_form form);
struct res_sink *res_print_sink(struct res_query *query);
struct res_sink *res_brief_sink(struct res_query *query);
struct res_sink *res_group_sink(struct res_query *query, struct res_sink *next);
struct res_sink *res_sort_sink(struct res_query *query, struct res_sink *next);
struct res_sink *res_limit_sink(struct res_query *query, struct res_sink *next);

#endif /* _RDMA_TOOL_QUERY_QUERY_H_ */
