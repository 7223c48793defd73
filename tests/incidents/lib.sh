# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the suites use these variables
# An incident makes one thing go wrong, and names the finding that it must give. Any finding
# of another kind fails it.

# shellcheck source=tests/tool/lib.sh
. /repo/tests/tool/lib.sh

PATH+=:/repo/out/daemons
JOBS=/sys/fs/cgroup/system.slice/slurmstepd.scope
WRAP=(in_job)
# The two ends of the wire
NEAR=203.0.113.1 FAR=203.0.113.2

# in_job COMMAND...: become it, in this check's own Slurm job. Call it in a subshell.
in_job() {
	mkdir -p "$JOBS/job_$checks/step_0"
	echo $BASHPID >"$JOBS/job_$checks/step_0/cgroup.procs"
	exec "$@"
}

# under_rdma_max OBJECTS: limit this check's job on rxe0.
under_rdma_max() {
	mkdir -p "$JOBS/job_$checks"
	echo +rdma | tee /sys/fs/cgroup/{,system.slice/,system.slice/slurmstepd.scope/}cgroup.subtree_control
	echo "rxe0 hca_object=$1" >"$JOBS/job_$checks/rdma.max"
}

# spawn COMMAND...: run it in the background until the check ends. Sets PID.
spawn() {
	(in_job nice "$@") >>"$WORK/said" 2>&1 &
	PID=$!
	echo $PID >>"$WORK/pids"
}

fails() { ! (in_job timeout 60 "$@"); }

tcp_listens() { ss -Hltn "sport = $1" | grep -q .; }
cm_listens() { "$RDMA" res show cm_id src-port "$1" role listen | grep -q .; }

# count_is NUMBER ARG...: rdma prints that many rows.
count_is() { [ "$("$RDMA" "${@:2}" | wc -l)" = "$1" ]; }

# gid_of DEV: the index of its IPv4 GID
gid_of() {
	local file
	file=$(grep -lx '0000:0000:0000:0000:0000:ffff:.*' "/sys/class/infiniband/$1"/ports/1/gids/? 2>/dev/null) || true
	echo "${file##*/}"
}

# perftest SERVER-DEV CLIENT-DEV PROGRAM ARG...: start both ends, and wait until data flows.
# On siw that takes the CM. Sets SERVER and CLIENT.
perftest() {
	local how=(-x "$(gid_of "$1")") address=127.0.0.1 listens=tcp_listens preload=
	[[ $1 != siw* ]] || how=(-R) address=${IP[$1]} listens=cm_listens preload=/repo/out/bin/patient.so
	spawn "${@:3}" -F -d "$1" "${how[@]}"
	SERVER=$PID
	await $listens 18515
	[[ $2 = siw* ]] || how=(-x "$(gid_of "$2")")
	spawn env LD_PRELOAD=$preload "${@:3}" -F -d "$2" "${how[@]}" "$address"
	CLIENT=$PID
}

has_sent() { "$RDMA" res show qp pid "$1" tx-bytes 8K- 2>/dev/null | grep -q .; }

# busy SERVER-DEV CLIENT-DEV [PROGRAM]: traffic that goes on until the check ends
busy() {
	perftest "$1" "$2" "${3:-ib_write_bw}" -s 2048 -t 4 -D 900
	await has_sent "$CLIENT"
}

watch() { monitor res monitor problems; }

# found KIND REGEX [OTHER-KIND...]: OUT has that finding, and none but of these kinds.
found() {
	local kinds="$1 ${*:3}"
	grep -E "(^|  )(error|warning) +$1 .*$2" <<<"$OUT" >/dev/null &&
		! grep -vE "(^|  )(error|warning) +(${kinds// /|}) " <<<"$OUT"
}

# watched KIND REGEX [OTHER-KIND...]: the monitor says so, now or soon. That ends it.
watched() {
	await logged " $1 .*$2" || { tail -n 9 "$WORK/said" "$WORK/log" && false; }
	ends INT
	[ -z "$ERR" ] && found "$@"
}

# ended KIND REGEX [OTHER-KIND...]: likewise for what has already happened, with no grace
ended() {
	ends INT
	[ -z "$ERR" ] && found "$@"
}

says_so() {
	run res check
	[ "$STATUS" = 2 ] && grep -qE " $1 .*$2" <<<"$OUT"
}

# checked KIND REGEX [OTHER-KIND...]: rdma res check says so, now or soon.
checked() {
	await says_so "$@" >/dev/null || { tail -n 9 "$WORK"/{said,out,err} && false; }
	echo "$OUT$ERR"
	[ -z "$ERR" ] && found "$@"
}

# The monitor has found nothing. That ends it.
quiet() {
	ends INT
	[ -z "$OUT$ERR" ] || { cat "$WORK/said" && false; }
}

# incident TITLE COMMAND...
incident() {
	: >"$WORK/said"
	: >"$WORK/undo"
	alone "$@"
	tac "$WORK/undo" | bash 2>/dev/null
}

# undo COMMAND: run this shell text when the incident is over.
undo() { echo "$1" >>"$WORK/undo"; }

# rxeA and rxeB, on the ends of a veth pair. The rules keep the kernel from taking the short cut
# between two local addresses.
lay_wire() {
	local end dev own other table=10
	modprobe -a veth sch_netem
	ip link add wireA type veth peer name wireB
	ip rule add pref 100 lookup local
	ip rule del pref 0
	echo 0 >/proc/sys/net/ipv4/conf/all/rp_filter
	for end in "A $NEAR $FAR" "B $FAR $NEAR"; do
		read -r dev own other <<<"$end"
		echo 1 >"/proc/sys/net/ipv4/conf/wire$dev/accept_local"
		ip address add "$own/24" dev "wire$dev"
		ip link set "wire$dev" up
		ip rule add pref $((++table)) iif lo to "$other" lookup $table
		ip route add "$other" dev "wire$dev" src "$own" table $table
		"$RDMA" link add "rxe$dev" type rxe netdev "wire$dev"
	done
	# To add a qdisc under traffic would fail a send, and with it an rxe QP.
	for dev in wireA wireB lo; do tc qdisc add dev $dev root netem; done
	ip neigh replace $FAR dev wireA lladdr "$(</sys/class/net/wireB/address)"
	ip neigh replace $NEAR dev wireB lladdr "$(</sys/class/net/wireA/address)"
}

# lose PERCENT NETDEV...
lose() {
	local dev
	for dev in "${@:2}"; do
		tc qdisc change dev "$dev" root netem loss "$1%"
		undo "tc qdisc change dev $dev root netem loss 0%"
	done
}

# mpi RANKS ARG...: Open MPI over UCX on rxe0, in the background. Sets PID. UCX drops rxe's UD
# packets on an IPv4 GID.
mpi() {
	spawn env UCX_TLS=rc_v,ud_v,self UCX_NET_DEVICES=rxe0:1 UCX_IB_GID_INDEX=0 \
		orterun --allow-run-as-root --oversubscribe -n "$1" --mca plm isolated --mca pml ucx \
		--mca btl self --mca mtl ^ofi --mca pml_ucx_tls any --mca pml_ucx_devices any \
		--mca mpi_yield_when_idle 1 ring "${@:2}"
}
