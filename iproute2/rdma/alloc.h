/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * alloc.h	Allocators that exit on failure
 *
 * An answer that lacks rows would be wrong, so no caller could go on without
 * the memory.
 */
#ifndef _RDMA_TOOL_ALLOC_H_
#define _RDMA_TOOL_ALLOC_H_

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void *rd_need(void *memory)
{
	if (!memory) {
		fprintf(stderr, "Out of memory\n");
		exit(EXIT_FAILURE);
	}
	return memory;
}

static inline void *rd_alloc(size_t size)
{
	return rd_need(calloc(1, size));
}

static inline char *rd_strdup(const char *str)
{
	return rd_need(strdup(str));
}

/* Like asprintf() */
static inline __attribute__((format(printf, 1, 2)))
char *rd_format(const char *format, ...)
{
	va_list args;
	char *text;
	int len;

	va_start(args, format);
	len = vasprintf(&text, format, args);
	va_end(args);
	return rd_need(len < 0 ? NULL : text);
}

/*
 * Returns @array, moved if need be, with room for one more after its @count
 * elements. The array doubles whenever @count reaches a power of two.
 */
static inline void *rd_grow(void *array, size_t count, size_t size)
{
	if (count & (count - 1))
		return array;
	return rd_need(reallocarray(array, count ? 2 * count : 1, size));
}

#endif /* _RDMA_TOOL_ALLOC_H_ */
