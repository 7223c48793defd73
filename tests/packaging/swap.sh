#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian PLAIN=1 DEVICES=0 CPUS=2
# needs: tests/packaging/lib/build
# A swap loses nothing: it restores, or refuses. Each check starts from where the one before
# it ended.
. "$(dirname "$0")/../lib/tap.sh"
. "$(dirname "$0")/lib/machine.sh"
. "$(dirname "$0")/lib/node.sh"

NQN=nqn.2026-01.invalid.example:swap
NVMET=/sys/kernel/config/nvmet

swaps() {
	rdma-restrack "$1" --now
	if [ "$1" = on ]; then [ -f /sys/module/ib_core/version ]; else [ ! -f /sys/module/ib_core/version ]; fi
}

# pnet 'COMMAND, ATTRIBUTE...': Debian 12 has no smc_pnet.
pnet() {
	ip netns exec pod perl -I/repo/packaging/command -MNetlink -e "generic('SMC_PNETID', $1)"
}

keeps_smc_sysctls() { [ "$(ip netns exec pod sysctl -n net.smc.autocorking_size)" = 4096 ]; }

# All at once, as a swap takes its time. What it said is in /tmp/said.
refuses_what_it_cannot_restore() {
	"$RDMA_6_15" dev add smi0 type SMI parent mock_0
	ip link set ib1 netns pod
	ip -n pod link set ib1 up
	tc qdisc add dev fabric root pfifo
	pnet '2, string(1, "NET7"), string(2, "lo")'
	"$RDMA_6_15" link delete rxe0
	modprobe ib_srp
	echo 'softdep mlx5_ib pre: dummy' >/etc/modprobe.d/mlx5.conf
	stat -c %i /sys/module/ib_core >/tmp/instance
	rdma-restrack on --now >/tmp/said 2>&1 || true
	cat /tmp/said
	grep -q 'nothing was changed' /tmp/said
	stat -c %i /sys/module/ib_core | diff /tmp/instance -
}

said() { grep -E -- "$1" /tmp/said; }

clear_the_way() {
	rm /etc/modprobe.d/mlx5.conf
	ip -n pod link set ib1 netns 1
	ip netns delete pod
	"$RDMA_6_15" link delete 'a rxe'
	/bb/rmmod ib_srp smc ib_iser rpcrdma ib_ipoib ib_umad mock_adapter
	"$RDMA_6_15" link add rxe0 type rxe netdev dummy0
}

survives_a_qp_that_cannot_be_queried() {
	echo 1 >/sys/module/mock_adapter/parameters/fail_query
	trap 'echo 0 >/sys/module/mock_adapter/parameters/fail_query' EXIT
	fails_with 'not supported' "$RDMA_6_1" res show qp
	rdma-restrack status
}

survives_a_kill() {
	local pid
	setsid rdma-restrack off --now &
	pid=$!
	while [ -d /sys/module/ib_core ]; do kill -0 $pid; done
	kill -KILL -- -$pid
	wait $pid || true
	rdma-restrack status | grep '^interrupted: '
	swaps off
}

# The process 1 of a pid namespace stands in for systemd.
names_a_socket_unit() {
	printf '#!/bin/sh\necho "rdma 4   ibacm.socket   ibacm.service"\n' >/tmp/systemctl
	chmod +x /tmp/systemctl
	# shellcheck disable=SC2016 # for perl
	unshare -pf --mount-proc perl -e 'socket my $s, 16, 3, 20 or die; bind $s, pack "S x10", 16 or die;
		system "/bb/mount --bind /tmp/systemctl /usr/bin/systemctl; rdma-restrack status"' >/tmp/said
	said 'systemctl stop ibacm.socket'
	[[ $(</tmp/said) != *'process 1 '* ]]
}

# A script stands in for systemd, and runs the recorder in the cgroup of its unit.
pauses_the_recorder() {
	local unit=/sys/fs/cgroup/system.slice/rdma-findings.service
	mkdir -p $unit
	cat >/tmp/systemctl <<-END
		#!/bin/bash
		case \$* in
		*is-active*findings*) grep -q . $unit/cgroup.procs ;;
		stop*) echo 1 >$unit/cgroup.kill && while grep -q . $unit/cgroup.procs; do sleep 0.1; done ;;
		*start*)
			rm -f /tmp/log /tmp/ended
			echo \$\$ >$unit/cgroup.procs
			{ $RDMA res record log /tmp/log; echo "status \$?"; } &>/tmp/ended </dev/null 9>&- &
			;;
		*) false ;;
		esac
	END
	chmod +x /tmp/systemctl
	/tmp/systemctl start
	timeout 60 sh -c 'until [ -e /tmp/log ]; do sleep 0.1; done'
	unshare -m bash -ec '/bb/mount --bind /tmp/systemctl /usr/bin/systemctl
		rdma-restrack status >/tmp/said
		rdma-restrack off --now'
	[[ $(</tmp/said) != *process* ]]

	# It was started again, and on the stock modules it ends without a word.
	timeout 60 sh -c 'until grep -q status /tmp/ended; do sleep 0.1; done'
	[[ $(</tmp/ended) = 'status 0' && ! -e /tmp/log && ! -f /sys/module/ib_core/version ]]
}

export_disk() {
	truncate -s 1M /tmp/disk
	mkdir -p $NVMET/subsystems/$NQN/namespaces/1 $NVMET/ports/1
	(cd $NVMET/subsystems/$NQN && echo 1 | tee attr_allow_any_host namespaces/1/buffered_io &&
		echo /tmp/disk >namespaces/1/device_path && echo 1 >namespaces/1/enable)
	(cd $NVMET/ports/1 && echo rdma >addr_trtype && echo ipv4 >addr_adrfam &&
		echo 192.0.2.1 >addr_traddr && echo 4420 >addr_trsvcid)
	ln -s $NVMET/subsystems/$NQN $NVMET/ports/1/subsystems
}

connect() {
	echo "transport=rdma,traddr=192.0.2.1,trsvcid=4420,nqn=$NQN,nr_io_queues=1,queue_size=16" >/dev/nvme-fabrics
}

# The target comes up and a host connects just before the swap's first unload, that of rpcrdma.
keeps_a_late_controller() {
	modprobe -a nvmet_rdma nvme_rdma
	modprobe rpcrdma
	{
		echo '#!/bin/bash'
		declare -p NQN NVMET
		declare -f export_disk connect
		echo 'ln -sf /bin/kmod /usr/sbin/rmmod; export_disk && connect && touch /tmp/connected'
		# shellcheck disable=SC2016 # for that script
		echo 'exec /bb/rmmod "$@"'
	} >/tmp/rmmod
	rm /usr/sbin/rmmod
	install /tmp/rmmod /usr/sbin/rmmod
	fails_with . rdma-restrack on --now >/tmp/said
	cat /tmp/said
	[[ -e /tmp/connected && $(</sys/class/nvme/nvme0/state) = live ]]
	said 'nothing was changed'
	[ -d /sys/module/rpcrdma ]
}

names_the_mount_once() {
	modprobe ext4
	mkfs.ext2 -q /dev/nvme0n1
	mkdir /tmp/scratch
	/bb/mount -t ext2 /dev/nvme0n1 /tmp/scratch
	trap '/bb/umount /tmp/scratch' EXIT
	rdma-restrack status >/tmp/said
	cat /tmp/said
	said "module nvme_rdma drives the controller nvme0 of $NQN, mounted on /tmp/scratch"
	said "module nvmet_rdma exports $NQN"
	[ -z "$(grep -o 'module [a-z_]* ' /tmp/said | sort | uniq -d)" ]
}

# strace holds the unload back for 5 s after its check, and a connect begins in that time.
holds_off_a_connect() {
	local unload
	echo 1 >/sys/class/nvme/nvme0/delete_controller
	# shellcheck source=packaging/command/rules.sh
	(cd /usr/lib/rdma-restrack-*/ && . ./rules.sh && declare -A FILE && mkdir -p "$RUN" && close_gate)
	strace -o /tmp/trace -e delete_module -e inject=delete_module:delay_enter=5s \
		/usr/lib/rdma-restrack-*/unload-nvme &
	unload=$!
	until grep -qs delete_module /tmp/trace; do kill -0 $unload; done
	connect
	wait $unload
	grep '^delete_module("nvme_rdma".* = 0' /tmp/trace
	[ "$(</sys/class/nvme/nvme0/state)" = live ]
}

stop_nvme() {
	[ ! -d /sys/class/nvme/nvme0 ] || echo 1 >/sys/class/nvme/nvme0/delete_controller
	rm -f $NVMET/ports/1/subsystems/* /run/modprobe.d/*gate.conf
	rmdir $NVMET/ports/1
	/bb/rmmod rpcrdma nvme_rdma nvmet_rdma
}

# This udevd starts before /run/modprobe.d exists. The rule is like rdma-core's for mlx5_core.
udev_loads_ours() {
	rm -r /run/modprobe.d
	mkdir -p /etc/udev/rules.d /tmp/empty
	/bb/mount --bind /tmp/empty /usr/lib/udev/rules.d
	ln -sfn /usr/lib/udev /lib/udev
	echo 'KERNEL=="dummy1", ACTION=="change", RUN{builtin}+="kmod load mlx5_ib"' >/etc/udev/rules.d/mlx5.rules
	/usr/lib/systemd/systemd-udevd --daemon >/dev/null 2>&1
	trap 'udevadm control --exit' EXIT
	udevadm control --ping
	swaps on
	udevadm trigger --settle /sys/class/net/dummy1
	[[ " $(ours) " = *' mlx5_ib '* ]]
}

has_no_fall_back() {
	local file=(/run/rdma-restrack/*/mlx5_ib.ko)
	[ ! -d /sys/module/mlx5_ib ] || /bb/rmmod mlx5_ib
	mv "${file[0]}" /tmp
	modprobe mlx5_ib || true
	mv /tmp/mlx5_ib.ko "${file[0]}"
	[ ! -d /sys/module/mlx5_ib ]
}

replaces_a_stock_driver() {
	modprobe --ignore-install ib_mthca
	rdma-restrack status | grep "^mixed: the kernel's own ib_mthca"
	swaps on
	[[ " $(ours) " = *' ib_mthca '* ]]
}

set_up_machine
dpkg -i "$BUILT"/out/deb/rdma-restrack-modules-*.deb >/dev/null
set_up_node
modprobe smc
ip netns add pod
ip netns exec pod sysctl -qw net.smc.autocorking_size=4096
sysctl -qw net.smc.autocorking_size=8192
change_settings
remember

check "status works although a QP cannot be queried" survives_a_qp_that_cannot_be_queried
check "a node with Debian's default modules swaps with one command" swaps on
check "the modules are back" kept modules
check "the limits of cgroups are kept" kept limits
check "privileged-qkey is kept" kept system
check "the sysctls are kept" kept sysctls
check "so are SMC's in another net namespace" keeps_smc_sysctls
check "each adapter has its name and its uverbs number" kept devices
check "the settings of each device are kept" kept device_settings
check "so are those of IPoIB" kept ipoib
change_names
remember
check "after SIGKILL, status says so and the same command finishes the swap" survives_a_kill
check "the devices are back, with a space in a name and with their numbers" kept devices
check "so is everything else" kept
check "what could not be restored refuses the swap" refuses_what_it_cannot_restore
check "it names a sub-device" said 'device smi0 is a sub-device of mock_0'
check "it names IPoIB in a container" said 'has the interface ib1 in the net namespace /run/netns/pod'
check "it names a qdisc on IPoIB" said 'has the interface fabric, which has a qdisc'
check "it names SMC's pnet table" said 'module smc has NET7 in its pnet table in the net namespace'
check "it names a gap in the uverbs numbers" said 'device a rxe would come back as uverbs2, not uverbs3'
check "it names ib_srp" said 'modprobe -r ib_srp'
check "it names a rule that would load the stock mlx5_ib" said 'softdep mlx5_ib'
clear_the_way
check "a socket of process 1 is named by its unit" names_a_socket_unit
check "an NVMe controller that connects after the check survives" keeps_a_late_controller
check "status names its mount, and each module once" names_the_mount_once
check "a connect waits while nvme_rdma is unloaded, and then succeeds" holds_off_a_connect
stop_nvme
check "a running udevd loads our mlx5_ib" udev_loads_ours
check "if ours fails to load, Debian's does not take its place" has_no_fall_back
check "status names a stock driver that was forced in, and on replaces it" replaces_a_stock_driver
check "the service that records findings is no obstacle, and is started again" pauses_the_recorder
plan
