#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian DEVICES=0
# rdma res show holders: with very many cm_ids, and when the kernel blocks a removal.
# shellcheck source=tests/tool/lib.sh
. /repo/tests/tool/lib.sh
# shellcheck source=scripts/guest/nvme.sh
. /repo/scripts/guest/nvme.sh

NQN=nqn.2026-01.invalid.example:holders

# If each id were compared with those before it, this would run into the limit on CPU time.
is_linear_without_kcmp() {
	local READER=(strace -f --seccomp-bpf -o "$WORK/trace" -e trace=kcmp -e inject=kcmp:error=EPERM)
	start ids 20000 threads 31
	succeeds res show holders pid "$PID"
	[ "$(calls 'kcmp.*EPERM')" = 31 ]
	lines 20000
	[ "$(sort -u "$WORK/out" | grep -c cm-idn)" = 20000 ]
}

# In KiB
peak() {
	/bb/time -f %M -o "$WORK/peak" "$RDMA" -d res show holders >"$WORK/out"
	tee /dev/stderr <"$WORK/peak"
}

memory_stays_flat() {
	local before
	start ids 100
	before=$(peak)
	start ids 30000
	[ $(($(peak) - before)) -lt 1000 ]
	[ "$(grep -c 'cm-idn .* owner user' "$WORK/out")" = 30100 ]
}

finds_our_own_threads() {
	local WRAP=("${AS_USER[@]}") READER=("${AS_USER[@]}")
	start open rxeA end-main-thread
	run res show holders pid "$PID"
	has 1 "pid $PID comm workload fd 3 dev rxeA ctxn $N"
}

is_leaving() { ! "$RDMA" dev show rxeA >/dev/null 2>&1; }
is_connecting() { [ -n "$("$RDMA" res show cm_id link rxeA comm nvme_rdma phase connecting)" ]; }

# rxeA and rxeB, at 203.0.113.1 and .2 on the ends of a veth pair. The rules keep their packets
# from taking the loopback route.
make_cable() {
	local end n=0
	ip link add endA type veth peer name endB
	ip rule add pref 100 lookup local
	ip rule del pref 0
	for end in A B; do
		n=$((n + 1))
		echo 1 >/proc/sys/net/ipv4/conf/end$end/accept_local
		ip address add 203.0.113.$n/24 dev end$end
		ip link set end$end up
		ip rule add pref $n iif lo to 203.0.113.$((3 - n)) lookup $n
		ip route add 203.0.113.$((3 - n)) dev end$end src 203.0.113.$n table $n
		"$RDMA" link add rxe$end type rxe netdev end$end
	done
	ip neigh replace 203.0.113.2 dev endA lladdr "$(</sys/class/net/endB/address)"
	ip neigh replace 203.0.113.1 dev endB lladdr "$(</sys/class/net/endA/address)"
}

# The NVMe host waits for the answer to a connect, and the removal waits for the host. It must be the
# first connect, which a signal ends: during a reconnect nvme_rdma can miss the removal, and wait for ever.
names_a_module() {
	local host
	modprobe nvme_rdma
	tc qdisc add dev endA root netem loss 100%
	nvme_connect 203.0.113.2 4420 &>/dev/null &
	host=$!
	echo $host >>"$WORK/pids"
	await is_connecting
	none res show holders dev rxeA
	"$RDMA" link del rxeA &>/dev/null &
	await is_leaving

	rows 1 "comm \[nvme_rdma\] dev rxeA cm-idn $N via kernel" res show holders dev rxeA
	json 'map([.comm, .owner, .pid]) == [["nvme_rdma", "kernel", null]]' res show holders
	rows 1 "link rxeA/1 cm-idn $N .* comm \[nvme_rdma\] .*" res show cm_id link rxeA
	refused 'rxeA is being removed' res show qp link rxeA
	kill -KILL $host
	wait $!
	none res show holders
}

# As sysfs has it while a module that has no cm_id blocks the removal
with_a_leaving_device() {
	unshare -m bash -ec '/bb/mount -t tmpfs none /sys/class/infiniband
		mkdir /sys/class/infiniband/leaving; exec "$@"' sh "$@"
}

says_that_it_found_nobody() {
	local READER=(with_a_leaving_device)
	refused 'leaving is being removed, and no row' res show holders dev leaving
	refused 'leaving is being removed, and no row' res check
	READER+=(timeout --preserve-status 9)
	run res monitor problems
	[ "$(grep -c 'leaving is being removed' <<<"$ERR")" = 1 ]
}

foreign_sysfs_is_no_removal() {
	local READER=(with_a_leaving_device unshare -n)
	none res check kind removal-blocked
}

# The device has gone by the second look.
passes_over_a_quick_removal() {
	unshare -m bash -ec '/bb/mount -t tmpfs none /sys/class/infiniband
		mkdir /sys/class/infiniband/leaving
		"$@" 2>&1 &
		until grep -q nanosleep /proc/$!/wchan; do kill -0 $!; done
		rmdir /sys/class/infiniband/leaving
		wait $!' sh "$RDMA" res check >"$WORK/said"
	! grep . "$WORK/said"
}

modprobe -a veth sch_netem
make_cable
alone "holders is linear where kcmp is refused" is_linear_without_kcmp
alone "its memory does not grow with the cm_ids" memory_stays_flat
alone "a user finds their own process after its main thread has ended" finds_our_own_threads
alone "it names a module that blocks a removal" names_a_module
check "it fails if it finds nobody who does" says_that_it_found_nobody
check "check does not mind a removal that ends by itself" passes_over_a_quick_removal
check "nor a device in the sysfs of another net namespace" foreign_sysfs_is_no_removal
finish
