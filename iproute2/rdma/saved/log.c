// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * log.c	Read findings from the log, or from a snapshot
 */

#include "saved/parse.h"
#include "saved/saved.h"

static char *copy_of(json_object *object, const char *key)
{
	return rd_strdup(member_string(object, key) ? : "-");
}

/* Gives @finding the row in @object. Returns false if the filters do not want it. */
static bool load_row(struct check *check, json_object *object, const char *host,
		     struct finding *finding)
{
	const char *table = member_string(object, "table") ? : "";
	struct res_builder builder = {};
	struct res_row row = {};
	bool wanted;
	int i;

	for (i = 0; i < CHECK_TABLES; i++)
		if (!strcmp(check->printers[i].table->name, table))
			row.query = &check->printers[i];
	/* What a storm has left out may have matched any filter. */
	if (!row.query)
		return check->kinds & BIT(finding->kind);

	saved_row(&builder, object, host, true, &row);
	wanted = check_wants(check, finding->kind, &row);
	finding->query = row.query;
	finding->row = res_row_save(&row);
	res_builder_free(&builder);
	return wanted;
}

/* Adds the finding in @object to those of @check, if the filters want it. */
int saved_finding(struct check *check, struct lines *lines, json_object *object,
		  const char *host)
{
	const char *name = member_string(object, "kind") ? : "";
	struct finding *finding;
	int kind = 0;

	while (kind < KINDS && strcmp(kind_name(kind), name))
		kind++;
	if (kind == KINDS)
		return lines_error(lines, "The kind \"%s\" needs a newer rdma", name);

	finding = rd_alloc(sizeof(*finding));
	finding->kind = kind;
	finding->host = host ? rd_strdup(host) : NULL;
	finding->job = copy_of(object, "job");
	finding->process = copy_of(object, "process");
	finding->object = copy_of(object, "object");
	finding->text = copy_of(object, "text");
	finding->count = member_number(object, "count") ? : 1;
	member_time(object, "time", &finding->time);

	/* Its count is complete, so it is joined with no other. */
	finding->key = rd_format("saved %zu", check->found.count);

	if (load_row(check, json_object_object_get(object, "row"), host, finding))
		findings_add(&check->found, finding);
	else
		finding_free(finding);
	return 0;
}

/*
 * A full disk or a crash can leave a line broken. @broken gets its number, and is
 * cleared if a later line shows that it was from before @since.
 */
static int read_finding(struct check *check, struct lines *lines, __u64 since,
			size_t *broken)
{
	json_object *object = lines_try_parse(lines);
	__u64 time;
	int err;

	if (!object && *lines->text != '{')
		return lines_error(lines, LINE_IS_BROKEN);
	if (!object) {
		*broken = lines->number;
		return 0;
	}

	if (strcmp(lines->table, "finding") || !member_time(object, "time", &time))
		err = lines_error(lines,
				  "This is not a finding of \"rdma resource record\"");
	else
		err = lines_check_version(lines, object);
	if (!err && time >= since)
		err = saved_finding(check, lines, object, NULL);
	else if (!err)
		*broken = 0;
	json_object_put(object);
	return err;
}

/* After this many bad lines, the file is taken for something else. */
#define MAX_ERRORS 10

static int read_file(struct check *check, struct lines *lines, const char *path,
		     __u64 since)
{
	FILE *file = fopen(path, "r");
	int ret, errors = 0;
	size_t broken = 0;

	if (!file) {
		ret = -errno;
		pr_err("Error: Cannot read %s: %s.%s\n", path, strerror(-ret),
		       ret == -ENOENT ? " Is \"rdma resource record\" running?" : "");
		return ret;
	}

	lines_start(lines, path, file);
	while (errors < MAX_ERRORS && (ret = lines_next(lines)) && !ferror(file))
		errors += ret < 0 || read_finding(check, lines, since, &broken);
	fclose(file);
	if (broken) {
		lines->number = broken;
		return lines_error(lines, LINE_IS_BROKEN);
	}
	return errors || ret < 0 ? -EINVAL : 0;
}

/* Reads the findings from the time @since on, in PATH.9 to PATH.1 and then in @path. */
int log_read(struct check *check, const char *path, __u64 since)
{
	struct lines lines = {};
	char older[PATH_MAX];
	bool rotated = false;
	int i, err = 0;

	for (i = 9; i > 0; i--) {
		snprintf(older, sizeof(older), "%s.%d", path, i);
		if (access(older, F_OK))
			continue;

		rotated = true;
		err = read_file(check, &lines, older, since) ? : err;
	}
	if (!rotated || !access(path, F_OK))
		err = read_file(check, &lines, path, since) ? : err;
	lines_free(&lines);
	return err;
}
