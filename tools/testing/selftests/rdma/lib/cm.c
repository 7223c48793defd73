// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <netdb.h>
#include <string.h>

#include "cm.h"

struct sockaddr_storage cm_addr(const char *ip, uint16_t port)
{
	struct addrinfo hints = { .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV }, *info;
	struct sockaddr_storage addr = {};
	char service[8];

	snprintf(service, sizeof(service), "%u", port);
	if (getaddrinfo(ip, service, &hints, &info))
		die("not an address: %s", ip);
	memcpy(&addr, info->ai_addr, info->ai_addrlen);
	freeaddrinfo(info);
	return addr;
}

uint16_t cm_addr_port(const struct sockaddr *addr)
{
	if (addr && addr->sa_family == AF_INET)
		return ntohs(((const struct sockaddr_in *)addr)->sin_port);
	if (addr && addr->sa_family == AF_INET6)
		return ntohs(((const struct sockaddr_in6 *)addr)->sin6_port);
	return 0;
}

char *cm_addr_str(const struct sockaddr *addr)
{
	char ip[NI_MAXHOST];

	if (!addr)
		return format("(absent)");
	if (getnameinfo(addr, sizeof(struct sockaddr_storage), ip, sizeof(ip), NULL, 0,
			NI_NUMERICHOST))
		return format("(family %u)", addr->sa_family);
	return format(addr->sa_family == AF_INET6 ? "[%s]:%u" : "%s:%u", ip, cm_addr_port(addr));
}

struct rdma_event_channel *cm_channel(void)
{
	struct rdma_event_channel *channel = rdma_create_event_channel();

	must(channel);
	return channel;
}

struct rdma_cm_id *cm_new_id(struct rdma_event_channel *channel)
{
	struct rdma_cm_id *id;

	must(!rdma_create_id(channel ?: cm_channel(), &id, NULL, RDMA_PS_TCP));
	return id;
}

struct rdma_cm_id *cm_bind(struct rdma_event_channel *channel, const char *ip, uint16_t port)
{
	struct sockaddr_storage addr = cm_addr(ip, port);
	struct rdma_cm_id *id = cm_new_id(channel);

	must(!rdma_bind_addr(id, (struct sockaddr *)&addr));
	return id;
}

struct rdma_cm_id *cm_listen(struct rdma_event_channel *channel, const char *ip, int backlog)
{
	struct rdma_cm_id *id = cm_bind(channel, ip, 0);

	must(!rdma_listen(id, backlog));
	return id;
}

uint16_t cm_port(struct rdma_cm_id *id)
{
	return cm_addr_port(rdma_get_local_addr(id));
}

struct rdma_cm_event cm_next_event(struct rdma_event_channel *channel)
{
	struct rdma_cm_event *event, copy;

	if (!wait_readable(channel->fd, DEADLINE_MS))
		die("no rdma_cm event came");
	must(!rdma_get_cm_event(channel, &event));
	copy = *event;
	copy.param.conn.private_data = NULL;
	must(!rdma_ack_cm_event(event));
	return copy;
}

struct rdma_cm_id *cm_expect(struct rdma_event_channel *channel, enum rdma_cm_event_type type)
{
	struct rdma_cm_event event = cm_next_event(channel);

	if (event.event != type)
		die("expected %s, got %s with status %d", rdma_event_str(type),
		    rdma_event_str(event.event), event.status);
	return event.id;
}

void cm_resolve(struct rdma_cm_id *id, const char *src, const char *dst, uint16_t port)
{
	struct sockaddr_storage from = cm_addr(src ?: dst, 0), to = cm_addr(dst, port);

	must(!rdma_resolve_addr(id, src ? (struct sockaddr *)&from : NULL, (struct sockaddr *)&to,
				DEADLINE_MS));
	cm_expect(id->channel, RDMA_CM_EVENT_ADDR_RESOLVED);
	must(!rdma_resolve_route(id, DEADLINE_MS));
	cm_expect(id->channel, RDMA_CM_EVENT_ROUTE_RESOLVED);
}

void cm_create_qp(struct rdma_cm_id *id)
{
	struct ibv_qp_init_attr attr = {
		.cap = { .max_send_wr = 2, .max_recv_wr = 2, .max_send_sge = 1, .max_recv_sge = 1 },
		.qp_type = id->qp_type,
	};

	must(!rdma_create_qp(id, NULL, &attr));
}

struct rdma_cm_id *cm_connect(const char *ip, uint16_t port)
{
	struct rdma_conn_param param = { .retry_count = 7 };
	struct rdma_cm_id *id = cm_new_id(NULL);

	cm_resolve(id, NULL, ip, port);
	cm_create_qp(id);
	must(!rdma_connect(id, &param));
	return id;
}

void cm_accept(struct rdma_cm_id *id)
{
	struct rdma_conn_param param = {};

	cm_create_qp(id);
	must(!rdma_accept(id, &param));
}

void cm_pair_request(struct cm_pair *pair, struct rdma_cm_id *listener, const char *ip)
{
	pair->listener = listener;
	pair->client = cm_connect(ip, cm_port(listener));
	pair->server = cm_expect(listener->channel, RDMA_CM_EVENT_CONNECT_REQUEST);
}

void cm_pair_accept(struct cm_pair *pair)
{
	cm_accept(pair->server);
	cm_expect(pair->client->channel, RDMA_CM_EVENT_ESTABLISHED);
	cm_expect(pair->server->channel, RDMA_CM_EVENT_ESTABLISHED);
}

void cm_pair_establish(struct cm_pair *pair, const struct softdev *dev)
{
	cm_pair_request(pair, cm_listen(NULL, dev->ipv4, 8), dev->ipv4);
	cm_pair_accept(pair);
}

const struct res_row *cm_row_by_ports(const struct softdev *dev, uint16_t src, uint16_t dst)
{
	struct res_reply *reply = res_dump(dev, RES_CM_ID);
	const struct res_row *found = NULL;

	if (reply->err)
		die("cm_id dump: %s %s", strerror(reply->err), reply->extack);
	for (size_t i = 0; i < reply->count; i++) {
		const struct res_row *row = &reply->rows[i];

		if (cm_addr_port(row_addr(row, ATTR(RES_SRC_ADDR))) != src ||
		    cm_addr_port(row_addr(row, ATTR(RES_DST_ADDR))) != dst)
			continue;
		if (found)
			die("more than one cm_id has ports %u and %u", src, dst);
		found = row;
	}
	return found;
}

const struct res_row *cm_row(const struct softdev *dev, struct rdma_cm_id *id)
{
	return cm_row_by_ports(dev, cm_port(id), cm_addr_port(rdma_get_peer_addr(id)));
}
