// SPDX-License-Identifier: GPL-2.0
/*
 * The objects that are measured. cm_ids are made through the kernel's own
 * interface, so that no library work dilutes the comparison.
 */
#include <arpa/inet.h>
#include <fcntl.h>
#include <infiniband/verbs.h>
#include <rdma/rdma_user_cm.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench.h"
#include "lib/objects.h"

#define ADDRESS		"192.0.2.1"
#define PAGE		4096
#define FIRST_PORT	10000
#define PORTS		50000
#define SPARE_PORT	9999

static struct ibv_context *ctx;
static struct ibv_pd *pd;
static struct ibv_cq *cq;
static int ucma;
static void *page;

void objects_init(void)
{
	struct ibv_device **list = ibv_get_device_list(NULL);

	must(list && list[0] && !list[1]);
	ctx = ibv_open_device(list[0]);
	must(ctx);
	pd = new_pd(ctx);
	cq = new_cq(ctx);
	ucma = open("/dev/infiniband/rdma_cm", O_RDWR | O_CLOEXEC);
	page = aligned_alloc(PAGE, PAGE);
	must(ucma >= 0 && page);
}

static struct sockaddr_in address(__u16 port)
{
	return (struct sockaddr_in){
		.sin_family = AF_INET,
		.sin_port = htons(port),
		.sin_addr.s_addr = inet_addr(ADDRESS),
	};
}

static void ucma_write(__u32 cmd, const void *in, size_t in_len, size_t out_len)
{
	struct {
		struct rdma_ucm_cmd_hdr hdr;
		char body[64];
	} msg = { .hdr = { .cmd = cmd, .in = in_len, .out = out_len } };

	memcpy(msg.body, in, in_len);
	must(write(ucma, &msg, sizeof(msg.hdr) + in_len) > 0);
}

static __u32 id_create(bool udp)
{
	struct rdma_ucm_create_id_resp resp;
	struct rdma_ucm_create_id cmd = {
		.response = (uintptr_t)&resp,
		.ps = udp ? RDMA_PS_UDP : RDMA_PS_TCP,
	};

	ucma_write(RDMA_USER_CM_CMD_CREATE_ID, &cmd, sizeof(cmd), sizeof(resp));
	return resp.id;
}

static __u32 id_bind_to(__u32 id, const void *addr, size_t len)
{
	struct rdma_ucm_bind_ip cmd = { .id = id };

	memcpy(&cmd.addr, addr, len);
	ucma_write(RDMA_USER_CM_CMD_BIND_IP, &cmd, sizeof(cmd), 0);
	return id;
}

static __u32 id_bind(__u32 id, __u16 port)
{
	struct sockaddr_in addr = address(port);

	return id_bind_to(id, &addr, sizeof(addr));
}

static void id_listen(__u32 id)
{
	struct rdma_ucm_listen cmd = { .id = id, .backlog = 1 };

	ucma_write(RDMA_USER_CM_CMD_LISTEN, &cmd, sizeof(cmd), 0);
}

static void id_destroy(__u32 id)
{
	struct rdma_ucm_destroy_id_resp resp;
	struct rdma_ucm_destroy_id cmd = { .response = (uintptr_t)&resp, .id = id };

	ucma_write(RDMA_USER_CM_CMD_DESTROY_ID, &cmd, sizeof(cmd), sizeof(resp));
}

/* One port space is too small for all of them. */
static void new_cm_listener(unsigned int n)
{
	id_listen(id_bind(id_create(n >= PORTS), FIRST_PORT + n % PORTS));
}

static void new_ipv6_listener(unsigned int n)
{
	struct sockaddr_in6 addr = { .sin6_family = AF_INET6, .sin6_port = htons(1 + n) };

	must(inet_pton(AF_INET6, "2001:db8::1", &addr.sin6_addr) == 1);
	id_listen(id_bind_to(id_create(false), &addr, sizeof(addr)));
}

/* Its listener keeps it. */
static void new_netns(void)
{
	struct sockaddr_in any = { .sin_family = AF_INET };
	int home = open("/proc/self/ns/net", O_RDONLY);

	must(home >= 0 && !unshare(CLONE_NEWNET));
	id_listen(id_bind_to(id_create(false), &any, sizeof(any)));
	must(!setns(home, CLONE_NEWNET) && !close(home));
}

static void new_tcp_listener(unsigned int n)
{
	struct sockaddr_in addr = address(FIRST_PORT + n);
	int sock = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

	must(sock >= 0);
	must(!bind(sock, (struct sockaddr *)&addr, sizeof(addr)));
	must(!listen(sock, 1));
}

/* A reset, and the three modifies that connect @qp to the QP @peer */
static void connect_qp(struct ibv_qp *qp, __u32 peer)
{
	static const int masks[] = {
		[IBV_QPS_INIT] = IBV_QP_PORT | IBV_QP_PKEY_INDEX | IBV_QP_ACCESS_FLAGS,
		[IBV_QPS_RTR] = IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
				IBV_QP_MIN_RNR_TIMER | IBV_QP_MAX_DEST_RD_ATOMIC,
		[IBV_QPS_RTS] = IBV_QP_SQ_PSN | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT |
				IBV_QP_RNR_RETRY | IBV_QP_MAX_QP_RD_ATOMIC,
	};
	static struct ibv_qp_attr attr = {
		.path_mtu = IBV_MTU_1024,
		.port_num = 1,
		.ah_attr = { .is_global = 1, .port_num = 1, .grh.hop_limit = 1 },
	};

	/* The link-local address takes the least work to resolve. */
	if (!attr.ah_attr.grh.dgid.raw[0])
		must(!ibv_query_gid(ctx, 1, 0, &attr.ah_attr.grh.dgid));
	attr.dest_qp_num = peer;
	for (attr.qp_state = IBV_QPS_RESET; attr.qp_state <= IBV_QPS_RTS; attr.qp_state++)
		must(!ibv_modify_qp(qp, &attr, IBV_QP_STATE | masks[attr.qp_state]));
}

static void new_qp_pair(void)
{
	struct ibv_qp *one = new_qp(pd, cq, NULL), *other = new_qp(pd, cq, NULL);

	connect_qp(one, other->qp_num);
	connect_qp(other, one->qp_num);
}

static void new_socket_pair(void)
{
	struct sockaddr_in addr = address(SPARE_PORT);
	static int listener;

	if (!listener) {
		listener = socket(AF_INET, SOCK_STREAM, 0);
		must(!setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)));
		must(!setsockopt(listener, SOL_SOCKET, SO_LINGER, &(struct linger){ 1, 0 },
				 sizeof(struct linger)));
		must(!bind(listener, (struct sockaddr *)&addr, sizeof(addr)));
		must(!listen(listener, 1));
	}
	must(!connect(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), (struct sockaddr *)&addr,
		      sizeof(addr)));
	must(accept4(listener, NULL, NULL, SOCK_CLOEXEC) >= 0);
}

static struct ibv_mr *new_page_mr(void)
{
	struct ibv_mr *mr = ibv_reg_mr(pd, page, PAGE, IBV_ACCESS_LOCAL_WRITE);

	must(mr);
	return mr;
}

static void new_object(enum kind kind, unsigned int n)
{
	switch (kind) {
	case PD:
		new_pd(ctx);
		break;
	case CQ:
		new_cq(ctx);
		break;
	case QP:
		new_qp(pd, cq, NULL);
		break;
	case MR:
		new_page_mr();
		break;
	case SRQ:
		new_srq(pd);
		break;
	case CM_ID:
		new_cm_listener(n);
		break;
	case SOCKET:
		new_tcp_listener(n);
		break;
	case IDLE_CM_ID:
		id_create(false);
		break;
	case IPV6_CM_ID:
		new_ipv6_listener(n);
		break;
	case QP_PAIR:
		new_qp_pair();
		break;
	case SOCKET_PAIR:
		new_socket_pair();
		break;
	default:
		new_netns();
	}
}

void grow_to(enum kind kind, unsigned int count)
{
	static unsigned int made[KINDS];

	while (made[kind] < count)
		new_object(kind, made[kind]++);
}

void cycle_context(void)
{
	struct ibv_context *new = ibv_open_device(ctx->device);

	must(new && !ibv_close_device(new));
}

void cycle_pd(void)
{
	must(!ibv_dealloc_pd(new_pd(ctx)));
}

void cycle_mr(void)
{
	must(!ibv_dereg_mr(new_page_mr()));
}

void cycle_qp(void)
{
	must(!ibv_destroy_qp(new_qp(pd, cq, NULL)));
}

void cycle_modify(void)
{
	static struct ibv_qp *qp;

	qp = qp ?: new_qp(pd, cq, NULL);
	connect_qp(qp, 0);
}

void cycle_idle_cm_id(void)
{
	id_destroy(id_create(false));
}

void cycle_bound_cm_id(void)
{
	id_destroy(id_bind(id_create(false), SPARE_PORT));
}

void cycle_socket(void)
{
	struct sockaddr_in addr = address(SPARE_PORT);
	int sock = socket(AF_INET, SOCK_STREAM, 0);

	must(!bind(sock, (struct sockaddr *)&addr, sizeof(addr)) && !close(sock));
}

/* Reads the fdinfo of our channel or of our context, and returns how many lines are RDMA's. */
unsigned int read_fdinfo(bool channel)
{
	FILE *file = fopen(format("/proc/self/fdinfo/%d", channel ? ucma : ctx->cmd_fd), "r");
	unsigned int count = 0;
	char line[256];

	must(file);
	while (fgets(line, sizeof(line), file))
		count += !strncmp(line, "rdma-", strlen("rdma-"));
	fclose(file);
	return count;
}
