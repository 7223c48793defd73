// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/sock_diag.h>
#include <stdlib.h>
#include <string.h>

#include "events.h"

#define MONITOR RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_MONITOR)

void listener_open(struct listener *listener)
{
	int size = 64 << 20;

	*listener = (struct listener){ res_socket() };
	listener->fd = mnl_socket_get_fd(listener->sock);
	must(!mnl_socket_bind(listener->sock, 0, MNL_SOCKET_AUTOPID));
	must(!setsockopt(listener->fd, SOL_SOCKET, SO_RCVBUFFORCE, &size, sizeof(size)) ||
	     !setsockopt(listener->fd, SOL_SOCKET, SO_RCVBUF, &size, sizeof(size)));
}

static void send_tables(const struct listener *listener, uint64_t tables)
{
	uint32_t buf[RES_REQUEST_SIZE / sizeof(uint32_t)];
	struct nlmsghdr *nlh = mnl_nlmsg_put_header(buf);

	nlh->nlmsg_type = MONITOR;
	nlh->nlmsg_flags = NLM_F_REQUEST;
	mnl_attr_put_u64(nlh, ATTR(RES_EVENT_TABLES), tables);
	if (listener->skips_repeats)
		mnl_attr_put(nlh, ATTR(RES_SKIP_REPEATS), 0, NULL);
	must(mnl_socket_sendto(listener->sock, nlh, nlh->nlmsg_len) >= 0);
}

static struct res_row payload(const struct nlmsghdr *nlh, size_t offset)
{
	return (struct res_row){ mnl_nlmsg_get_payload_offset(nlh, offset),
				 mnl_nlmsg_get_payload_len(nlh) - offset };
}

int listener_ask(struct listener *listener, uint64_t tables)
{
	uint32_t buf[256];
	const struct nlmsghdr *nlh = (void *)buf;
	struct res_row row;

	send_tables(listener, tables);
	must(recv(listener->fd, buf, sizeof(buf), MSG_DONTWAIT) > 0);
	if (nlh->nlmsg_type == NLMSG_ERROR) {
		row = payload(nlh, sizeof(struct nlmsgerr));
		snprintf(listener->extack, sizeof(listener->extack), "%s",
			 row_str(&row, NLMSGERR_ATTR_MSG));
		return -*(int *)mnl_nlmsg_get_payload(nlh);
	}

	row = payload(nlh, 0);
	must(nlh->nlmsg_type == MONITOR && row_num(&row, ATTR(RES_EVENT_TABLES)) == tables);
	listener->withheld = row_has(&row, ATTR(RES_WITHHELD));
	return 0;
}

void listener_start(struct listener *listener)
{
	listener_open(listener);
	errno = listener_ask(listener, ALL_TABLES);
	if (errno)
		die("cannot listen: %m: %s", listener->extack);
}

static void add_event(struct listener *listener, const struct nlmsghdr *nlh)
{
	struct event event = { .row = payload(nlh, 0) };

	while (res_tables[event.table].cmd != RDMA_NL_GET_OP(nlh->nlmsg_type))
		must(++event.table <= RES_PORT);
	must(row_has(&event.row, ATTR(RES_EVENT)) && row_has(&event.row, ATTR(RES_EVENT_TIME)));
	event.kind = row_num(&event.row, ATTR(RES_EVENT));
	event.id = row_num(&event.row, res_tables[event.table].id);

	listener->events = reallocarray(listener->events, listener->count + 1, sizeof(event));
	must(listener->events);
	listener->events[listener->count++] = event;
}

void listener_read(struct listener *listener)
{
	char buf[4096];
	ssize_t len;

	while ((len = recv(listener->fd, buf, sizeof(buf), MSG_DONTWAIT)) > 0 || errno != EAGAIN) {
		struct nlmsghdr *copy;

		if (len < 0) {
			must(errno == ENOBUFS);
			listener->overruns++;
			continue;
		}

		copy = memcpy(malloc(len), buf, len);
		must(copy->nlmsg_len == len);
		add_event(listener, copy);
	}
}

void listener_stop(struct listener *listener)
{
	send_tables(listener, 0);
	listener_read(listener);
}

uint32_t listener_meminfo(const struct listener *listener, int index)
{
	uint32_t info[SK_MEMINFO_VARS];
	socklen_t len = sizeof(info);

	must(!getsockopt(listener->fd, SOL_SOCKET, SO_MEMINFO, info, &len));
	return info[index];
}

const struct res_row *event_row(const struct listener *listener, enum res_table table,
				int64_t id, enum rdma_nl_res_event kind)
{
	for (size_t i = listener->count; i--;) {
		const struct event *event = &listener->events[i];

		if (event->table == table && event->kind == kind &&
		    (id == ABSENT || event->id == id))
			return &event->row;
	}
	return NULL;
}

size_t event_count(const struct listener *listener, enum res_table table,
		   enum rdma_nl_res_event kind, uint16_t attr, int64_t value)
{
	size_t count = 0;

	for (size_t i = 0; i < listener->count; i++) {
		const struct event *event = &listener->events[i];

		count += event->table == table && event->kind == kind &&
			 row_num(&event->row, attr) == value;
	}
	return count;
}

char *event_story(const struct listener *listener, enum res_table table, uint32_t id,
		  uint16_t attr, const char * const *names)
{
	static const char * const kinds[] = { NULL, "new", "change", "del", "failure" };
	char *story = format("%s", "");

	for (size_t i = 0; i < listener->count; i++) {
		const struct event *event = &listener->events[i];

		if (event->table != table || event->id != id)
			continue;
		story = format("%s%s%s", story, *story ? " " : "", kinds[event->kind]);
		if (names)
			story = format("%s:%s", story, names[row_num(&event->row, attr)]);
	}
	return story;
}

static bool follows_events(enum res_table table, uint16_t type)
{
	switch (type) {
	case ATTR(PAD):
	case ATTR(RES_EVENT):
	case ATTR(RES_EVENT_TIME):
	case ATTR(RES_AGE):
	case ATTR(RES_EXIT_CODE):
	case ATTR(RES_EXIT_SIGNAL):
	case ATTR(RES_HEIR_PID):
	case ATTR(RES_CREATOR_SID):
	/* A dump can name the device outside the rows. */
	case ATTR(DEV_INDEX):
	case ATTR(DEV_NAME):
	/* These tell of other objects. */
	case ATTR(RES_USECNT):
	case ATTR(RES_SUMMARY):
	case ATTR(RES_MR_PINNED):
	case ATTR(RES_MR_PINNED_PEAK):
	case ATTR(RES_QP):
	case ATTR(RES_CM_PENDING):
	case ATTR(RES_CM_ACCEPTED):
	case ATTR(RES_CM_REJECTED):
	case ATTR(RES_CM_DROPPED):
	case ATTR(RES_QP_PATH_FAULT):
	case ATTR(RES_QP_PORT_MTU):
		return false;
	case ATTR(RES_MRLEN):
		return table != RES_CTX;
	case ATTR(RES_CM_IDN):
		return table != RES_QP;
	case ATTR(RES_LQPN):
	case ATTR(RES_CTXN):
	case ATTR(RES_QP_LAST_STATE):
		return table != RES_CM_ID;
	}
	return true;
}

static unsigned int count_missing(enum res_table table, const struct res_row *from,
				  const struct res_row *in, bool quiet)
{
	const struct nlattr *attr = NULL, *other;
	unsigned int missing = 0;

	while ((attr = row_next(from, attr))) {
		other = row_attr(in, mnl_attr_get_type(attr));
		if (!follows_events(table, mnl_attr_get_type(attr)) ||
		    (other && other->nla_len == attr->nla_len &&
		     !memcmp(other, attr, attr->nla_len)))
			continue;

		if (!quiet)
			fprintf(stderr, "# %s %ld: attribute %#x differs\n", res_tables[table].name,
				(long)row_num(from, res_tables[table].id), mnl_attr_get_type(attr));
		missing++;
	}
	return missing;
}

unsigned int event_mismatches(enum res_table table, const struct res_row *a,
			      const struct res_row *b, bool quiet)
{
	return count_missing(table, a, b, quiet) + count_missing(table, b, a, quiet);
}
