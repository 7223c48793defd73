/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * field.h	Rows, and the fields that describe them
 *
 * A table is an array of fields. Its help, its filters, its text, its JSON and
 * its sort keys all come from that array.
 */
#ifndef _RDMA_TOOL_QUERY_FIELD_H_
#define _RDMA_TOOL_QUERY_FIELD_H_

#include "rdma.h"

#define RES_NO_DEV 0xffffffff
#define RES_DEV_NAME_SIZE 64

/* The offset of a row's added values from its data */
#define RES_ADDED_AT(size) (((size) + 7) / 8 * 8)

struct res_row {
	struct res_query *query;
	/* The row's netlink attributes, or a structure that only its table knows */
	const void *data;
	size_t size;
	/* The size of the values that the tool has added. They follow the data. */
	size_t added;
	/* The row's place in the order of arrival */
	__u32 serial;
	/* RES_NO_DEV and NULL if the object has no device */
	__u32 dev_idx;
	const char *dev_name;
	__u32 port;
	/*
	 * Where each attribute is in the data, counting units of NLA_ALIGNTO from 1.
	 * Read them with res_row_attr().
	 */
	__u16 slots[NLDEV_SLOTS];
};

/* Returns the attribute of this @type, or NULL if the row has none. */
static inline const struct nlattr *res_row_attr(const struct res_row *row,
						unsigned int type)
{
	size_t place = row->slots[nldev_slot(type)];

	return place ? (const struct nlattr *)row->data + place - 1 : NULL;
}

/* Whether a row has a value for a field, and if not, why */
enum res_state {
	RES_FOUND,
	/* The object has no such value. */
	RES_NONE,
	/* The value is unknown, as in a truncated row, and passes every filter. */
	RES_MAYBE,
	/*
	 * With the states below, a filter skips the row and reports that. The
	 * kernel is too old to send the field; this reader may not see it; it
	 * was a cgroup that is gone; or it cannot be told for another reason.
	 */
	RES_UNREPORTED,
	RES_WITHHELD,
	RES_REMOVED,
	RES_UNCERTAIN,
	RES_STATES,
};

/* The value of a field. Its pointers last as long as the row's data. */
struct res_value {
	__u64 num;
	const char *str;
	/* The value is a list, and may have more members than are known. */
	bool partial;
	/* For the type's own use */
	const void *data, *other;
};

struct res_type {
	/*
	 * What a filter takes, for the help. NULL if that is one of the field's
	 * names.
	 */
	const char *syntax;
	int (*parse)(const struct filter_syntax *syntax, struct filter_item *item);
	/* As in struct filter_syntax */
	int (*order)(const void *left, const void *right);
	filter_speller_t spell;
	bool (*match)(const struct filter_value *filter, const struct res_value *value);
	/* For "sort": negative if @a comes first */
	int (*compare)(const struct res_value *a, const struct res_value *b);
	void (*text)(const struct res_value *value);
	void (*json)(const char *key, const struct res_value *value);
	/* Optional: replaces text() with --brief */
	void (*brief)(const struct res_value *value);
	/* The value is a device, with or without a port. */
	bool is_link;
};

enum res_form {
	RES_PLAIN = 1 << 0,
	RES_DETAILS = 1 << 1,
	RES_JSON = 1 << 2,
	RES_ALWAYS = RES_PLAIN | RES_DETAILS | RES_JSON,
	RES_TEXT = RES_PLAIN | RES_DETAILS,
	/* For new fields: scripts parse the plain rows, so those must not change. */
	RES_EXTRA = RES_DETAILS | RES_JSON,
};

enum res_flag {
	/* The object's id: a filter with one value becomes a lookup. */
	RES_ID = 1 << 0,
	/* The field is printed, but is no filter and is not in the help. */
	RES_UNLISTED = 1 << 1,
	/* The value 0 is neither sent nor printed. */
	RES_NONZERO = 1 << 2,
	/* A filter with one value goes to the kernel, as the field's own attribute. */
	RES_KERNEL_MATCHES = 1 << 3,
	/* The value comes from a search of /proc for holders. */
	RES_SCANNED = 1 << 4,

	/* The other flags tell res_missing() why a row may lack the attribute. */

	/* The kernel sends it only to a reader who has CAP_NET_ADMIN. */
	RES_SECRET = 1 << 5,
	/* A kernel that does not send RES_OWNER does not know it. */
	RES_NEWER = 1 << 6,
	/*
	 * It is sent along with RES_OWNER, so a truncated row that has its owner
	 * is not missing it.
	 */
	RES_OWNED = 1 << 7,
	/* It is sent only in answer to RES_DIAG, which an older kernel ignores. */
	RES_DIAG = 1 << 8,
	/* The kernel may withhold it from this reader, and then sends RES_WITHHELD. */
	RES_PRIVATE = 1 << 9,
	/* The kernel gets it by querying the driver, which --no-query forbids. */
	RES_QUERIED = 1 << 10,
	/* The driver sends it only in answer to RES_PROGRESS. */
	RES_PROGRESS = 1 << 11,

	/* The field costs extra, and is printed only with -s. */
	RES_STATS = 1 << 12,
	/* It takes two samples, so it is not known when the row arrives. */
	RES_SAMPLED = 1 << 13,
	/* It tells where a program's memory is, so a snapshot leaves it out. */
	RES_UNSAVED = 1 << 14,
	/* The field is printed only for rows from a snapshot. */
	RES_SAVED = 1 << 15,
};

/* Give the first three members by position, and the others by name. */
struct res_field {
	const char *name;
	const struct res_type *type;
	/* Of enum res_form: where it is printed. 0 for a field that is only a filter. */
	__u8 forms;

	/* What it means, in whole sentences. "TABLE help" and the man page print this. */
	const char *help;
	/* The netlink attribute that has the value */
	__u16 attr;
	/*
	 * Optional: an attribute that came with this field, if the table got
	 * @attr later than other tables did
	 */
	__u16 since;
	/* Of enum res_flag */
	__u32 flags;
	/* Optional: gets the value. By default @attr is read as a number. */
	enum res_state (*get)(const struct res_row *row, const struct res_field *field,
			      struct res_value *value);
	/* Optional: whether this row prints the field in that form */
	bool (*shown)(const struct res_row *row, enum res_form form);
	/* Optional: true if a row that does not show the field can never match @filter */
	bool (*excludes)(const struct filter_value *filter);
	/* As in struct filter_syntax */
	const char *(*names)(__u8 idx);
	__u64 max;
	/* Optional: the enum rdma_nl_res_filter by which the kernel can filter on it */
	__u8 kernel_filter;

	/* An entry that has only this member stands for an array that tables share. */
	const struct res_field *group;
};

#define RES_ATTR(name) RDMA_NLDEV_ATTR_##name
#define ROW_ATTR(row, name) res_row_attr(row, RES_ATTR(name))
#define RES_FILTER(name) RDMA_NL_RES_FILTER_##name

/* types.c */
extern const struct res_type res_type_number, res_type_hex;
extern const struct res_type res_type_name, res_type_on_off;
extern const struct res_type res_type_size;
extern const struct res_type res_type_word;
extern const struct res_type res_type_flag;
extern const struct res_type res_type_duration;
extern const struct res_type res_type_signed;
extern const struct res_type res_type_set;

bool res_match_number(const struct filter_value *filter, const struct res_value *value);
int res_compare_numbers(const struct res_value *a, const struct res_value *b);
int res_compare_strings(const struct res_value *a, const struct res_value *b);
void res_text_number(const struct res_value *value);
void res_text_word(const struct res_value *value);
void res_json_number(const char *key, const struct res_value *value);
void res_json_string(const char *key, const struct res_value *value);

static inline const char *res_name_in(const char * const *names, size_t count, __u8 idx,
				      const char *other)
{
	return idx < count && names[idx] ? names[idx] : other;
}

/* row.c */
struct res_saved;

void res_row_decode(struct res_row *row, const void *data, size_t size);
bool res_attr_number(const struct res_row *row, const struct nlattr *attr, __u64 *number);
const char *res_row_string(const struct res_row *row, int type);
size_t res_row_room(const struct res_row *row);
struct res_saved *res_row_copy(const struct res_row *row, void *room);
struct res_saved *res_row_save(const struct res_row *row);
void res_row_load_unindexed(struct res_row *row, struct res_query *query,
			    const struct res_saved *saved);
void res_row_load(struct res_row *row, struct res_query *query,
		  const struct res_saved *saved);

/*
 * Reads a number of any size. Inline, as a row reads dozens, mostly absent, u32
 * or u8.
 */
static inline bool res_row_number(const struct res_row *row, int type, __u64 *number)
{
	const struct nlattr *attr = res_row_attr(row, type);

	if (!attr)
		return false;

	if (attr->nla_len == NLA_HDRLEN + sizeof(__u32))
		*number = *(const __u32 *)(attr + 1);
	else if (attr->nla_len == NLA_HDRLEN + sizeof(__u8))
		*number = *(const __u8 *)(attr + 1);
	else
		return res_attr_number(row, attr, number);
	return true;
}

static inline __u64 res_row_number_or(const struct res_row *row, int type,
				      __u64 otherwise)
{
	res_row_number(row, type, &otherwise);
	return otherwise;
}

/* builder.c */

/* Room for any row that the kernel sends */
#define RES_BUILDER_ROOM 32768

/*
 * A row that is being made. It starts zeroed, and can be used for one row after
 * another.
 */
struct res_builder {
	/* Add the row's attributes to this message. */
	struct nlmsghdr *nlh;
	const struct res_row *from;
	char *values;
	size_t used, room, nlh_room;
};

void res_builder_start(struct res_builder *builder, const struct res_row *from);
void res_builder_add(struct res_builder *builder, const struct res_field *field,
		     __u64 num, const void *data, size_t len);
void res_builder_finish(struct res_builder *builder, struct res_row *row);
void res_builder_free(struct res_builder *builder);
bool res_added_value(const struct res_row *row, const struct res_field *field,
		     struct res_value *value);

/* field.c */
enum res_state res_get(const struct res_row *row, const struct res_field *field,
		       struct res_value *value);
enum res_state res_get_number(const struct res_row *row, const struct res_field *field,
			      struct res_value *value);
enum res_state res_get_string(const struct res_row *row, const struct res_field *field,
			      struct res_value *value);
enum res_state res_missing(const struct res_row *row, const struct res_field *field);
enum res_state res_withheld(const struct res_row *row, const struct res_field *field);
void res_print_field(const struct res_row *row, const struct res_field *field,
		     enum res_form form);

#endif /* _RDMA_TOOL_QUERY_FIELD_H_ */
