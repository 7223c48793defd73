#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# iSER, SRP and NFS lose their servers, on a kernel without the series. tool-stock-answers.sh
# has NVMe-oF.
# lab: FLAVOR=debian STOCK=1 BOOT=storage DEBIAN_ONLY=1
# full: 6.12
# needs: scripts/build/daemons
# shellcheck source=tests/incidents/lib.sh
. /repo/tests/incidents/lib.sh
# shellcheck source=tests/incidents/storage.sh
. /repo/tests/incidents/storage.sh

healthy() {
	iser --login
	srp_login
	mount_nfs
	await disk_is session
	run res check kind reconnecting
	[[ $STATUS = 0 && -z $OUT ]]
}

# is_lost LABEL
is_lost() { await says_so reconnecting "$1 .* lost its connection" >/dev/null || { cat "$WORK"/{out,err} && false; }; }

nfs_server_down() {
	echo 0 >/proc/fs/nfsd/threads
	spawn dd if=/dev/zero of=/mnt/late count=1 conv=fsync
	is_lost "nfs/$FAR"
	start_nfsd
	wait "$PID"
	/bb/umount /mnt
}

srp_target_down() {
	echo 0 >"$SRP_GROUP/enable"
	is_lost "host$N"
}

iser_outage() {
	lose 100 wireA wireB
	is_lost "session$N"
}

lay_wire
serve_iser
serve_srp
allow_srp
serve_nfs

incident "healthy clients give no finding" healthy
incident "an NFS server that has stopped" nfs_server_down
incident "an SRP target that is switched off" srp_target_down
incident "a total outage under iSER" iser_outage
finish
