// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * mr.c	Memory regions
 */

#include "tables/tables.h"

/* A bit beyond the real ones, which stands for an MR that has no access rights */
#define NO_ACCESS 32

static const char *access_name(__u8 bit)
{
	return bit == NO_ACCESS ? "none" : nldev_mr_access_name(bit);
}

static enum res_state get_access(const struct res_row *row, const struct res_field *field,
				 struct res_value *value)
{
	if (!res_row_number(row, field->attr, &value->num))
		return res_missing(row, field);

	value->num = value->num ? : 1ULL << NO_ACCESS;
	value->data = field;
	return RES_FOUND;
}

static const struct res_field fields[] = {
	{ .group = res_hostname_fields },
	{ .group = res_dev_fields },
	{ "mrn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_MRN),
	  .flags = RES_ID,
	  .help = "The number of the MR." },
	{ "rkey", &res_type_hex, RES_ALWAYS, .attr = RES_ATTR(RES_RKEY),
	  .flags = RES_SECRET,
	  .help = "Its remote key. Shown only with CAP_NET_ADMIN." },
	{ "lkey", &res_type_hex, RES_ALWAYS, .attr = RES_ATTR(RES_LKEY),
	  .flags = RES_SECRET,
	  .help = "Its local key. Shown only with CAP_NET_ADMIN." },
	{ "mrlen", &res_type_size, RES_ALWAYS, .attr = RES_ATTR(RES_MRLEN),
	  .help = "Its length in bytes." },
	{ "pdn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_PDN),
	  .shown = res_pdn_shown,
	  .help = "The number of its PD. For an MR of the kernel it is printed only "
		  "with -d." },
	{ .group = res_process_fields },
	{ .group = res_owner_fields },
	{ .group = res_holder_fields },
	{ .group = res_ctxn_fields },
	{ .group = res_late_ctxn_fields },
	{ .group = res_truncated_fields },
	{ .group = res_job_fields },
	{ .group = res_unseen_fields },
	{ "access", &res_type_set, RES_EXTRA, .attr = RES_ATTR(RES_MR_ACCESS),
	  .flags = RES_DIAG, .get = get_access, .names = access_name,
	  .help = "The access rights of a user MR. A filter matches an MR that has "
		  "any of those given." },
	{ "kind", &res_type_name, RES_EXTRA, .attr = RES_ATTR(RES_MR_KIND),
	  .flags = RES_DIAG, .names = nldev_mr_kind_name,
	  .help = "What a user MR refers to: pinned pages, on-demand paging (odp), "
		  "a dma-buf, or device memory (dm)." },
	{ "iova", &res_type_hex, RES_EXTRA, .attr = RES_ATTR(RES_IOVA),
	  .flags = RES_DIAG | RES_PRIVATE | RES_UNSAVED, .max = UINT64_MAX,
	  .help = "The address by which work requests name the start of a user MR. "
		  "Shown only if you can inspect the owner." },
	{ .group = res_withheld_fields },
	{ .group = res_job_name_fields },
	{}
};

static const struct res_column columns[] = {
	{ "DEV", "dev" }, { "MRN", "mrn" }, { "MRLEN", "mrlen" }, { "KIND", "kind" },
	{ "PDN", "pdn" }, { "CTXN", "ctxn" }, { "OWNER", .print = res_brief_owner }, {}
};

static const char * const examples[] = {
	"resource show mr mrlen 1G- sort mrlen limit 5",
	"resource show mr dev rxe0 pdn 3",
	"resource show mr uid nobody cgroup /slurm/job_17",
	NULL
};

const struct res_table res_mr_table = {
	.name = "mr",
	.fields = fields,
	.abbreviated = "dev rkey lkey mrlen pid mrn pdn owner comm",
	.columns = columns,
	.about = "Memory regions.",
	.examples = examples,
	.command = RDMA_NLDEV_CMD_RES_MR_GET,
	.nest = RES_ATTR(RES_MR),
};
