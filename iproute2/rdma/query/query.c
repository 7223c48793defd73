// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * query.c	Parse the filters of a command, and decide which rows pass them
 */

#include "query/query.h"

/*
 * Stores @field's array, with its groups, in @flat from index @count on, and
 * returns the new count. With @flat NULL it only counts.
 */
static size_t flatten(const struct res_field *field, const struct res_field **flat,
		      size_t count)
{
	for (; field->name || field->group; field++) {
		if (field->group)
			count = flatten(field->group, flat, count);
		else if (flat)
			flat[count++] = field;
		else
			count++;
	}
	return count;
}

void res_query_init(struct res_query *query, struct rd *rd, const struct res_table *table)
{
	size_t fields = flatten(table->fields, NULL, 0);

	*query = (struct res_query){ .rd = rd, .table = table };
	query->fields = rd_alloc((fields + 1) * sizeof(*query->fields));
	query->filters = rd_alloc(2 * fields * sizeof(*query->filters));
	flatten(table->fields, query->fields, 0);
}

void res_query_free(struct res_query *query)
{
	while (query->count)
		filter_free(&query->filters[--query->count].value);
	free(query->filters);
	free(query->printed);
	free(query->fields);
}

/*
 * Finds the first field whose name is @len bytes of @key, or unless @whole
 * starts so.
 */
static const struct res_field *find(const struct res_query *query, const char *key,
				    size_t len, bool whole)
{
	const struct res_field **field;

	for (field = query->fields; *field; field++)
		if (*(*field)->name == *key && !((*field)->flags & RES_UNLISTED) &&
		    !strncmp((*field)->name, key, len) &&
		    (!whole || !(*field)->name[len]))
			return *field;
	return NULL;
}

const struct res_field *res_query_field(const struct res_query *query, const char *name)
{
	return find(query, name, strlen(name), true);
}

/* Gets the field @name of @row. Returns false if it has none, or its table has none. */
bool res_row_has(const struct res_row *row, const char *name, struct res_value *value)
{
	const struct res_field *field = res_query_field(row->query, name);

	return field && res_get(row, field, value) == RES_FOUND;
}

/* Returns the field that identifies an object, or NULL if the table has none. */
const struct res_field *res_query_id(const struct res_query *query)
{
	const struct res_field **field = query->fields;

	while (*field && !((*field)->flags & RES_ID))
		field++;
	return *field;
}

static const struct res_field *find_abbreviated(const struct res_query *query,
						const char *key)
{
	const char *word = query->table->abbreviated ? : "";
	size_t len;

	for (; (len = strcspn(word, " ")); word += len + !!word[len])
		if (strlen(key) <= len && !strncmp(word, key, strlen(key)))
			return find(query, word, len, true);
	return find(query, key, strlen(key), false);
}

/* Returns the field that @key names or abbreviates, or NULL after printing an error. */
const struct res_field *res_query_resolve(const struct res_query *query, const char *key)
{
	const struct res_field *found = res_query_field(query, key);

	if (!found && *key)
		found = find_abbreviated(query, key);
	if (found)
		return found;

	pr_err("Unsupported filter option: %s\n", key);
	res_suggest_field(query, 1, key);
	pr_err("\"%s resource show %s help\" lists the fields.\n", query->rd->filename,
	       query->table->name);
	return NULL;
}

/*
 * Returns the value of the filter on the field @name, unless that is negated,
 * or NULL.
 */
const struct filter_value *res_query_wanted(const struct res_query *query,
					    const char *name)
{
	const struct res_filter *filter;

	for (filter = query->filters; filter < query->filters + query->count; filter++)
		if (!filter->negated && !strcmp(filter->field->name, name))
			return &filter->value;
	return NULL;
}

/* Whether @query filters or sorts by a field that has this @flag */
bool res_query_uses(const struct res_query *query, enum res_flag flag)
{
	const struct res_filter *filter;

	for (filter = query->filters; filter < query->filters + query->count; filter++)
		if (filter->field->flags & flag)
			return true;
	return query->sort && query->sort->flags & flag;
}

/* Whether the choice or the order of the rows depends on a search of /proc */
bool res_query_needs_holders(const struct res_query *query)
{
	return query->table->scans_proc || res_query_uses(query, RES_SCANNED);
}

/* Whether @query also wants the objects that the kernel lists only on request */
bool res_query_wants_hidden(const struct res_query *query)
{
	const struct res_table *table = query->table;

	return query->hidden || query->rd->show_driver_details ||
	       (table->wants_hidden && table->wants_hidden(query));
}

/* Whether the driver is to be asked how far the queues have come */
bool res_query_wants_progress(const struct res_query *query)
{
	if (!query->table->stats_columns || query->raw || query->no_query ||
	    query->rd->no_query || query->quiet)
		return false;
	return query->progress || query->rd->show_stats ||
	       res_query_uses(query, RES_STATS);
}

/* For rows that did not come from a dump, where the kernel leaves these out */
bool res_row_is_hidden(const struct res_row *row)
{
	const struct res_query *query = row->query;

	return query->table->is_hidden && query->table->is_hidden(row) &&
	       !res_query_wants_hidden(query);
}

int res_query_add(struct res_query *query, const struct res_field *field, const char *arg,
		  bool negated)
{
	const struct filter_syntax syntax = { field->name,	  field->type->parse,
					      field->max,	  field->names,
					      field->type->order, field->type->spell };
	struct res_filter *filter;

	for (filter = query->filters; filter < query->filters + query->count; filter++) {
		if (filter->field != field || filter->negated != negated)
			continue;

		pr_err("Filter %s is given twice; separate alternatives by commas\n",
		       field->name);
		return -EINVAL;
	}

	if (filter_parse(&syntax, arg, &filter->value)) {
		res_suggest_value(query, field, arg);
		return -EINVAL;
	}

	filter->field = field;
	filter->negated = negated;
	query->count++;
	return 0;
}

static int parse_sort(struct res_query *query, const char *arg)
{
	if (query->sort) {
		pr_err("sort is given twice\n");
		return -EINVAL;
	}

	query->sort = res_query_resolve(query, arg);
	return query->sort ? 0 : -EINVAL;
}

/* Parses the value of a word such as "limit". */
int res_parse_count(const char *key, const char *arg, __u64 *count)
{
	if (!filter_parse_number(arg, UINT32_MAX, count) && *count)
		return 0;

	pr_err("Invalid %s \"%s\": valid are numbers from 1 to %u\n", key, arg,
	       UINT32_MAX);
	return -EINVAL;
}

static int parse_limit(struct res_query *query, const char *arg)
{
	if (query->limit) {
		pr_err("limit is given twice\n");
		return -EINVAL;
	}
	return res_parse_count("limit", arg, &query->limit);
}

static int parse_pair(struct res_query *query, const char *key, const char *arg,
		      bool negated)
{
	const struct res_field *field;

	if (!arg) {
		pr_err("No filter data was supplied to filter option %s\n", key);
		return -EINVAL;
	}
	if (!negated && !strcmp(key, "sort"))
		return parse_sort(query, arg);
	if (!negated && !strcmp(key, "limit"))
		return parse_limit(query, arg);

	field = res_query_resolve(query, key);
	return field ? res_query_add(query, field, arg, negated) : -EINVAL;
}

int res_query_parse(struct res_query *query, int argc, char **argv)
{
	int i, err = 0;

	for (i = 0; i < argc && !err; i += 2) {
		bool negated = i + 1 < argc && !strcmp(argv[i], "not");

		i += negated;
		err = parse_pair(query, argv[i], i + 1 < argc ? argv[i + 1] : NULL,
				 negated);
	}

	if (!err && res_query_wanted(query, "dev") && res_query_wanted(query, "link")) {
		pr_err("Give either dev or link, not both\n");
		return -EINVAL;
	}
	return err;
}

/* Returns RES_FOUND if the row passes, RES_NONE if it fails, or why neither is known. */
static enum res_state match_filter(const struct res_row *row,
				   const struct res_filter *filter)
{
	const struct res_field *field = filter->field;
	struct res_value value;
	enum res_state state;
	bool matches;

	state = res_get(row, field, &value);
	/* A raw row has no fields to match. The kernel has selected it by its id. */
	if (row->query->raw && state != RES_FOUND)
		return RES_FOUND;
	if (state == RES_MAYBE)
		return RES_FOUND;
	if (state > RES_MAYBE && !(field->excludes && field->excludes(&filter->value)))
		return state;

	matches = state == RES_FOUND && field->type->match(&filter->value, &value);
	if (!matches && value.partial)
		return ROW_ATTR(row, RES_TRUNCATED) ? RES_FOUND : RES_UNCERTAIN;
	return matches != filter->negated ? RES_FOUND : RES_NONE;
}

/* Whether @row passes all filters, not counting those of the type @ignored */
bool res_query_passes(const struct res_row *row, const struct res_type *ignored)
{
	const struct res_query *query = row->query;
	const struct res_filter *filter;

	for (filter = query->filters; filter < query->filters + query->count; filter++)
		if (filter->field->type->parse != ignored->parse &&
		    match_filter(row, filter) != RES_FOUND)
			return false;
	return true;
}

/*
 * Whether @row is known to pass the filters of @query, which need not be its own.
 * Unlike elsewhere, a truncated row does not pass a filter on a field that it lacks.
 */
bool res_query_holds(const struct res_query *query, const struct res_row *row)
{
	const struct res_filter *filter;
	struct res_value value;

	for (filter = query->filters; filter < query->filters + query->count; filter++)
		if (match_filter(row, filter) != RES_FOUND ||
		    (ROW_ATTR(row, RES_TRUNCATED) &&
		     res_get(row, filter->field, &value) == RES_MAYBE))
			return false;
	return true;
}

/* Whether no filter rules @row out, except by fields with the flag @later */
bool res_query_may_pass(const struct res_row *row, enum res_flag later)
{
	const struct res_query *query = row->query;
	const struct res_filter *filter;

	for (filter = query->filters; filter < query->filters + query->count; filter++)
		if (!(filter->field->flags & later) &&
		    match_filter(row, filter) == RES_NONE)
			return false;
	return true;
}

/* Whether the context @ctx could have objects that match @query, judging by its owner */
bool res_query_may_own(const struct res_query *query, const struct res_row *ctx)
{
	const struct res_filter *filter;

	for (filter = query->filters; filter < query->filters + query->count; filter++)
		if ((filter->field->flags & RES_OWNED ||
		     (filter->field->type->is_link && !filter->negated)) &&
		    match_filter(ctx, filter) == RES_NONE)
			return false;
	return true;
}

/*
 * Passes @row to its query's sink if it matches the filters. A row that fails
 * none, but does not show the field of one, is counted as skipped.
 */
int res_query_emit(const struct res_row *row)
{
	struct res_query *query = row->query;
	struct res_filter *filter;
	size_t *skipped = NULL;

	for (filter = query->filters; filter < query->filters + query->count; filter++) {
		enum res_state state = match_filter(row, filter);

		if (state == RES_NONE)
			return 0;
		if (state != RES_FOUND)
			skipped = &filter->skipped[state];
	}

	if (skipped) {
		++*skipped;
		return 0;
	}
	query->matched++;
	return query->sink->row(query->sink, row);
}

bool res_query_has_skipped(const struct res_query *query)
{
	const struct res_filter *filter;
	int state;

	for (filter = query->filters; filter < query->filters + query->count; filter++)
		for (state = 0; state < RES_STATES; state++)
			if (filter->skipped[state])
				return true;
	return false;
}

/*
 * Reports the rows that were skipped. If the answer is @empty that is an error,
 * as an empty table would mean that nothing matches.
 */
int res_query_report_skipped(const struct res_query *query, bool empty)
{
	static const char * const causes[RES_STATES] = {
		[RES_WITHHELD] = "is hidden from this user or namespace",
		[RES_REMOVED] = "has been removed, or is not mounted here",
		[RES_UNCERTAIN] = "cannot be told",
	};
	const struct res_filter *filter;
	int state, err = 0;

	for (filter = query->filters; filter < query->filters + query->count; filter++) {
		if (filter->skipped[RES_UNREPORTED]) {
			pr_err("Error: This kernel does not report %s; rows that may match were left out.\n",
			       filter->field->name);
			err = -EOPNOTSUPP;
		}

		for (state = RES_WITHHELD; state < RES_STATES; state++) {
			size_t rows = filter->skipped[state];

			if (!rows)
				continue;

			pr_err("%s: Left out %zu %s that may match, whose %s %s.\n",
			       empty ? "Error" : "Warning", rows,
			       rows == 1 ? "row" : "rows", filter->field->name,
			       causes[state]);
			if (empty)
				err = -ENODATA;
		}
	}
	return err;
}
