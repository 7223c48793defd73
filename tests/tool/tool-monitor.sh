#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian
# rdma res monitor
# shellcheck source=tests/tool/lib.sh
. /repo/tests/tool/lib.sh
# shellcheck source=scripts/guest/nvme.sh
. /repo/scripts/guest/nvme.sh

TIME='[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{3}'
NQN=nqn.2026-01.invalid.example:monitor

lines_hold() { jq -s . <<<"$OUT" | holds "$1"; }

rows_are_those_of_show() {
	local table shown
	monitor res monitor
	start name job open "$1" objects listen "${IP[$1]}" 7900
	await logged 'phase listening'
	ends INT
	[ -z "$ERR" ]
	for table in mr qp cm_id; do
		shown=$("$RDMA" -d --no-query res show $table pid "$PID" | sed -E 's/ age [0-9]+s / /')
		[ -n "$shown" ]
		if grep -vxFf <(sed -nE "s/ age [0-9]+s / /; s/^$TIME (new|change) $table //p" <<<"$OUT") <<<"$shown"; then
			false
		fi
	done
}

counts_rejections() {
	monitor -j res monitor cm_id dst-port 7901 phase rejected event change
	start name client knock "${IP[$1]}" 7901 1000
	ends TERM
	lines_hold "length == 1000 and all(.[]; .reason == \"no-listener\" and .event == \"change\" and
		.table == \"cm_id\" and .ifname == \"$1\" and .comm == \"client\" and
		(.time | test(\"^20..-..-..T..:..:..[.]...Z$\")))"
}

in_job() {
	mkdir /sys/fs/cgroup/brief
	echo $BASHPID >/sys/fs/cgroup/brief/cgroup.procs
	"${AS_USER[@]}" "$@"
}

# The monitor reads of the job when it is over, and another process has its pid.
names_no_recycled_pid() {
	local WRAP=(in_job) gone
	monitor res monitor mr uid user
	kill -STOP $MONITOR
	start name brief open rxe0 objects
	kill -KILL "$PID"
	await is_gone "$PID"
	gone=$PID WRAP=()
	start name other take-pid "$gone"
	[ "$PID" = "$gone" ]
	kill -CONT $MONITOR
	ends TERM
	rmdir /sys/fs/cgroup/brief
	has 2 "$TIME (new|del) mr dev rxe0 .* pid $PID comm brief owner user ctxn [0-9]+ uid 1000 cgroup /brief .*"
	lines 2
}

is_brief() {
	monitor --brief res monitor cm_id phase rejected limit 1
	start name hasty knock "${IP[rxe0]}" 7999 1
	ends
	has 1 "$TIME change cm_id rxe0/1 rejected 0s [0-9.:]+ ${IP[rxe0]}:7999 [^ ]+ hasty/$PID no-listener"
}

begins_with_existing() {
	start name early open siw0 objects listen 0.0.0.0 7902
	monitor res monitor existing pd,cm_id comm early
	kill -KILL "$PID"
	await is_gone "$PID"
	ends TERM
	has 1 "$TIME existing cm_id link - .* phase listening .*"
	has 3 "$TIME existing cm_id .*"
	diff <(sed -nE 's/.* existing (\S+) .* (pdn|cm-idn) ([0-9]+) .*/\1 \3/p' <<<"$OUT" | sort) \
		<(sed -nE 's/.* del (\S+) .* (pdn|cm-idn) ([0-9]+) .*/\1 \3/p' <<<"$OUT" | sort)
}

# An ordinary user's buffer is no larger than rmem_max.
counts_a_loss_and_lists_again() {
	local READER=("${AS_USER[@]}") WRAP=("${AS_USER[@]}") gone max
	start open rxe0 pds 1
	gone=$PID max=$(</proc/sys/net/core/rmem_max)
	echo 200000 >/proc/sys/net/core/rmem_max
	monitor -j res monitor pd existing
	echo "$max" >/proc/sys/net/core/rmem_max
	kill -STOP $MONITOR
	start open rxe0 churn 1000 pds 2
	kill -KILL "$gone"
	await is_gone "$gone"
	kill -CONT $MONITOR
	await logged '"lost"'
	await is_waiting $MONITOR
	ends TERM
	[[ $ERR = "Warning: Without CAP_NET_ADMIN, there are only the events of this user's objects." ]]
	lines_hold "(map(select(.event == \"new\" or .event == \"del\")) | length) +
		(map(.count) | add) == 2003 and .[-3].event == \"lost\" and
		(.[-2:] | all(.event == \"existing\" and .pid == $PID))"
}

# The listing waits on a full pipe, and meanwhile come more events than the socket has room for.
keeps_events_during_a_listing() {
	local WRAP=("${AS_USER[@]}") max
	start open rxe0 pds 2000
	max=$(</proc/sys/net/core/rmem_max)
	echo 1000000 >/proc/sys/net/core/rmem_max
	exec 5< <(exec "${AS_USER[@]}" "$RDMA" -j res monitor pd existing limit 8000)
	echo $! >>"$WORK/pids"
	read -ru5
	echo "$max" >/proc/sys/net/core/rmem_max
	start open rxe0 churn-slowly 3000
	timeout 120 jq -r .event <&5 | sort | uniq -c | tee /dev/stderr >"$WORK/counts"
	[ "$(xargs <"$WORK/counts")" = '3000 del 1999 existing 3000 new' ]
}

reports_a_leak_once() {
	local old
	start name old open rxe0 orphan older
	old=$PID
	monitor res monitor ctx event leak,failure
	start name tidy open rxe0
	kill -KILL "$PID"
	start name trainer open siw0 orphan loader
	await logged ' leak '
	local leak="owner exited creator-pid $CREATOR creator-comm trainer holders $PID\(loader\):fd3"
	local WRAP=("${AS_USER[@]}")
	start name rank open rxe0 memlock 8192
	sleep 2
	ends INT
	kill -0 "$old"
	has 1 "$TIME leak ctx dev siw0 ctxn $N $leak uid 0 .*"
	has 1 "$TIME failure ctx .* comm rank .* failed-cause memlock .*"
	lines 2
}

follows_a_device() {
	local index
	ip link add later type dummy
	trap 'ip link del later' EXIT
	ip link set later up
	"$RDMA" monitor >"$WORK/ours" 2>&1 &
	echo $! >>"$WORK/pids"
	"$RDMA_6_15" monitor >"$WORK/debian" 2>&1 &
	echo $! >>"$WORK/pids"
	monitor res monitor qp,ctx existing dev rxe9
	"$RDMA" link add rxe9 type rxe netdev later
	index=$("$RDMA" -j dev show rxe9 | jq '.[0].ifindex')
	start name trainer open rxe9 orphan loader
	await logged ' leak '
	kill -KILL "$PID"
	"$RDMA" link del rxe9
	ends TERM
	[[ $ERR = *'Wrong device name - rxe9'*'one may come.' ]]
	has 1 "$TIME existing qp link rxe9/1 lqpn 1 .*"
	has 1 "$TIME del qp link rxe9/1 lqpn 1 .* comm \[ib_core\] .*"

	# rdma monitor hears nothing of all this.
	await grep -q UNREGISTER "$WORK/ours"
	await grep -q UNREGISTER "$WORK/debian"
	diff "$WORK/ours" "$WORK/debian"
	if grep -vE "^\[(REGISTER|UNREGISTER|NETDEV_..TACH)\]\s+dev $index" "$WORK/ours"; then false; fi
}

two_rejections() { [ "$(grep -c 'change .* phase rejected' "$WORK/log")" -ge 2 ]; }

shows_a_reconnect_loop() {
	nvme_listen 9 "${IP[rxe0]}" 4421
	nvme_connect "${IP[rxe0]}" 4421 reconnect_delay=1
	trap 'echo 1 | tee /sys/class/nvme/nvme*/delete_controller; rmdir $NVMET/{ports/9,subsystems/$NQN}' EXIT

	monitor res monitor cm_id,qp dst-port 4421
	rm "$NVMET/ports/9/subsystems/$NQN"
	await two_rejections
	ends TERM
	[ "$ERR" = 'Warning: A qp has no dst-port, so none will match.' ]
	logged "del cm_id link rxe0/1 .* comm \[nvme_rdma\] .* phase rejected reason no-listener"
}

ends_with_its_reader() {
	start open rxe0 pds 3
	set -o pipefail
	timeout 60 "$RDMA" res monitor pd existing pid "$PID" 2>"$WORK/err" | head -n 1 | grep existing
	[ ! -s "$WORK/err" ]
	rows 2 "$TIME existing pd .*" res monitor pd existing limit 2
	fails_with 'Failed to write' sh -c "exec $RDMA res monitor existing >/dev/full"
}

takes_a_state() {
	monitor res monitor qp state err
	start open rxe0 lose-peer 192.0.2.9
	ends TERM
	has 1 "$TIME change qp .* last-state ERR .* dst-addr 192.0.2.9 .* cause retry-exceeded"
	lines 1
}

refuses() {
	refused 'Invalid table "holders"' res monitor holders
	refused 'Invalid table "unknown"' res monitor qp,unknown
	refused 'Invalid event "unknown"' res monitor event unknown
	refused 'Unsupported filter option: nosuch' res monitor qp nosuch 1
	refused 'Unsupported filter option: pha' res monitor cm_id,qp pha failed
	refused 'about the cm_id table' res monitor state ERR
	refused 'No filter data' res monitor qp lqpn
	refused 'Events do not have sq-psn' res monitor qp sq-psn 1
	refused 'Events do not have holders' res monitor ctx holders 1
	refused 'cannot be sorted' res monitor sort pid
	refused 'No such event can come' res monitor qp event leak
	refused 'no raw' -r res monitor
	local READER=(unshare -pf --mount-proc)
	refused 'only for the initial pid namespace' res monitor
}

for dev in rxe0 siw0; do
	alone "$dev: the rows are those of -d" rows_are_those_of_show $dev
	alone "$dev: 1,000 rejected attempts give 1,000 events with their reason" counts_rejections $dev
done
alone "a job that is over is named, and not by its recycled pid" names_no_recycled_pid
alone "existing lists what the events then remove" begins_with_existing
alone "a loss is counted, and the rows are listed again" counts_a_loss_and_lists_again
alone "events that come during a listing are kept" keeps_events_during_a_listing
alone "a new leak is reported once, and so is a refusal" reports_a_leak_once
alone "a device is followed from its arrival to its end" follows_a_device
alone "an NVMe host's reconnect loop can be read" shows_a_reconnect_loop
alone "a closed pipe and a limit end it, and a full disk fails it" ends_with_its_reader
alone "a QP's state is its last state" takes_a_state
alone "--brief has the columns of the table" is_brief
check "what cannot be served is refused" refuses
finish
