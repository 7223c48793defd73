#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Connections that hang or break under real programs.
# lab: FLAVOR=debian BOOT=traffic
# needs: tests/incidents/build
# shellcheck source=tests/incidents/lib.sh
. /repo/tests/incidents/lib.sh

# ends_on TYPE: sets ENDS to the server's and the client's device, and NETDEVS to what is between.
ends_on() {
	ENDS=(rxeB rxeA) NETDEVS=(wireA wireB)
	[ "$1" = rxe ] || ENDS=(siw0 siw0) NETDEVS=(lo)
}

# The columns from RETRANS on, of the client's busiest QP
progress_is() { "$RDMA" --brief -s res show qp pid "$CLIENT" sort tx-bytes limit 1 | tee "$WORK/row" | grep -qE "$1"; }
shows() { await progress_is "$1" || { cat "$WORK/row" && false; }; }

stopped_receiver() {
	ends_on "$1"
	busy "${ENDS[@]}" "$2"
	kill -STOP "$SERVER"
	shows "$3 +$2/$SERVER:stopped"
	checked peer-stopped "$2/$CLIENT .* Its peer $2/$SERVER is stopped"
}

black_hole() {
	ends_on "$1"
	busy "${ENDS[@]}"
	watch
	lose 100 "${NETDEVS[@]}"
	checked stuck "ib_write_bw/$N .* has acknowledged nothing for"
	shows ' ([3-9]|[1-9][0-9])s +ack +ib_write_bw/[0-9]+$'
	watched stuck 'has acknowledged nothing' lossy
}

busy_on_a_lossy_link() {
	ends_on "$1"
	busy "${ENDS[@]}"
	lose 10 "${NETDEVS[0]}"
	checked lossy "It has resent $N times"
	shows ' [1-9][0-9]+ +0 +[-0-9]+ +[0-2]s +(ack|-) '
}

idle_connection() {
	start listen "${IP[$1]}" 7900 establish "${IP[$1]}" 7900
	CLIENT=$PID
	shows " 0 +0 +[-0] +[3-9]s +- +workload/$PID$"
	none res check
}

no_receive() {
	start open rxe0 starve "${IP[rxe0]}"
	checked stuck "has had no receive posted for .*workload/$PID"
}

port_down() {
	busy rxeB rxeA
	watch
	undo "ip link set wireA up; ip route add $FAR dev wireA src $NEAR table 11"
	undo "ip neigh replace $FAR dev wireA lladdr $(</sys/class/net/wireB/address)"
	ip link set wireA down
	watched path-fault 'port (is|went) down'
}

gid_gone() {
	ip address add 198.18.0.1/24 dev dummy0
	await grep -qs ffff:c612:0001 /sys/class/infiniband/rxe0/ports/1/gids/?
	start open rxe0 try-peer 198.18.0.9
	ip address del 198.18.0.1/24 dev dummy0
	checked path-fault 'Its source address 198.18.0.1 has been removed'
}

mtu_too_large() {
	start open rxeA try-peer "$FAR"
	undo 'ip link set wireA mtu 1500'
	ip link set wireA mtu 1000
	checked path-fault "Its MTU of 1024 is above the port's 512"
}

killed_server() {
	busy rxe0 rxe0
	watch
	kill -KILL "$SERVER"
	watched stuck "Its peer on this host has gone.* ib_write_bw/$SERVER of this job died first, by signal 9" crashed lossy
	found crashed "ib_write_bw/$SERVER " stuck lossy
}

tcp_reset() {
	start listen "${IP[siw0]}" 7901 establish "${IP[siw0]}" 7901
	watch
	ss -K dport = 7901
	watched connection-broken 'was reset'
}

killed_by_root() {
	busy rxe0 rxe0
	watch
	rows 1 "link rxe0/1 .* pid $CLIENT .*" res kill qp pid "$CLIENT"
	ended killed "ib_write_bw/$CLIENT "
}

rank_said() { grep -xE '[0-9]+' "$WORK/said"; }

stopped_rank() {
	mpi 8 5 "$(kill -l STOP)"
	await rank_said || { cat "$WORK/said" && false; }
	undo "echo 1 >$JOBS/job_$checks/cgroup.kill"
	checked peer-stopped "and 6 more: Its peer ring/$(rank_said) is stopped"
	json "(map(.pid) | unique | length) == 7 and all(.\"peer-pid\" == $(rank_said))" \
		-s res show qp peer-state stopped not pid "$(rank_said)"
}

crashed_rank() {
	watch
	mpi 3 1 "$(kill -l "$1")"
	! wait "$PID" || false
	ended crashed "ring/$(rank_said) .* signal $(kill -l "$1")"
	lines 1
}

rates() {
	busy rxeB rxeA
	await json 'length == 1 and (.[0] | ."tx-pps" > 0 and ."tx-rate" > ."tx-pps" * 512)' -s res show qp pid "$CLIENT"
	await json '.[0] | ."rx-pps" > 0 and ."tx-pps" == 0' -s res show qp pid "$SERVER"
}

# The terminal is that of script(1).
top_in_a_terminal() {
	start open rxe0 starve "${IP[rxe0]}"
	busy siw0 siw0
	checked stuck .
	succeeds res top by pid count 1
	[[ ${ROWS[2]} =~ workload/[0-9]+\ +2\ +1\ .*waits\ for\ receiver && ${ROWS[3]} =~ ib_write_bw.*\ [~0-9.]+[KM]\  ]]

	script -qec "stty rows 4 cols 50; $RDMA res top by qp count 2" /dev/null >"$WORK/screen"
	cat -v "$WORK/screen"
	[ "$(grep -c $'\e\\[H' "$WORK/screen")" = 2 ] && [ "$(wc -l <"$WORK/screen")" = 6 ]
	[ "$(sed $'s/\e\\[.//g' "$WORK/screen" | wc -L)" -lt 50 ]
}

lay_wire
incident "rxe: a stopped receiver" stopped_receiver rxe ib_send_bw receiver
incident "siw: a stopped server" stopped_receiver siw ib_write_bw ''
for type in rxe siw; do
	incident "$type: a black hole" black_hole $type
	incident "$type: 10% loss" busy_on_a_lossy_link $type
	incident "$type: an idle connection is no problem" idle_connection ${type}0
done
incident "a peer that posts no receive" no_receive
incident "an address that is removed" gid_gone
incident "an MTU that is lowered" mtu_too_large
incident "a perftest server that is killed" killed_server
incident "a TCP reset under siw" tcp_reset
incident "a QP that root breaks" killed_by_root
incident "a stopped rank of 8 is found from its peers" stopped_rank
incident "a rank that crashes is named" crashed_rank SEGV
incident "a rank that is killed is named" crashed_rank KILL
incident "packets and bytes a second" rates
incident "top has the stuck first, and fits its terminal" top_in_a_terminal
incident "a port that goes down under perftest" port_down
finish
