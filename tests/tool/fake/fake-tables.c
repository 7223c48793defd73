// SPDX-License-Identifier: GPL-2.0
/*
 * A fake kernel for fake-socket.c, with the rows of the file $FAKE_ROWS. Each line is
 *
 *   TABLE DEVICE COPIES ATTRIBUTE=VALUE...
 *
 * DEVICE is 0 or 1, for mock0 and mock1 with two ports each, or -. The first
 * attribute is the id, which goes up by one in each copy. Like an older kernel
 * it leaves the filters to the tool, except as fake-filter.c says. The names of
 * the attributes are in fake-attributes.h.
 */
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fake.h"

#define A(name) RDMA_NLDEV_ATTR_##name
#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define MAX_LINES 256
#define ROW_SIZE 1024
#define NO_DEV (-1)
#define SID_OFFSET 24
#define QPT_DRIVER 0xff

/* The types of the spec. The value of an integer type is its size. */
enum kind { U8 = 1, U16 = 2, U32 = 4, S32 = U32, U64 = 8, S64 = U64, STRING, BINARY, FLAG, NEST };

static const struct attribute {
	const char *name;
	int type;
	enum kind kind;
} attributes[] = {
#include "fake-attributes.h"
};

static const struct table {
	const char *name;
	int command, nest, entry;
} tables[] = {
	{ "ctx", RDMA_NLDEV_CMD_RES_CTX_GET, A(RES_CTX), A(RES_CTX_ENTRY) },
	{ "pd", RDMA_NLDEV_CMD_RES_PD_GET, A(RES_PD), A(RES_PD_ENTRY) },
	{ "cq", RDMA_NLDEV_CMD_RES_CQ_GET, A(RES_CQ), A(RES_CQ_ENTRY) },
	{ "mr", RDMA_NLDEV_CMD_RES_MR_GET, A(RES_MR), A(RES_MR_ENTRY) },
	{ "srq", RDMA_NLDEV_CMD_RES_SRQ_GET, A(RES_SRQ), A(RES_SRQ_ENTRY) },
	{ "qp", RDMA_NLDEV_CMD_RES_QP_GET, A(RES_QP), A(RES_QP_ENTRY) },
	{ "cm_id", RDMA_NLDEV_CMD_RES_CM_ID_GET, A(RES_CM_ID), A(RES_CM_ID_ENTRY) },
};

static struct line {
	const struct table *table;
	int dev;
	size_t copies;
	__u32 port;
	bool hidden;
	/* A message whose payload is the row */
	__u64 row[ROW_SIZE / sizeof(__u64)];
} lines[MAX_LINES];
static size_t line_count;
static __u32 busy_step;

/* IP,PORT[,SCOPE], or ib,GID,SID. With $FAKE_SHORT, as RES_SHORT_ADDRS gives it. */
static void put_address(struct nlmsghdr *nlh, int type, char *text)
{
	const char *first = strsep(&text, ","), *second = strsep(&text, ",");
	struct sockaddr_storage ss = {};
	struct sockaddr_in6 *in6 = (void *)&ss;
	struct sockaddr_in *in = (void *)&ss;
	size_t size = sizeof(ss);

	if (!strcmp(first, "ib")) {
		__u64 sid[] = { htobe64(strtoull(text, NULL, 0)), ~0ULL };

		*in6 = (struct sockaddr_in6){ AF_IB, htons(0xffff) };
		inet_pton(AF_INET6, second, &in6->sin6_addr);
		memcpy((char *)&ss + SID_OFFSET, sid, sizeof(sid));
	} else if (inet_pton(AF_INET, first, &in->sin_addr) == 1) {
		in->sin_family = AF_INET;
		in->sin_port = htons(atoi(second));
	} else {
		*in6 = (struct sockaddr_in6){ AF_INET6, htons(atoi(second)) };
		inet_pton(AF_INET6, first, &in6->sin6_addr);
		in6->sin6_scope_id = text ? atoi(text) : 0;
	}
	if (getenv("FAKE_SHORT"))
		size = ss.ss_family == AF_INET ? 16 : ss.ss_family == AF_INET6 ? 28 : 48;
	mnl_attr_put(nlh, type, size, &ss);
}

/* NAME:COUNT,... or QPN,FIRST-LAST,... */
static void put_list(struct nlmsghdr *nlh, const struct attribute *attr, char *text)
{
	struct nlattr *entry, *list = mnl_attr_nest_start(nlh, attr->type);
	char *second, *first;

	while ((second = strsep(&text, ",")) && *second) {
		first = strsep(&second, attr->type == A(RES_SUMMARY) ? ":" : "-");
		entry = mnl_attr_nest_start(nlh, attr->type + 1);
		if (attr->type == A(RES_SUMMARY)) {
			mnl_attr_put_strz(nlh, A(RES_SUMMARY_ENTRY_NAME), first);
			mnl_attr_put_u64(nlh, A(RES_SUMMARY_ENTRY_CURR), atoi(second));
		} else if (second) {
			mnl_attr_put_u32(nlh, A(MIN_RANGE), atoi(first));
			mnl_attr_put_u32(nlh, A(MAX_RANGE), atoi(second));
		} else {
			mnl_attr_put_u32(nlh, A(RES_LQPN), atoi(first));
		}
		mnl_attr_nest_end(nlh, entry);
	}
	mnl_attr_nest_end(nlh, list);
}

static void put_word(struct line *line, struct nlmsghdr *nlh, char *value)
{
	const char *name = strsep(&value, "="), *last = getenv("FAKE_LAST_ATTR");
	__u64 number = value ? strtoull(value, NULL, 0) : 0;
	const struct attribute *attr = attributes;

	while (strcmp(attr->name, name))
		if (++attr == attributes + COUNT(attributes))
			errx(2, "no such attribute: %s", name);

	if (attr->type == A(PORT_INDEX))
		line->port = number;
	line->hidden |= attr->type == A(RES_TYPE) && number == QPT_DRIVER;

	if (attr->kind <= U64)
		mnl_attr_put(nlh, attr->type, attr->kind, &number);
	else if (attr->kind == FLAG)
		mnl_attr_put(nlh, attr->type, 0, "");
	else if (attr->kind == NEST)
		put_list(nlh, attr, value);
	else if (strstr(name, "-addr"))
		put_address(nlh, attr->type, value);
	else if (attr->type == A(RES_CM_REJECT_DATA))
		mnl_attr_put_u64(nlh, attr->type, htobe64(number));
	else
		mnl_attr_put_strz(nlh, attr->type, value);

	/* With $FAKE_LAST_ATTR empty, the kernel is one that does not know this attribute. */
	if (attr->type == A(RES_DIAG) && (!last || *last))
		mnl_attr_put_u16(nlh, A(RES_LAST_ATTR), last ? strtoul(last, NULL, 0) : UINT16_MAX);
}

static void parse_line(struct line *line, char *text)
{
	const char *table = strtok(text, "\n "), *dev = strtok(NULL, "\n ");
	struct nlmsghdr *nlh = mnl_nlmsg_put_header(line->row);
	char *word;

	for (line->table = tables; strcmp(line->table->name, table);)
		if (++line->table == tables + COUNT(tables))
			errx(2, "no such table: %s", table);

	line->dev = *dev == '-' ? NO_DEV : atoi(dev);
	line->copies = atoi(strtok(NULL, "\n "));
	while ((word = strtok(NULL, "\n ")))
		put_word(line, nlh, word);
}

static void __attribute__((constructor)) read_rows(void)
{
	FILE *file = fopen(getenv("FAKE_ROWS") ? : "/dev/null", "r");
	char text[ROW_SIZE];

	if (!file)
		err(2, "FAKE_ROWS");
	while (line_count < MAX_LINES && fgets(text, sizeof(text), file))
		if (*text != '#' && *text != '\n')
			parse_line(&lines[line_count++], text);
	fclose(file);
}

static void put_dev(struct nlmsghdr *nlh, int dev)
{
	if (dev == NO_DEV)
		return;

	mnl_attr_put_u32(nlh, A(DEV_INDEX), dev);
	mnl_attr_put_strz(nlh, A(DEV_NAME), dev ? "mock1" : "mock0");
}

static int asked(const struct nlmsghdr *req, int type, int otherwise)
{
	const struct nlattr *attr;

	mnl_attr_for_each(attr, req, 0)
		if (mnl_attr_get_type(attr) == type)
			return type == A(DRIVER_DETAILS) ? mnl_attr_get_u8(attr) :
							   mnl_attr_get_u32(attr);
	return otherwise;
}

static void put_attributes(struct nlmsghdr *nlh, const struct line *line, size_t copy)
{
	size_t size = mnl_nlmsg_get_payload_len((const void *)line->row);
	struct nlattr *first = mnl_nlmsg_get_payload_tail(nlh);

	memcpy(first, mnl_nlmsg_get_payload((const void *)line->row), size);
	*(__u32 *)(first + 1) += copy;
	nlh->nlmsg_len += size;

	/* With $FAKE_BUSY, a QP's PSN and a listener's count of accepts move in each row. */
	for (struct nlattr *attr = first; attr < first + size / sizeof(*attr);
	     attr = mnl_attr_next(attr))
		if ((attr->nla_type == A(RES_SQ_PSN) || attr->nla_type == A(RES_CM_ACCEPTED)) &&
		    getenv("FAKE_BUSY"))
			*(__u32 *)(attr + 1) += ++busy_step;
}

static void put_row(struct nlmsghdr *nlh, const struct line *line, size_t copy, bool name_dev)
{
	struct nlattr *entry = mnl_attr_nest_start(nlh, line->table->entry);

	put_attributes(nlh, line, copy);
	if (name_dev)
		put_dev(nlh, line->dev);
	mnl_attr_nest_end(nlh, entry);
}

/* The row that has the uid and the cgroup that were recorded for this one */
static const struct nlmsghdr *record_of(const struct line *line)
{
	int ctxn = asked((const void *)line->row, A(RES_CTXN), -1);

	for (const struct line *ctx = lines; ctx < lines + line_count; ctx++)
		if (ctx->table == tables && line->table->nest != A(RES_CM_ID) &&
		    ctx->dev == line->dev && asked((const void *)ctx->row, A(RES_CTXN), -1) == ctxn)
			return (const void *)ctx->row;
	return (const void *)line->row;
}

static int dump(const struct nlmsghdr *req, struct nlmsghdr *nlh, const struct table *table,
		size_t *cursor)
{
	int dev = asked(req, A(DEV_INDEX), NO_DEV), port = asked(req, A(PORT_INDEX), 0);
	size_t before = 0;
	struct nlattr *nest;
	struct line *line;

	put_dev(nlh, dev);
	nest = mnl_attr_nest_start(nlh, table->nest);
	for (line = lines; line < lines + line_count; line++) {
		if (line->table != table || (dev != NO_DEV && line->dev != dev) ||
		    (port && line->port != port) ||
		    (line->hidden && !asked(req, A(DRIVER_DETAILS), 0)) ||
		    fake_drops(req, (const void *)line->row, record_of(line)))
			continue;

		while (*cursor < before + line->copies &&
		       nlh->nlmsg_len < FAKE_MESSAGE_SIZE - ROW_SIZE)
			put_row(nlh, line, (*cursor)++ - before, dev == NO_DEV);
		before += line->copies;
	}
	mnl_attr_nest_end(nlh, nest);
	return *cursor < before ? FAKE_MORE : 0;
}

static int lookup(const struct nlmsghdr *req, struct nlmsghdr *nlh, const struct table *table)
{
	int dev = asked(req, A(DEV_INDEX), NO_DEV);

	for (const struct line *line = lines; line < lines + line_count; line++) {
		const struct nlattr *id = mnl_nlmsg_get_payload((const void *)line->row);
		size_t copy = asked(req, id->nla_type, -1) - mnl_attr_get_u32(id);

		if (line->table != table || (dev != NO_DEV && line->dev != dev) ||
		    copy >= line->copies)
			continue;

		put_attributes(nlh, line, copy);
		put_dev(nlh, line->dev);
		return 0;
	}
	return -ENOENT;
}

int fake_reply(const struct nlmsghdr *req, struct nlmsghdr *reply, size_t *cursor)
{
	int command = RDMA_NL_GET_OP(req->nlmsg_type);

	if (command == RDMA_NLDEV_CMD_GET) {
		put_dev(reply, asked(req, A(DEV_INDEX), *cursor));
		mnl_attr_put_u32(reply, A(PORT_INDEX), 2);
		return req->nlmsg_flags & NLM_F_DUMP && ++*cursor < 2 ? FAKE_MORE : 0;
	}

	if (command == RDMA_NLDEV_CMD_SYS_GET && !getenv("FAKE_ALWAYS_QUERIES")) {
		mnl_attr_put(reply, A(RES_NO_QUERY), 0, "");
		return 0;
	}

	for (size_t i = 0; i < COUNT(tables); i++) {
		if (tables[i].command != command)
			continue;
		if (req->nlmsg_flags & NLM_F_DUMP)
			return dump(req, reply, &tables[i], cursor);
		return lookup(req, reply, &tables[i]);
	}
	return -EINVAL;
}
