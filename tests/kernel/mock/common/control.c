// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include "control.h"
#include "lib/run.h"

static char *path_of(const char *control)
{
	return format("/sys/kernel/debug/rdma_mock/%s", control);
}

static void write_control(const char *control, uint32_t value)
{
	errno = write_file(path_of(control), format("%u", value));
	if (errno)
		die("cannot set the mock's %s: %m", control);
}

static void reset(const char *control)
{
	write_control(control, 0);
}

void mock_set(const char *control, uint32_t value)
{
	if (value)
		test_defer(reset, control);
	write_control(control, value);
}

uint32_t mock_get(const char *control)
{
	const char *text = read_file(path_of(control));

	if (!text)
		die("cannot read the mock's %s: %m", control);
	return strtoul(text, NULL, 0);
}

void mock_await_blocked(const char *op, uint32_t count)
{
	const char *waiting = format("%s/waiting", op);

	must(eventually(mock_get(waiting) == count));
}

void mock_next_id(const struct softdev *dev, uint32_t id)
{
	write_control(format("%s/next_id", dev->name), id);
}

static void unload_if_loaded(const char *name)
{
	must(!syscall(SYS_delete_module, name, O_NONBLOCK) || errno == ENOENT);
}

void mock_load(const char *module, const char *parameters)
{
	const char *dir = getenv("MOCK_MODULES");
	int fd;

	if (!dir)
		die("MOCK_MODULES is not set; source tests/kernel/mock/lib.sh");
	fd = open(format("%s/%s.ko", dir, module), O_RDONLY);
	must(fd >= 0);
	test_defer(unload_if_loaded, module);
	must(!syscall(SYS_finit_module, fd, parameters, 0));
	close(fd);
}

void ulp_load(const struct softdev *dev)
{
	mock_load(ULP_NAME, format("device=%s", dev->name));
}

void ulp_disconnect(void)
{
	must(!write_file("/sys/module/" ULP_NAME "/parameters/disconnect", "1"));
}

void ulp_unload(void)
{
	must(!syscall(SYS_delete_module, ULP_NAME, O_NONBLOCK));
}
