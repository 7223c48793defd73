// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Subscribing a socket to events, and unsubscribing it.
 *
 * A multicast group cannot be used: its bind callback does not learn which
 * socket joins, and cannot give a reason for an error.
 */

#include <linux/cred.h>
#include <linux/fs.h>
#include <net/sock.h>

#include "nldev_event.h"
#include "nldev_subscriber.h"

/*
 * Each subscriber slows down the operations whose events it gets. Subscribers
 * with CAP_NET_ADMIN are neither limited nor counted.
 */
#define NLDEV_SUBSCRIBERS_PER_USER 8
#define NLDEV_SUBSCRIBERS_MAX 128

static LIST_HEAD(subscribers);
/* Protects the list of subscribers, and the sk_user_data of their sockets */
static DEFINE_MUTEX(subscribers_mutex);

static bool has_room(const struct nldev_reader *reader)
{
	const struct nldev_subscriber *subscriber;
	int all = 0, own = 0;

	list_for_each_entry(subscriber, &subscribers, list) {
		if (subscriber->reader.net_admin)
			continue;

		all++;
		own += uid_eq(subscriber->reader.socket->f_cred->uid,
			      reader->socket->f_cred->uid);
	}
	return reader->net_admin ||
	       (own < NLDEV_SUBSCRIBERS_PER_USER && all < NLDEV_SUBSCRIBERS_MAX);
}

/*
 * @tables has a bit for the dump command of each table. Fill @command by
 *	type of object.
 */
static int parse_tables(u64 tables, u8 *command, struct netlink_ext_ack *extack)
{
	const struct nldev_res_table *table;
	unsigned int cmd;

	for (cmd = 0; cmd < BITS_PER_TYPE(tables); cmd++) {
		if (!(tables & BIT_ULL(cmd)) || cmd == RDMA_NLDEV_CMD_PORT_GET)
			continue;

		table = cmd < RDMA_NLDEV_NUM_OPS ? nldev_res_table(cmd) : NULL;
		if (!table || table->needs_driver) {
			NL_SET_ERR_MSG(extack, "No such table has events");
			return -EINVAL;
		}
		command[table->type] = cmd;
	}
	return 0;
}

static int reply(const struct nldev_reader *reader, const struct sk_buff *skb,
		 const struct nlmsghdr *request, u64 tables)
{
	struct sk_buff *msg;
	struct nlmsghdr *nlh;

	msg = nlmsg_new(nla_total_size_64bit(sizeof(tables)) + nla_total_size(0),
			GFP_KERNEL);
	if (!msg)
		return -ENOMEM;

	nlh = __nlmsg_put(msg, NETLINK_CB(skb).portid, request->nlmsg_seq,
			  request->nlmsg_type, 0, 0);
	nldev_put_u64(msg, RDMA_NLDEV_ATTR_RES_EVENT_TABLES, tables);
	if (!nldev_reader_gets_all_events(reader))
		nla_put_flag(msg, RDMA_NLDEV_ATTR_RES_WITHHELD);
	nlmsg_end(msg, nlh);

	return rdma_nl_unicast(reader->net, msg, NETLINK_CB(skb).portid);
}

static int subscribe(const struct nldev_reader *reader, const u8 *command,
		     const struct sk_buff *skb, const struct nlmsghdr *nlh, u64 tables,
		     struct netlink_ext_ack *extack)
{
	bool skips = nlmsg_find_attr(nlh, 0, RDMA_NLDEV_ATTR_RES_SKIP_REPEATS);
	struct nldev_subscriber *subscriber __free(kfree) = NULL;
	struct sock *sk = NETLINK_CB(skb).sk;
	int err;

	guard(mutex)(&subscribers_mutex);
	if (sk->sk_user_data) {
		NL_SET_ERR_MSG(extack, "The socket already gets events");
		return -EEXIST;
	}
	if (!has_room(reader)) {
		NL_SET_ERR_MSG(extack, "Too many listeners: 8 for an ordinary user, 128 in all");
		return -EUSERS;
	}

	subscriber = kzalloc(struct_size(subscriber, repeats, skips), GFP_KERNEL_ACCOUNT);
	if (!subscriber)
		return -ENOMEM;

	subscriber->reader = *reader;
	memcpy(subscriber->command, command, sizeof(subscriber->command));
	subscriber->links = tables & BIT_ULL(RDMA_NLDEV_CMD_PORT_GET);
	subscriber->skips_repeats = skips;
	subscriber->restrack.uid = nldev_reader_only_uid(reader);
	subscriber->restrack.notify = nldev_event_notify;
	subscriber->restrack.notify_link = nldev_link_notify;
	nldev_event_queue_init(&subscriber->queue, sk);

	/*
	 * Collect events before the reply is sent, as another thread may read
	 * the reply and start a dump at once. Deliver them only after the
	 * reply.
	 */
	rdma_restrack_subscribe(&subscriber->restrack);
	err = reply(reader, skb, nlh, tables);
	if (err) {
		rdma_restrack_unsubscribe(&subscriber->restrack);
		nldev_event_queue_destroy(&subscriber->queue);
		return err;
	}

	nldev_event_queue_start(&subscriber->queue);
	list_add(&subscriber->list, &subscribers);
	sk->sk_user_data = no_free_ptr(subscriber);
	return 0;
}

static void unsubscribe(struct sock *sk)
{
	struct nldev_subscriber *subscriber;

	guard(mutex)(&subscribers_mutex);
	subscriber = sk->sk_user_data;
	if (!subscriber)
		return;

	rdma_restrack_unsubscribe(&subscriber->restrack);
	nldev_event_queue_destroy(&subscriber->queue);
	sk->sk_user_data = NULL;
	list_del(&subscriber->list);
	kfree(subscriber);
}

int nldev_subscriber_doit(struct sk_buff *skb, struct nlmsghdr *nlh,
			  struct netlink_ext_ack *extack)
{
	struct nlattr *attr = nlmsg_find_attr(nlh, 0, RDMA_NLDEV_ATTR_RES_EVENT_TABLES);
	u8 command[RDMA_RESTRACK_MAX] = {};
	struct nldev_reader reader;
	u64 tables;

	if (nlmsg_validate_deprecated(nlh, 0, RDMA_NLDEV_ATTR_MAX - 1, nldev_policy, extack))
		return -EINVAL;
	if (!attr || nla_len(attr) != sizeof(tables)) {
		NL_SET_ERR_MSG_ATTR(extack, attr, "The mask of tables is missing, or no u64");
		return -EINVAL;
	}

	tables = nla_get_u64(attr);
	if (!tables) {
		unsubscribe(NETLINK_CB(skb).sk);
		return 0;
	}

	return parse_tables(tables, command, extack) ?:
	       nldev_reader_for_events(&reader, skb, extack) ?:
	       subscribe(&reader, command, skb, nlh, tables, extack);
}

/* Called when a socket is closed. Its file and credentials last until this returns. */
void nldev_subscriber_release(struct sock *sk, unsigned long *groups)
{
	/*
	 * No lock is needed for the test, as no request can be running on this
	 * socket.
	 */
	if (sk->sk_user_data)
		unsubscribe(sk);
}
