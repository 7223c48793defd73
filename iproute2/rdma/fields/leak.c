// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * leak.c	The holders of a leak, as fields
 *
 * A leak is an object whose owner has exited. It lives on because some other
 * process, its holder, has the file through which it was made. /proc is
 * searched once, at a command's first leak.
 */

#include "proc/holder.h"
#include "fields/fields.h"

/* Further reasons, beside those of enum holder_unseen */
#define UNSEEN_ERROR		(UNSEEN_PID_NAMESPACE << 1)
#define UNSEEN_IN_FLIGHT	(UNSEEN_PID_NAMESPACE << 2)

struct holder_list {
	const struct holder **holders;
	size_t count;
	/* The list as text, kept once it has been printed */
	char *text;
	size_t len;
};

/* The holders of one leaked context or cm_id */
struct leak {
	enum holder_kind kind;
	__u32 id, dev_idx;
	struct holder_list sure, possible;
	/* Why there may be more holders: UNSEEN_* bits */
	unsigned int unseen;
};

/* Every holder on the machine, sorted by holder_cmp() */
static struct holders found;
static bool scanned, has_cm_ids;
static int scan_err;
/* The leak that was looked up last. Rows of one context mostly come together. */
static struct leak last;
static bool have_last;
/* The UNSEEN_* bits of all leaks for which no holder was found */
static unsigned int unexplained;

static int holder_cmp(const void *left, const void *right)
{
	const struct holder *a = left, *b = right;

	if (a->kind != b->kind)
		return a->kind < b->kind ? -1 : 1;
	if (a->id != b->id)
		return a->id < b->id ? -1 : 1;
	if (a->redundant != b->redundant)
		return a->redundant ? 1 : -1;
	if (a->pid != b->pid)
		return a->pid < b->pid ? -1 : 1;
	return a->fd < b->fd ? -1 : a->fd > b->fd;
}

static size_t first_holder(enum holder_kind kind, __s64 id, bool redundant)
{
	const struct holder key = { .kind = kind, .id = id, .redundant = redundant };
	size_t low = 0, high = found.count;

	while (low < high) {
		size_t mid = low + (high - low) / 2;

		if (holder_cmp(&found.list[mid], &key) < 0)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

/*
 * Adds to @list the holders of this @kind and @id, on @dev or on any device if
 * that is NULL.
 */
static void collect(struct holder_list *list, enum holder_kind kind, __s64 id,
		    const char *dev, bool redundant)
{
	size_t i;

	for (i = first_holder(kind, id, redundant); i < found.count; i++) {
		const struct holder *holder = &found.list[i];

		if (holder->kind != kind || holder->id != id ||
		    holder->redundant != redundant)
			break;
		if (dev && *holder->dev && strcmp(holder->dev, dev))
			continue;

		list->holders = rd_grow(list->holders, list->count, sizeof(holder));
		list->holders[list->count++] = holder;
	}
}

static void clear(struct holder_list *list)
{
	free(list->holders);
	free(list->text);
	*list = (struct holder_list){};
}

static void find_holders(struct leak *leak, const char *dev)
{
	enum holder_kind kind;

	clear(&leak->sure);
	clear(&leak->possible);
	collect(&leak->sure, leak->kind, leak->id, dev, false);
	if (leak->kind == HOLDER_UVERBS)
		collect(&leak->possible, HOLDER_MAPPING, HOLDER_NO_ID, dev, false);

	/*
	 * Nobody else can hold it. So also name processes that have the device
	 * open, as one of their mappings may be of this context.
	 */
	if (leak->kind == HOLDER_UVERBS && !leak->sure.count && !leak->possible.count)
		collect(&leak->possible, HOLDER_MAPPING, HOLDER_NO_ID, dev, true);
	for (kind = HOLDER_SOCKET; !leak->sure.count && kind <= HOLDER_EXITING; kind++)
		collect(&leak->possible, kind, HOLDER_NO_ID, NULL, false);

	leak->unseen = found.unseen | (scan_err ? UNSEEN_ERROR : 0);
	if (leak->sure.count || leak->possible.count)
		return;

	leak->unseen = leak->unseen ? : UNSEEN_IN_FLIGHT;
	unexplained |= leak->unseen;
}

static int keep_cm_id(const struct holder *holder, void *data)
{
	if (holder->kind == HOLDER_CM_ID)
		holders_add(&found, holder);
	return 0;
}

/*
 * Searches /proc unless that has been done. The cm_ids in each file are read
 * only if wanted.
 */
static void scan(bool with_cm_ids)
{
	size_t i, files;

	if (scanned && (has_cm_ids || !with_cm_ids))
		return;
	if (!scanned)
		scan_err = holders_scan(&found, NULL);

	for (i = 0, files = found.count; with_cm_ids && !scan_err && i < files; i++) {
		struct holder channel = found.list[i];

		if (channel.kind == HOLDER_CM_CHANNEL)
			scan_err = holder_each_cm_id(&found, &channel, keep_cm_id, NULL);
	}
	if (found.count)
		qsort(found.list, found.count, sizeof(*found.list), holder_cmp);
	scanned = true;
	has_cm_ids = with_cm_ids;
	have_last = false;
}

/* Returns NULL unless the row is a leak. The result lasts until the next call. */
static const struct leak *leak_of(const struct res_row *row)
{
	const struct res_table *table = row->query->table;
	bool is_cm_id = table->held_cm_id;
	enum holder_kind kind = is_cm_id ? HOLDER_CM_ID : HOLDER_UVERBS;
	__u64 id;

	if (!res_is_leak(row) || row->query->rd->no_holders ||
	    !res_row_number(row, is_cm_id ? table->held_cm_id(row) : RES_ATTR(RES_CTXN),
			    &id))
		return NULL;

	scan(is_cm_id);
	if (!have_last || last.kind != kind || last.id != id ||
	    last.dev_idx != row->dev_idx) {
		last.kind = kind;
		last.id = id;
		last.dev_idx = row->dev_idx;
		find_holders(&last, is_cm_id ? NULL : row->dev_name);
		have_last = true;
	}
	return &last;
}

/* The number that stands for "-", the empty list, in a filter */
#define NO_HOLDER UINT64_MAX

/* Takes a pid, a range of pids, or a holder as it is printed: 148(loader):fd3 */
static int list_parse(const struct filter_syntax *syntax, struct filter_item *item)
{
	size_t digits = strspn(item->text, "0123456789");

	if (!strcmp(item->text, "-")) {
		item->min = NO_HOLDER;
		item->max = NO_HOLDER;
		return 0;
	}

	if (digits &&
	    (item->text[digits] == '(' || !strncmp(item->text + digits, ":fd", 3)))
		item->text[digits] = '\0';
	return filter_number(syntax, item);
}

/*
 * Gets one holder of a list. The value's num is their number. Its data is a
 * struct holder_list, or else its str is an array that was kept with the row.
 */
static struct res_kept_holder nth_holder(const struct res_value *value, size_t nth,
					 bool named)
{
	const struct holder_list *list = value->data;
	struct res_kept_holder holder = {};
	const char *comm;

	if (!list)
		return ((const struct res_kept_holder *)value->str)[nth];

	holder.pid = list->holders[nth]->pid;
	holder.fd = list->holders[nth]->fd;
	comm = named ? task_name(holder.pid) : NULL;
	holder.named = comm;
	strlcpy(holder.comm, comm ? : "", sizeof(holder.comm));
	return holder;
}

static bool list_match(const struct filter_value *filter, const struct res_value *value)
{
	size_t i;

	for (i = 0; i < value->num; i++)
		if (filter_has_number(filter, nth_holder(value, i, false).pid))
			return true;
	return !value->num && filter_has_number(filter, NO_HOLDER);
}

static void put_list(const void *data)
{
	const struct res_value *value = data;
	size_t i;

	if (!value->num)
		put_char('-');

	for (i = 0; i < value->num; i++) {
		struct res_kept_holder holder = nth_holder(value, i, true);

		if (i)
			put_char(',');
		put_dec(holder.pid);
		if (holder.named) {
			put_char('(');
			if (*holder.comm)
				put_word(holder.comm);
			put_char(')');
		}
		if (holder.fd >= 0) {
			put_str(":fd");
			put_dec(holder.fd);
		}
	}
}

/* All rows of a context print the same list, which can be long, so format it once. */
static void list_text(const struct res_value *value)
{
	struct holder_list *list = (struct holder_list *)value->data;

	if (!list) {
		put_list(value);
		return;
	}
	if (!list->text)
		list->text = put_to_string(put_list, value, &list->len);
	put_bytes(list->text, list->len);
}

static void list_json(const char *key, const struct res_value *value)
{
	size_t i;

	open_json_array(PRINT_JSON, key);
	for (i = 0; i < value->num; i++) {
		struct res_kept_holder holder = nth_holder(value, i, true);

		open_json_object(NULL);
		jsonw_u64_field(get_json_writer(), "pid", holder.pid);
		if (holder.named)
			print_json_name("comm", holder.comm);
		if (holder.fd >= 0)
			jsonw_u64_field(get_json_writer(), "fd", holder.fd);
		close_json_object();
	}
	close_json_array(PRINT_JSON, NULL);
}

/* Adds the list in @value to a row that is being kept. */
void res_keep_holders(struct res_builder *builder, const struct res_field *field,
		      const struct res_value *value)
{
	struct res_kept_holder *holders = rd_alloc((value->num + 1) * sizeof(*holders));
	size_t i;

	for (i = 0; i < value->num; i++)
		holders[i] = nth_holder(value, i, true);
	res_builder_add(builder, field, value->num, holders,
			value->num * sizeof(*holders));
	free(holders);
}

/* Matches by any of the pids, and sorts by how many there are */
const struct res_type res_type_holders = {
	.syntax = "NUMBER",
	.parse = list_parse,
	.match = list_match,
	.compare = res_compare_numbers,
	.text = list_text,
	.json = list_json,
};

static enum res_state no_leak(const struct res_row *row, const struct res_field *field)
{
	return res_owner(row) ? RES_NONE : res_missing(row, field);
}

static enum res_state get_sure(const struct res_row *row, const struct res_field *field,
			       struct res_value *value)
{
	const struct leak *leak = leak_of(row);

	if (!leak)
		return no_leak(row, field);

	value->data = &leak->sure;
	value->num = leak->sure.count;
	value->partial = leak->unseen;
	return RES_FOUND;
}

static enum res_state get_possible(const struct res_row *row,
				   const struct res_field *field, struct res_value *value)
{
	const struct leak *leak = leak_of(row);

	if (!leak)
		return no_leak(row, field);

	value->data = &leak->possible;
	value->num = leak->possible.count;
	return value->num ? RES_FOUND : RES_NONE;
}

const struct res_field res_holder_fields[] = {
	{ "holders", &res_type_holders, RES_ALWAYS,
	  .flags = RES_OWNED | RES_NEWER | RES_SCANNED, .get = get_sure,
	  .help = "If the owner has exited: the processes whose open files keep the "
		  "object alive, each as PID(COMM):fdN, or - if none was found. The "
		  "object is freed when all of them close it. The context may have an "
		  "heir, so see that field before you kill one. A filter takes their "
		  "pids, and sort goes by how many there are." },
	{ "possible-holders", &res_type_holders, RES_ALWAYS,
	  .flags = RES_OWNED | RES_NEWER | RES_SCANNED, .get = get_possible,
	  .help = "If the owner has exited: processes that may keep it alive. They "
		  "map memory of the device, which pins one context without saying "
		  "which. If no holder was found, the list also has processes that "
		  "have files in a socket or an io_uring, or are stuck in their exit." },
	{}
};

static bool owner_has_failed(const struct res_row *row)
{
	__u64 code = 0;

	res_row_number(row, RES_ATTR(RES_EXIT_CODE), &code);
	return code || ROW_ATTR(row, RES_EXIT_SIGNAL);
}

/*
 * A daemon detaches by forking, and starting a session in the child, while its
 * parent exits with success. An unrelated process that was handed the file
 * is in another session too, but is older than the context.
 */
static bool has_detached(const struct res_row *row, __u32 pid)
{
	__u64 creator, session, age;
	pid_t own = getsid(pid);

	if (owner_has_failed(row) || own <= 0 || !task_proc_is_ours() ||
	    !res_row_number(row, RES_ATTR(RES_CREATOR_PID), &creator) ||
	    !res_row_number(row, RES_ATTR(RES_CREATOR_SID), &session) ||
	    !res_row_number(row, RES_ATTR(RES_AGE), &age))
		return false;
	return own != session && own != creator && task_is_younger(pid, age);
}

static enum res_state get_heir(const struct res_row *row, const struct res_field *field,
			       struct res_value *value)
{
	const struct leak *leak;
	size_t i;

	if (!res_is_leak(row))
		return no_leak(row, field);
	if (res_row_number(row, field->attr, &value->num))
		return RES_FOUND;

	leak = leak_of(row);
	for (i = 0; leak && i < leak->sure.count; i++) {
		value->num = leak->sure.holders[i]->pid;
		if (has_detached(row, value->num))
			return RES_FOUND;
	}

	/* A holder that we may not inspect could be a daemon. */
	if (leak && !leak->sure.count && leak->unseen & ~UNSEEN_IN_FLIGHT &&
	    !owner_has_failed(row))
		return RES_UNCERTAIN;
	return RES_NONE;
}

static enum res_state get_is_leak(const struct res_row *row,
				  const struct res_field *field, struct res_value *value)
{
	enum res_state state = get_heir(row, res_heir_fields, value);

	value->num = state != RES_FOUND && res_is_leak(row);
	return state > RES_NONE ? state : RES_FOUND;
}

const struct res_field res_heir_fields[] = {
	{ "heir", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_HEIR_PID),
	  .flags = RES_DIAG | RES_SCANNED, .get = get_heir,
	  .help = "If the owner has exited: the process that has taken the context "
		  "over. That is one that has made a call on it, or a daemon that the "
		  "owner has started. 0 if it is outside your pid namespace." },
	{ "leak", &res_type_flag, RES_EXTRA,
	  .flags = RES_DIAG | RES_SCANNED | RES_NONZERO,
	  .get = get_is_leak,
	  .help = "The owner has exited, and there is no heir." },
	{}
};

/* Whether nobody has taken over the context in @row from an owner that has exited */
bool res_ctx_is_abandoned(const struct res_row *row)
{
	struct res_value value;

	return res_is_leak(row) && res_get(row, res_heir_fields, &value) != RES_FOUND;
}

/* The name of each UNSEEN_* bit, by the bit's number */
static const char *unseen_name(__u8 bit)
{
	static const char * const names[] = {
		"permission", "hidepid", "pid-namespace", "error", "in-flight",
	};

	return res_name_in(names, ARRAY_SIZE(names), bit, "unknown");
}

static enum res_state get_unseen(const struct res_row *row, const struct res_field *field,
				 struct res_value *value)
{
	const struct leak *leak = leak_of(row);

	if (!leak)
		return no_leak(row, field);

	value->num = leak->unseen;
	value->data = field;
	return value->num ? RES_FOUND : RES_NONE;
}

const struct res_field res_unseen_fields[] = {
	{ "holders-unseen", &res_type_set, RES_EXTRA,
	  .flags = RES_OWNED | RES_NEWER | RES_SCANNED, .get = get_unseen,
	  .names = unseen_name,
	  .help = "Why a leak may have holders that are not listed: no permission "
		  "to inspect some processes, /proc hides them (hidepid), they are "
		  "outside your pid-namespace, or there was an error in reading "
		  "/proc. in-flight means that every process was inspected and none "
		  "has the file. Without this field the lists are complete." },
	{}
};

/* With --no-holders a filter on holders would match nothing, so refuse it. */
int res_check_no_holders(const struct res_query *query)
{
	if (!query->rd->no_holders || !res_query_needs_holders(query))
		return 0;

	pr_err("Error: This asks about holders, which --no-holders leaves out.\n");
	return -EINVAL;
}

/* Ends a command. Warns if a leak's holder was not found, and says why. */
void res_leaks_forget(void)
{
	if (scan_err)
		pr_err_once("Warning: Cannot read /proc to find holders: %s.\n",
			    strerror(-scan_err));
	holders_explain(unexplained, "Warning");
	if (unexplained & UNSEEN_IN_FLIGHT)
		pr_err_once("Warning: No process shows the file of a leak. It may be closing just now, or in a socket that is itself in flight.\n");

	holders_free(&found);
	clear(&last.sure);
	clear(&last.possible);
	memset(&found, 0, sizeof(found));
	memset(&last, 0, sizeof(last));
	scanned = false;
	has_cm_ids = false;
	have_last = false;
	unexplained = 0;
	scan_err = 0;
}
