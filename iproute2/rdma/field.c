// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * field.c	Print the numbers of a row
 *
 * A table can have a million rows of mostly numbers, and going through
 * printf() for each costs more than all the rest of the dump.
 */

#include "rdma.h"

static inline void put_field(const char *key, const char *prefix, __u64 val,
			     unsigned int base)
{
	char digits[20];
	int len = 0;

	do {
		digits[len++] = "0123456789abcdef"[val % base];
		val /= base;
	} while (val);

	while (*key)
		putchar_unlocked(*key++);
	while (*prefix)
		putchar_unlocked(*prefix++);
	while (len)
		putchar_unlocked(digits[--len]);
	putchar_unlocked(' ');
}

void print_field_dec(const char *key, __u64 val)
{
	if (is_json_context())
		print_u64(PRINT_JSON, key, NULL, val);
	else
		put_field(key, " ", val, 10);
}

void print_field_hex(const char *key, __u64 val)
{
	char hex[17];

	if (is_json_context()) {
		snprintf(hex, sizeof(hex), "%llx", val);
		print_string(PRINT_JSON, key, NULL, hex);
	} else {
		put_field(key, " 0x", val, 16);
	}
}
