// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * fetch.c	Ask the kernel for the rows of a query, by a dump or by a lookup
 */

#include "res.h"
#include "query/query.h"

struct fetch {
	struct res_query *query;
	/* The filter that names one object by its id, or NULL */
	const struct res_filter *id;
	/* For res_lookup(): the id, and the sink that gets the row unfiltered */
	__u32 lookup_id;
	struct res_sink *direct;
	/* The device and the port of the request in progress */
	__u32 dev_idx, port;
	/* What the sink returned for the last row */
	int ret;
	/*
	 * Whether any device had that id, and whether any did not, with the
	 * kernel's reason
	 */
	bool found, missed;
	char reason[256];
};

static bool is_one_value(const struct res_filter *filter)
{
	return !filter->negated && filter_is_one_number(&filter->value);
}

/* A lookup finds one object, but each port has a QP0 and a QP1 of its own. */
static bool is_on_each_port(const struct res_filter *id)
{
	return id->field->attr == RES_ATTR(RES_LQPN) && id->value.items->min <= 1;
}

static const struct res_filter *id_filter(const struct res_query *query)
{
	const struct res_filter *filter;

	for (filter = query->filters; filter < query->filters + query->count; filter++)
		if (filter->field->flags & RES_ID && is_one_value(filter))
			return is_on_each_port(filter) && !query->raw ? NULL : filter;
	return NULL;
}

static void put_filter(struct nlmsghdr *nlh, const struct res_filter *filter)
{
	__u16 type = filter->field->attr;

	if (filter->field->names)
		mnl_attr_put_u8(nlh, type, filter->value.items->min);
	else
		mnl_attr_put_u32(nlh, type, filter->value.items->min);
}

/*
 * Lets the kernel leave out rows. An older kernel ignores these attributes,
 * which does no harm: every row is filtered here again.
 */
static void put_owner_filters(struct nlmsghdr *nlh, const struct res_query *query)
{
	const struct res_filter *filter;

	for (filter = query->filters; filter < query->filters + query->count; filter++)
		if (filter->field->flags & RES_KERNEL_MATCHES && is_one_value(filter) &&
		    (!filter->field->names ||
		     filter_is_valid_name(filter->value.items->text)))
			put_filter(nlh, filter);
}

static void put_filters(struct nlmsghdr *nlh, const struct res_query *query)
{
	put_owner_filters(nlh, query->objects ? : query);
	res_put_kernel_filters(nlh, query->consumer ? : query);
}

/*
 * The RES_DIAG fields make each row cost more, so ask for them only if they are
 * used.
 */
static bool wants_diag(const struct res_query *query)
{
	const struct rd *rd = query->rd;
	const struct res_field **field = query->fields;

	if ((query->diag && !query->raw) || res_query_wants_progress(query))
		return true;

	while (*field && !((*field)->flags & RES_DIAG))
		field++;
	if (!*field || query->raw || query->quiet)
		return false;
	return json || rd->show_details || rd->brief || rd->no_query ||
	       res_query_uses(query, RES_DIAG);
}

static int take_row(struct fetch *fetch, struct res_row *row)
{
	const struct res_table *table = fetch->query->table;

	if (fetch->direct) {
		fetch->direct->row(fetch->direct, row);
		return MNL_CB_OK;
	}

	row->serial = fetch->query->arrived++;
	fetch->ret = table->emit ? table->emit(row) : res_query_emit(row);
	return fetch->ret ? MNL_CB_STOP : MNL_CB_OK;
}

static void decode_message(struct fetch *fetch, const struct nlmsghdr *nlh,
			   struct res_row *row)
{
	row->query = fetch->query;
	row->dev_idx = RES_NO_DEV;
	row->dev_name = NULL;
	/* A raw row does not repeat its port. */
	row->port = fetch->port;
	res_row_decode(row, mnl_nlmsg_get_payload(nlh), mnl_nlmsg_get_payload_len(nlh));
}

static int lookup_cb(const struct nlmsghdr *nlh, void *data)
{
	struct res_row row;

	decode_message(data, nlh, &row);
	return take_row(data, &row);
}

static int dump_cb(const struct nlmsghdr *nlh, void *data)
{
	const struct nlattr *nest, *entry;
	struct res_row message, row;
	struct fetch *fetch = data;

	decode_message(fetch, nlh, &message);
	nest = res_row_attr(&message, fetch->query->table->nest);
	if (!nest)
		return MNL_CB_ERROR;

	row.query = fetch->query;
	mnl_attr_for_each_nested(entry, nest) {
		row.dev_idx = message.dev_idx;
		row.dev_name = message.dev_name;
		row.port = message.port;
		res_row_decode(&row, entry + 1, entry->nla_len - NLA_HDRLEN);
		if (take_row(fetch, &row) != MNL_CB_OK)
			return MNL_CB_STOP;
	}
	return MNL_CB_OK;
}

/*
 * Sends one request, and emits its rows. Returns 0 or a negative errno, and
 * prints no error.
 */
static int request(struct fetch *fetch, bool dump)
{
	const struct res_query *query = fetch->query;
	const struct res_table *table = query->table;
	bool hidden = res_query_wants_hidden(query) || query->for_monitor;
	__u32 command = table->command, seq;
	struct nlmsghdr *nlh;

	if (query->raw)
		command = res_get_command(command, query->rd);

	rd_prepare_msg(query->rd, command, &seq,
		       NLM_F_REQUEST | NLM_F_ACK | (dump ? NLM_F_DUMP : 0));
	nlh = query->rd->nlh;
	if (fetch->dev_idx != RES_NO_DEV)
		mnl_attr_put_u32(nlh, RES_ATTR(DEV_INDEX), fetch->dev_idx);
	if (fetch->port)
		mnl_attr_put_u32(nlh, RES_ATTR(PORT_INDEX), fetch->port);
	if (hidden)
		mnl_attr_put_u8(nlh, RES_ATTR(DRIVER_DETAILS), 1);
	if (wants_diag(query))
		mnl_attr_put(nlh, RES_ATTR(RES_DIAG), 0, "");
	if (query->rd->no_query || query->no_query)
		mnl_attr_put(nlh, RES_ATTR(RES_NO_QUERY), 0, "");
	if (res_query_wants_progress(query))
		mnl_attr_put(nlh, RES_ATTR(RES_PROGRESS), 0, "");
	if (query->cookies)
		mnl_attr_put_u64(nlh, RES_ATTR(RES_COOKIE), 0);
	if (query->for_monitor)
		mnl_attr_put(nlh, RES_ATTR(RES_AS_EVENTS), 0, "");
	mnl_attr_put(nlh, RES_ATTR(RES_SHORT_ADDRS), 0, "");
	if (fetch->direct)
		mnl_attr_put_u32(nlh, res_query_id(query)->attr, fetch->lookup_id);
	else if (!dump)
		put_filter(nlh, fetch->id);
	else
		put_filters(nlh, query);

	return talk_full(nlh, dump ? dump_cb : lookup_cb, fetch);
}

static int outcome(const struct fetch *fetch, int err)
{
	/*
	 * The monitor need not list a device that has gone: it gets the "del"
	 * events. Nor is anything left there to check or to save.
	 */
	if (err && (fetch->query->for_monitor || fetch->query->devs_may_go) &&
	    !strcmp(talk_reason() ? : "", "No such device"))
		return 0;
	if (err && fetch->query->quiet)
		return err;
	return talk_report(err) ? : fetch->ret;
}

/*
 * Whether the object may exist although an older kernel's lookup failed with
 * @err. Such a kernel never finds QP0 and QP1, and refuses other QPs unless the
 * request names their port. For other tables it may have no lookups at all,
 * unless it has raw tables.
 */
static bool old_kernel_may_have_it(const struct fetch *fetch, int err)
{
	if (err == -EPERM)
		return false;
	if (fetch->id->field->attr == RES_ATTR(RES_LQPN))
		return err != -ENOENT || is_on_each_port(fetch->id);
	return err != -ENOENT && !fetch->query->raw;
}

/* Looks the id up on one device. Returns RES_UNSUPPORTED if only a dump can answer. */
static int lookup(struct fetch *fetch)
{
	int err = request(fetch, false);

	fetch->found |= !err;
	if (err && !talk_reason() && old_kernel_may_have_it(fetch, err))
		return RES_UNSUPPORTED;
	if (err != -ENOENT)
		return outcome(fetch, err);

	fetch->missed = true;
	strlcpy(fetch->reason, talk_reason() ? : "", sizeof(fetch->reason));
	return 0;
}

/*
 * An id that is not found gives an empty table like any filter, but with the
 * kernel's reason.
 */
static int finish_lookups(const struct fetch *fetch)
{
	if (!fetch->missed || fetch->found)
		return 0;

	if (fetch->query->raw) {
		pr_err("Error: %s.\n", *fetch->reason ? fetch->reason : "No such object");
		return -ENOENT;
	}
	if (*fetch->reason)
		pr_err("Warning: %s.\n", fetch->reason);
	return 0;
}

static int lookup_on_dev(struct fetch *fetch, const struct dev_map *dev)
{
	int ret = lookup(fetch);

	if (fetch->port || !fetch->query->table->has_ports)
		return ret;

	/* An older kernel finds a QP only through its own port, so try each. */
	while (ret == RES_UNSUPPORTED && fetch->port++ < dev->num_ports)
		ret = lookup(fetch);
	fetch->port = 0;
	return ret;
}

static int fetch_dev(struct fetch *fetch, const struct dev_map *dev)
{
	int ret;

	fetch->dev_idx = dev->idx;
	ret = fetch->id ? lookup_on_dev(fetch, dev) : RES_UNSUPPORTED;
	if (ret != RES_UNSUPPORTED)
		return ret;

	/* A raw row has no id, so a dump cannot take the place of the lookup. */
	if (fetch->id && fetch->query->raw) {
		pr_err("Error: The kernel does not give this object in raw format.\n");
		return -EINVAL;
	}
	return outcome(fetch, request(fetch, true));
}

/* Fetches the rows of each device that the filters allow. */
int res_fetch(struct res_query *query)
{
	struct fetch fetch = { query, id_filter(query) };
	struct dev_map *dev;
	int ret;

	ret = res_link_check(query);
	if (ret)
		return ret;

	fetch.port = res_link_port(query);
	list_for_each_entry(dev, &query->rd->dev_map_list, list) {
		if (!res_link_wanted(query->objects ? : query, dev->dev_name))
			continue;

		ret = fetch_dev(&fetch, dev);
		if (ret)
			return ret;
	}
	return finish_lookups(&fetch);
}

/*
 * Fetches all rows in one request. Returns RES_UNSUPPORTED if the kernel needs
 * a device.
 */
int res_fetch_global(struct res_query *query)
{
	struct fetch fetch = { query, id_filter(query), .dev_idx = RES_NO_DEV };
	int ret;

	ret = res_link_check(query);
	if (ret)
		return ret;
	if (fetch.id)
		return lookup(&fetch) ? : finish_lookups(&fetch);

	ret = request(&fetch, true);
	return ret == -EINVAL && !talk_reason() ? RES_UNSUPPORTED : outcome(&fetch, ret);
}

/*
 * Fetches the object of @old anew, and passes it to @sink without applying any
 * filter. Returns 0 or a negative errno, and prints no error.
 */
int res_lookup(struct res_query *query, const struct res_row *old, struct res_sink *sink)
{
	struct fetch fetch = { query, .direct = sink, .dev_idx = old->dev_idx };
	__u64 id;

	if (!res_row_number(old, res_query_id(query)->attr, &id))
		return -ENOENT;

	fetch.lookup_id = id;
	/* An older kernel finds a QP only through its own port. */
	fetch.port = old->port;
	return request(&fetch, false);
}

/* Fetches the rows of @query into @sink, and ends the sink even after an error. */
int res_query_run(struct res_query *query, struct res_sink *sink)
{
	int ret;

	query->sink = sink;
	/* A table with words of its own is made from other tables. */
	if (query->rd->from && !query->table->parse)
		ret = query->rd->fetch_saved(query);
	else
		ret = (query->table->fetch ? : res_fetch)(query);
	if (sink->end)
		sink->end(sink);

	if (query->malformed && !query->rd->from) {
		pr_err("The kernel sent a malformed row\n");
		return -EPROTO;
	}
	return ret < 0 ? ret : 0;
}

static int note_no_query(const struct nlattr *attr, void *known)
{
	if (mnl_attr_get_type(attr) == RES_ATTR(RES_NO_QUERY))
		*(bool *)known = true;
	return MNL_CB_OK;
}

static int no_query_reply_cb(const struct nlmsghdr *nlh, void *known)
{
	return mnl_attr_parse(nlh, 0, note_no_query, known);
}

/*
 * Whether the kernel knows RES_DIAG and RES_NO_QUERY. An older one would ignore
 * them, and query the firmware after all.
 */
bool res_kernel_has_diag(struct rd *rd)
{
	bool known = false;
	__u32 seq;

	rd_prepare_msg(rd, RDMA_NLDEV_CMD_SYS_GET, &seq, NLM_F_REQUEST | NLM_F_ACK);
	mnl_attr_put(rd->nlh, RES_ATTR(RES_NO_QUERY), 0, "");
	return !talk(rd->nlh, no_query_reply_cb, &known) && known;
}

int res_check_no_query(const struct res_query *query)
{
	if (!query->rd->no_query || query->rd->from || query->table->scans_proc)
		return 0;

	if (query->raw || res_query_uses(query, RES_QUERIED) ||
	    (query->rd->show_stats && query->table->stats_columns)) {
		pr_err("Error: Only the driver can tell this, and --no-query does not ask it. For a QP's state, try last-state.\n");
		return -EINVAL;
	}
	if (!res_kernel_has_diag(query->rd)) {
		pr_err("Error: This kernel cannot list resources without asking the driver.\n");
		return -EOPNOTSUPP;
	}
	return 0;
}
