// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * holders.c	The processes and modules that hold a device, a context or a cm_id
 */

#include "proc/holder.h"
#include "tables/tables.h"

static const struct holder *holder_of(const struct res_row *row)
{
	return row->data;
}

/* Whether it is unknown which context @holder holds, or whether it holds any */
static bool is_possible(const struct holder *holder)
{
	return holder->kind == HOLDER_MAPPING || holder_may_be_any(holder) ||
	       ((holder->kind == HOLDER_UVERBS || holder->kind == HOLDER_UMAD) &&
		!*holder->dev);
}

static enum res_state get_pid(const struct res_row *row, const struct res_field *field,
			      struct res_value *value)
{
	value->num = holder_of(row)->pid;
	return holder_of(row)->kind == HOLDER_KERNEL ? RES_NONE : RES_FOUND;
}

static enum res_state get_comm(const struct res_row *row, const struct res_field *field,
			       struct res_value *value)
{
	const struct holder *holder = holder_of(row);

	value->num = holder->kind == HOLDER_KERNEL ? COMM_MODULE : COMM_PROCESS;
	value->str =
		holder->kind == HOLDER_KERNEL ? holder->module : task_name(holder->pid);
	return value->str ? RES_FOUND : RES_NONE;
}

static enum res_state get_fd(const struct res_row *row, const struct res_field *field,
			     struct res_value *value)
{
	value->num = holder_of(row)->fd;
	return holder_of(row)->fd < 0 ? RES_NONE : RES_FOUND;
}

static enum res_state get_dev(const struct res_row *row, const struct res_field *field,
			      struct res_value *value)
{
	const struct holder *holder = holder_of(row);

	res_link_of_dev(value, *holder->dev ? holder->dev : NULL);
	return !*holder->dev && is_possible(holder) ? RES_MAYBE : RES_FOUND;
}

static bool dev_shown(const struct res_row *row, enum res_form form)
{
	struct res_value value;

	res_get(row, res_query_field(row->query, "dev"), &value);
	return value.str;
}

static enum res_state get_ctxn(const struct res_row *row, const struct res_field *field,
			       struct res_value *value)
{
	const struct holder *holder = holder_of(row);
	const struct holders *found = row->query->priv;

	value->num = holder->id;
	if (holder->kind == HOLDER_UVERBS && holder->id != HOLDER_NO_ID)
		return RES_FOUND;
	if (holder->kind == HOLDER_UVERBS && found->undescribed)
		return RES_UNREPORTED;
	return is_possible(holder) ? RES_UNCERTAIN : RES_NONE;
}

static enum res_state get_cm_idn(const struct res_row *row, const struct res_field *field,
				 struct res_value *value)
{
	const struct holder *holder = holder_of(row);
	const struct holders *found = row->query->priv;

	value->num = holder->id;
	if (holder->kind == HOLDER_CM_ID || holder->kind == HOLDER_KERNEL)
		return RES_FOUND;
	if (holder->kind == HOLDER_CM_CHANNEL && found->undescribed)
		return RES_UNREPORTED;
	return holder_may_be_any(holder) ? RES_UNCERTAIN : RES_NONE;
}

static const char *via_name(__u8 kind)
{
	static const char * const names[] = {
		[HOLDER_EVENT] = "event-channel",
		[HOLDER_MAPPING] = "mapping",
		[HOLDER_CM_CHANNEL] = "cm-channel",
		[HOLDER_UMAD] = "umad",
		[HOLDER_KERNEL] = "kernel",
		[HOLDER_SOCKET] = "socket",
		[HOLDER_IO_URING] = "io_uring",
		[HOLDER_EXITING] = "exiting",
	};

	return res_name_in(names, ARRAY_SIZE(names), kind, "unknown");
}

static enum res_state get_via(const struct res_row *row, const struct res_field *field,
			      struct res_value *value)
{
	enum holder_kind kind = holder_of(row)->kind;

	value->str = via_name(kind);
	return kind == HOLDER_UVERBS || kind == HOLDER_CM_ID ? RES_NONE : RES_FOUND;
}

static enum res_state get_possible(const struct res_row *row,
				   const struct res_field *field, struct res_value *value)
{
	value->num = is_possible(holder_of(row));
	return RES_FOUND;
}

static enum res_state get_job(const struct res_row *row, const struct res_field *field,
			      struct res_value *value)
{
	if (holder_of(row)->kind != HOLDER_KERNEL)
		return res_job_of_task(holder_of(row)->pid, field, value);

	value->str = "kernel";
	return field->type == &res_type_job ? RES_FOUND : RES_NONE;
}

static enum res_state get_state(const struct res_row *row, const struct res_field *field,
				struct res_value *value)
{
	if (holder_of(row)->kind == HOLDER_KERNEL)
		return RES_NONE;

	value->num = task_state(holder_of(row)->pid);
	value->str = task_state_name(value->num);
	return value->num ? RES_FOUND : RES_NONE;
}

/* Returns an enum rdma_nl_res_owner, or 0 if that is not known. */
static __u8 owner_of(struct rd *rd, const struct holder *holder)
{
	const struct res_record *ctx = NULL;
	const struct dev_map *dev;

	if (holder->kind == HOLDER_KERNEL)
		return RDMA_NL_RES_OWNER_KERNEL;
	if (!rd->devs_read && rd_read_devs(rd))
		return 0;
	if (holder->kind == HOLDER_CM_ID)
		return res_owner_of_cm_id(rd, holder->id);

	list_for_each_entry(dev, &rd->dev_map_list, list)
		if (!strcmp(dev->dev_name, holder->dev))
			ctx = res_record_of_ctx(rd, dev->idx, holder->id);
	return ctx ? ctx->owner : 0;
}

/*
 * The owner comes from netlink, which lists no context of a device that is
 * being removed.
 */
static enum res_state get_owner(const struct res_row *row, const struct res_field *field,
				struct res_value *value)
{
	const struct holder *holder = holder_of(row);
	const struct holders *found = row->query->priv;

	if (holder->id == HOLDER_NO_ID)
		return found->undescribed ? RES_UNREPORTED :
		       is_possible(holder) ? RES_UNCERTAIN : RES_NONE;

	value->num = owner_of(row->query->rd, holder);
	value->str = nldev_res_owner_name(value->num);
	return value->num ? RES_FOUND : RES_UNCERTAIN;
}

static const struct res_field fields[] = {
	{ .group = res_hostname_fields },
	{ "pid", &res_type_number, RES_ALWAYS, .get = get_pid,
	  .help = "The process that holds the file." },
	{ "comm", &res_type_comm, RES_ALWAYS, .get = get_comm,
	  .help = "The name of that process, or of a kernel module in brackets." },
	{ "fd", &res_type_number, RES_ALWAYS, .get = get_fd,
	  .help = "The file descriptor, which may be that of any of its threads." },
	{ "dev", &res_type_dev, RES_ALWAYS, .get = get_dev, .shown = dev_shown,
	  .help = "The device. A possible holder whose device is not known matches "
		  "any filter on it." },
	{ "link", &res_type_link, 0, .get = get_dev,
	  .help = "The same as dev." },
	{ "ctxn", &res_type_number, RES_ALWAYS, .get = get_ctxn,
	  .help = "The context that the file holds." },
	{ "cm-idn", &res_type_number, RES_ALWAYS, .get = get_cm_idn,
	  .help = "The cm_id that the file holds. A file that has several gets a "
		  "row for each." },
	{ "via", &res_type_name, RES_ALWAYS, .get = get_via, .names = via_name,
	  .help = "How the process holds the device, if not by an open context or "
		  "cm_id. event-channel is an event file of a device that it has "
		  "otherwise closed. mapping is memory of such a device. cm-channel "
		  "is an rdma_cm file with no id, which keeps only a module loaded. "
		  "umad is a MAD or issm file. socket is a unix socket in which "
		  "files wait to be received. io_uring is a ring with a registered "
		  "RDMA file. exiting is a process that has been closing its files "
		  "for over 0.2 seconds. kernel is no process, but a module that "
		  "still has a cm_id on a device that is being removed." },
	{ "possible", &res_type_flag, RES_ALWAYS, .flags = RES_NONZERO,
	  .get = get_possible,
	  .help = "/proc does not tell which context the process holds, or whether "
		  "it holds any." },
	{ "uid", &res_type_uid, RES_EXTRA, .get = get_job,
	  .help = "The holder's own effective uid." },
	{ "cgroup", &res_type_cgroup, RES_EXTRA, .get = get_job,
	  .help = "The holder's own cgroup." },
	{ "owner", &res_type_name, RES_EXTRA, .get = get_owner,
	  .names = nldev_res_owner_name,
	  .help = "The owner of the context or cm_id that it holds. That of a "
		  "context is not known while its device is being removed." },
	{ "state", &res_type_name, RES_EXTRA, .get = get_state, .names = task_state_name,
	  .help = "What the holder's main thread is doing. A stopped process takes no "
		  "signal but SIGKILL until it is continued. A blocked one is in an "
		  "uninterruptible sleep." },
	{ "job", &res_type_job, RES_EXTRA, .get = get_job,
	  .help = "The holder's own job, named as in the other tables." },
	{}
};

/* Passes each holder to @take, with the cm_ids of a file in place of that file. */
static int each_holder(const struct holders *found, holder_take_t take, void *data)
{
	int ret = 0;
	size_t i;

	for (i = 0; i < found->count && !ret; i++) {
		const struct holder *holder = &found->list[i];

		ret = holder->kind == HOLDER_CM_CHANNEL ?
		      holder_each_cm_id(found, holder, take, data) : take(holder, data);
	}
	return ret;
}

/* Stops at a holder of the device @name, and corrects the letter case of @name. */
static int names_dev(const struct holder *holder, void *name)
{
	if (!*holder->dev || strcasecmp(holder->dev, name))
		return 0;

	strcpy(name, holder->dev);
	return RES_ENOUGH;
}

static bool may_be_held(const struct holders *found, char *name)
{
	size_t i;

	if (each_holder(found, names_dev, name))
		return true;
	for (i = 0; i < found->count; i++)
		if (!*found->list[i].dev && is_possible(&found->list[i]))
			return true;
	return false;
}

/* A device of another net namespace is not in our sysfs, and only its holders name it. */
static bool may_exist(const struct holders *found, char *name)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/class/infiniband/%s", name);
	if (!strcmp(name, "-") || (*name && *name != '.' && !access(path, F_OK)))
		return true;
	return may_be_held(found, name);
}

static int check_devs(const struct res_query *query, const struct holders *found)
{
	const struct res_filter *filter;
	size_t i;

	for (filter = query->filters; filter < query->filters + query->count; filter++) {
		for (i = 0; res_filter_is_link(filter) && i < filter->value.count; i++) {
			if (may_exist(found, filter->value.items[i].text))
				continue;

			pr_err("Wrong device name - %s\n", filter->value.items[i].text);
			return -ENOENT;
		}
	}
	return 0;
}

struct kernel_users {
	struct res_sink sink;
	struct holders *found;
};

static int add_kernel_user(struct res_sink *sink, const struct res_row *row)
{
	const struct kernel_users *users = container_of(sink, struct kernel_users, sink);
	const char *module = res_row_string(row, RES_ATTR(RES_KERN_NAME));
	struct holder holder = { HOLDER_KERNEL, .fd = -1 };
	__u64 idn;

	if (!module || !row->dev_name ||
	    !res_row_number(row, RES_ATTR(RES_CM_IDN), &idn) ||
	    !res_dev_is_being_removed(row->query->rd, row->dev_name))
		return 0;

	holder.id = idn;
	strlcpy(holder.dev, row->dev_name, sizeof(holder.dev));
	strlcpy(holder.module, module, sizeof(holder.module));
	holders_add(users->found, &holder);
	return 0;
}

/*
 * Adds the kernel's cm_ids on devices that are being removed. An older kernel
 * lists none.
 */
static void add_kernel_holders(struct rd *rd, struct holders *found)
{
	struct kernel_users users = { { add_kernel_user }, found };
	struct res_query query;

	res_query_init(&query, rd, &res_cm_id_table);
	query.quiet = true;
	res_query_run(&query, &users.sink);
	res_query_free(&query);
}

/*
 * A module can block a removal without having a cm_id. Say so if no row names
 * the device.
 */
static int explain_removal(char *name, void *data)
{
	const struct res_query *query = data;

	if (query->quiet || each_holder(query->priv, names_dev, name) ||
	    (query->completes && query->matched))
		return 0;

	pr_err("%s: %s is being removed, and no row is known to hold it. /proc/PID/stack of the process that removes it shows what that waits for.\n",
	       query->matched ? "Warning" : "Error", name);
	return query->matched ? 0 : -ENODATA;
}

/* @data is the one row that is used for every holder. */
static int emit(const struct holder *holder, void *data)
{
	struct res_row *row = data;

	row->data = holder;
	row->serial++;
	return holder->redundant ? 0 : res_query_emit(row);
}

static int fetch(struct res_query *query)
{
	/*
	 * Static, as a sink that keeps rows reads it after this function has
	 * returned
	 */
	static struct holders found;
	struct res_row row = { query, .size = sizeof(*found.list),
			       .dev_idx = RES_NO_DEV };
	const struct filter_value *pids = res_query_wanted(query, "pid");
	bool removal = !pids && res_wants_removed_dev(query);
	int ret, err;

	query->priv = &found;
	err = holders_scan(&found, pids);
	if (removal)
		add_kernel_holders(query->rd, &found);

	ret = err || query->devs_may_go ? err : check_devs(query, &found);
	if (!ret) {
		ret = each_holder(&found, emit, &row);
		err = min(ret, 0);
	}
	if (err)
		pr_err("Cannot read /proc: %s\n", strerror(-err));
	if (!ret && removal)
		ret = res_each_removed_dev(query, explain_removal, query);
	holders_free(&found);

	holders_explain(found.unseen, query->matched ? "Warning" : "Error");
	if (found.undescribed && !query->completes)
		pr_err("Warning: This kernel does not report which contexts and cm_ids a file holds.\n");
	return ret ? : found.unseen && !query->matched ? -ENODATA : 0;
}

static const struct res_column columns[] = {
	{ "PID", "pid" }, { "COMM", "comm" }, { "FD", "fd" }, { "DEV", "dev" },
	{ "CTXN", "ctxn" }, { "CM-IDN", "cm-idn" }, { "VIA", "via" },
	{ "OWNER", "owner" }, { "UID", "uid" }, { "CGROUP", "cgroup", .elastic = true },
	{ "STATE", "state" }, {}
};

static const char * const examples[] = {
	"resource show holders dev rxe0",
	"-d resource show holders owner exited",
	NULL
};

const struct res_table res_holders_table = {
	.name = "holders",
	.fields = fields,
	.abbreviated = "dev pid ctxn cm-idn comm",
	.columns = columns,
	.about = "Processes that hold a device, a context or a cm_id, from /proc.",
	.examples = examples,
	.scans_proc = true,
	.fetch = fetch,
};
