#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian
# One line of the monitor explains the failure of a program that others have written.
# shellcheck source=tests/tool/lib.sh
. /repo/tests/tool/lib.sh
# shellcheck source=scripts/guest/nvme.sh
. /repo/scripts/guest/nvme.sh

NQN=nqn.2026-01.invalid.example:failures

spawn() {
	nice "$@" &>/dev/null &
	echo $! >>"$WORK/pids"
}

tcp_listens() { ss -Hltn "sport = $1" | grep -q .; }
count_is() { [ "$("$RDMA" res show "${@:2}" | wc -l)" = "$1" ]; }

# gid_index DEV PATTERN
gid_index() { grep -lx "$2" "/sys/class/infiniband/$1/ports/1/gids/"? 2>/dev/null | sed 's,.*/,,' | grep -m1 .; }

mismatched_gids() {
	local ipv4
	ipv4=$(gid_index rxe0 '.*:ffff:c000:0201')
	monitor res monitor event failure
	spawn ibv_rc_pingpong -d rxe0 -g 0
	await tcp_listens 18515
	if ibv_rc_pingpong -d rxe0 -g "$ipv4" 127.0.0.1; then return 1; fi
	ends TERM
	lines 1
	has 1 ".* failure qp link rxe0/1 .* comm ibv_rc_pingpong .* failed-errno 22 failed-cause gid-mismatch failed-state RTR failed-dst-addr ${IP[rxe0]} failed-sgid-index 0"
}

second_server() {
	local server=(rping -s -a "${IP[$1]}" -p 7930)
	spawn "${server[@]}"
	await count_is 1 cm_id port 7930 phase listening
	monitor res monitor event failure
	if "${server[@]}"; then return 1; fi
	ends TERM
	lines 1
	has 1 ".* failure cm_id .* comm rping .* failed-call bind failed-errno 98 failed-reason address-in-use failed-src-addr ${IP[$1]}:7930"
}

healthy_programs_have_no_failure() {
	monitor -j res monitor
	spawn rping -s -a "${IP[$1]}" -p 7931 -C 3
	await count_is 1 cm_id port 7931 phase listening
	rping -c -a "${IP[$1]}" -p 7931 -C 3
	await count_is 0 ctx comm rping
	ends TERM
	jq -s . <<<"$OUT" | holds 'any(."closed-by") and any(."exit-code" == 0) and
		all(has("failures") or has("reason") or has("path-fault") or .table == "link" | not)'
}

link_goes_down_under_perftest() {
	local command=(ib_write_bw -d rxe9 -F -s 4096 -t 4 --run_infinitely) gid
	ip link add dummy9 type dummy
	ip address add 203.0.113.1/24 dev dummy9
	ip link set dummy9 up
	rdma link add rxe9 type rxe netdev dummy9
	gid=$(await gid_index rxe9 '.*:ffff:cb00:7101')
	spawn "${command[@]}" -x "$gid"
	await tcp_listens 18515
	spawn "${command[@]}" -x "$gid" 127.0.0.1
	await count_is 2 qp comm ib_write_bw state RTS,RTR

	# The first word is the filter here, and not the table.
	monitor res monitor link rxe9 event change
	ip link set dummy9 down
	await logged ' change port-down'
	ends TERM
	has 2 ".* change qp link rxe9/1 .* comm ib_write_bw .* cause port-down"
	has 1 ".* change link link rxe9/1 change port-down"

	monitor -j res monitor link addr 203.0.113.7 limit 1
	ip link set dummy9 up
	ip address add 203.0.113.7/24 dev dummy9
	ends
	holds '.table == "link" and .change == "gid-added" and ."gid-type" == "roce-v2" and
		.ifname == "rxe9" and .port == 1 and .netdev == "dummy9"' <<<"$OUT"
}

remove_target() {
	rm "$NVMET/ports/7/subsystems/$NQN"
	rmdir "$NVMET/ports/7" "$NVMET/subsystems/$NQN"
}

# rping sends no private data, and iWARP does not pad it.
nvme_says_why_it_rejects() {
	nvme_listen 7 "${IP[siw0]}" 4427
	trap remove_target EXIT
	monitor res monitor cm_id event change reject-code nvme-invalid-length limit 1
	if rping -c -a "${IP[siw0]}" -p 4427 -C 1; then return 1; fi
	ends
	has 1 ".* comm \[nvmet_rdma\] .* reason rejected-locally .*reject-code nvme-invalid-length label port[0-9]+"
}

leak_says_how_its_owner_ended() {
	start open rxe0 orphan loader
	rows 1 ".* owner exited .* exit-code 0 job / leak true" -d res show ctx exit-code 0
	monitor res monitor ctx event del exit-signal 9 limit 1
	start name victim open rxe0
	kill -KILL "$PID"
	ends
	has 1 ".* del ctx .* exit-signal 9"
}

alone "ibv_rc_pingpong with mismatched GID indexes" mismatched_gids
for dev in rxe0 siw0; do
	alone "$dev: a second rping server on one port" second_server $dev
	alone "$dev: a healthy rping has no failure and no reason" healthy_programs_have_no_failure $dev
done
alone "a link that goes down under perftest" link_goes_down_under_perftest
rdma link del rxe9
ip link del dummy9
alone "NVMe-oF's reason for a reject is in words" nvme_says_why_it_rejects
alone "a leak and a del say how the owner ended" leak_says_how_its_owner_ended
finish
