// SPDX-License-Identifier: GPL-2.0
/*
 * A fake kernel for fake-socket.c, with the failures that no kernel of the lab
 * gives at will. It has one device, with three QPs of which the second cannot
 * be queried, and one counter. Words in $FAKE change it:
 *
 *   old	does not know RES_FULL, and refuses it in a request for statistics
 *   future	with old: has given 119 to 134 to attributes of other types
 *   broken	ends each dump of a table with EIO
 *   large	the counter has more QPs than fit in a message
 *   racing	one of those is destroyed just before it is unbound
 *   phantom	one is always listed, and never found
 *   stubborn	one cannot be unbound
 *   leaked	the counter is bound by pid, to a process that has exited
 *   bare	the counter's row is cut before its lists
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "fake.h"

#define CNTN		4
#define FIRST_QP	100
#define ODD_QP		3000
#define MANY_QPS	6000
/* How many QPs fit in 32 KiB, and in a page */
#define QPS_IF_FULL	2700
#define QPS_OTHERWISE	300

static struct nlattr *request[FIRST_FOREIGN];
static bool unbound[FIRST_QP + MANY_QPS];
static bool full;

static bool is(const char *word)
{
	return strstr(getenv("FAKE") ? : "", word);
}

static void put_cut(struct nlmsghdr *nlh)
{
	mnl_attr_put(nlh, RDMA_NLDEV_ATTR_RES_TRUNCATED, 0, "");
}

/* Of any length. Taken for a u8, each would say that the owner has exited. */
static void put_foreign(struct nlmsghdr *nlh)
{
	if (!is("future"))
		return;

	for (int type = FIRST_FOREIGN; type <= LAST_FOREIGN; type++)
		for (int len = 0; len <= 8; len++)
			mnl_attr_put(nlh, type, len, "\3\3\3\3\3\3\3\3");
}

static void put_owner(struct nlmsghdr *nlh, __u8 owner)
{
	put_foreign(nlh);
	if (!is("old"))
		mnl_attr_put_u8(nlh, RDMA_NLDEV_ATTR_RES_OWNER, owner);
}

static void put_qp(struct nlmsghdr *nlh, __u32 lqpn, bool queried)
{
	struct nlattr *row = mnl_attr_nest_start(nlh, RDMA_NLDEV_ATTR_RES_QP_ENTRY);

	mnl_attr_put_u32(nlh, RDMA_NLDEV_ATTR_PORT_INDEX, 1);
	mnl_attr_put_u32(nlh, RDMA_NLDEV_ATTR_RES_LQPN, lqpn);
	put_owner(nlh, RDMA_NL_RES_OWNER_KERNEL);
	mnl_attr_put_strz(nlh, RDMA_NLDEV_ATTR_RES_KERN_NAME, "ulp");
	if (queried) {
		mnl_attr_put_u32(nlh, RDMA_NLDEV_ATTR_RES_SQ_PSN, 0);
		mnl_attr_put_u8(nlh, RDMA_NLDEV_ATTR_RES_TYPE, 2);
		mnl_attr_put_u8(nlh, RDMA_NLDEV_ATTR_RES_STATE, 3);
	} else {
		put_cut(nlh);
	}
	mnl_attr_nest_end(nlh, row);
}

static int dump_qps(struct nlmsghdr *nlh)
{
	struct nlattr *table = mnl_attr_nest_start(nlh, RDMA_NLDEV_ATTR_RES_QP);

	put_qp(nlh, 7, true);
	if (full)
		put_qp(nlh, 8, false);
	put_qp(nlh, 9, true);
	mnl_attr_nest_end(nlh, table);
	return full ? 0 : -EIO;
}

/* The first bound QP from @lqpn on, or 0 */
static __u32 next_bound(__u32 lqpn)
{
	for (; lqpn < FIRST_QP + (is("large") ? MANY_QPS : 3); lqpn++)
		if (!unbound[lqpn])
			return lqpn;
	return 0;
}

/* Returns whether all of them fit. */
static bool put_lists(struct nlmsghdr *nlh)
{
	int room = full ? QPS_IF_FULL : QPS_OTHERWISE;
	struct nlattr *list, *entry;
	__u32 lqpn;

	list = mnl_attr_nest_start(nlh, RDMA_NLDEV_ATTR_STAT_HWCOUNTERS);
	entry = mnl_attr_nest_start(nlh, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY);
	mnl_attr_put_strz(nlh, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_NAME, "sent");
	mnl_attr_put_u64(nlh, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_VALUE, 55);
	mnl_attr_nest_end(nlh, entry);
	mnl_attr_nest_end(nlh, list);

	list = mnl_attr_nest_start(nlh, RDMA_NLDEV_ATTR_RES_QP);
	for (lqpn = next_bound(FIRST_QP); lqpn && room--; lqpn = next_bound(lqpn + 1)) {
		entry = mnl_attr_nest_start(nlh, RDMA_NLDEV_ATTR_RES_QP_ENTRY);
		mnl_attr_put_u32(nlh, RDMA_NLDEV_ATTR_RES_LQPN, lqpn);
		mnl_attr_nest_end(nlh, entry);
	}
	mnl_attr_nest_end(nlh, list);
	return !lqpn;
}

static int put_counter(struct nlmsghdr *nlh)
{
	put_foreign(nlh);
	mnl_attr_put_u32(nlh, RDMA_NLDEV_ATTR_PORT_INDEX, 1);
	mnl_attr_put_u32(nlh, RDMA_NLDEV_ATTR_STAT_COUNTER_ID, CNTN);
	if (is("leaked"))
		put_owner(nlh, RDMA_NL_RES_OWNER_EXITED);
	if (!is("bare") && put_lists(nlh))
		return 0;
	if (!full)
		return -EMSGSIZE;
	put_cut(nlh);
	return 0;
}

static int dump_counters(struct nlmsghdr *nlh)
{
	struct nlattr *table = mnl_attr_nest_start(nlh, RDMA_NLDEV_ATTR_STAT_COUNTER);
	int err = 0;

	if (next_bound(FIRST_QP)) {
		struct nlattr *row = mnl_attr_nest_start(nlh, RDMA_NLDEV_ATTR_STAT_COUNTER_ENTRY);

		err = put_counter(nlh);
		mnl_attr_nest_end(nlh, row);
	}
	mnl_attr_nest_end(nlh, table);
	return err;
}

static int get_counter(struct nlmsghdr *nlh)
{
	if (mnl_attr_get_u32(request[RDMA_NLDEV_ATTR_STAT_COUNTER_ID]) != CNTN ||
	    !next_bound(FIRST_QP))
		return -ENOENT;
	return put_counter(nlh);
}

static int unbind(void)
{
	__u32 lqpn = mnl_attr_get_u32(request[RDMA_NLDEV_ATTR_RES_LQPN]);

	if (lqpn < FIRST_QP || next_bound(lqpn) != lqpn)
		return -EINVAL;
	if (lqpn == ODD_QP && is("stubborn"))
		return -EBUSY;
	if (lqpn == ODD_QP && is("phantom"))
		return -ENOENT;
	unbound[lqpn] = true;
	return lqpn == ODD_QP && is("racing") ? -ENOENT : 0;
}

static int parse(const struct nlmsghdr *req)
{
	struct nlattr *attr;

	memset(request, 0, sizeof(request));
	full = false;
	mnl_attr_for_each(attr, req, 0) {
		int type = mnl_attr_get_type(attr);

		if (type < FIRST_FOREIGN)
			request[type] = attr;
		else if (type <= LAST_FOREIGN)
			return -ERANGE;
		else if (is("old") && request[RDMA_NLDEV_ATTR_STAT_RES])
			return -EINVAL;
		else if (!is("old") && type == RDMA_NLDEV_ATTR_RES_FULL)
			full = true;
	}
	return 0;
}

static int answer(struct nlmsghdr *nlh, bool dump)
{
	int err;

	put_foreign(nlh);
	mnl_attr_put_u32(nlh, RDMA_NLDEV_ATTR_DEV_INDEX, 0);
	mnl_attr_put_strz(nlh, RDMA_NLDEV_ATTR_DEV_NAME, "mock0");
	switch (RDMA_NL_GET_OP(nlh->nlmsg_type)) {
	case RDMA_NLDEV_CMD_GET:
		mnl_attr_put_u32(nlh, RDMA_NLDEV_ATTR_PORT_INDEX, 1);
		return 0;
	case RDMA_NLDEV_CMD_RES_QP_GET:
		err = dump_qps(nlh);
		break;
	case RDMA_NLDEV_CMD_RES_CTX_GET:
		mnl_attr_nest_end(nlh, mnl_attr_nest_start(nlh, RDMA_NLDEV_ATTR_RES_CTX));
		return 0;
	case RDMA_NLDEV_CMD_STAT_GET:
		err = dump ? dump_counters(nlh) : get_counter(nlh);
		break;
	case RDMA_NLDEV_CMD_STAT_DEL:
		return unbind();
	default:
		abort();
	}
	return dump && is("broken") ? -EIO : err;
}

int fake_reply(const struct nlmsghdr *req, struct nlmsghdr *reply, size_t *cursor)
{
	return parse(req) ? : answer(reply, req->nlmsg_flags & NLM_F_DUMP);
}
