/* SPDX-License-Identifier: GPL-2.0 */
/* An MR that rxe refuses to deregister, because a memory window is bound to it. */
#ifndef RESTRACK_WINDOW_H
#define RESTRACK_WINDOW_H

#include "cm.h"
#include "objects.h"

#define WINDOW_MR_LEN 8192

struct window {
	struct ibv_mr *mr;
	struct ibv_mw *mw;	/* deallocate this to let the MR go */
	uint32_t mrn, ctxn;
};

/* Binding takes a connected QP, so this also leaves a connection on @dev. */
void window_create(struct window *window, const struct softdev *dev);

#endif
