/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The queue that takes events to a subscriber's socket.
 */
#ifndef _RDMA_CORE_NLDEV_EVENT_QUEUE_H_
#define _RDMA_CORE_NLDEV_EVENT_QUEUE_H_

#include <linux/skbuff.h>
#include <linux/workqueue.h>

/**
 * struct nldev_event_queue - events on their way to a socket
 * @sk: the socket, which must outlive the queue
 * @messages: the events that @work has yet to deliver
 * @bytes: the truesize of the events that are not yet charged to @sk
 * @lost: how many events were dropped since @work last ran
 * @work: delivers @messages and reports @lost
 * @started: until this is set, @work does nothing
 */
struct nldev_event_queue {
	struct sock *sk;
	struct sk_buff_head messages;
	atomic_t bytes;
	atomic_t lost;
	struct delayed_work work;
	bool started;
};

void nldev_event_queue_init(struct nldev_event_queue *queue, struct sock *sk);
void nldev_event_queue_start(struct nldev_event_queue *queue);
void nldev_event_queue_destroy(struct nldev_event_queue *queue);
bool nldev_event_queue_has_room(const struct nldev_event_queue *queue, bool urgent);
bool nldev_event_queue_add(struct nldev_event_queue *queue, struct sk_buff *msg, bool urgent);

#endif /* _RDMA_CORE_NLDEV_EVENT_QUEUE_H_ */
