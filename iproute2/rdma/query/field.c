// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * field.c	Get the value of a field from a row, and print it
 */

#include "query/query.h"

/* Whether the kernel that sent this diagnostic row is new enough for @field */
static bool kernel_knows(const struct res_row *row, const struct res_field *field)
{
	__u64 last = RES_ATTR(RES_LAST_ATTR) - 1;

	res_row_number(row, RES_ATTR(RES_LAST_ATTR), &last);
	return (field->since ? : field->attr) <= last;
}

/* Returns why @row has no attribute for @field, judging by the field's flags. */
enum res_state res_missing(const struct res_row *row, const struct res_field *field)
{
	/*
	 * The owner comes early in a row, so a truncated row may still have all
	 * of it.
	 */
	if (ROW_ATTR(row, RES_TRUNCATED) &&
	    !(field->flags & RES_OWNED && ROW_ATTR(row, RES_OWNER)))
		return RES_MAYBE;
	if (field->flags & RES_SECRET)
		return RES_WITHHELD;
	if (field->flags & RES_DIAG &&
	    (!ROW_ATTR(row, RES_DIAG) || !kernel_knows(row, field)))
		return RES_UNREPORTED;
	if (field->flags & RES_PROGRESS && !ROW_ATTR(row, RES_PROGRESS))
		return RES_WITHHELD;
	if (field->flags & RES_PRIVATE && ROW_ATTR(row, RES_WITHHELD))
		return RES_WITHHELD;
	if (field->flags & RES_NEWER && !ROW_ATTR(row, RES_OWNER) &&
	    !(field->flags & RES_OWNED && ROW_ATTR(row, RES_KERN_NAME)))
		return RES_UNREPORTED;
	return RES_NONE;
}

/* Like res_missing(), for a field that every such object has */
enum res_state res_withheld(const struct res_row *row, const struct res_field *field)
{
	enum res_state state = res_missing(row, field);

	return state == RES_NONE ? RES_WITHHELD : state;
}

static inline enum res_state get_number(const struct res_row *row,
					const struct res_field *field,
					struct res_value *value)
{
	if (!res_row_number(row, field->attr, &value->num))
		return res_missing(row, field);

	if (field->names)
		value->str = field->names(value->num);
	return RES_FOUND;
}

enum res_state res_get_number(const struct res_row *row, const struct res_field *field,
			      struct res_value *value)
{
	return get_number(row, field, value);
}

enum res_state res_get_string(const struct res_row *row, const struct res_field *field,
			      struct res_value *value)
{
	value->str = res_row_string(row, field->attr);
	return value->str ? RES_FOUND : res_missing(row, field);
}

static inline enum res_state get(const struct res_row *row, const struct res_field *field,
				 struct res_value *value)
{
	enum res_state state;

	*value = (struct res_value){};
	state = field->get ? (row->query->get ? : field->get)(row, field, value) :
			     get_number(row, field, value);
	return state == RES_NONE && field->flags & RES_NONZERO ? RES_FOUND : state;
}

enum res_state res_get(const struct res_row *row, const struct res_field *field,
		       struct res_value *value)
{
	return get(row, field, value);
}

/* Prints @field in this @form, if @row has it. */
void res_print_field(const struct res_row *row, const struct res_field *field,
		     enum res_form form)
{
	struct res_value value;

	if (field->shown && !field->shown(row, form))
		return;
	if (get(row, field, &value) != RES_FOUND)
		return;
	if (field->flags & RES_NONZERO && !value.num)
		return;

	if (form == RES_JSON) {
		field->type->json(field->name, &value);
		return;
	}
	put_str(field->name);
	put_char(' ');
	field->type->text(&value);
	put_char(' ');
}
