// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * res-link.c	Tables whose rows belong to a link
 *
 * One dump brings the rows of all ports, in the order of their ids. They are
 * kept until it ends and then printed link by link.
 */

#include "res.h"

struct saved_msg {
	struct saved_msg *next;
	struct nlmsghdr nlh[];
};

/* The request in progress; netlink callbacks get only the struct rd. */
static struct {
	const struct res_link_table *table;
	struct saved_msg *msgs;
	struct res_link_row *rows;
	size_t count, room;
} cur;

static void note_link(struct res_link_row *row, const struct nlattr *attr)
{
	switch (attr->nla_type & NLA_TYPE_MASK) {
	case RDMA_NLDEV_ATTR_DEV_INDEX:
		row->dev_idx = mnl_attr_get_u32(attr);
		break;
	case RDMA_NLDEV_ATTR_DEV_NAME:
		row->dev_name = mnl_attr_get_str(attr);
		break;
	case RDMA_NLDEV_ATTR_PORT_INDEX:
		row->port = mnl_attr_get_u32(attr);
		break;
	}
}

static int add_row(const struct res_link_row *of_msg, const struct nlattr *entry)
{
	struct res_link_row *row;
	struct nlattr *attr;

	if (cur.count == cur.room) {
		size_t room = cur.room * 2 + 256;

		row = reallocarray(cur.rows, room, sizeof(*row));
		if (!row)
			return -ENOMEM;
		cur.rows = row;
		cur.room = room;
	}

	row = &cur.rows[cur.count];
	*row = *of_msg;
	row->entry = entry;
	row->arrival = cur.count++;
	mnl_attr_for_each_nested(attr, entry)
		note_link(row, attr);
	return 0;
}

static int save_cb(const struct nlmsghdr *nlh, void *data)
{
	struct res_link_row of_msg = { .dev_idx = RES_NO_DEV };
	struct nlattr *attr, *table = NULL;
	struct saved_msg *msg;

	msg = malloc(sizeof(*msg) + nlh->nlmsg_len);
	if (!msg)
		return MNL_CB_ERROR;
	memcpy(msg->nlh, nlh, nlh->nlmsg_len);
	msg->next = cur.msgs;
	cur.msgs = msg;

	mnl_attr_for_each(attr, msg->nlh, 0) {
		note_link(&of_msg, attr);
		if (mnl_attr_get_type(attr) == cur.table->table_attr)
			table = attr;
	}
	if (!table)
		return MNL_CB_ERROR;

	mnl_attr_for_each_nested(attr, table)
		if (add_row(&of_msg, attr))
			return MNL_CB_ERROR;
	return MNL_CB_OK;
}

static int row_cmp(const void *left, const void *right)
{
	const struct res_link_row *a = left, *b = right;

	if (a->dev_idx != b->dev_idx)
		return a->dev_idx < b->dev_idx ? -1 : 1;
	if (a->port != b->port)
		return a->port < b->port ? -1 : 1;
	return a->arrival < b->arrival ? -1 : a->arrival > b->arrival;
}

static int print_row(struct rd *rd, const struct res_link_row *row,
		     struct nlattr **nla_line)
{
	if (row->hidden || (row->port && rd->portless_only))
		return MNL_CB_OK;

	return cur.table->line(rd, row->dev_name, row->dev_idx, nla_line);
}

static int print_rows(struct rd *rd)
{
	size_t i;

	if (cur.count)
		qsort(cur.rows, cur.count, sizeof(*cur.rows), row_cmp);

	for (i = 0; i < cur.count; i++) {
		struct nlattr *nla_line[RDMA_NLDEV_ATTR_MAX] = {};
		const struct res_link_row *row = &cur.rows[i];

		if (mnl_attr_parse_nested(row->entry, rd_attr_cb,
					  nla_line) != MNL_CB_OK ||
		    print_row(rd, row, nla_line) != MNL_CB_OK) {
			pr_err("The kernel sent a malformed row\n");
			return -EPROTO;
		}
	}
	return 0;
}

/* Dump rd->dev_idx. What arrived is printed even if the dump then failed. */
int res_link_dump(struct rd *rd, const struct res_link_table *table,
		  res_link_review_t review)
{
	int dump_err, err = 0;

	cur.table = table;
	dump_err = _res_send_msg(rd, res_get_command(table->command, rd),
				 save_cb);
	if (review)
		err = review(cur.rows, cur.count);
	if (!err)
		err = print_rows(rd);

	while (cur.msgs) {
		struct saved_msg *msg = cur.msgs;

		cur.msgs = msg->next;
		free(msg);
	}
	free(cur.rows);
	memset(&cur, 0, sizeof(cur));
	return dump_err ? : err;
}

static int lookup_cb(const struct nlmsghdr *nlh, void *data)
{
	struct res_link_row row = { .dev_idx = RES_NO_DEV };
	struct nlattr *tb[RDMA_NLDEV_ATTR_MAX] = {};
	struct nlattr *attr;

	if (mnl_attr_parse(nlh, 0, rd_attr_cb, tb) != MNL_CB_OK)
		return MNL_CB_ERROR;

	mnl_attr_for_each(attr, nlh, 0)
		note_link(&row, attr);
	return print_row(data, &row, tb);
}

/* Returns as res_lookup() does. */
int res_link_lookup(struct rd *rd, const struct res_link_table *table, __u32 id)
{
	cur.table = table;
	return res_lookup(rd, res_get_command(table->command, rd), lookup_cb,
			  id, table->id_attr);
}

static int show_dev(struct rd *rd, const struct res_link_table *table,
		    const struct dev_map *dev, __u32 port)
{
	__u32 id;
	int ret;

	rd->dev_idx = dev->idx;
	rd->port_idx = port;
	if (!rd_doit_index(rd, &id))
		return res_link_dump(rd, table, NULL);

	/* Older kernels answer only to the object's own port. */
	do {
		ret = res_link_lookup(rd, table, id);
		if (ret != RES_LOOKUP_UNSUPPORTED)
			return ret;
	} while (!port && ++rd->port_idx <= dev->num_ports);

	/* Raw rows have no id to pick the object by. */
	if (res_get_command(table->command, rd) != table->command) {
		pr_err("Error: The kernel does not give this object in raw format.\n");
		return -EINVAL;
	}

	rd->port_idx = port;
	return res_link_dump(rd, table, NULL);
}

int res_link_walk(struct rd *rd, const struct res_link_table *table)
{
	struct dev_map *dev;
	bool all_ports;
	__u32 port;
	int ret;

	if (rd_no_arg(rd)) {
		list_for_each_entry(dev, &rd->dev_map_list, list) {
			ret = show_dev(rd, table, dev, 0);
			if (ret)
				return ret;
		}
		return 0;
	}

	dev = dev_map_lookup(rd, true);
	if (!dev || get_port_from_argv(rd, &port, &all_ports, false) ||
	    port > dev->num_ports) {
		pr_err("Wrong device name\n");
		return -ENOENT;
	}

	rd->portless_only = !port && !all_ports;
	return show_dev(rd, table, dev, port);
}

int res_link_show(struct rd *rd, const struct res_link_table *table)
{
	int ret;

	ret = rd_build_filter(rd, table->filters);
	if (!ret)
		ret = rd_set_arg_to_devname(rd);
	if (ret)
		return ret;

	rd->portless_only = false;
	new_json_obj(rd->json_output);
	ret = table->walk ? table->walk(rd, table) : res_link_walk(rd, table);
	delete_json_obj();
	return ret;
}
