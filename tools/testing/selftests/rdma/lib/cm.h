/* SPDX-License-Identifier: GPL-2.0 */
/* Connections through librdmacm, one step at a time. */
#ifndef RESTRACK_CM_H
#define RESTRACK_CM_H

#include <rdma/rdma_cma.h>

#include "nldev.h"

/* Addresses are IPv4 or IPv6 text, with an optional %scope. Ports are in host order. */
struct sockaddr_storage cm_addr(const char *ip, uint16_t port);

/* "192.0.2.1:7", "[2001:db8::1]:7", or "(absent)" for NULL. Allocated. */
char *cm_addr_str(const struct sockaddr *addr);

/* 0 for NULL. */
uint16_t cm_addr_port(const struct sockaddr *addr);

struct rdma_event_channel *cm_channel(void);

/* An idle id in RDMA_PS_TCP. A NULL @channel stands for a new one. */
struct rdma_cm_id *cm_new_id(struct rdma_event_channel *channel);

/* Port 0 picks a free one, which cm_port() tells. */
struct rdma_cm_id *cm_bind(struct rdma_event_channel *channel, const char *ip, uint16_t port);
struct rdma_cm_id *cm_listen(struct rdma_event_channel *channel, const char *ip, int backlog);
uint16_t cm_port(struct rdma_cm_id *id);

/* The next event, already acked, so its private data is gone. */
struct rdma_cm_event cm_next_event(struct rdma_event_channel *channel);

/* Dies unless the next event is of this type. Returns the event's id. */
struct rdma_cm_id *cm_expect(struct rdma_event_channel *channel, enum rdma_cm_event_type type);

/* Resolves the address and the route. @src may be NULL. */
void cm_resolve(struct rdma_cm_id *id, const char *src, const char *dst, uint16_t port);

void cm_create_qp(struct rdma_cm_id *id);

/* A new id, on a new channel, with a QP, that has sent its connect request. */
struct rdma_cm_id *cm_connect(const char *ip, uint16_t port);

/* Makes a QP and accepts, without waiting for the connection. */
void cm_accept(struct rdma_cm_id *id);

/* Both ends of a connection. The server shares the listener's channel. */
struct cm_pair {
	struct rdma_cm_id *listener, *client, *server;
};

/* Connects to @listener at @ip and fetches the request, then accepts it. */
void cm_pair_request(struct cm_pair *pair, struct rdma_cm_id *listener, const char *ip);
void cm_pair_accept(struct cm_pair *pair);

/* All of that, with a new listener on the device's IPv4 address. */
void cm_pair_establish(struct cm_pair *pair, const struct softdev *dev);

/* The one row with these ports, 0 standing for none; NULL if there is none. */
const struct res_row *cm_row_by_ports(const struct softdev *dev, uint16_t src, uint16_t dst);

/* The same with the ports that @id has. */
const struct res_row *cm_row(const struct softdev *dev, struct rdma_cm_id *id);

#endif
