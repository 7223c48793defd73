/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The reader of a row: who it is, what it has asked for, and what it may see.
 */
#ifndef _RDMA_CORE_NLDEV_READER_H_
#define _RDMA_CORE_NLDEV_READER_H_

#include <linux/cred.h>
#include <linux/fs.h>
#include <linux/if.h>
#include <linux/netlink.h>
#include <linux/types.h>
#include <net/net_namespace.h>

struct rdma_restrack_entry;

/*
 * The netdev that the previous row named, which saves a lookup if the next row
 * names it too. @len includes the NUL, and is 0 if there is no such netdev.
 */
struct nldev_last_netdev {
	u64 net_cookie;
	int ifindex;
	int len;
	char name[IFNAMSIZ];
};

/**
 * struct nldev_reader - who a row is written for; holds no references
 * @socket: the netlink socket that the row goes to
 * @task: the task that is reading the socket, or NULL for a subscriber
 * @net: the net namespace of the socket
 * @pid_ns: the pid namespace in which pids are reported
 * @netdev: a cache that lasts for one message, or NULL
 * @net_admin: the reader has CAP_NET_ADMIN, and so may see memory keys
 * @ptrace: the reader has CAP_SYS_PTRACE, and so may inspect any owner
 * @cgroup_root: the reader is in no cgroup namespace that hides part of a path
 * @full: the reader has sent RDMA_NLDEV_ATTR_RES_FULL, so it is not an old tool
 * @diag: add the diagnostic attributes (RDMA_NLDEV_ATTR_RES_DIAG)
 * @no_query: leave out whatever needs a call into the driver
 * @short_addrs: send a socket address at the length of its family
 * @events: write rows in the form that events have
 */
struct nldev_reader {
	const struct file *socket;
	struct task_struct *task;
	struct net *net;
	struct pid_namespace *pid_ns;
	struct nldev_last_netdev *netdev;
	bool net_admin;
	bool ptrace;
	bool cgroup_root;
	bool full;
	bool diag;
	bool no_query;
	bool short_addrs;
	bool events;
};

void nldev_reader_init(struct nldev_reader *reader, const struct sock *sk);

/* Set up @reader for the socket that sent @request, and for the calling task. */
static inline void nldev_reader_of(struct nldev_reader *reader,
				   const struct sk_buff *request)
{
	nldev_reader_init(reader, NETLINK_CB(request).sk);
}

int nldev_reader_for_events(struct nldev_reader *reader, const struct sk_buff *request,
			    struct netlink_ext_ack *extack);

bool __nldev_reader_may_inspect(const struct nldev_reader *reader,
				const struct rdma_restrack_entry *res);
bool nldev_reader_sees_details(const struct nldev_reader *reader,
			       const struct rdma_restrack_entry *res);
bool __nldev_reader_sees_net(const struct nldev_reader *reader, struct net *net);
bool nldev_reader_gets_events(const struct nldev_reader *reader,
			      const struct rdma_restrack_entry *res);
void nldev_reader_log_kill(const char *dev, const char *type, u32 id);

static inline bool nldev_reader_may_inspect(const struct nldev_reader *reader,
					    const struct rdma_restrack_entry *res)
{
	return reader->ptrace || __nldev_reader_may_inspect(reader, res);
}

/*
 * May the reader see the addresses of a QP? A cm_id is hidden from other net
 * namespaces, but a QP is not, so its addresses need a check of their own.
 */
static inline bool nldev_reader_sees_peer(const struct nldev_reader *reader,
					  const struct rdma_restrack_entry *res)
{
	return reader->net_admin || nldev_reader_sees_details(reader, res);
}

/* Return @uid as seen from the reader's user namespace, or -1 if it is not mapped. */
static inline uid_t nldev_reader_uid(const struct nldev_reader *reader, kuid_t uid)
{
	struct user_namespace *ns = reader->socket->f_cred->user_ns;

	/* The initial namespace maps each uid to itself, so skip the search */
	return ns == &init_user_ns ? __kuid_val(uid) : from_kuid(ns, uid);
}

/* May the reader see the cm_ids of @net? Does not sleep. */
static inline bool nldev_reader_sees_net(const struct nldev_reader *reader, struct net *net)
{
	return net_eq(net, reader->net) || reader->net_admin ||
	       __nldev_reader_sees_net(reader, net);
}

static inline bool nldev_reader_gets_all_events(const struct nldev_reader *reader)
{
	return reader->net_admin || reader->ptrace;
}

/*
 * Return the only user whose events the reader can get, or INVALID_UID for all
 * users.
 */
static inline kuid_t nldev_reader_only_uid(const struct nldev_reader *reader)
{
	return nldev_reader_gets_all_events(reader) ? INVALID_UID : reader->socket->f_cred->fsuid;
}

#endif /* _RDMA_CORE_NLDEV_READER_H_ */
