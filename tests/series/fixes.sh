#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# full: 6.12
# Each posting of fixes boots with just the postings that it needs, under KASAN and lockdep,
# and passes the tests that the file "reproducers" names for it.
. "$(dirname "$0")/../../scripts/lib.sh"
. "$SCRIPTS/series/lib.sh"
. "$REPO/tests/lib/postings.sh"
. "$REPO/tests/lib/tap.sh"
project linux

# passes POSTING COMMIT
passes() {
	local image results=$OUT/fixes/$1
	image=$(FLAVOR=debug "$SCRIPTS/build/kernel" "$(whole "$2")")
	DEVICES=0 CPUS=1 "$SCRIPTS/guest/boot" "$image" "$results" "ARGS=$1 scripts/guest/run-suites /repo/tests/series/reproduce"
	"$REPO/tests/lib/tally" "$results/reproduce"
}

"$SCRIPTS/build/selftests" "$LINUX_COMMIT"
"$SCRIPTS/build/selftest-like" "$OUT/bin/iwarp_test" "$REPO"/tests/kernel/mock/{iwarp_test.c,common/*.c}
"$SCRIPTS/series/postings" linux "$("$SCRIPTS/series/import" linux)" >"$TMP/postings"
while read -r -u 3 name _ tip _; do
	[[ $name != *-rc ]] || check "$name passes its reproducers" passes "$name" "$tip"
done 3<"$TMP/postings"
plan
