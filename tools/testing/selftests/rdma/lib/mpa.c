// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <string.h>
#include <unistd.h>

#include "cm.h"
#include "mpa.h"

struct mpa_frame mpa_frame(const char *key, uint16_t bits, uint16_t ird, uint16_t ord)
{
	struct mpa_frame frame = {
		.bits = htons(bits),
		.pd_len = htons(bits & MPA_ENHANCED ? 4 : 0),
		.ird = htons(ird),
		.ord = htons(ord),
	};

	memcpy(frame.key, key, sizeof(frame.key));
	return frame;
}

struct mpa_frame plain_request(void)
{
	return mpa_frame("MPA ID Req Frame", 1, 0, 0);
}

void mpa_send(int sock, struct mpa_frame frame)
{
	size_t len = MPA_HEADER_LEN + ntohs(frame.pd_len);

	must(write(sock, &frame, len) == len);
}

struct mpa_frame mpa_recv(int sock)
{
	struct mpa_frame frame = {};
	ssize_t len;

	must(wait_readable(sock, DEADLINE_MS));
	len = read(sock, &frame, sizeof(frame));
	must(len == MPA_HEADER_LEN + ntohs(frame.pd_len));
	return frame;
}

int tcp_socket(const struct softdev *dev, uint16_t *port)
{
	struct sockaddr_storage addr = cm_addr(dev->ipv4, 0);
	int sock = socket(AF_INET, SOCK_STREAM, 0);
	socklen_t len = sizeof(addr);
	int on = 1;

	must(sock >= 0);
	/*
	 * The CM picks a port without asking TCP. If this socket were in
	 * TIME_WAIT on that port, a later listen or connect on siw would fail.
	 */
	must(!setsockopt(sock, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)));
	must(!bind(sock, (struct sockaddr *)&addr, len));
	must(!getsockname(sock, (struct sockaddr *)&addr, &len));
	*port = cm_addr_port((struct sockaddr *)&addr);
	return sock;
}

int tcp_connect(const struct softdev *dev, struct rdma_cm_id *listener)
{
	uint16_t port;
	int sock = tcp_socket(dev, &port);

	must(!connect(sock, rdma_get_local_addr(listener), sizeof(struct sockaddr_in)));
	return sock;
}
