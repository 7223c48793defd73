// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * row.c	Make a row from its JSON
 *
 * Each member becomes the attribute of its field, and also an added value if the
 * field has a get(). The row is then like one that res_row_keep() has made. Members
 * that are unknown, or of the wrong type, are left out.
 */

#include "saved/parse.h"

/* Together these keep a row within RES_BUILDER_ROOM. */
#define MAX_STRING 255
#define MAX_RUNS 1000

static bool is_address(const struct res_field *field)
{
	return field->attr == RES_ATTR(RES_SRC_ADDR) ||
	       field->attr == RES_ATTR(RES_DST_ADDR) ||
	       field->attr == RES_ATTR(RES_FAILED_SRC_ADDR) ||
	       field->attr == RES_ATTR(RES_FAILED_DST_ADDR);
}

static json_object *sibling(json_object *object, const char *name, int len,
			    const char *suffix)
{
	char key[64];

	snprintf(key, sizeof(key), "%.*s%s", len, name, suffix);
	return json_object_object_get(object, key);
}

static __u64 hex_of(json_object *value)
{
	return strtoull(json_object_get_string(value) ? : "", NULL, 16);
}

/* A cm_id's address has its port after the last colon, and further members beside it. */
static void put_address(struct nlmsghdr *nlh, const struct res_row *row,
			const struct res_field *field, json_object *object,
			const char *text)
{
	int stem = strlen(field->name) - strlen("addr");
	struct res_addr addr = {};
	char host[64], *port;

	strlcpy(host, text, sizeof(host));
	port = row->query->table->is_global ? strrchr(host, ':') : NULL;
	if (port) {
		*port = '\0';
		addr.port = strtoul(port + 1, NULL, 10);
		addr.scope =
			json_object_get_int(sibling(object, field->name, stem, "scope"));
		addr.pkey = hex_of(sibling(object, field->name, stem, "pkey"));
		addr.sid = hex_of(sibling(object, field->name, stem, "sid"));
	}
	if (!res_addr_parse_host(host, &addr))
		return;

	if (port && sibling(object, field->name, stem, "gid"))
		addr.family = AF_IB;
	res_addr_put(nlh, field->attr, &addr);
}

static __u64 index_of(const struct res_field *field, const char *name)
{
	int i;

	for (i = 0; name && i < UINT8_MAX; i++)
		if (!strcmp(field->names(i), name))
			return i;
	return UINT8_MAX;
}

static void add_holders(struct res_builder *builder, const struct res_field *field,
			json_object *array)
{
	size_t i, count = json_object_array_length(array);
	struct res_kept_holder *holders = rd_alloc((count + 1) * sizeof(*holders));

	for (i = 0; i < count; i++) {
		json_object *holder = member_element(array, NULL, i);
		const char *comm = member_string(holder, "comm");

		holders[i].pid = member_number(holder, "pid");
		holders[i].fd = json_object_object_get(holder, "fd") ?
				(int)member_number(holder, "fd") : -1;
		holders[i].named = comm;
		strlcpy(holders[i].comm, comm ? : "", sizeof(holders[i].comm));
	}
	res_builder_add(builder, field, count, holders, count * sizeof(*holders));
	free(holders);
}

/* The QPs of an SRQ, as "17" or "17-20" */
static void put_runs(struct nlmsghdr *nlh, const struct res_field *field,
		     json_object *array)
{
	struct nlattr *entry, *list = mnl_attr_nest_start(nlh, field->attr);
	json_object *run;
	size_t i;

	for (i = 0; i < MAX_RUNS && (run = member_element(array, NULL, i)); i++) {
		char *end;
		__u32 first = strtoul(json_object_get_string(run), &end, 10);

		entry = mnl_attr_nest_start(nlh, RES_ATTR(RES_QP_ENTRY));
		mnl_attr_put_u32(nlh, RES_ATTR(MIN_RANGE), first);
		mnl_attr_put_u32(nlh, RES_ATTR(MAX_RANGE),
				 *end ? strtoul(end + 1, NULL, 10) : first);
		mnl_attr_nest_end(nlh, entry);
	}
	mnl_attr_nest_end(nlh, list);
	if (i == MAX_RUNS)
		mnl_attr_put(nlh, RES_ATTR(RES_TRUNCATED), 0, "");
}

static void load_array(struct res_builder *builder, const struct res_field *field,
		       json_object *array)
{
	json_object *name;
	__u64 bits = 0, bit;
	size_t i;

	if (field->type == &res_type_holders) {
		add_holders(builder, field, array);
	} else if (field->type == &res_type_set) {
		for (i = 0; (name = member_element(array, NULL, i)); i++) {
			bit = index_of(field, json_object_get_string(name));
			bits |= bit < 64 ? 1ULL << bit : 0;
		}
		res_builder_add(builder, field, bits, NULL, 0);
	} else if (field->attr == RES_ATTR(RES_QP)) {
		put_runs(builder->nlh, field, array);
	}
}

static void load_number(struct res_builder *builder, const struct res_field *field,
			__u64 number)
{
	if (field->attr)
		mnl_attr_put_u64(builder->nlh, field->attr, number);
	if (field->get)
		res_builder_add(builder, field, number, NULL, 0);
}

static void load_string(struct res_builder *builder, const struct res_field *field,
			json_object *object, const char *text)
{
	__u64 number = field->names ? index_of(field, text) : 0;

	/* Only a module has a name and no pid. */
	if (field->type == &res_type_comm && !json_object_object_get(object, "pid")) {
		number = COMM_MODULE;
		if (strlen(text) <= MAX_STRING)
			mnl_attr_put_strz(builder->nlh, RES_ATTR(RES_KERN_NAME), text);
	}

	if (field->names) {
		text = field->names(number);
		if (field->attr)
			mnl_attr_put_u8(builder->nlh, field->attr, number);
	} else if (field->attr && strlen(text) <= MAX_STRING) {
		mnl_attr_put_strz(builder->nlh, field->attr, text);
	}
	if (field->get)
		res_builder_add(builder, field, number, text, strlen(text) + 1);
}

static void load_member(struct res_builder *builder, const struct res_row *row,
			const struct res_field *field, json_object *object,
			json_object *value)
{
	const struct res_type *type = field->type;
	bool is_string = json_object_is_type(value, json_type_string);
	bool is_text = type->json == res_json_string;

	if (is_address(field)) {
		if (is_string && strstr(field->name, "addr"))
			put_address(builder->nlh, row, field, object,
				    json_object_get_string(value));
	} else if (json_object_is_type(value, json_type_array)) {
		load_array(builder, field, value);
	} else if (is_text || type == &res_type_hex) {
		if (is_string && is_text)
			load_string(builder, field, object,
				    json_object_get_string(value));
		else if (is_string)
			load_number(builder, field, hex_of(value));
	} else if (type == &res_type_duration) {
		load_number(builder, field,
			    json_object_get_uint64(sibling(object, field->name, -1,
							   "-ms")));
	} else if (type == &res_type_signed) {
		load_number(builder, field, (__u32)json_object_get_int(value));
	} else if (type->compare == res_compare_numbers && type != &res_type_holders &&
		   field->attr != RES_ATTR(RES_QP)) {
		load_number(builder, field, json_object_get_uint64(value));
	}
}

/* Members come in the order of the fields, so the search goes on from the last. */
static const struct res_field *find_field(const struct res_query *query, const char *key,
					  size_t *next)
{
	size_t start = *next;

	do {
		const struct res_field *field = query->fields[*next];

		*next = field ? *next + 1 : 0;
		if (field && field->forms & RES_JSON && *field->name == *key &&
		    !strcmp(field->name, key))
			return field;
	} while (*next != start);
	return NULL;
}

static void add_word(struct res_builder *builder, const struct res_row *row,
		     const char *name, const char *text)
{
	if (text)
		res_builder_add(builder, res_query_field(row->query, name), 0, text,
				strlen(text) + 1);
}

/*
 * Fills in @row, whose query is set. It lasts as long as @object, and until
 * @builder is used again. @diag says that its kernel knew RES_DIAG.
 */
void saved_row(struct res_builder *builder, json_object *object, const char *host,
	       bool diag, struct res_row *row)
{
	const char *dev = member_string(object, "ifname") ? :
			  member_string(object, "dev");
	const struct res_field *field;
	size_t next = 0;

	res_builder_start(builder, NULL);
	add_word(builder, row, "host", host);
	add_word(builder, row, "comm", member_string(object, "creator-comm"));

	json_object_object_foreach(object, key, value) {
		field = find_field(row->query, key, &next);
		if (field && !field->type->is_link)
			load_member(builder, row, field, object, value);
	}

	if (diag) {
		mnl_attr_put(builder->nlh, RES_ATTR(RES_DIAG), 0, "");
		mnl_attr_put_u32(builder->nlh, RES_ATTR(RES_LAST_ATTR), UINT16_MAX);
	}
	if (json_object_object_get(object, "withheld"))
		mnl_attr_put(builder->nlh, RES_ATTR(RES_WITHHELD), 0, "");
	else if (diag)
		mnl_attr_put(builder->nlh, RES_ATTR(RES_PROGRESS), 0, "");
	if (json_object_object_get(object, "truncated"))
		mnl_attr_put(builder->nlh, RES_ATTR(RES_TRUNCATED), 0, "");

	row->dev_name = dev && strlen(dev) < RES_DEV_NAME_SIZE ? dev : NULL;
	row->dev_idx = row->dev_name ? member_number(object, "ifindex") % RES_NO_DEV :
		       RES_NO_DEV;
	row->port = 0;
	row->query->get = res_get_kept;
	res_builder_finish(builder, row);
}
