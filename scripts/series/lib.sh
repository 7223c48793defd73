# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Readers for patches/ and the state of a work tree. docs/building.md has the format.

# Not a person: make series SUBMITTER=... puts one in its place.
# shellcheck disable=SC2034 # for the scripts that make commits
IDENT="RDMA resource tracking series <restrack@example.invalid> 946684800 +0000"

# The base whose patches are read
stored_base() { if is_flat; then echo "$PRIMARY"; else echo "$VERSION"; fi; }

# The [posting] lines and the patches of this base, in order.
series_lines() {
	awk -v base="$(stored_base)" 'NF && !/^#/ && (NF == 1 || $2 == base) { print $1 }' "$PATCHES/series"
}

series_names() { series_lines | sed '/^\[/d'; }

# Each posting's name, and how many patches it has on this base.
series_postings() {
	series_lines | awk '
		function flush() { if (name && count) print name, count; count = 0 }
		/^\[/ { if (name) flush(); name = substr($1, 2, length($1) - 2); next }
		{ count++ }
		END { flush() }'
}

# letter_says POSTING KEY: the value of a line after the --- of its cover letter.
letter_says() {
	[ -f "$PATCHES/$1/cover.txt" ] || die "patches/$PROJECT/$1/cover.txt is missing"
	sed -n "/^---\$/,\$s/^$2: *//p" "$PATCHES/$1/cover.txt"
}

carried_count() { series_postings | sed -n 's/^carried //p'; }

# parse PROGRAM: read the stored series with parse.awk, and run PROGRAM.awk on the result.
parse() {
	env PATCHES="$PATCHES" FILES="$FILES" VERSION="$(stored_base)" PRIMARY="$PRIMARY" LC_ALL=C \
		SCRATCH="$TMP/parse$BASHPID" \
		awk -f "$SCRIPTS/series/parse.awk" -f "$SCRIPTS/series/$1.awk" "$PATCHES/series"
}

# unpack DIR: write out each patch of this base as DIR/NAME/. This needs no source.
#
#   message    its message
#   diff       its diffs of upstream's files
#   own-diff   its diffs of our files
#   own-paths  those of our files that it brings or edits
#   files/     the same files, as the patch leaves them
#   stale      the paths for which it has to be ported again; diff leaves them out
#   port-PATH  each section of its port, with % for each / of the path
#
# DIR/.paths lists all of our files on this base.
unpack() {
	mkdir -p "$1/.forms"
	series_names | sed 's|$|/files|' | (cd "$1" && xargs -r mkdir -p)
	UNPACKED=$1 parse unpack
	sort -u "$1"/*/own-paths /dev/null >"$1/.paths"
	[ -s "$1/.paths" ] || return 0
	(cd "$FILES" && xargs cp --parents -t "$1/.forms" <"$1/.paths")
	(cd "$1/.forms" && undo_patches "$1")
}

# undo_patches DIR: take the final forms of our files, in the current directory, back through the
# patches that are unpacked in DIR, last first. Each patch gets a copy of its files on the way.
undo_patches() {
	local patch paths error path
	for patch in $(series_names | tac); do
		mapfile -t paths <"$1/$patch/own-paths"
		[ ${#paths[@]} = 0 ] || cp --parents -t "$1/$patch/files" "${paths[@]}"
		[ -s "$1/$patch/own-diff" ] || continue
		error=$(GIT_CEILING_DIRECTORIES=$1 GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 \
			git apply -R --whitespace=nowarn --recount "$1/$patch/own-diff" 2>&1) && continue
		path=$(sed -n 's/^error: \(.*\): patch does not apply$/\1/p' <<<"$error" | paste -sd' ')
		die "$patch no longer fits ${path:-our files}" "git apply -R: $(sed '1!d; s/^error: //' <<<"$error")" \
			"The lines of that diff, or those around them, differ from the stored file." \
			"Take that change back, and make it in the work tree instead."
	done
}

# unpack_for_base DIR: the same, with the diffs fitted to an older point release.
unpack_for_base() {
	unpack "$1"
	[ ! -f "$PATCHES/older" ] ||
		SRC=$SRC LC_ALL=C awk -f "$SCRIPTS/series/older.awk" "$PATCHES/older" "$1"/*/diff
}

# rehearse: make the base of this script, and of those that it runs, a copy of just the files of
# KERNEL_SRC that the series edits, in a cache of its own. Leaves the patches in $TMP/patches.
rehearse() {
	local path
	export REHEARSED=$KERNEL_SRC KERNEL_SRC='' RESTRACK_CACHE=$TMP/cache
	# shellcheck disable=SC2034 # project reads it
	CACHE=$RESTRACK_CACHE
	project linux
	must_be_committed "$REHEARSED"
	unpack "$TMP/patches"
	while read -r path; do
		[[ $path = MAINTAINERS || ! -e $REHEARSED/$path ]] ||
			die "$REHEARSED is already patched: it has $path"
	done <"$TMP/patches/.paths"
	mkdir -p "$SRC"
	for path in Makefile MAINTAINERS $(diff_paths "$TMP"/patches/*/diff "$PATCHES/$VERSION"/*.diff); do
		[ ! -f "$REHEARSED/$path" ] || (cd "$REHEARSED" && cp --parents -p "$path" "$SRC")
	done
	commit_base "$SRC" "Linux $(version_of "$REHEARSED")"
}

# project_or_rehearsal linux|iproute2: for scripts that only write patches.
project_or_rehearsal() { if [[ $1 = linux && -n ${KERNEL_SRC:-} ]]; then rehearse; else project "$1"; fi; }

# The setting that names this project's base
base_setting() { if [ "$PROJECT" = linux ]; then echo BASE; else echo IPROUTE2_BASE; fi; }

# as_primary COMMAND...: on Debian's source of this project's default base.
as_primary() { env "$(base_setting)=$PRIMARY" "$GIVEN_BY=" "$@"; }

# replace_dir NEW DIR
replace_dir() { mkdir -p "${2%/*}" && rm -rf "$2" && mv "$1" "$2"; }

# pack ARG...: run pack.py, which writes the stored form of the patches.
pack() {
	env PATCHES="$PATCHES" FILES="$FILES" PROJECT="$PROJECT" VERSION="$VERSION" PRIMARY="$PRIMARY" \
		SRC="$SRC" /usr/bin/python3 -B "$SCRIPTS/series/pack.py" "$@"
}

# The files that the patches of any base bring.
brought_files() { parse brought | sort -u; }

# A patch that is renamed or removed leaves its port behind, for a person to decide on.
refuse_orphaned_ports() {
	local file
	for file in "$PATCHES/$VERSION"/*.patch; do
		grep -qxF "${file##*/}" "$PATCHES/series" ||
			die "patches/$PROJECT/$VERSION/${file##*/} is the port of a patch that $VERSION no longer has" \
				"git mv it to the name of the patch that needs its edits now, or else git rm it."
	done
}

# What a port depends on. Which hunks fit a flat base depends on their context too.
port_stamp() {
	if is_flat; then parse upstream | digest; else parse ported; fi
}

# Fail if the shared patches have changed since this base was ported. This needs no source.
check_port() {
	local stamp
	refuse_orphaned_ports
	stamp=$(port_stamp) && [ "$stamp" = "$(cat "$PATCHES/$VERSION/ported" 2>/dev/null)" ] && return
	die "the series has changed since it was ported to $VERSION" \
		"make port $(base_setting)=$VERSION PROJECT=$PROJECT ports it again."
}

# Files at kernel or iproute2 paths in this repository that no patch brings.
stray_files() {
	local dirs=(.)
	[ "$PROJECT" = iproute2 ] ||
		dirs=(drivers include Documentation tools scripts/coccinelle MAINTAINERS)
	[ -d "$FILES" ] || return 0
	comm -23 <(git -C "$FILES" ls-files -co --exclude-standard -- "${dirs[@]}" | sort -u) \
		<(brought_files) |
		while read -r file; do [ ! -f "$FILES/$file" ] || echo "$file"; done
}

# maintainers ENTRY: MAINTAINERS with our entry in its alphabetical place.
maintainers() {
	src show base:MAINTAINERS | ENTRY=$(git stripspace <"$1") awk '
		BEGIN { entry = ENVIRON["ENTRY"]; title = toupper(entry); sub(/\n.*/, "", title) }
		/^Maintainers List/ { list = 1 }
		list && !done && last == "" && substr($0, 1, 1) == substr(title, 1, 1) &&
			toupper($0) > title { print entry "\n"; done = 1 }
		{ print; last = $0 }
		END { if (!done) print "\n" entry }'
}

diff_paths() { awk '/^diff --git / { print substr($3, 3); print substr($4, 3) }' "$@" | sort -u; }

# What a series is, leaving out who committed it and when.
fingerprint() { src log --format='%T%n%B' "base..$1" | digest; }

work() { git -C "$TREE" "$@"; }
synced_file() { echo "$(work rev-parse --absolute-git-dir)/lab-synced"; }
tree_is_dirty() { [ -n "$(work status --porcelain --untracked-files=normal)" ]; }

tree_is_busy() {
	local dir
	dir=$(work rev-parse --absolute-git-dir)
	[ -d "$dir/rebase-merge" ] || [ -d "$dir/rebase-apply" ] || [ -f "$dir/CHERRY_PICK_HEAD" ]
}

tree_exists() {
	[ -e "$TREE/.git" ] || return 1
	work rev-parse --git-dir >/dev/null 2>&1 ||
		die "the git repository behind $TREE is gone" \
			"Copy out any file that you want to keep, and delete that directory."
	[ -f "$(synced_file)" ]
}

tree_is_porting() { tree_exists && [ -f "$(synced_file).porting" ]; }

# Does the work tree hold anything that was neither imported nor exported?
tree_has_work() {
	tree_exists || return 1
	tree_is_busy || tree_is_dirty ||
		[ "$(fingerprint "$(work rev-parse HEAD)")" != "$(cat "$(synced_file)")" ]
}

# repo_has_changed COMMIT: is this import of the repository news to the work tree?
repo_has_changed() {
	local now
	now=$(fingerprint "$1")
	[ "$now" != "$(cat "$(synced_file)")" ] &&
		[ "$now" != "$(fingerprint "$(work rev-parse HEAD)")" ]
}

die_both_changed() {
	die "the $PROJECT series has changed both in this repository and in tree/$NAME" \
		"make tree FORCE=1 PROJECT=$PROJECT    takes the repository's; your commits stay on a branch" \
		"make export FORCE=1 PROJECT=$PROJECT  takes the work tree's, overwriting the repository's"
}
