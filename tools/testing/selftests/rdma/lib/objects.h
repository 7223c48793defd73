/* SPDX-License-Identifier: GPL-2.0 */
/* The smallest verbs objects that the soft devices will make. */
#ifndef RESTRACK_OBJECTS_H
#define RESTRACK_OBJECTS_H

#include <infiniband/verbs.h>

#include "nldev.h"

struct ibv_context *new_context(const struct softdev *dev);
struct ibv_pd *new_pd(struct ibv_context *ctx);
struct ibv_cq *new_cq(struct ibv_context *ctx);
struct ibv_srq *new_srq(struct ibv_pd *pd);

/* An RC QP in RESET, which has no port. @srq may be NULL. */
struct ibv_qp *new_qp(struct ibv_pd *pd, struct ibv_cq *cq, struct ibv_srq *srq);

/* Moves @qp to INIT on port 1. */
void qp_to_init(struct ibv_qp *qp);

/* All MRs cover the start of one buffer, and allow memory windows. */
#define MR_MAX_LEN (1024 * 1024)
struct ibv_mr *new_mr(struct ibv_pd *pd, size_t len);

/* As ibv_rereg_mr(), which the rxe provider lacks. Returns an errno. */
int rereg_mr(struct ibv_mr *mr, int flags, struct ibv_pd *pd, size_t len, int access);

/* As ibv_create_ah(), without the checks of the rxe provider. Returns an errno. */
int create_ah(struct ibv_pd *pd, const struct ibv_ah_attr *ah);

/*
 * An older siw runs out of mmap offsets at about 70 queues in one context, unless
 * a large queue came first. Call this before making more. It makes one CQ.
 */
struct ibv_cq *allow_many_queues(struct ibv_context *ctx);

/* One object of each type, and their ids by enum res_table. */
struct objects {
	struct ibv_context *ctx;
	struct ibv_pd *pd;
	struct ibv_cq *cq;
	struct ibv_qp *qp;
	struct ibv_mr *mr;
	struct ibv_srq *srq;
	uint32_t id[RES_VERBS_TABLES];
};

#define OBJECTS_MR_LEN 4096

/* Nothing else may be making objects on @dev, or the ids will be wrong. */
void objects_create(struct objects *objs, const struct softdev *dev);
void objects_destroy(struct objects *objs);

#endif
