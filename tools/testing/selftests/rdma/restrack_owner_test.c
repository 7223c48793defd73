// SPDX-License-Identifier: GPL-2.0
/* Who a verbs object is said to belong to. */
#include "lib/restrack.h"

TEST_F(each, every_object_names_its_process)
{
	struct objects objs;

	objects_create(&objs, self->dev);
	for (int table = 0; table < RES_VERBS_TABLES; table++) {
		const struct res_row *row = res_row(self->dev, table, objs.id[table]);

		EXPECT_EQ(RDMA_NL_RES_OWNER_USER, row_num(row, ATTR(RES_OWNER)));
		EXPECT_EQ(getpid(), row_num(row, ATTR(RES_PID)));
	}
}
