// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * join.c	Judge each QP of a cluster by its other end
 */

#include <arpa/inet.h>
#include <search.h>

#include "saved/cluster.h"

/* How long a QP must have been in RTS when its peer's snapshot is taken */
#define SETTLED_US (2 * US_PER_S)
/* How much later that snapshot can be, before the connection may have closed in order */
#define LATER_US US_PER_S
#define LATER_IF_STUCK_US (10 * US_PER_S)
#define SEVERAL UINT32_MAX

/* A host that others wait for, or else an address */
struct target {
	__u32 host;
	struct in6_addr addr;
	/* How many hosts wait for it, and the last of them */
	__u32 waiters, last_waiter;
	/*
	 * One QP that waits for it, and its own process that is waited for, 0
	 * or SEVERAL
	 */
	const struct qp_end *end, *peer;
	__u32 pid;
};

struct join {
	struct check *check;
	struct cluster cluster;
	struct res_builder builder;
	void *targets;
	struct target *most;
	/* How many hosts wait for anything, and the last of them */
	__u32 waiters, last_waiter;
};

/*
 * Reads the whole @row of @end. It lasts until the result is given to
 * json_object_put().
 */
static json_object *load(struct join *join, const struct qp_end *end, struct res_row *row)
{
	const struct snapshot *snapshot = &join->cluster.all->list[end->host];
	json_object *object;

	object = snapshots_line_at(join->cluster.all, snapshot,
				   join->cluster.qps[end->data].offset);
	row->query = &join->check->printers[CHECK_QP];
	if (object)
		saved_row(&join->builder, object, snapshot->host, snapshot->diag, row);
	return object;
}

static void put_host(const void *name)
{
	put_word(name);
}

static char *name_of(const struct join *join, __u32 host)
{
	size_t len;

	return put_to_string(put_host, join->cluster.all->list[host].host, &len);
}

/*
 * Returns a finding about @end, or NULL if the filters do not want it. Takes
 * over @text.
 */
static struct finding *finding_about(struct join *join, enum kind kind,
				     const struct qp_end *end,
				     const char *cause, char *text)
{
	struct finding *finding = NULL;
	struct res_row row;
	json_object *object = load(join, end, &row);

	if (object && check_wants(join->check, kind, &row)) {
		finding = finding_new(kind, &row, cause, text);
		finding->host = name_of(join, end->host);
		finding->query = row.query;
	} else {
		free(text);
	}
	json_object_put(object);
	return finding;
}

/*
 * Returns " (python/812)" for the owner of @peer, which may be NULL. The caller
 * frees it.
 */
static char *owner_of(struct join *join, const struct qp_end *peer)
{
	struct res_row row;
	json_object *object = peer ? load(join, peer, &row) : NULL;
	struct finding *whose = object ? finding_new(KIND_WAITED_FOR, &row, "", NULL) :
				NULL;
	char *text = whose ? rd_format(" (%s)", whose->process) : rd_strdup("");

	finding_free(whose);
	json_object_put(object);
	return text;
}

/* All hosts that have this @problem with one @host make one line. */
static void report(struct join *join, enum kind kind, const struct qp_end *end,
		   __u32 host, const struct qp_end *peer, const char *problem)
{
	char *name = name_of(join, host), *owner = owner_of(join, peer);
	struct finding *finding;

	finding = finding_about(join, kind, end, name,
				rd_format("Its peer on %s%s %s", name, owner, problem));
	if (finding)
		findings_add(&join->check->found, finding);
	free(name);
	free(owner);
}

static int target_cmp(const void *left, const void *right)
{
	return memcmp(left, right, offsetof(struct target, waiters));
}

/* The QPs come sorted by their host. */
static void note_wait(struct join *join, const struct qp_end *end, __u32 host,
		      const struct qp_end *peer)
{
	struct target **slot, *target = rd_alloc(sizeof(*target));
	__u32 pid = peer ? join->cluster.qps[peer->data].pid : 0;

	*target = (struct target){
		host, host == NO_HOST ? end->dst : in6addr_any, 0, NO_HOST, end
	};
	slot = rd_need(tsearch(target, &join->targets, target_cmp));
	if (*slot != target)
		free(target);

	target = *slot;
	target->waiters += target->last_waiter != end->host;
	target->last_waiter = end->host;
	if (pid && target->pid != pid) {
		target->pid = target->pid ? SEVERAL : pid;
		target->peer = peer;
	}

	join->waiters += join->last_waiter != end->host;
	join->last_waiter = end->host;
	if (!join->most || target->waiters > join->most->waiters)
		join->most = target;
}

/* Whether @end is known to have been connected when the snapshot of @host was taken */
static bool was_connected(const struct join *join, const struct qp_end *end, __u32 host)
{
	const struct cluster_qp *qp = &join->cluster.qps[end->data];
	__u64 ours = join->cluster.all->list[end->host].time;
	__u64 theirs = join->cluster.all->list[host].time;

	return theirs + qp->age_ms * US_PER_MS >= ours + SETTLED_US &&
	       theirs <= ours + (qp->stuck ? LATER_IF_STUCK_US : LATER_US);
}

/* Judges two QPs that are connected to each other. Returns whether @end must wait. */
static bool judge_pair(struct join *join, const struct qp_end *end,
		       const struct qp_end *peer)
{
	struct cluster *cluster = &join->cluster;
	const struct cluster_qp *ours = &cluster->qps[end->data];
	const struct cluster_qp *theirs = &cluster->qps[peer->data];
	char text[128];

	if (theirs->mtu && ours->mtu > theirs->mtu) {
		sprintf(text, "has an MTU of %u, and this end %u. Give both the same.",
			theirs->mtu, ours->mtu);
		report(join, KIND_MTU_MISMATCH, end, peer->host, peer, text);
	}

	if (theirs->state == QPS_ERR && !was_connected(join, end, peer->host))
		return false;

	if (theirs->state == QPS_ERR)
		report(join, KIND_PEER_FAILED, end, peer->host, peer,
		       "is in the error state. See its cause there.");
	else if (cluster_is_stopped(cluster, peer->host, theirs->pid) &&
		 !cluster_is_stopped(cluster, end->host, ours->pid))
		report(join, KIND_PEER_STOPPED, end, peer->host, peer,
		       "is stopped. Continue that process, or end the job.");
	else if (ours->stuck && ours->waits_for_receiver)
		report(join, KIND_NO_RECEIVES, end, peer->host, peer,
		       "has no receive posted. See what that process is doing.");
	else
		return false;
	return true;
}

/* Returns whether @end must wait for @host. Sets @peer if that is connected to it. */
static bool judge_end(struct join *join, const struct qp_end *end, __u32 host,
		      const struct qp_end **peer)
{
	const struct qp_end *other = NULL;

	switch (qp_ends_peer(&join->cluster.ends, end, host, &other)) {
	case PEER_FOUND:
		*peer = other;
		return judge_pair(join, end, other);
	case PEER_TAKEN:
		if (!was_connected(join, end, host))
			return false;

		report(join, KIND_PEER_MISMATCH, end, host, other,
		       "is connected to another QP. Check how the program exchanges QP numbers.");
		return true;
	case PEER_MISSING:
		if (!join->cluster.all->list[host].all_qps ||
		    !was_connected(join, end, host))
			return false;

		report(join, KIND_PEER_MISSING, end, host, NULL,
		       "has gone. \"rdma resource check since 1h\" there may say why.");
		return true;
	default:
		return false;
	}
}

static bool is_lid(const struct in6_addr *addr)
{
	return addr->s6_addr32[0] == qp_end_lid(0).s6_addr32[0];
}

static void report_most(struct join *join)
{
	const struct target *most = join->most;
	char *name, *owner, addr[INET6_ADDRSTRLEN];
	struct finding *finding;

	if (!most || most->waiters < 2 || most->waiters <= join->waiters / 2)
		return;

	if (most->host != NO_HOST)
		name = name_of(join, most->host);
	else if (IN6_IS_ADDR_V4MAPPED(&most->addr))
		name = rd_strdup(inet_ntop(AF_INET, &most->addr.s6_addr32[3], addr,
					   sizeof(addr)));
	else if (is_lid(&most->addr))
		name = rd_format("LID %u", ntohl(most->addr.s6_addr32[3]));
	else
		name = rd_strdup(inet_ntop(AF_INET6, &most->addr, addr, sizeof(addr)));

	owner = owner_of(join, most->pid == SEVERAL ? NULL : most->peer);
	finding = finding_about(join, KIND_WAITED_FOR, most->end, "",
				rd_format("%u of the %u hosts that are waiting wait for %s%s. "
					  "Look there first.",
					  most->waiters, join->waiters, name, owner));
	if (finding)
		findings_add(&join->check->found, finding);
	free(name);
	free(owner);
}

/* Adds the findings that need both ends of a QP. Returns how many QPs it had to skip. */
size_t cluster_check(struct check *check)
{
	struct join join = { check, .last_waiter = NO_HOST };
	struct cluster *cluster = &join.cluster;
	size_t i, skipped = 0;

	cluster_read(cluster, check->rd);
	for (i = 0; i < cluster->ends.count; i++) {
		const struct qp_end *end = &cluster->ends.list[i], *peer = NULL;
		const struct cluster_qp *qp = &cluster->qps[end->data];
		__u32 host;
		bool waits;

		if (qp->state != QPS_RTS || !qp_end_is_connected(end))
			continue;

		if (cluster->lids_repeat && is_lid(&end->dst)) {
			skipped++;
			continue;
		}

		/* Each host has judged its own peers. */
		host = cluster_host_of(cluster, &end->dst);
		if (host == end->host)
			continue;

		waits = host != NO_HOST && judge_end(&join, end, host, &peer);
		if (waits || qp->stuck)
			note_wait(&join, end, host, peer);
	}
	report_most(&join);

	tdestroy(join.targets, free);
	res_builder_free(&join.builder);
	cluster_free(cluster);
	return skipped;
}
