// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "compare.h"

static bool has_same(const struct res_row *row, const struct nlattr *attr)
{
	uint16_t type = mnl_attr_get_type(attr);
	const struct nlattr *other = row_attr(row, type);

	switch (type) {
	case ATTR(PAD):
	/* A dump names the device once, outside the rows. */
	case ATTR(DEV_INDEX):
	case ATTR(DEV_NAME):
		return true;
	/* These move on their own. */
	case ATTR(RES_AGE):
	case ATTR(RES_RQ_PSN):
	case ATTR(RES_SQ_PSN):
		return other;
	}
	return other && other->nla_len == attr->nla_len && !memcmp(other, attr, attr->nla_len);
}

static unsigned int count_missing(const struct res_row *from, const struct res_row *in,
				  const char *label, const char *where)
{
	const struct nlattr *attr = NULL;
	unsigned int missing = 0;

	while ((attr = row_next(from, attr))) {
		if (has_same(in, attr))
			continue;
		fprintf(stderr, "# %s: attribute %u is missing or differs in the %s\n", label,
			mnl_attr_get_type(attr), where);
		missing++;
	}
	return missing;
}

unsigned int lookup_mismatches(const struct softdev *dev, enum res_table table)
{
	struct res_reply *dump = res_dump(dev, table);
	unsigned int mismatches = 0;

	must(!dump->err && dump->count);
	for (size_t i = 0; i < dump->count; i++) {
		uint32_t id = row_num(&dump->rows[i], res_tables[table].id);
		struct res_reply *lookup = res_lookup(dev, table, id);
		char label[64];

		snprintf(label, sizeof(label), "%s %u", res_tables[table].name, id);
		if (lookup->err) {
			fprintf(stderr, "# %s: %s\n", label, strerror(lookup->err));
			mismatches++;
		} else {
			must(row_num(lookup->rows, ATTR(DEV_INDEX)) == dev->index);
			mismatches += count_missing(&dump->rows[i], lookup->rows, label, "lookup");
			mismatches += count_missing(lookup->rows, &dump->rows[i], label, "dump");
		}
		res_free(lookup);
	}
	res_free(dump);
	return mismatches;
}
