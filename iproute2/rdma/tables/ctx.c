// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * ctx.c	Verbs contexts
 */

#include "tables/tables.h"

/*
 * Gets a context's count of one type of object. The counts are nested like the
 * summary of a device, each under the name of its field.
 */
static enum res_state get_count(const struct res_row *row, const struct res_field *field,
				struct res_value *value)
{
	const struct nlattr *entry, *summary = ROW_ATTR(row, RES_SUMMARY);

	if (!summary)
		return res_missing(row, field);

	mnl_attr_for_each_nested(entry, summary) {
		const struct nlattr *attr, *count = NULL;
		bool wanted = false;

		mnl_attr_for_each_nested(attr, entry) {
			if (attr->nla_type == RES_ATTR(RES_SUMMARY_ENTRY_CURR))
				count = attr;
			else if (attr->nla_type == RES_ATTR(RES_SUMMARY_ENTRY_NAME))
				wanted = attr->nla_len ==
						 NLA_HDRLEN + strlen(field->name) + 1 &&
					 !memcmp(attr + 1, field->name,
						 strlen(field->name));
		}
		if (wanted && count && count->nla_len == NLA_HDRLEN + sizeof(__u64)) {
			value->num = mnl_attr_get_u64(count);
			return RES_FOUND;
		}
	}
	return field->flags & RES_DIAG ? res_missing(row, field) : RES_NONE;
}

/* Types from this one on belong to drivers, and all get one name, under DRIVER_INDEX. */
#define DRIVER_TYPE 0x1000
#define DRIVER_INDEX 255

static const char *object_name(__u8 idx)
{
	return idx == DRIVER_INDEX ? "driver" : nldev_object_type_name(idx);
}

static enum res_state get_object(const struct res_row *row, const struct res_field *field,
				 struct res_value *value)
{
	if (!res_row_number(row, field->attr, &value->num))
		return res_missing(row, field);

	value->str = object_name(value->num >= DRIVER_TYPE ?
					 DRIVER_INDEX :
					 min(value->num, DRIVER_INDEX - 1ULL));
	return RES_FOUND;
}

/* The REFUSED column, such as mr:memlock */
static void brief_refusal(const struct res_row *row)
{
	struct res_value type;
	__u64 cause;

	if (res_get(row, res_query_field(row->query, "failed-type"), &type) != RES_FOUND)
		return;

	put_str(type.str);
	if (res_row_number(row, RES_ATTR(RES_FAILED_CAUSE), &cause)) {
		put_char(':');
		put_str(nldev_failed_cause_name(cause));
	}
}

static const struct res_field fields[] = {
	{ .group = res_hostname_fields },
	{ .group = res_dev_fields },
	{ "ctxn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_CTXN),
	  .flags = RES_ID,
	  .help = "The number of the context." },
	{ .group = res_process_fields },
	{ .group = res_owner_fields },
	{ .group = res_holder_fields },
	{ .group = res_job_fields },
	{ "age", &res_type_duration, RES_EXTRA, .attr = RES_ATTR(RES_AGE),
	  .flags = RES_NEWER,
	  .help = "The time since the device was opened." },
	{ "age-ms", &res_type_number, RES_JSON, .attr = RES_ATTR(RES_AGE),
	  .flags = RES_NEWER, .max = UINT64_MAX,
	  .help = "The age in milliseconds." },
	{ "pd", &res_type_number, RES_EXTRA, .flags = RES_NEWER, .get = get_count,
	  .help = "How many protection domains the context has." },
	{ "cq", &res_type_number, RES_EXTRA, .flags = RES_NEWER, .get = get_count,
	  .help = "How many completion queues it has." },
	{ "qp", &res_type_number, RES_EXTRA, .flags = RES_NEWER, .get = get_count,
	  .help = "How many queue pairs it has." },
	{ "mr", &res_type_number, RES_EXTRA, .flags = RES_NEWER, .get = get_count,
	  .help = "How many memory regions it has." },
	{ "srq", &res_type_number, RES_EXTRA, .flags = RES_NEWER, .get = get_count,
	  .help = "How many shared receive queues it has." },
	{ "dmah", &res_type_number, RES_EXTRA, .flags = RES_NEWER | RES_NONZERO,
	  .get = get_count,
	  .help = "How many DMA handles it has. Left out when 0." },
	{ "comp_cntr", &res_type_number, RES_EXTRA, .flags = RES_NEWER | RES_NONZERO,
	  .get = get_count,
	  .help = "How many completion counters it has. Left out when 0." },
	{ "mr-bytes", &res_type_size, RES_EXTRA, .attr = RES_ATTR(RES_MRLEN),
	  .flags = RES_NEWER,
	  .help = "The sum of the lengths of its MRs." },
	{ .group = res_truncated_fields },
	{ .group = res_unseen_fields },
	{ "ah", &res_type_number, RES_EXTRA, .flags = RES_DIAG, .get = get_count,
	  .help = "How many address handles it has. Each keeps a PD busy." },
	{ "mw", &res_type_number, RES_EXTRA, .flags = RES_DIAG, .get = get_count,
	  .help = "How many memory windows it has. Each keeps a PD busy." },
	{ "mr-pinned", &res_type_size, RES_EXTRA, .attr = RES_ATTR(RES_MR_PINNED),
	  .flags = RES_DIAG,
	  .help = "The bytes that its MRs count against RLIMIT_MEMLOCK: whole "
		  "pages, only of MRs whose kind is pinned, and twice where two "
		  "overlap. On rxe and siw a process's contexts add up to its "
		  "VmPin. It includes mlx5's DEVX umems. Adapters also pin their "
		  "queues." },
	{ "mr-pinned-peak", &res_type_size, RES_EXTRA,
	  .attr = RES_ATTR(RES_MR_PINNED_PEAK), .flags = RES_DIAG,
	  .help = "The highest value that mr-pinned has had." },
	{ "failures", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_FAILURES),
	  .flags = RES_DIAG | RES_NONZERO,
	  .help = "How many times the kernel has refused to create an object in the "
		  "context. Left out when 0." },
	{ "failed-type", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_FAILED_TYPE),
	  .flags = RES_DIAG, .get = get_object, .names = object_name,
	  .help = "The type of the object that was refused last." },
	{ "failed-errno", &res_type_number, RES_EXTRA,
	  .attr = RES_ATTR(RES_FAILED_ERRNO), .flags = RES_DIAG,
	  .help = "The errno of that refusal." },
	{ "failed-cause", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_FAILED_CAUSE),
	  .flags = RES_DIAG, .names = nldev_failed_cause_name,
	  .help = "Why it was refused, if that is known. memlock is RLIMIT_MEMLOCK. "
		  "cgroup is hca_object in rdma.max. address means that the range is "
		  "not mapped with the rights that were asked for. For too-large and "
		  "device-full, see failed-field. An address handle can have the "
		  "causes of a QP's path: see failed-cause of qp. driver says only "
		  "that the driver's call failed for none of these reasons." },
	{ "failed-bytes", &res_type_size, RES_EXTRA, .attr = RES_ATTR(RES_FAILED_BYTES),
	  .flags = RES_DIAG,
	  .help = "With memlock, how many more bytes would have been pinned. With "
		  "address, the length of the range." },
	{ "failed-limit", &res_type_size, RES_EXTRA, .attr = RES_ATTR(RES_FAILED_LIMIT),
	  .flags = RES_DIAG,
	  .help = "With memlock, the limit in bytes. With too-large and device-full, "
		  "the limit on failed-field." },
	{ "failed-field", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_FAILED_FIELD),
	  .flags = RES_DIAG, .names = nldev_failed_field_name,
	  .help = "The size that was too large, or the number of objects that the "
		  "device has reached. With the cause driver, max-inline-data only "
		  "says how much was asked for, as the limit is not known." },
	{ "failed-asked", &res_type_number, RES_EXTRA,
	  .attr = RES_ATTR(RES_FAILED_ASKED), .flags = RES_DIAG,
	  .help = "The value that was asked for that size." },
	{ .group = res_failed_peer_fields },
	{ .group = res_withheld_fields },
	{ "exit-code", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_EXIT_CODE),
	  .flags = RES_DIAG | RES_PRIVATE,
	  .help = "If the owner has exited, and in a del event: the code with which "
		  "the owner exited. Left out if the owner had closed the device by "
		  "then." },
	{ "exit-signal", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_EXIT_SIGNAL),
	  .flags = RES_DIAG | RES_PRIVATE,
	  .help = "In place of exit-code: the number of the signal that killed the "
		  "owner." },
	{ "unlisted", &res_type_number, RES_EXTRA, .flags = RES_DIAG | RES_NONZERO,
	  .since = RES_ATTR(RES_PROGRESS), .get = get_count,
	  .help = "How many of its objects are in no table, as their type is the "
		  "driver's own. Every mlx5 context has a few. Left out when 0, like "
		  "the fields that follow." },
	{ "unlisted-qp", &res_type_number, RES_EXTRA, .flags = RES_DIAG | RES_NONZERO,
	  .since = RES_ATTR(RES_PROGRESS), .get = get_count,
	  .help = "How many of those are QPs or DC targets, such as those that UCX "
		  "makes through DEVX on mlx5." },
	{ "unlisted-cq", &res_type_number, RES_EXTRA, .flags = RES_DIAG | RES_NONZERO,
	  .since = RES_ATTR(RES_PROGRESS), .get = get_count,
	  .help = "How many are CQs." },
	{ "unlisted-srq", &res_type_number, RES_EXTRA, .flags = RES_DIAG | RES_NONZERO,
	  .since = RES_ATTR(RES_PROGRESS), .get = get_count,
	  .help = "How many are SRQs." },
	{ "unlisted-mr", &res_type_number, RES_EXTRA, .flags = RES_DIAG | RES_NONZERO,
	  .since = RES_ATTR(RES_PROGRESS), .get = get_count,
	  .help = "How many are memory keys." },
	{ "unlisted-pd", &res_type_number, RES_EXTRA, .flags = RES_DIAG | RES_NONZERO,
	  .since = RES_ATTR(RES_PROGRESS), .get = get_count,
	  .help = "How many are PDs." },
	{ .group = res_job_name_fields },
	{ .group = res_heir_fields },
	{}
};

static const struct res_column columns[] = {
	{ "DEV", "dev" }, { "CTXN", "ctxn" }, { "OWNER", .print = res_brief_owner },
	{ "UID", "uid" }, { "AGE", "age" }, { "CQ", "cq" }, { "QP", "qp" },
	{ "MR", "mr" }, { "MR-BYTES", "mr-bytes" }, { "PINNED", "mr-pinned" },
	{ "CGROUP", "cgroup", .elastic = true }, { "REFUSED", .print = brief_refusal },
	{}
};

static const char * const examples[] = {
	"resource show ctx leak true",
	"-d resource show ctx failed-cause memlock",
	"-d resource show ctx age 1h- sort mr-bytes",
	NULL
};

const struct res_table res_ctx_table = {
	.name = "ctx",
	.fields = fields,
	.abbreviated = "dev pid ctxn owner comm",
	.columns = columns,
	.about = "Open devices.",
	.examples = examples,
	.command = RDMA_NLDEV_CMD_RES_CTX_GET,
	.nest = RES_ATTR(RES_CTX),
	.has_job = true,
};
