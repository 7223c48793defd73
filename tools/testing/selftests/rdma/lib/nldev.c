// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "nldev.h"

#define CMD(name) RDMA_NLDEV_CMD_##name

/* So many reads in a row with nothing new mean that the dump is stuck. */
#define MAX_EMPTY_READS 100

const struct res_table_info res_tables[RES_TABLES] = {
	[RES_CTX] = { "ctx", CMD(RES_CTX_GET), ATTR(RES_CTXN), ATTR(RES_CTX), ATTR(RES_CTX_ENTRY) },
	[RES_PD] = { "pd", CMD(RES_PD_GET), ATTR(RES_PDN), ATTR(RES_PD), ATTR(RES_PD_ENTRY) },
	[RES_CQ] = { "cq", CMD(RES_CQ_GET), ATTR(RES_CQN), ATTR(RES_CQ), ATTR(RES_CQ_ENTRY) },
	[RES_QP] = { "qp", CMD(RES_QP_GET), ATTR(RES_LQPN), ATTR(RES_QP), ATTR(RES_QP_ENTRY) },
	[RES_MR] = { "mr", CMD(RES_MR_GET), ATTR(RES_MRN), ATTR(RES_MR), ATTR(RES_MR_ENTRY) },
	[RES_SRQ] = { "srq", CMD(RES_SRQ_GET), ATTR(RES_SRQN), ATTR(RES_SRQ), ATTR(RES_SRQ_ENTRY) },
	[RES_CM_ID] = { "cm_id", CMD(RES_CM_ID_GET), ATTR(RES_CM_IDN), ATTR(RES_CM_ID),
			ATTR(RES_CM_ID_ENTRY) },
	[RES_COUNTER] = { "counter", CMD(STAT_GET), ATTR(STAT_COUNTER_ID), ATTR(STAT_COUNTER),
			  ATTR(STAT_COUNTER_ENTRY), ATTR(RES_QP) },
	[RES_MR_STAT] = { "mr statistics", CMD(STAT_GET), ATTR(RES_MRN), ATTR(RES_MR),
			  ATTR(RES_MR_ENTRY), ATTR(RES_MR) },
	[RES_CQ_RAW] = { "raw cq", CMD(RES_CQ_GET_RAW), ATTR(RES_CQN), ATTR(RES_CQ),
			 ATTR(RES_CQ_ENTRY) },
	[RES_QP_RAW] = { "raw qp", CMD(RES_QP_GET_RAW), ATTR(RES_LQPN), ATTR(RES_QP),
			 ATTR(RES_QP_ENTRY) },
	[RES_MR_RAW] = { "raw mr", CMD(RES_MR_GET_RAW), ATTR(RES_MRN), ATTR(RES_MR),
			 ATTR(RES_MR_ENTRY) },
	[RES_SRQ_RAW] = { "raw srq", CMD(RES_SRQ_GET_RAW), ATTR(RES_SRQN), ATTR(RES_SRQ),
			  ATTR(RES_SRQ_ENTRY) },
	[RES_DEV] = { "dev", CMD(GET), ATTR(DEV_INDEX) },
	[RES_PORT] = { "port", CMD(PORT_GET), ATTR(PORT_INDEX) },
	[RES_SUMMARY] = { "summary", CMD(RES_GET), ATTR(DEV_INDEX) },
};

/* What one read returned. Rows point into it. */
struct res_chunk {
	struct res_chunk *next;
	char data[];
};

struct res_row nest_row(const struct nlattr *nest)
{
	if (!nest)
		return (struct res_row){};
	return (struct res_row){ mnl_attr_get_payload(nest), mnl_attr_get_payload_len(nest) };
}

const struct nlattr *row_next(const struct res_row *row, const struct nlattr *prev)
{
	const struct nlattr *attr;
	ptrdiff_t left;

	if (!row)
		die("the row is not listed");
	attr = prev ? mnl_attr_next(prev) : row->attrs;
	left = (const char *)row->attrs + row->len - (const char *)attr;
	if (left <= 0)
		return NULL;
	if (!mnl_attr_ok(attr, left))
		die("malformed attribute");
	return attr;
}

const struct nlattr *row_attr(const struct res_row *row, uint16_t type)
{
	const struct nlattr *attr = NULL;

	while ((attr = row_next(row, attr)))
		if (mnl_attr_get_type(attr) == type)
			break;
	return attr;
}

bool row_has(const struct res_row *row, uint16_t type)
{
	return row_attr(row, type);
}

int64_t row_num(const struct res_row *row, uint16_t type)
{
	const struct nlattr *attr = row_attr(row, type);

	if (!attr)
		return ABSENT;
	switch (mnl_attr_get_payload_len(attr)) {
	case 1:
		return mnl_attr_get_u8(attr);
	case 2:
		return mnl_attr_get_u16(attr);
	case 4:
		return mnl_attr_get_u32(attr);
	case 8:
		return mnl_attr_get_u64(attr);
	}
	die("attribute %u is not a number", type);
}

int32_t row_s32(const struct res_row *row, uint16_t type)
{
	return row_has(row, type) ? row_num(row, type) : 0;
}

const char *row_str(const struct res_row *row, uint16_t type)
{
	const struct nlattr *attr = row_attr(row, type);

	if (!attr)
		return "(absent)";
	if (mnl_attr_validate(attr, MNL_TYPE_NUL_STRING))
		die("attribute %u is not a string", type);
	return mnl_attr_get_str(attr);
}

const struct sockaddr *row_addr(const struct res_row *row, uint16_t type)
{
	const struct nlattr *attr = row_attr(row, type);

	if (!attr)
		return NULL;
	if (mnl_attr_get_payload_len(attr) != sizeof(struct sockaddr_storage))
		die("attribute %u is not a socket address", type);
	return mnl_attr_get_payload(attr);
}

int64_t row_summary(const struct res_row *row, enum res_table table)
{
	struct res_row summary = nest_row(row_attr(row, ATTR(RES_SUMMARY)));
	const struct nlattr *attr = NULL;

	while ((attr = row_next(&summary, attr))) {
		struct res_row entry = nest_row(attr);

		if (!strcmp(row_str(&entry, ATTR(RES_SUMMARY_ENTRY_NAME)), res_tables[table].name))
			return row_num(&entry, ATTR(RES_SUMMARY_ENTRY_CURR));
	}
	return ABSENT;
}

static struct mnl_socket *open_socket(int bus)
{
	struct mnl_socket *sock = mnl_socket_open2(bus, SOCK_CLOEXEC);
	int on = 1;

	must(sock);
	must(!mnl_socket_setsockopt(sock, NETLINK_EXT_ACK, &on, sizeof(on)));
	must(!mnl_socket_setsockopt(sock, NETLINK_CAP_ACK, &on, sizeof(on)));
	return sock;
}

struct mnl_socket *res_socket(void)
{
	return open_socket(NETLINK_RDMA);
}

static void put_arg(struct nlmsghdr *nlh, const struct res_arg *arg)
{
	switch (arg->len) {
	case 0:
		mnl_attr_put(nlh, arg->type, 0, "");
		break;
	case 1:
		mnl_attr_put_u8(nlh, arg->type, arg->value);
		break;
	case 2:
		mnl_attr_put_u16(nlh, arg->type, arg->value);
		break;
	case 4:
		mnl_attr_put_u32(nlh, arg->type, arg->value);
		break;
	default:
		mnl_attr_put_u64(nlh, arg->type, arg->value);
	}
}

struct nlmsghdr *res_request(void *buf, const struct res_query *query)
{
	const struct res_table_info *info = &res_tables[query->table];
	struct nlmsghdr *nlh = mnl_nlmsg_put_header(memset(buf, 0, RES_REQUEST_SIZE));

	nlh->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, info->cmd);
	nlh->nlmsg_flags = NLM_F_REQUEST | (query->lookup ? 0 : NLM_F_DUMP);
	nlh->nlmsg_seq = 1;
	if (query->dev)
		mnl_attr_put_u32(nlh, ATTR(DEV_INDEX), query->dev->index);
	if (info->stat_res)
		mnl_attr_put_u32(nlh, ATTR(STAT_RES), info->stat_res);
	if (query->lookup && info->id != ATTR(DEV_INDEX))
		mnl_attr_put_u32(nlh, info->id, query->id);
	if (info->nest && !query->old_tool)
		mnl_attr_put(nlh, ATTR(RES_FULL), 0, "");
	for (size_t i = 0; i < ARRAY_SIZE(query->args) && query->args[i].type; i++)
		put_arg(nlh, &query->args[i]);
	return nlh;
}

static struct res_reply *send_on(int bus, const struct res_query *query,
				 const struct nlmsghdr *nlh)
{
	struct res_reply *reply = calloc(1, sizeof(*reply));

	must(reply);
	reply->query = *query;
	reply->sock = open_socket(bus);
	must(mnl_socket_sendto(reply->sock, nlh, nlh->nlmsg_len) >= 0);
	return reply;
}

struct res_reply *res_send(const struct res_query *query, const struct nlmsghdr *nlh)
{
	return send_on(NETLINK_RDMA, query, nlh);
}

struct res_reply *res_start(const struct res_query *query)
{
	uint32_t buf[RES_REQUEST_SIZE / sizeof(uint32_t)];

	return res_send(query, res_request(buf, query));
}

static void add_row(struct res_reply *reply, struct res_row row)
{
	if (reply->count == reply->room) {
		reply->room = 2 * reply->room + 16;
		reply->rows = reallocarray(reply->rows, reply->room, sizeof(row));
		must(reply->rows);
	}
	reply->rows[reply->count++] = row;
}

static struct res_row payload_row(const struct nlmsghdr *nlh, size_t offset)
{
	must(mnl_nlmsg_get_payload_len(nlh) >= offset);
	return (struct res_row){ mnl_nlmsg_get_payload_offset(nlh, offset),
				 mnl_nlmsg_get_payload_len(nlh) - offset };
}

/* An ack and NLMSG_DONE both start with the error, and end with the extack. */
static void parse_end(struct res_reply *reply, const struct nlmsghdr *nlh, size_t len)
{
	struct res_row tlvs = payload_row(nlh, len);

	reply->err = -*(int *)mnl_nlmsg_get_payload(nlh);
	if (nlh->nlmsg_flags & NLM_F_ACK_TLVS && row_has(&tlvs, NLMSGERR_ATTR_MSG))
		snprintf(reply->extack, sizeof(reply->extack), "%s",
			 row_str(&tlvs, NLMSGERR_ATTR_MSG));
	reply->done = true;
}

static void parse_rows(struct res_reply *reply, const struct nlmsghdr *nlh)
{
	const struct res_table_info *info = &res_tables[reply->query.table];
	struct res_row message = payload_row(nlh, 0);
	const struct nlattr *attr = NULL;
	struct res_row table;

	if (!reply->head.attrs)
		reply->head = message;
	if (reply->query.lookup || !info->nest) {
		add_row(reply, message);
		reply->done = reply->query.lookup;
		return;
	}

	must(row_has(&message, info->nest));
	table = nest_row(row_attr(&message, info->nest));
	while ((attr = row_next(&table, attr))) {
		must(mnl_attr_get_type(attr) == info->entry);
		add_row(reply, nest_row(attr));
	}
}

static void parse_message(struct res_reply *reply, const struct nlmsghdr *nlh)
{
	if (nlh->nlmsg_type == NLMSG_ERROR) {
		parse_end(reply, nlh, sizeof(struct nlmsgerr));
		return;
	}

	reply->messages++;
	reply->filtered_messages += !!(nlh->nlmsg_flags & NLM_F_DUMP_FILTERED);
	reply->interrupted_messages += !!(nlh->nlmsg_flags & NLM_F_DUMP_INTR);
	if (nlh->nlmsg_type == NLMSG_DONE)
		parse_end(reply, nlh, sizeof(int));
	else
		parse_rows(reply, nlh);
}

bool res_read(struct res_reply *reply)
{
	size_t size = reply->query.read_size ?: RES_MAX_READ;
	const struct nlmsghdr *nlh;
	struct res_chunk *chunk;
	int len;

	if (reply->done)
		return false;
	if (!wait_readable(mnl_socket_get_fd(reply->sock), DEADLINE_MS))
		die("no answer from the kernel");

	chunk = malloc(sizeof(*chunk) + size);
	must(chunk);
	len = mnl_socket_recvfrom(reply->sock, chunk->data, size);
	if (len <= 0)
		die("a read of %zu bytes returned %d (%m)", size, len);
	chunk = realloc(chunk, sizeof(*chunk) + len);
	must(chunk);
	chunk->next = reply->chunks;
	reply->chunks = chunk;
	reply->reads++;

	for (nlh = (void *)chunk->data; mnl_nlmsg_ok(nlh, len); nlh = mnl_nlmsg_next(nlh, &len))
		parse_message(reply, nlh);
	must(len <= 0);

	if (reply->done)
		mnl_socket_close(reply->sock);
	return !reply->done;
}

struct res_reply *res_finish(struct res_reply *reply)
{
	unsigned int empty_reads = 0;
	size_t count = reply->count;

	while (res_read(reply)) {
		empty_reads = reply->count == count ? empty_reads + 1 : 0;
		if (empty_reads == MAX_EMPTY_READS)
			die("the %s dump does not end", res_tables[reply->query.table].name);
		count = reply->count;
	}
	return reply;
}

void res_free(struct res_reply *reply)
{
	struct res_chunk *chunk;

	if (!reply->done)
		mnl_socket_close(reply->sock);
	while ((chunk = reply->chunks)) {
		reply->chunks = chunk->next;
		free(chunk);
	}
	free(reply->rows);
	free(reply);
}

static void must_succeed(const struct res_reply *reply)
{
	if (reply->err)
		die("%s request: %s %s", res_tables[reply->query.table].name,
		    strerror(reply->err), reply->extack);
}

const struct res_row *res_find(const struct res_reply *reply, uint32_t id)
{
	const struct res_table_info *info = &res_tables[reply->query.table];
	const struct res_row *found = NULL;

	must_succeed(reply);
	for (size_t i = 0; i < reply->count; i++) {
		if (row_num(&reply->rows[i], info->id) != id)
			continue;
		if (found)
			die("%s %u is listed twice", info->name, id);
		found = &reply->rows[i];
	}
	return found;
}

const struct res_row *res_row(const struct softdev *dev, enum res_table table, uint32_t id)
{
	return res_find(res_dump(dev, table), id);
}

size_t res_count(const struct softdev *dev, enum res_table table)
{
	struct res_reply *reply = res_dump(dev, table);
	size_t count = reply->count;

	must_succeed(reply);
	res_free(reply);
	return count;
}

int64_t res_summary(const struct softdev *dev, enum res_table table)
{
	struct res_reply *reply = res_lookup(dev, RES_SUMMARY, 0);
	int64_t count;

	must_succeed(reply);
	count = row_summary(reply->rows, table);
	res_free(reply);
	return count;
}

uint32_t res_newest(const struct softdev *dev, enum res_table table)
{
	struct res_reply *reply = res_dump(dev, table);
	int64_t newest = ABSENT;

	must_succeed(reply);
	for (size_t i = 0; i < reply->count; i++) {
		int64_t id = row_num(&reply->rows[i], res_tables[table].id);

		if (id > newest)
			newest = id;
	}
	if (newest == ABSENT)
		die("the %s table is empty", res_tables[table].name);
	res_free(reply);
	return newest;
}

int nl_command(int bus, struct nlmsghdr *nlh)
{
	struct res_reply *reply;
	int err;

	nlh->nlmsg_flags |= NLM_F_REQUEST | NLM_F_ACK;
	reply = res_finish(send_on(bus, RES_QUERY(NULL, RES_DEV), nlh));
	err = reply->err;
	res_free(reply);
	return err;
}

bool res_supported(const struct softdev *dev)
{
	struct res_reply *reply;
	bool supported;

	reply = res_dump(dev, RES_CTX, .args = { BY_OWNER(RDMA_NL_RES_OWNER_EXITED) });
	supported = reply->filtered_messages;
	res_free(reply);
	return supported;
}
