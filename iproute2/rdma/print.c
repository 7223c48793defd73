// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * print.c	Safe and fast output
 *
 * A name is any string of bytes. Printable UTF-8 passes unchanged; the rest
 * must reach neither a terminal nor a JSON parser as it is.
 *
 * JSON goes through the JSON writer. Text goes to stdio without printf(), which
 * for a table of a million rows would cost more than all the rest of the dump.
 */

#include "rdma.h"

#define NOT_UTF8 0xffffffff
#define MAX_DIGITS 20

unsigned int command_number;

enum form { NAME = 1, WORD = 2, JSON = 4, ANY = NAME | WORD | JSON };

/* For each byte, the forms in which it needs an escape, or a check that it is UTF-8 */
static const __u8 escaped[256] = {
	[0 ... 0x1f] = ANY, [0x7f ... 0xff] = ANY,
	[' '] = WORD, [','] = WORD, ['('] = WORD, [')'] = WORD,
	['\\'] = WORD | JSON, ['"'] = JSON,
};

/* Where text goes; NULL for stdout */
static FILE *diverted;

/*
 * Decodes one character into @code, and returns its length. An invalid byte is
 * NOT_UTF8.
 */
static int utf8_decode(const char *str, __u32 *code)
{
	static const __u32 least[] = { [2] = 0x80, 0x800, 0x10000 };
	const unsigned char *s = (const unsigned char *)str;
	int len, i;
	__u32 c;

	*code = *s < 0x80 ? *s : NOT_UTF8;
	if (*s < 0xc0 || *s > 0xf4)
		return 1;

	len = *s < 0xe0 ? 2 : *s < 0xf0 ? 3 : 4;
	c = *s & (0x7f >> len);
	for (i = 1; i < len; i++) {
		if ((s[i] & 0xc0) != 0x80)
			return 1;
		c = c << 6 | (s[i] & 0x3f);
	}
	if (c < least[len] || c > 0x10ffff || (c >= 0xd800 && c <= 0xdfff))
		return 1;

	*code = c;
	return len;
}

/* C0, DEL and C1, and the characters that break a line or change its direction */
static bool is_control(__u32 c)
{
	return c < 0x20 || (c >= 0x7f && c <= 0x9f) ||
	       (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/*
 * Sends text to @file from now on, or to stdout if that is NULL. Returns the
 * one before.
 */
FILE *put_divert(FILE *file)
{
	FILE *before = diverted;

	diverted = file;
	return before;
}

/* Returns the text that @put prints, for the caller to free(). */
char *put_to_string(void (*put)(const void *data), const void *data, size_t *len)
{
	FILE *before, *file;
	char *text;

	file = rd_need(open_memstream(&text, len));
	before = put_divert(file);
	put(data);
	put_divert(before);
	if (ferror(file) || fclose(file))
		rd_need(NULL);
	return text;
}

void put_char(char c)
{
	putc_unlocked(c, diverted ? : stdout);
}

void put_bytes(const char *bytes, size_t len)
{
	FILE *file = diverted ? : stdout;

	while (len--)
		putc_unlocked(*bytes++, file);
}

/* Like put_bytes(), and quicker for more than a word */
void put_line(const char *bytes, size_t len)
{
	fwrite_unlocked(bytes, 1, len, diverted ? : stdout);
}

void put_str(const char *str)
{
	FILE *file = diverted ? : stdout;

	while (*str)
		putc_unlocked(*str++, file);
}

static inline void put_digits(__u64 number, unsigned int base)
{
	char digits[MAX_DIGITS], *first = digits + MAX_DIGITS;

	do {
		*--first = "0123456789abcdef"[number % base];
		number /= base;
	} while (number);
	put_bytes(first, digits + MAX_DIGITS - first);
}

void put_dec(__u64 number)
{
	put_digits(number, 10);
}

void put_hex(__u64 number)
{
	put_digits(number, 16);
}

/*
 * Returns the first byte of @str that this @form cannot simply copy, which may
 * be its NUL.
 */
static inline const char *skip_plain(const char *str, enum form form)
{
	while (!(escaped[(unsigned char)*str] & form))
		str++;
	return str;
}

/* Prints the start of @str that needs no escape in this @form, and returns the rest. */
static inline const char *put_plain(const char *str, enum form form)
{
	const char *end = skip_plain(str, form);

	put_bytes(str, end - str);
	return end;
}

/* Prints one character, as \xNN if it is unsafe. Returns its length in bytes. */
static int put_unusual(const char *str)
{
	char code[sizeof("\\xff")];
	int i, len;
	__u32 c;

	len = utf8_decode(str, &c);
	for (i = 0; i < len; i++) {
		if (c < 0x80 || c == NOT_UTF8 || is_control(c)) {
			snprintf(code, sizeof(code), "\\x%02x", (unsigned char)str[i]);
			put_str(code);
		} else {
			put_char(str[i]);
		}
	}
	return len;
}

void put_name(const char *name)
{
	while (*(name = put_plain(name, NAME)))
		name += put_unusual(name);
}

/*
 * Prints @name as a single word, with \xNN for spaces and for what would end a
 * list item.
 */
void put_word(const char *name)
{
	if (!*name)
		put_str("\"\"");

	while (*(name = put_plain(name, WORD)))
		name += put_unusual(name);
}

/* Prints one character for a JSON string. Returns its length in bytes. */
static int json_put_unusual(const char *str)
{
	char code[sizeof("\\u10ffff")];
	int len;
	__u32 c;

	len = utf8_decode(str, &c);
	if (c == NOT_UTF8 || is_control(c)) {
		put_bytes(code, sprintf(code, "\\u%04x", c == NOT_UTF8 ? 0xfffd : c));
		return len;
	}

	if (c == '"' || c == '\\')
		put_char('\\');
	put_bytes(str, len);
	return len;
}

static void put_json_escaped(const void *data)
{
	const char *name = data;

	while (*(name = put_plain(name, JSON)))
		name += json_put_unusual(name);
}

/*
 * Prints @name in JSON, under @key unless that is NULL. jsonw_string() would pass
 * on control characters and bytes that are not UTF-8, so those are escaped here.
 */
void print_json_name(const char *key, const char *name)
{
	json_writer_t *writer = get_json_writer();
	char *text;
	size_t len;

	if (key)
		jsonw_name(writer, key);
	if (!*skip_plain(name, JSON)) {
		jsonw_string(writer, name);
		return;
	}

	text = put_to_string(put_json_escaped, name, &len);
	jsonw_printf(writer, "\"%s\"", text);
	free(text);
}

/* Prints microseconds since 1970 as 2027-01-02T06:39:43.120Z. */
void print_json_time(const char *key, __u64 us)
{
	time_t seconds = us / US_PER_S;
	struct tm tm = {};
	char text[64];

	gmtime_r(&seconds, &tm);
	sprintf(text + strftime(text, 32, "%FT%T", &tm), ".%03dZ",
		(int)(us % US_PER_S / US_PER_MS));
	print_json_name(key, text);
}

void print_field_name(const char *key, const char *name)
{
	if (is_json_context()) {
		print_json_name(key, name);
		return;
	}
	put_name(key);
	put_char(' ');
	put_name(name);
	put_char(' ');
}
