// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * stock.c	What can be worked out about a QP on a kernel that tells little
 *
 * A kernel without the diagnostic attributes gives a QP's state, and the
 * addresses of cm_ids. sysfs has the state of each port. Put those facts into
 * the row, as the attributes that a newer kernel would have sent, so that the
 * rules and the search for peers need not know the difference.
 */

#include <search.h>

#include "proc/sysfs.h"
#include "fields/fields.h"

/* From enum ib_port_state */
#define PORT_DOWN 1

/* What the cm_id of a QP says */
struct connection {
	__u32 dev_idx, lqpn;
	struct res_addr src, dst;
	bool closed;
};

static struct {
	bool fetched;
	/* A tsearch() tree of struct connection */
	void *connections;
	/* The last port that has been looked at */
	__u32 dev_idx, port;
	bool down;
} known;

static int connection_cmp(const void *left, const void *right)
{
	return memcmp(left, right, offsetof(struct connection, src));
}

static int add_cm_id(struct res_sink *sink, const struct res_row *row)
{
	struct connection *connection = rd_alloc(sizeof(*connection));

	connection->dev_idx = row->dev_idx;
	connection->lqpn = res_row_number_or(row, RES_ATTR(RES_LQPN), 0);
	connection->closed = res_row_number_or(row, RES_ATTR(RES_STATE), 0) !=
			     RDMA_NL_CM_STATE_CONNECT;

	if (!connection->lqpn ||
	    !res_addr_of(ROW_ATTR(row, RES_SRC_ADDR), &connection->src) ||
	    !res_addr_of(ROW_ATTR(row, RES_DST_ADDR), &connection->dst) ||
	    *(void **)rd_need(tsearch(connection, &known.connections, connection_cmp)) !=
	    connection)
		free(connection);
	return 0;
}

static const struct connection *connection_of(const struct res_row *row)
{
	const struct connection key = {
		row->dev_idx, res_row_number_or(row, RES_ATTR(RES_LQPN), 0)
	};
	struct connection **slot;

	if (!known.fetched)
		res_dump_quietly(row->query->rd, &res_cm_id_dump, add_cm_id);
	known.fetched = true;

	slot = tfind(&key, &known.connections, connection_cmp);
	return slot ? *slot : NULL;
}

static bool port_is_down(const struct res_row *row)
{
	if (known.dev_idx != row->dev_idx || known.port != row->port)
		known.down = sysfs_port_number(row->dev_name, row->port, "state") ==
			PORT_DOWN;
	known.dev_idx = row->dev_idx;
	known.port = row->port;
	return known.down;
}

/* Passes the @row of a QP to @emit, with those facts if its query wants them. */
int res_stock_emit(const struct res_row *row, int (*emit)(const struct res_row *row))
{
	const struct connection *connection;
	struct res_builder builder = {};
	struct res_row whole;
	__u64 state;
	int ret;

	if (!row->query->completes || ROW_ATTR(row, RES_DIAG) ||
	    !res_row_number(row, RES_ATTR(RES_STATE), &state))
		return emit(row);

	res_builder_start(&builder, row);
	mnl_attr_put_u8(builder.nlh, RES_ATTR(RES_QP_LAST_STATE), state);
	if (row->port && port_is_down(row))
		mnl_attr_put_u8(builder.nlh, RES_ATTR(RES_QP_PATH_FAULT),
				RDMA_NL_PATH_FAULT_PORT_DOWN);

	connection = connection_of(row);
	if (connection) {
		res_addr_put(builder.nlh, RES_ATTR(RES_SRC_ADDR), &connection->src);
		res_addr_put(builder.nlh, RES_ATTR(RES_DST_ADDR), &connection->dst);
		if (connection->closed && state == QPS_ERR)
			mnl_attr_put_u8(builder.nlh, RES_ATTR(RES_QP_CAUSE),
					RDMA_NL_QP_CAUSE_CM);
	}

	whole = *row;
	res_builder_finish(&builder, &whole);
	ret = emit(&whole);
	res_builder_free(&builder);
	return ret;
}

void res_stock_forget(void)
{
	tdestroy(known.connections, free);
	memset(&known, 0, sizeof(known));
}
