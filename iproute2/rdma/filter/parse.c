// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * parse.c	Parse numbers, ranges, sizes, times, names and text
 */

#include <ctype.h>

#include "rdma.h"

#define DIGITS "0123456789"

/*
 * Parses one end of a range into the least and the greatest number that it
 * stands for.
 */
typedef int (*bound_parser_t)(const char *str, __u64 *least, __u64 *greatest);

/* Decimal, or hexadecimal after 0x. A leading 0 does not mean octal. */
int filter_parse_number(const char *str, __u64 max, __u64 *number)
{
	bool hex = !strncasecmp(str, "0x", 2);
	const char *digits = hex ? str + 2 : str;

	if (!*digits || digits[strspn(digits, hex ? DIGITS "abcdefABCDEF" : DIGITS)])
		return -EINVAL;

	errno = 0;
	*number = strtoull(digits, NULL, hex ? 16 : 10);
	return errno || *number > max ? -ERANGE : 0;
}

/* Parses N, N-M, N- or -M. @dash points at the dash in item->text, or is NULL. */
static bool parse_range(struct filter_item *item, char *dash, __u64 max,
			bound_parser_t bound)
{
	__u64 other;
	bool valid;

	if (!dash)
		return !bound(item->text, &item->min, &item->max) && item->max <= max;

	*dash = '\0';
	item->min = 0;
	item->max = max;
	valid = (*item->text || dash[1]) &&
		(!*item->text || !bound(item->text, &item->min, &other)) &&
		(!dash[1] || !bound(dash + 1, &other, &item->max));
	*dash = '-';
	return valid && item->min <= item->max && item->max <= max;
}

static int number_bound(const char *str, __u64 *least, __u64 *greatest)
{
	int err = filter_parse_number(str, UINT64_MAX, least);

	*greatest = err ? 0 : *least;
	return err;
}

int filter_number(const struct filter_syntax *syntax, struct filter_item *item)
{
	__u64 max = syntax->max ? : UINT32_MAX;

	if (parse_range(item, strchr(item->text, '-'), max, number_bound))
		return 0;

	pr_err("Invalid %s \"%s\": valid are numbers up to %llu and ranges such as 2-5 or 2-\n",
	       syntax->key, item->text, max);
	return -EINVAL;
}

static int signed_bound(const char *str, __u64 *least, __u64 *greatest)
{
	bool negative = *str == '-';
	__u64 number;

	if (filter_parse_number(str + negative, (__u64)INT32_MAX + negative, &number))
		return -EINVAL;

	*least = filter_bias(negative ? -number : number);
	*greatest = *least;
	return 0;
}

/* Here a dash at the start is a minus sign, and not an open range. */
int filter_signed(const struct filter_syntax *syntax, struct filter_item *item)
{
	if (parse_range(item, strchr(item->text + 1, '-'), UINT32_MAX, signed_bound))
		return 0;

	pr_err("Invalid %s \"%s\": valid are numbers such as -111 and ranges such as -200--1\n",
	       syntax->key, item->text);
	return -EINVAL;
}

static const char *unit_of(const char *str)
{
	return str + strspn(str, DIGITS ".");
}

/*
 * Parses the decimal number at the start of @str, such as 1.5, and multiplies
 * it by @unit.
 */
static int parse_scaled(const char *str, __u64 unit, __u64 *number)
{
	const char *point = str + strspn(str, DIGITS), *pos = unit_of(str);
	__u64 whole, part = 0;

	if (point == str || pos == point + 1)
		return -EINVAL;

	while (--pos > point) {
		if (*pos == '.')
			return -EINVAL;
		part = (part + (*pos - '0') * unit) / 10;
	}

	errno = 0;
	whole = strtoull(str, NULL, 10);
	if (errno || whole > (UINT64_MAX - part) / unit)
		return -ERANGE;

	*number = whole * unit + part;
	return 0;
}

static int size_bound(const char *str, __u64 *least, __u64 *greatest)
{
	static const char prefixes[] = "KMGTP";
	const char *unit = unit_of(str);
	const char *prefix =
		*unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;

	if (!prefix)
		return number_bound(str, least, greatest);
	if (unit[1] && strcasecmp(unit + 1, "B") && strcasecmp(unit + 1, "iB"))
		return -EINVAL;
	if (parse_scaled(str, 1ULL << 10 * (prefix - prefixes + 1), least))
		return -EINVAL;

	*greatest = *least;
	return 0;
}

/*
 * Parses the 1.5G of ~1.5G into the range of sizes that --brief prints so. It
 * rounds down, to a tenth of the unit below 10 and otherwise to a whole unit.
 */
static bool parse_rounded_size(const char *str, struct filter_item *item)
{
	__u64 unit = 1;

	if (size_bound(str, &item->min, &item->max))
		return false;

	while (unit < 1ULL << 50 && item->min >= unit << 10)
		unit <<= 10;
	item->max += min(item->min < 10 * unit ? unit / 10 + 1 : unit - 1,
			 UINT64_MAX - item->min);
	return true;
}

int filter_size(const struct filter_syntax *syntax, struct filter_item *item)
{
	if (*item->text == '~' && parse_rounded_size(item->text + 1, item))
		return 0;
	if (parse_range(item, strchr(item->text, '-'), UINT64_MAX, size_bound))
		return 0;

	pr_err("Invalid %s \"%s\": valid are bytes, sizes in K M G T P, and ranges such as 1G-\n",
	       syntax->key, item->text);
	return -EINVAL;
}

/*
 * Parses a time into milliseconds. Times are printed in whole seconds, so 3s
 * reaches to 3.999s.
 */
static int duration_bound(const char *str, __u64 *least, __u64 *greatest)
{
	static const struct {
		const char *name;
		__u32 ms;
	} units[] = {
		{ "ms", 1 }, { "", 1000 }, { "s", 1000 }, { "m", 60 * 1000 },
		{ "min", 60 * 1000 }, { "h", 3600 * 1000 }, { "d", 24 * 3600 * 1000 },
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(units); i++) {
		if (strcasecmp(unit_of(str), units[i].name))
			continue;
		if (parse_scaled(str, units[i].ms, least) || *least > INT64_MAX)
			break;

		*greatest = *least + (units[i].ms == 1 || *least % 1000 ? 0 : 999);
		return 0;
	}
	return -EINVAL;
}

/* --brief prints 5m until the sixth minute is over, so that is what 5m alone means. */
static void last_whole_unit(struct filter_item *item)
{
	char one[8];
	__u64 unit, other;

	snprintf(one, sizeof(one), "1%s", unit_of(item->text));
	if (!strpbrk(item->text, ".-") && !duration_bound(one, &unit, &other))
		item->max = item->min + unit - 1;
}

int filter_duration(const struct filter_syntax *syntax, struct filter_item *item)
{
	if (parse_range(item, strchr(item->text, '-'), UINT64_MAX, duration_bound)) {
		last_whole_unit(item);
		return 0;
	}

	pr_err("Invalid %s \"%s\": valid are times in ms s m h d, and ranges such as 30s-\n",
	       syntax->key, item->text);
	return -EINVAL;
}

/* Whether @name is that of one value, and not the word for every unknown value */
bool filter_is_valid_name(const char *name)
{
	return strcasecmp(name, "unknown") && strcmp(name, "---");
}

int filter_name(const struct filter_syntax *syntax, struct filter_item *item)
{
	int i;

	for (i = 0; i <= UINT8_MAX; i++) {
		if (strcasecmp(syntax->names(i), item->text))
			continue;

		item->min = i;
		item->max = i;
		return 0;
	}

	pr_err("Invalid %s \"%s\": valid are", syntax->key, item->text);
	for (i = 0; i <= UINT8_MAX; i++)
		if (filter_is_valid_name(syntax->names(i)))
			pr_err(" %s", syntax->names(i));
	pr_err("\n");
	return -EINVAL;
}

/* Turns each \xNN into its byte, and "" into the empty name. Returns @text. */
char *filter_unescape(char *text)
{
	char *in = text, *out = text;

	if (!strcmp(text, "\"\""))
		*text = '\0';

	while (*in) {
		if (in[0] == '\\' && in[1] == 'x' && isxdigit((unsigned char)in[2]) &&
		    isxdigit((unsigned char)in[3]) && strncmp(in + 2, "00", 2)) {
			const char code[] = { in[2], in[3], '\0' };

			*out++ = strtoul(code, NULL, 16);
			in += 4;
		} else {
			*out++ = *in++;
		}
	}
	*out = '\0';
	return text;
}

/* Free text may be given as it is printed, with \xNN for any byte. */
int filter_text(const struct filter_syntax *syntax, struct filter_item *item)
{
	filter_unescape(item->text);
	if (syntax->max && strlen(item->text) > syntax->max) {
		pr_err("Invalid %s: valid are names of up to %llu bytes\n",
		       syntax->key, syntax->max);
		return -EINVAL;
	}
	return 0;
}

static size_t count_words(const char *list)
{
	size_t words = 0;

	for (; *list; list++)
		words += *list != ',' && (list[1] == ',' || !list[1]);
	return words;
}

/*
 * Returns the list to parse, for the caller to free(), or NULL after printing
 * an error.
 */
static char *spell_out(const struct filter_syntax *syntax, const char *arg)
{
	size_t size;
	FILE *list;
	char *text;
	int err;

	if (!syntax->spell)
		return rd_strdup(arg);

	list = rd_need(open_memstream(&text, &size));
	err = syntax->spell(list, syntax, arg);
	if (ferror(list) || fclose(list))
		rd_need(NULL);
	if (!err)
		return text;

	free(text);
	return NULL;
}

/*
 * Parses the list @arg into @value. On failure it prints an error, and leaves
 * nothing to free.
 */
int filter_parse(const struct filter_syntax *syntax, const char *arg,
		 struct filter_value *value)
{
	size_t words = count_words(arg);
	char *word, *rest;
	int err = 0;

	if (!words) {
		pr_err("No filter data was supplied to filter option %s\n", syntax->key);
		return -EINVAL;
	}
	if (words > FILTER_MAX_ITEMS) {
		pr_err("Invalid %s: it has %zu alternatives, and valid are up to %d\n",
		       syntax->key, words, FILTER_MAX_ITEMS);
		return -E2BIG;
	}

	*value = (struct filter_value){ .buf = spell_out(syntax, arg) };
	if (!value->buf)
		return -EINVAL;
	value->items = rd_alloc(count_words(value->buf) * sizeof(*value->items));

	rest = value->buf;
	while (!err && (word = strsep(&rest, ","))) {
		if (!*word)
			continue;

		value->items[value->count].text = word;
		err = syntax->parse(syntax, &value->items[value->count++]);
	}

	if (err)
		filter_free(value);
	else
		filter_index(syntax, value);
	return err;
}

void filter_free(struct filter_value *value)
{
	while (value->count)
		free(value->items[--value->count].data);
	free(value->items);
	free(value->sorted);
	free(value->ranges);
	free(value->buf);
}

bool filter_is_one_number(const struct filter_value *value)
{
	return value->count == 1 && value->items->min == value->items->max;
}
