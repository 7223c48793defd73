/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Do not edit. This file is generated from
 * Documentation/netlink/specs/rdma-nldev.yaml.
 */
#ifndef _RDMA_TOOL_NLDEV_SLOT_H_
#define _RDMA_TOOL_NLDEV_SLOT_H_

#include <rdma/rdma_netlink.h>

/* An array of NLDEV_SLOTS has a slot for each attribute, and one for unknown types. */
#define NLDEV_SLOT_UNKNOWN (RDMA_NLDEV_ATTR_MAX + RDMA_NLDEV_ATTR_RES_COOKIE - 0x3f00 + 1)
#define NLDEV_SLOTS (NLDEV_SLOT_UNKNOWN + 1)

/* The index of an attribute in such an array. Never send a slot to the kernel. */
static inline unsigned int nldev_slot(unsigned int type)
{
	if (type < RDMA_NLDEV_ATTR_MAX)
		return type;
	/* The private numbers come after those that upstream has assigned. */
	if (type >= 0x3f00 && type <= RDMA_NLDEV_ATTR_RES_COOKIE)
		return RDMA_NLDEV_ATTR_MAX + type - 0x3f00;
	return NLDEV_SLOT_UNKNOWN;
}

#endif /* _RDMA_TOOL_NLDEV_SLOT_H_ */
