// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * ports.c	Write the ports of a device, and their addresses, to a snapshot
 */

#include <arpa/inet.h>
#include <ifaddrs.h>

#include "proc/sysfs.h"
#include "saved/saved.h"

#define PORT_FILE SYSFS_RDMA "/%s/ports/%u/"

static void print_file(const struct dev_map *dev, __u32 port, const char *key,
		       const char *file)
{
	char text[64];

	/* A state reads "4: ACTIVE". */
	if (sysfs_read(text, sizeof(text), PORT_FILE "%s", dev->dev_name, port, file))
		print_json_name(key, strstr(text, ": ") ? strstr(text, ": ") + 2 : text);
}

static void print_gids(const struct dev_map *dev, __u32 port)
{
	char text[64], file[64];
	struct in6_addr gid;
	unsigned int i;

	open_json_array(PRINT_JSON, "gids");
	for (i = 0;
	     sysfs_read(text, sizeof(text), PORT_FILE "gids/%u", dev->dev_name, port, i);
	     i++) {
		/* An empty entry of InfiniBand still has the subnet's prefix. */
		if (inet_pton(AF_INET6, text, &gid) != 1 ||
		    !(gid.s6_addr32[2] | gid.s6_addr32[3]))
			continue;

		open_json_object(NULL);
		jsonw_u64_field(get_json_writer(), "index", i);
		print_json_name("gid", inet_ntop(AF_INET6, &gid, text, sizeof(text)));
		sprintf(file, "gid_attrs/types/%u", i);
		print_file(dev, port, "type", file);
		sprintf(file, "gid_attrs/ndevs/%u", i);
		print_file(dev, port, "netdev", file);
		close_json_object();
	}
	close_json_array(PRINT_JSON, NULL);
}

/* The GID of an iWARP port is no IP address, so list those of its interface. */
static void print_addrs(const struct dev_map *dev, __u32 port)
{
	char netdev[64], text[INET6_ADDRSTRLEN];
	struct ifaddrs *addrs, *ifa;

	if (!sysfs_read(netdev, sizeof(netdev), PORT_FILE "gid_attrs/ndevs/0",
			dev->dev_name, port) || getifaddrs(&addrs))
		return;

	open_json_array(PRINT_JSON, "addrs");
	for (ifa = addrs; ifa; ifa = ifa->ifa_next) {
		const void *sa = ifa->ifa_addr;
		int family = sa ? ifa->ifa_addr->sa_family : AF_UNSPEC;
		const void *addr;

		if (strcmp(ifa->ifa_name, netdev) ||
		    (family != AF_INET && family != AF_INET6))
			continue;

		addr = &((const struct sockaddr_in *)sa)->sin_addr;
		if (family == AF_INET6)
			addr = &((const struct sockaddr_in6 *)sa)->sin6_addr;
		print_json_name(NULL, inet_ntop(family, addr, text, sizeof(text)));
	}
	close_json_array(PRINT_JSON, NULL);
	freeifaddrs(addrs);
}

/* Prints the members of a JSON object. */
void saved_print_port(struct rd *rd, const struct dev_map *dev, __u32 port)
{
	json_writer_t *writer = get_json_writer();
	bool iwarp = res_dev_is_iwarp(rd, dev->idx);

	jsonw_u64_field(writer, "ifindex", dev->idx);
	print_json_name("ifname", dev->dev_name);
	jsonw_u64_field(writer, "port", port);
	jsonw_bool_field(writer, "iwarp", iwarp);
	print_file(dev, port, "link-layer", "link_layer");
	print_file(dev, port, "state", "state");
	print_file(dev, port, "physical-state", "phys_state");
	print_file(dev, port, "rate", "rate");
	jsonw_u64_field(writer, "lid", sysfs_port_number(dev->dev_name, port, "lid"));
	print_gids(dev, port);
	if (iwarp)
		print_addrs(dev, port);
}
