// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * res-orphan.c	Who keeps an object alive after its owner has exited
 */

#include "res.h"
#include "holder.h"

/* /proc is scanned at a command's first such row, and sorted for the rest. */
static struct holders found;
static bool scanned, unexplained;
static int scan_err;

static int holder_cmp(const void *left, const void *right)
{
	const struct holder *a = left, *b = right;

	if (a->kind != b->kind)
		return a->kind < b->kind ? -1 : 1;
	if (a->id != b->id)
		return a->id < b->id ? -1 : 1;
	if (a->pid != b->pid)
		return a->pid < b->pid ? -1 : 1;
	return a->fd < b->fd ? -1 : a->fd > b->fd;
}

static size_t first_holder(enum holder_kind kind, __s64 id)
{
	const struct holder key = { .kind = kind, .id = id };
	size_t low = 0, high = found.count;

	while (low < high) {
		size_t mid = low + (high - low) / 2;

		if (holder_cmp(&found.list[mid], &key) < 0)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

static void print_holder(const struct holder *holder)
{
	const char *comm = task_name(holder->pid);

	open_json_object(NULL);
	print_uint(PRINT_ANY, "pid", "%u", holder->pid);
	if (comm) {
		print_name_json("comm", comm);
		print_name_text("(", "", "");
		print_word_text(comm);
		print_name_text(")", "", "");
	}
	if (holder->fd >= 0)
		print_int(PRINT_ANY, "fd", ":fd%d", holder->fd);
	close_json_object();
}

struct wanted {
	enum holder_kind kind;
	__s64 id;
	/* NULL for any */
	const char *dev;
	bool redundant;
};

/* Prints nothing if there is no such holder, and returns false then. */
static bool print_list(const char *key, const struct wanted *want)
{
	bool any = false;
	size_t i;

	for (i = first_holder(want->kind, want->id); i < found.count; i++) {
		const struct holder *holder = &found.list[i];

		if (holder->kind != want->kind || holder->id != want->id)
			break;
		if (holder->redundant != want->redundant ||
		    (want->dev && *holder->dev && strcmp(holder->dev, want->dev)))
			continue;

		if (any) {
			print_name_text(",", "", "");
		} else {
			open_json_array(PRINT_JSON, key);
			print_name_text(key, "", " ");
		}
		print_holder(holder);
		any = true;
	}

	if (any)
		close_json_array(PRINT_ANY, " ");
	return any;
}

static bool print_fd_holders(const struct wanted *want)
{
	if (print_list("holders", want))
		return true;

	open_json_array(PRINT_JSON, "holders");
	close_json_array(PRINT_ANY, "holders - ");
	return false;
}

static bool print_ctx_holders(const char *dev, __u32 ctxn)
{
	struct wanted fds = { HOLDER_UVERBS, ctxn, dev };
	struct wanted maps = { HOLDER_MAPPING, HOLDER_NO_ID, dev };
	bool any = print_fd_holders(&fds);

	if (print_list("possible-holders", &maps) || any)
		return true;

	/* Someone maps this context beside one that they have an fd for. */
	maps.redundant = true;
	return print_list("possible-holders", &maps);
}

void res_print_holders(const char *dev, struct nlattr **nla_line)
{
	struct nlattr *idn = nla_line[RDMA_NLDEV_ATTR_RES_CM_IDN];
	struct nlattr *ctxn = nla_line[RDMA_NLDEV_ATTR_RES_CTXN];

	if (res_owner(nla_line) != RDMA_NL_RES_OWNER_EXITED || (!idn && !ctxn))
		return;

	if (!scanned) {
		scanned = true;
		scan_err = holders_scan(&found);
		if (found.count)
			qsort(found.list, found.count, sizeof(*found.list),
			      holder_cmp);
	}

	if (idn) {
		struct wanted fds = { HOLDER_CM_ID, mnl_attr_get_u32(idn) };

		unexplained |= !print_fd_holders(&fds);
	} else {
		unexplained |= !print_ctx_holders(dev, mnl_attr_get_u32(ctxn));
	}
}

/* Call when a command ends. */
void res_holders_finish(void)
{
	if (scan_err)
		pr_err("Warning: Cannot read /proc to find holders: %s.\n",
		       strerror(-scan_err));
	else if (unexplained && found.denied)
		pr_err("Warning: No permission to inspect some processes.\n");

	free(found.list);
	memset(&found, 0, sizeof(found));
	scanned = false;
	unexplained = false;
	scan_err = 0;
}
