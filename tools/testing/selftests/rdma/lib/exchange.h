/* SPDX-License-Identifier: GPL-2.0 */
/* A request and its answer, where any step may fail and nothing is allocated. */
#ifndef RESTRACK_EXCHANGE_H
#define RESTRACK_EXCHANGE_H

#include "nldev.h"

struct answer {
	int err;		/* from a system call, the ack or NLMSG_DONE */
	bool explained;		/* it came with an extack */
	unsigned int rows;
	uint64_t digest;	/* of the ids in the rows */
};

/*
 * Sends @nlh as it is and reads the whole answer, which has the layout that
 * @query would get. Dies if that does not come, or does not end.
 */
struct answer exchange(struct mnl_socket *sock, const struct res_query *query,
		       const struct nlmsghdr *nlh);

bool same_answer(const struct answer *a, const struct answer *b);

#endif
