// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * res-lookup.c	Fetch one object by its id
 */

#include "res.h"

/* A command asks each device in turn, and most of them will not have it. */
static struct {
	bool found;
	bool missed;
	char reason[256];
} outcome;

/*
 * A kernel that gives no reasons does not find QP0 and QP1, and refuses other
 * QPs unless the port is right. It may have no lookups at all, but it does
 * have them if it has raw tables.
 */
static bool old_kernel_may_have_it(struct rd *rd, int err, __u32 id, __u32 id_attr)
{
	if (id_attr == RDMA_NLDEV_ATTR_RES_LQPN)
		return err != -ENOENT || id <= 1;
	return err != -ENOENT && !rd->show_raw;
}

/*
 * Returns 0 if the kernel gave the object or said that there is none,
 * RES_LOOKUP_UNSUPPORTED if only a dump can tell, or a negative errno.
 */
int res_lookup(struct rd *rd, __u32 command, mnl_cb_t cb, __u32 id,
	       __u32 id_attr)
{
	const char *reason;
	int err;

	rd->suppress_errors = true;
	err = _res_send_idx_msg(rd, command, cb, id, id_attr);
	rd->suppress_errors = false;
	if (!err) {
		outcome.found = true;
		return 0;
	}

	reason = res_talk_reason();
	if (!reason && old_kernel_may_have_it(rd, err, id, id_attr))
		return RES_LOOKUP_UNSUPPORTED;

	if (err != -ENOENT) {
		res_talk_perror(err);
		return err;
	}

	outcome.missed = true;
	strlcpy(outcome.reason, reason ? : "", sizeof(outcome.reason));
	return 0;
}

/*
 * Call when a command ends. An id is a filter, and matching nothing is no
 * failure, except that raw output always wants its object.
 */
int res_lookup_finish(struct rd *rd)
{
	bool missing = outcome.missed && !outcome.found;

	if (missing && rd->show_raw)
		pr_err("Error: %s.\n",
		       *outcome.reason ? outcome.reason : "No such object");
	else if (missing && *outcome.reason)
		pr_err("Warning: %s.\n", outcome.reason);

	memset(&outcome, 0, sizeof(outcome));
	return missing && rd->show_raw ? -ENOENT : 0;
}
