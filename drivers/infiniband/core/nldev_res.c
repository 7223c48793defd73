// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The dump and the lookup by id that all resource tables share.
 */

#include <linux/sizes.h>
#include <net/sock.h>
#include <rdma/rdma_netlink.h>

#include "nldev_res.h"
#include "restrack.h"
#include "restrack_walk.h"

/* How long a reply waits for destroys, before it only spares each a moment */
#define NLDEV_RES_PATIENCE HZ

/* The reply to a lookup grows to the size of the largest dump message */
#define NLDEV_RES_MAX_REPLY (SKB_WITH_OVERHEAD(SZ_32K) - NLMSG_HDRLEN)

/* Lives in netlink_callback.ctx */
struct nldev_res_cursor {
	struct nldev_res_request req;
	u64 next;
	u32 last;
	bool started;
};

/* Drop attributes from the end, back to @first at most, until the mark fits. */
static void make_room_for_mark(struct sk_buff *msg, void *first)
{
	void *tail = skb_tail_pointer(msg);
	void *limit = tail + skb_tailroom(msg) - nla_total_size(0);
	struct nlattr *attr;
	int rem;

	nla_for_each_attr(attr, first, tail - first, rem)
		if ((void *)attr + nla_total_size(nla_len(attr)) > limit)
			break;
	nlmsg_trim(msg, attr);
}

/* After a fill has returned @err, is the part of the row that exists wanted? */
static bool send_partial(const struct nldev_res_query *q, int err, bool may_cut)
{
	if (err == -EMSGSIZE)
		return may_cut;
	/* Old tools give up on the whole dump at a row that lacks attributes */
	return err && q->req->full;
}

/* Turn what a failed fill has written from @first on into a truncated row. */
static int cut_row(struct sk_buff *msg, void *first)
{
	make_room_for_mark(msg, first);
	return nla_put_flag(msg, RDMA_NLDEV_ATTR_RES_TRUNCATED);
}

/**
 * nldev_res_cut_list() - close a list of which only the start has fit
 * @msg: the message
 * @list: the open nest
 *
 * Return: -EMSGSIZE, for the fill function to pass on.
 */
int nldev_res_cut_list(struct sk_buff *msg, struct nlattr *list)
{
	make_room_for_mark(msg, nla_data(list));
	nla_nest_end(msg, list);
	return -EMSGSIZE;
}

static bool has_raw_hook(const struct nldev_res_query *q)
{
	const struct ib_device_ops *ops = &q->dev->ops;

	switch (q->table->type) {
	case RDMA_RESTRACK_QP:
		return ops->fill_res_qp_entry_raw;
	case RDMA_RESTRACK_CQ:
		return ops->fill_res_cq_entry_raw;
	case RDMA_RESTRACK_MR:
		return ops->fill_res_mr_entry_raw;
	case RDMA_RESTRACK_SRQ:
		return ops->fill_res_srq_entry_raw;
	default:
		return false;
	}
}

static int check_raw(const struct nldev_res_query *q,
		     struct netlink_ext_ack *extack)
{
	if (!q->table->raw || has_raw_hook(q))
		return 0;

	NL_SET_ERR_MSG(extack, "The driver has no raw format for this type");
	return -EINVAL;
}

static struct rdma_restrack_walk query_walk(const struct nldev_res_query *q,
					    u64 first, u32 last)
{
	return (struct rdma_restrack_walk) {
		.rt = q->rt,
		.next = first,
		.last = last,
		.match = nldev_res_match,
		.arg = q,
		.patience = NLDEV_RES_PATIENCE,
	};
}

static struct nlmsghdr *begin_reply(struct sk_buff *msg,
				    const struct nldev_res_query *q,
				    const struct nlmsghdr *request, int flags)
{
	struct nlmsghdr *nlh;

	nlh = nlmsg_put(msg, NETLINK_CB(q->skb).portid, request->nlmsg_seq,
			request->nlmsg_type, 0, flags);
	if (nlh && q->dev && fill_nldev_handle(msg, q->dev)) {
		nlmsg_cancel(msg, nlh);
		return NULL;
	}
	return nlh;
}

static struct rdma_restrack_entry *find_id(const struct nldev_res_query *q,
					   u32 id)
{
	struct rdma_restrack_walk walk = query_walk(q, id, id);

	return rdma_restrack_walk_next(&walk);
}

static struct rdma_restrack_entry *find_object(const struct nldev_res_query *q)
{
	struct rdma_restrack_entry *res = find_id(q, q->req->id);
	u32 port;

	if (res || q->table->type != RDMA_RESTRACK_QP || q->req->id > 1)
		return res;

	/* Each port has a QP0 and a QP1, so their key includes the port */
	rdma_for_each_port(q->dev, port) {
		res = find_id(q, q->req->id | port << 24);
		if (res)
			break;
	}
	return res;
}

static struct sk_buff *lookup_reply(const struct nldev_res_query *q,
				    struct rdma_restrack_entry *res,
				    const struct nlmsghdr *request, size_t size,
				    bool may_cut)
{
	struct nlmsghdr *nlh;
	struct sk_buff *msg;
	void *first;
	int err;

	msg = nlmsg_new(size, GFP_KERNEL);
	if (!msg)
		return ERR_PTR(-ENOMEM);

	nlh = begin_reply(msg, q, request, 0);
	if (!nlh) {
		err = -EMSGSIZE;
		goto err_free;
	}

	first = skb_tail_pointer(msg);
	err = q->table->fill(msg, q, res);
	if (send_partial(q, err, may_cut))
		err = cut_row(msg, first);
	if (err)
		goto err_free;

	nlmsg_end(msg, nlh);
	return msg;

err_free:
	nlmsg_free(msg);
	return ERR_PTR(err);
}

static struct sk_buff *lookup(const struct nldev_res_query *q,
			      const struct nlmsghdr *request,
			      struct netlink_ext_ack *extack)
{
	struct rdma_restrack_entry *res = find_object(q);
	struct sk_buff *msg;
	int err;

	if (!res) {
		/* Old tools try each device in turn, and print any text */
		if (q->req->full && q->req->port)
			NL_SET_ERR_MSG(extack, "No such object on this port");
		else if (q->req->full)
			NL_SET_ERR_MSG(extack, "No such object");
		return ERR_PTR(-ENOENT);
	}

	err = check_raw(q, extack);
	if (err) {
		rdma_restrack_put(res);
		return ERR_PTR(err);
	}

	/* Old tools have no room for more than the default size */
	msg = lookup_reply(q, res, request, NLMSG_DEFAULT_SIZE, !q->req->full);
	if (msg == ERR_PTR(-EMSGSIZE))
		msg = lookup_reply(q, res, request, NLDEV_RES_MAX_REPLY, true);
	rdma_restrack_put(res);

	if (msg == ERR_PTR(-ENOMEM))
		NL_SET_ERR_MSG(extack, "No memory for the reply");
	else if (IS_ERR(msg))
		NL_SET_ERR_MSG(extack, "The driver failed to query the object");
	/* From a netlink socket, EAGAIN would read as "no reply yet" */
	return msg == ERR_PTR(-EAGAIN) ? ERR_PTR(-EBUSY) : msg;
}

int nldev_res_lookup(const struct nldev_res_table *table, struct sk_buff *skb,
		     struct nlmsghdr *nlh, struct netlink_ext_ack *extack)
{
	struct nldev_res_request req = {};
	struct nldev_res_query q;
	struct sk_buff *msg;
	int err;

	err = nldev_res_parse(table, nlh, &req, extack);
	if (err)
		return err;

	err = nldev_res_query_begin(&q, table, &req, skb, extack);
	if (err)
		return err;

	msg = lookup(&q, nlh, extack);
	nldev_res_query_end(&q);
	if (IS_ERR(msg))
		return PTR_ERR(msg);

	return rdma_nl_unicast(sock_net(skb->sk), msg, NETLINK_CB(skb).portid);
}

/* Return -EMSGSIZE if the row has to go in the next message, else 0. */
static int dump_row(struct sk_buff *msg, const struct nldev_res_query *q,
		    struct rdma_restrack_entry *res, bool may_cut)
{
	struct nlattr *row;
	int err;

	row = nla_nest_start_noflag(msg, q->table->row_attr);
	if (!row)
		return -EMSGSIZE;

	err = q->table->fill(msg, q, res);
	if (send_partial(q, err, may_cut))
		err = cut_row(msg, nla_data(row));
	if (!err) {
		nla_nest_end(msg, row);
		return 0;
	}

	nla_nest_cancel(msg, row);
	return err == -EMSGSIZE ? err : 0;
}

static int dump_rows(struct sk_buff *msg, const struct nldev_res_query *q,
		     struct nldev_res_cursor *cursor, struct nlattr *rows,
		     struct netlink_ext_ack *extack)
{
	struct rdma_restrack_walk walk = query_walk(q, cursor->next, cursor->last);
	struct rdma_restrack_entry *res;
	int err = 0;

	while (!err && (res = rdma_restrack_walk_next(&walk))) {
		/*
		 * A row is cut only if it has a whole message to itself, and
		 * never in the first: that one may be written before the
		 * socket has been read from, and so be smaller than the rest.
		 */
		bool may_cut = cursor->started &&
			       nla_data(rows) == skb_tail_pointer(msg);

		cursor->next = res->id;
		err = check_raw(q, extack) ?: dump_row(msg, q, res, may_cut);
		rdma_restrack_put(res);
	}
	return err;
}

static int dump_message(struct sk_buff *msg, const struct nldev_res_query *q,
			struct nldev_res_cursor *cursor,
			struct netlink_callback *cb)
{
	struct nlmsghdr *nlh;
	struct nlattr *rows;
	int err;

	nlh = begin_reply(msg, q, cb->nlh, NLM_F_MULTI | cb->answer_flags);
	if (!nlh)
		return -EMSGSIZE;

	rows = nla_nest_start_noflag(msg, q->table->attr);
	if (!rows) {
		nlmsg_cancel(msg, nlh);
		return -EMSGSIZE;
	}

	err = dump_rows(msg, q, cursor, rows, cb->extack);
	nla_nest_end(msg, rows);
	nlmsg_end(msg, nlh);

	/* To be called again, even the first message must not be empty */
	if (!nla_len(rows) && err != -EMSGSIZE)
		nlmsg_cancel(msg, nlh);
	return err;
}

/*
 * An object that exists from the first message to the last is in exactly one of
 * them, unless a destroy or rereg has it hidden for longer than the walk waits.
 * NLM_F_DUMP_INTR is never set: on a busy system no retry would finish.
 */
int nldev_res_dump(const struct nldev_res_table *table, struct sk_buff *skb,
		   struct netlink_callback *cb)
{
	struct nldev_res_cursor *cursor = (struct nldev_res_cursor *)cb->ctx;
	struct nldev_res_request *req = &cursor->req;
	struct nldev_res_query q;
	int err;

	BUILD_BUG_ON(sizeof(*cursor) > sizeof(cb->ctx));

	if (!cursor->started) {
		err = nldev_res_parse(table, cb->nlh, req, cb->extack);
		if (err)
			return err;
		if (req->has_pid || req->has_ctxn || req->owner)
			cb->answer_flags |= NLM_F_DUMP_FILTERED;
	}

	err = nldev_res_query_begin(&q, table, req, cb->skb, cb->extack);
	if (err)
		return err;

	if (!cursor->started)
		cursor->last = rdma_restrack_last_id(q.rt);
	err = dump_message(skb, &q, cursor, cb);
	cursor->started = true;
	nldev_res_query_end(&q);
	return err;
}
