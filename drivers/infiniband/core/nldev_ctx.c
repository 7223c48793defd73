// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The CTX table: a row for each verbs context, with its owner and its totals.
 */

#include <linux/jiffies.h>

#include "nldev_res.h"
#include "restrack.h"
#include "restrack_refusal.h"

static int put_count(struct sk_buff *msg, const char *name, u64 count)
{
	struct nlattr *entry;

	entry = nla_nest_start_noflag(msg, RDMA_NLDEV_ATTR_RES_SUMMARY_ENTRY);
	if (!entry)
		return -EMSGSIZE;

	if (nla_put_string(msg, RDMA_NLDEV_ATTR_RES_SUMMARY_ENTRY_NAME, name) ||
	    nla_put_u64_64bit(msg, RDMA_NLDEV_ATTR_RES_SUMMARY_ENTRY_CURR,
			      count, RDMA_NLDEV_ATTR_PAD)) {
		nla_nest_cancel(msg, entry);
		return -EMSGSIZE;
	}

	nla_nest_end(msg, entry);
	return 0;
}

/* Most contexts have no unlisted objects, so a count of 0 is left out. */
static int put_unlisted(struct sk_buff *msg, const struct rdma_restrack_usage *usage)
{
	int i, count = atomic_read(&usage->unlisted);
	char name[32];

	if (!count)
		return 0;
	if (put_count(msg, "unlisted", count))
		return -EMSGSIZE;

	for (i = 0; i < RDMA_RESTRACK_MAX; i++) {
		count = atomic_read(&usage->unlisted_as[i]);
		if (!count || !nldev_ctx_count_names[i])
			continue;

		snprintf(name, sizeof(name), "unlisted-%s", nldev_ctx_count_names[i]);
		if (put_count(msg, name, count))
			return -EMSGSIZE;
	}
	return 0;
}

/* The counts are laid out like the summary of a device. */
static int put_usage(struct sk_buff *msg, const struct nldev_reader *reader,
		     struct ib_ucontext *ctx)
{
	struct rdma_restrack_usage usage;
	struct nlattr *summary;
	int i;

	rdma_restrack_ctx_usage(ctx, &usage);

	summary = nla_nest_start_noflag(msg, RDMA_NLDEV_ATTR_RES_SUMMARY);
	if (!summary)
		return -EMSGSIZE;

	for (i = 0; i < RDMA_RESTRACK_MAX; i++) {
		const char *name = nldev_ctx_count_names[i];

		/* Few devices have the types after SRQ, so leave those out when 0 */
		if (!name || (i > RDMA_RESTRACK_SRQ && !usage.count[i]))
			continue;

		if (put_count(msg, name, usage.count[i])) {
			nla_nest_cancel(msg, summary);
			return -EMSGSIZE;
		}
	}
	if (reader->diag && (put_count(msg, "ah", atomic_read(&usage.ah)) ||
			     put_count(msg, "mw", atomic_read(&usage.mw)) ||
			     put_unlisted(msg, &usage))) {
		nla_nest_cancel(msg, summary);
		return -EMSGSIZE;
	}
	nla_nest_end(msg, summary);

	if (reader->diag &&
	    (nldev_put_u64(msg, RDMA_NLDEV_ATTR_RES_MR_PINNED, usage.mr_pinned) ||
	     nldev_put_u64(msg, RDMA_NLDEV_ATTR_RES_MR_PINNED_PEAK,
			   usage.mr_pinned_peak)))
		return -EMSGSIZE;

	return nla_put_u64_64bit(msg, RDMA_NLDEV_ATTR_RES_MRLEN, usage.mr_bytes,
				 RDMA_NLDEV_ATTR_PAD);
}

static int put_refusal(struct sk_buff *msg, const struct nldev_reader *reader,
		       struct ib_ucontext *ctx, bool flagged)
{
	struct rdma_restrack_refusal last;
	u32 count = rdma_restrack_last_refusal(ctx, &last);

	if (!count)
		return 0;

	return nla_put_u16(msg, RDMA_NLDEV_ATTR_RES_FAILED_TYPE, last.type) ?:
	       nldev_put_refusal(msg, reader, &ctx->res, &last, count, flagged);
}

/* @status is as wait(2) would give it. */
static int put_exit_status(struct sk_buff *msg, u32 status)
{
	u8 signal = status & 0x7f;

	return signal ? nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_EXIT_SIGNAL, signal) :
			nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_EXIT_CODE, status >> 8);
}

static int put_failures(struct sk_buff *msg, const struct nldev_reader *reader,
			struct ib_ucontext *ctx)
{
	u32 exited = READ_ONCE(rdma_restrack_ctx(ctx)->exit_status);
	bool withheld = exited && !nldev_reader_sees_details(reader, &ctx->res);

	if (withheld ? nla_put_flag(msg, RDMA_NLDEV_ATTR_RES_WITHHELD) :
		       exited && put_exit_status(msg, exited - 1))
		return -EMSGSIZE;
	return put_refusal(msg, reader, ctx, withheld);
}

/* /proc has all this for a live owner, but may no longer when an event is read. */
static int put_origin(struct sk_buff *msg, const struct nldev_reader *reader,
		      struct ib_ucontext *ctx)
{
	const struct rdma_restrack_origin *origin = &rdma_restrack_ctx(ctx)->origin;
	bool exited;
	pid_t pid;

	exited = rdma_restrack_owner_state(&ctx->res, reader->pid_ns, &pid) ==
		 RDMA_NL_RES_OWNER_EXITED;
	if (exited && rdma_restrack_ctx_heir(ctx, reader->pid_ns, &pid) &&
	    nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_HEIR_PID, pid))
		return -EMSGSIZE;

	if ((!exited && !reader->events) || !nldev_reader_sees_details(reader, &ctx->res))
		return 0;
	if (exited && nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_CREATOR_SID,
				  pid_nr_ns(origin->session, reader->pid_ns)))
		return -EMSGSIZE;
	if (!origin->cgroup_path || !reader->cgroup_root)
		return 0;
	return nla_put_string(msg, RDMA_NLDEV_ATTR_RES_CGROUP_PATH, origin->cgroup_path);
}

static int fill_ctx(struct sk_buff *msg, const struct nldev_reader *reader,
		    struct rdma_restrack_entry *res)
{
	struct ib_ucontext *ctx = container_of(res, struct ib_ucontext, res);
	const struct rdma_restrack_ctx *record = rdma_restrack_ctx(ctx);
	u64 age = jiffies64_to_msecs(get_jiffies_64() - record->created);

	/* A context that was refused has an event, but never gets a number */
	if ((res->valid && nla_put_u32(msg, RDMA_NLDEV_ATTR_RES_CTXN, res->id)) ||
	    nldev_put_owner_job(msg, reader, res, record->cgroup_id) ||
	    nldev_put_u64(msg, RDMA_NLDEV_ATTR_RES_AGE, age))
		return -EMSGSIZE;

	if (put_usage(msg, reader, ctx))
		return -EMSGSIZE;
	if (!reader->diag)
		return 0;
	return put_failures(msg, reader, ctx) ?: put_origin(msg, reader, ctx);
}

const struct nldev_res_table nldev_ctx_table = {
	NLDEV_RES_TABLE(CTX, RES_CTX, RES_CTXN),
	.has_failures = true,
	.id_is_ctxn = true,
	.cgroup_id = rdma_restrack_ctx_cgroup,
	.fill = fill_ctx,
};
