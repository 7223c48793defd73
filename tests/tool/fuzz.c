// SPDX-License-Identifier: GPL-2.0
/*
 * libFuzzer targets, chosen by $FUZZ. tests/tool/fuzz runs them.
 *
 *   filters	a byte of options, then the words after "resource show", on the rows of $FAKE_ROWS
 *   rows	a byte of options and one for the command, then the kernel's reply
 *   fdinfo	a line for each parser of /proc
 *   snapshots	a byte of options and one for the command, then a file for --from
 */
#include <sys/mman.h>

#include "rdma.h"
#include "proc/cgroup.h"
#include "fake.h"
#include "proc/holder.h"
#include "saved/saved.h"

#define MAX_WORDS 32

int json;
static struct rd rd = { .filename = "rdma" };

static const char * const commands[] = {
	"ctx", "pd", "cq", "mr", "srq", "qp", "cm_id", "usage", "usage by pid sort mr-bytes",
	"usage by dev", "usage depth 1", "ctx not uid 7 sort cgroup", "mr sort holders limit 2",
	"srq lqpn 18-25,7,31-", "qp lqpn 17", "qp not comm server sort link", "cm_id cm-idn 4",
	"cm_id not addr fe80::/10 sort dst-addr", "cm_id link - sort status", "cm_id not port 7174",
};

/* What every request for a table is answered with, if there is any */
static const uint8_t *reply;
static size_t reply_size;
/* Where to note the first real one */
static FILE *seed;

int __wrap_fake_reply(const struct nlmsghdr *req, struct nlmsghdr *nlh, size_t *cursor)
{
	bool devices = RDMA_NL_GET_OP(req->nlmsg_type) == RDMA_NLDEV_CMD_GET;
	int ret;

	if (reply && !devices) {
		memset(mnl_nlmsg_get_payload(nlh), 0, NLMSG_ALIGN(reply_size));
		memcpy(mnl_nlmsg_get_payload(nlh), reply, reply_size);
		nlh->nlmsg_len += NLMSG_ALIGN(reply_size);
		return 0;
	}

	ret = __real_fake_reply(req, nlh, cursor);
	if (seed && !devices) {
		fwrite(mnl_nlmsg_get_payload(nlh), mnl_nlmsg_get_payload_len(nlh), 1, seed);
		fclose(seed);
		seed = NULL;
	}
	return ret;
}

static void show(uint8_t options, const char *text, size_t size)
{
	char *words = strndup(text, size), *rest = words, *argv[MAX_WORDS] = { "show" };

	json = options & 1;
	pretty = options & 2;
	rd.show_details = !!(options & 4);
	rd.show_driver_details = !!(options & 8);
	rd.brief = !!(options & 16);
	rd.show_raw = (options & 96) == 96;

	for (rd.argc = 1; rest && rd.argc < MAX_WORDS; rd.argc++)
		argv[rd.argc] = strsep(&rest, " ");
	rd.argv = argv;
	rd.port_idx = 0;
	cmd_res(&rd);
	res_forget();
	free(words);
}

static void fuzz_filters(const uint8_t *data, size_t size)
{
	show(*data, (const char *)data + 1, size - 1);
}

static void fuzz_rows(const uint8_t *data, size_t size)
{
	const char *command = commands[data[1] % ARRAY_SIZE(commands)];

	reply = data + 2;
	reply_size = min(size - 2, (size_t)FAKE_MESSAGE_SIZE - NLMSG_HDRLEN);
	show(*data, command, strlen(command));
}

static void fuzz_snapshots(const uint8_t *data, size_t size)
{
	const char *command = commands[data[1] % ARRAY_SIZE(commands)];
	char path[32], *check[] = { "check", "log", path, "kind", "crashed" };
	int fd = memfd_create("snapshot", 0);

	if (write(fd, data + 2, size - 2) != size - 2)
		abort();
	sprintf(path, "/proc/self/fd/%d", fd);

	rd.argv = check;
	rd.argc = ARRAY_SIZE(check);
	if (data[1] == UINT8_MAX)
		cmd_res(&rd);

	if (!snapshots_open(&rd, path)) {
		show(*data & 31, command, strlen(command));
		rd.argv = check;
		rd.argc = 1;
		cmd_res(&rd);
	}
	snapshots_close(&rd);
	rd_read_devs(&rd);
	close(fd);
}

static void fuzz_fdinfo(const uint8_t *data, size_t size)
{
	char *line = strndup((const char *)data, size);
	struct holder holder, before;
	const char *path;

	memset(&holder, 0, sizeof(holder));
	memset(&before, 0, sizeof(before));
	if (holder_parse_fdinfo(line, &holder) || holder_parse_mapping(line, &holder) ||
	    holder_parse_node(line, &holder)) {
		if (!memchr(holder.dev, 0, sizeof(holder.dev)) || holder.id != (__u32)holder.id)
			abort();
	} else if (memcmp(&holder, &before, sizeof(holder))) {
		abort();
	}
	holder_parse_queued(line);
	holder_parse_registered(line);
	holder_parse_exiting(line);

	path = cgroup_of_job(line);
	if (path && (*path != '/' || !cgroup_is_within(path, path)))
		abort();
	free(line);
}

/* The fake kernel's own reply to each command */
static void write_row_seeds(const char *dir)
{
	char path[PATH_MAX];

	for (size_t i = 0; i < 2 * ARRAY_SIZE(commands); i++) {
		snprintf(path, sizeof(path), "%s/%zu", dir, i);
		seed = rd_need(fopen(path, "w"));
		fputc(i % 2 ? 12 : 1, seed);
		fputc(i / 2, seed);
		show(0, commands[i / 2], strlen(commands[i / 2]));
	}
}

static void (*target)(const uint8_t *data, size_t size);

int fuzz_init(int *argc, char ***argv)
{
	static __u64 request[1024];
	const char *name = getenv("FUZZ") ? : "";

	INIT_LIST_HEAD(&rd.dev_map_list);
	INIT_LIST_HEAD(&rd.filter_list);
	rd.buff = (char *)request;
	_SL_ = "\n";
	if (rd_read_devs(&rd))
		abort();

	if (!strcmp(name, "filters"))
		target = fuzz_filters;
	else if (!strcmp(name, "fdinfo"))
		target = fuzz_fdinfo;
	else if (!strcmp(name, "snapshots"))
		target = fuzz_snapshots;
	else if (!strcmp(name, "rows"))
		target = fuzz_rows;
	else
		abort();

	if (target == fuzz_rows)
		write_row_seeds(getenv("SEEDS"));
	return 0;
}

int fuzz_one(const uint8_t *data, size_t size)
{
	if (size > 2)
		target(data, size);
	return 0;
}
