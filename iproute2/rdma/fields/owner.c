// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * owner.c	The owner of an object, and the other fields that every row can have
 */

#include "fields/fields.h"

/* The kernel keeps this many bytes of a process's name. */
#define COMM_LEN 15
#define MODULE_LEN 64

static bool module_matches(const struct filter_value *filter, const char *module)
{
	char printed[MODULE_LEN + sizeof("[]")] = "[";
	size_t len = strnlen(module, MODULE_LEN);

	/* Try the name as it is printed: in brackets, and perhaps shortened. */
	memcpy(printed + 1, module, len);
	do {
		strcpy(printed + 1 + len, "]");
		if (filter_has_name(filter, printed))
			return true;
	} while (len-- > COMM_LEN);
	return filter_has_name(filter, module);
}

/* A program's whole name matches the part of it that the kernel keeps. */
static bool comm_match(const struct filter_value *filter, const struct res_value *value)
{
	return value->num == COMM_MODULE ? module_matches(filter, value->str) :
					   filter_has_start(filter, value->str, COMM_LEN);
}

static void comm_text(const struct res_value *value)
{
	char bracketed[COMM_LEN + sizeof("[]")];

	if (value->num == COMM_MODULE)
		snprintf(bracketed, sizeof(bracketed), "[%s]", value->str);
	put_name(value->num == COMM_MODULE ? bracketed : value->str);
}

/* A comm is printed with its spaces, as it always was, because scripts expect that. */
const struct res_type res_type_comm = {
	.syntax = "NAME",
	.parse = filter_text,
	.spell = filter_spell_text,
	.match = comm_match,
	.compare = res_compare_strings,
	.text = comm_text,
	.json = res_json_string,
	.brief = res_text_word,
};

const struct res_type res_type_comm_word = {
	.syntax = "NAME",
	.parse = filter_text,
	.spell = filter_spell_text,
	.match = comm_match,
	.compare = res_compare_strings,
	.text = res_text_word,
	.json = res_json_string,
};

/*
 * Returns an enum rdma_nl_res_owner. An older kernel does not send one, but a
 * pid or a module's name tells. With neither, this returns 0.
 */
__u8 res_owner(const struct res_row *row)
{
	__u64 owner;

	if (res_row_number(row, RES_ATTR(RES_OWNER), &owner))
		return owner;
	if (ROW_ATTR(row, RES_KERN_NAME))
		return RDMA_NL_RES_OWNER_KERNEL;
	return ROW_ATTR(row, RES_PID) ? RDMA_NL_RES_OWNER_USER : 0;
}

bool res_is_leak(const struct res_row *row)
{
	return res_owner(row) == RDMA_NL_RES_OWNER_EXITED;
}

bool res_shown_if_leak(const struct res_row *row, enum res_form form)
{
	return form != RES_PLAIN || res_is_leak(row);
}

static enum res_state get_creator(const struct res_row *row,
				  const struct res_field *field, struct res_value *value)
{
	if (!res_owner(row))
		return res_missing(row, field);
	if (!res_is_leak(row))
		return RES_NONE;
	if (!res_row_attr(row, field->attr))
		return RES_WITHHELD;
	return field->type == &res_type_number ? res_get_number(row, field, value) :
						 res_get_string(row, field, value);
}

static enum res_state get_comm(const struct res_row *row, const struct res_field *field,
			       struct res_value *value)
{
	__u64 pid;

	if (!row->query->for_monitor && res_row_number(row, RES_ATTR(RES_PID), &pid)) {
		value->str = task_proc_is_ours() ? task_name(pid) : NULL;
		return value->str	 ? RES_FOUND :
		       task_is_gone(pid) ? RES_NONE :
					   RES_WITHHELD;
	}

	value->str = res_row_string(row, RES_ATTR(RES_KERN_NAME));
	if (value->str) {
		value->num = COMM_MODULE;
		return RES_FOUND;
	}

	value->str = res_row_string(row, RES_ATTR(RES_CREATOR_COMM));
	return value->str ? RES_FOUND : res_withheld(row, field);
}

/* A filter on comm also matches a leak's creator, which is printed as creator-comm. */
static bool comm_shown(const struct res_row *row, enum res_form form)
{
	return ROW_ATTR(row, RES_PID) || ROW_ATTR(row, RES_KERN_NAME);
}

const struct res_field res_process_fields[] = {
	{ "pid", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_PID),
	  .flags = RES_OWNED | RES_KERNEL_MATCHES,
	  .help = "The process that created the object. For a cm_id, the last to "
		  "accept or migrate it." },
	{ "comm", &res_type_comm, RES_ALWAYS, .flags = RES_OWNED | RES_NEWER,
	  .get = get_comm, .shown = comm_shown,
	  .help = "The name of that process, or of a kernel module in brackets. A "
		  "filter also matches the name of a creator that has exited, and "
		  "takes a program's whole name although the kernel keeps only 15 "
		  "bytes." },
	{}
};

static enum res_state get_owner(const struct res_row *row, const struct res_field *field,
				struct res_value *value)
{
	value->num = res_owner(row);
	value->str = nldev_res_owner_name(value->num);
	return value->num ? RES_FOUND : res_missing(row, field);
}

static bool owner_shown(const struct res_row *row, enum res_form form)
{
	return ROW_ATTR(row, RES_OWNER) && res_shown_if_leak(row, form);
}

/*
 * On an older kernel, a row with no pid and no module has some user process as
 * its owner. So "owner kernel" is known not to match it.
 */
static bool asks_only_for_kernel(const struct filter_value *filter)
{
	return filter_is_one_number(filter) &&
	       filter->items->min == RDMA_NL_RES_OWNER_KERNEL;
}

const struct res_field res_owner_fields[] = {
	{ "owner", &res_type_name, RES_ALWAYS, .attr = RES_ATTR(RES_OWNER),
	  .flags = RES_OWNED | RES_NEWER | RES_KERNEL_MATCHES, .get = get_owner,
	  .shown = owner_shown, .excludes = asks_only_for_kernel,
	  .names = nldev_res_owner_name,
	  .help = "Who owns the object: a live process (user), a module (kernel), a "
		  "process that has exited (exited), "
		  "or a live process outside your pid namespace (foreign). The row "
		  "of a leak has this field without -d." },
	{ "creator-pid", &res_type_number, RES_ALWAYS,
	  .attr = RES_ATTR(RES_CREATOR_PID), .flags = RES_OWNED | RES_NEWER,
	  .get = get_creator,
	  .help = "If the owner has exited: the pid that it had. Shown only if you "
		  "could have inspected that process." },
	{ "creator-comm", &res_type_comm_word, RES_ALWAYS,
	  .attr = RES_ATTR(RES_CREATOR_COMM), .flags = RES_OWNED | RES_NEWER,
	  .get = get_creator,
	  .help = "If the owner has exited: the name that it had. Shown only if you "
		  "could have inspected that process." },
	{}
};

/*
 * Keeps a leak's numbers out of the pid's column.
 *
 * Clean-up scripts take the pid from a fixed column of a plain row, and kill
 * it. A leak has no pid, but other numbers follow "owner exited". So if its row
 * has @fields fewer fields than the longest row of its table, print that many
 * "- -" before the owner.
 */
enum res_state res_padding(const struct res_row *row, int fields, struct res_value *value)
{
	value->num = fields;
	return fields && res_is_leak(row) ? RES_FOUND : RES_NONE;
}

static void padding_text(const struct res_value *value)
{
	__u64 i;

	put_char('-');
	for (i = 1; i < value->num; i++)
		put_str(" - -");
}

const struct res_type res_type_padding = {
	.text = padding_text,
};

/* For kernel QPs and MRs older kernels send no PD, so plain rows leave it out. */
bool res_pdn_shown(const struct res_row *row, enum res_form form)
{
	return form != RES_PLAIN || res_owner(row) != RDMA_NL_RES_OWNER_KERNEL;
}

static enum res_state get_truncated(const struct res_row *row,
				    const struct res_field *field,
				    struct res_value *value)
{
	value->num = !!ROW_ATTR(row, RES_TRUNCATED);
	return RES_FOUND;
}

const struct res_field res_truncated_fields[] = {
	{ "truncated", &res_type_flag, RES_ALWAYS, .flags = RES_NONZERO,
	  .get = get_truncated,
	  .help = "The row is incomplete, because it was too large or the driver "
		  "could not query the object. Such a row passes any filter on a "
		  "field that it lacks." },
	{ "truncated-errno", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_ERRNO),
	  .help = "Why the row is incomplete: 90 (EMSGSIZE), or the driver's errno." },
	{}
};

static enum res_state get_withheld(const struct res_row *row,
				   const struct res_field *field, struct res_value *value)
{
	value->num = !!ROW_ATTR(row, RES_WITHHELD);
	return value->num ? RES_FOUND : res_missing(row, field);
}

const struct res_field res_withheld_fields[] = {
	{ "withheld", &res_type_flag, RES_EXTRA, .flags = RES_DIAG | RES_NONZERO,
	  .get = get_withheld,
	  .help = "The kernel has left out fields that you may not see, such as a "
		  "QP's peer or an MR's iova." },
	{}
};

const struct res_field res_label_fields[] = {
	{ "label", &res_type_word, RES_EXTRA, .attr = RES_ATTR(RES_LABEL),
	  .flags = RES_DIAG | RES_PRIVATE, .get = res_get_string,
	  .help = "What a kernel user calls the connection: nvme0/q1 for a queue of "
		  "an NVMe controller, port1/q1 at the target, nfs/SERVER, nfsd, "
		  "session1 for iSER, or host2/ch0 for SRP." },
	{}
};

/* The context of a QP, an MR or an SRQ, whose plain rows do not have one */
const struct res_field res_ctxn_fields[] = {
	{ "ctxn", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_CTXN),
	  .flags = RES_OWNED | RES_NEWER | RES_KERNEL_MATCHES,
	  .help = "The number of the context that the object belongs to." },
	{}
};

/* The plain row of a leak has it all the same. */
const struct res_field res_late_ctxn_fields[] = {
	{ "ctxn", &res_type_number, RES_PLAIN, .attr = RES_ATTR(RES_CTXN),
	  .flags = RES_UNLISTED, .shown = res_shown_if_leak },
	{}
};

/* The OWNER column: rping/111, [nvme_rdma]nvme0/q1, trainer/exited or foreign */
void res_brief_owner(const struct res_row *row)
{
	const char *label = res_row_string(row, RES_ATTR(RES_LABEL));
	struct res_value comm = {};
	__u8 owner = res_owner(row);
	__u64 pid;

	if (res_get(row, &res_process_fields[1], &comm) == RES_FOUND) {
		if (comm.num == COMM_MODULE) {
			put_char('[');
			put_word(comm.str);
			put_char(']');
			if (label)
				put_word(label);
			return;
		}
		put_word(comm.str);
		put_char('/');
	}

	if (res_row_number(row, RES_ATTR(RES_PID), &pid))
		put_dec(pid);
	else
		put_str(owner ? nldev_res_owner_name(owner) : "-");
}
