// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The queue that takes events to a subscriber's socket.
 *
 * An event can happen in a hard interrupt, where a netlink message cannot be
 * delivered. So the message is queued, and a work item delivers it. The work is
 * unbound, because a real-time task that polls may never give up the CPU of the
 * event.
 *
 * Queued messages count against the socket's receive buffer. An event that does
 * not fit is dropped, and the socket reports ENOBUFS.
 */

#include <linux/sizes.h>
#include <net/sock.h>

#include "nldev_event_queue.h"

/* The part of a socket's receive buffer that is kept free for replies to requests */
#define NLDEV_EVENT_SPARE SZ_2K

/* Return how many bytes the queue may hold. The result can be negative. */
static int room(const struct nldev_event_queue *queue, bool urgent)
{
	int size = READ_ONCE(queue->sk->sk_rcvbuf) - NLDEV_EVENT_SPARE;

	/* A flood of MR events must leave room for the event of a failure */
	if (!urgent)
		size -= size / 4;
	return size - sk_rmem_alloc_get(queue->sk);
}

/* Is it worth writing a message? nldev_event_queue_add() can still drop it. */
bool nldev_event_queue_has_room(const struct nldev_event_queue *queue, bool urgent)
{
	return atomic_read(&queue->bytes) < room(queue, urgent);
}

static bool enqueue(struct nldev_event_queue *queue, struct sk_buff *msg, bool urgent)
{
	int size = msg->truesize, batch = READ_ONCE(queue->sk->sk_rcvbuf) / 8;
	/* Charge before the test, so that two CPUs cannot both take the last room */
	int bytes = atomic_add_return(size, &queue->bytes);

	if (bytes > room(queue, urgent)) {
		atomic_sub(size, &queue->bytes);
		return false;
	}

	skb_queue_tail(&queue->messages, msg);
	/*
	 * Wait a jiffy, so that a burst of events costs one wakeup. Deliver at
	 * once when the burst reaches an eighth of the buffer.
	 */
	if (bytes > batch && bytes - size <= batch)
		mod_delayed_work(system_dfl_wq, &queue->work, 0);
	else
		queue_delayed_work(system_dfl_wq, &queue->work, 1);
	return true;
}

/**
 * nldev_event_queue_add() - queue an event, or count it as lost
 * @queue: the subscriber's queue
 * @msg: the event, which is consumed; NULL if it could not be written
 * @urgent: the event may use the last quarter of the socket's buffer
 *
 * Context: Any context.
 * Return: whether the event was queued.
 */
bool nldev_event_queue_add(struct nldev_event_queue *queue, struct sk_buff *msg, bool urgent)
{
	if (msg && enqueue(queue, msg, urgent))
		return true;

	dev_kfree_skb_any(msg);
	atomic_inc(&queue->lost);
	queue_delayed_work(system_dfl_wq, &queue->work, 1);
	return false;
}

/*
 * Deliver straight to the socket. netlink_unicast() would find it by port id,
 * but a closing socket gives up its port id before the subscriber is released,
 * and another socket could take that id.
 */
static void deliver_queue(struct work_struct *work)
{
	struct nldev_event_queue *queue =
		container_of(work, struct nldev_event_queue, work.work);
	struct sock *sk = queue->sk;
	struct sk_buff_head batch;
	struct sk_buff *msg;
	bool overrun;
	int lost;

	if (!READ_ONCE(queue->started))
		return;

	/* Read this first, so that a loss is reported after all earlier events */
	lost = atomic_xchg(&queue->lost, 0);
	overrun = lost;

	__skb_queue_head_init(&batch);
	scoped_guard(spinlock_irq, &queue->messages.lock)
		skb_queue_splice_init(&queue->messages, &batch);

	while ((msg = __skb_dequeue(&batch))) {
		int size = msg->truesize, err = sock_queue_rcv_skb(sk, msg);

		if (err)
			kfree_skb(msg);
		/*
		 * ENOMEM means that the buffer has shrunk, and is already
		 * counted in sk_drops. A drop by the socket's own filter is not
		 * a loss.
		 */
		overrun |= err == -ENOMEM;
		/*
		 * Charge the socket before uncharging the queue, as enqueue()
		 * adds the two.
		 */
		smp_mb__before_atomic();
		atomic_sub(size, &queue->bytes);
		cond_resched();
	}

	/* Report the loss as netlink_overrun() does */
	if (overrun) {
		atomic_add(lost, &sk->sk_drops);
		WRITE_ONCE(sk->sk_err, ENOBUFS);
		sk_error_report(sk);
	}
}

/* The queue accepts events from now on, but holds them until it is started. */
void nldev_event_queue_init(struct nldev_event_queue *queue, struct sock *sk)
{
	*queue = (struct nldev_event_queue) { .sk = sk };
	skb_queue_head_init(&queue->messages);
	INIT_DELAYED_WORK(&queue->work, deliver_queue);
}

void nldev_event_queue_start(struct nldev_event_queue *queue)
{
	WRITE_ONCE(queue->started, true);
	mod_delayed_work(system_dfl_wq, &queue->work, 0);
}

/*
 * Call this once no more events can be added. A queue that was started delivers
 * its remaining events and reports any loss. Any other queue drops them.
 */
void nldev_event_queue_destroy(struct nldev_event_queue *queue)
{
	flush_delayed_work(&queue->work);
	skb_queue_purge(&queue->messages);
}
