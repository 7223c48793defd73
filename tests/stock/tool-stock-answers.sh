#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian STOCK=1
# What docs/stock.md says that the tool can answer on a kernel without the series.
# shellcheck source=tests/incidents/lib.sh
. /repo/tests/incidents/lib.sh

PAGE=/repo/docs/stock.md
KINDS=$(sed -n 's/^    rdma res check kind //p' $PAGE)

listens() { "$RDMA" res show cm_id src-port 7174 state LISTEN | grep -q .; }
is_connected() { "$RDMA" res show qp pid "$PID" state RTS | grep -q .; }

# ping_on DEV: sets SERVER, and PID to the client.
ping_on() {
	spawn rping -s -a "${IP[$1]}" -p 7174
	SERVER=$PID
	await listens
	spawn rping -c -a "${IP[$1]}" -p 7174
	await is_connected
}

# as_documented WORKS COMMAND
as_documented() {
	local words
	read -ra words <<<"${2#rdma }"
	[[ $2 != *monitor* ]] || READER=(timeout --preserve-status 3)
	run "${words[@]}"
	case $1 in
	Yes) [[ $STATUS = 0 && -n $OUT && -z $ERR ]] ;;
	'In part') [[ $STATUS = 0 && $ERR = Warning:* && $ERR != *$'\n'* ]] ;;
	No) [[ $STATUS = 1 && -z $OUT && $ERR = *kernel* ]] ;;
	*) false ;;
	esac
}

# finds KIND REGEX: and nothing of another kind, and says what it cannot see.
finds() {
	await says_so "$@" >/dev/null || { cat "$WORK"/{out,err} && false; }
	echo "$OUT$ERR"
	[[ $ERR = 'Warning: This kernel does not report why'* && $ERR != *$'\n'* ]] && found "$@"
}

healthy() {
	ping_on "$1"
	warns "Warning: .*\"kind $KINDS\".*" res check kind "$KINDS"
	lines 0
}

counts_a_job() {
	start open rxe0 objects pds 40
	run res show usage by job job "slurm/$checks"
	has 1 "job slurm/$checks .*ctx 1 .*pd 41 .*"
	warns 'Warning: This kernel does not report why.*' res metrics
	for line in 'objects.*pd.* 41' 'objects.*mr.* 1' 'objects.*qp.* 2' 'qps.*INIT.* 1'; do
		grep "slurm/$checks\"" <<<"$OUT" | grep -x "rdma_$line"
	done
	grep -x 'rdma_metrics_complete 0' <<<"$OUT"
}

failed_qp() {
	watch_by_polling
	start open rxe0 lose-peer 192.0.2.1
	finds qp-failed "workload/$PID .* does not say why"
	await logged "qp-failed .*workload/$PID"
	ends INT
	run res save
	echo "$OUT" >"$WORK/snapshot"
	run --from "$WORK/snapshot" res check
	[ "$STATUS" = 2 ] && found qp-failed "workload/$PID"
}

watch_by_polling() {
	env --default-signal=INT "$RDMA" res monitor problems >"$WORK/log" 2>"$WORK/log.err" &
	MONITOR=$!
	echo $MONITOR >>"$WORK/pids"
}

stopped_peer() {
	ping_on "$1"
	kill -STOP "$SERVER"
	finds peer-stopped "rping/$PID .* Its peer rping/$SERVER is stopped"
}

# spare_device TYPE: rxeS or siwS, on a link that is up
spare_device() {
	ip link add spare type dummy
	undo 'ip link del spare'
	ip address add 198.18.0.1/24 dev spare
	ip link set spare up
	"$RDMA" link add "$1S" type "$1" netdev spare
}

port_down() {
	spare_device rxe
	await grep -qs ffff:c612:0001 /sys/class/infiniband/rxeS/ports/1/gids/?
	start open rxeS try-peer 198.18.0.9
	ip link set spare carrier off
	finds path-fault "workload/$PID .* Its port is down" qp-failed
}

near_memlock() {
	WRAP=(in_job prlimit --memlock=$((1100 << 10)) "${AS_USER[@]}")
	start open rxe0 buffer $((1 << 20))
	finds near-limit 'It pins 102.K of the 1100K'
}

near_rdma_max() {
	under_rdma_max 20
	start open rxe0 pds 19
	finds near-limit 'Its cgroup has 19 of the 20 objects'
}

blocked_removal() {
	spare_device siw
	spawn ibv_asyncwatch -d siwS
	await count_is 1 res show ctx dev siwS
	"$RDMA" link del siwS &>/dev/null &
	finds removal-blocked "ibv_asyncwatch/$PID .*: It may be what keeps a device"
}

lost_target() {
	# shellcheck source=tests/incidents/storage.sh
	. /repo/tests/incidents/storage.sh
	nvme_listen 1 "${IP[rxe0]}" 4420
	nvme_connect "${IP[rxe0]}" 4420 queue_size=16,reconnect_delay=2
	undo 'echo 1 | tee /sys/class/nvme/nvme*/delete_controller >/dev/null'
	rm "$NVMET/ports/1/subsystems/$NQN"
	finds reconnecting "nvme$N .* lost its connection to ${IP[rxe0]}:4420"
}

ping_on rxe0
start open rxe0 objects
while IFS='|' read -r -u 3 _ command works _; do
	check "$(xargs <<<"$works"):${command//\`/}" as_documented "$(xargs <<<"$works")" "$(xargs <<<"${command//\`/}")"
done 3< <(grep '^| .rdma ' $PAGE)
check "the page has its table" test "$checks" -gt 10
stop_all

incident "usage and metrics count a job's rows" counts_a_job
for dev in rxe0 siw0; do
	incident "$dev: a healthy connection gives no finding" healthy $dev
	incident "$dev: a stopped peer" stopped_peer $dev
done
incident "a failed QP, in check, the monitor and a snapshot" failed_qp
incident "a port that is down" port_down
incident "a job near its memlock limit" near_memlock
incident "a job near its rdma.max" near_rdma_max
incident "a process that blocks a removal" blocked_removal
incident "an NVMe target that has gone" lost_target
finish
