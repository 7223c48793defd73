// SPDX-License-Identifier: GPL-2.0
/* The labels that NVMe-oF gives to its connections, and who may see them. */
#include "lib/restrack.h"

#include "lib/diag.h"
#include "lib/events.h"
#include "lib/nvmeof.h"

/* The one row of @table with this label, or NULL. Each controller's name reads "nvme". */
static const struct res_row *labelled(const struct softdev *dev, enum res_table table,
				      const char *wanted)
{
	const struct res_reply *reply = res_dump(dev, table, .args = { DIAG });
	const struct res_row *found = NULL;

	for (size_t i = 0; i < reply->count; i++) {
		const char *label = row_str(&reply->rows[i], ATTR(RES_LABEL));
		unsigned int queue;

		if (sscanf(label, "nvme%*u/q%u", &queue) == 1)
			label = format("nvme/q%u", queue);
		if (strcmp(label, wanted))
			continue;
		must(!found);
		found = &reply->rows[i];
	}
	return found;
}

TEST_F(root, cm_id_and_qp_share_the_label_of_their_queue)
{
	struct listener listener;
	uint16_t port;

	if (!nvmeof_available())
		SKIP(return, "no NVMe over RDMA");
	port = nvmeof_listen(self->dev->ipv4);
	EXPECT_NE(NULL, labelled(self->dev, RES_CM_ID, format("port%u", port)));
	listener_start(&listener);
	nvmeof_connect(self->dev->ipv4, port);
	listener_stop(&listener);

	for (int end = 0; end < 2 * NVMEOF_CONNECTIONS; end++) {
		const char *label = end % 2 ? format("port%u/q%d", port, end / 2) :
					      format("nvme/q%d", end / 2);
		const struct res_row *id = labelled(self->dev, RES_CM_ID, label);
		const struct res_row *qp = labelled(self->dev, RES_QP, label);
		uint32_t qpn = row_num(qp, ATTR(RES_LQPN));

		EXPECT_EQ(qpn, row_num(id, ATTR(RES_LQPN)));
		EXPECT_STREQ(row_str(qp, ATTR(RES_LABEL)),
			     row_str(event_row(&listener, RES_QP, qpn, EVENT(CHANGE)),
				     ATTR(RES_LABEL)));
	}

	become_user(TEST_UID, TEST_GID);
	EXPECT_NE(NULL, labelled(self->dev, RES_CM_ID, "nvme/q0"));
	EXPECT_EQ(NULL, labelled(self->dev, RES_QP, "nvme/q0"));
}
