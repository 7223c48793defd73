// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * escape.c	Print names that users choose
 *
 * A name is any string of bytes. Printable UTF-8 passes unchanged; the rest
 * must reach neither a terminal nor a JSON parser as it is.
 */

#include "rdma.h"

#define NOT_UTF8 0xffffffff

/* Returns how many bytes the character takes, 1 if it is NOT_UTF8. */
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

/* C0, DEL and C1, and what breaks a line or changes its direction */
static bool is_control(__u32 c)
{
	return c < 0x20 || (c >= 0x7f && c <= 0x9f) ||
	       (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

static void put_text(const char *str, const char *special)
{
	while (*str) {
		__u32 c;
		int len = utf8_decode(str, &c);
		bool escape = c == NOT_UTF8 || is_control(c) ||
			      (special && strchr(special, *str));

		for (; len; len--, str++) {
			if (escape)
				printf("\\x%02x", (unsigned char)*str);
			else
				putchar_unlocked(*str);
		}
	}
}

/* Text output only: @before, then @name, then @after. */
void print_name_text(const char *before, const char *name, const char *after)
{
	if (is_json_context())
		return;

	fputs_unlocked(before, stdout);
	put_text(name, NULL);
	fputs_unlocked(after, stdout);
}

/* Text output only: @name as one word, which can stand inside a list. */
void print_word_text(const char *name)
{
	if (!is_json_context())
		put_text(name, " \\,()");
}

/* JSON output only. The JSON writer passes most control bytes through. */
void print_name_json(const char *key, const char *name)
{
	json_writer_t *jw = get_json_writer();

	if (!jw)
		return;

	jsonw_name(jw, key);
	jsonw_printf(jw, "\"");
	while (*name) {
		__u32 c;
		int len = utf8_decode(name, &c);

		if (c == NOT_UTF8)
			printf("\\ufffd");
		else if (is_control(c))
			printf("\\u%04x", c);
		else if (c == '"' || c == '\\')
			printf("\\%c", c);
		else
			fwrite_unlocked(name, 1, len, stdout);
		name += len;
	}
	putchar_unlocked('"');
}

/* A field whose value is always exactly one word in text output. */
void print_word(const char *key, const char *name)
{
	print_name_json(key, name);
	print_name_text("", key, " ");
	print_word_text(*name ? name : "\"\"");
	print_name_text("", "", " ");
}
