// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The attributes that name the owner of an object, and who may read them.
 */

#include <linux/cred.h>
#include <linux/fs.h>
#include <linux/user_namespace.h>
#include <net/sock.h>

#include "nldev_owner.h"
#include "nldev_put.h"
#include "restrack.h"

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

static const struct file *socket_file(const struct sk_buff *request)
{
	return NETLINK_CB(request).sk->sk_socket->file;
}

static const struct cred *opener_cred(const struct nldev_res_query *q)
{
	return socket_file(q->skb)->f_cred;
}

/*
 * netlink_ns_capable() ignores who opened the socket if the request was sent
 * with an address. That will not do for a dump, which goes on in whichever task
 * reads the socket next.
 */
bool nldev_reader_capable(const struct sk_buff *request,
			  struct user_namespace *ns, int cap)
{
	return file_ns_capable(socket_file(request), ns, cap) &&
	       ns_capable(ns, cap);
}

/*
 * Netlink cannot know how the reader's /proc is mounted, and there may be no
 * task left to ask about. So apply the rule of hidepid, that the reader must be
 * allowed to ptrace, to the credentials that the entry has kept. Both the
 * socket's opener and its user have to pass.
 */
static bool may_inspect(const struct nldev_res_query *q,
			const struct rdma_restrack_entry *res)
{
	const struct cred *owner = res->owner.cred;

	if (res->owner.tgid == task_tgid(current))
		return true;
	if (!res->dumpable)
		return nldev_reader_capable(q->skb, &init_user_ns, CAP_SYS_PTRACE);
	if (same_user(current_cred(), owner) && same_user(opener_cred(q), owner))
		return true;
	return nldev_reader_capable(q->skb, owner->user_ns, CAP_SYS_PTRACE);
}

static int put_owner(struct sk_buff *msg, const struct nldev_res_query *q,
		     const struct rdma_restrack_entry *res, pid_t *pid)
{
	enum rdma_nl_res_owner owner;

	owner = rdma_restrack_owner_state(res, q->pid_ns, pid);
	if (nldev_put_u8(msg, RDMA_NLDEV_ATTR_RES_OWNER, owner))
		return -EMSGSIZE;

	if (res->has_ctx &&
	    nldev_put_u32(msg, RDMA_NLDEV_ATTR_RES_CTXN, res->ctxn))
		return -EMSGSIZE;

	switch (owner) {
	case RDMA_NL_RES_OWNER_KERNEL:
		return nla_put_string(msg, RDMA_NLDEV_ATTR_RES_KERN_NAME,
				      res->kern_name);
	case RDMA_NL_RES_OWNER_USER:
		/* The name of a live process is in /proc */
		return nldev_put_u32(msg, RDMA_NLDEV_ATTR_RES_PID, *pid);
	case RDMA_NL_RES_OWNER_EXITED:
		/* Not as RES_PID: tools would look up its next user */
		if (!*pid || !may_inspect(q, res))
			return 0;
		return nldev_put_u32(msg, RDMA_NLDEV_ATTR_RES_CREATOR_PID, *pid) ?:
		       nla_put_string(msg, RDMA_NLDEV_ATTR_RES_CREATOR_COMM,
				      res->owner.comm);
	default:
		return 0;
	}
}

/* Say who owns @res, and in which context. */
int nldev_put_owner(struct sk_buff *msg, const struct nldev_res_query *q,
		    const struct rdma_restrack_entry *res)
{
	pid_t pid;

	return put_owner(msg, q, res, &pid);
}

static uid_t reader_uid(const struct nldev_res_query *q, kuid_t uid)
{
	struct user_namespace *ns = opener_cred(q)->user_ns;

	/* Spare each row the search of a map that changes nothing */
	return ns == &init_user_ns ? __kuid_val(uid) : from_kuid(ns, uid);
}

/* nldev_put_owner(), along with what it takes to trace the owner to its job. */
int nldev_put_owner_job(struct sk_buff *msg, const struct nldev_res_query *q,
			const struct rdma_restrack_entry *res, u64 cgroup_id)
{
	pid_t pid;
	uid_t uid;

	if (put_owner(msg, q, res, &pid))
		return -EMSGSIZE;
	if (!pid || !may_inspect(q, res))
		return 0;

	uid = reader_uid(q, res->owner.cred->euid);
	if (uid != (uid_t)-1 && nldev_put_u32(msg, RDMA_NLDEV_ATTR_RES_UID, uid))
		return -EMSGSIZE;

	if (cgroup_id &&
	    nldev_put_u64(msg, RDMA_NLDEV_ATTR_RES_CGROUP_ID, cgroup_id))
		return -EMSGSIZE;
	return 0;
}
