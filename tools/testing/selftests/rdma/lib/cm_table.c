// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "cm_table.h"

uint32_t cm_first_idn(int fd)
{
	char *path = format("/proc/self/fdinfo/%d", fd);
	char *text = read_file(path);
	const char *line = text ? strstr(text, "rdma-cm-idn:") : NULL;
	uint32_t idn;

	if (!line || sscanf(line, "rdma-cm-idn: %u", &idn) != 1)
		die("%s names no cm_id", path);
	free(text);
	free(path);
	return idn;
}

uint32_t cm_idn_of(struct rdma_cm_id *id)
{
	return cm_first_idn(id->channel->fd);
}

const struct res_row *cm_any_row(uint32_t idn)
{
	return res_row(NULL, RES_CM_ID, idn);
}

const struct res_row *cm_device_listener(const struct softdev *dev, uint32_t idn)
{
	struct res_reply *reply = res_dump(dev, RES_CM_ID);

	must(!reply->err);
	for (size_t i = 0; i < reply->count; i++)
		if (row_num(&reply->rows[i], ATTR(RES_CM_LISTENER)) == idn &&
		    row_num(&reply->rows[i], ATTR(RES_CM_ROLE)) == CM_ROLE(LISTEN))
			return &reply->rows[i];
	return NULL;
}

/* Ages move, and so may the driver's own view. */
static void check_has_fields(const struct res_row *row, const struct res_row *model)
{
	const struct nlattr *attr = NULL;

	while ((attr = row_next(model, attr))) {
		uint16_t type = mnl_attr_get_type(attr);
		const struct nlattr *other = row_attr(row, type);

		if (!other)
			die("attribute %u is missing from one view of a cm_id", type);
		if (type != ATTR(RES_AGE) && type != ATTR(DRIVER) &&
		    (other->nla_len != attr->nla_len || memcmp(other, attr, attr->nla_len)))
			die("attribute %u differs between two views of a cm_id", type);
	}
}

void cm_check_views_agree(const struct softdev *dev)
{
	struct res_reply *dump = res_dump(dev, RES_CM_ID), *all = res_dump(NULL, RES_CM_ID);
	size_t on_device = 0;

	must(!dump->err && !all->err);
	must(res_summary(dev, RES_CM_ID) == (int64_t)dump->count);
	for (size_t i = 0; i < all->count; i++)
		on_device += row_num(&all->rows[i], ATTR(DEV_INDEX)) == dev->index;
	must(on_device == dump->count);

	for (size_t i = 0; i < dump->count; i++) {
		const struct res_row *row = &dump->rows[i];
		uint32_t idn = row_num(row, ATTR(RES_CM_IDN));
		const struct res_row *listed = res_find(all, idn);

		check_has_fields(listed, row);
		check_has_fields(res_find(res_lookup(dev, RES_CM_ID, idn), idn), row);
		check_has_fields(res_find(res_lookup(NULL, RES_CM_ID, idn), idn), listed);
	}
}
