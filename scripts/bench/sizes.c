// SPDX-License-Identifier: GPL-2.0
/* Compiled against a kernel's headers and never run: nm reads the sizes. */
#include <rdma/ib_verbs.h>

char size_pd[sizeof(struct ib_pd)];
char size_cq[sizeof(struct ib_cq)];
char size_qp[sizeof(struct ib_qp)];
char size_mr[sizeof(struct ib_mr)];
char size_srq[sizeof(struct ib_srq)];
char size_ctx[sizeof(struct ib_ucontext)];
