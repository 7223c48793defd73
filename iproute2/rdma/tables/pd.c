// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * pd.c	Protection domains
 */

#include "tables/tables.h"

/* Most PDs have no such key. A reader who sees the local key would see this one too. */
static enum res_state get_global_rkey(const struct res_row *row,
				      const struct res_field *field,
				      struct res_value *value)
{
	enum res_state state = res_get_number(row, field, value);

	return state == RES_WITHHELD && ROW_ATTR(row, RES_LOCAL_DMA_LKEY) ? RES_NONE :
									    state;
}

static const struct res_field fields[] = {
	{ .group = res_hostname_fields },
	{ .group = res_dev_fields },
	{ "pdn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_PDN),
	  .flags = RES_ID,
	  .help = "The number of the PD." },
	{ "local_dma_lkey", &res_type_hex, RES_ALWAYS,
	  .attr = RES_ATTR(RES_LOCAL_DMA_LKEY), .flags = RES_SECRET,
	  .help = "Its local DMA key. Shown only with CAP_NET_ADMIN." },
	{ "users", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_USECNT),
	  .help = "How many objects use the PD." },
	{ "unsafe_global_rkey", &res_type_hex, RES_ALWAYS,
	  .attr = RES_ATTR(RES_UNSAFE_GLOBAL_RKEY), .flags = RES_SECRET,
	  .get = get_global_rkey,
	  .help = "The key that opens all memory to peers, if the PD has one. Shown "
		  "only with CAP_NET_ADMIN." },
	{ "ctxn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_CTXN),
	  .flags = RES_OWNED | RES_KERNEL_MATCHES,
	  .help = "The number of the context that the object belongs to." },
	{ .group = res_process_fields },
	{ .group = res_owner_fields },
	{ .group = res_holder_fields },
	{ .group = res_truncated_fields },
	{ .group = res_job_fields },
	{ .group = res_unseen_fields },
	{ .group = res_job_name_fields },
	{}
};

static const struct res_column columns[] = {
	{ "DEV", "dev" }, { "PDN", "pdn" }, { "USERS", "users" }, { "CTXN", "ctxn" },
	{ "OWNER", .print = res_brief_owner }, {}
};

static const char * const examples[] = {
	"resource show pd dev rxe0 users 0",
	"resource show pd not comm ib_core",
	NULL
};

const struct res_table res_pd_table = {
	.name = "pd",
	.fields = fields,
	.abbreviated = "dev users pid ctxn pdn owner comm",
	.columns = columns,
	.about = "Protection domains.",
	.examples = examples,
	.command = RDMA_NLDEV_CMD_RES_PD_GET,
	.nest = RES_ATTR(RES_PD),
};
