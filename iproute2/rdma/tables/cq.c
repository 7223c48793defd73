// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * cq.c	Completion queues
 */

#include "tables/tables.h"

static const struct res_field fields[] = {
	{ .group = res_hostname_fields },
	{ .group = res_dev_fields },
	{ "cqn", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_CQN),
	  .flags = RES_ID,
	  .help = "The number of the CQ." },
	{ "cqe", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_CQE),
	  .help = "Its size in entries." },
	{ "users", &res_type_number, RES_ALWAYS, .attr = RES_ATTR(RES_USECNT),
	  .help = "How many queues use the CQ." },
	{ "poll-ctx", &res_type_name, RES_ALWAYS, .attr = RES_ATTR(RES_POLL_CTX),
	  .names = nldev_poll_ctx_name,
	  .help = "For a CQ of the kernel: where its completions are polled." },
	{ "adaptive-moderation", &res_type_on_off, RES_ALWAYS,
	  .attr = RES_ATTR(DEV_DIM),
	  .help = "Whether its interrupts are moderated dynamically." },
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
	{ .group = res_cq_progress_fields },
	{}
};

static const struct res_column columns[] = {
	{ "DEV", "dev" }, { "CQN", "cqn" }, { "CQE", "cqe" }, { "USERS", "users" },
	{ "POLL-CTX", "poll-ctx" }, { "CTXN", "ctxn" },
	{ "OWNER", .print = res_brief_owner }, {}
};

static const struct res_column stats_columns[] = {
	{ "DEV", "dev" }, { "CQN", "cqn" }, { "CQE", "cqe" }, { "PENDING", "pending" },
	{ "OWNER", .print = res_brief_owner }, {}
};

static const char * const examples[] = {
	"resource show cq cqe 1024-65536",
	"resource show cq sort cqe limit 3",
	NULL
};

const struct res_table res_cq_table = {
	.name = "cq",
	.fields = fields,
	.abbreviated = "dev users poll-ctx pid cqn ctxn owner comm",
	.columns = columns,
	.stats_columns = stats_columns,
	.about = "Completion queues.",
	.examples = examples,
	.command = RDMA_NLDEV_CMD_RES_CQ_GET,
	.nest = RES_ATTR(RES_CQ),
};
