// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * check.c	The findings of snapshots
 */

#include "saved/cluster.h"
#include "saved/saved.h"

static int take_finding(struct snapshot *snapshot, const char *table, json_object *object,
			void *data)
{
	struct check *check = data;
	struct snapshots *all = check->rd->from;

	all->failed |= saved_finding(check, &all->lines, object, snapshot->host);
	return 0;
}

/* Returns an error if some host could not look at everything. */
int snapshots_check(struct check *check)
{
	struct snapshots *all = check->rd->from;
	size_t i, blind = 0, skipped;
	int table;

	snapshots_each(all, (const char *[]){ "finding", NULL }, take_finding, check);
	skipped = all->count > 1 ? cluster_check(check) : 0;
	if (skipped)
		pr_err("%s: %zu QPs were not joined with their peers, as some ports have the same LID. Save each fabric by itself, with \"resource save dev DEV\".\n",
		       check->found.count ? "Warning" : "Error", skipped);

	for (i = 0; i < all->count; i++)
		blind += all->list[i].whole && !all->list[i].all_findings;
	if (blind)
		pr_err("%s: %zu snapshots were saved where not everything could be checked. \"rdma resource check\" there says why.\n",
		       check->found.count ? "Warning" : "Error", blind);

	for (table = 0; table < CHECK_TABLES; table++)
		blind += !!res_query_report_skipped(&check->queries[table],
						    !check->found.count);
	return blind || skipped ? -ENODATA : 0;
}
