// SPDX-License-Identifier: GPL-2.0
/*
 * The tables of Documentation/infiniband/resource_visibility.rst, cell by cell,
 * with each attribute that a row can have.
 */
#include "lib/restrack.h"

#include <linux/capability.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "lib/diag.h"
#include "lib/events.h"
#include "lib/namespace.h"
#include "lib/netdev.h"
#include "lib/nvmeof.h"
#include "lib/owned.h"
#include "lib/ucma.h"

#define OTHER_UID (TEST_UID + 10)
#define OTHER_GID (TEST_GID + 10)

/* Becomes this user, with one capability unless @cap is 0. */
static void become(uid_t uid, gid_t gid, int cap)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[_LINUX_CAPABILITY_U32S_3] = {};

	if (cap) {
		data[CAP_TO_INDEX(cap)].permitted = CAP_TO_MASK(cap);
		data[CAP_TO_INDEX(cap)].effective = CAP_TO_MASK(cap);
	}
	must(!prctl(PR_SET_KEEPCAPS, 1));
	become_user(uid, gid);
	must(!syscall(__NR_capset, &header, data));
}

static void mount_proc(const char *options)
{
	must(!unshare(CLONE_NEWNS));
	must(!mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL));
	must(!mount("proc", "/proc", "proc", 0, options));
}

/* Returns in pid 1 of a new namespace. The caller stays behind to wait for it. */
static void enter_pid_namespace(void)
{
	struct child child;

	if (child_clone(&child, CLONE_NEWPID, 0)) {
		mount_proc(NULL);
		return;
	}
	child_join(&child);
	_exit(0);
}

struct reader {
	uid_t uid;
	int cap;
	bool userns, pidns, netns, hidepid;
};

static void become_reader(const struct reader *reader)
{
	if (reader->pidns)
		enter_pid_namespace();
	if (reader->netns)
		must(!unshare(CLONE_NEWNET));
	if (reader->hidepid)
		mount_proc("hidepid=2");
	if (reader->uid)
		become(reader->uid, reader->uid == TEST_UID ? TEST_GID : OTHER_GID, reader->cap);
	if (reader->userns)
		enter_user_namespace();
}

/* The columns of the first table. */
enum { ROWS, CM_IDS, PID, DETAILS, KEYS, NAME, HOLDERS, PEER, IOVA, COLUMNS };

static const char * const column_names[COLUMNS] = {
	"Rows", "cm_ids", "Pid", "Details", "Keys", "Name", "Holders", "Peer", "Iova",
};

/* For each column, how many of the things in it were seen, and how many not. */
struct sight {
	unsigned int count[COLUMNS][2];
};

struct subject {
	struct child process;
	struct owned owned;
	/* The ids of a connection that was rejected, and of a QP with an SRQ */
	struct {
		uint32_t qpn, idn, srq_qpn;
		/* A QP whose send is never acknowledged */
		uint32_t stuck_qpn;
		/* The contexts that were refused an address handle, and a size */
		uint32_t ah_ctxn, size_ctxn;
	} trouble;
	int ah_fd, size_fd;
	bool exited;
};

static void look_at_row(struct sight *sight, const struct res_row *row, enum res_table table,
			const struct subject *subject)
{
	bool hidden_pid = row_num(row, ATTR(RES_OWNER)) == RDMA_NL_RES_OWNER_FOREIGN;

	if (subject->exited) {
		must(row_num(row, ATTR(RES_OWNER)) == RDMA_NL_RES_OWNER_EXITED);
		must(!row_has(row, ATTR(RES_PID)));
		sight->count[DETAILS][row_has(row, ATTR(RES_CREATOR_PID))]++;
		sight->count[DETAILS][row_has(row, ATTR(RES_CREATOR_COMM))]++;
	} else {
		must(row_has(row, ATTR(RES_OWNER)));
		must(row_num(row, ATTR(RES_PID)) == (hidden_pid ? ABSENT : subject->process.pid));
		must(!row_has(row, ATTR(RES_CREATOR_COMM)));
		sight->count[PID][!hidden_pid]++;
	}
	if (table == RES_CTX || table == RES_CM_ID) {
		sight->count[DETAILS][row_has(row, ATTR(RES_UID))]++;
		sight->count[DETAILS][row_has(row, ATTR(RES_CGROUP_ID))]++;
	}
	if (table == RES_MR) {
		sight->count[KEYS][row_has(row, ATTR(RES_RKEY))]++;
		sight->count[KEYS][row_has(row, ATTR(RES_LKEY))]++;
	}
}

static void look_at_tables(struct sight *sight, const struct softdev *dev,
			   const struct subject *subject)
{
	for (int table = 0; table < RES_OBJECT_TABLES; table++) {
		uint32_t id = subject->owned.id[table];
		const struct res_row *views[] = {
			res_row(dev, table, id),
			res_lookup(dev, table, id)->rows,
			res_row(table == RES_CM_ID ? NULL : dev, table, id),
		};

		for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
			sight->count[table == RES_CM_ID ? CM_IDS : ROWS][!!views[i]]++;
			if (views[i])
				look_at_row(sight, views[i], table, subject);
		}
		must(res_summary(dev, table) == (int64_t)res_count(dev, table));
	}
	sight->count[KEYS][res_dump(dev, RES_MR_RAW)->err != EPERM]++;
	sight->count[KEYS][row_has(res_dump(dev, RES_QP, .args = { { ATTR(RES_COOKIE), 8 } })->rows,
				   ATTR(RES_COOKIE))]++;
}

static void look_at(struct sight *sight, int column, const struct res_row *row,
		    const uint16_t *types)
{
	for (; *types; types++)
		sight->count[column][row && row_has(row, *types)]++;
}

#define LOOK_AT(column, row, ...) look_at(sight, column, row, (uint16_t[]){ __VA_ARGS__, 0 })

static const struct res_row *asked_why(const struct softdev *dev, enum res_table table, uint32_t id)
{
	return res_find(res_dump(dev, table, .args = { DIAG }), id);
}

static void look_at_diag(struct sight *sight, const struct softdev *dev,
			 const struct subject *subject)
{
	const struct res_row *ctx = diag_row(dev, RES_CTX, subject->owned.id[RES_CTX]);
	const struct res_row *mr = diag_row(dev, RES_MR, subject->owned.id[RES_MR]);
	const struct res_row *qp = diag_row(dev, RES_QP, subject->trouble.qpn);

	LOOK_AT(PEER, qp, ATTR(RES_SRC_ADDR), ATTR(RES_DST_ADDR));
	sight->count[PEER][!row_has(qp, ATTR(RES_WITHHELD))]++;
	LOOK_AT(IOVA, mr, ATTR(RES_IOVA));
	sight->count[IOVA][!row_has(mr, ATTR(RES_WITHHELD))]++;

	LOOK_AT(ROWS, qp, ATTR(RES_QP_LAST_STATE), ATTR(RES_AGE), ATTR(RES_QP_CAUSE),
		ATTR(RES_QP_SEND_CQN), ATTR(RES_QP_RECV_CQN), ATTR(RES_CM_IDN));
	if (dev->type == SOFTDEV_RXE) {
		LOOK_AT(PEER, qp, ATTR(RES_QP_SGID_INDEX));
		LOOK_AT(ROWS, qp, ATTR(RES_QP_SL), ATTR(RES_QP_TCLASS),
			ATTR(RES_QP_FLOW_LABEL), ATTR(RES_QP_MTU), ATTR(RES_QP_TIMEOUT),
			ATTR(RES_QP_RETRY_CNT), ATTR(RES_QP_RNR_RETRY), ATTR(RES_QP_MIN_RNR_TIMER));
	}
	LOOK_AT(ROWS, diag_row(dev, RES_QP, subject->trouble.srq_qpn), ATTR(RES_SRQN));
	LOOK_AT(ROWS, mr, ATTR(RES_MR_KIND), ATTR(RES_MR_ACCESS));
	LOOK_AT(ROWS, ctx, ATTR(RES_MR_PINNED), ATTR(RES_MR_PINNED_PEAK), ATTR(RES_FAILURES),
		ATTR(RES_FAILED_TYPE), ATTR(RES_FAILED_ERRNO), ATTR(RES_FAILED_CAUSE),
		ATTR(RES_FAILED_BYTES), ATTR(RES_FAILED_LIMIT));
	if (subject->exited) {
		LOOK_AT(DETAILS, ctx,
			dev->type == SOFTDEV_RXE ? ATTR(RES_EXIT_SIGNAL) : ATTR(RES_EXIT_CODE));
		LOOK_AT(DETAILS, ctx, ATTR(RES_CREATOR_SID), ATTR(RES_CGROUP_PATH));
		LOOK_AT(ROWS, ctx, ATTR(RES_HEIR_PID));
		sight->count[DETAILS][!row_has(ctx, ATTR(RES_WITHHELD))]++;
	}
	sight->count[ROWS][row_count(ctx, "ah") != ABSENT]++;
	sight->count[ROWS][row_count(ctx, "mw") != ABSENT]++;

	LOOK_AT(CM_IDS, asked_why(dev, RES_CM_ID, subject->trouble.idn), ATTR(RES_CM_PHASE),
		ATTR(RES_CM_REASON), ATTR(RES_QP_LAST_STATE), ATTR(RES_CTXN), ATTR(RES_DIAG),
		ATTR(RES_CM_LINK_TYPE), ATTR(RES_CM_EVENT), ATTR(RES_CM_STATUS));
	LOOK_AT(CM_IDS, asked_why(dev, RES_CM_ID, subject->owned.id[RES_CM_ID]),
		ATTR(RES_CM_ACCEPTED), ATTR(RES_CM_REJECTED), ATTR(RES_CM_DROPPED),
		ATTR(RES_CM_ROLE), ATTR(RES_CM_BACKLOG), ATTR(RES_CM_PENDING));
}

static void look_at_refusals(struct sight *sight, const struct softdev *dev,
			     const struct subject *subject)
{
	const struct res_row *rows[] = {
		diag_row(dev, RES_QP, subject->trouble.srq_qpn),
		diag_row(dev, RES_CTX, subject->trouble.ah_ctxn),
	};

	LOOK_AT(ROWS, rows[0], ATTR(RES_FAILED_STATE));
	LOOK_AT(ROWS, diag_row(dev, RES_CTX, subject->trouble.size_ctxn), ATTR(RES_FAILED_FIELD),
		ATTR(RES_FAILED_ASKED));
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		LOOK_AT(ROWS, rows[i], ATTR(RES_FAILURES), ATTR(RES_FAILED_ERRNO),
			ATTR(RES_FAILED_CAUSE), ATTR(RES_LAST_ATTR));
		LOOK_AT(PEER, rows[i], ATTR(RES_FAILED_DST_ADDR), ATTR(RES_FAILED_SGID_INDEX));
	}
	sight->count[PEER][!row_has(rows[0], ATTR(RES_WITHHELD))]++;
	if (!subject->exited)
		sight->count[PEER][!row_has(rows[1], ATTR(RES_WITHHELD))]++;

	LOOK_AT(CM_IDS, asked_why(dev, RES_CM_ID, subject->trouble.idn), ATTR(RES_FAILURES),
		ATTR(RES_FAILED_CALL), ATTR(RES_FAILED_REASON), ATTR(RES_FAILED_SRC_ADDR),
		ATTR(RES_FAILED_DST_ADDR));
}

static const struct res_row *with_progress(const struct softdev *dev, enum res_table table,
					   uint32_t id)
{
	return res_find(res_dump(dev, table, .args = { PROGRESS }), id);
}

static void look_at_progress(struct sight *sight, const struct softdev *dev,
			     const struct subject *subject)
{
	const uint32_t *id = subject->owned.id;

	LOOK_AT(PEER, with_progress(dev, RES_CQ, id[RES_CQ]), ATTR(RES_CQ_PENDING));
	LOOK_AT(PEER, with_progress(dev, RES_SRQ, id[RES_SRQ]), ATTR(RES_SRQ_POSTED));
	LOOK_AT(PEER, with_progress(dev, RES_QP, subject->trouble.stuck_qpn), ATTR(RES_PROGRESS),
		ATTR(RES_QP_SQ_PENDING), ATTR(RES_QP_RQ_POSTED), ATTR(RES_QP_RETRANSMITS),
		ATTR(RES_QP_RNR_NAKS), ATTR(RES_QP_TX_BYTES), ATTR(RES_QP_RX_BYTES),
		ATTR(RES_QP_IDLE), ATTR(RES_QP_WAITING));
}

static bool can_read_fds(pid_t pid)
{
	return read_file(format("/proc/%d/fdinfo/1", pid));
}

/* Has a modify, an address handle, a size and a call of the CM refused. */
static void be_refused(struct subject *subject, const struct softdev *dev, struct ibv_qp *qp,
		       struct rdma_cm_id *id)
{
	struct ibv_qp_attr attr = qp_path(qp->context, dev->ipv4, 1);
	struct ibv_context *ctx = new_context(dev);

	subject->trouble.ah_ctxn = res_newest(dev, RES_CTX);
	attr.qp_state = IBV_QPS_RTR;
	attr.ah_attr.port_num = 2;
	must(ibv_modify_qp(qp, &attr, RTR_MASK) && create_ah(new_pd(ctx), &attr.ah_attr));
	must(rdma_listen(id, 1));
	subject->ah_fd = ctx->cmd_fd;

	ctx = new_context(dev);
	subject->trouble.size_ctxn = res_newest(dev, RES_CTX);
	must(!ibv_create_cq(ctx, 1 << 30, NULL, NULL, 0));
	subject->size_fd = ctx->cmd_fd;
}

static void get_stuck(struct subject *subject, const struct softdev *dev)
{
	struct ibv_qp *qp = new_qp(subject->owned.objs.pd, subject->owned.objs.cq, NULL);
	struct ibv_qp_attr attr = qp_path(qp->context, dev->ipv4, 0xabcde);
	struct ibv_send_wr *bad, wr = { .opcode = IBV_WR_SEND };

	attr.timeout = 0;
	qp_connect(qp, attr);
	must(!ibv_post_send(qp, &wr, &bad));
	must(eventually(row_has(with_progress(dev, RES_QP, qp->qp_num), ATTR(RES_QP_WAITING))));
	subject->trouble.stuck_qpn = qp->qp_num;
}

/* Makes what it takes for every attribute of RES_DIAG to have a value. */
static void have_trouble(struct subject *subject, const struct softdev *dev)
{
	struct objects *objs = &subject->owned.objs;
	struct rdma_cm_id *listener = subject->owned.cm_id, *client;
	struct ibv_qp *qp;

	must(!rdma_listen(listener, 1));
	client = cm_new_id(listener->channel);
	cm_resolve(client, NULL, dev->ipv4, cm_port(listener));
	cm_create_qp(client);
	qp = client->qp;
	if (dev->type == SOFTDEV_RXE) {
		qp_move(qp, IBV_QPS_RESET);
		qp_connect(qp, qp_path(qp->context, dev->ipv4, 1));
	}
	must(!rdma_connect(client, &(struct rdma_conn_param){}));
	must(!rdma_destroy_id(cm_expect(listener->channel, RDMA_CM_EVENT_CONNECT_REQUEST)));
	cm_expect(listener->channel, RDMA_CM_EVENT_REJECTED);

	subject->trouble.qpn = qp->qp_num;
	subject->trouble.idn = row_num(cm_row(dev, client), ATTR(RES_CM_IDN));
	qp = new_qp(objs->pd, objs->cq, objs->srq);
	subject->trouble.srq_qpn = qp->qp_num;
	if (dev->type == SOFTDEV_RXE)
		be_refused(subject, dev, qp, client);
	if (dev->type == SOFTDEV_RXE)
		get_stuck(subject, dev);
	must(!setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){}));
	must(!ibv_reg_mr(objs->pd, subject, 1, 0));
}

static void spawn(struct subject *subject, const struct softdev *dev)
{
	if (child_fork(&subject->process)) {
		become_user(TEST_UID, TEST_GID);
		owned_create(&subject->owned, dev);
		have_trouble(subject, dev);
		owned_send(&subject->process, &subject->owned);
		child_send(&subject->process, &subject->trouble, sizeof(subject->trouble));
		child_send_fd(&subject->process, subject->owned.cm_id->verbs->cmd_fd);
		child_send_fd(&subject->process, subject->ah_fd);
		child_send_fd(&subject->process, subject->size_fd);
		if (subject->exited && dev->type == SOFTDEV_SIW)
			_exit(0);
		child_park();
	}
	owned_recv(&subject->process, &subject->owned);
	child_recv(&subject->process, &subject->trouble, sizeof(subject->trouble));
	context_use(subject->owned.uverbs_fd);
	for (int files = 0; files < 3; files++)
		child_recv_fd(&subject->process);
	if (subject->exited && dev->type == SOFTDEV_SIW)
		child_join(&subject->process);
	else if (subject->exited)
		child_kill(&subject->process);
}

FIXTURE(reader) {};
FIXTURE_VARIANT(reader) { const char *sees; struct reader reader; };
FIXTURE_SETUP(reader) { test_begin(SOFTDEV_RXE, false); }
FIXTURE_TEARDOWN(reader) {}

FIXTURE_VARIANT_ADD(reader, root) { "yyyyyyyyy" };
FIXTURE_VARIANT_ADD(reader, same_user) { "yyyy-yyyy", { .uid = TEST_UID } };
FIXTURE_VARIANT_ADD(reader, other_user) { "yyy--y---", { .uid = OTHER_UID } };
FIXTURE_VARIANT_ADD(reader, net_admin) {
	"yyy-yy-y-", { .uid = OTHER_UID, .cap = CAP_NET_ADMIN }
};

FIXTURE_VARIANT_ADD(reader, sys_ptrace) {
	"yyyy-yyyy", { .uid = OTHER_UID, .cap = CAP_SYS_PTRACE }
};

FIXTURE_VARIANT_ADD(reader, same_user_hidepid) {
	"yyyy-yyyy", { .uid = TEST_UID, .hidepid = true }
};

FIXTURE_VARIANT_ADD(reader, other_user_hidepid) {
	"yyy------", { .uid = OTHER_UID, .hidepid = true }
};

FIXTURE_VARIANT_ADD(reader, user_namespace) { "yyy--y---", { .uid = TEST_UID, .userns = true } };
FIXTURE_VARIANT_ADD(reader, root_pid_namespace) { "yy--y--y-", { .pidns = true } };
FIXTURE_VARIANT_ADD(reader, root_net_namespace) { "yyyyyyyyy", { .netns = true } };
FIXTURE_VARIANT_ADD(reader, same_user_net_namespace) {
	"y-yy-yyyy", { .uid = TEST_UID, .netns = true }
};

FIXTURE_VARIANT_ADD(reader, container) {
	"y--------", { .uid = TEST_UID, .userns = true, .pidns = true, .netns = true }
};

TEST_F(reader, sees_what_is_documented)
{
	struct subject subjects[SOFTDEV_TYPES][2] = {};
	struct sight sight = {};
	struct child child;

	for (int type = 0; type < SOFTDEV_TYPES; type++) {
		subjects[type][1].exited = true;
		spawn(&subjects[type][0], test_device(type));
		spawn(&subjects[type][1], test_device(type));
	}
	if (child_fork(&child)) {
		pid_t pid = subjects[0][0].process.pid;

		become_reader(&variant->reader);
		for (int type = 0; type < SOFTDEV_TYPES; type++) {
			look_at_tables(&sight, test_device(type), &subjects[type][0]);
			look_at_tables(&sight, test_device(type), &subjects[type][1]);
			look_at_diag(&sight, test_device(type), &subjects[type][0]);
			look_at_diag(&sight, test_device(type), &subjects[type][1]);
		}
		look_at_refusals(&sight, test_device(SOFTDEV_RXE), &subjects[SOFTDEV_RXE][0]);
		look_at_refusals(&sight, test_device(SOFTDEV_RXE), &subjects[SOFTDEV_RXE][1]);
		look_at_progress(&sight, test_device(SOFTDEV_RXE), &subjects[SOFTDEV_RXE][0]);
		look_at_progress(&sight, test_device(SOFTDEV_RXE), &subjects[SOFTDEV_RXE][1]);
		sight.count[NAME][!!read_file(format("/proc/%d/comm", pid))]++;
		sight.count[HOLDERS][can_read_fds(pid)]++;
		child_send(&child, &sight, sizeof(sight));
		_exit(0);
	}
	child_recv(&child, &sight, sizeof(sight));

	for (int column = 0; column < COLUMNS; column++) {
		bool sees = variant->sees[column] == 'y';

		EXPECT_TRUE(sight.count[column][sees] && !sight.count[column][!sees])
			TH_LOG("%s: %u seen, %u not", column_names[column], sight.count[column][1],
			       sight.count[column][0]);
	}
}

/* The second table: an ordinary user reads the context of an unusual owner. */
FIXTURE(owner) {};
FIXTURE_VARIANT(owner) {
	bool details;
	uid_t uid;
	gid_t gid;
	int cap;
	bool undumpable, userns, pidns;
};

FIXTURE_SETUP(owner) { test_begin(SOFTDEV_RXE, false); }
FIXTURE_TEARDOWN(owner) {}

FIXTURE_VARIANT_ADD(owner, root) { false };
FIXTURE_VARIANT_ADD(owner, other_group) { false, TEST_UID, OTHER_GID };
FIXTURE_VARIANT_ADD(owner, more_capable) { false, TEST_UID, TEST_GID, CAP_NET_RAW };
FIXTURE_VARIANT_ADD(owner, undumpable) { false, TEST_UID, TEST_GID, .undumpable = true };
FIXTURE_VARIANT_ADD(owner, own_user_namespace) { true, TEST_UID, TEST_GID, .userns = true };
FIXTURE_VARIANT_ADD(owner, other_user_namespace) { false, OTHER_UID, OTHER_GID, .userns = true };
FIXTURE_VARIANT_ADD(owner, inner_pid_namespace) { true, TEST_UID, TEST_GID, .pidns = true };

TEST_F(owner, gives_details_only_to_who_could_read_proc)
{
	const struct softdev *dev = test_device(SOFTDEV_RXE);
	struct child owner, reader;
	const struct res_row *row;
	uint32_t ctxn;

	if (child_clone(&owner, variant->pidns ? CLONE_NEWPID : 0, 0)) {
		struct objects objs;

		if (variant->uid)
			become(variant->uid, variant->gid, variant->cap);
		if (variant->userns)
			enter_user_namespace();
		must(!prctl(PR_SET_DUMPABLE, !variant->undumpable));
		objects_create(&objs, dev);
		qp_connect(objs.qp, qp_path(objs.ctx, dev->ipv4, 1));
		child_send_fd(&owner, objs.ctx->cmd_fd);
		child_park();
	}
	child_recv_fd(&owner);
	ctxn = res_newest(dev, RES_CTX);

	if (child_fork(&reader)) {
		become_user(TEST_UID, TEST_GID);
		row = res_row(dev, RES_CTX, ctxn);
		must(can_read_fds(owner.pid) == variant->details);
		must(row_num(row, ATTR(RES_PID)) == owner.pid);
		must(row_num(row, ATTR(RES_UID)) == (variant->details ? TEST_UID : ABSENT));
		must(row_has(row, ATTR(RES_CGROUP_ID)) == variant->details);
		row = res_dump(dev, RES_QP, .args = { BY_CTXN(ctxn), DIAG })->rows;
		must(row_has(row, ATTR(RES_DST_ADDR)) == variant->details);
		row = diag_row(dev, RES_MR, res_newest(dev, RES_MR));
		must(row_has(row, ATTR(RES_IOVA)) == variant->details);
		_exit(0);
	}
	child_join(&reader);

	child_kill(&owner);
	become_user(TEST_UID, TEST_GID);
	row = res_row(dev, RES_CTX, ctxn);
	EXPECT_EQ(RDMA_NL_RES_OWNER_EXITED, row_num(row, ATTR(RES_OWNER)));
	EXPECT_EQ(variant->details ? owner.pid : ABSENT, row_num(row, ATTR(RES_CREATOR_PID)));
	EXPECT_EQ(variant->details, row_has(row, ATTR(RES_CREATOR_COMM)));
	EXPECT_EQ(variant->details, row_has(row, ATTR(RES_UID)));
}

static const struct res_row *own_context(const struct softdev *dev)
{
	new_context(dev);
	return res_row(dev, RES_CTX, res_newest(dev, RES_CTX));
}

TEST_F(once, uid_is_given_in_the_readers_user_namespace)
{
	const struct res_row *row;

	become_user(TEST_UID, TEST_GID);
	enter_user_namespace();
	EXPECT_EQ(0, row_num(own_context(self->dev), ATTR(RES_UID)));

	/* A namespace that maps nobody. */
	ASSERT_EQ(0, unshare(CLONE_NEWUSER));
	row = own_context(self->dev);
	EXPECT_FALSE(row_has(row, ATTR(RES_UID)));
	EXPECT_TRUE(row_has(row, ATTR(RES_CGROUP_ID)));
}

/* Each read() fills the next part of a dump, with the rights of whoever calls it. */
TEST_F(once, root_reading_a_users_socket_adds_nothing)
{
	const int ids = 200;
	struct child owners[2];
	struct res_reply *reply;
	int own = 0;

	for (int foreign = 0; foreign < 2; foreign++) {
		if (child_fork(&owners[foreign])) {
			int fd = ucma_open();
			uint32_t handle;

			must(!foreign || !unshare(CLONE_NEWNET));
			for (int i = 0; i < ids; i++)
				must(!ucma_create(fd, &handle));
			child_post(&owners[foreign]);
			child_park();
		}
		child_await(&owners[foreign]);
	}

	ASSERT_EQ(0, seteuid(TEST_UID));
	reply = res_start(RES_QUERY(NULL, RES_CM_ID, .read_size = RES_MIN_READ));
	ASSERT_EQ(0, seteuid(0));
	res_finish(reply);
	ASSERT_LT(2, reply->reads);

	for (size_t i = 0; i < reply->count; i++) {
		const struct res_row *row = &reply->rows[i];

		ASSERT_FALSE(row_has(row, ATTR(RES_NETNS_INO)));
		if (row_num(row, ATTR(RES_PID)) != owners[0].pid)
			continue;
		ASSERT_FALSE(row_has(row, ATTR(RES_UID)));
		own++;
	}
	EXPECT_EQ(ids, own);
}

/* Whether we are told our own uid on a socket that was opened with @euid */
static bool own_details_reach(const struct softdev *dev, uint32_t ctxn, uid_t euid)
{
	const struct res_query *query = RES_QUERY(dev, RES_CTX, .lookup = true, .id = ctxn);
	uint32_t buf[RES_MAX_READ / sizeof(uint32_t)];
	struct nlmsghdr *nlh = res_request(buf, query);
	struct mnl_socket *sock;

	must(!seteuid(euid));
	sock = res_socket();
	must(!seteuid(0));
	must(mnl_socket_sendto(sock, nlh, nlh->nlmsg_len) > 0);
	must(mnl_socket_recvfrom(sock, buf, sizeof(buf)) > 0 && nlh->nlmsg_type != NLMSG_ERROR);
	return row_has(&(struct res_row){ mnl_nlmsg_get_payload(nlh),
					  mnl_nlmsg_get_payload_len(nlh) }, ATTR(RES_UID));
}

TEST_F(once, root_puts_none_of_its_own_details_in_a_users_socket)
{
	uint32_t ctxn = row_num(own_context(self->dev), ATTR(RES_CTXN));

	EXPECT_FALSE(own_details_reach(self->dev, ctxn, TEST_UID));
	EXPECT_TRUE(own_details_reach(self->dev, ctxn, 0));
}

TEST_F(once, other_user_sees_the_fault_of_a_path_and_the_events_of_a_port)
{
	const struct res_row *row;
	struct listener listener;
	struct ibv_qp_attr attr;
	struct objects objs;
	struct child reader;
	struct softdev dev;

	ASSERT_EQ(0, softdev_add(&dev, SOFTDEV_RXE, NULL));
	objects_create(&objs, &dev);
	attr = qp_path(objs.ctx, dev.ipv4, 1);
	attr.path_mtu = IBV_MTU_4096;
	qp_connect(objs.qp, attr);

	if (child_fork(&reader)) {
		become(OTHER_UID, OTHER_GID, 0);
		row = diag_row(&dev, RES_QP, objs.qp->qp_num);
		must(row_has(row, ATTR(RES_QP_PATH_FAULT)) && row_has(row, ATTR(RES_QP_PORT_MTU)));

		listener_open(&listener);
		must(!listener_ask(&listener, LINKS));
		child_post(&reader);
		must(eventually((listener_read(&listener),
				 event_count(&listener, RES_PORT, EVENT(CHANGE),
					     ATTR(RES_LINK_CHANGE),
					     RDMA_NL_LINK_CHANGE_GID_REMOVED))));
		row = &listener.events[listener.count - 1].row;
		must(row_has(row, ATTR(RES_EVENT)) && row_has(row, ATTR(RES_EVENT_TIME)));
		must(row_has(row, ATTR(RES_GID_INDEX)) && row_has(row, ATTR(RES_GID_TYPE)));
		_exit(0);
	}
	child_await(&reader);
	netdev_set_address(&dev, dev.ipv4, false);
	child_join(&reader);
}

TEST_F(once, other_user_sees_how_a_connection_has_ended)
{
	static const uint8_t bad_request[32] = { 7 };
	struct rdma_conn_param param = { bad_request, sizeof(bad_request) };
	const struct res_row *row;
	struct listener listener;
	struct rdma_cm_id *id;
	struct child reader;
	struct cm_pair pair;

	if (!nvmeof_available())
		SKIP(return, "no NVMe over RDMA");
	cm_pair_establish(&pair, self->dev);
	ASSERT_EQ(0, rdma_disconnect(pair.client));
	cm_expect(pair.server->channel, RDMA_CM_EVENT_DISCONNECTED);
	id = cm_new_id(NULL);
	cm_resolve(id, NULL, self->dev->ipv4, nvmeof_listen(self->dev->ipv4));
	cm_create_qp(id);

	if (child_fork(&reader)) {
		become(OTHER_UID, OTHER_GID, 0);
		row = diag_cm_row(self->dev, pair.server);
		must(row_has(row, ATTR(RES_CM_CLOSED_BY)) && row_has(row, ATTR(RES_CM_LISTENER)));
		_exit(0);
	}
	child_join(&reader);

	/* The target's cm_id goes at once, so this takes a reader of the kernel's events */
	if (child_fork(&reader)) {
		become(OTHER_UID, OTHER_GID, CAP_NET_ADMIN);
		listener_start(&listener);
		child_post(&reader);
		must(eventually((listener_read(&listener),
				 row = event_row(&listener, RES_CM_ID, ABSENT, EVENT(DEL)))));
		must(row_has(row, ATTR(RES_CM_REJECT_DATA)));
		_exit(0);
	}
	child_await(&reader);
	ASSERT_EQ(0, rdma_connect(id, &param));
	child_join(&reader);
}
