// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * KUnit tests for the driver tables of cm_id, MR and CQ rows.
 *
 * There is no adapter: where the firmware would move an endpoint along, the
 * test sets the fields. Tables are read back from the skb as
 * "key:type=value ...", the type being u32 or u64, or x32 or x64 for hex.
 */

#include <kunit/static_stub.h>
#include <kunit/test.h>
#include <linux/delay.h>
#include <linux/etherdevice.h>
#include <linux/kthread.h>
#include <linux/seq_buf.h>
#include <linux/sizes.h>
#include <rdma/restrack.h>

#include "restrack_ep_test.h"
#include "t4_regs.h"

#define TEST_ATIDS	4
#define TEST_ROOM	2048
#define TEST_STAG	0x12ab
#define TEST_TIMEOUT	(20 * HZ)

#define LISTENER_KEYS	"flags:x64=0 history:x64=8000000 stid:u32=17 backlog:u32=128"
#define CONN_KEYS	"hwtid:u32=900 ord:u32=3 ird:u32=5 emss:u32=1448"

struct fixture {
	struct c4iw_dev dev;
	struct tid_info tids;
	union aopen_entry atid_tab[TEST_ATIDS];
	struct iw_cm_id *cm_id;
	struct sk_buff *msg;
	char text[1024], saved_text[1024];
	bool net_admin;

	/* For a fill in another thread */
	struct work_struct work;
	int work_ret;
};

static int fill(struct fixture *f)
{
	return c4iw_fill_res_ep(f->msg, f->cm_id);
}

/* Start a dump message with one open row and exactly @room bytes left. */
static void start_row(struct kunit *test, unsigned int room)
{
	unsigned int used = NLMSG_HDRLEN + NLA_HDRLEN;
	struct fixture *f = test->priv;

	kfree_skb(f->msg);
	f->msg = alloc_skb(used + room, GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, f->msg);
	skb_reserve(f->msg, skb_tailroom(f->msg) - used - room);
	KUNIT_ASSERT_NOT_NULL(test, nlmsg_put(f->msg, 1, 2, 3, 0, NLM_F_MULTI));
	KUNIT_ASSERT_NOT_NULL(test, nla_nest_start_noflag(f->msg, 1));
}

/* Return the driver table at offset @start of the message as text, or "" if none */
static const char *read_table(struct kunit *test, unsigned int start)
{
	struct fixture *f = test->priv;
	struct nlattr *table = (struct nlattr *)(f->msg->data + start);
	struct nlattr *attr;
	struct seq_buf text;
	char print = 'u';
	int rem;

	if (f->msg->len == start)
		return "";
	KUNIT_ASSERT_EQ(test, nla_type(table), RDMA_NLDEV_ATTR_DRIVER);
	KUNIT_ASSERT_EQ(test, table->nla_len, f->msg->len - start);
	KUNIT_ASSERT_GT(test, nla_len(table), 0);

	seq_buf_init(&text, f->text, sizeof(f->text));
	nla_for_each_nested(attr, table, rem) {
		switch (nla_type(attr)) {
		case RDMA_NLDEV_ATTR_DRIVER_STRING:
			seq_buf_printf(&text, " %s:", (char *)nla_data(attr));
			print = 'u';
			break;
		case RDMA_NLDEV_ATTR_DRIVER_PRINT_TYPE:
			if (nla_get_u8(attr) == RDMA_NLDEV_PRINT_TYPE_HEX)
				print = 'x';
			break;
		case RDMA_NLDEV_ATTR_DRIVER_U32:
			seq_buf_printf(&text, print == 'x' ? "x32=%x" : "u32=%u",
				       nla_get_u32(attr));
			break;
		case RDMA_NLDEV_ATTR_DRIVER_U64:
			seq_buf_printf(&text, print == 'x' ? "x64=%llx" : "u64=%llu",
				       nla_get_u64(attr));
			break;
		default:
			KUNIT_EXPECT_EQ(test, nla_type(attr), RDMA_NLDEV_ATTR_PAD);
		}
	}
	KUNIT_EXPECT_EQ(test, rem, 0);
	return seq_buf_str(&text) + 1;
}

static const char *ep_table(struct kunit *test)
{
	struct fixture *f = test->priv;
	unsigned int start;

	start_row(test, TEST_ROOM);
	start = f->msg->len;
	KUNIT_ASSERT_EQ(test, fill(f), 0);
	return read_table(test, start);
}

static void release_ep(void *data)
{
	struct c4iw_ep_common *epc = data;

	if (epc->cm_id)
		deref_cm_id(epc);
	c4iw_put_ep(epc);
}

/* An endpoint whose one reference is dropped when the test ends */
static void *new_ep(struct kunit *test, enum c4iw_ep_kind kind,
		    enum c4iw_ep_state state)
{
	struct c4iw_ep_common *epc = alloc_ep(kind, GFP_KERNEL);
	struct fixture *f = test->priv;

	KUNIT_ASSERT_NOT_NULL(test, epc);
	skb_queue_head_init(&epc->ep_skb_list);
	epc->dev = &f->dev;
	epc->state = state;
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, release_ep, epc), 0);
	return epc;
}

/* The code under test will drop the endpoint's reference, so the test must not. */
static void hand_over_ep(struct kunit *test, struct c4iw_ep *ep)
{
	kunit_remove_action(test, release_ep, ep);
}

static void attach_ep(struct fixture *f, struct c4iw_ep_common *epc)
{
	epc->cm_id = f->cm_id;
	ref_cm_id(epc);
	set_cm_id_ep(f->cm_id, epc);
}

static struct c4iw_listen_ep *new_listener(struct kunit *test)
{
	struct c4iw_listen_ep *lep = new_ep(test, C4IW_EP_LISTEN, LISTEN);

	lep->stid = 17;
	lep->backlog = 128;
	attach_ep(test->priv, &lep->com);
	return lep;
}

static struct c4iw_ep *new_conn(struct kunit *test, enum c4iw_ep_state state)
{
	struct c4iw_ep *ep = new_ep(test, C4IW_EP_CONN, state);

	ep->hwtid = 900;
	ep->ord = 3;
	ep->ird = 5;
	ep->emss = 1448;
	return ep;
}

static void take_atid(struct kunit *test, struct c4iw_ep *ep)
{
	struct fixture *f = test->priv;

	ep->atid = cxgb4_alloc_atid(&f->tids, ep);
	KUNIT_ASSERT_LT(test, ep->atid, TEST_ATIDS);
	KUNIT_ASSERT_EQ(test, xa_insert_irq(&f->dev.atids, ep->atid, ep, GFP_KERNEL), 0);
}

static struct c4iw_ep *new_active(struct kunit *test)
{
	struct c4iw_ep *ep = new_conn(test, CONNECTING);

	take_atid(test, ep);
	attach_ep(test->priv, &ep->com);
	return ep;
}

/* A connect request: the cm_id points to the endpoint, but not the reverse. */
static struct c4iw_ep *new_request(struct kunit *test, enum c4iw_ep_state state)
{
	struct c4iw_ep *ep = new_conn(test, state);
	struct fixture *f = test->priv;

	f->cm_id->provider_data = ep;
	return ep;
}

static void idle_cm_id_has_no_table(struct kunit *test)
{
	struct fixture *f = test->priv;

	KUNIT_EXPECT_STREQ(test, ep_table(test), "");
	KUNIT_EXPECT_EQ(test, c4iw_fill_res_ep(f->msg, NULL), 0);
	KUNIT_EXPECT_STREQ(test, read_table(test, NLMSG_HDRLEN + NLA_HDRLEN), "");
}

static void listener_has_stid_and_backlog(struct kunit *test)
{
	struct c4iw_listen_ep *lep = new_listener(test);

	KUNIT_EXPECT_STREQ(test, ep_table(test), "state:u32=1 " LISTENER_KEYS);
	KUNIT_EXPECT_EQ(test, kref_read(&lep->com.kref), 1);
}

static void dead_listener_is_still_a_listener(struct kunit *test)
{
	new_listener(test)->com.state = DEAD;
	KUNIT_EXPECT_STREQ(test, ep_table(test), "state:u32=11 " LISTENER_KEYS);
}

static void active_side_has_atid_while_it_owns_it(struct kunit *test)
{
	static const char without_atid[] =
		"state:u32=7 flags:x64=8 history:x64=8000000 " CONN_KEYS;
	struct c4iw_ep *ep = new_active(test);
	struct c4iw_ep *other = new_conn(test, CONNECTING);
	struct fixture *f = test->priv;

	KUNIT_EXPECT_STREQ(test, ep_table(test),
			   "state:u32=2 flags:x64=0 history:x64=8000000 "
			   CONN_KEYS " atid:u32=3");

	xa_erase_irq(&f->dev.atids, ep->atid);
	cxgb4_free_atid(&f->tids, ep->atid);
	ep->com.state = FPDU_MODE;
	set_bit(CLOSE_SENT, &ep->com.flags);
	KUNIT_EXPECT_STREQ(test, ep_table(test), without_atid);

	take_atid(test, other);
	KUNIT_ASSERT_EQ(test, other->atid, ep->atid);
	KUNIT_EXPECT_STREQ(test, ep_table(test), without_atid);
}

static void passive_side_has_no_atid(struct kunit *test)
{
	int i;

	/* Let another endpoint own atid 0, which is this endpoint's unused ->atid. */
	for (i = 0; i < TEST_ATIDS; i++)
		take_atid(test, new_conn(test, CONNECTING));

	set_bit(CONNREQ_UPCALL, &new_request(test, MPA_REQ_RCVD)->com.history);
	KUNIT_EXPECT_STREQ(test, ep_table(test),
			   "state:u32=5 flags:x64=0 history:x64=4000 " CONN_KEYS);
}

static void check_every_size(struct kunit *test, struct c4iw_ep_common *epc)
{
	u8 before[NLMSG_HDRLEN + NLA_HDRLEN];
	struct fixture *f = test->priv;
	unsigned int room, needed;

	strscpy(f->saved_text, ep_table(test));
	needed = f->msg->len - sizeof(before);
	KUNIT_ASSERT_GT(test, needed, 0);

	for (room = 0; room < needed; room++) {
		start_row(test, room);
		memcpy(before, f->msg->data, sizeof(before));
		KUNIT_ASSERT_EQ_MSG(test, fill(f), -EMSGSIZE, "%u of %u bytes", room, needed);
		KUNIT_ASSERT_EQ(test, f->msg->len, sizeof(before));
		KUNIT_ASSERT_MEMEQ(test, f->msg->data, before, sizeof(before));
	}

	start_row(test, needed);
	KUNIT_EXPECT_EQ(test, fill(f), 0);
	KUNIT_EXPECT_STREQ(test, read_table(test, sizeof(before)), f->saved_text);
	KUNIT_EXPECT_EQ(test, kref_read(&epc->kref), 1);
}

static void short_buffer_is_left_alone_by_listener(struct kunit *test)
{
	check_every_size(test, &new_listener(test)->com);
}

static void short_buffer_is_left_alone_by_connection(struct kunit *test)
{
	check_every_size(test, &new_active(test)->com);
}

static void failed_connect_leaves_no_table(struct kunit *test)
{
	struct iw_cm_conn_param param = { .qpn = 77 };	/* no such QP */
	struct fixture *f = test->priv;

	KUNIT_ASSERT_EQ(test, c4iw_connect(f->cm_id, &param), -EINVAL);
	KUNIT_EXPECT_STREQ(test, ep_table(test), "");
}

/*
 * The adapter's reply to an active open that failed. A closed port takes the
 * same path with another status, but then sends the adapter a TID release.
 */
static void failed_open_leaves_no_table(struct kunit *test)
{
	struct l2t_entry l2t = { .refcnt = ATOMIC_INIT(2) };
	struct c4iw_ep *ep = new_active(test);
	struct fixture *f = test->priv;
	struct cpl_act_open_rpl *rpl;

	start_row(test, sizeof(*rpl));
	skb_trim(f->msg, 0);
	rpl = skb_put_zero(f->msg, sizeof(*rpl));
	rpl->atid_status = htonl(ep->atid << AOPEN_ATID_S | CPL_ERR_TCAM_FULL);
	ep->l2t = &l2t;

	hand_over_ep(test, ep);
	KUNIT_ASSERT_EQ(test, act_open_rpl(&f->dev, f->msg), 0);
	KUNIT_ASSERT_TRUE(test, xa_empty(&f->dev.atids));
	KUNIT_EXPECT_STREQ(test, ep_table(test), "");
}

/* The peer gave up before the answer, so the request has the last reference. */
static void reject_leaves_no_table(struct kunit *test)
{
	struct fixture *f = test->priv;

	hand_over_ep(test, new_request(test, DEAD));
	KUNIT_ASSERT_EQ(test, c4iw_reject_cr(f->cm_id, NULL, 0), -ECONNRESET);
	KUNIT_EXPECT_STREQ(test, ep_table(test), "");
}

static void failed_accept_leaves_no_table(struct kunit *test)
{
	struct iw_cm_conn_param param = {};
	struct fixture *f = test->priv;

	hand_over_ep(test, new_request(test, DEAD));
	KUNIT_ASSERT_EQ(test, c4iw_accept_cr(f->cm_id, &param), -ECONNRESET);
	KUNIT_EXPECT_STREQ(test, ep_table(test), "");
}

static void close_leaves_no_table(struct kunit *test)
{
	struct c4iw_ep *ep = new_conn(test, MORIBUND);

	attach_ep(test->priv, &ep->com);
	close_complete_upcall(ep, 0);
	kunit_release_action(test, release_ep, ep);
	KUNIT_EXPECT_STREQ(test, ep_table(test), "");
}

/* c4iw_reconnect() can free an endpoint that never let go of its cm_id. */
static void free_without_upcall_leaves_no_table(struct kunit *test)
{
	struct c4iw_ep *ep = new_conn(test, CONNECTING);
	struct fixture *f = test->priv;

	attach_ep(f, &ep->com);
	hand_over_ep(test, ep);
	c4iw_put_ep(&ep->com);
	f->cm_id->rem_ref(f->cm_id);
	KUNIT_EXPECT_STREQ(test, ep_table(test), "");
}

/* The moment between the last put and _c4iw_free_ep() */
static void dying_endpoint_is_not_revived(struct kunit *test)
{
	struct c4iw_ep *ep = new_active(test);

	refcount_set(&ep->com.kref.refcount, 0);
	KUNIT_EXPECT_STREQ(test, ep_table(test), "");
	KUNIT_EXPECT_EQ(test, kref_read(&ep->com.kref), 0);
	kref_init(&ep->com.kref);
}

static void fill_work(struct work_struct *work)
{
	struct fixture *f = container_of(work, struct fixture, work);

	f->work_ret = fill(f);
}

/*
 * Close the connection while a fill waits for the mutex. The fill must see all
 * of the change, and is left to free the endpoint.
 */
static void waiting_fill_outlives_the_close(struct kunit *test)
{
	struct c4iw_ep *ep = new_conn(test, FPDU_MODE);
	unsigned long deadline = jiffies + TEST_TIMEOUT;
	struct fixture *f = test->priv;
	unsigned int start;
	bool waiting;

	attach_ep(f, &ep->com);
	start_row(test, TEST_ROOM);
	start = f->msg->len;

	mutex_lock(&ep->com.mutex);
	INIT_WORK(&f->work, fill_work);
	schedule_work(&f->work);
	do {
		msleep(20);
		waiting = kref_read(&ep->com.kref) == 2;
	} while (!waiting && time_before(jiffies, deadline));

	if (waiting) {
		ep->ord = 0;
		ep->ird = 0;
		ep->com.state = DEAD;
		kunit_release_action(test, release_ep, ep);
	}
	mutex_unlock(&ep->com.mutex);
	flush_work(&f->work);

	KUNIT_ASSERT_TRUE(test, waiting);
	KUNIT_EXPECT_EQ(test, f->work_ret, 0);
	KUNIT_EXPECT_STREQ(test, read_table(test, start),
			   "state:u32=11 flags:x64=0 history:x64=18000000 hwtid:u32=900 ord:u32=0 ird:u32=0 emss:u32=1448");
	KUNIT_EXPECT_STREQ(test, ep_table(test), "");
}

static int reject_requests(void *data)
{
	struct fixture *f = data;
	struct c4iw_ep *ep;

	while (!kthread_should_stop()) {
		ep = alloc_ep(C4IW_EP_CONN, GFP_KERNEL);
		if (ep) {
			skb_queue_head_init(&ep->com.ep_skb_list);
			ep->com.dev = &f->dev;
			ep->com.state = DEAD;
			set_cm_id_ep(f->cm_id, &ep->com);
			cond_resched();
			c4iw_reject_cr(f->cm_id, NULL, 0);
		}
		cond_resched();
	}
	return 0;
}

static void stop_thread(void *thread)
{
	kthread_stop(thread);
}

static void fill_races_with_free(struct kunit *test)
{
	static const char whole[] =
		"state:u32=11 flags:x64=0 history:x64=0 hwtid:u32=0 ord:u32=0 ird:u32=0 emss:u32=0";
	unsigned long deadline = jiffies + TEST_TIMEOUT;
	unsigned int changes = 0;
	struct task_struct *thread;
	bool had_table = false;

	thread = kthread_run(reject_requests, test->priv, "c4iw_test");
	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, thread);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, stop_thread, thread), 0);

	while (changes < 200 && time_before(jiffies, deadline)) {
		const char *table = ep_table(test);

		if (*table)
			KUNIT_ASSERT_STREQ(test, table, whole);
		changes += had_table != !!*table;
		had_table = *table;
		cond_resched();
	}
	/* With fewer changes, the fills never raced with them, and proved nothing. */
	KUNIT_EXPECT_GT(test, changes, 2);
}

static void free_port(void *netdev)
{
	free_netdev(netdev);
}

/* An MR on an adapter with @megs of memory, whose registers are plain RAM */
static struct ib_mr *new_mr(struct kunit *test, unsigned int megs)
{
	struct adapter *adap = kunit_kzalloc(test, sizeof(*adap), GFP_KERNEL);
	struct c4iw_mr *mhp = kunit_kzalloc(test, sizeof(*mhp), GFP_KERNEL);
	void *regs = kunit_kzalloc(test, SZ_32K, GFP_KERNEL);
	struct fixture *f = test->priv;
	struct net_device *port;

	KUNIT_ASSERT_TRUE(test, adap && mhp && regs);
	port = alloc_etherdev(sizeof(struct port_info));
	KUNIT_ASSERT_NOT_NULL(test, port);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, free_port, port), 0);

	netdev2pinfo(port)->adapter = adap;
	spin_lock_init(&adap->win0_lock);
	adap->regs = (__force void __iomem *)regs;
	writel(EDRAM0_SIZE_V(megs), adap->regs + MA_EDRAM0_BAR_A);
	adap->port[0] = port;
	f->dev.rdev.lldi.ports = adap->port;
	f->dev.rdev.lldi.pdev = kunit_kzalloc(test, sizeof(struct pci_dev), GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, f->dev.rdev.lldi.pdev);

	mhp->rhp = &f->dev;
	mhp->attr.stag = TEST_STAG;
	return &mhp->ibmr;
}

static bool may_see_keys(const struct sk_buff *msg)
{
	const struct fixture *f = kunit_get_current_test()->priv;

	return f->net_admin;
}

/* Return where the driver's table will begin. */
static unsigned int start_row_for(struct kunit *test, bool net_admin)
{
	struct fixture *f = test->priv;

	start_row(test, TEST_ROOM);
	f->net_admin = net_admin;
	kunit_activate_static_stub(test, rdma_nl_may_see_keys, may_see_keys);
	return f->msg->len;
}

static const char *mr_table(struct kunit *test, struct ib_mr *mr, bool net_admin)
{
	unsigned int start = start_row_for(test, net_admin);
	struct fixture *f = test->priv;

	KUNIT_ASSERT_EQ(test, c4iw_fill_res_mr_entry(f->msg, mr), 0);
	return read_table(test, start);
}

#define MR_KEYS "state:u32=0 pdid:u32=0 perm:x32=0 ps:u32=0 len:u64=0 pbl_addr:x32=0"

static void mr_key_is_shown_along_with_rkey(struct kunit *test)
{
	KUNIT_EXPECT_STREQ(test, mr_table(test, new_mr(test, 1), true),
			   "idx:x32=12 valid:u32=0 key:x32=ab " MR_KEYS);
}

static void mr_key_is_hidden_along_with_rkey(struct kunit *test)
{
	KUNIT_EXPECT_STREQ(test, mr_table(test, new_mr(test, 1), false),
			   "valid:u32=0 " MR_KEYS);
}

static void unreadable_mr_has_no_table(struct kunit *test)
{
	KUNIT_EXPECT_STREQ(test, mr_table(test, new_mr(test, 0), true), "");
}

/* The table of a kernel CQ with a completion that names an STag */
static const char *cq_table(struct kunit *test, bool net_admin)
{
	struct c4iw_cq *chp = kunit_kzalloc(test, sizeof(*chp), GFP_KERNEL);
	struct t4_cqe cqe = { .u.rcqe = { cpu_to_be32(TEST_STAG), cpu_to_be32(7) } };
	struct fixture *f = test->priv;
	unsigned int start;

	KUNIT_ASSERT_NOT_NULL(test, chp);
	spin_lock_init(&chp->lock);
	chp->cq.queue = &cqe;
	chp->cq.size = 1;

	start = start_row_for(test, net_admin);
	KUNIT_ASSERT_EQ(test, c4iw_fill_res_cq_entry(f->msg, &chp->ibcq), 0);
	return read_table(test, start);
}

static void cqe_wrid_needs_net_admin(struct kunit *test)
{
	KUNIT_EXPECT_NOT_NULL(test, strstr(cq_table(test, true),
					   " wrid_hi:x32=12ab wrid_low:x32=7 "));
	KUNIT_EXPECT_NULL(test, strstr(cq_table(test, false), "wrid"));
	KUNIT_EXPECT_NOT_NULL(test, strstr(cq_table(test, false), " len:u32=0 bits_type_ts:"));
}

static bool wants_progress(const struct sk_buff *msg)
{
	return true;
}

/* Return the attribute @type of the row of @qhp, or -1. */
static s64 qp_progress(struct kunit *test, struct c4iw_qp *qhp, int type)
{
	unsigned int start = start_row_for(test, false);
	struct fixture *f = test->priv;
	const struct nlattr *attr;

	KUNIT_ASSERT_EQ(test, c4iw_fill_res_qp_entry(f->msg, &qhp->ibqp), 0);
	attr = nla_find((struct nlattr *)(f->msg->data + start), f->msg->len - start, type);
	return attr ? (s64)nla_get_u32(attr) : -1;
}

static void progress_is_that_of_a_kernel_qp(struct kunit *test)
{
	struct c4iw_qp *qhp = kunit_kzalloc(test, sizeof(*qhp), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, qhp);
	spin_lock_init(&qhp->lock);
	qhp->wq.sq.in_use = 3;
	qhp->wq.rq.in_use = 9;
	KUNIT_EXPECT_EQ(test, qp_progress(test, qhp, RDMA_NLDEV_ATTR_RES_QP_SQ_PENDING), -1);

	kunit_activate_static_stub(test, rdma_nl_wants_progress, wants_progress);
	KUNIT_EXPECT_EQ(test, qp_progress(test, qhp, RDMA_NLDEV_ATTR_RES_QP_SQ_PENDING), 3);
	KUNIT_EXPECT_EQ(test, qp_progress(test, qhp, RDMA_NLDEV_ATTR_RES_QP_RQ_POSTED), 9);

	qhp->srq = kunit_kzalloc(test, sizeof(*qhp->srq), GFP_KERNEL);
	KUNIT_EXPECT_EQ(test, qp_progress(test, qhp, RDMA_NLDEV_ATTR_RES_QP_RQ_POSTED), -1);

	qhp->ucontext = kunit_kzalloc(test, sizeof(*qhp->ucontext), GFP_KERNEL);
	KUNIT_EXPECT_EQ(test, qp_progress(test, qhp, RDMA_NLDEV_ATTR_RES_QP_SQ_PENDING), -1);
}

static void release_fixture(void *data)
{
	struct fixture *f = data;

	kfree_skb(f->msg);
	xa_destroy(&f->dev.atids);
	iw_destroy_cm_id(f->cm_id);
}

static int fixture_init(struct kunit *test)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);
	int i;

	if (!f)
		return -ENOMEM;
	test->priv = f;

	xa_init_flags(&f->dev.qps, XA_FLAGS_LOCK_IRQ);
	xa_init_flags(&f->dev.atids, XA_FLAGS_LOCK_IRQ);
	mutex_init(&f->dev.rdev.stats.lock);
	f->dev.rdev.lldi.tids = &f->tids;
	spin_lock_init(&f->tids.atid_lock);
	f->tids.atid_tab = f->atid_tab;
	f->tids.natids = TEST_ATIDS;
	f->tids.atids_in_use = TEST_ATIDS;
	for (i = 0; i < TEST_ATIDS; i++)
		cxgb4_free_atid(&f->tids, i);

	f->cm_id = iw_create_cm_id(&f->dev.ibdev, NULL, NULL);
	if (IS_ERR(f->cm_id))
		return PTR_ERR(f->cm_id);
	return kunit_add_action_or_reset(test, release_fixture, f);
}

static struct kunit_case c4iw_restrack_cases[] = {
	KUNIT_CASE(idle_cm_id_has_no_table),
	KUNIT_CASE(listener_has_stid_and_backlog),
	KUNIT_CASE(dead_listener_is_still_a_listener),
	KUNIT_CASE(active_side_has_atid_while_it_owns_it),
	KUNIT_CASE(passive_side_has_no_atid),
	KUNIT_CASE(short_buffer_is_left_alone_by_listener),
	KUNIT_CASE(short_buffer_is_left_alone_by_connection),
	KUNIT_CASE(failed_connect_leaves_no_table),
	KUNIT_CASE(failed_open_leaves_no_table),
	KUNIT_CASE(reject_leaves_no_table),
	KUNIT_CASE(failed_accept_leaves_no_table),
	KUNIT_CASE(close_leaves_no_table),
	KUNIT_CASE(free_without_upcall_leaves_no_table),
	KUNIT_CASE(dying_endpoint_is_not_revived),
	KUNIT_CASE(waiting_fill_outlives_the_close),
	KUNIT_CASE_SLOW(fill_races_with_free),
	KUNIT_CASE(mr_key_is_shown_along_with_rkey),
	KUNIT_CASE(mr_key_is_hidden_along_with_rkey),
	KUNIT_CASE(unreadable_mr_has_no_table),
	KUNIT_CASE(cqe_wrid_needs_net_admin),
	KUNIT_CASE(progress_is_that_of_a_kernel_qp),
	{}
};

static struct kunit_suite c4iw_restrack_suite = {
	.name = "iw_cxgb4_restrack",
	.init = fixture_init,
	.test_cases = c4iw_restrack_cases,
};

kunit_test_suite(c4iw_restrack_suite);
