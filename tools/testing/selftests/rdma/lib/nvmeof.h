/* SPDX-License-Identifier: GPL-2.0 */
/* NVMe over RDMA as a source of kernel objects. All is undone after the test. */
#ifndef RESTRACK_NVMEOF_H
#define RESTRACK_NVMEOF_H

#include <stdbool.h>
#include <stdint.h>

/* The admin queue and one I/O queue. */
#define NVMEOF_CONNECTIONS 2

/* Loads the host and target modules. False if the kernel has none. */
bool nvmeof_available(void);

/* Exports a subsystem with no namespaces at an IPv4 address. Returns the port. */
uint16_t nvmeof_listen(const char *ip);
void nvmeof_connect(const char *ip, uint16_t port);

#endif
