// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * Telling a driver's fill_res hook whether the reader may see memory keys, and
 * whether it wants progress. A hook gets only the message and the object, so
 * both are kept in the message's control block.
 */

#include <kunit/static_stub.h>
#include <linux/netlink.h>
#include <rdma/restrack.h>

#include "nldev_keys.h"

struct nldev_reply_cb {
	struct netlink_skb_parms netlink;
	bool may_see_keys;
	bool wants_progress;
};

/* Call this before @msg is passed to a driver. */
void nldev_allow_keys(struct sk_buff *msg, bool allow)
{
	BUILD_BUG_ON(sizeof(struct nldev_reply_cb) > sizeof(msg->cb));

	((struct nldev_reply_cb *)msg->cb)->may_see_keys = allow;
	((struct nldev_reply_cb *)msg->cb)->wants_progress = false;
}

/**
 * rdma_nl_may_see_keys() - may a driver's fill_res hook show memory keys?
 * @msg: the message that the hook was given
 *
 * Return: whether the reader may see memory keys and kernel addresses.
 */
bool rdma_nl_may_see_keys(const struct sk_buff *msg)
{
	KUNIT_STATIC_STUB_REDIRECT(rdma_nl_may_see_keys, msg);

	return ((const struct nldev_reply_cb *)msg->cb)->may_see_keys;
}
EXPORT_SYMBOL(rdma_nl_may_see_keys);

/* Call this before each row of a request that has RDMA_NLDEV_ATTR_RES_PROGRESS. */
void nldev_allow_progress(struct sk_buff *msg, bool allow)
{
	((struct nldev_reply_cb *)msg->cb)->wants_progress = allow;
}

/**
 * rdma_nl_wants_progress() - is a driver's fill_res hook asked for progress?
 * @msg: the message that the hook was given
 *
 * If so, the hook adds those of the attributes in
 * Documentation/infiniband/resource_progress.rst whose values it knows.
 *
 * Return: whether the reader has asked for them, and may see them.
 */
bool rdma_nl_wants_progress(const struct sk_buff *msg)
{
	KUNIT_STATIC_STUB_REDIRECT(rdma_nl_wants_progress, msg);

	return ((const struct nldev_reply_cb *)msg->cb)->wants_progress;
}
EXPORT_SYMBOL(rdma_nl_wants_progress);
