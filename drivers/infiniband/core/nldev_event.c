// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Writing the message of an event for a subscriber.
 *
 * Each subscriber gets a message of its own, because what a row shows depends
 * on who reads it. The message is written where the event happens, which can be
 * in a hard interrupt, so nothing here may sleep.
 */

#include <linux/sizes.h>
#include <net/sock.h>

#include "core_priv.h"
#include "nldev_event.h"

/* The size to try first. Only a row with long names needs more. */
#define NLDEV_EVENT_USUAL SKB_WITH_OVERHEAD(SZ_1K)

/* fill_nldev_handle() is not safe here: a rename frees the string that it reads. */
static int put_ibdev(struct sk_buff *msg, const struct ib_device *dev)
{
	char name[IB_DEVICE_NAME_MAX];

	strscpy(name, dev->name);
	return nla_put_u32(msg, RDMA_NLDEV_ATTR_DEV_INDEX, dev->index) ?:
	       nla_put_string(msg, RDMA_NLDEV_ATTR_DEV_NAME, name);
}

/* Return a new message with what every event has, or NULL. @dev may be NULL. */
struct sk_buff *nldev_event_begin(u8 command, u8 kind, const struct ib_device *dev, size_t size)
{
	/*
	 * No memory reserves: the socket would drop such an skb without
	 * counting a loss.
	 */
	struct sk_buff *msg = alloc_skb(size, GFP_ATOMIC | __GFP_NOMEMALLOC | __GFP_NOWARN);

	if (!msg)
		return NULL;

	__nlmsg_put(msg, 0, 0, RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command), 0, 0);
	if (nla_put_u8(msg, RDMA_NLDEV_ATTR_RES_EVENT, kind) ||
	    nldev_put_u64(msg, RDMA_NLDEV_ATTR_RES_EVENT_TIME, ktime_get_real_ns()) ||
	    (dev && put_ibdev(msg, dev))) {
		dev_kfree_skb_any(msg);
		return NULL;
	}
	return msg;
}

static struct sk_buff *write_event(const struct nldev_reader *reader, u8 command,
				   const struct rdma_restrack_event *event,
				   u8 kind, size_t size)
{
	struct sk_buff *msg = nldev_event_begin(command, kind, event->dev, size);

	if (!msg || nldev_res_fill(msg, nldev_res_table(command), reader, event->res)) {
		dev_kfree_skb_any(msg);
		return NULL;
	}

	nlmsg_end(msg, nlmsg_hdr(msg));
	return msg;
}

static bool send_event(struct nldev_subscriber *subscriber, u8 command,
		       const struct rdma_restrack_event *event, u8 kind)
{
	const struct nldev_res_table *table = nldev_res_table(command);
	const struct nldev_reader *reader = &subscriber->reader;
	struct sk_buff *msg = NULL;

	if (nldev_event_queue_has_room(&subscriber->queue, table->has_failures))
		msg = write_event(reader, command, event, kind, NLDEV_EVENT_USUAL) ?:
		      write_event(reader, command, event, kind, SKB_WITH_OVERHEAD(SZ_2K));
	return nldev_event_queue_add(&subscriber->queue, msg, table->has_failures);
}

static void send_unless_repeated(struct nldev_subscriber *subscriber, u8 command,
				 const struct rdma_restrack_event *event)
{
	u64 key = rdma_restrack_repeat_key(subscriber->repeats, event);
	bool sent;

	if (rdma_restrack_repeat_seen(subscriber->repeats, key))
		return;

	sent = send_event(subscriber, command, event, event->kind);

	/* If the object has changed meanwhile, the message may show another step */
	if (!key || (sent && key == rdma_restrack_repeat_key(subscriber->repeats, event)))
		rdma_restrack_repeat_sent(subscriber->repeats, key);
}

/*
 * Would the subscriber's dump list this object? A driver can create objects
 * before its device has a name, and no dump lists those.
 */
static bool is_listed(const struct nldev_reader *reader,
		      const struct nldev_res_table *table,
		      const struct rdma_restrack_event *event)
{
	if (!table->global &&
	    (!event->dev->name[0] || !rdma_dev_access_netns(event->dev, reader->net)))
		return false;
	return !table->visible || table->visible(reader, event->res);
}

/* The notify callback of a struct nldev_subscriber */
void nldev_event_notify(struct rdma_restrack_subscriber *restrack,
			const struct rdma_restrack_event *event)
{
	struct nldev_subscriber *subscriber =
		container_of(restrack, struct nldev_subscriber, restrack);
	const struct nldev_reader *reader = &subscriber->reader;
	u8 command = subscriber->command[event->res->type];

	if (!command || !is_listed(reader, nldev_res_table(command), event))
		return;

	if (!nldev_reader_gets_events(reader, event->res)) {
		/* To a subscriber that may see only the previous owner, the object is gone */
		if (event->former && nldev_reader_gets_events(reader, event->former))
			send_event(subscriber, command, event, RDMA_NL_RES_EVENT_DEL);
	} else if (subscriber->skips_repeats) {
		send_unless_repeated(subscriber, command, event);
	} else {
		send_event(subscriber, command, event, event->kind);
	}
}
