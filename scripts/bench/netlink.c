// SPDX-License-Identifier: GPL-2.0
/* Readers that do no more with a row than count it. */
#include <errno.h>
#include <libmnl/libmnl.h>
#include <linux/inet_diag.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <rdma/rdma_netlink_private.h>
#include <string.h>

#include "bench.h"

#define CMD(name) RDMA_NLDEV_CMD_##name
#define ATTR(name) RDMA_NLDEV_ATTR_##name

static const struct {
	__u16 cmd, nest;
} tables[] = {
	[PD] = { CMD(RES_PD_GET), ATTR(RES_PD) },
	[QP] = { CMD(RES_QP_GET), ATTR(RES_QP) },
	[MR] = { CMD(RES_MR_GET), ATTR(RES_MR) },
	[CM_ID] = { CMD(RES_CM_ID_GET), ATTR(RES_CM_ID) },
};

static __u32 buf[32768 / sizeof(__u32)];
static struct mnl_socket *shared;
static __u32 dev_index;
/* The last row of the last dump of PDs */
static __u32 last_pd[64];

/* The attribute of this type among the @len bytes at @attrs, which must have it */
static const struct nlattr *find(const void *attrs, int len, __u16 type)
{
	const struct nlattr *attr;

	mnl_attr_for_each_payload(attrs, len)
		if (mnl_attr_get_type(attr) == type)
			return attr;
	errx(1, "attribute %u is missing", type);
}

static const struct nlattr *in_message(const struct nlmsghdr *nlh, __u16 type)
{
	return find(mnl_nlmsg_get_payload(nlh), mnl_nlmsg_get_payload_len(nlh), type);
}

static const struct nlattr *in_nest(const struct nlattr *nest, __u16 type)
{
	return find(mnl_attr_get_payload(nest), mnl_attr_get_payload_len(nest), type);
}

/*
 * As the patched rdma sends it. A stock kernel ignores the two flags, and lists cm_ids
 * only by device.
 */
static struct nlmsghdr *nldev_request(__u16 cmd, __u16 flags)
{
	struct nlmsghdr *nlh = mnl_nlmsg_put_header(buf);

	nlh->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, cmd);
	nlh->nlmsg_flags = NLM_F_REQUEST | flags;
	if (cmd != CMD(RES_CM_ID_GET) || stock)
		mnl_attr_put_u32(nlh, ATTR(DEV_INDEX), dev_index);
	mnl_attr_put(nlh, ATTR(RES_FULL), 0, "");
	mnl_attr_put(nlh, ATTR(RES_SHORT_ADDRS), 0, "");
	return nlh;
}

static struct nlmsghdr *inet_diag_request(void)
{
	struct nlmsghdr *nlh = mnl_nlmsg_put_header(buf);
	struct inet_diag_req_v2 *req = mnl_nlmsg_put_extra_header(nlh, sizeof(*req));

	nlh->nlmsg_type = SOCK_DIAG_BY_FAMILY;
	nlh->nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP;
	req->sdiag_family = AF_INET;
	req->sdiag_protocol = IPPROTO_TCP;
	req->idiag_states = 1 << TCP_LISTEN;
	return nlh;
}

/* Dies on an error. True at the end of a dump. */
static bool is_done(const struct nlmsghdr *nlh)
{
	if (nlh->nlmsg_type != NLMSG_DONE && nlh->nlmsg_type != NLMSG_ERROR)
		return false;
	errno = -*(int *)mnl_nlmsg_get_payload(nlh);
	if (errno)
		err(1, "netlink request");
	return true;
}

static const struct nlmsghdr *ask(struct mnl_socket *sock, const struct nlmsghdr *nlh)
{
	must(mnl_socket_sendto(sock, nlh, nlh->nlmsg_len) > 0);
	must(mnl_socket_recvfrom(sock, buf, sizeof(buf)) > 0);
	must(!is_done((struct nlmsghdr *)buf));
	return (struct nlmsghdr *)buf;
}

void netlink_init(void)
{
	struct mnl_socket *sock = mnl_socket_open(NETLINK_RDMA);
	const struct nlmsghdr *nlh;

	shared = mnl_socket_open(NETLINK_RDMA);
	must(sock && shared);
	nlh = ask(sock, nldev_request(CMD(GET), NLM_F_DUMP));
	dev_index = mnl_attr_get_u32(in_message(nlh, ATTR(DEV_INDEX)));
	mnl_socket_close(sock);
}

static unsigned int count_entries(const struct nlmsghdr *nlh, enum kind kind)
{
	const struct nlattr *table = in_message(nlh, tables[kind].nest), *last = NULL;
	const char *pos = mnl_attr_get_payload(table);
	const char *end = (const char *)table + table->nla_len;
	unsigned int rows = 0;

	for (; pos < end; pos += NLA_ALIGN(last->nla_len), rows++)
		last = (const struct nlattr *)pos;
	if (kind == PD && last) {
		must(last->nla_len <= sizeof(last_pd));
		memcpy(last_pd, last, last->nla_len);
	}
	return rows;
}

/* A socket remembers its largest read, so each dump gets a new one. */
static unsigned int dump(enum kind kind, const struct nlmsghdr *nlh, size_t read_size)
{
	struct mnl_socket *sock = mnl_socket_open(kind == SOCKET ? NETLINK_SOCK_DIAG :
								   NETLINK_RDMA);
	unsigned int rows = 0;

	must(sock && mnl_socket_sendto(sock, nlh, nlh->nlmsg_len) > 0);
	for (;;) {
		int len = mnl_socket_recvfrom(sock, buf, read_size);

		must(len > 0);
		for (nlh = (void *)buf; NLMSG_OK(nlh, len); nlh = NLMSG_NEXT(nlh, len)) {
			if (is_done(nlh)) {
				mnl_socket_close(sock);
				return rows;
			}
			rows += kind == SOCKET ? 1 : count_entries(nlh, kind);
		}
	}
}

unsigned int dump_rows(enum kind kind, size_t read_size)
{
	return dump(kind, kind == SOCKET ? inet_diag_request() :
					   nldev_request(tables[kind].cmd, NLM_F_DUMP), read_size);
}

/* Of two attributes of one type, the kernel takes the last. */
unsigned int dump_selected(enum kind kind, __u16 attr, __u32 value)
{
	struct nlmsghdr *nlh = nldev_request(tables[kind].cmd, NLM_F_DUMP);

	mnl_attr_put_u32(nlh, attr, value);
	return dump(kind, nlh, sizeof(buf));
}

__u32 last_dumped(__u16 attr)
{
	return mnl_attr_get_u32(in_nest((struct nlattr *)last_pd, attr));
}

/* That which was added after rxe0 */
__u32 last_device(void)
{
	return dev_index + 1;
}

unsigned int summary_pds(void)
{
	const struct nlmsghdr *nlh = ask(shared, nldev_request(CMD(RES_GET), 0));
	const struct nlattr *summary = in_message(nlh, ATTR(RES_SUMMARY)), *entry;

	mnl_attr_for_each_nested(entry, summary)
		if (!strcmp(mnl_attr_get_str(in_nest(entry, ATTR(RES_SUMMARY_ENTRY_NAME))), "pd"))
			return mnl_attr_get_u64(in_nest(entry, ATTR(RES_SUMMARY_ENTRY_CURR)));
	errx(1, "the summary has no count of PDs");
}

void look_up_pd(__u32 pdn)
{
	struct nlmsghdr *nlh = nldev_request(CMD(RES_PD_GET), 0);

	mnl_attr_put_u32(nlh, ATTR(RES_PDN), pdn);
	must(mnl_attr_get_u32(in_message(ask(shared, nlh), ATTR(RES_PDN))) == pdn);
}
