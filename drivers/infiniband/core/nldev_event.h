/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * Sending events to the netlink sockets that have subscribed to them.
 */
#ifndef _RDMA_CORE_NLDEV_EVENT_H_
#define _RDMA_CORE_NLDEV_EVENT_H_

#include "nldev_event_queue.h"
#include "nldev_res.h"
#include "restrack_event.h"
#include "restrack_repeat.h"

/**
 * struct nldev_subscriber - a socket that receives events
 * @list: in the list of all subscribers
 * @reader: what the socket may see, as decided when it subscribed
 * @restrack: receives from restrack each event that @reader might see
 * @command: for each type of object, the command that dumps its table, or 0 if
 *	the socket does not want those events
 * @links: the socket wants the events of ports
 * @skips_repeats: the socket does not want repeated routine events
 * @queue: the events that have not reached the socket yet
 * @repeats: one element if @skips_repeats is set, else none
 *
 * The socket's sk_user_data points here. Closing the socket frees the subscriber.
 */
struct nldev_subscriber {
	struct list_head list;
	struct nldev_reader reader;
	struct rdma_restrack_subscriber restrack;
	u8 command[RDMA_RESTRACK_MAX];
	bool links;
	bool skips_repeats;
	struct nldev_event_queue queue;
	struct rdma_restrack_repeats repeats[];
};

void nldev_event_notify(struct rdma_restrack_subscriber *restrack,
			const struct rdma_restrack_event *event);
struct sk_buff *nldev_event_begin(u8 command, u8 kind, const struct ib_device *dev, size_t size);

/* nldev_link.c */
void nldev_link_notify(struct rdma_restrack_subscriber *restrack,
		       const struct rdma_restrack_link_event *event);

#endif /* _RDMA_CORE_NLDEV_EVENT_H_ */
