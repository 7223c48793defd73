// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <sys/socket.h>

#include "exchange.h"

#define MAX_READS 1000

static void add_row(struct answer *answer, const struct res_row *row, uint16_t id)
{
	answer->rows++;
	answer->digest = answer->digest * 1000003 + row_num(row, id);
}

/* Returns true if @nlh ends the answer. */
static bool take_message(struct answer *answer, const struct res_query *query,
			 const struct nlmsghdr *nlh)
{
	const struct res_table_info *info = &res_tables[query->table];
	struct res_row row = { mnl_nlmsg_get_payload(nlh), mnl_nlmsg_get_payload_len(nlh) };
	const struct nlattr *attr = NULL;
	struct res_row table;

	if (nlh->nlmsg_type == NLMSG_ERROR || nlh->nlmsg_type == NLMSG_DONE) {
		size_t head = nlh->nlmsg_type == NLMSG_DONE ? sizeof(int) : sizeof(struct nlmsgerr);
		struct res_row tlvs = { row.attrs + head, row.len - head };

		answer->err = -*(const int *)row.attrs;
		answer->explained = row_has(&tlvs, NLMSGERR_ATTR_MSG);
		return true;
	}
	if (query->lookup || !info->nest) {
		add_row(answer, &row, info->id);
		return query->lookup;
	}

	table = nest_row(row_attr(&row, info->nest));
	while ((attr = row_next(&table, attr))) {
		row = nest_row(attr);
		add_row(answer, &row, info->id);
	}
	return false;
}

struct answer exchange(struct mnl_socket *sock, const struct res_query *query,
		       const struct nlmsghdr *nlh)
{
	static uint32_t buf[8192 / sizeof(uint32_t)];
	int fd = mnl_socket_get_fd(sock);
	struct answer answer = {};

	if (mnl_socket_sendto(sock, nlh, nlh->nlmsg_len) < 0)
		return (struct answer){ .err = errno };

	for (int reads = 0; reads < MAX_READS; reads++) {
		/* The kernel answers within send() and recv(), so there is no waiting. */
		int len = recv(fd, buf, sizeof(buf), MSG_DONTWAIT);

		if (len < 0 && errno == EAGAIN)
			die("a %s answer stops short", res_tables[query->table].name);
		if (len < 0) {
			answer.err = errno;
			return answer;
		}
		for (nlh = (void *)buf; mnl_nlmsg_ok(nlh, len); nlh = mnl_nlmsg_next(nlh, &len))
			if (take_message(&answer, query, nlh))
				return answer;
	}
	die("a %s answer does not end", res_tables[query->table].name);
}

bool same_answer(const struct answer *a, const struct answer *b)
{
	return a->err == b->err && a->rows == b->rows && a->digest == b->digest;
}
