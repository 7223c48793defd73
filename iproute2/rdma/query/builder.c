// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * builder.c	Make a row, with values that no attribute has
 *
 * Such a value travels with its row, and so survives the sinks that copy rows.
 */

#include "query/field.h"

struct added {
	const struct res_field *field;
	__u64 num;
	/* Of the whole entry, which is a multiple of 8 */
	size_t size;
	__u64 data[];
};

static void make_room(struct res_builder *builder, size_t room)
{
	if (room <= builder->nlh_room)
		return;

	builder->nlh = rd_need(realloc(builder->nlh, room));
	builder->nlh_room = room;
}

/* Starts a row with the attributes of @from, or with none if that is NULL. */
void res_builder_start(struct res_builder *builder, const struct res_row *from)
{
	make_room(builder, MNL_NLMSG_HDRLEN + RES_BUILDER_ROOM);
	mnl_nlmsg_put_header(builder->nlh);
	builder->used = 0;
	builder->from = from;
	if (from)
		memcpy(mnl_nlmsg_put_extra_header(builder->nlh, from->size), from->data,
		       from->size);
}

/* Gives @field the value @num, and @len bytes of @data, such as a string. */
void res_builder_add(struct res_builder *builder, const struct res_field *field,
		     __u64 num, const void *data, size_t len)
{
	size_t size = sizeof(struct added) + RES_ADDED_AT(len);
	struct added *added;

	if (builder->used + size > builder->room) {
		builder->room = 2 * (builder->used + size);
		builder->values = rd_need(realloc(builder->values, builder->room));
	}

	added = (void *)(builder->values + builder->used);
	*added = (struct added){ field, num, size };
	if (len)
		memcpy(added->data, data, len);
	builder->used += size;
}

/*
 * Points @row at the result, which lasts until the builder is started again. If
 * the builder was started from a row, @row must be a copy of that one.
 */
void res_builder_finish(struct res_builder *builder, struct res_row *row)
{
	size_t size = mnl_nlmsg_get_payload_len(builder->nlh);
	char *data;

	make_room(builder, MNL_NLMSG_HDRLEN + RES_ADDED_AT(size) + builder->used);
	data = mnl_nlmsg_get_payload(builder->nlh);
	if (builder->used)
		memcpy(data + RES_ADDED_AT(size), builder->values, builder->used);

	/* A row that has gained no attribute need not be indexed again. */
	if (builder->from && builder->from->size == size)
		row->data = data;
	else
		res_row_decode(row, data, size);
	row->added = builder->used;
}

void res_builder_free(struct res_builder *builder)
{
	free(builder->nlh);
	free(builder->values);
}

/* Sets the num of @value, and its str to the data. Returns false if there is none. */
bool res_added_value(const struct res_row *row, const struct res_field *field,
		     struct res_value *value)
{
	const char *values = (const char *)row->data + RES_ADDED_AT(row->size);
	const struct added *added;
	size_t offset;

	for (offset = 0; offset < row->added; offset += added->size) {
		added = (const void *)(values + offset);
		if (added->field != field)
			continue;

		value->num = added->num;
		value->str = added->size > sizeof(*added) ? (const char *)added->data :
			     NULL;
		return true;
	}
	return false;
}
