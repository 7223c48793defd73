// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * qp-peer.c	The process at the other end of a QP, if that is on this host
 *
 * All QPs are listed once more, without a query, when the first peer is needed.
 */

#include <ifaddrs.h>

#include "proc/sysfs.h"
#include "fields/ends.h"
#include "tables/tables.h"

struct peer_owner {
	__u32 pid;
	/* The name of a module, or of a creator that has exited, or else NULL */
	char *name;
	bool is_module;
};

/* What search() has said of one QP. Each field of its row asks for the same. */
struct answer {
	bool valid;
	__u32 dev_idx, lqpn;
	enum res_state state;
	const struct peer_owner *owner;
};

static struct {
	bool fetched, failed;
	struct qp_ends ends;
	struct peer_owner *owners;
	struct ifaddrs *addrs;
	/* Whether any QP is in no table: 0 until that is needed, then 1 or -1 */
	int unlisted;
	/* The last port that has needed its LID */
	__u32 dev_idx, port, lid;
	struct answer last;
} all;

static __u32 lid_of(const struct res_row *row)
{
	if (!ROW_ATTR(row, RES_QP_DLID) || !row->dev_name)
		return 0;

	if (!all.lid || all.dev_idx != row->dev_idx || all.port != row->port)
		all.lid = sysfs_port_number(row->dev_name, row->port, "lid");
	all.dev_idx = row->dev_idx;
	all.port = row->port;
	return all.lid;
}

static int add_whole_qp(const struct res_row *row)
{
	const char *module = res_row_string(row, RES_ATTR(RES_KERN_NAME));
	const char *name = module ? : res_row_string(row, RES_ATTR(RES_CREATOR_COMM));
	size_t count = all.ends.count;
	__u64 pid = 0;

	qp_ends_add(&all.ends, row, 0, lid_of(row), count);
	if (all.ends.count == count)
		return 0;

	res_row_number(row, RES_ATTR(RES_PID), &pid);
	all.owners = rd_grow(all.owners, count, sizeof(*all.owners));
	all.owners[count] = (struct peer_owner){ pid, name ? rd_strdup(name) : NULL,
						 module };
	return 0;
}

static int add_qp(struct res_sink *sink, const struct res_row *row)
{
	row->query->completes = true;
	return res_stock_emit(row, add_whole_qp);
}

static int add_cm_id(struct res_sink *sink, const struct res_row *row)
{
	if (res_dev_is_iwarp(row->query->rd, row->dev_idx))
		qp_ends_add_iwarp(&all.ends, row, 0);
	return 0;
}

static void fetch_all(struct rd *rd)
{
	const struct dev_map *dev;
	bool iwarp = false;

	all.fetched = true;
	all.failed = res_dump_quietly(rd, &res_qp_dump, add_qp) || getifaddrs(&all.addrs);
	qp_ends_sort(&all.ends);

	list_for_each_entry(dev, &rd->dev_map_list, list)
		iwarp |= res_dev_is_iwarp(rd, dev->idx);
	if (iwarp)
		all.failed |= !!res_dump_quietly(rd, &res_cm_id_dump, add_cm_id);
}

static bool is_ours(const struct in6_addr *host)
{
	const struct ifaddrs *ifa;
	struct in6_addr addr;

	for (ifa = all.addrs; ifa; ifa = ifa->ifa_next) {
		const void *sa = ifa->ifa_addr;

		if (sa && ifa->ifa_addr->sa_family == AF_INET)
			res_addr_set_ipv4(&addr,
					  &((const struct sockaddr_in *)sa)->sin_addr);
		else if (sa && ifa->ifa_addr->sa_family == AF_INET6)
			addr = ((const struct sockaddr_in6 *)sa)->sin6_addr;
		else
			continue;
		if (IN6_ARE_ADDR_EQUAL(&addr, host))
			return true;
	}
	return false;
}

static bool any_is_unlisted(struct rd *rd)
{
	if (!all.unlisted)
		all.unlisted = res_count_unlisted(&(struct res_query){ rd }, "qp") ? 1 :
			       -1;
	return all.unlisted > 0;
}

static enum res_state search(struct rd *rd, __u32 dev_idx, __u32 lqpn,
			     const struct peer_owner **owner)
{
	const struct qp_end *peer, *end = qp_ends_own(&all.ends, 0, dev_idx, lqpn);
	enum qp_peer result;

	if (!end)
		return RES_UNCERTAIN;
	if (!qp_end_is_connected(end))
		return RES_NONE;

	result = qp_ends_peer(&all.ends, end, 0, &peer);
	*owner = result == PEER_FOUND ? &all.owners[peer->data] : NULL;
	if (result == PEER_FOUND)
		return RES_FOUND;

	/*
	 * A QP of another net namespace can have a peer elsewhere with one of
	 * our addresses.
	 */
	if (!IN6_ARE_ADDR_EQUAL(&end->src, &end->dst) &&
	    !(is_ours(&end->src) && is_ours(&end->dst)))
		return RES_NONE;
	return result == PEER_UNKNOWN || any_is_unlisted(rd) ? RES_UNCERTAIN : RES_FOUND;
}

/* With RES_FOUND, @owner is that of the peer, or NULL if the peer has gone. */
static enum res_state find_peer(const struct res_row *row, const struct res_field *field,
				const struct peer_owner **owner)
{
	struct answer *last = &all.last;
	__u64 lqpn;

	if (!ROW_ATTR(row, RES_DST_ADDR) && !ROW_ATTR(row, RES_QP_DLID))
		return res_missing(row, field);
	if (!all.fetched)
		fetch_all(row->query->rd);
	if (all.failed || !res_row_number(row, RES_ATTR(RES_LQPN), &lqpn))
		return RES_UNCERTAIN;

	if (!last->valid || last->dev_idx != row->dev_idx || last->lqpn != lqpn) {
		*last = (struct answer){ true, row->dev_idx, lqpn };
		last->state = search(row->query->rd, row->dev_idx, lqpn, &last->owner);
	}
	*owner = last->owner;
	return last->state;
}

static enum res_state get_pid(const struct res_row *row, const struct res_field *field,
			      struct res_value *value)
{
	const struct peer_owner *owner;
	enum res_state state = find_peer(row, field, &owner);

	if (state != RES_FOUND)
		return state;

	value->num = owner ? owner->pid : 0;
	return value->num ? RES_FOUND : RES_NONE;
}

static enum res_state get_comm(const struct res_row *row, const struct res_field *field,
			       struct res_value *value)
{
	const struct peer_owner *owner;
	enum res_state state = find_peer(row, field, &owner);

	if (state != RES_FOUND || !owner)
		return state ? : RES_NONE;

	value->num = owner->is_module ? COMM_MODULE : COMM_PROCESS;
	value->str = owner->pid && task_proc_is_ours() ? task_name(owner->pid) :
		     owner->name;
	return value->str ? RES_FOUND : RES_WITHHELD;
}

static enum res_state get_state(const struct res_row *row, const struct res_field *field,
				struct res_value *value)
{
	enum res_state state = get_pid(row, field, value);

	if (state != RES_FOUND)
		return state;

	value->num = task_proc_is_ours() ? task_state(value->num) : 0;
	value->str = task_state_name(value->num);
	return value->num ? RES_FOUND : RES_WITHHELD;
}

static const char *gone_name(__u8 idx)
{
	return idx ? "unknown" : "gone";
}

static enum res_state get_gone(const struct res_row *row, const struct res_field *field,
			       struct res_value *value)
{
	const struct peer_owner *owner;

	value->str = gone_name(0);
	return find_peer(row, field, &owner) ? : owner ? RES_NONE : RES_FOUND;
}

/* The indexes of the fields */
enum { PID, COMM, STATE, GONE };

#define FLAGS (RES_STATS | RES_DIAG | RES_PRIVATE | RES_QUERIED)

const struct res_field res_peer_fields[] = {
	{ "peer-pid", &res_type_number, RES_ALWAYS, .flags = FLAGS, .get = get_pid,
	  .help = "The process that owns the other end, if that is on this host." },
	{ "peer-comm", &res_type_comm_word, RES_ALWAYS, .flags = FLAGS, .get = get_comm,
	  .help = "The name of that process, or of a kernel module." },
	{ "peer-state", &res_type_name, RES_ALWAYS, .flags = FLAGS, .get = get_state,
	  .names = task_state_name,
	  .help = "What that process is doing. A stopped rank is found by this field "
		  "in the rows of the others." },
	{ "peer", &res_type_name, RES_ALWAYS, .flags = FLAGS, .get = get_gone,
	  .names = gone_name,
	  .help = "The peer's address is on this host, but no QP there is connected "
		  "to this one." },
	{}
};

/* The PEER-OWNER column: rping/112, rping/112:stopped, nvmet_rdma or gone */
void res_brief_peer_owner(const struct res_row *row)
{
	struct res_value value;

	if (res_get(row, &res_peer_fields[COMM], &value) == RES_FOUND)
		put_word(value.str);
	else
		put_str(res_get(row, &res_peer_fields[GONE], &value) ? "-" : value.str);

	if (res_get(row, &res_peer_fields[PID], &value) == RES_FOUND) {
		put_char('/');
		put_dec(value.num);
	}
	if (res_get(row, &res_peer_fields[STATE], &value) == RES_FOUND &&
	    value.num >= TASK_STOPPED) {
		put_char(':');
		put_str(value.str);
	}
}

void res_peers_forget(void)
{
	size_t i;

	for (i = 0; i < all.ends.count; i++)
		free(all.owners[i].name);
	free(all.owners);
	qp_ends_free(&all.ends);
	if (all.addrs)
		freeifaddrs(all.addrs);
	memset(&all, 0, sizeof(all));
}
