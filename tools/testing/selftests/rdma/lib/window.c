// SPDX-License-Identifier: GPL-2.0
#include "window.h"

void window_create(struct window *window, const struct softdev *dev)
{
	struct ibv_mw_bind bind = { .send_flags = IBV_SEND_SIGNALED };
	struct cm_pair pair;
	struct ibv_wc wc;

	cm_pair_establish(&pair, dev);
	window->ctxn = res_newest(dev, RES_CTX);
	window->mr = new_mr(pair.client->pd, WINDOW_MR_LEN);
	window->mrn = res_newest(dev, RES_MR);
	window->mw = ibv_alloc_mw(pair.client->pd, IBV_MW_TYPE_1);
	must(window->mw);

	bind.bind_info.mr = window->mr;
	bind.bind_info.addr = (uintptr_t)window->mr->addr;
	bind.bind_info.length = WINDOW_MR_LEN;
	bind.bind_info.mw_access_flags = IBV_ACCESS_REMOTE_READ;
	must(!ibv_bind_mw(pair.client->qp, window->mw, &bind));
	must(eventually(ibv_poll_cq(pair.client->send_cq, 1, &wc) == 1));
	must(wc.status == IBV_WC_SUCCESS);
}
