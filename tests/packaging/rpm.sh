#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tool's RPM, as far as that can be tried on Debian.
# full: 6.12
. "$(dirname "$0")/../../scripts/lib.sh"
. "$REPO/tests/lib/tap.sh"

"$SCRIPTS/build/packages" cpio rpm rpmlint
"$SCRIPTS/package/rpm"

# It is for whoever distributes the packages to sign them.
has_no_error() {
	rpmlint "$OUT"/rpm/*.rpm | tee "$TMP/said" || true
	grep '2 packages and' "$TMP/said"
	! grep ': E: ' "$TMP/said" | grep -v no-signature
}

its_program_runs() {
	rpm2cpio "$OUT"/rpm/*."$(uname -m)".rpm | cpio -id -D "$TMP/root"
	"$TMP/root/usr/bin/restrack-rdma" -V | grep "$("$SCRIPTS/package/release" commit)"
	"$TMP/root/usr/bin/restrack-rdma" --from "$REPO/tests/tool/snapshot-v1.jsonl" res show qp | grep lqpn
}

check "rpmlint finds no error" has_no_error
check "its program is of this commit, and reads a snapshot" its_program_runs
plan
