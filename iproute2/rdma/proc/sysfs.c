// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * sysfs.c	Small files of sysfs and of the cgroups
 */

#include <fcntl.h>
#include <stdarg.h>

#include "rdma.h"
#include "proc/sysfs.h"

/*
 * Reads a file, whose @path is a format for printf(), without its last newline.
 * Returns false if that gives nothing.
 */
bool sysfs_read(char *buf, size_t size, const char *path, ...)
{
	char name[PATH_MAX];
	va_list args;
	ssize_t len;
	int fd;

	va_start(args, path);
	vsnprintf(name, sizeof(name), path, args);
	va_end(args);

	fd = open(name, O_RDONLY);
	if (fd < 0)
		return false;

	len = read(fd, buf, size - 1);
	close(fd);
	if (len <= 0)
		return false;

	buf[len - (buf[len - 1] == '\n')] = '\0';
	return true;
}

/* Returns the number at the start of a port's file, in decimal or hex, or 0. */
double sysfs_port_number(const char *dev, __u32 port, const char *name)
{
	char text[64];

	if (!sysfs_read(text, sizeof(text), SYSFS_RDMA "/%s/ports/%u/%s", dev, port,
			name))
		return 0;
	return strtod(text, NULL);
}
