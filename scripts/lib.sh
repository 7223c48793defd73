# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# Settings and helpers that every script sources.

set -euo pipefail
shopt -s inherit_errexit nullglob
export LC_ALL=C.UTF-8 PATH=$PATH:/usr/sbin:/sbin
# Our own make's variables and job server must not reach Kbuild.
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES

SCRIPTS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
REPO=${SCRIPTS%/scripts}
OUT=$REPO/out
CACHE=$(realpath -m "${RESTRACK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rdma-restrack}")
# What belongs to this checkout alone; the rest of the cache is shared.
MINE=$CACHE/checkouts/$(basename "$REPO" | tr -s ' \t~^:?*[\134' _)-$(sha1sum <<<"$REPO" | cut -c1-8)
DEFAULT_BASE=6.12
# The first point releases that the series is known to fit
declare -A OLDEST=([6.12]=117 [7.3]=4 [6.1]=197)
JOBS=${JOBS:-$(nproc)}
export CCACHE_DIR=$CACHE/ccache CCACHE_DEPEND=1

say() { printf '== %s\n' "$*" >&2; }

# die CAUSE [ADVICE...]
die() {
	printf 'error: %s\n' "$1" >&2
	shift
	[ $# = 0 ] || printf '       %s\n' "$@" >&2
	exit 1
}

version_of() { sed -nE 's/^(VERSION|PATCHLEVEL|SUBLEVEL) = //p' "$1/Makefile" | paste -sd.; }

must_be_committed() {
	[[ ! -e $1/.git || -z $(git --no-optional-locks -C "$1" status --porcelain -uno) ]] ||
		die "$1 has uncommitted changes; commit or stash them first"
}

if [ -n "${IPROUTE2_SRC:-}" ]; then
	IPROUTE2_SRC=$(realpath -m "${IPROUTE2_SRC/#\~\//$HOME/}")
	[ -f "$IPROUTE2_SRC/rdma/rdma.c" ] ||
		die "IPROUTE2_SRC=$IPROUTE2_SRC is not the top of an iproute2 source tree"
	# The form of the series that fits, by what the tree's rdma already has
	if [ -n "${IPROUTE2_BASE:-}" ]; then
		:
	elif [ -f "$IPROUTE2_SRC/rdma/res-frmr-pools.c" ]; then
		IPROUTE2_BASE=7.2
	elif grep -q STAT_OPCOUNTER_ENABLED "$IPROUTE2_SRC/rdma/utils.c"; then
		IPROUTE2_BASE=6.15
	else
		IPROUTE2_BASE=6.1
	fi
fi
case ${IPROUTE2_BASE:-6.15} in
6.1 | 6.15 | 7.2) ;;
*) die "IPROUTE2_BASE=$IPROUTE2_BASE is not supported; use 6.15, 7.2 or 6.1" ;;
esac
if [ -n "${KERNEL_SRC:-}" ]; then
	KERNEL_SRC=$(realpath -m "${KERNEL_SRC/#\~\//$HOME/}")
	[[ -f $KERNEL_SRC/Kbuild && -f $KERNEL_SRC/Makefile ]] ||
		die "KERNEL_SRC=$KERNEL_SRC is not the top of a Linux source tree"
	if [ -z "${BASE:-}" ]; then
		their_version=$(version_of "$KERNEL_SRC")
		BASE=${their_version%.*}
		[ -n "${OLDEST[$BASE]:-}" ] ||
			die "$KERNEL_SRC is Linux $BASE, and the series supports 6.12, 7.3 and 6.1" \
				"BASE= with one of those tries that form of the series all the same."
		((${their_version##*.} >= ${OLDEST[$BASE]})) ||
			die "$KERNEL_SRC is Linux $their_version, and the oldest $BASE that works is $BASE.${OLDEST[$BASE]}" \
				"Update that tree. BASE=$BASE tries the series on it all the same."
	fi
fi
export BASE=${BASE:-$DEFAULT_BASE}

[ -n "${OLDEST[$BASE]:-}" ] || die "BASE=$BASE is not supported; use 6.12, 7.3 or 6.1"
case ${STOCK:=0} in
0 | 1) ;;
*) die "STOCK=$STOCK is not understood; use STOCK=1 or leave it out" ;;
esac

# debian_arch NAME: what Debian calls that machine.
debian_arch() { sed 's/^x86\(_64\)\?$/amd64/; s/^aarch64$/arm64/' <<<"$1"; }

# build_for ARCH: set CROSS to the prefix of its compiler, which is empty for this machine's.
build_for() {
	TARGET=$1 CROSS=
	[ "$TARGET" != "$HOST" ] || return 0
	[[ $TARGET = arm64 || $TARGET = amd64 ]] || die "ARCH=$TARGET is not supported; use amd64 or arm64"
	CROSS=$(sed 's/amd64/x86_64/; s/arm64/aarch64/' <<<"$TARGET")-linux-gnu-
}

HOST=$(debian_arch "$(uname -m)")
# Kbuild has other names for the machines, and must not see ARCH.
export LAB_ARCH=${ARCH:-${LAB_ARCH:-$HOST}}
unset ARCH
build_for "$(debian_arch "$LAB_ARCH")"
OUT+=${CROSS:+/$TARGET}
case $TARGET-${PAGES:=4k} in
*-4k | arm64-16k) ;;
*) die "PAGES=$PAGES is not supported; arm64 has 4k and 16k, and amd64 has 4k" ;;
esac

mkdir -p "$OUT/log" "$MINE"
TMP=$(mktemp -d)
trap 'rm -rf "$TMP"' EXIT

digest() { sha1sum | cut -c1-16; }

# pack_source DIR: a tar of the last commit, or else of the files less what iproute2's build makes.
pack_source() {
	if [ -e "$1/.git" ]; then
		git -C "$1" archive HEAD
	else
		tar -cC "$1" --sort=name --exclude={'*.[oa]',./config.mk,./rdma/rdma} .
	fi
}

# project linux|iproute2: point the variables below at one of the two series.
project() {
	PROJECT=$1
	case $1 in
	linux) VERSION=$BASE PRIMARY=$DEFAULT_BASE FILES=$REPO GIVEN_BY=KERNEL_SRC ;;
	iproute2) VERSION=${IPROUTE2_BASE:-6.15} PRIMARY=6.15 FILES=$REPO/iproute2 GIVEN_BY=IPROUTE2_SRC ;;
	*) die "no such series: $1" ;;
	esac
	NAME=$PROJECT-$VERSION
	GIVEN=${!GIVEN_BY:-} # the user's source, if any
	if [[ -n $GIVEN && -e $GIVEN/.git ]]; then
		NAME+=-$(git -C "$GIVEN" rev-parse --short=12 HEAD)
	elif [[ -n $GIVEN && $PROJECT = iproute2 ]]; then
		NAME+=-$(pack_source "$GIVEN" | digest)
	elif [ -n "$GIVEN" ]; then
		die "KERNEL_SRC=$GIVEN is not a git tree" "Only make apply, series and quilt do without."
	fi
	PATCHES=$REPO/patches/$PROJECT
	STORE=$CACHE/$NAME
	SRC=$STORE/src # its tag "base" is the pristine source
	TREE=$MINE/$NAME
}

src() { git -C "$SRC" "$@"; }

# iproute2 6.1 has no port: a generated first patch brings its rdma up to the default base's.
is_backport() { [[ $PROJECT = iproute2 && $VERSION = 6.1 ]]; }

# Linux 6.1 gets the whole series as one commit: see scripts/series/flat.
is_flat() { [[ $PROJECT = linux && $VERSION = 6.1 ]]; }

refuse_backport() {
	! is_backport || die "iproute2 6.1 serves only for make quilt, tool and deb" \
		"Its series is generated from that of $PRIMARY; work on that."
}

# Sets COMPILE[] to the C compiler of programs for ARCH, and points pkg-config at its libraries.
find_compiler() {
	local root
	COMPILE=(gcc)
	[ -n "$CROSS" ] || return 0
	"$SCRIPTS/build/packages" "gcc-$(tr _ - <<<"${CROSS%-}")"
	root=$("$SCRIPTS/build/root")
	COMPILE=("${CROSS}gcc" "--sysroot=$root")
	export PKG_CONFIG_LIBDIR=$root/usr/lib/${CROSS%-}/pkgconfig PKG_CONFIG_SYSROOT_DIR=$root
}

# lock FILE WHAT: held until this script and its children have exited.
lock() {
	mkdir -p "$(dirname "$1")"
	exec {LOCK_FD}>>"$1"
	flock -n "$LOCK_FD" && return
	say "waiting for another $2"
	flock "$LOCK_FD"
}

# logged LOG WHAT COMMAND...: run a step into out/log/LOG.log, showing progress.
logged() {
	local log=$OUT/log/$1.log what=$2 status=0 ticker
	shift 2
	trap 'die "interrupted while $what" "log: $log" "Run the same command again to go on."' \
		INT TERM HUP
	progress "$log" "$what" &
	ticker=$!
	"$@" >"$log" 2>&1 || status=$?
	kill "$ticker" 2>/dev/null || true
	trap - INT TERM HUP
	[ "$status" = 0 ] && return
	{ grep -E -m12 -A3 'error[: ]|ERROR|^E: |\*\*\*' "$log" || tail -n 15 "$log"; } >&2
	die "failed while $what" "log: $log"
}

progress() {
	local start=$SECONDS idle
	trap - EXIT INT TERM HUP
	# read is a sleep that leaves no child behind to hold a lock.
	mkfifo "$TMP/idle$BASHPID"
	exec {idle}<>"$TMP/idle$BASHPID"
	while ! read -r -t 20 -u "$idle" && kill -0 $$ 2>/dev/null; do
		printf '   %s, %d s: %.60s\n' "$2" $((SECONDS - start)) "$(tail -n 1 "$1")" >&2
	done
}

# kmake SOURCE OBJECTS ARGS...: Kbuild, with nothing that varies between runs.
kmake() {
	[[ $1$2 != *[[:space:]:]* ]] || die "Kbuild cannot work in a path with a space or a colon: $2" \
		"RESTRACK_CACHE=DIR moves the builds."
	KBUILD_BUILD_TIMESTAMP=1970-01-01 KBUILD_BUILD_USER=lab KBUILD_BUILD_HOST=lab \
		KBUILD_BUILD_VERSION=1 LOCALVERSION='' \
		make -j"$JOBS" -C "$1" O="$2" CC="ccache gcc" "${@:3}"
}

# fragments_of FLAVOR: set fragments[] to the files that configure it on this base.
fragments_of() {
	fragments=("$SCRIPTS"/build/config/{base,"$1"}.config "$SCRIPTS/build/config/linux-$BASE".confi[g])
}

# commit_base DIR TITLE: make DIR a git repository, with all it holds tagged "base".
commit_base() {
	local git=(env GIT_{AUTHOR,COMMITTER}_{NAME=upstream,EMAIL=,DATE='@0 +0000'}
		GIT_CONFIG_GLOBAL=/dev/null git -C "$1")
	"${git[@]}" init -q -b pristine && "${git[@]}" config gc.auto 0 && "${git[@]}" add -Af &&
		"${git[@]}" commit -qm "$2" && "${git[@]}" tag base
}

# check_out TREE: make $SRC hold exactly that git tree. Hold $STORE/lock.
check_out() {
	rm -f "$SRC/.git/index.lock"
	src read-tree -u --reset "$1"
}

# side_tree NAME TREE: set SIDE to a second checkout, locked, that holds that git tree.
# Long or differently flagged builds run there, and leave $SRC to the usual ones.
side_tree() {
	SIDE=$STORE/$1
	lock "$SIDE/lock" "run of $1"
	mkdir -p "$SIDE/src"
	side_check_out "$2"
}

side_check_out() {
	rm -f "$SIDE/index.lock"
	GIT_INDEX_FILE=$SIDE/index src --work-tree="$SIDE/src" read-tree -u --reset "$1"
}

# with_file TREE PATH: print a git tree like TREE, in which PATH holds standard input.
with_file() {
	local blob index=$TMP/index$BASHPID
	blob=$(src hash-object -w --stdin)
	GIT_INDEX_FILE=$index src read-tree "$1"
	GIT_INDEX_FILE=$index src update-index --cacheinfo "100644,$blob,$2"
	GIT_INDEX_FILE=$index src write-tree
}

# standalone COMMIT: of the C files on standard input, those that no neighbour includes.
standalone() {
	local file
	while read -r file; do
		src grep -qF "#include \"${file##*/}\"" "$1" -- "${file%/*}" || echo "$file"
	done
}

# prune DIR KEEP: of the entries unused for three hours, keep only the newest.
prune() {
	local old
	find "$1" -mindepth 1 -maxdepth 1 -mmin +180 -printf '%T@ %p\n' | sort -rn |
		tail -n "+$(($2 + 1))" | while read -r _ old; do rm -rf "$old"; done
}
