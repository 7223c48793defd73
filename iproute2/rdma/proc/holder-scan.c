// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * holder-scan.c	Search /proc for the RDMA files and mappings of every process
 *
 * Nothing here uses netlink. A device that is being removed has left the
 * kernel's tables, and that is just when its holders are wanted.
 */

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <linux/kcmp.h>
#include <search.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "rdma.h"
#include "proc/holder.h"

#define INIT_PID_NS_INO 0xeffffffc
/* An exit that takes longer than this is taken to be stuck. */
#define EXIT_GRACE_US 200000

struct scan {
	struct holders *found;
	int proc;
	__u32 pid;
	/* Where this process's entries begin in found->list, and in found->threads */
	size_t first, first_thread;
	/* While its threads are read: a tsearch() tree of the process's files so far */
	void *files;
	/* The buffer of read_text() */
	char *text;
	size_t room;
	int err;
};

static int file_cmp(const void *left, const void *right)
{
	const struct holder *a = left, *b = right;

	if (a->id != b->id)
		return a->id < b->id ? -1 : 1;
	return a->fd - b->fd ? : (int)a->kind - (int)b->kind ? : strcmp(a->dev, b->dev);
}

/* Threads can have copies of the same files. Returns false if @file was seen before. */
static bool note_file(struct scan *scan, const struct holder *file)
{
	if (tfind(file, &scan->files, file_cmp))
		return false;

	rd_need(tsearch(memcpy(rd_alloc(sizeof(*file)), file, sizeof(*file)),
			&scan->files, file_cmp));
	return true;
}

static bool is_reading_threads(const struct scan *scan)
{
	return scan->found->thread_count > scan->first_thread;
}

void holders_add(struct holders *found, const struct holder *holder)
{
	found->list = rd_grow(found->list, found->count, sizeof(*holder));
	found->list[found->count++] = *holder;
}

void holders_free(struct holders *found)
{
	free(found->list);
	free(found->threads);
}

/*
 * Records the errno of an access to @task, unless it only means that something
 * has gone.
 */
static void note_errno(struct scan *scan, const char *task)
{
	if (holder_lacks_resources(errno))
		scan->err = -errno;
	if ((errno != EACCES && errno != EPERM) ||
	    scan->found->unseen & UNSEEN_PERMISSION)
		return;

	/* /proc also answers EACCES for a task that has just gone, so look again. */
	if (!faccessat(scan->proc, task, F_OK, 0) || (errno != ENOENT && errno != ESRCH))
		scan->found->unseen |= UNSEEN_PERMISSION;
}

static int open_in(struct scan *scan, const char *task, const char *name)
{
	char path[128];
	int fd;

	strcpy(stpcpy(stpcpy(path, task), "/"), name);
	fd = openat(scan->proc, path, O_RDONLY);
	if (fd < 0)
		note_errno(scan, task);
	return fd;
}

static DIR *open_dir(struct scan *scan, const char *task, const char *name)
{
	int fd = open_in(scan, task, name);

	return fd < 0 ? NULL : rd_need(fdopendir(fd));
}

/* Returns the text of /proc/@task/@name, which lasts until the next call, or NULL. */
static char *read_text(struct scan *scan, const char *task, const char *name)
{
	int fd = open_in(scan, task, name);
	size_t len = 0;
	ssize_t got;

	if (fd < 0)
		return NULL;

	do {
		if (scan->room - len < BUFSIZ) {
			scan->room = 2 * scan->room + 8 * BUFSIZ;
			scan->text = rd_need(realloc(scan->text, scan->room));
		}
		got = read(fd, scan->text + len, scan->room - len - 1);
		len += got > 0 ? got : 0;
	} while (got > 0);

	if (got)
		note_errno(scan, task);
	close(fd);
	scan->text[len] = '\0';
	return got ? NULL : scan->text;
}

/* Returns the name of the next entry that is a number, or NULL. */
static const char *next_number(DIR *dir)
{
	struct dirent *entry;

	while ((entry = readdir(dir)))
		if (isdigit(entry->d_name[0]) && strlen(entry->d_name) <= 10)
			return entry->d_name;
	return NULL;
}

/*
 * Finds the device by the number of its node. An unlinked node's number may
 * already belong to another device.
 */
static void name_from_sysfs(struct holder *holder)
{
	char path[64], name[sizeof(holder->dev) + 1];
	ssize_t len;
	int fd;

	if (holder->node.deleted)
		return;

	snprintf(path, sizeof(path), "/sys/class/infiniband_%s%u/ibdev",
		 holder->kind == HOLDER_UMAD ? "mad/umad" : "verbs/uverbs",
		 holder->node.number);
	fd = open(path, O_RDONLY);
	if (fd < 0)
		return;

	len = read(fd, name, sizeof(name));
	if (len > 0) {
		name[len - 1] = '\0';
		strlcpy(holder->dev, name, sizeof(holder->dev));
	}
	close(fd);
}

static void add_file(struct scan *scan, const struct holder *holder)
{
	if (!is_reading_threads(scan) || note_file(scan, holder))
		holders_add(scan->found, holder);
}

/* Fills in @holder from a file's fdinfo. Returns whether the file can hold anything. */
static bool parse_fdinfo(char *text, struct holder *holder)
{
	const char *line;

	while ((line = strsep(&text, "\n"))) {
		if (holder->kind == HOLDER_SOCKET) {
			if (holder_parse_queued(line))
				return true;
		} else if (holder->kind == HOLDER_IO_URING) {
			if (holder_parse_registered(line))
				return true;
		} else {
			holder_parse_fdinfo(line, holder);
		}
	}

	if (holder->kind == HOLDER_EVENT)
		return *holder->dev;
	return !holder_may_be_any(holder);
}

/*
 * Sets the kind of @holder from the @target of its link, or returns false if it
 * is no RDMA file. The name is checked before stat(), which can hang on a
 * network file system.
 */
static bool classify(DIR *fds, const char *fd, const char *target, struct holder *holder)
{
	struct stat st;

	if (!strncmp(target, "socket:", strlen("socket:"))) {
		holder->kind = HOLDER_SOCKET;
	} else if (!strcmp(target, "anon_inode:[infinibandevent]")) {
		holder->kind = HOLDER_EVENT;
	} else if (!strcmp(target, "anon_inode:[io_uring]")) {
		holder->kind = HOLDER_IO_URING;
	} else if (holder_parse_node(target, holder) &&
		   !fstatat(dirfd(fds), fd, &st, 0) && S_ISCHR(st.st_mode)) {
		holder->node.fs = st.st_dev;
		holder->node.ino = st.st_ino;
	} else {
		return false;
	}
	return true;
}

static void scan_fd(struct scan *scan, const char *task, DIR *fds, const char *fd)
{
	struct holder holder = { .pid = scan->pid, .id = HOLDER_NO_ID };
	char name[32], target[PATH_MAX], *text;
	ssize_t len;

	len = readlinkat(dirfd(fds), fd, target, sizeof(target) - 1);
	if (len < 0) {
		note_errno(scan, task);
		return;
	}
	target[len] = '\0';
	if (!classify(fds, fd, target, &holder))
		return;

	holder.fd = atoi(fd);
	if (holder.kind == HOLDER_CM_CHANNEL) {
		holder.first_thread = scan->first_thread;
		add_file(scan, &holder);
		return;
	}

	strcpy(stpcpy(name, "fdinfo/"), fd);
	text = read_text(scan, task, name);
	if (!text || !parse_fdinfo(text, &holder))
		return;

	/*
	 * If the device still exists and fdinfo has not named it, this is an
	 * older kernel.
	 */
	if (holder.kind == HOLDER_UVERBS && !*holder.dev)
		scan->found->undescribed |= !holder.node.deleted && !holder.detached;
	if ((holder.kind == HOLDER_UVERBS || holder.kind == HOLDER_UMAD) && !*holder.dev)
		name_from_sysfs(&holder);
	add_file(scan, &holder);
}

/* Returns how many files the thread has, or -1 if they cannot be listed. */
static int scan_files(struct scan *scan, const char *task)
{
	DIR *fds = open_dir(scan, task, "fd");
	const char *fd;
	int count;

	if (!fds)
		return -1;

	for (count = 0; (fd = next_number(fds)); count++)
		scan_fd(scan, task, fds, fd);
	closedir(fds);
	return count;
}

static bool same_node(const struct holder *a, const struct holder *b)
{
	return a->node.fs == b->node.fs && a->node.ino == b->node.ino;
}

static void add_mapping(struct scan *scan, const struct holder *mapping)
{
	const struct holders *found = scan->found;
	size_t i;

	/*
	 * Add one entry for each device. This process's mappings are at the end
	 * of the list.
	 */
	for (i = found->count; i-- > scan->first;) {
		if (found->list[i].kind != HOLDER_MAPPING)
			break;
		if (same_node(&found->list[i], mapping))
			return;
	}
	holders_add(scan->found, mapping);
}

/*
 * Adds the thread's mappings of RDMA devices. Returns false if it has no memory
 * at all.
 */
static bool scan_memory(struct scan *scan, const char *task)
{
	struct holder mapping = { HOLDER_MAPPING, scan->pid, -1, HOLDER_NO_ID };
	char *found, *maps = read_text(scan, task, "maps");

	if (!maps || !*maps)
		return false;

	/* Split off only the few lines that matter. */
	while (maps && (found = strstr(maps, "/infiniband/uverbs"))) {
		while (found > maps && found[-1] != '\n')
			found--;
		maps = found;
		if (holder_parse_mapping(strsep(&maps, "\n"), &mapping))
			add_mapping(scan, &mapping);
	}
	return true;
}

static bool is_part_of(const struct holder *holder, const struct holder *file)
{
	if (file->kind != HOLDER_UVERBS)
		return false;
	return holder->kind == HOLDER_EVENT ? !strcmp(holder->dev, file->dev) :
					      same_node(holder, file);
}

static void mark_redundant(struct holder *list, size_t count)
{
	size_t i, j;

	for (i = 0; i < count; i++) {
		if (list[i].kind != HOLDER_EVENT && list[i].kind != HOLDER_MAPPING)
			continue;

		for (j = 0; j < count && !list[i].redundant; j++)
			list[i].redundant = is_part_of(&list[i], &list[j]);
	}
}

/* The link count of /proc/PID/task is the number of threads plus two. */
static bool has_threads(const struct scan *scan, const char *process)
{
	char path[32];
	struct stat st;

	strcpy(stpcpy(path, process), "/task");
	return !fstatat(scan->proc, path, &st, 0) && st.st_nlink > 3;
}

/*
 * Whether two threads share their table of files. Where kcmp() is refused this
 * is false, and each thread's files are read.
 */
static bool shares_files(pid_t a, pid_t b)
{
	return task_proc_is_ours() && !syscall(SYS_kcmp, a, b, KCMP_FILES, 0, 0);
}

static void add_thread(struct scan *scan, __u32 tid)
{
	struct holders *found = scan->found;
	size_t i;

	for (i = scan->first; !is_reading_threads(scan) && i < found->count; i++)
		note_file(scan, &found->list[i]);

	found->threads =
		rd_grow(found->threads, found->thread_count, sizeof(*found->threads));
	found->threads[found->thread_count++] = (struct holder_thread){ scan->pid, tid };
}

/*
 * A thread can have files of its own, and can outlive the main thread. Returns
 * whether any thread has memory.
 */
static bool scan_threads(struct scan *scan, const char *process, bool has_memory)
{
	DIR *threads = open_dir(scan, process, "task");
	pid_t last = scan->pid;
	const char *tid;
	char thread[64];

	while (threads && (tid = next_number(threads))) {
		if (!strcmp(tid, process) || shares_files(last, atoi(tid)))
			continue;

		last = atoi(tid);
		add_thread(scan, last);
		strcpy(stpcpy(stpcpy(thread, process), "/task/"), tid);
		scan_files(scan, thread);
		has_memory = has_memory || scan_memory(scan, thread);
	}
	if (threads)
		closedir(threads);
	tdestroy(scan->files, free);
	scan->files = NULL;
	return has_memory;
}

/*
 * Whether a thread of @pid is in its exit. /proc no longer lists its files
 * then, but it may be stuck in closing one.
 */
static bool is_exiting(struct scan *scan, __u32 pid)
{
	bool exiting = false;
	char process[16], thread[64];
	const char *tid, *stat;
	DIR *threads;

	snprintf(process, sizeof(process), "%u", pid);
	threads = open_dir(scan, process, "task");
	while (threads && !exiting && (tid = next_number(threads))) {
		strcpy(stpcpy(stpcpy(thread, process), "/task/"), tid);
		stat = read_text(scan, thread, "stat");
		exiting = stat && holder_parse_exiting(stat);
	}
	if (threads)
		closedir(threads);
	return exiting;
}

/* Most processes without memory are kernel threads, which a single read rules out. */
static bool may_be_exiting(struct scan *scan, const char *process, bool threaded)
{
	const char *stat = threaded ? NULL : read_text(scan, process, "stat");

	return threaded ? is_exiting(scan, scan->pid) :
			  stat && holder_parse_exiting(stat);
}

static bool has_our_uid(const struct scan *scan, const char *process)
{
	struct stat st;

	return !fstatat(scan->proc, process, &st, 0) && st.st_uid == geteuid();
}

static void scan_process(struct scan *scan, const char *process)
{
	struct holders *found = scan->found;
	bool has_memory, threaded;

	scan->first = found->count;
	scan->first_thread = found->thread_count;
	/* Once the main thread has exited, only root may list its files. */
	if (scan_files(scan, process) < 0 && !has_our_uid(scan, process))
		return;

	has_memory = scan_memory(scan, process);
	threaded = has_threads(scan, process);
	if (threaded)
		has_memory = scan_threads(scan, process, has_memory);
	if (!has_memory && may_be_exiting(scan, process, threaded))
		holders_add(found,
			    &(struct holder){ HOLDER_EXITING, scan->pid, -1,
					      HOLDER_NO_ID });

	if (found->count > scan->first)
		mark_redundant(found->list + scan->first, found->count - scan->first);
}

/*
 * Finds a mapping's device. During a removal only an open fd of the same node
 * names it.
 */
static void name_mapping(const struct holders *found, struct holder *mapping)
{
	size_t i;

	name_from_sysfs(mapping);
	for (i = 0; i < found->count && !*mapping->dev; i++) {
		const struct holder *file = &found->list[i];

		if (file->kind != HOLDER_UVERBS || !same_node(file, mapping))
			continue;
		strlcpy(mapping->dev, file->dev, sizeof(mapping->dev));
		mapping->detached |= file->detached;
	}
}

/*
 * Names the devices of mappings, and drops the entries that hold nothing: files
 * that are detached from their device, and exits that have ended.
 */
static void settle(struct scan *scan)
{
	struct holders *found = scan->found;
	size_t i, kept = 0;
	bool waited = false;

	for (i = 0; i < found->count; i++) {
		struct holder *holder = &found->list[i];

		if (holder->kind == HOLDER_MAPPING)
			name_mapping(found, holder);
		if (holder->kind != HOLDER_EXITING)
			continue;

		if (!waited && is_exiting(scan, holder->pid))
			waited = !usleep(EXIT_GRACE_US);
		holder->detached = !is_exiting(scan, holder->pid);
	}

	for (i = 0; i < found->count; i++)
		if (!found->list[i].detached)
			found->list[kept++] = found->list[i];
	found->count = kept;
}

/* Returns the UNSEEN_* reasons for which this /proc does not list every process. */
static unsigned int unseen_processes(int proc)
{
	unsigned int unseen = faccessat(proc, "1", F_OK, 0) ? UNSEEN_HIDEPID : 0;
	struct stat st;

	if (!fstatat(proc, task_proc_is_ours() ? "self/ns/pid" : "1/ns/pid", &st, 0) &&
	    st.st_ino != INIT_PID_NS_INO)
		unseen |= UNSEEN_PID_NAMESPACE;
	return unseen;
}

/*
 * Fills @found, which needs holders_free() even after an error. Only the
 * processes in @pids are searched, unless that is NULL.
 */
int holders_scan(struct holders *found, const struct filter_value *pids)
{
	__u32 self = task_proc_is_ours() ? getpid() : 0;
	struct scan scan = { .found = found };
	const char *pid;
	DIR *proc;

	memset(found, 0, sizeof(*found));

	/*
	 * If /proc is not mounted, fail: it would look like a machine with no
	 * holders.
	 */
	proc = access("/proc/1", F_OK) && access("/proc/self", F_OK) ? NULL :
								       opendir("/proc");
	if (!proc)
		return -errno;

	scan.proc = dirfd(proc);
	found->unseen = unseen_processes(scan.proc);
	/*
	 * The pids are those of our namespace, so no process outside of it is
	 * missed.
	 */
	if (pids)
		found->unseen &= ~UNSEEN_PID_NAMESPACE;

	while (!scan.err && (pid = next_number(proc))) {
		scan.pid = atoi(pid);
		if (scan.pid == self)
			continue;
		if (!pids || filter_has_number(pids, scan.pid))
			scan_process(&scan, pid);
	}
	settle(&scan);

	closedir(proc);
	free(scan.text);
	return scan.err;
}

void holders_explain(unsigned int unseen, const char *severity)
{
	if (unseen & UNSEEN_PERMISSION)
		pr_err_once("%s: No permission to inspect some processes.\n", severity);
	if (unseen & UNSEEN_HIDEPID)
		pr_err_once("%s: /proc hides the processes of other users (hidepid).\n",
			    severity);
	if (unseen & UNSEEN_PID_NAMESPACE)
		pr_err_once("%s: /proc shows no process outside of this pid namespace.\n",
			    severity);
}
