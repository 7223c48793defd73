/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * intern.h	Keep one copy of each of many equal strings
 */
#ifndef _RDMA_TOOL_INTERN_H_
#define _RDMA_TOOL_INTERN_H_

const char *intern(const char *str);
void intern_forget(void);

#endif /* _RDMA_TOOL_INTERN_H_ */
