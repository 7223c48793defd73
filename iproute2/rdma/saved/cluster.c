// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * cluster.c	Read the QPs, the addresses and the stopped processes of many hosts
 */

#include <search.h>

#include "saved/cluster.h"

/* An entry of one of the trees */
struct mapping {
	struct in6_addr key;
	__u32 value;
	bool iwarp;
};

static int entry_cmp(const void *left, const void *right)
{
	return memcmp(left, right, sizeof(struct in6_addr));
}

static struct in6_addr key_of(__u32 host, __u32 first, __u32 second)
{
	return (struct in6_addr){ .s6_addr32 = { host, first, second } };
}

static struct mapping *find(void * const *tree, struct in6_addr key)
{
	struct mapping **slot = tfind(&key, tree, entry_cmp);

	return slot ? *slot : NULL;
}

/* Returns the entry of @key, which gets @value only if it is new. */
static struct mapping *add(void **tree, struct in6_addr key, __u32 value)
{
	struct mapping *entry = find(tree, key);

	if (!entry) {
		entry = rd_alloc(sizeof(*entry));
		*entry = (struct mapping){ key, value };
		rd_need(tsearch(entry, tree, entry_cmp));
	}
	return entry;
}

/* Returns NO_HOST unless exactly one host has @addr. */
__u32 cluster_host_of(struct cluster *cluster, const struct in6_addr *addr)
{
	const struct mapping *entry = find(&cluster->addrs, *addr);

	return entry ? entry->value : NO_HOST;
}

bool cluster_is_stopped(struct cluster *cluster, __u32 host, __u32 pid)
{
	return find(&cluster->stopped, key_of(host, pid, 0));
}

static void add_address(struct cluster *cluster, __u32 host, struct in6_addr addr)
{
	struct mapping *entry = add(&cluster->addrs, addr, host);

	if (entry->value != host)
		entry->value = NO_HOST;
}

static void add_text(struct cluster *cluster, __u32 host, const char *text)
{
	struct res_addr addr;

	if (text && res_addr_parse_host(text, &addr))
		add_address(cluster, host, addr.host);
}

static void add_port(struct cluster *cluster, __u32 host, json_object *port)
{
	struct in6_addr key = key_of(host, member_number(port, "ifindex"),
				     member_number(port, "port"));
	__u32 lid = member_number(port, "lid");
	bool iwarp = json_object_get_boolean(json_object_object_get(port, "iwarp"));
	json_object *element;
	size_t i;

	add(&cluster->ports, key, lid)->iwarp = iwarp;
	cluster->has_iwarp |= iwarp;

	/* A port that is down has the permissive LID. */
	if (lid && lid != UINT16_MAX) {
		cluster->lids_repeat |= !!find(&cluster->addrs, qp_end_lid(lid));
		add_address(cluster, host, qp_end_lid(lid));
	}
	for (i = 0; (element = member_element(port, "gids", i)); i++)
		add_text(cluster, host, member_string(element, "gid"));
	for (i = 0; (element = member_element(port, "addrs", i)); i++)
		add_text(cluster, host, json_object_get_string(element));
}

static const struct mapping *port_of(struct cluster *cluster, __u32 host,
				     const struct res_row *row)
{
	static const struct mapping none;

	return find(&cluster->ports, key_of(host, row->dev_idx, row->port)) ? : &none;
}

static __u32 number_of(const struct res_row *row, int type)
{
	__u64 number = 0;

	res_row_number(row, type, &number);
	return number < UINT32_MAX ? number : UINT32_MAX;
}

static void add_qp(struct cluster *cluster, __u32 host, const struct res_row *row)
{
	size_t index = cluster->ends.count;
	__u64 state = QPS_RESET;

	qp_ends_add(&cluster->ends, row, host, port_of(cluster, host, row)->value, index);
	if (cluster->ends.count == index)
		return;

	res_qp_state(row, &state);
	cluster->qps = rd_grow(cluster->qps, index, sizeof(*cluster->qps));
	cluster->qps[index] = (struct cluster_qp){
		.offset = cluster->all->lines.offset,
		.pid = number_of(row, RES_ATTR(RES_PID)),
		.age_ms = number_of(row, RES_ATTR(RES_AGE)),
		.mtu = number_of(row, RES_ATTR(RES_QP_MTU)),
		.state = state,
		.stuck = res_qp_is_stuck(row),
		.waits_for_receiver = number_of(row, RES_ATTR(RES_QP_WAITING)) ==
				      RDMA_NL_QP_WAITING_RECEIVER,
	};
}

static int take_line(struct snapshot *snapshot, const char *table, json_object *object,
		     void *data)
{
	struct cluster *cluster = data;
	__u32 host = snapshot - cluster->all->list;
	bool is_qp = !strcmp(table, "qp");
	struct res_row row;

	if (cluster->outdated[host])
		return 0;

	if (!strcmp(table, "port")) {
		add_port(cluster, host, object);
	} else if (!strcmp(table, "holders")) {
		if (!strcmp(member_string(object, "state") ? : "",
			    task_state_name(TASK_STOPPED)))
			add(&cluster->stopped,
			    key_of(host, member_number(object, "pid"), 0), 0);
	} else {
		row.query = is_qp ? &cluster->qp_query : &cluster->cm_id_query;
		saved_row(&cluster->builder, object, NULL, snapshot->diag, &row);
		if (is_qp)
			add_qp(cluster, host, &row);
		else if (port_of(cluster, host, &row)->iwarp)
			qp_ends_add_iwarp(&cluster->ends, &row, host);
	}
	return 0;
}

static int newest_first(const void *left, const void *right)
{
	const struct snapshot *a = *(struct snapshot * const *)left;
	const struct snapshot *b = *(struct snapshot * const *)right;

	return b->whole - a->whole ? : !a->whole ? 0 : strcmp(a->host, b->host) ? :
	       (a->time < b->time) - (a->time > b->time);
}

static void find_outdated(struct cluster *cluster)
{
	struct snapshots *all = cluster->all;
	struct snapshot **order = rd_alloc(all->count * sizeof(*order));
	size_t i;

	for (i = 0; i < all->count; i++)
		order[i] = &all->list[i];
	qsort(order, all->count, sizeof(*order), newest_first);

	cluster->outdated = rd_alloc(all->count * sizeof(*cluster->outdated));
	for (i = 1; i < all->count && order[i]->whole; i++)
		cluster->outdated[order[i] - all->list] =
			!strcmp(order[i]->host, order[i - 1]->host);
	free(order);
}

/* Reads the newest snapshot of each host. */
void cluster_read(struct cluster *cluster, struct rd *rd)
{
	*cluster = (struct cluster){ rd->from };
	res_query_init(&cluster->qp_query, rd, &res_qp_table);
	res_query_init(&cluster->cm_id_query, rd, &res_cm_id_table);
	find_outdated(cluster);

	snapshots_each(cluster->all, (const char *[]){ "port", "qp", "holders", NULL },
		       take_line, cluster);
	qp_ends_sort(&cluster->ends);
	if (cluster->has_iwarp)
		snapshots_each(cluster->all, (const char *[]){ "cm_id", NULL }, take_line,
			       cluster);
}

void cluster_free(struct cluster *cluster)
{
	qp_ends_free(&cluster->ends);
	free(cluster->qps);
	free(cluster->outdated);
	res_query_free(&cluster->qp_query);
	res_query_free(&cluster->cm_id_query);
	res_builder_free(&cluster->builder);
	tdestroy(cluster->addrs, free);
	tdestroy(cluster->ports, free);
	tdestroy(cluster->stopped, free);
}
