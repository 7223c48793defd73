#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Calls that are refused, and connects that fail.
# lab: FLAVOR=debian BOOT=calls
# shellcheck source=tests/incidents/lib.sh
. /repo/tests/incidents/lib.sh

RXE=${IP[rxe0]}

# pingpong SERVER-OPTIONS CLIENT-OPTIONS
pingpong() {
	# shellcheck disable=SC2086 # several words
	spawn ibv_rc_pingpong -d rxe0 $1
	await tcp_listens 18515
	# shellcheck disable=SC2086
	fails ibv_rc_pingpong -d rxe0 $2 127.0.0.1
}

mismatched_gids() {
	watch
	pingpong '-g 0' "-g $(gid_of rxe0)"
	ended modify-refused "slurm/$checks +ibv_rc_pingpong/$N +rxe0/1 qp $N: Only one of GID index 0 and the peer $RXE"
}

no_gid() {
	watch
	pingpong '' ''
	ended modify-refused 'The path has no GID'
}

no_arp() {
	watch
	start open rxeA try-peer 203.0.113.77
	checked modify-refused "workload/$PID .* 203.0.113.77 does not answer ARP"
	ended modify-refused '203.0.113.77 does not answer ARP'
}

port_in_use() {
	spawn rping -s -a "$1" -p 7174
	await cm_listens 7174
	watch
	fails rping -s -a "$1" -p 7174
	ended bind-refused "rping/.* $1:7174 is in use"
}

# says KIND REGEX COMMAND...: the monitor says why it fails.
says() {
	watch
	spawn "${@:3}"
	watched "$1" "$2"
}

cgroup_is_full() {
	under_rdma_max 2
	says create-refused 'Its cgroup allows no further' ibv_rc_pingpong -d rxe0 -g 0
}

cgroup_is_nearly_full() {
	under_rdma_max 20
	start open rxe0 pds 19
	checked near-limit 'Its cgroup has 19 of the 20 objects'
}

memlock_is_nearly_full() {
	WRAP=(in_job prlimit --memlock=$((1100 << 10)) "${AS_USER[@]}")
	start open rxe0 buffer $((1 << 20))
	checked near-limit 'It pins 102.K of the 1100K'
}

qp_too_large() {
	start open "$1" huge-qp
	checked create-refused "Its qp asks for max-send-sge 1000, above the device's limit of $N"
}

reconnect_loop() {
	watch
	start knock "$RXE" 7999 1
	await logged connect-failed
	start knock "$RXE" 7999 20
	ended reconnecting "and 19 more: Nothing listens .* 21 connects have failed" connect-failed
	lines 2
}

one_peer_of_two() {
	local steps=(knock "$RXE" 7999 1 listen "$RXE" 7998 establish "$RXE" 7998)
	watch
	start name fallback "${steps[@]}"
	fails workload name rank "${steps[@]//7998/7997}" fail
	ended connect-failed 'rank/.* Nothing listens'
	lines 1
}

# As in libfabric's rxm: a connect is rejected, and the peer's own is accepted.
crossed_connects() {
	watch
	workload name crossed listen "$RXE" 7996 reject "$RXE" 7996 accept >"$WORK/crossed" &
	local starter=$!
	await count_is 1 res show cm_id reason rejected-by-peer
	spawn rping -c -a "$RXE" -p 7996
	wait $starter
	cut -d' ' -f2 "$WORK/crossed" >>"$WORK/pids"
	start name alone listen "$RXE" 7995 reject "$RXE" 7995
	ends INT
	grep 'connect-failed .*alone/' <<<"$OUT"
	[[ $OUT != *'connect-failed '*crossed/* ]]
}

monitor_says_what_it_cannot_see() {
	start open rxe0 lose-peer 192.0.2.9
	local READER=("${AS_USER[@]}")
	watch
	await grep -q 'hide their state' "$WORK/log.err"
	sleep 5
	ends INT
	[ "$(grep -c 'hide their state' <<<"$ERR")" = 1 ]
}

backlog() {
	spawn rping -s -a "$RXE" -p 7175
	await cm_listens 7175
	kill -STOP "$PID"
	for _ in 1 2 3 4; do spawn rping -c -a "$RXE" -p 7175; done
	checked backlog-full "All 3 places in the backlog on $RXE:7175" stuck
}

leak() {
	watch
	start name trainer open rxe0 buffer $((4 << 20)) orphan loader
	checked leak "slurm/$checks +trainer/$CREATOR .* pins ~?4M.* holder $PID.loader"
	watched leak "trainer/$CREATOR"

	# Slurm moves what is left out of the way, and removes the cgroup.
	echo "$PID" >/sys/fs/cgroup/cgroup.procs
	rmdir "$JOBS/job_$checks"{/step_0,}
	checked leak "slurm/$checks "
	none res check job slurm/9999
}

# Newer rxe takes a context from its process, and does not wait.
blocked_removal() {
	ip link add spare type dummy
	undo 'ip link del spare'
	"$RDMA" link add siwS type siw netdev spare
	spawn ibv_asyncwatch -d siwS
	await count_is 1 res show ctx dev siwS
	"$RDMA" link del siwS &>/dev/null &
	checked removal-blocked "ibv_asyncwatch/$PID +siwS: It keeps the device"
}

full_cq() {
	start open rxe0 fill-cq
	checked cq-full 'All of its 7 entries'
}

fails_twice() {
	monitor -j res monitor problems
	start open rxe0 lose-twice 192.0.2.9
	ends INT
	jq -se 'all(.kind == "qp-failed") and (map(.count) | add) == 2' <<<"$OUT"
}

filters_and_status() {
	start open rxe0 lose-peer 192.0.2.9 lose-peer 192.0.2.9 lose-peer 192.0.2.9
	checked qp-failed 'and 2 more: 192.0.2.9 has stopped acknowledging'
	lines 1
	run -j res check job "slurm/$checks" dev rxe0 severity error
	holds "length == 1 and (.[0] | .kind == \"qp-failed\" and .job == \"slurm/$checks\" and
		.count == 3 and .row.cause == \"retry-exceeded\" and .row.pid == $PID)" <<<"$OUT"
	none res check dev siw0
	none res check not kind qp-failed
	refused 'Wrong device name' res check dev nope

	local READER=("${AS_USER[@]}")
	run res check kind stuck
	[[ $STATUS = 1 && $ERR = *'hide their state'* ]]
}

lay_wire
incident "ibv_rc_pingpong with GIDs of two kinds" mismatched_gids
incident "ibv_rc_pingpong with no GID" no_gid
incident "a peer that does not answer ARP" no_arp
for dev in rxe0 siw0; do
	incident "$dev: a second rping server on one port" port_in_use "${IP[$dev]}"
	incident "$dev: rping with no server" says connect-failed "Nothing listens on ${IP[$dev]}:7174" \
		rping -c -a "${IP[$dev]}" -p 7174
	incident "$dev: a QP with too many SGEs" qp_too_large $dev
done
incident "a user's rping server on port 80" says bind-refused 'may not bind' \
	"${AS_USER[@]}" rping -s -a "$RXE" -p 80
incident "an rping server on another host's address" says bind-refused 'No RDMA device has the address 192.0.2.77' \
	rping -s -a 192.0.2.77
incident "rping to a network that has no route" says connect-failed 'No RDMA device has a route to 198.18.0.1' \
	rping -c -a 198.18.0.1
incident "rping to a host that is down" says connect-failed '192.0.2.77:7174 has not answered' \
	timeout 3 rping -c -a 192.0.2.77 -p 7174
incident "a CQ above the device's limit" says create-refused 'asks for cqe 10000000' \
	ibv_rc_pingpong -d rxe0 -g 0 -r 9999999
incident "a buffer above the memlock limit" says create-refused 'memlock limit of 64K' \
	prlimit --memlock=65536 "${AS_USER[@]}" ibv_rc_pingpong -d rxe0 -g 0 -s 1048576
incident "a job at its rdma.max" cgroup_is_full
incident "a job near its rdma.max" cgroup_is_nearly_full
incident "a job near its memlock limit" memlock_is_nearly_full
incident "a client that keeps reconnecting" reconnect_loop
incident "a failed connect counts if its process fails, whatever else it has reached" one_peer_of_two
incident "a reject does not count if two connects have crossed" crossed_connects
incident "the monitor says once what it cannot see" monitor_says_what_it_cannot_see
incident "an rping server that does not accept" backlog
incident "a leak, whose cgroup is then removed" leak
incident "a process that blocks the removal of a device" blocked_removal
incident "a CQ that nobody polls" full_cq
incident "a QP that is reset, and fails again" fails_twice
incident "QPs out of retries make one line, which filters select" filters_and_status
finish
