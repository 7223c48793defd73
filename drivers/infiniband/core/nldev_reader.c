// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Who reads the resource tables, and what that reader may see. Nothing else
 * that writes a row looks at a request, at current or at a capability.
 */

#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/fs.h>
#include <linux/pid_namespace.h>
#include <linux/user_namespace.h>
#include <net/sock.h>
#include <rdma/restrack.h>

#include "nldev_reader.h"
#include "restrack_origin.h"
#include "restrack_owner.h"

/*
 * Does the reader have a capability? Both the task that opened the socket and
 * the task that reads it must have it. netlink_ns_capable() is not enough: it
 * ignores the opener if the request was sent with an address, and a dump
 * continues in whichever task reads the socket next.
 *
 * A reader without the capability only gets fewer attributes, which is not
 * worth an audit record. file_ns_capable() has no variant without one, so the
 * opener is checked last, and only if its credentials differ.
 */
static bool reader_capable(const struct nldev_reader *reader,
			   struct user_namespace *ns, int cap)
{
	/* An event can be written in an interrupt, where no LSM may be asked */
	if (reader->events || !ns_capable_noaudit(ns, cap))
		return false;
	return current_cred() == reader->socket->f_cred ||
	       file_ns_capable(reader->socket, ns, cap);
}

/**
 * nldev_reader_init() - decide what the reader of a socket may see
 * @reader: filled in; valid for one message
 * @sk: a netlink socket that the calling task is using
 */
void nldev_reader_init(struct nldev_reader *reader, const struct sock *sk)
{
	*reader = (struct nldev_reader) {
		.socket = sk->sk_socket->file,
		.task = current,
		.net = sock_net(sk),
		.pid_ns = task_active_pid_ns(current),
	};
	reader->net_admin = reader_capable(reader, &init_user_ns, CAP_NET_ADMIN);
	reader->ptrace = reader_capable(reader, &init_user_ns, CAP_SYS_PTRACE);
	reader->cgroup_root = rdma_restrack_sees_cgroup_root();
}

/* The part of a ptrace access check that needs no capability */
static bool same_user(const struct cred *reader, const struct cred *owner)
{
	kuid_t uid = reader->fsuid;
	kgid_t gid = reader->fsgid;

	return uid_eq(uid, owner->uid) && uid_eq(uid, owner->euid) &&
	       uid_eq(uid, owner->suid) && gid_eq(gid, owner->gid) &&
	       gid_eq(gid, owner->egid) && gid_eq(gid, owner->sgid) &&
	       reader->user_ns == owner->user_ns &&
	       cap_issubset(owner->cap_permitted, reader->cap_effective);
}

/*
 * May the reader learn more about the owner of the user object @res than its
 * pid?
 *
 * Netlink cannot know how the reader's /proc is mounted, and the owner may have
 * exited. So apply the rule of the strictest /proc, that of hidepid, to the
 * credentials that were recorded: the reader must be allowed to ptrace the
 * owner.
 */
bool __nldev_reader_may_inspect(const struct nldev_reader *reader,
				const struct rdma_restrack_entry *res)
{
	const struct cred *opener = reader->socket->f_cred;
	const struct cred *owner = rdma_restrack_owner_cred(res);
	bool is_owner = !reader->events && task_tgid(reader->task) == rdma_restrack_owner_tgid(res);

	/*
	 * The owner reads a socket that it opened itself: processes never share
	 * a cred.
	 */
	if (is_owner && (opener == current_cred() || opener == owner))
		return true;
	if (rdma_restrack_owner_dumpable(res) && same_user(opener, owner) &&
	    (is_owner || !reader->task || same_user(current_cred(), owner)))
		return true;
	if (is_owner && file_ns_capable(reader->socket, &init_user_ns, CAP_SYS_PTRACE))
		return true;
	return rdma_restrack_owner_dumpable(res) && owner->user_ns != &init_user_ns &&
	       reader_capable(reader, owner->user_ns, CAP_SYS_PTRACE);
}

/*
 * Is @res a user object whose owner is in the reader's pid namespace, and may
 * be inspected by the reader?
 */
bool nldev_reader_sees_details(const struct nldev_reader *reader,
			       const struct rdma_restrack_entry *res)
{
	return !rdma_is_kernel_res(res) &&
	       pid_nr_ns(rdma_restrack_owner_tgid(res), reader->pid_ns) &&
	       nldev_reader_may_inspect(reader, res);
}

bool __nldev_reader_sees_net(const struct nldev_reader *reader, struct net *net)
{
	return net->user_ns != &init_user_ns &&
	       reader_capable(reader, net->user_ns, CAP_NET_ADMIN);
}

/*
 * May the reader get the events of @res? The rule is stricter than for a dump,
 * because events reveal the exact time of each thing that a process does.
 */
bool nldev_reader_gets_events(const struct nldev_reader *reader,
			      const struct rdma_restrack_entry *res)
{
	return nldev_reader_gets_all_events(reader) ||
	       (!rdma_is_kernel_res(res) && nldev_reader_may_inspect(reader, res));
}

/**
 * nldev_reader_for_events() - decide what a subscriber may see
 * @reader: filled in; valid for as long as the socket is open
 * @request: the request to subscribe
 * @extack: gets the reason for an error
 *
 * Return: 0 or a negative errno.
 */
int nldev_reader_for_events(struct nldev_reader *reader, const struct sk_buff *request,
			    struct netlink_ext_ack *extack)
{
	nldev_reader_of(reader, request);
	if (reader->pid_ns != &init_pid_ns) {
		NL_SET_ERR_MSG(extack, "Events are only for the initial pid namespace");
		return -EOPNOTSUPP;
	}

	/*
	 * Each event is checked against the opener of the socket alone, so the
	 * subscribing task must not gain anything from the opener's
	 * credentials.
	 */
	if (!reader->ptrace && current_cred() != reader->socket->f_cred &&
	    !same_user(current_cred(), reader->socket->f_cred)) {
		NL_SET_ERR_MSG(extack, "The socket was opened with other credentials");
		return -EPERM;
	}

	reader->task = NULL;
	reader->full = true;
	reader->diag = true;
	reader->no_query = true;
	reader->events = true;
	return 0;
}

/* Log who has broken the connection of the @type of object with this @id. @dev may be NULL. */
void nldev_reader_log_kill(const char *dev, const char *type, u32 id)
{
	char comm[TASK_COMM_LEN];

	get_task_comm(comm, current);
	pr_notice("RDMA: %*pE[%d] of uid %u has killed %s %u%s%s\n", (int)strlen(comm), comm,
		  task_tgid_nr(current), from_kuid(&init_user_ns, current_uid()), type, id,
		  dev ? " on " : "", dev ?: "");
}
