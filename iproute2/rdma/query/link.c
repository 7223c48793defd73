// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * link.c	The device and the port of a row, as fields and as the scope of a query
 *
 * In a struct res_value, str is the device's name or NULL, and num is the port.
 * In a filter's item, they are text and min.
 */

#include <dirent.h>
#include <net/if.h>

#include "proc/sysfs.h"
#include "query/query.h"

#define NODE_TYPE_RNIC 4
#define NO_PORT 0
#define ANY_PORT (UINT32_MAX + 1ULL)

static bool is_no_dev(const struct filter_item *item)
{
	return !strcmp(item->text, "-");
}

/* Parses DEV, DEV/, DEV/PORT, DEV/- or "-". */
static int link_parse(const struct filter_syntax *syntax, struct filter_item *item)
{
	char *port = strchr(item->text, '/');

	item->min = ANY_PORT;
	if (port && !strcmp(port, "/-")) {
		item->min = NO_PORT;
	} else if (port && port[1] &&
		   (filter_parse_number(port + 1, UINT32_MAX, &item->min) ||
		    !item->min)) {
		pr_err("Wrong device name - %s: valid are DEV, DEV/PORT and DEV/-\n",
		       item->text);
		return -EINVAL;
	}

	if (port)
		*port = '\0';
	return filter_text(syntax, item);
}

/*
 * Rows print a device's name with its commas and backslashes, so take such a
 * name whole.
 */
static int link_spell(FILE *list, const struct filter_syntax *syntax, const char *arg)
{
	int len = strcspn(arg, "/");
	char path[PATH_MAX];

	snprintf(path, sizeof(path), SYSFS_RDMA "/%.*s", len, arg);
	if (len && strpbrk(arg, ",\\") && !strchr(arg + len, ',') && !access(path, F_OK))
		filter_put_literal(list, arg);
	else
		fputs(arg, list);
	return 0;
}

static bool link_match(const struct filter_value *filter, const struct res_value *value)
{
	const char *name = value->str ? : "-";

	if (value->num == ANY_PORT)
		return filter_has_text(filter, name, 0, ANY_PORT);
	return filter_has_text(filter, name, ANY_PORT, ANY_PORT) ||
	       filter_has_text(filter, name, value->num, value->num);
}

static int link_compare(const struct res_value *a, const struct res_value *b)
{
	if (!a->str || !b->str)
		return !a->str - !b->str;
	return strverscmp(a->str, b->str) ? :
	       (__u32)a->num < (__u32)b->num ? -1 : (__u32)a->num > (__u32)b->num;
}

static void dev_text(const struct res_value *value)
{
	put_name(value->str ? : "-");
}

static void link_text(const struct res_value *value)
{
	dev_text(value);
	if (!value->str)
		return;

	put_char('/');
	if (value->data)
		put_dec(value->num);
	else
		put_char('-');
}

static void dev_json(const char *key, const struct res_value *value)
{
	if (value->str)
		print_json_name(key, value->str);
}

const struct res_type res_type_dev = {
	.syntax = "DEV[/PORT]",
	.parse = link_parse,
	.spell = link_spell,
	.match = link_match,
	.compare = link_compare,
	.text = dev_text,
	.json = dev_json,
	.is_link = true,
};

const struct res_type res_type_link = {
	.syntax = "DEV[/PORT]",
	.parse = link_parse,
	.spell = link_spell,
	.match = link_match,
	.compare = link_compare,
	.text = link_text,
	.json = dev_json,
	.is_link = true,
};

/*
 * Sets @value for an object that belongs to a whole device, and so matches each
 * port.
 */
void res_link_of_dev(struct res_value *value, const char *dev_name)
{
	value->str = dev_name;
	value->num = ANY_PORT;
}

static enum res_state get_link(const struct res_row *row, const struct res_field *field,
			       struct res_value *value)
{
	const struct res_table *table = row->query->table;

	res_link_of_dev(value, row->dev_name);
	if (table->has_ports && !(table->on_every_port && table->on_every_port(row)))
		value->num = row->port;
	value->data = row->port ? ROW_ATTR(row, PORT_INDEX) : NULL;
	return RES_FOUND;
}

static enum res_state get_ifindex(const struct res_row *row,
				  const struct res_field *field, struct res_value *value)
{
	value->num = row->dev_idx;
	return row->dev_name ? RES_FOUND : RES_NONE;
}

static enum res_state get_host(const struct res_row *row, const struct res_field *field,
			       struct res_value *value)
{
	static char host[HOST_NAME_MAX + 1];

	value->str = host;
	return *host || !gethostname(host, HOST_NAME_MAX) ? RES_FOUND : RES_NONE;
}

const struct res_field res_hostname_fields[] = {
	{ "host", &res_type_word, RES_ALWAYS, .flags = RES_SAVED, .get = get_host,
	  .help = "The name of the host. It is printed only with --from." },
	{}
};

const struct res_field res_dev_fields[] = {
	{ "dev", &res_type_dev, RES_TEXT, .get = get_link,
	  .help = "The device. As a filter it is the same as link." },
	{ "link", &res_type_link, 0, .get = get_link,
	  .help = "The device and its port. A filter takes DEV, DEV/PORT, DEV/- for "
		  "objects that have no port, and - for cm_ids that have no device. "
		  "In a table without ports, DEV/PORT selects the whole device." },
	{ "ifindex", &res_type_number, RES_JSON, .get = get_ifindex,
	  .help = "The index of the device." },
	{ "ifname", &res_type_dev, RES_JSON, .get = get_link,
	  .help = "The name of the device." },
	{}
};

const struct res_field res_link_fields[] = {
	{ "link", &res_type_link, RES_TEXT, .get = get_link,
	  .help = "The device and its port. A filter takes DEV, DEV/PORT, DEV/- for "
		  "objects that have no port, and - for cm_ids that have no device. "
		  "In a table without ports, DEV/PORT selects the whole device." },
	{ "dev", &res_type_dev, 0, .get = get_link,
	  .help = "The device. As a filter it is the same as link." },
	{ "ifindex", &res_type_number, RES_JSON, .get = get_ifindex,
	  .help = "The index of the device." },
	{ "ifname", &res_type_dev, RES_JSON, .get = get_link,
	  .help = "The name of the device." },
	{}
};

bool res_dev_is_iwarp(const struct rd *rd, __u32 dev_idx)
{
	const struct dev_map *dev;

	list_for_each_entry(dev, &rd->dev_map_list, list)
		if (dev->idx == dev_idx)
			return dev->node_type == NODE_TYPE_RNIC;
	return false;
}

bool res_filter_is_link(const struct res_filter *filter)
{
	return filter->field->type->is_link;
}

/* Whether the filters let any row of this device pass. @dev_name is NULL for "-". */
bool res_link_wanted(const struct res_query *query, const char *dev_name)
{
	const struct res_filter *filter;
	struct res_value dev;

	res_link_of_dev(&dev, dev_name);
	for (filter = query->filters; filter < query->filters + query->count; filter++)
		if (res_filter_is_link(filter) && !filter->negated &&
		    !link_match(&filter->value, &dev))
			return false;
	return true;
}

/* After "unshare -n", sysfs still shows the devices of the old net namespace. */
static bool sysfs_is_ours(void)
{
	DIR *netdevs = opendir("/sys/class/net");
	const struct dirent *netdev;
	bool ours = true;

	while (netdevs && ours && (netdev = readdir(netdevs)))
		ours = netdev->d_type != DT_LNK || if_nametoindex(netdev->d_name);
	if (netdevs)
		closedir(netdevs);
	return ours;
}

/*
 * Netlink stops listing a device when its removal begins, and sysfs only when the
 * removal is over. In between, only a dump of all cm_ids still has rows of it.
 */
bool res_dev_is_being_removed(struct rd *rd, const char *name)
{
	const struct dev_map *dev;
	char path[PATH_MAX];

	if (!*name || *name == '.')
		return false;

	list_for_each_entry(dev, &rd->dev_map_list, list)
		if (!strcmp(dev->dev_name, name))
			return false;

	snprintf(path, sizeof(path), SYSFS_RDMA "/%s", name);
	return !access(path, F_OK) && sysfs_is_ours();
}

/*
 * Calls @func for each device that is being removed and that the filters allow,
 * until it returns other than 0.
 */
int res_each_removed_dev(const struct res_query *query,
			 int (*func)(char *name, void *data), void *data)
{
	DIR *devs = opendir(SYSFS_RDMA);
	struct dirent *dev;
	int ret = 0;
	bool known;

	/* Without the list from netlink, every device would seem to be going. */
	known = devs && (query->rd->devs_read || !rd_read_devs(query->rd));
	while (known && !ret && (dev = readdir(devs)))
		if (res_link_wanted(query, dev->d_name) &&
		    res_dev_is_being_removed(query->rd, dev->d_name))
			ret = func(dev->d_name, data);
	if (devs)
		closedir(devs);
	return ret;
}

static int stop(char *name, void *data)
{
	return RES_ENOUGH;
}

bool res_wants_removed_dev(const struct res_query *query)
{
	return res_each_removed_dev(query, stop, NULL);
}

static bool exists(const struct res_query *query, const struct filter_item *item)
{
	struct dev_map *dev;

	list_for_each_entry(dev, &query->rd->dev_map_list, list)
		if (!strcmp(item->text, dev->dev_name))
			return item->min == ANY_PORT || item->min <= dev->num_ports;
	return query->table->is_global &&
	       (is_no_dev(item) || res_dev_is_being_removed(query->rd, item->text));
}

/* Fails if a filter names a device or a port that does not exist. */
int res_link_check(const struct res_query *query)
{
	const struct res_filter *filter;
	size_t i;

	for (filter = query->filters; filter < query->filters + query->count; filter++) {
		for (i = 0; res_filter_is_link(filter) && i < filter->value.count; i++) {
			const struct filter_item *item = &filter->value.items[i];

			if (exists(query, item))
				continue;

			if (res_dev_is_being_removed(query->rd, item->text))
				pr_err("Error: %s is being removed; only cm_id and holders still have rows of it.\n",
				       item->text);
			else if (item->min == ANY_PORT || item->min == NO_PORT)
				pr_err("Wrong device name - %s\n", item->text);
			else
				pr_err("Wrong device name - %s/%llu\n", item->text,
				       item->min);
			return -ENOENT;
		}
	}
	return 0;
}

/* Returns the one port to which the kernel can limit a dump, or 0 for all. */
__u32 res_link_port(const struct res_query *query)
{
	const struct filter_value *link = res_query_wanted(query, "link") ? :
					  res_query_wanted(query, "dev");

	/* A dump of one port would leave out the objects that serve every port. */
	if (query->table->on_every_port)
		return 0;
	if (!query->table->has_ports || !link || link->count > 1 ||
	    link->items->min == ANY_PORT)
		return 0;
	return link->items->min;
}
