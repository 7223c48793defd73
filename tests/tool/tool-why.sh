#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian
# Peers, phases and refusals as the tool shows them, and to whom.
# shellcheck source=tests/tool/lib.sh
. /repo/tests/tool/lib.sh

is_listening() { ss -Hltn "sport = $1" | grep -q .; }
both_are_ready() { [ "$("$RDMA" res show qp comm ib_write_lat state RTS | wc -l)" = 2 ]; }

# It trades QP numbers and GIDs over TCP, as MPI and NCCL do.
perftest_shows_its_peer() {
	local gid command=(ib_write_lat -d rxe0 -F -D 600)
	gid=$(grep -lx '0000:0000:0000:0000:0000:ffff:c000:0201' /sys/class/infiniband/rxe0/ports/1/gids/?)
	nice "${command[@]}" -x "${gid##*/}" &>"$WORK/server" &
	echo $! >>"$WORK/pids"
	await is_listening 18515
	nice "${command[@]}" -x "${gid##*/}" 127.0.0.1 &>"$WORK/client" &
	echo $! >>"$WORK/pids"
	await both_are_ready

	none res show cm_id
	rows 2 ".* comm ib_write_lat .* dst-addr ${IP[rxe0]} sgid-index ${gid##*/} .* retry-cnt 7 .*" \
		-d res show qp dst-addr 192.0.2.0/24
	json '.[0].rqpn == .[1].lqpn and .[1].rqpn == .[0].lqpn' --no-query res show qp addr "${IP[rxe0]}"
}

peer_is_hidden_from_other_users() {
	start open rxe0 lose-peer 192.0.2.9
	rows 1 "link rxe0/1 lqpn $N .* pid $PID comm workload" res show qp dst-addr 192.0.2.9

	local READER=("${AS_USER[@]}") subnet answers=()
	rows 1 ".* cause retry-exceeded withheld true" -d res show qp pid "$PID"
	[[ $OUT != *192.0.2* ]]
	for subnet in 192.0.2.0/24 203.0.113.0/24; do
		refused 'whose dst-addr is hidden' res show qp dst-addr $subnet
		answers+=("$OUT$ERR")
	done
	[ "${answers[0]}" = "${answers[1]}" ]
}

connection_and_qp_lead_to_each_other() {
	local ip=${IP6[$1]} lqpn
	start listen "$ip" 7900 establish "$ip" 7900 reject "$ip" 7900
	rows 1 ".* phase listening accepted 1 rejected 1 dropped 0" -d res show cm_id role listen
	rows 1 ".* phase rejected reason rejected-by-peer qp-state ERR ctxn $N" \
		-d res show cm_id not phase established,listening
	rows 1 ".* phase established qp-state RTS ctxn $N" -d res show cm_id role passive
	lqpn=$(field lqpn)
	rows 1 "link $1/1 lqpn $lqpn .* src-addr $ip dst-addr $ip .*" -d res show qp cm-idn "$(field cm-idn)"
}

usage_has_the_pinned_bytes() {
	start open rxe0 setuid 1000 memlock 65536
	rows 1 "pid $PID .* mr 16 .* mr-bytes 1024 mr-pinned 65536" res show usage by pid not owner kernel
	grep -qE '^VmPin:\s+64 kB' "/proc/$PID/status"
	rows 1 ".* failures 1 failed-type mr failed-errno 12 failed-cause memlock .*" -d res show ctx
	rows 1 ".* access local-write kind pinned iova 0x[0-9a-f]+" -d res show mr pid "$PID" limit 1
}

alone "perftest without the CM shows its peer" perftest_shows_its_peer
alone "no filter reveals a peer to another user" peer_is_hidden_from_other_users
for dev in rxe0 siw0; do
	alone "$dev: a connection and its QP lead to each other" connection_and_qp_lead_to_each_other $dev
done
alone "usage has the pinned bytes, and a context its refusal" usage_has_the_pinned_bytes
finish
