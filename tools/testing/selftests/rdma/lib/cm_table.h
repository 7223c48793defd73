/* SPDX-License-Identifier: GPL-2.0 */
/* The table of all cm_ids, which a request with no device index reads. */
#ifndef RESTRACK_CM_TABLE_H
#define RESTRACK_CM_TABLE_H

#include "cm.h"

#define CM_STATE(name) RDMA_NL_CM_STATE_##name
#define CM_ROLE(name) RDMA_NL_CM_ROLE_##name

/* The IDN of the first id that was made on the channel @fd and is still there. */
uint32_t cm_first_idn(int fd);

/* The same for an id that had its channel to itself. */
uint32_t cm_idn_of(struct rdma_cm_id *id);

/* The row of an id, with or without a device; NULL if it is not listed. */
const struct res_row *cm_any_row(uint32_t idn);

/* The row that the wildcard listener @idn has on @dev, or NULL. */
const struct res_row *cm_device_listener(const struct softdev *dev, uint32_t idn);

/* Dies unless lookups and the summary give what the dump of @dev gives. */
void cm_check_views_agree(const struct softdev *dev);

#endif
