// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * res-holders.c	The table of holders
 */

#include "res.h"
#include "holder.h"

static bool id_filtered(struct rd *rd, const char *key,
			const struct holder *holder, enum holder_kind kind)
{
	const struct filter_value *value = rd_filter(rd, key);

	return value && (holder->kind != kind || holder->id == HOLDER_NO_ID ||
			 !filter_has_number(value, holder->id));
}

static bool holder_filtered(struct rd *rd, const struct holder *holder)
{
	const struct filter_value *comm = rd_filter(rd, "comm");
	const struct filter_value *pid = rd_filter(rd, "pid");
	const struct filter_value *dev = rd_filter(rd, "dev");

	/* A file whose device is not known may be the one that is wanted. */
	if (dev && (*holder->dev || holder->kind == HOLDER_CM_ID) &&
	    !filter_has_name(dev, holder->dev))
		return true;

	return (pid && !filter_has_number(pid, holder->pid)) ||
	       (comm && !res_comm_matches(comm, task_name(holder->pid))) ||
	       id_filtered(rd, "ctxn", holder, HOLDER_UVERBS) ||
	       id_filtered(rd, "cm-idn", holder, HOLDER_CM_ID);
}

static void print_holder(struct rd *rd, const struct holder *holder)
{
	const char *comm = task_name(holder->pid);

	open_json_object(NULL);
	print_field_dec("pid", holder->pid);
	if (comm)
		print_word("comm", comm);
	if (holder->fd >= 0)
		print_field_dec("fd", holder->fd);
	if (*holder->dev)
		print_word("dev", holder->dev);
	if (holder->id != HOLDER_NO_ID)
		print_field_dec(holder->kind == HOLDER_CM_ID ? "cm-idn" : "ctxn",
				holder->id);

	if (holder->kind == HOLDER_EVENT)
		print_word("via", "event-channel");
	if (holder->kind == HOLDER_MAPPING)
		print_word("via", "mapping");
	if (holder->kind == HOLDER_MAPPING ||
	    (holder->kind == HOLDER_UVERBS && !*holder->dev))
		print_bool(PRINT_ANY, "possible", "possible %s ", true);
	newline(rd);
}

int res_holders(struct rd *rd)
{
	struct holders found;
	size_t i;
	int err;

	err = rd_build_filter(rd, holders_valid_filters);
	if (err)
		return err;

	err = holders_scan(&found);
	if (err) {
		pr_err("Cannot read /proc: %s\n", strerror(-err));
		goto out;
	}

	new_json_obj(rd->json_output);
	for (i = 0; i < found.count; i++)
		if (!found.list[i].redundant && !holder_filtered(rd, &found.list[i]))
			print_holder(rd, &found.list[i]);
	delete_json_obj();

	if (found.denied)
		pr_err("Warning: No permission to inspect some processes.\n");
	if (found.undescribed)
		pr_err("Warning: This kernel does not report which contexts and cm_ids a file holds.\n");
out:
	free(found.list);
	return err;
}

/* Whether the command line asks for this table, which needs no netlink. */
bool res_is_holders_cmd(int argc, char **argv)
{
	return argc >= 3 && !strcmpx(argv[0], "resource") &&
	       (!strcmpx(argv[1], "show") || !strcmpx(argv[1], "list")) &&
	       !strcmp(argv[2], "holders");
}
