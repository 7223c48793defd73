#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# full: 6.12 7.3
# The selftests as a user installs them, with Kbuild's own headers and runner. Ours must
# skip on the stock kernel, and pass on the patched one without touching the machine's own
# devices. Any that the base has must give the same results on both.
. "$(dirname "$0")/../../scripts/lib.sh"
. "$REPO/tests/lib/tap.sh"
project linux

side_tree full "$LINUX_COMMIT"
install=$SIDE/installed
rm -rf "$install"
logged installed "installing the headers" kmake "$SIDE/src" "$SIDE/obj-selftests" headers
logged installed "installing the selftests" make -C "$SIDE/src/tools/testing/selftests" -j"$JOBS" \
	CC="ccache gcc" O="$SIDE/obj-selftests" TARGETS=rdma INSTALL_PATH="$install" install
ours=$(grep :restrack_ "$install/kselftest-list.txt")
theirs=$(sed /:restrack_/d "$install/kselftest-list.txt")

# run_installed NAME STOCK TESTS: leaves the runner's line for each in $TMP/NAME.
run_installed() {
	local image
	image=$(FLAVOR=fast STOCK=$2 "$SCRIPTS/build/kernel" "$LINUX_COMMIT")
	CPUS=${CPUS:-1} SHARE=$install "$SCRIPTS/guest/boot" "$image" "$OUT/installed-$BASE-$1" \
		"tests/kernel/run-installed $(printf %q "$install") ${3//$'\n'/ }" >"$TMP/output"
	grep -E '^(not )?ok ' "$TMP/output" | tee "$TMP/$1"
	[ "$(wc -l <"$TMP/$1")" = "$(wc -l <<<"$3")" ]
}

ours_skip() {
	DEVICES=0 run_installed ours-stock 1 "$ours"
	! grep -v '^ok .*# SKIP' "$TMP/ours-stock" || return
	[ "$(grep -c 'SKIP this kernel does not report' "$TMP/output")" = "$(wc -l <<<"$ours")" ]
}

ours_pass() {
	DEVICES=1 run_installed ours 0 "$ours"
	! grep -E '^not ok|# SKIP' "$TMP/ours" || return
	# Single tests skip for the sake of other devices, or for what only make test's guest has.
	! grep '# SKIP' "$TMP/output" |
		grep -vE "(own|other) RDMA device|needs (failslab|CONFIG_INET_DIAG_DESTROY|CONFIG_TRACING|two CPUs|RESTRACK_SYSCTL)"
}

theirs_agree() {
	DEVICES=0 run_installed theirs-stock 1 "$theirs"
	DEVICES=0 run_installed theirs 0 "$theirs"
	diff "$TMP/theirs-stock" "$TMP/theirs"
}

check "ours skip on the stock kernel, and say why" ours_skip
check "ours pass beside live connections, and leave all as it was" ours_pass
if [ -n "$theirs" ]; then
	check "the base's own give the same results on both" theirs_agree
	sed 's/^/# /' "$TMP/theirs"
fi
plan
