// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <errno.h>
#include <linux/rtnetlink.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "nldev.h"
#include "softdev.h"

static const char * const drivers[SOFTDEV_TYPES] = {
	[SOFTDEV_RXE] = "rxe",
	[SOFTDEV_SIW] = "siw",
};

static pid_t program;
static unsigned int *netdevs_made;

void softdev_init(void)
{
	program = getpid();
	netdevs_made = mmap(NULL, sizeof(*netdevs_made), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	must(netdevs_made != MAP_FAILED);
}

static void name_netdev(struct softdev *dev, unsigned int number)
{
	snprintf(dev->netdev, sizeof(dev->netdev), "rt%d_%u", program, number);
}

static struct nlmsghdr *new_message(void *buf, uint16_t type, uint16_t flags)
{
	struct nlmsghdr *nlh = mnl_nlmsg_put_header(buf);

	nlh->nlmsg_type = type;
	nlh->nlmsg_flags = flags;
	return nlh;
}

static int add_address(const struct softdev *dev, int family, const char *text)
{
	uint32_t buf[64] = {};
	struct nlmsghdr *nlh = new_message(buf, RTM_NEWADDR, NLM_F_CREATE | NLM_F_EXCL);
	struct ifaddrmsg *ifa = mnl_nlmsg_put_extra_header(nlh, sizeof(*ifa));
	struct in6_addr addr;

	must(inet_pton(family, text, &addr) == 1);
	ifa->ifa_family = family;
	ifa->ifa_prefixlen = family == AF_INET ? 24 : 64;
	ifa->ifa_flags = family == AF_INET ? 0 : IFA_F_NODAD;
	ifa->ifa_index = dev->ifindex;
	mnl_attr_put(nlh, IFA_LOCAL, family == AF_INET ? 4 : 16, &addr);
	return nl_command(NETLINK_ROUTE, nlh);
}

int softdev_add_netdev(struct softdev *dev)
{
	uint32_t buf[64] = {};
	struct nlmsghdr *nlh = new_message(buf, RTM_NEWLINK, NLM_F_CREATE | NLM_F_EXCL);
	struct ifinfomsg *ifi = mnl_nlmsg_put_extra_header(nlh, sizeof(*ifi));
	unsigned int high, low;
	struct nlattr *info;
	int err;

	memset(dev, 0, sizeof(*dev));
	name_netdev(dev, __atomic_fetch_add(netdevs_made, 1, __ATOMIC_RELAXED));
	ifi->ifi_flags = IFF_UP;
	ifi->ifi_change = IFF_UP;
	mnl_attr_put_strz(nlh, IFLA_IFNAME, dev->netdev);
	info = mnl_attr_nest_start(nlh, IFLA_LINKINFO);
	mnl_attr_put_strz(nlh, IFLA_INFO_KIND, "dummy");
	mnl_attr_nest_end(nlh, info);
	err = nl_command(NETLINK_ROUTE, nlh);
	if (err)
		return err;

	/* The interface index keeps programs that run side by side apart. */
	dev->ifindex = if_nametoindex(dev->netdev);
	must(dev->ifindex);
	high = 18 + (dev->ifindex >> 8 & 1);
	low = dev->ifindex & 0xff;
	snprintf(dev->ipv4, sizeof(dev->ipv4), "198.%u.%u.1", high, low);
	snprintf(dev->silent_ipv4, sizeof(dev->silent_ipv4), "198.%u.%u.2", high, low);
	snprintf(dev->ipv6, sizeof(dev->ipv6), "2001:db8:%x:%x::1", high, low + 1);
	return add_address(dev, AF_INET, dev->ipv4) ?: add_address(dev, AF_INET6, dev->ipv6);
}

/* Sets @dev->index to that of the device on @dev->netdev, if there is one. */
static bool find_rdma(struct softdev *dev)
{
	struct res_reply *devs = res_dump(NULL, RES_DEV);
	bool found = false;

	for (size_t i = 0; i < devs->count && !found; i++) {
		struct res_reply *port;

		dev->index = row_num(&devs->rows[i], ATTR(DEV_INDEX));
		port = res_lookup(dev, RES_PORT, 1);
		found = port->count && !strcmp(row_str(port->rows, ATTR(NDEV_NAME)), dev->netdev);
		res_free(port);
	}
	res_free(devs);
	return found;
}

int softdev_add_rdma(struct softdev *dev, enum softdev_type type, const char *name)
{
	uint16_t cmd = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_NEWLINK);
	uint32_t buf[64] = {};
	struct nlmsghdr *nlh = new_message(buf, cmd, 0);
	int err;

	dev->type = type;
	if (name)
		snprintf(dev->name, sizeof(dev->name), "%s", name);
	else
		snprintf(dev->name, sizeof(dev->name), "%s_%s", drivers[type], dev->netdev);
	mnl_attr_put_strz(nlh, ATTR(DEV_NAME), dev->name);
	mnl_attr_put_strz(nlh, ATTR(LINK_TYPE), drivers[type]);
	mnl_attr_put_strz(nlh, ATTR(NDEV_NAME), dev->netdev);
	err = nl_command(NETLINK_RDMA, nlh);
	if (!err)
		must(find_rdma(dev));
	return err;
}

int softdev_add(struct softdev *dev, enum softdev_type type, const char *name)
{
	return softdev_add_netdev(dev) ?: softdev_add_rdma(dev, type, name);
}

int softdev_del_rdma(const struct softdev *dev)
{
	uint16_t cmd = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_DELLINK);
	uint32_t buf[64] = {};
	struct nlmsghdr *nlh = new_message(buf, cmd, 0);

	mnl_attr_put_u32(nlh, ATTR(DEV_INDEX), dev->index);
	return nl_command(NETLINK_RDMA, nlh);
}

void softdev_del_netdev(const struct softdev *dev)
{
	uint32_t buf[64] = {};
	struct nlmsghdr *nlh = new_message(buf, RTM_DELLINK, 0);

	mnl_nlmsg_put_extra_header(nlh, sizeof(struct ifinfomsg));
	mnl_attr_put_strz(nlh, IFLA_IFNAME, dev->netdev);
	errno = nl_command(NETLINK_ROUTE, nlh);
	must(!errno);
}

void softdev_del(const struct softdev *dev)
{
	errno = softdev_del_rdma(dev);
	must(!errno);
	softdev_del_netdev(dev);
}

unsigned int softdev_mark(void)
{
	return *netdevs_made;
}

/* For a missing name, if_nametoindex() makes the kernel run modprobe. */
static bool netdev_exists(const char *name)
{
	struct if_nameindex *list = if_nameindex();
	bool found = false;

	must(list);
	for (size_t i = 0; list[i].if_name; i++)
		found |= !strcmp(list[i].if_name, name);
	if_freenameindex(list);
	return found;
}

void softdev_sweep(unsigned int mark)
{
	for (unsigned int number = mark; number < *netdevs_made; number++) {
		struct softdev dev = {};

		name_netdev(&dev, number);
		if (!netdev_exists(dev.netdev))
			continue;
		if (find_rdma(&dev))
			softdev_del_rdma(&dev);
		softdev_del_netdev(&dev);
	}
}
