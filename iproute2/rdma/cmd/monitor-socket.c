// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * monitor-socket.c	The socket that receives events, and its count of lost ones
 */

#include <fcntl.h>
#include <linux/sock_diag.h>

#include "cmd/monitor.h"

/* The kernel doubles this size, which makes room for about 25,000 events. */
#define BUFFER_SIZE (16 << 20)
/* The least that one message takes of the socket's buffer */
#define MIN_TRUESIZE 256

static void prepare(const struct monitor_socket *socket, struct rd *rd, __u64 commands)
{
	__u32 seq;

	rd_prepare_msg(rd, RDMA_NLDEV_CMD_MONITOR, &seq, NLM_F_REQUEST);
	mnl_attr_put_u64(rd->nlh, RES_ATTR(RES_EVENT_TABLES), commands);
	if (socket->skips_repeats)
		mnl_attr_put(rd->nlh, RES_ATTR(RES_SKIP_REPEATS), 0, NULL);
}

static int reply_cb(const struct nlmsghdr *nlh, void *data)
{
	struct res_query query = {};
	struct res_row row = { &query };

	res_row_decode(&row, mnl_nlmsg_get_payload(nlh), mnl_nlmsg_get_payload_len(nlh));
	*(bool *)data = ROW_ATTR(&row, RES_EVENT_TABLES);
	if (ROW_ATTR(&row, RES_WITHHELD))
		pr_err("Warning: Without CAP_NET_ADMIN, there are only the events of this user's objects.\n");
	return MNL_CB_STOP;
}

/*
 * Opens the socket, and subscribes it to the tables whose netlink commands are
 * bits in @commands. MONITOR_LINKS is cleared there if the kernel is too old for
 * it. Prints an error on failure. The caller closes the socket either way.
 */
int monitor_socket_open(struct monitor_socket *socket, struct rd *rd, __u64 *commands)
{
	int fd, err, size = BUFFER_SIZE, group = RDMA_NL_GROUP_NOTIFY;
	__u64 buf[32];
	bool known = false;

	socket->sock = mnlu_socket_open(NETLINK_RDMA);
	if (!socket->sock)
		return talk_report(-errno);

	fd = mnl_socket_get_fd(socket->sock);
	if (setsockopt(fd, SOL_SOCKET, SO_RCVBUFFORCE, &size, sizeof(size)))
		setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &size, sizeof(size));
	if (fcntl(fd, F_SETFL, O_NONBLOCK))
		return talk_report(-errno);

	prepare(socket, rd, *commands);
	err = talk_on(socket->sock, rd->nlh, reply_cb, &known);
	if (err == -EINVAL) {
		*commands &= ~MONITOR_LINKS;
		prepare(socket, rd, *commands);
		err = talk_on(socket->sock, rd->nlh, reply_cb, &known);
	}
	/* Events have already overflowed the socket, but the reply is still in it. */
	while (err == -ENOBUFS) {
		err = mnl_socket_recvfrom(socket->sock, buf, sizeof(buf)) < 0 ? -errno :
										0;
		if (!err)
			reply_cb((void *)buf, &known);
	}
	if (talk_reason() || err == -ENOMEM)
		return talk_report(err);
	if (!known) {
		pr_err("Error: This kernel lacks the events of resources.\n");
		return -EOPNOTSUPP;
	}
	if (mnl_socket_setsockopt(socket->sock, NETLINK_ADD_MEMBERSHIP, &group,
				  sizeof(group)))
		return talk_report(-errno);
	return 0;
}

/* Unsubscribes. Every event until now is then in the socket, or counted as lost. */
int monitor_socket_stop(struct monitor_socket *socket, struct rd *rd)
{
	prepare(socket, rd, 0);
	return mnl_socket_sendto(socket->sock, rd->nlh, rd->nlh->nlmsg_len) < 0 ? -errno :
										  0;
}

static __u32 meminfo(const struct monitor_socket *socket, int index)
{
	__u32 info[SK_MEMINFO_VARS] = {};
	socklen_t len = sizeof(info);

	getsockopt(mnl_socket_get_fd(socket->sock), SOL_SOCKET, SO_MEMINFO, info, &len);
	return info[index];
}

static void look_for_loss(struct monitor_socket *socket)
{
	socket->due = meminfo(socket, SK_MEMINFO_DROPS);
	socket->backlog = meminfo(socket, SK_MEMINFO_RMEM_ALLOC) / MIN_TRUESIZE;
}

/*
 * Reads one message without waiting. Returns its length, or a negative errno,
 * or 0 if there is no message. With 0, @lost is how many events were lost at
 * this point, which may be none.
 *
 * The kernel reports a loss at once, ahead of the older events that are still
 * in the socket. This function returns those first. The caller lists the tables
 * again after a loss, and older events would make that listing wrong.
 */
ssize_t monitor_socket_read(struct monitor_socket *socket, void *buf, size_t size,
			    __u32 *lost)
{
	ssize_t len;

	while (socket->due == socket->reported || socket->backlog) {
		len = mnl_socket_recvfrom(socket->sock, buf, size);
		if (len >= 0) {
			socket->backlog -= !!socket->backlog;
			return len;
		}
		if (errno != EAGAIN && errno != ENOBUFS)
			return -errno;

		/*
		 * One ENOBUFS can stand for several losses, so check the count
		 * each time.
		 */
		if (socket->due == socket->reported) {
			bool empty = errno == EAGAIN;

			look_for_loss(socket);
			if (empty && socket->due == socket->reported)
				break;
		} else if (errno == EAGAIN) {
			break;
		}
	}

	*lost = socket->due - socket->reported;
	socket->reported = socket->due;
	if (*lost)
		look_for_loss(socket);
	return 0;
}
