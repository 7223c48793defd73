#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# full: 6.12 7.3
# Each posting compiles, with its selftests, on just the base and the postings that it names.
. "$(dirname "$0")/../../scripts/lib.sh"
. "$SCRIPTS/series/lib.sh"
. "$REPO/tests/lib/postings.sh"
. "$REPO/tests/lib/tap.sh"

kernel_builds() {
	local commit
	commit=$(whole "$1")
	side_check_out "$commit"
	logged postings configuring kmake "$SIDE/src" "$SIDE/obj" olddefconfig
	logged postings compiling kmake "$SIDE/src" "$SIDE/obj" KCFLAGS=-Werror drivers/infiniband/
	! src cat-file -e "$commit:tools/testing/selftests/rdma/restrack.mk" 2>/dev/null ||
		"$SCRIPTS/build/selftests" "$commit"
}

tool_builds() { "$SCRIPTS/build/tool" "$(whole "$1")" "$TMP/rdma"; }

# each_posting FUNCTION
each_posting() {
	local name tip needs
	"$SCRIPTS/series/postings" "$PROJECT" "$("$SCRIPTS/series/import" "$PROJECT")" >"$TMP/postings"
	while read -r -u 3 name _ tip needs; do
		check "$PROJECT: $name, on ${needs:-the base alone}" "$1" "$tip"
	done 3<"$TMP/postings"
}

project linux
side_tree postings base
fragments_of fast
"$SCRIPTS/build/configure" "$SIDE/src" "$SIDE/obj" "${fragments[@]}" "$SCRIPTS/build/config/check.config" \
	"$REPO/tests/series/each-patch.config"
planted=$(echo 'int planted(void) { return not_declared(); }' |
	"$REPO/tests/lib/plant" linux drivers/infiniband/core/restrack.c)
check "a call to what another posting brings is found" fails_with not_declared kernel_builds "$planted"
each_posting kernel_builds
"$SCRIPTS/build/selftests" "$LINUX_COMMIT"

project iproute2
each_posting tool_builds
plan
