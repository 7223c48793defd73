// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * kept.c	Rows that outlast their object
 *
 * Some fields come from /proc or from other rows. A kept row carries their values
 * with it, and its query gets them with res_get_kept().
 */

#include "fields/fields.h"

/* Whether the get() of @field looks at more than the attributes of the row */
static bool looks_around(const struct res_row *row, const struct res_field *field)
{
	return !row->query->table->command || field->flags & (RES_SCANNED | RES_STATS) ||
	       (field->flags & RES_OWNED && !field->attr);
}

static bool has_value(const struct res_row *row, const char *name)
{
	const struct res_field *field = res_query_field(row->query, name);
	struct res_value value;

	return field && res_added_value(row, field, &value) && value.num;
}

/* Says why a kept row has no value for a field that looks around. */
static enum res_state not_kept(const struct res_row *row, const struct res_field *field)
{
	const struct res_type *type = field->type;

	if (res_owner(row) == RDMA_NL_RES_OWNER_KERNEL || !row->query->table->command)
		return RES_NONE;
	/* Every process has these. */
	if (type == &res_type_comm || type == &res_type_uid || type == &res_type_cgroup ||
	    type == &res_type_job)
		return RES_UNCERTAIN;
	return res_missing(row, field);
}

enum res_state res_get_kept(const struct res_row *row, const struct res_field *field,
			    struct res_value *value)
{
	if (field->type->is_link) {
		res_link_fields->get(row, field, value);
		return !row->dev_name && has_value(row, "possible") ? RES_MAYBE :
		       RES_FOUND;
	}
	if (!res_added_value(row, field, value))
		return looks_around(row, field) ? not_kept(row, field) :
						  field->get(row, field, value);

	if (field->type == &res_type_set)
		value->data = field;
	value->partial = field == res_holder_fields && has_value(row, "holders-unseen");
	return RES_FOUND;
}

/* Returns a copy of @row for the caller to free(). */
struct res_saved *res_row_keep(const struct res_row *row)
{
	const struct res_query *query = row->query;
	struct res_builder builder = {};
	const struct res_field **field;
	struct res_row kept = *row;
	struct res_saved *saved;
	struct res_value value;

	if (query->get)
		return res_row_save(row);

	res_builder_start(&builder, query->table->command ? row : NULL);
	for (field = query->fields; *field; field++) {
		if (!looks_around(row, *field) ||
		    ((*field)->flags & RES_STATS && !ROW_ATTR(row, RES_PROGRESS)) ||
		    res_get(row, *field, &value) != RES_FOUND)
			continue;

		if ((*field)->type->is_link) {
			kept.dev_name = value.str;
			kept.dev_idx = value.str ? 0 : RES_NO_DEV;
		} else if ((*field)->type == &res_type_holders) {
			res_keep_holders(&builder, *field, &value);
		} else {
			res_builder_add(&builder, *field, value.num, value.str,
					value.str ? strlen(value.str) + 1 : 0);
		}
	}

	res_builder_finish(&builder, &kept);
	saved = res_row_save(&kept);
	res_builder_free(&builder);
	return saved;
}
