// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * multi.c	One list of filters for several tables
 *
 * A filter applies to each table that has its field. A table that lacks the field
 * is left out, unless the filter is negated.
 */

#include "query/query.h"

static const struct res_field *field_in(const struct res_query *query, const char *key)
{
	const struct res_field *field = res_query_field(query, key);
	char last[64];

	if (!field || !query->for_monitor || !(field->flags & RES_QUERIED))
		return field;

	/* An event never queries the driver, so a QP's "state" means its last-state. */
	snprintf(last, sizeof(last), "last-%s", key);
	return res_query_field(query, last) ? : field;
}

/*
 * Returns the full name of the field that @key means, or NULL after printing an
 * error. Abbreviations work only if a single table is left.
 */
static const char *resolve(const struct res_query *queries, size_t count,
			   unsigned int tables, const char *key)
{
	const struct res_field *field;
	size_t i;

	for (i = 0; i < count; i++)
		if (tables & BIT(i) && field_in(&queries[i], key))
			return key;

	if (tables & (tables - 1)) {
		pr_err("Unsupported filter option: %s\nIt is not a whole field name of these tables, or not of those that the other filters leave\n",
		       key);
		res_suggest_field(queries, count, key);
		return NULL;
	}
	field = res_query_resolve(&queries[ffs(tables) - 1], key);
	return field ? field->name : NULL;
}

static int add_filter(struct res_query *query, const struct res_field *field,
		      const char *arg, bool negated)
{
	if (res_query_add(query, field, arg, negated))
		return -EINVAL;
	if (!query->for_monitor || query->table->scans_proc ||
	    (!(field->flags & RES_QUERIED) && !res_query_needs_holders(query)))
		return 0;

	pr_err("Error: Events do not have %s.\n", field->name);
	return -EINVAL;
}

/*
 * Adds a filter to those of the @count @queries whose bit is set in @tables, and
 * clears the bits of those that are left out.
 */
int res_multi_add(struct res_query *queries, size_t count, unsigned int *tables,
		  const char *key, const char *arg, bool negated)
{
	bool several = *tables & (*tables - 1);
	size_t i;

	key = resolve(queries, count, *tables, key);
	for (i = 0; key && i < count; i++) {
		const struct res_field *field = field_in(&queries[i], key);

		if (!(*tables & BIT(i)) || (!field && negated))
			continue;

		if (!field) {
			*tables &= ~BIT(i);
		} else if (add_filter(&queries[i], field, arg, negated)) {
			if (several)
				pr_err("This is about the %s table\n",
				       queries[i].table->name);
			return -EINVAL;
		}
	}
	return key ? 0 : -EINVAL;
}

/* Calls @parse for each "[not] KEY VALUE" of the command, until it fails. */
int res_parse_pairs(struct rd *rd,
		    int (*parse)(void *data, const char *key, const char *arg,
				 bool negated), void *data)
{
	int i, err = 0;

	for (i = 0; i < rd->argc && !err; i += 2) {
		bool negated = i + 1 < rd->argc && !strcmp(rd->argv[i], "not");

		i += negated;
		if (i + 1 == rd->argc) {
			pr_err("No filter data was supplied to filter option %s\n",
			       rd->argv[i]);
			return -EINVAL;
		}
		err = parse(data, rd->argv[i], rd->argv[i + 1], negated);
	}
	return err;
}

/* Parses a list of names. For each, the bit that has its number is set in @set. */
int res_parse_set(const char *key, const char *(*names)(__u8), const char *arg,
		  unsigned int *set)
{
	const struct filter_syntax syntax = { key, filter_name, .names = names };
	struct filter_value value;
	int err = 0;
	size_t i;

	if (filter_parse(&syntax, arg, &value))
		return -EINVAL;

	for (*set = 0, i = 0; i < value.count && !err; i++) {
		if (filter_is_valid_name(names(value.items[i].min))) {
			*set |= 1 << value.items[i].min;
		} else {
			pr_err("Invalid %s \"%s\"\n", key, value.items[i].text);
			err = -EINVAL;
		}
	}
	filter_free(&value);
	return err;
}
