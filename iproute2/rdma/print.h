/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * print.h	Safe and fast output
 */
#ifndef _RDMA_TOOL_PRINT_H_
#define _RDMA_TOOL_PRINT_H_

#include <stdio.h>
#include <linux/types.h>

/* Pieces of text output */
FILE *put_divert(FILE *file);
char *put_to_string(void (*put)(const void *data), const void *data, size_t *len);
void put_char(char c);
void put_bytes(const char *bytes, size_t len);
void put_line(const char *bytes, size_t len);
void put_str(const char *str);
void put_dec(__u64 number);
void put_hex(__u64 number);
void put_name(const char *name);
void put_word(const char *name);

/* A name under its key: in JSON only, and in whichever form is being printed */
void print_json_name(const char *key, const char *name);
void print_json_time(const char *key, __u64 us);
void print_field_name(const char *key, const char *name);

/* Counts the commands of a batch, from 1 */
extern unsigned int command_number;

/* For a caveat that each of a command's dumps would repeat */
#define pr_err_once(args...)				\
	do {						\
		static unsigned int said_in;		\
							\
		if (said_in != command_number)		\
			pr_err(args);			\
		said_in = command_number;		\
	} while (0)

#endif /* _RDMA_TOOL_PRINT_H_ */
