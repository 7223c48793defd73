// SPDX-License-Identifier: GPL-2.0
/*
 * workload STEP...: make RDMA objects for the scene and the tests of the rdma
 * tool, and keep them in the background. Once all are in place, print the pid
 * of the process that began and the pid of the one that stays. steps[] lists
 * the steps.
 */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <linux/sched.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <infiniband/ib.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>

#include "lib/cm.h"
#include "lib/objects.h"

#define READY_FD 100

static struct ibv_context *ctx;
static struct rdma_cm_id *listener;

static void set_name(char **args)
{
	must(!prctl(PR_SET_NAME, args[0]));
}

static void open_device(char **args)
{
	struct softdev dev = {};

	snprintf(dev.name, sizeof(dev.name), "%s", args[0]);
	ctx = new_context(&dev);
}

static struct ibv_qp_init_attr qp_attr(struct ibv_context *verbs)
{
	struct ibv_cq *cq = new_cq(verbs);

	return (struct ibv_qp_init_attr){
		.send_cq = cq,
		.recv_cq = cq,
		.cap = { 1, 1, 1, 1 },
		.qp_type = IBV_QPT_RC,
	};
}

/* One PD, CQ and SRQ, an MR of 4096 bytes, a QP in INIT, then one in RESET */
static void make_objects(char **args)
{
	struct ibv_cq *cq = new_cq(ctx);
	struct ibv_pd *pd = new_pd(ctx);
	struct ibv_srq *srq;

	must(ibv_reg_mr(pd, malloc(4096), 4096, IBV_ACCESS_LOCAL_WRITE));
	srq = new_srq(pd);
	qp_to_init(new_qp(pd, cq, srq));
	new_qp(pd, cq, srq);
}

/* Those that have shorter rows: an SRQ with no QP, and a UD QP */
static void make_odd_objects(char **args)
{
	struct ibv_qp_init_attr attr = qp_attr(ctx);
	struct ibv_pd *pd = ibv_alloc_pd(ctx);

	attr.qp_type = IBV_QPT_UD;
	must(pd && ibv_create_qp(pd, &attr));
	new_srq(pd);
}

/* One PD, CQ and QP, and an MR of that many bytes */
static void make_buffer(char **args)
{
	struct ibv_pd *pd = new_pd(ctx);
	size_t bytes = atoi(args[0]);

	new_qp(pd, new_cq(ctx), NULL);
	must(ibv_reg_mr(pd, malloc(bytes), bytes, IBV_ACCESS_LOCAL_WRITE));
}

static void make_pds(char **args)
{
	for (int i = atoi(args[0]); i > 0; i--)
		new_pd(ctx);
}

static void churn_pds(char **args)
{
	for (int i = atoi(args[0]); i > 0; i--)
		must(!ibv_dealloc_pd(new_pd(ctx)));
}

/* The same, at no more than 1,000 events a second */
static void churn_slowly(char **args)
{
	for (int i = atoi(args[0]); i > 0; i--) {
		churn_pds((char *[]){ "1" });
		usleep(2000);
	}
}

/* Two SRQs that take turns, so that neither has adjacent QPs */
static void make_srq_qps(char **args)
{
	struct ibv_cq *cq = new_cq(ctx);
	struct ibv_pd *pd = new_pd(ctx);
	struct ibv_srq *srqs[2];

	srqs[0] = new_srq(pd);
	srqs[1] = new_srq(pd);
	for (int i = 0; i < 2 * atoi(args[0]); i++)
		new_qp(pd, cq, srqs[i % 2]);
}

/* The index of the GID of the device's address in the same /24 as @peer */
static int gid_beside(const union ibv_gid *peer)
{
	union ibv_gid gid;
	int i = 0;

	do {
		must(!ibv_query_gid(ctx, 1, i++, &gid));
	} while (memcmp(&gid, peer, sizeof(gid) - 1));
	return i - 1;
}

static struct ibv_ah_attr path_to(const char *ip)
{
	struct ibv_ah_attr path = { .is_global = 1, .port_num = 1, .grh.hop_limit = 1 };
	union ibv_gid *peer = &path.grh.dgid;

	memset(peer->raw + 10, 0xff, 2);
	must(inet_pton(AF_INET, ip, peer->raw + 12) == 1);
	path.grh.sgid_index = gid_beside(peer);
	return path;
}

/* Creates address handles until the device refuses one. */
static void fill_ahs(char **args)
{
	struct ibv_ah_attr path = path_to(args[0]);
	struct ibv_pd *pd = new_pd(ctx);

	while (ibv_create_ah(pd, &path))
		;
}

/* Takes @qp to RTS, towards the QP @qpn at @ip. Returns false if a modify is refused. */
static bool connect_qp(struct ibv_qp *qp, const char *ip, uint32_t qpn, uint8_t retries)
{
	struct ibv_qp_attr attr = {
		.path_mtu = IBV_MTU_1024, .dest_qp_num = qpn, .port_num = 1,
		.timeout = retries < 7 ? 8 : 14, .retry_cnt = retries, .rnr_retry = 7,
		.min_rnr_timer = 26, .ah_attr = path_to(ip),
	};
	static const int masks[] = {
		[IBV_QPS_INIT] = IBV_QP_PORT | IBV_QP_PKEY_INDEX | IBV_QP_ACCESS_FLAGS,
		[IBV_QPS_RTR] = IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
				IBV_QP_MIN_RNR_TIMER | IBV_QP_MAX_DEST_RD_ATOMIC,
		[IBV_QPS_RTS] = IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT |
				IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC,
	};

	must(qp);
	while (++attr.qp_state <= IBV_QPS_RTS)
		if (ibv_modify_qp(qp, &attr, IBV_QP_STATE | masks[attr.qp_state]))
			return false;
	return true;
}

static struct ibv_qp *make_qp(void)
{
	struct ibv_qp_init_attr init = qp_attr(ctx);

	return ibv_create_qp(ibv_alloc_pd(ctx), &init);
}

static void send_nothing(struct ibv_qp *qp)
{
	struct ibv_send_wr *bad, wr = { .opcode = IBV_WR_SEND };

	must(!ibv_post_send(qp, &wr, &bad));
}

/* Without the CM, a QP sends to a peer that never answers, until it runs out of retries. */
static void run_out_of_retries(struct ibv_qp *qp, const char *ip)
{
	struct ibv_wc wc;

	must(connect_qp(qp, ip, 99, 3));
	send_nothing(qp);
	while (!ibv_poll_cq(qp->send_cq, 1, &wc))
		usleep(1000);
	must(wc.status == IBV_WC_RETRY_EXC_ERR);
}

static void lose_peer(char **args)
{
	run_out_of_retries(make_qp(), args[0]);
}

static void lose_peer_twice(char **args)
{
	struct ibv_qp *qp = make_qp();

	run_out_of_retries(qp, args[0]);
	must(!ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_RESET }, IBV_QP_STATE));
	run_out_of_retries(qp, args[0]);
}

static void try_bad_port(char **args)
{
	struct ibv_qp_attr attr = { .qp_state = IBV_QPS_INIT, .port_num = 9 };
	int mask = IBV_QP_STATE | IBV_QP_PORT | IBV_QP_PKEY_INDEX | IBV_QP_ACCESS_FLAGS;

	must(ibv_modify_qp(make_qp(), &attr, mask));
}

/* An idle QP, or one whose modify is refused */
static void try_peer(char **args)
{
	connect_qp(make_qp(), args[0], 99, 7);
}

/* Sends to another QP of ours, which posts no receive. */
static void starve(char **args)
{
	struct ibv_qp *sender = make_qp(), *receiver = make_qp();

	must(connect_qp(sender, args[0], receiver->qp_num, 7));
	must(connect_qp(receiver, args[0], sender->qp_num, 7));
	send_nothing(sender);
}

/* Fills a CQ with flushed receives. */
static void fill_cq(char **args)
{
	struct ibv_cq *cq = ibv_create_cq(ctx, 7, NULL, NULL, 0);
	struct ibv_qp_init_attr init = {
		.send_cq = cq, .recv_cq = cq, .cap = { 1, 16, 1, 1 }, .qp_type = IBV_QPT_RC,
	};
	struct ibv_qp *qp = ibv_create_qp(new_pd(ctx), &init);
	struct ibv_recv_wr *bad, wr = {};

	qp_to_init(qp);
	for (int i = 0; i < cq->cqe; i++)
		must(!ibv_post_recv(qp, &wr, &bad));
	must(!ibv_modify_qp(qp, &(struct ibv_qp_attr){ .qp_state = IBV_QPS_ERR }, IBV_QP_STATE));
}

static void *send_in_bursts(void *arg)
{
	struct ibv_send_wr *bad_send, send = { .opcode = IBV_WR_SEND };
	struct ibv_recv_wr *bad_recv, recv = {};
	struct ibv_qp *qp = arg;
	struct ibv_wc wc;

	for (;;) {
		for (int i = 0; i < qp->recv_cq->cqe; i++)
			must(!ibv_post_recv(qp, &recv, &bad_recv) &&
			     !ibv_post_send(qp, &send, &bad_send));
		usleep(500000);
		for (int left = 2 * qp->recv_cq->cqe; left;)
			if (ibv_poll_cq(qp->recv_cq, 1, &wc) || ibv_poll_cq(qp->send_cq, 1, &wc))
				left -= wc.status == IBV_WC_SUCCESS;
	}
	return NULL;
}

/* A QP sends to itself in bursts that just fit its CQs, and polls only before the next. */
static void poll_lazily(char **args)
{
	struct ibv_qp_init_attr init = {
		.send_cq = ibv_create_cq(ctx, 7, NULL, NULL, 0),
		.recv_cq = ibv_create_cq(ctx, 7, NULL, NULL, 0),
		.cap = { 16, 16, 1, 1 }, .qp_type = IBV_QPT_RC, .sq_sig_all = 1,
	};
	struct ibv_qp *qp = ibv_create_qp(new_pd(ctx), &init);
	pthread_t thread;

	must(qp && connect_qp(qp, args[0], qp->qp_num, 7));
	must(!pthread_create(&thread, NULL, send_in_bursts, qp));
}

static void make_huge_qp(char **args)
{
	struct ibv_qp_init_attr init = qp_attr(ctx);

	init.cap.max_send_sge = 1000;
	must(!ibv_create_qp(new_pd(ctx), &init));
}

static void start_session(char **args)
{
	must(setsid() > 0);
}

/* Registers small MRs until RLIMIT_MEMLOCK refuses one. Not for root. */
static void fill_memlock(char **args)
{
	struct rlimit limit = { atoi(args[0]), atoi(args[0]) };
	static char buffer[64] __attribute__((aligned(64)));
	struct ibv_pd *pd = ibv_alloc_pd(ctx);

	must(pd && geteuid() && !setrlimit(RLIMIT_MEMLOCK, &limit));
	while (ibv_reg_mr(pd, buffer, sizeof(buffer), IBV_ACCESS_LOCAL_WRITE))
		;
}

static void make_idle(char **args)
{
	cm_new_id(NULL);
}

/* So many idle ids in one file */
static void make_ids(char **args)
{
	struct rdma_event_channel *channel = cm_channel();

	for (int i = atoi(args[0]); i > 0; i--)
		cm_new_id(channel);
}

static void bind_ip(char **args)
{
	listener = cm_bind(NULL, args[0], atoi(args[1]));
}

static void bind_ib(char **args)
{
	struct sockaddr_ib sib = {
		.sib_family = AF_IB,
		.sib_pkey = 0xffff,
		.sib_sid = htobe64(RDMA_IB_PS_IB | atoi(args[0])),
		.sib_sid_mask = ~0ULL,
	};
	struct rdma_cm_id *id;

	must(!rdma_create_id(cm_channel(), &id, NULL, RDMA_PS_IB));
	must(!rdma_bind_addr(id, (struct sockaddr *)&sib));
}

static void listen_ip(char **args)
{
	bind_ip(args);
	must(!rdma_listen(listener, 7));
}

static void stop_listening(char **args)
{
	must(!rdma_destroy_id(listener));
}

static struct rdma_cm_id *send_request(char **args)
{
	struct rdma_cm_id *client = cm_new_id(NULL);
	struct ibv_qp_init_attr attr;

	cm_resolve(client, NULL, args[0], atoi(args[1]));
	attr = qp_attr(client->verbs);
	must(!rdma_create_qp(client, NULL, &attr) && !rdma_connect(client, NULL));
	return client;
}

static void establish(char **args)
{
	struct rdma_cm_id *client = send_request(args);
	struct rdma_cm_id *server = cm_expect(listener->channel, RDMA_CM_EVENT_CONNECT_REQUEST);
	struct ibv_qp_init_attr attr = qp_attr(server->verbs);

	must(!rdma_create_qp(server, NULL, &attr) && !rdma_accept(server, NULL));
	cm_expect(client->channel, RDMA_CM_EVENT_ESTABLISHED);
	cm_expect(server->channel, RDMA_CM_EVENT_ESTABLISHED);
}

static void accept_one(char **args)
{
	struct rdma_cm_id *server = cm_expect(listener->channel, RDMA_CM_EVENT_CONNECT_REQUEST);

	cm_accept(server);
	cm_expect(server->channel, RDMA_CM_EVENT_ESTABLISHED);
}

static void reject(char **args)
{
	struct rdma_cm_id *client = send_request(args);
	struct rdma_cm_id *server = cm_expect(listener->channel, RDMA_CM_EVENT_CONNECT_REQUEST);

	must(!rdma_reject(server, NULL, 0));
	cm_expect(client->channel, RDMA_CM_EVENT_REJECTED);
	must(!rdma_destroy_id(server));
}

/* So many attempts to connect to a port on which nobody listens */
static void knock(char **args)
{
	struct rdma_event_channel *channel = cm_channel();
	static struct rdma_conn_param param;
	static struct ibv_context *verbs;
	struct rdma_cm_id *id;

	for (int i = atoi(args[2]); i > 0; i--) {
		id = cm_new_id(channel);
		cm_resolve(id, NULL, args[0], atoi(args[1]));
		/* All knocks on a device share one QP. */
		if (verbs != id->verbs) {
			verbs = id->verbs;
			param.qp_num = new_qp(new_pd(verbs), new_cq(verbs), NULL)->qp_num;
		}
		/* siw knows at once. */
		if (!rdma_connect(id, &param))
			cm_expect(id->channel, RDMA_CM_EVENT_REJECTED);
		must(!rdma_destroy_id(id));
	}
}

static void fail(char **args)
{
	_exit(1);
}

static void hand_to_child(char **args)
{
	pid_t pid = fork();

	must(pid >= 0);
	if (pid)
		_exit(0);
	set_name(args);
}

static void take_pid(char **args)
{
	pid_t pid = atoi(args[0]);
	struct clone_args clone = {
		.exit_signal = SIGCHLD,
		.set_tid = (uintptr_t)&pid,
		.set_tid_size = 1,
	};

	pid = syscall(SYS_clone3, &clone, sizeof(clone));
	must(pid >= 0);
	if (pid)
		_exit(0);
}

static void close_all(char **args)
{
	must(!close_range(3, READY_FD - 1, 0));
}

static void close_uverbs(char **args)
{
	must(!close(ctx->cmd_fd));
}

static void make_channel(char **args)
{
	cm_channel();
}

static void become_user(char **args)
{
	must(!setuid(atoi(args[0])));
}

/* Leaves the device's fd only in the queue of a socket. */
static void queue_uverbs(char **args)
{
	char control[CMSG_SPACE(sizeof(int))] = {};
	struct msghdr msg = { .msg_control = control, .msg_controllen = sizeof(control) };
	struct cmsghdr *cmsg = CMSG_FIRSTHDR(&msg);
	int pair[2];

	*cmsg = (struct cmsghdr){ CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(cmsg), &ctx->cmd_fd, sizeof(int));
	must(!socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) && !sendmsg(pair[0], &msg, 0));
	must(!close(ctx->cmd_fd) && !close(ctx->async_fd));
}

static void *keep_files(void *barrier)
{
	must(!unshare(CLONE_FILES) && !close_range(READY_FD, READY_FD, 0) && !close_range(0, 2, 0));
	pthread_barrier_wait(barrier);
	for (;;)
		pause();
}

/* A thread gets a table of files of its own, with a copy of each. */
static void copy_to_thread(char **args)
{
	static pthread_barrier_t barrier;
	pthread_t thread;

	must(!pthread_barrier_init(&barrier, NULL, 2));
	must(!pthread_create(&thread, NULL, keep_files, &barrier));
	pthread_barrier_wait(&barrier);
}

static void *do_nothing(void *unused)
{
	pause();
	return NULL;
}

static void make_threads(char **args)
{
	pthread_t thread;

	for (int i = atoi(args[0]); i > 0; i--)
		must(!pthread_create(&thread, NULL, do_nothing, NULL));
}

static void *stay(void *main_thread)
{
	pid_t pid = getpid();
	int null;

	if (main_thread)
		must(!pthread_join(*(pthread_t *)main_thread, NULL));

	/* Whoever reads our output must see its end. */
	null = open("/dev/null", O_WRONLY);
	must(dup2(null, 1) == 1 && dup2(null, 2) == 2 && !close(null));
	must(write(READY_FD, &pid, sizeof(pid)) == sizeof(pid));
	for (;;)
		pause();
}

static void end_main_thread(char **args)
{
	static pthread_t self, other;

	self = pthread_self();
	must(!pthread_create(&other, NULL, stay, &self));
	pthread_exit(NULL);
}

static const struct step {
	const char *name;
	int args;
	void (*run)(char **args);
} steps[] = {
	{ "name", 1, set_name },
	{ "open", 1, open_device },
	{ "objects", 0, make_objects },
	{ "odd-objects", 0, make_odd_objects },
	{ "buffer", 1, make_buffer },		/* BYTES */
	{ "pds", 1, make_pds },
	{ "churn", 1, churn_pds },
	{ "churn-slowly", 1, churn_slowly },
	{ "srq-qps", 1, make_srq_qps },
	{ "lose-peer", 1, lose_peer },		/* IPV4 */
	{ "lose-twice", 1, lose_peer_twice },	/* likewise, with one QP */
	{ "try-peer", 1, try_peer },		/* IPV4 */
	{ "bad-port", 0, try_bad_port },
	{ "starve", 1, starve },		/* our own IPV4 */
	{ "fill-cq", 0, fill_cq },
	{ "fill-ahs", 1, fill_ahs },		/* our own IPV4 */
	{ "poll-lazily", 1, poll_lazily },	/* our own IPV4 */
	{ "huge-qp", 0, make_huge_qp },
	{ "setsid", 0, start_session },
	{ "memlock", 1, fill_memlock },		/* BYTES */
	{ "idle", 0, make_idle },
	{ "ids", 1, make_ids },
	{ "bind", 2, bind_ip },			/* IP PORT */
	{ "bind-ib", 1, bind_ib },		/* PORT */
	{ "listen", 2, listen_ip },		/* IP PORT */
	{ "unlisten", 0, stop_listening },
	{ "establish", 2, establish },		/* IP PORT of the last listener */
	{ "reject", 2, reject },		/* likewise */
	{ "accept", 0, accept_one },		/* from another process */
	{ "knock", 3, knock },			/* IP PORT COUNT */
	{ "fail", 0, fail },
	{ "orphan", 1, hand_to_child },		/* the child's name */
	{ "take-pid", 1, take_pid },		/* the PID of a child, which goes on */
	{ "close-all", 0, close_all },
	{ "close-uverbs", 0, close_uverbs },
	{ "channel", 0, make_channel },
	{ "setuid", 1, become_user },
	{ "queue-uverbs", 0, queue_uverbs },
	{ "copy-to-thread", 0, copy_to_thread },
	{ "threads", 1, make_threads },
	{ "end-main-thread", 0, end_main_thread },
	{}
};

static void run_steps(int argc, char **argv)
{
	for (int i = 1; i < argc;) {
		const struct step *step = steps;

		while (step->name && strcmp(step->name, argv[i]))
			step++;
		if (!step->name || i + step->args >= argc)
			errx(2, "bad step: %s", argv[i]);
		step->run(argv + i + 1);
		i += 1 + step->args;
	}
	stay(NULL);
}

int main(int argc, char **argv)
{
	pid_t first, last;
	int ready[2];

	must(!close_range(3, ~0U, 0) && !pipe(ready));
	first = fork();
	must(first >= 0);
	if (!first) {
		must(dup2(ready[1], READY_FD) == READY_FD);
		close_all(NULL);
		run_steps(argc, argv);
	}

	close(ready[1]);
	if (read(ready[0], &last, sizeof(last)) != sizeof(last))
		errx(1, "a step failed");
	if (last != first)
		must(waitpid(first, NULL, 0) == first);
	printf("%d %d\n", first, last);
	return 0;
}
