// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * usage.c	Add up resources by job, cgroup, process, user or device
 *
 * Each key takes its values from the field of the same name in the table that is
 * being read. The kernel keeps each context's totals, so objects are counted
 * one by one only for modules, and on a kernel that has no such totals.
 */

#include <search.h>

#include "tables/tables.h"

/* Indexes of fields[]: first the keys, by which the rows are grouped */
enum {
	HOST, JOB, CGROUP, CGROUP_ID, PID, COMM, CREATOR_PID, CREATOR_COMM, UID, MODULE,
	DEV,
	KEYS
};

/* Then the totals that count contexts. The other totals follow. */
enum { CTX = KEYS, LEAKED };

#define MAX_FIELDS 32

/* The keys that each word of "by" stands for */
static const unsigned int key_sets[KEYS] = {
	[HOST] = BIT(HOST),
	[JOB] = BIT(JOB),
	[CGROUP] = BIT(CGROUP) | BIT(CGROUP_ID),
	[PID] = BIT(PID) | BIT(COMM) | BIT(CREATOR_PID) | BIT(CREATOR_COMM),
	[UID] = BIT(UID),
	[DEV] = BIT(DEV),
};

/* Each of these but the first has a total of the same name. */
static const struct res_table * const tables[] = {
	&res_ctx_table, &res_cm_id_table, &res_pd_table, &res_cq_table, &res_qp_table,
	&res_mr_table, &res_srq_table,
};

enum { CONTEXTS, CM_IDS, TABLES = ARRAY_SIZE(tables) };

struct group {
	/* A bit for each key whose value is known */
	unsigned int has;
	struct res_value values[MAX_FIELDS];
};

struct usage {
	struct res_sink sink;
	/* A bit for each key that "by" has chosen */
	unsigned int keys;
	__u64 depth;
	struct res_query queries[TABLES];
	/*
	 * For each of fields[], the field of that name in the table that is
	 * being read
	 */
	const struct res_field *sources[MAX_FIELDS];
	/* The index in fields[] of the total that counts its rows */
	int total;
	/*
	 * A bit for each table that lacks the field of some filter. Its objects
	 * are counted only in groups that have a context.
	 */
	unsigned int unfiltered;
	/* Modules get rows of their own. */
	bool kernel;
	/* The contexts have no totals, so all objects are counted. */
	bool unreported;
	/* A bit for each of fields[] that this kernel does not report */
	__u64 lacking;
	void *tree;
	struct group **groups;
	size_t count;
};

static const struct res_field fields[MAX_FIELDS + 1];

static enum res_state get_value(const struct res_row *row, const struct res_field *field,
				struct res_value *value)
{
	const struct usage *usage = row->query->priv;
	const struct group *group = row->data;
	int idx = field - fields;

	if (usage->lacking & 1ULL << idx)
		return RES_UNREPORTED;

	*value = group->values[idx];
	return idx >= KEYS || group->has & 1 << idx ? RES_FOUND : RES_NONE;
}

/*
 * If the key is not known, a text row starts with "KEY -", so that its columns
 * stay in place.
 */
static enum res_state get_no_key(const struct res_row *row, const struct res_field *field,
				 struct res_value *value)
{
	const struct usage *usage = row->query->priv;
	const struct group *group = row->data;
	int i;

	value->str = "-";
	for (i = 0; i < KEYS; i++)
		if (!strcmp(field->name, fields[i].name))
			break;
	return usage->keys & ~group->has & BIT(i) ? RES_FOUND : RES_NONE;
}

static const struct res_field fields[MAX_FIELDS + 1] = {
	[HOST] = { "host", &res_type_word, RES_ALWAYS, .get = get_value,
	  .help = "With \"by host\": the host whose totals these are. With --from, \"by "
		  "cgroup\", \"by pid\" and \"by dev\" are by host too." },
	[JOB] = { "job", &res_type_job, RES_ALWAYS, .get = get_value,
	  .help = "With \"by job\": the job whose totals these are." },
	[CGROUP] = { "cgroup", &res_type_cgroup, RES_ALWAYS, .get = get_value,
	  .help = "With \"by cgroup\": the cgroup whose totals these are." },
	[CGROUP_ID] = { "cgroup-id", &res_type_number, RES_ALWAYS, .get = get_value,
	  .help = "With \"by cgroup\": the id of a cgroup whose path is not known." },
	[PID] = { "pid", &res_type_number, RES_ALWAYS, .get = get_value,
	  .help = "With \"by pid\": the process whose totals these are." },
	[COMM] = { "comm", &res_type_comm_word, RES_ALWAYS, .get = get_value,
	  .help = "With \"by pid\": the name of that process." },
	[CREATOR_PID] = { "creator-pid", &res_type_number, RES_ALWAYS, .get = get_value,
	  .help = "With \"by pid\": the pid that an owner had before it exited." },
	[CREATOR_COMM] = { "creator-comm", &res_type_comm_word, RES_ALWAYS,
	  .get = get_value,
	  .help = "With \"by pid\": the name that it had." },
	[UID] = { "uid", &res_type_uid, RES_ALWAYS, .get = get_value,
	  .help = "With \"by uid\": the user whose totals these are." },
	[MODULE] = { "module", &res_type_word, RES_ALWAYS, .get = get_value,
	  .help = "The kernel module whose totals these are. \"by cgroup\", \"by uid\" "
		  "and \"by dev\" list modules only with \"owner kernel\"." },
	[DEV] = { "dev", &res_type_dev, RES_ALWAYS, .get = get_value,
	  .help = "With \"by dev\": the device whose totals these are." },
	[CTX] = { "ctx", &res_type_number, RES_ALWAYS, .get = get_value,
	  .help = "How many contexts there are." },
	[LEAKED] = { "leaked", &res_type_number, RES_ALWAYS, .get = get_value,
	  .help = "How many of those have outlived their owner, with no known heir." },
	{ "pd", &res_type_number, RES_ALWAYS, .get = get_value,
	  .help = "How many protection domains the contexts have." },
	{ "cq", &res_type_number, RES_ALWAYS, .get = get_value,
	  .help = "How many completion queues they have." },
	{ "qp", &res_type_number, RES_ALWAYS, .get = get_value,
	  .help = "How many queue pairs they have." },
	{ "mr", &res_type_number, RES_ALWAYS, .get = get_value,
	  .help = "How many memory regions they have." },
	{ "srq", &res_type_number, RES_ALWAYS, .get = get_value,
	  .help = "How many shared receive queues they have." },
	{ "dmah", &res_type_number, RES_ALWAYS, .flags = RES_NONZERO, .get = get_value,
	  .help = "How many DMA handles they have. Left out when 0." },
	{ "comp_cntr", &res_type_number, RES_ALWAYS, .flags = RES_NONZERO,
	  .get = get_value,
	  .help = "How many completion counters they have. Left out when 0." },
	{ "cm_id", &res_type_number, RES_ALWAYS, .get = get_value,
	  .help = "How many rows the cm_id table has for the same owners." },
	{ "mr-bytes", &res_type_size, RES_ALWAYS, .get = get_value,
	  .help = "The sum of the lengths of the MRs." },
	{ "mr-pinned", &res_type_size, RES_ALWAYS, .get = get_value,
	  .help = "The bytes that the MRs count against RLIMIT_MEMLOCK." },
};

static const struct res_field all_fields[] = {
	{ "job", &res_type_name, RES_TEXT, .flags = RES_UNLISTED, .get = get_no_key },
	{ "cgroup", &res_type_name, RES_TEXT, .flags = RES_UNLISTED, .get = get_no_key },
	{ "pid", &res_type_name, RES_TEXT, .flags = RES_UNLISTED, .get = get_no_key },
	{ "uid", &res_type_name, RES_TEXT, .flags = RES_UNLISTED, .get = get_no_key },
	{ .group = fields },
	{}
};

/* Returns the index of @name in fields[], or -1. */
static int index_of(const char *name)
{
	int i;

	for (i = 0; fields[i].name; i++)
		if (!strcmp(fields[i].name, name))
			return i;
	return -1;
}

/*
 * Orders the groups by their keys, numbers and names both going up. Unknown
 * keys come last.
 */
static int group_cmp(const void *left, const void *right)
{
	const struct group *a = left, *b = right;
	int i, order = 0;

	for (i = 0; i < KEYS && !order; i++) {
		const struct res_value *x = &a->values[i], *y = &b->values[i];

		if ((a->has ^ b->has) & 1 << i)
			order = a->has & 1 << i ? -1 : 1;
		else if (a->has & 1 << i &&
			 fields[i].type->compare == res_compare_numbers)
			order = res_compare_numbers(y, x);
		else if (a->has & 1 << i)
			order = fields[i].type->compare(x, y);
	}
	return order;
}

static int group_ptr_cmp(const void *left, const void *right)
{
	return group_cmp(*(struct group * const *)left, *(struct group * const *)right);
}

static void cut_path(char *path, __u64 depth)
{
	char *slash = path;

	while (slash && depth--)
		slash = strchr(slash + 1, '/');
	if (slash)
		slash[slash == path] = '\0';
}

static void free_keys(struct group *group)
{
	int i;

	for (i = 0; i < KEYS; i++)
		free((char *)group->values[i].str);
}

/* Returns the keys that the group of @row has. */
static unsigned int keys_of(const struct usage *usage, const struct res_row *row)
{
	if (res_owner(row) != RDMA_NL_RES_OWNER_KERNEL)
		return usage->keys;
	return (usage->keys & ~key_sets[PID]) | BIT(MODULE);
}

static void read_keys(const struct usage *usage, const struct res_row *row,
		      struct group *key)
{
	unsigned int keys = keys_of(usage, row);
	struct res_value value;
	int i;

	for (i = 0; i < KEYS; i++) {
		/*
		 * The cgroup's id is needed only without a path, and comm only
		 * with a pid.
		 */
		if (!(keys & BIT(i)) || (i == CGROUP_ID && key->has & BIT(CGROUP)) ||
		    (i == COMM && !(key->has & BIT(PID))) ||
		    res_get(row, usage->sources[i], &value) != RES_FOUND)
			continue;

		key->has |= 1 << i;
		if (i == DEV)
			res_link_of_dev(&value, value.str);
		key->values[i].num = value.num;
		key->values[i].str = value.str ? rd_strdup(value.str) : NULL;
	}

	if (key->has & 1 << CGROUP)
		cut_path((char *)key->values[CGROUP].str, usage->depth);
}

/*
 * Returns the group that @row belongs to. If there is none, and not @create,
 * that is NULL.
 */
static struct group *group_of(struct usage *usage, const struct res_row *row, bool create)
{
	struct group key = {}, **slot, *group;

	read_keys(usage, row, &key);
	slot = tfind(&key, &usage->tree, group_cmp);
	if (slot || !create) {
		free_keys(&key);
		return slot ? *slot : NULL;
	}

	group = rd_alloc(sizeof(*group));
	*group = key;
	rd_need(tsearch(group, &usage->tree, group_cmp));
	usage->groups = rd_grow(usage->groups, usage->count, sizeof(group));
	usage->groups[usage->count++] = group;
	return group;
}

static int add_context(struct res_sink *sink, const struct res_row *row)
{
	struct usage *usage = container_of(sink, struct usage, sink);
	struct group *group = group_of(usage, row, true);
	struct res_value value;
	int i;

	/*
	 * An older kernel does not tell an owner that has exited from one that
	 * is hidden.
	 */
	if (!ROW_ATTR(row, RES_OWNER))
		usage->lacking |= BIT(LEAKED);

	group->values[CTX].num++;
	group->values[LEAKED].num += res_ctx_is_abandoned(row);
	for (i = KEYS; fields[i].name; i++) {
		enum res_state state;

		state = usage->sources[i] ? res_get(row, usage->sources[i], &value) :
					    RES_NONE;
		if (state == RES_FOUND)
			group->values[i].num += value.num;
		else if (state > RES_NONE && usage->sources[i]->flags & RES_DIAG)
			usage->lacking |= 1ULL << i;
		else
			usage->unreported |= state > RES_NONE;
	}
	return 0;
}

static int add_object(struct res_sink *sink, const struct res_row *row)
{
	struct usage *usage = container_of(sink, struct usage, sink);
	size_t table = row->query - usage->queries;
	struct group *group;
	__u64 bytes;

	if (res_owner(row) == RDMA_NL_RES_OWNER_KERNEL ? !usage->kernel :
							 table != CM_IDS &&
	    !usage->unreported)
		return 0;

	group = group_of(usage, row, !(usage->unfiltered & BIT(table)));
	if (!group)
		return 0;

	group->values[usage->total].num++;
	/* An implicit on-demand MR covers all of memory, and counts as no bytes. */
	if (res_row_number(row, RES_ATTR(RES_MRLEN), &bytes) && bytes != SIZE_MAX)
		group->values[index_of("mr-bytes")].num += bytes;
	return 0;
}

static int add_up(struct usage *usage, struct res_query *source,
		  int (*add)(struct res_sink *sink, const struct res_row *row))
{
	int i;

	for (i = 0; fields[i].name; i++)
		usage->sources[i] = res_query_field(source, i == MODULE ? "comm" :
						    fields[i].name);
	usage->total = index_of(source->table->name);
	usage->sink = (struct res_sink){ add };
	return res_query_run(source, &usage->sink);
}

/* Counts the verbs objects that are in the totals of no context. */
static int add_up_objects(struct usage *usage, struct res_query *source)
{
	const struct res_field *owner = res_query_field(source, "owner");

	if (usage->unreported && usage->unfiltered & BIT(source - usage->queries)) {
		pr_err("Error: This kernel does not report the totals of a context, so only filters that every table has can be used.\n");
		return -EOPNOTSUPP;
	}
	if (!usage->unreported && !usage->kernel)
		return 0;

	/* Spare the kernel the rows of user space. */
	if (!usage->unreported && !res_query_wanted(source, "owner"))
		res_query_add(source, owner, "kernel", false);
	source->no_query = true;
	source->hidden = true;
	return add_up(usage, source, add_object);
}

static int fetch(struct res_query *query)
{
	struct res_row row = { query, .size = sizeof(struct group),
			       .dev_idx = RES_NO_DEV };
	struct usage *usage = query->priv;
	int i, ret;

	/* After an error print nothing: a partial sum would look like the total. */
	ret = add_up(usage, &usage->queries[CONTEXTS], add_context) ? :
	      add_up(usage, &usage->queries[CM_IDS], add_object);
	for (i = CM_IDS + 1; i < TABLES && !ret; i++)
		ret = add_up_objects(usage, &usage->queries[i]);
	if (!ret && usage->unreported && !query->quiet)
		pr_err("Warning: This kernel has no totals, so the rows were counted. It does not report leaks, pinned bytes, or the owner of an object whose thread has exited, and can skip rows while others are freed.\n");

	if (usage->count)
		qsort(usage->groups, usage->count, sizeof(*usage->groups), group_ptr_cmp);
	for (; row.serial < usage->count && !ret; row.serial++) {
		row.data = usage->groups[row.serial];
		ret = res_query_emit(&row);
	}
	return ret;
}

static int parse_by(struct usage *usage, const char *arg)
{
	char *words = rd_strdup(arg), *rest = words, *word;
	bool valid = !usage->keys;

	while (valid && (word = strsep(&rest, ", "))) {
		int key = index_of(word);

		valid = !*word || (key >= 0 && key < KEYS && key_sets[key]);
		usage->keys |= valid && *word ? key_sets[key] : 0;
	}
	free(words);
	if (valid && usage->keys)
		return 0;

	pr_err("Invalid by \"%s\": valid is one list of host job cgroup pid uid dev, with commas\n",
	       arg);
	return -EINVAL;
}

static int parse_depth(struct usage *usage, const char *arg)
{
	if (usage->depth == UINT64_MAX &&
	    !filter_parse_number(arg, PATH_MAX, &usage->depth))
		return 0;

	pr_err("Invalid depth \"%s\": valid is a number up to %d, once\n", arg, PATH_MAX);
	return -EINVAL;
}

static bool asks_for_kernel(const struct res_filter *filter)
{
	const struct filter_value *owners = &filter->value;

	if (filter->field->attr != RES_ATTR(RES_OWNER))
		return false;
	if (!filter->negated)
		return filter_has_name(owners, "kernel");
	return filter_has_name(owners, "user") && filter_has_name(owners, "exited") &&
	       filter_has_name(owners, "foreign");
}

/*
 * Adds a filter that chooses which contexts are added up. It applies to the other
 * tables too if they have a field of the same meaning.
 */
static int parse_choice(struct usage *usage, const char *key, const char *arg,
			bool negated)
{
	struct res_query *contexts = &usage->queries[CONTEXTS];
	const struct res_field *field = res_query_resolve(contexts, key), *shared;
	int i;

	if (!field || res_query_add(contexts, field, arg, negated))
		return -EINVAL;

	usage->kernel |= asks_for_kernel(&contexts->filters[contexts->count - 1]);
	for (i = CM_IDS; i < TABLES; i++) {
		shared = res_query_field(&usage->queries[i], field->name);
		if (!shared || field->attr == RES_ATTR(RES_AGE))
			usage->unfiltered |= BIT(i);
		else if (res_query_add(&usage->queries[i], shared, arg, negated))
			return -EINVAL;
	}
	return 0;
}

/*
 * Parses "[not] KEY VALUE" at @argv. Returns how many words that took, or a
 * negative errno.
 */
static int parse_words(struct res_query *query, int argc, char **argv)
{
	bool negated = argc > 2 && !strcmp(*argv, "not");
	int words = min(argc, 2 + negated), err;
	struct usage *usage = query->priv;
	const char *key = argv[negated];

	if (words < 2 || index_of(key) >= KEYS || index_of(key) == MODULE ||
	    !strcmp(key, "sort") || !strcmp(key, "limit"))
		err = res_query_parse(query, words, argv);
	else if (!negated && !strcmp(key, "by"))
		err = parse_by(usage, argv[1]);
	else if (!negated && !strcmp(key, "depth"))
		err = parse_depth(usage, argv[1]);
	else
		err = parse_choice(usage, key, argv[words - 1], negated);
	return err ? : words;
}

static int parse(struct res_query *query, int argc, char **argv)
{
	struct usage *usage = rd_alloc(sizeof(*usage));
	int i, words;

	query->priv = usage;
	usage->depth = UINT64_MAX;
	for (i = 0; i < TABLES; i++)
		res_query_init(&usage->queries[i], query->rd, tables[i]);
	usage->queries[CONTEXTS].diag = true;

	for (i = 0; i < argc; i += words) {
		words = parse_words(query, argc - i, argv + i);
		if (words < 0)
			return words;
	}

	usage->keys = usage->keys ? : key_sets[CGROUP];
	/* A module has no cgroup and no uid, and scripts expect one row for a device. */
	usage->kernel |= usage->keys != key_sets[CGROUP] &&
			 usage->keys != key_sets[UID] &&
			 usage->keys != key_sets[DEV];
	if (query->rd->from && usage->keys & ~(BIT(JOB) | BIT(UID)))
		usage->keys |= BIT(HOST);
	if (!(usage->keys & BIT(CGROUP)) && usage->depth != UINT64_MAX) {
		pr_err("depth goes only with by cgroup\n");
		return -EINVAL;
	}

	i = query->sort ? query->sort - fields : KEYS;
	if (i < KEYS && i != MODULE && !(usage->keys & BIT(i))) {
		pr_err("Cannot sort by %s: usage by %s has no such field\n",
		       query->sort->name, fields[ffs(usage->keys) - 1].name);
		return -EINVAL;
	}
	return res_check_no_holders(&usage->queries[CONTEXTS]);
}

static void free_group(void *group)
{
	free_keys(group);
	free(group);
}

static int finish(struct res_query *query)
{
	struct usage *usage = query->priv;
	int i, err = 0;

	for (i = 0; i < TABLES; i++) {
		err = err ? :
		      res_query_report_skipped(&usage->queries[i], !query->matched);
		res_query_free(&usage->queries[i]);
	}

	tdestroy(usage->tree, free_group);
	free(usage->groups);
	free(usage);
	return err;
}

/* Prints the one key of @group that is in the set @keys. */
static void brief_key(const struct group *group, unsigned int keys)
{
	const struct res_value *values = group->values;
	unsigned int has = group->has & keys;

	if (has & (BIT(COMM) | BIT(CREATOR_COMM))) {
		put_word(values[COMM].str ? : values[CREATOR_COMM].str);
		put_char('/');
	}

	if (has & BIT(CGROUP_ID))
		put_str("id:");
	if (has & BIT(CREATOR_PID))
		put_str("exited");
	else if (has)
		fields[ffs(has) - 1].type->text(&values[ffs(has) - 1]);
	else
		put_char('-');
}

/* The WHO column: slurm/17, id:5071, rping/111, trainer/exited or [nvme_rdma],rxe0 */
static void brief_keys(const struct res_row *row)
{
	const struct usage *usage = row->query->priv;
	const struct group *group = row->data;
	unsigned int keys = usage->keys;
	bool first = true;
	int i;

	if (group->has & BIT(MODULE)) {
		put_char('[');
		put_word(group->values[MODULE].str);
		put_char(']');
		keys &= group->has & ~BIT(JOB);
		first = false;
	}

	for (i = 0; i < KEYS; i++) {
		if (!(keys & key_sets[i]))
			continue;
		if (!first)
			put_char(',');
		brief_key(group, key_sets[i]);
		first = false;
	}
}

static const struct res_column columns[] = {
	{ "WHO", .print = brief_keys, .elastic = true }, { "CTX", "ctx" },
	{ "LEAKED", "leaked" }, { "PD", "pd" }, { "CQ", "cq" }, { "QP", "qp" },
	{ "MR", "mr" }, { "SRQ", "srq" }, { "CM_ID", "cm_id" },
	{ "MR-BYTES", "mr-bytes" }, { "PINNED", "mr-pinned" }, {}
};

static const char * const examples[] = {
	"resource show usage by job sort mr-pinned limit 5",
	"resource show usage by job,dev",
	"resource show usage by pid dev rxe0 qp 64-",
	"resource show usage by uid owner exited",
	NULL
};

const struct res_table res_usage_table = {
	.name = "usage",
	.fields = all_fields,
	.columns = columns,
	.about =
	"Totals: add by KEY,... with the keys job, cgroup [depth N], pid, uid and dev.\n"
		 "A total filters the sums. Any other field of ctx chooses what is added up.",
	.examples = examples,
	.parse = parse,
	.fetch = fetch,
	.finish = finish,
};
