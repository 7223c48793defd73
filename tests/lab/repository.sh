#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The repository's own rules: linters, licence lines, nothing left out of the series,
# and a current port.
. "$(dirname "$0")/../../scripts/lib.sh"
. "$SCRIPTS/series/lib.sh"
. "$REPO/tests/lib/tap.sh"
cd "$REPO"

files() { git ls-files -co --exclude-standard -- "$@" | xargs -r ls -d 2>/dev/null || true; }
is_empty() { echo "$1" && [ -z "$1" ]; }

# A pass is cached: shellcheck follows every sourced file, and takes its time.
scripts_are_clean() {
	local passed
	passed=$CACHE/shellcheck/$({ cat .shellcheckrc "$@" && shellcheck --version; } | digest)
	[ -f "$passed" ] || printf '%s\n' "$@" | xargs -P"$JOBS" -n8 shellcheck
	mkdir -p "${passed%/*}"
	touch "$passed"
}

without_spdx() { xargs -r grep -L SPDX-License-Identifier: || true; }

unlisted_patches() {
	local file
	for file in "$PATCHES"/*/*.patch; do
		grep -qE "^${file##*/}( |\$)" "$PATCHES/series" || echo "$file"
	done
}

# No other check of make test builds these.
slow_programs_compile() {
	"$SCRIPTS/build/program" measure scripts/bench/{commands,events,measure,meter,netlink,objects,peers,processes,scale}.c
	"$SCRIPTS/build/program" contend scripts/bench/locks/contend.c
	"$SCRIPTS/build/program" reread tests/kernel/stress/reread.c
}

lint_python() { /usr/bin/flake8 --max-line-length 100 "$@"; }
check_types() { /usr/bin/mypy --strict --cache-dir "$MINE/mypy" "$@"; }
port_is_current() { BASE=$1 KERNEL_SRC='' project linux && check_port; }
tool_port_is_current() { IPROUTE2_BASE=7.2 IPROUTE2_SRC='' project iproute2 && check_port; }

after_a_change() {
	BASE=$1 KERNEL_SRC='' project linux
	PATCHES=$(mktemp -dp "$TMP")
	cp -r "$REPO"/patches/linux/. "$PATCHES"
	sed -i 's/^+\trdma_restrack_/+\t(void)rdma_restrack_/' "$PATCHES"/owners/*.patch
	check_port
}

# The first line of each rule for older releases, if no stored patch has it.
idle_rules() {
	local line
	awk '/^File: / { on = 1; next } on && NF && !/^Lacks: / { print; on = 0 }' "$PATCHES/older" |
		while IFS= read -r line; do grep -qxF -- "$line" "$PATCHES"/*/*.patch || echo "$line"; done
}

# Files that the series adds and that no F: line of our entry covers.
unmaintained() {
	local path pattern
	[ -f MAINTAINERS ] || { echo "there is no MAINTAINERS" && return; }
	for path in $(src diff-tree -r --name-only --diff-filter=A base "$LINUX_COMMIT"); do
		while read -r pattern; do
			# shellcheck disable=SC2053 # a pattern on purpose
			[[ $path != ${pattern/%\//\/*} ]] || continue 2
		done < <(sed -n 's/^F:\t//p' MAINTAINERS)
		echo "$path"
	done
}

# Where the base has its own list of the selftests' options, a patch must add ours to it.
options_left_out() {
	local config=tools/testing/selftests/rdma/config
	comm -23 <(sort $config) <(src show "$LINUX_COMMIT:$config" | sort)
}

mapfile -t scripts < <({
	files '*.sh' iproute2/bash-completion
	files :!patches :!docs | xargs grep -lE '^#!.*[/ ](ba)?sh$'
} | sort -u)
check "shellcheck passes ${#scripts[@]} scripts" scripts_are_clean "${scripts[@]}"
printf '#!/bin/sh\nrm %s\n' "\$1" >"$TMP/planted.sh"
check "a planted shell fault is found" fails_with SC2086 shellcheck "$TMP/planted.sh"
check "the programs of make bench and make stress compile" slow_programs_compile
mapfile -t programs < <(files '*.py')
check "flake8 passes ${#programs[@]} programs" lint_python "${programs[@]}"
check "mypy passes the lab's programs" check_types scripts/series/*.py
check "mypy passes the reports of races and locks" \
	check_types tests/kernel/stress/*.py scripts/bench/locks/*.py
check "mypy passes the walk over the fields" check_types tests/tool/fields.py
check "mypy passes the generators" check_types scripts/generate.py tools/rdma/nldev_gen.py
check "mypy passes the tests of the spec" check_types tests/kernel/spec/*.py
printf 'import os\nnumber: int = ""\n' >"$TMP/planted.py"
check "flake8 finds a planted fault" fails_with F401 lint_python "$TMP/planted.py"
check "mypy finds a planted fault" fails_with assignment check_types "$TMP/planted.py"
check "every source file has an SPDX line" is_empty "$(
	{ files '*.'{c,h,awk,rst,cocci,py,mk,yaml} '*Makefile' && printf '%s\n' "${scripts[@]}"; } | without_spdx
)"

for series in iproute2 linux; do
	project $series
	check "$series: a patch brings each of our files" is_empty "$(stray_files)"
	check "$series: the series file lists each patch" is_empty "$(unlisted_patches)"
	check "$series: no stored patch is signed off" \
		is_empty "$(grep -rl '^Signed-off-by:' "$PATCHES")"
done
check "the 7.3 port is current" port_is_current 7.3
check "the 6.1 port is current" port_is_current 6.1
for version in 7.3 6.1; do
	check "a change to the series makes the $version port stale" fails_with 'make port' after_a_change $version
done
check "each rule for older releases has a patch to change" is_empty "$(idle_rules)"
check "the port to iproute2 7.2 is current" tool_port_is_current
check "MAINTAINERS covers the files that the series adds" is_empty "$(unmaintained)"
check "the selftests ask for all their options on this base" is_empty "$(options_left_out)"
plan
