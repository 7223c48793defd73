# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Servers and clients of NVMe-oF, iSER, SRP and NFS, at the far end of the wire.

# shellcheck source=scripts/guest/nvme.sh
. /repo/scripts/guest/nvme.sh

NQN=nqn.2026-01.invalid.example:disk IQN=iqn.2026-01.invalid.example:disk
LIO=/sys/kernel/config/target

# lio_lun GROUP NAME: give a portal group a disk, in the file /tmp/NAME.
lio_lun() {
	local disk=$LIO/core/fileio_0/$2
	truncate -s 4M "/tmp/$2"
	mkdir -p "$disk" "$1/lun/lun_0"
	echo "fd_dev_name=/tmp/$2,fd_dev_size=$((4 << 20)),fd_buffered_io=1" >"$disk/control"
	echo 1 >"$disk/enable"
	ln -s "$disk" "$1/lun/lun_0/disk"
}

serve_iser() {
	local group=$LIO/iscsi/$IQN/tpgt_1
	modprobe -a target_core_file sd_mod iscsi_target_mod ib_isert ib_iser
	lio_lun "$group" iser
	echo 0 | tee "$group"/attrib/{authentication,demo_mode_write_protect} >/dev/null
	echo 1 >"$group/attrib/generate_node_acls"
	mkdir "$group/np/$FAR:3260"
	echo 1 | tee "$group/np/$FAR:3260/iser" "$group/enable" >/dev/null

	mkdir -p /etc/iscsi /run/lock
	echo "InitiatorName=$IQN-host" >/etc/iscsi/initiatorname.iscsi
	printf 'node.conn[0].timeo.noop_out_%s = 4\n' interval timeout >/etc/iscsi/iscsid.conf
	iscsid -f &>/tmp/iscsid.log &
	await grep -q ISCSIADM /proc/net/unix
	iser -o new >/dev/null
}

iser() { iscsiadm -m node -T "$IQN" -p "$FAR:3260" -I iser "$@"; }

serve_srp() {
	local gid
	modprobe -a target_core_file sd_mod ib_srpt ib_srp
	mkdir -p $LIO/srpt
	echo 5555 >$LIO/srpt/discovery_auth/rdma_cm_port
	gid=$(cut -c21- /sys/class/infiniband/rxeB/ports/1/gids/0)
	SRP_GROUP=$LIO/srpt/$gid/$gid
	lio_lun "$SRP_GROUP" srp
	echo 1 >"$SRP_GROUP/enable"
}

# Linux's target looks a login over the CM up by its own address.
allow_srp() {
	mkdir -p "$SRP_GROUP/acls/$FAR/lun_0"
	ln -s "$SRP_GROUP/lun/lun_0" "$SRP_GROUP/acls/$FAR/lun_0/disk"
}

srp_login() {
	local guid
	guid=$(cut -c3- /sys/module/ib_srpt/parameters/srpt_service_guid)
	printf %s "id_ext=$guid,ioc_guid=$guid,dest=$FAR:5555,ch_count=1,queue_size=16" \
		>/sys/class/infiniband_srp/srp-rxeA-1/add_target
}

start_nfsd() {
	local nfsd=/proc/fs/nfsd
	echo '-3 +4' >$nfsd/versions
	echo 10 | tee $nfsd/nfsv4{lease,grace}time >/dev/null
	echo 'rdma 20049' >$nfsd/portlist
	echo 2 >$nfsd/threads
}

serve_nfs() {
	modprobe -a nfsd rpcrdma nfsv4
	mkdir -p /var/lib/nfs/v4recovery /srv /mnt
	touch /var/lib/nfs/{etab,rmtab} /etc/exports
	echo 'tcp tpi_cots_ord v inet tcp - -' >/etc/netconfig
	/bb/mount -t tmpfs srv /srv
	/bb/mount -t nfsd nfsd /proc/fs/nfsd
	exportfs -o rw,fsid=0,no_root_squash,insecure,no_subtree_check '*:/srv'
	rpc.mountd -F -N 3 &>/tmp/mountd.log &
	start_nfsd
}

mount_nfs() {
	/bb/mount -t nfs4 -o "vers=4.2,proto=rdma,port=20049,addr=$FAR,clientaddr=$NEAR,timeo=50" "$FAR:/" /mnt
}

# disk_is PATTERN: sets DISK to the block device whose path in sysfs has that.
disk_is() {
	DISK=/dev/$(realpath /sys/block/* | sed -n "\|$1|{s|.*/||;s|c[0-9]*n|n|;p}" | head -n 1)
	[ -b "$DISK" ]
}
