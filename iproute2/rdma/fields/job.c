// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * job.c	The uid, the cgroup and the job of an object's owner, as fields
 *
 * The kernel records both when a process opens a device or takes a cm_id. A
 * live process can change them afterwards, so /proc is asked first.
 */

#include <pwd.h>

#include "proc/cgroup.h"
#include "proc/job.h"
#include "fields/fields.h"

#define USUAL_MOUNT "/sys/fs/cgroup"

static int uid_parse(const struct filter_syntax *syntax, struct filter_item *item)
{
	const struct passwd *user = NULL;

	/* A user's name may start with a digit or have a dash, so try names first. */
	if (item->text[strspn(item->text, "0123456789-")])
		user = getpwnam(item->text);
	if (user) {
		item->min = user->pw_uid;
		item->max = user->pw_uid;
		return 0;
	}
	if (strchr("0123456789-", *item->text))
		return filter_number(syntax, item);

	pr_err("Invalid %s \"%s\": there is no such user\n", syntax->key, item->text);
	return -EINVAL;
}

const struct res_type res_type_uid = {
	.syntax = "USER",
	.parse = uid_parse,
	.match = res_match_number,
	.compare = res_compare_numbers,
	.text = res_text_number,
	.json = res_json_number,
};

/*
 * Removes repeated and final slashes from @path, so that the root is the empty
 * string. Returns the part after /sys/fs/cgroup if the path starts with that.
 */
static char *tidy_path(char *path)
{
	char *in, *out = path;

	for (in = path; *in; in++)
		if (*in != '/' || (in[1] && in[1] != '/'))
			*out++ = *in;
	*out = '\0';
	return cgroup_is_within(path, USUAL_MOUNT) ? path + strlen(USUAL_MOUNT) : path;
}

static int cgroup_parse(const struct filter_syntax *syntax, struct filter_item *item)
{
	if (filter_text(syntax, item))
		return -EINVAL;
	if (*item->text != '/') {
		pr_err("Invalid %s \"%s\": valid are paths as in /proc/PID/cgroup, starting with / and with \\x2c for a comma\n",
		       syntax->key, item->text);
		return -EINVAL;
	}

	item->text = tidy_path(item->text);
	return 0;
}

static bool cgroup_exists(const char *path)
{
	char *copy = rd_strdup(path);
	bool exists = cgroup_id(tidy_path(copy), 0);

	free(copy);
	return exists;
}

/* systemd puts the four characters \x2d into the names of cgroups. */
static int spell_path(FILE *list, const struct filter_syntax *syntax, const char *path)
{
	return filter_spell_name(list, syntax, path, cgroup_exists);
}

static int cgroup_spell(FILE *list, const struct filter_syntax *syntax, const char *arg)
{
	if (strchr(arg, ',') && cgroup_exists(arg))
		return spell_path(list, syntax, arg);
	return filter_spell_words(list, syntax, arg, spell_path);
}

/* Matches if the filter has the row's cgroup, or any cgroup above it. */
static bool cgroup_match(const struct filter_value *filter, const struct res_value *value)
{
	char *top = rd_strdup(value->str), *end = top + strlen(top);
	bool found = false;

	for (; end && !found; end = strrchr(top, '/')) {
		*end = '\0';
		found = filter_has_text(filter, top, 0, 0) &&
			cgroup_is_within(value->str, top);
	}
	free(top);
	return found;
}

const struct res_type res_type_cgroup = {
	.syntax = "PATH",
	.parse = cgroup_parse,
	.spell = cgroup_spell,
	.match = cgroup_match,
	.compare = res_compare_strings,
	.text = res_text_word,
	.json = res_json_string,
};

static int job_parse(const struct filter_syntax *syntax, struct filter_item *item)
{
	size_t len;

	if (filter_text(syntax, item))
		return -EINVAL;

	/* A container's whole id stands for the short one. */
	len = strlen("container/") + JOB_CONTAINER_DIGITS;
	if (!strncasecmp(item->text, "container/", strlen("container/")) &&
	    strlen(item->text) > len)
		item->text[len] = '\0';

	for (len = strlen(item->text); len > 1 && item->text[len - 1] == '/'; len--)
		item->text[len - 1] = '\0';
	return 0;
}

/* "slurm" matches every Slurm job, and a path those below it. */
static bool job_match(const struct filter_value *filter, const struct res_value *value)
{
	char top[JOB_SIZE], *end = top + strlcpy(top, value->str, sizeof(top));

	if (end >= top + sizeof(top))
		return false;

	for (; end && end > top; end = strrchr(top, '/')) {
		*end = '\0';
		if (filter_has_name(filter, top))
			return true;
	}
	return false;
}

static int job_compare(const struct res_value *a, const struct res_value *b)
{
	return strverscmp(a->str, b->str);
}

const struct res_type res_type_job = {
	.syntax = "NAME",
	.parse = job_parse,
	.spell = filter_spell_text,
	.match = job_match,
	.compare = job_compare,
	.text = res_text_word,
	.json = res_json_string,
};

static bool live_uid(__u32 pid, struct res_value *value)
{
	__u32 uid;

	if (!task_uid(pid, &uid))
		return false;

	value->num = uid;
	return true;
}

static bool live_cgroup(__u32 pid, struct res_value *value)
{
	value->str = task_cgroup(pid);
	return value->str;
}

static bool live_job(__u32 pid, struct res_value *value)
{
	value->str = task_job(pid);
	return value->str;
}

/* Gets @field, which is a uid, a cgroup or a job, of the process /proc/@pid. */
enum res_state res_job_of_task(__u32 pid, const struct res_field *field,
			       struct res_value *value)
{
	bool found = field->type == &res_type_uid ? live_uid(pid, value) :
		     field->type == &res_type_job ? live_job(pid, value) :
						    live_cgroup(pid, value);

	if (found)
		return RES_FOUND;
	return task_proc_is_ours() && task_is_gone(pid) ? RES_NONE : RES_WITHHELD;
}

/* An event's pid may be another process's by now, so use only the kernel's record. */
static void trace_event(const struct res_row *row, struct res_record *record)
{
	const struct res_cached_ctx *ctx = NULL;

	res_record_of_row(row, record);
	if (!row->query->table->has_job && ROW_ATTR(row, RES_CTXN))
		ctx = res_cache_find(record->dev_idx, record->ctxn);
	if (ctx)
		*record = ctx->record;
	record->pid = 0;
}

/*
 * Returns true if the owner is alive and @live has filled in @value from /proc.
 * Otherwise the caller falls back on @record, which comes from the row or from
 * the row's context.
 */
static bool trace_owner(const struct res_row *row,
			bool (*live)(__u32, struct res_value *), struct res_value *value,
			struct res_record *record)
{
	const struct res_record *ctx;

	if (row->query->for_monitor) {
		trace_event(row, record);
		return false;
	}

	res_record_of_row(row, record);
	if (record->pid && task_proc_is_ours() && live(record->pid, value))
		return true;
	if (row->query->table->has_job || !ROW_ATTR(row, RES_CTXN) ||
	    !ROW_ATTR(row, RES_OWNER))
		return false;

	ctx = res_record_of_ctx(row->query->rd, record->dev_idx, record->ctxn);
	if (!ctx)
		return false;

	*record = *ctx;
	return record->pid && task_proc_is_ours() && live(record->pid, value);
}

static enum res_state jobless(const struct res_row *row, const struct res_field *field,
			      const struct res_record *record)
{
	if (record->owner == RDMA_NL_RES_OWNER_KERNEL)
		return RES_NONE;
	if (record->pid)
		return task_is_gone(record->pid) ? RES_NONE : RES_WITHHELD;
	return res_withheld(row, field);
}

static enum res_state get_uid(const struct res_row *row, const struct res_field *field,
			      struct res_value *value)
{
	struct res_record record;

	if (trace_owner(row, live_uid, value, &record))
		return RES_FOUND;

	value->num = record.uid;
	return record.has_uid ? RES_FOUND : jobless(row, field, &record);
}

/* Returns the path that the kernel has kept for the owner in @record, or NULL. */
static const char *kept_path(const struct res_row *row, const struct res_record *record)
{
	if (record->cgroup_path)
		return record->cgroup_path;
	return row->query->for_monitor ? res_cache_path(record) :
					 res_record_path(row->query->rd, record);
}

static enum res_state recorded_cgroup(const struct res_row *row,
				      const struct res_field *field,
				      const struct res_record *record,
				      struct res_value *value)
{
	if (!record->cgroup_id)
		return jobless(row, field, record);

	value->str = (row->query->for_monitor ? res_cache_cgroup :
						cgroup_path)(record->cgroup_id);
	/* The id is that of the v2 cgroup, and the job may have been in a v1 one. */
	if (value->str && (strcmp(value->str, "/") || !cgroup_has_v1()))
		return RES_FOUND;

	/* The kernel's path does not cover a v1 hierarchy that has no controller. */
	if (!kept_path(row, record) ||
	    (value->str && !strcmp(kept_path(row, record), "/")))
		return value->str ? RES_UNCERTAIN : RES_REMOVED;

	value->str = kept_path(row, record);
	return RES_FOUND;
}

static enum res_state get_cgroup(const struct res_row *row, const struct res_field *field,
				 struct res_value *value)
{
	struct res_record record;

	if (trace_owner(row, live_cgroup, value, &record))
		return RES_FOUND;
	return recorded_cgroup(row, field, &record, value);
}

static enum res_state get_job(const struct res_row *row, const struct res_field *field,
			      struct res_value *value)
{
	/* The monitor runs for ever, and is done with each value before the next. */
	static char job[JOB_SIZE];
	struct res_record record;
	enum res_state state;

	if (res_owner(row) == RDMA_NL_RES_OWNER_KERNEL) {
		value->str = "kernel";
		return RES_FOUND;
	}
	if (trace_owner(row, live_job, value, &record))
		return RES_FOUND;

	value->str = kept_path(row, &record);
	state = value->str ? RES_FOUND : recorded_cgroup(row, field, &record, value);
	if (state != RES_FOUND)
		return state;

	job_of_cgroup(value->str, job);
	value->str = row->query->for_monitor ? job : intern(job);
	return RES_FOUND;
}

static enum res_state get_cgroup_id(const struct res_row *row,
				    const struct res_field *field,
				    struct res_value *value)
{
	struct res_record record;

	if (trace_owner(row, live_cgroup, value, &record))
		value->num = cgroup_id(value->str, record.cgroup_id);
	else
		value->num = record.cgroup_id;
	return value->num ? RES_FOUND : jobless(row, field, &record);
}

static bool cgroup_id_shown(const struct res_row *row, enum res_form form)
{
	struct res_value path;

	return (form == RES_JSON && row->query->table->has_job) ||
	       res_get(row, &res_job_fields[1], &path) != RES_FOUND;
}

const struct res_field res_job_fields[] = {
	{ "uid", &res_type_uid, RES_EXTRA, .flags = RES_OWNED | RES_NEWER,
	  .get = get_uid, .kernel_filter = RES_FILTER(UID),
	  .help = "The owner's effective uid. For a live process it comes from "
		  "/proc. For any other it is the uid that the process had when it "
		  "opened the device or took the cm_id." },
	{ "cgroup", &res_type_cgroup, RES_EXTRA, .flags = RES_OWNED | RES_NEWER,
	  .get = get_cgroup, .kernel_filter = RES_FILTER(CGROUP_ID),
	  .help = "The owner's cgroup, found in the same way as its uid. It is the "
		  "v2 path of /proc/PID/cgroup, or the longest v1 path if the "
		  "process is in the v2 root. A filter matches a cgroup and all "
		  "below it." },
	{ "cgroup-id", &res_type_number, RES_EXTRA, .flags = RES_OWNED | RES_NEWER,
	  .get = get_cgroup_id, .shown = cgroup_id_shown, .max = UINT64_MAX,
	  .help = "The id of the owner's v2 cgroup. It is printed when the path "
		  "cannot be: the cgroup has been removed or is not mounted, or the "
		  "job may have been in a v1 cgroup. In JSON, contexts and cm_ids "
		  "always have it." },
	{}
};

const struct res_field res_job_name_fields[] = {
	{ "job", &res_type_job, RES_EXTRA, .flags = RES_OWNED | RES_NEWER, .get = get_job,
	  .help = "The owner's job, from its cgroups: slurm/301, pod/UID, "
		  "container/ID, a systemd unit such as nginx.service, or else the "
		  "cgroup's path. It is kernel for a module. A leak keeps its job "
		  "after the cgroup has been removed. The filter \"job slurm\" matches "
		  "every Slurm job." },
	{}
};
