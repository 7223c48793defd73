// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * snapshots.c	Find the snapshots in files, and read their lines
 *
 * The files are read once to check them, and again for each table that is wanted.
 * So the memory does not grow with the rows.
 */

#include <dirent.h>
#include <search.h>
#include <sys/stat.h>

#include "saved/saved.h"
#include "saved/snapshots.h"

/* pdsh mixes the lines of its hosts. This is the snapshot that a prefix is in. */
struct stream {
	char *prefix;
	/* Its index, or NO_SNAPSHOT */
	size_t snapshot;
	/* It has had a line that is in no snapshot. */
	bool refused;
};

#define NO_SNAPSHOT SIZE_MAX

static int stream_cmp(const void *left, const void *right)
{
	return strcmp(((const struct stream *)left)->prefix,
		      ((const struct stream *)right)->prefix);
}

static struct stream *stream_of(void **streams, const char *prefix)
{
	struct stream **slot, *stream;

	slot = tfind(&(struct stream){ (char *)prefix }, streams, stream_cmp);
	if (slot)
		return *slot;

	stream = rd_alloc(sizeof(*stream));
	*stream = (struct stream){ rd_strdup(prefix), NO_SNAPSHOT };
	rd_need(tsearch(stream, streams, stream_cmp));
	return stream;
}

static void free_stream(void *stream)
{
	free(((struct stream *)stream)->prefix);
	free(stream);
}

static bool is_true(json_object *object, const char *key)
{
	return json_object_get_boolean(json_object_object_get(object, key));
}

/* @object may be NULL. A snapshot whose header is refused has no host. */
static void take_header(struct snapshots *all, struct stream *stream, json_object *object)
{
	struct snapshot snapshot = { .source = all->source_count - 1,
				     .line = all->lines.number };
	const char *host = member_string(object, "host");

	if (!object || lines_check_version(&all->lines, object))
		all->failed = true;
	else if (!host || !member_time(object, "time", &snapshot.time))
		all->failed |= lines_error(&all->lines,
					   "The header lacks the host or the time");
	else
		snapshot.host = rd_strdup(host);

	snapshot.diag = is_true(object, "diag");
	all->list = rd_grow(all->list, all->count, sizeof(snapshot));
	stream->snapshot = all->count;
	all->list[all->count++] = snapshot;
}

/* Lets filters name the devices that any snapshot has. */
static void take_port(struct rd *rd, json_object *object)
{
	const char *name = member_string(object, "ifname");
	struct dev_map *dev;

	if (!name)
		return;

	list_for_each_entry(dev, &rd->dev_map_list, list)
		if (!strcmp(dev->dev_name, name))
			goto found;

	dev = rd_alloc(sizeof(*dev));
	dev->dev_name = rd_strdup(name);
	list_add_tail(&dev->list, &rd->dev_map_list);
found:
	if (member_number(object, "port") > dev->num_ports)
		dev->num_ports = member_number(object, "port");
}

static void take_end(struct snapshots *all, struct stream *stream, json_object *object)
{
	struct snapshot *snapshot = &all->list[stream->snapshot];

	snapshot->all_qps = is_true(object, "all-qps");
	snapshot->all_findings = is_true(object, "all-findings");
	snapshot->whole = snapshot->host &&
			  member_number(object, "lines") == snapshot->lines;
	stream->snapshot = NO_SNAPSHOT;
}

/* Returns an error if the rest of the file is not worth reading. */
static int check_line(struct rd *rd, struct stream *stream)
{
	struct snapshots *all = rd->from;
	struct lines *lines = &all->lines;
	bool is_header = !strcmp(lines->table, "snapshot"),
		is_end = !strcmp(lines->table, "end");
	json_object *object;

	/* One host of pdsh may have printed an error, or a message of the day. */
	if (!is_header && stream->snapshot == NO_SNAPSHOT) {
		if (!stream->refused)
			lines_error(lines,
				    "This is not a snapshot of \"rdma resource save\"");
		stream->refused = true;
		all->failed = true;
		return *lines->prefix ? 0 : -EINVAL;
	}
	if (!is_header && !is_end)
		all->list[stream->snapshot].lines++;
	if (!is_header && !is_end && strcmp(lines->table, "port") && *lines->table)
		return 0;

	object = lines_parse(lines);
	all->failed |= !object;
	if (is_header)
		take_header(all, stream, object);
	else if (is_end && object)
		take_end(all, stream, object);
	else
		take_port(rd, object);
	json_object_put(object);
	return 0;
}

static void check_source(struct rd *rd, const char *path, FILE *file, bool seekable)
{
	struct snapshots *all = rd->from;
	struct lines *lines = &all->lines;
	struct source source = { rd_strdup(path), seekable ? NULL : rd_need(tmpfile()) };
	size_t i = all->count;
	void *streams = NULL;
	int ret;

	all->sources = rd_grow(all->sources, all->source_count, sizeof(source));
	all->sources[all->source_count++] = source;
	lines_start(lines, source.path, file);
	lines->copy = source.copy;

	do {
		ret = lines_next(lines);
	} while (ret > 0 && !check_line(rd, stream_of(&streams, lines->prefix)));

	if (!ret && !streams)
		ret = lines_error(lines, "This is empty, and not a snapshot");
	tdestroy(streams, free_stream);
	if (source.copy && (fflush(source.copy) || ferror(source.copy)))
		ret = lines_error(lines, "Cannot keep a copy: %s", strerror(errno));
	all->failed |= ret;

	for (; i < all->count; i++) {
		if (all->list[i].whole || !all->list[i].host)
			continue;

		all->failed |= lines_error(lines,
					   "The snapshot of %s from line %zu is cut off "
					   "or has lost lines, and is left out",
					   all->list[i].host, all->list[i].line);
	}
}

static void complain(struct snapshots *all, const char *path)
{
	const char *reason = strerror(errno);
	FILE *before = put_divert(stderr);

	put_str("Error: Cannot read ");
	put_name(path);
	put_divert(before);
	pr_err(": %s.\n", reason);
	all->failed = true;
}

static void check_file(struct rd *rd, const char *path)
{
	FILE *file = fopen(path, "r");
	struct stat st;

	if (!file || fstat(fileno(file), &st))
		complain(rd->from, path);
	else if (!S_ISDIR(st.st_mode))
		check_source(rd, path, file, S_ISREG(st.st_mode));
	if (file)
		fclose(file);
}

static int is_visible(const struct dirent *entry)
{
	return *entry->d_name != '.';
}

static void check_path(struct rd *rd, const char *path)
{
	struct dirent **entries;
	int i, count = scandir(path, &entries, is_visible, versionsort);
	char name[PATH_MAX];

	if (count < 0) {
		check_file(rd, path);
		return;
	}

	for (i = 0; i < count; i++) {
		snprintf(name, sizeof(name), "%s%s%s", path,
			 strchr(path, '\0')[-1] == '/' ? "" : "/",
			 entries[i]->d_name);
		check_file(rd, name);
		free(entries[i]);
	}
	free(entries);
}

static FILE *open_source(struct snapshots *all, const struct source *source, off_t offset)
{
	FILE *file = source->copy ? : fopen(source->path, "r");

	if (!file) {
		complain(all, source->path);
		return NULL;
	}

	fseeko(file, offset, SEEK_SET);
	lines_start(&all->lines, source->path, file);
	return file;
}

static bool is_one_of(const char * const *names, const char *name)
{
	while (*names && strcmp(*names, name))
		names++;
	return *names;
}

/* Reads the one source that has the snapshots from the index @next to @end. */
static int each_in(struct snapshots *all, size_t next, size_t end,
		   const char * const *tables, snapshots_take_t take, void *data)
{
	const struct source *source = &all->sources[all->list[next].source];
	FILE *file = open_source(all, source, 0);
	struct lines *lines = &all->lines;
	size_t i, whole = 0;
	void *streams = NULL;
	int ret = 0;

	/*
	 * Stop after the last whole one, as what follows may be the error of
	 * the first reading.
	 */
	for (i = next; i < end; i++)
		whole += all->list[i].whole;

	while (file && whole && !ret && lines_next(lines) > 0) {
		struct stream *stream = stream_of(&streams, lines->prefix);
		json_object *object;

		if (!strcmp(lines->table, "snapshot"))
			stream->snapshot = next < end ? next++ : NO_SNAPSHOT;
		if (stream->snapshot == NO_SNAPSHOT || !all->list[stream->snapshot].whole)
			continue;

		if (!strcmp(lines->table, "end")) {
			stream->snapshot = NO_SNAPSHOT;
			whole--;
		}
		if (!is_one_of(tables, lines->table))
			continue;

		object = lines_parse(lines);
		all->failed |= !object;
		if (object)
			ret = take(&all->list[stream->snapshot], lines->table, object,
				   data);
		json_object_put(object);
	}

	tdestroy(streams, free_stream);
	if (file && !source->copy)
		fclose(file);
	return ret;
}

/* Passes each line of these @tables, which ends with NULL, to @take. */
int snapshots_each(struct snapshots *all, const char * const *tables,
		   snapshots_take_t take, void *data)
{
	size_t first, end = 0;
	int ret = 0;

	for (first = 0; first < all->count && !ret; first = end) {
		while (end < all->count &&
		       all->list[end].source == all->list[first].source)
			end++;
		ret = each_in(all, first, end, tables, take, data);
	}
	return ret;
}

/* Reads a line again. Returns its object for json_object_put(), or NULL. */
json_object *snapshots_line_at(struct snapshots *all, const struct snapshot *snapshot,
			       off_t offset)
{
	const struct source *source = &all->sources[snapshot->source];
	FILE *file = open_source(all, source, offset);
	json_object *object;

	object = file && lines_next(&all->lines) > 0 ? lines_parse(&all->lines) : NULL;
	if (file && !source->copy)
		fclose(file);
	return object;
}

struct fetch {
	struct res_query *query;
	struct res_builder builder;
};

static int emit(struct snapshot *snapshot, const char *table, json_object *object,
		void *data)
{
	struct fetch *fetch = data;
	struct res_row row = { fetch->query };

	saved_row(&fetch->builder, object, snapshot->host, snapshot->diag, &row);
	row.serial = fetch->query->arrived++;
	return res_row_is_hidden(&row) ? 0 : res_query_emit(&row);
}

static int fetch_saved(struct res_query *query)
{
	struct fetch fetch = { query };
	int ret = query->table->command ? res_link_check(query) : 0;

	ret = ret ? : snapshots_each(query->rd->from,
				     (const char *[]){ query->table->name, NULL },
				     emit, &fetch);
	res_builder_free(&fetch.builder);
	return ret;
}

/*
 * Makes the queries of @rd read the snapshots at @path: a file, a folder, or "-".
 * Those that are broken are reported and left out. It fails if none is left.
 */
int snapshots_open(struct rd *rd, const char *path)
{
	struct snapshots *all = rd_alloc(sizeof(*all));
	size_t i;

	rd->from = all;
	rd->fetch_saved = fetch_saved;
	rd->devs_read = true;
	if (strcmp(path, "-"))
		check_path(rd, path);
	else
		check_source(rd, "(standard input)", stdin, false);

	for (i = 0; i < all->count; i++)
		if (all->list[i].whole)
			return 0;
	if (!all->failed)
		pr_err("Error: There is no file in %s.\n", path);
	return -EINVAL;
}

/* Returns an error if anything could not be read. */
int snapshots_close(struct rd *rd)
{
	struct snapshots *all = rd->from;
	bool failed = all->failed;

	while (all->count)
		free(all->list[--all->count].host);
	while (all->source_count--) {
		free(all->sources[all->source_count].path);
		if (all->sources[all->source_count].copy)
			fclose(all->sources[all->source_count].copy);
	}

	lines_free(&all->lines);
	free(all->sources);
	free(all->list);
	free(all);
	rd->from = NULL;
	return failed ? -EINVAL : 0;
}
