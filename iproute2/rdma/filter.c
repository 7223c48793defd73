// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * filter.c	Values of filters, checked and parsed before the first row
 */

#include <ctype.h>

#include "rdma.h"

/* Decimal, or hexadecimal after 0x. A leading 0 does not mean octal. */
int filter_parse_number(const char *str, __u64 max, __u64 *number)
{
	bool hex = !strncasecmp(str, "0x", 2);
	const char *digits = hex ? str + 2 : str;

	if (!*digits ||
	    digits[strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789")])
		return -EINVAL;

	errno = 0;
	*number = strtoull(digits, NULL, hex ? 16 : 10);
	return errno || *number > max ? -ERANGE : 0;
}

static int parse_range(const struct filters *filter, char *word,
		       struct filter_item *item)
{
	__u64 max = filter->max ? : UINT32_MAX;
	char *dash = strchr(word, '-');
	bool valid;

	if (dash)
		*dash = '\0';
	valid = !filter_parse_number(word, max, &item->min) &&
		!filter_parse_number(dash ? dash + 1 : word, max, &item->max) &&
		item->min <= item->max;
	if (dash)
		*dash = '-';
	if (valid)
		return 0;

	pr_err("Invalid %s \"%s\": valid are numbers up to %llu and ranges such as 2-5\n",
	       filter->name, word, max);
	return -EINVAL;
}

void filter_print_names(FILE *out, const struct filters *filter)
{
	int i;

	for (i = 0; i <= UINT8_MAX; i++)
		if (strcasecmp(filter->names(i), "UNKNOWN"))
			fprintf(out, " %s", filter->names(i));
}

static int check_name(const struct filters *filter, const char *word)
{
	int i;

	for (i = 0; i <= UINT8_MAX; i++)
		if (!strcasecmp(filter->names(i), word))
			return 0;

	pr_err("Invalid %s \"%s\": valid are", filter->name, word);
	filter_print_names(stderr, filter);
	pr_err("\n");
	return -EINVAL;
}

/* Free text may be given as it is printed, with \xNN for any byte. */
static int parse_text(const struct filters *filter, char *word)
{
	char *in = word, *out = word;

	while (*in) {
		if (in[0] == '\\' && in[1] == 'x' && get_hex(in[2]) >= 0 &&
		    get_hex(in[3]) >= 0 && strncmp(in + 2, "00", 2)) {
			*out++ = get_hex(in[2]) << 4 | get_hex(in[3]);
			in += 4;
		} else {
			*out++ = *in++;
		}
	}
	*out = '\0';

	if (filter->max && strlen(word) > filter->max) {
		pr_err("Invalid %s: valid are names of up to %llu bytes\n",
		       filter->name, filter->max);
		return -EINVAL;
	}
	return 0;
}

static int parse_item(const struct filters *filter, char *word,
		      struct filter_item *item)
{
	item->text = word;
	if (filter->parse)
		return filter->parse(filter, item);
	if (filter->is_number)
		return parse_range(filter, word, item);
	if (filter->names)
		return check_name(filter, word);
	return parse_text(filter, word);
}

/* Says what is wrong with @arg if it fails, and leaves nothing to free. */
int filter_parse(const struct filters *filter, const char *arg,
		 struct filter_value *value)
{
	size_t words = 1;
	char *word, *rest;
	const char *pos;
	int err = 0;

	for (pos = arg; *pos; pos++)
		words += *pos == ',';

	memset(value, 0, sizeof(*value));
	value->buf = strdup(arg);
	value->items = calloc(words, sizeof(*value->items));
	if (!value->buf || !value->items)
		err = -ENOMEM;

	rest = value->buf;
	while (!err && (word = strsep(&rest, ",")))
		if (*word)
			err = parse_item(filter, word,
					 &value->items[value->count++]);

	if (!err && !value->count) {
		pr_err("No filter data was supplied to filter option %s\n",
		       filter->name);
		err = -EINVAL;
	}
	if (err)
		filter_free(value);
	return err;
}

void filter_free(struct filter_value *value)
{
	while (value->count)
		free(value->items[--value->count].data);
	free(value->items);
	free(value->buf);
}

bool filter_has_number(const struct filter_value *value, __u64 number)
{
	size_t i;

	for (i = 0; i < value->count; i++)
		if (number >= value->items[i].min && number <= value->items[i].max)
			return true;
	return false;
}

bool filter_has_name(const struct filter_value *value, const char *name)
{
	size_t i;

	for (i = 0; i < value->count; i++)
		if (!strcasecmp(value->items[i].text, name))
			return true;
	return false;
}

bool filter_is_one_number(const struct filter_value *value)
{
	return value->count == 1 && value->items->min == value->items->max;
}

/*
 * The filter called @key, else the first that @key abbreviates. New filters
 * go to the end of a table, so that abbreviations keep their meaning.
 */
const struct filters *filter_find(const struct filters *table, const char *key)
{
	const struct filters *filter;

	for (filter = table; filter->name; filter++)
		if (!strcmp(key, filter->name))
			return filter;

	for (filter = table; *key && filter->name; filter++)
		if (!strcmpx(key, filter->name))
			return filter;

	pr_err("Unsupported filter option: %s\nValid are", key);
	for (filter = table; filter->name; filter++)
		pr_err(" %s", filter->name);
	pr_err("\n");
	return NULL;
}

/* The value that the command gave for @key, or NULL */
struct filter_value *rd_filter(struct rd *rd, const char *key)
{
	struct filter_entry *fe;

	list_for_each_entry(fe, &rd->filter_list, list)
		if (!strcmp(fe->key, key))
			return &fe->value;
	return NULL;
}

/* Call when a command ends: its answer is incomplete if this fails. */
int rd_filter_finish(struct rd *rd)
{
	struct filter_entry *fe;
	int err = 0;

	list_for_each_entry(fe, &rd->filter_list, list) {
		if (!fe->value.unsupported)
			continue;

		pr_err("Error: This kernel does not report %s; rows that may match were left out.\n",
		       fe->key);
		fe->value.unsupported = false;
		err = -EOPNOTSUPP;
	}
	return err;
}
