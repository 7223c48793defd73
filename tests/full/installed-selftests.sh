#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The selftests as a user installs them, with Kbuild's own headers and runner. On the
# stock kernel ours must skip, and any that the base has must do as on the patched one.
. "$(dirname "$0")/../../scripts/lab/lib.sh"
. "$REPO/tests/lib/tap.sh"
project linux

side_tree full "$LINUX_COMMIT"
install=$SIDE/installed
rm -rf "$install"
logged installed "installing the headers" kmake "$SIDE/src" "$SIDE/obj-selftests" headers
logged installed "installing the selftests" make -C "$SIDE/src/tools/testing/selftests" -j"$JOBS" \
	O="$SIDE/obj-selftests" TARGETS=rdma INSTALL_PATH="$install" install
ours=$(grep :restrack_ "$install/kselftest-list.txt")
theirs=$(sed /:restrack_/d "$install/kselftest-list.txt")

# verdicts STOCK TESTS: the runner's line for each, on a machine with no RDMA device.
verdicts() {
	local image
	image=$(STOCK=$1 "$LAB/kernel" "$LINUX_COMMIT")
	DEVICES=0 SHARE=$install "$LAB/boot" "$image" "$OUT/installed-$1" "
		unset RESTRACK_FORCE
		cp -r $install /tmp/installed && cd /tmp/installed
		for test in ${2//$'\n'/ }; do ./run_kselftest.sh -t \$test; done; true" >"$TMP/output"
	grep -E '^(not )?ok ' "$TMP/output"
}

ours_skip() {
	verdicts 1 "$ours" | tee "$TMP/ours"
	[ "$(grep -c '^ok .*# SKIP' "$TMP/ours")" = "$(wc -l <<<"$ours")" ]
}

ours_pass() {
	verdicts 0 rdma:restrack_owner_test | tee "$TMP/ours"
	[ "$(cat "$TMP/ours")" = 'ok 1 selftests: rdma: restrack_owner_test' ]
}

theirs_agree() {
	verdicts 1 "$theirs" >"$TMP/stock"
	verdicts 0 "$theirs" | diff "$TMP/stock" -
	[ "$(wc -l <"$TMP/stock")" = "$(wc -l <<<"$theirs")" ]
}

check "ours skip on the stock kernel" ours_skip
check "one of ours passes on the patched kernel" ours_pass
if [ -n "$theirs" ]; then
	check "the base's own give the same results on both" theirs_agree
	sed 's/^/# /' "$TMP/stock"
fi
plan
