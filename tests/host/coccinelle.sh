#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Our Coccinelle rule finds the planted faults, and none in the files that the series touches.
. "$(dirname "$0")/../../scripts/lab/lib.sh"
. "$REPO/tests/lib/tap.sh"
project linux

rule=scripts/coccinelle/api/rdma_restrack.cocci
planted=drivers/infiniband/planted.c
mapfile -t files < <(src diff-tree -r --name-only --diff-filter=AM base "$LINUX_COMMIT" -- \
	'drivers/*.[ch]' 'include/*.[ch]')
src archive "$LINUX_COMMIT" $rule "${files[@]}" | tar -x -C "$TMP"
install -D "$REPO/tests/host/coccinelle-planted.c" "$TMP/$planted"
cd "$TMP"

# Its Python scripting needs Debian's Python.
report() {
	PATH=/usr/bin:$PATH xargs -P"$JOBS" -n1 spatch -D report --very-quiet --no-show-diff \
		--no-includes --include-headers --sp-file $rule <<<"$*"
}

finds_what_is_planted() {
	grep -n '/\* planted \*/' $planted | cut -d: -f1 >expected
	[ -s expected ]
	report $planted | cut -d: -f2 | sort -n | diff expected -
}

finds_nothing() {
	[ ${#files[@]} != 0 ]
	report "${files[@]}" | tee found
	[ ! -s found ]
}

check "the rule reports the planted lines and no others" finds_what_is_planted
check "the rule finds nothing in the ${#files[@]} files that the series touches" finds_nothing
plan
