// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * sink-print.c	The sink that prints rows as text or JSON
 */

#include "query/query.h"

struct printer {
	struct res_sink sink;
	enum res_form form;
};

struct res_printed {
	const struct res_field *field;
	/* Only a row with an attribute in this slot has the field. 0 if any row may. */
	size_t slot;
};

/* A row lacks most fields, and this finds that out without a call. */
static size_t slot_of(const struct res_query *query, const struct res_field *field)
{
	/* These can be worked out for a row that lacks their attribute. */
	if (field->get &&
	    (query->get || field->flags & (RES_PROGRESS | RES_SCANNED | RES_NEWER)))
		return 0;
	return nldev_slot(field->attr);
}

static void choose_fields(struct res_query *query, enum res_form form)
{
	__u32 unprinted = query->unprinted;
	const struct res_field **field;
	size_t count = 0;

	if (!query->rd->from)
		unprinted |= RES_SAVED;
	if (!query->progress && (!query->rd->show_stats || query->for_monitor))
		unprinted |= RES_STATS;
	for (field = query->fields; *field; field++)
		count++;

	query->printed = rd_alloc((count + 1) * sizeof(*query->printed));
	for (count = 0, field = query->fields; *field; field++)
		if ((*field)->forms & form && !((*field)->flags & unprinted))
			query->printed[count++] =
				(struct res_printed){ *field, slot_of(query, *field) };
}

/* Prints the fields of @row. All rows of a query must be printed in the same @form. */
void res_print_row(const struct res_row *row, enum res_form form)
{
	const struct res_printed *printed;

	if (!row->query->printed)
		choose_fields(row->query, form);

	for (printed = row->query->printed; printed->field; printed++)
		if (!printed->slot || row->slots[printed->slot])
			res_print_field(row, printed->field, form);
}

/*
 * Prints the fields before the id, which name the device, and then the driver's
 * bytes.
 */
static void print_raw(const struct printer *printer, const struct res_row *row)
{
	struct nlattr *tb[RDMA_NLDEV_ATTR_MAX] = {
		[RDMA_NLDEV_ATTR_RES_RAW] = (struct nlattr *)ROW_ATTR(row, RES_RAW),
	};
	const struct res_field * const *field;

	for (field = row->query->fields; *field && !((*field)->flags & RES_ID); field++)
		if (!((*field)->flags & RES_SAVED) && (*field)->forms & printer->form)
			res_print_field(row, *field, printer->form);
	print_raw_data(row->query->rd, tb);
}

static void print_fields(const struct printer *printer, const struct res_row *row)
{
	res_print_row(row, printer->form);
	print_driver_table(row->query->rd, (struct nlattr *)ROW_ATTR(row, DRIVER));
}

static int print_row(struct res_sink *sink, const struct res_row *row)
{
	const struct printer *printer = container_of(sink, struct printer, sink);

	if (printer->form == RES_JSON)
		open_json_object(NULL);

	if (row->query->raw && ROW_ATTR(row, RES_RAW))
		print_raw(printer, row);
	else
		print_fields(printer, row);

	if (printer->form == RES_JSON)
		close_json_object();
	else
		put_char('\n');
	return ferror_unlocked(stdout) ? RES_ENOUGH : 0;
}

static void print_end(struct res_sink *sink)
{
	delete_json_obj();
	free(container_of(sink, struct printer, sink));
}

struct res_sink *res_print_sink(struct res_query *query)
{
	struct printer *printer = rd_alloc(sizeof(*printer));

	printer->sink = (struct res_sink){ print_row, print_end };
	printer->form = json			? RES_JSON :
			query->rd->show_details ? RES_DETAILS :
						  RES_PLAIN;
	new_json_obj(json);
	return &printer->sink;
}
