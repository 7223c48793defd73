/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Soft RDMA devices, each on a dummy netdev of its own, so that nothing that a
 * test sends leaves the machine and no other device is touched.
 */
#ifndef RESTRACK_SOFTDEV_H
#define RESTRACK_SOFTDEV_H

#include <net/if.h>
#include <netinet/in.h>
#include <stdint.h>

enum softdev_type {
	SOFTDEV_RXE,
	SOFTDEV_SIW,
	SOFTDEV_TYPES
};

struct softdev {
	enum softdev_type type;
	char name[64];
	uint32_t index;
	char netdev[IF_NAMESIZE];
	unsigned int ifindex;
	char ipv4[INET_ADDRSTRLEN];		/* in a /24 of 198.18.0.0/15 */
	char ipv6[INET6_ADDRSTRLEN];		/* in a /64 of 2001:db8::/32 */
	char silent_ipv4[INET_ADDRSTRLEN];	/* on the link, never answers */
};

/* Call once, before any fork: netdev names are numbered across processes. */
void softdev_init(void);

/*
 * Makes a netdev and a device on it, named @name or, if that is NULL, after
 * the netdev. Returns 0, or an errno if a driver is missing.
 */
int softdev_add(struct softdev *dev, enum softdev_type type, const char *name);

/* The two halves of softdev_add(). */
int softdev_add_netdev(struct softdev *dev);
int softdev_add_rdma(struct softdev *dev, enum softdev_type type, const char *name);

/* Blocks while the device is in use, as "rdma link del" does. Returns an errno. */
int softdev_del_rdma(const struct softdev *dev);
void softdev_del_netdev(const struct softdev *dev);
void softdev_del(const struct softdev *dev);

/* softdev_sweep() removes what any process has added since softdev_mark(). */
unsigned int softdev_mark(void);
void softdev_sweep(unsigned int mark);

#endif
