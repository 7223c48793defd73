#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# NVMe-oF, iSER, SRP and NFS: healthy, labelled, broken by root, and cut off.
# lab: FLAVOR=debian BOOT=storage DEBIAN_ONLY=1
# needs: scripts/build/daemons
# shellcheck source=tests/incidents/lib.sh
. /repo/tests/incidents/lib.sh
# shellcheck source=tests/incidents/storage.sh
. /repo/tests/incidents/storage.sh

connect_nvme() { nvme_connect "$FAR" 4420 queue_size=16,reconnect_delay=2,keep_alive_tmo=10; }
delete_nvme() { echo 1 | tee /sys/class/nvme/nvme*/delete_controller; }
delete_srp() { echo 1 | tee /sys/class/srp_remote_ports/*/delete; }

# put TARGET BLOCK: write that block of /tmp/data, past the page cache.
put() { dd if=/tmp/data of="$1" bs=64K skip="$2" seek="$2" count=1 conv=notrunc,fsync oflag=direct status=none; }

# healthy CONNECT DISCONNECT DISK-PATTERN LABEL
healthy() {
	watch
	eval "$1"
	DISK=/mnt/file
	[ -z "$3" ] || await disk_is "$3"
	put "$DISK" 0
	succeeds -d res show qp dev rxeA not type GSI
	has ${#ROWS[@]} ".* label $4 job kernel"
	[ ${#ROWS[@]} -gt 0 ]
	none res check
	eval "$2"
	await count_is 0 res show cm_id role active,passive
	quiet
}

# survives_kill MODULE TARGET FILE: writes go on over a new connection, and all arrive in FILE.
survives_kill() {
	local block writer
	head -c 1M /dev/urandom >/tmp/data
	watch
	put "$2" 0
	(for block in {1..15}; do put "$2" "$block"; done) &
	writer=$!
	run res kill cm_id comm "$1" role active
	[[ $STATUS = 0 && $OUT = *"$1"* ]]
	wait $writer
	cmp -n 1M /tmp/data "$3"
	await count_is 0 res show qp cause killed
	ended killed 'An administrator' reconnecting
}

killed_nvme() {
	connect_nvme
	await disk_is nvme
	survives_kill nvme_rdma "$DISK" /tmp/nvme
}

killed_iser() {
	iser --login
	await disk_is session
	survives_kill ib_iser "$DISK" /tmp/iser
}

killed_nfs() {
	mount_nfs
	survives_kill rpcrdma /mnt/file /srv/file
}

kernel_users_are_counted() {
	json 'map(select(.qp > 0 and .cm_id > 0) | .module) | contains(["nvme_rdma", "nvmet_rdma", "ib_iser", "rpcrdma"])' \
		res show usage by job
}

unknown_nqn() {
	watch
	! NQN=$NQN-other nvme_connect "$FAR" 4421 || false
	ended connect-failed "kernel +nvme0/q0 .* Nothing listens on $FAR:4421"
}

no_acl() {
	watch
	! srp_login || false
	ended connect-failed "$FAR:5555 has rejected the connection with srp-channel-limit"
}

is_clean() { "$RDMA" res check >"$WORK/out"; }
recovers() { await is_clean || { cat "$WORK/out" && false; }; }

nvme_portal_down() {
	watch
	rm "$NVMET/ports/1/subsystems/$NQN"
	checked reconnecting "kernel +nvme$N .* lost its connection to $FAR:4420" connect-failed
	watched connect-failed "Nothing listens on $FAR:4420" reconnecting
	ln -s "$NVMET/subsystems/$NQN" "$NVMET/ports/1/subsystems"
	recovers
}

nfs_server_down() {
	echo 0 >/proc/fs/nfsd/threads
	spawn dd if=/tmp/data of=/mnt/late count=1 conv=fsync
	checked reconnecting "nfs/$FAR .* lost its connection to $FAR:20049" connect-failed
	start_nfsd
	wait "$PID"
	/bb/umount /mnt
}

outage() {
	local others=(connection-broken connect-failed stuck lossy qp-failed)
	watch
	lose 100 wireA wireB
	await logged "nvme.*$FAR:4420"
	await logged "session.*$FAR:3260"
	checked reconnecting "session$N .* $FAR:3260" "${others[@]}"
	ended reconnecting . "${others[@]}"
}

lay_wire
head -c 1M /dev/urandom >/tmp/data
nvme_listen 1 "$FAR" 4420
nvme_disk /tmp/nvme
serve_iser
serve_srp
serve_nfs

incident "NVMe-oF to a port with no target" unknown_nqn
incident "SRP with no ACL" no_acl
allow_srp
incident "healthy NVMe-oF" healthy connect_nvme delete_nvme nvme 'nvme0/q[01]'
incident "healthy iSER" healthy 'iser --login' 'iser --logout' session "session$N"
incident "healthy SRP" healthy srp_login delete_srp '/host[0-9]*/target' "host$N/ch0"
incident "healthy NFS" healthy mount_nfs '/bb/umount /mnt' '' "nfs/$FAR"
incident "NVMe-oF loses no data when root breaks its connection" killed_nvme
incident "nor does iSER" killed_iser
incident "nor does NFS" killed_nfs
incident "kernel users are in usage" kernel_users_are_counted
incident "an NFS server that has stopped" nfs_server_down
incident "an NVMe-oF portal that is down" nvme_portal_down
incident "a total outage under NVMe-oF and iSER" outage
finish
