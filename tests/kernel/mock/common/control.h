/* SPDX-License-Identifier: GPL-2.0 */
/* The controls of the mock, by the names that the files in module/ give them. */
#ifndef MOCK_CONTROL_H
#define MOCK_CONTROL_H

#include "lib/nldev.h"

/* Sets a control, as in mock_set("query_qp/error", EIO). It is 0 again after the test. */
void mock_set(const char *control, uint32_t value);
uint32_t mock_get(const char *control);

/* Waits until that many calls of @op, such as "destroy_qp", are blocked. */
void mock_await_blocked(const char *op, uint32_t count);

/* Sets the id that the next object of @dev, or the next cm_id, will get if it is free. */
void mock_next_id(const struct softdev *dev, uint32_t id);

/* Loads a further module of the mock until the test ends. */
void mock_load(const char *module, const char *parameters);

/* The ULP makes its objects on @dev as it is loaded. It is unloaded after the test. */
#define ULP_NAME "rdma_mock_ulp"
void ulp_load(const struct softdev *dev);
void ulp_disconnect(void);
void ulp_unload(void);

#endif
