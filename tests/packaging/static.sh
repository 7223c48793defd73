#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian STOCK=1
# needs: tests/packaging/lib/build-static
# The file of make tool STATIC=1, where there is no other.
# shellcheck source=tests/tool/lib.sh
. /repo/tests/tool/lib.sh

ROOT=$WORK/root
mkdir "$ROOT"
cp /repo/out/bin/rdma-static "$ROOT/rdma"
cp /repo/tests/tool/snapshot-v1.jsonl "$ROOT"
USUAL=$RDMA RDMA=/rdma READER=(chroot "$ROOT")

usual_one_cannot_start() {
	cp "$USUAL" "$ROOT/usual"
	fails_with 'No such file' chroot "$ROOT" /usual -V
	rm "$ROOT/usual"
}

# agrees ARG...
agrees() {
	run "$@"
	[[ $STATUS = 0 && -n $OUT && $OUT = "$(cd "$ROOT" && "$USUAL" "$@")" ]]
}

knows_users() {
	start open rxe0 objects
	mkdir "$ROOT"/{etc,proc}
	/bb/mount -t proc proc "$ROOT/proc"
	trap '/bb/umount "$ROOT/proc"' EXIT
	echo 'boss:x:0:0::/:' >"$ROOT/etc/passwd"
	echo 'passwd: sss ldap' >"$ROOT/etc/nsswitch.conf"
	rows 1 "dev rxe0 pdn .* pid $PID .*" res show pd pid "$PID" uid boss
	refused nobody-here res show pd uid nobody-here
}

check "the usual build cannot start there" usual_one_cannot_start
check "it lists the devices" agrees link show
check "and the kernel's objects" agrees -j res show qp owner kernel
check "it reads a snapshot" agrees --from snapshot-v1.jsonl res show qp
alone "it takes users from /etc/passwd, whatever nsswitch.conf says" knows_users
finish
