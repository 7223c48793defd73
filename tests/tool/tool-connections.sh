#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian
# The patched rdma: the cm_id table and its filters.
# shellcheck source=tests/tool/lib.sh
. /repo/tests/tool/lib.sh

declare -A TYPES=([rxe0]='node-type ca transport-type ib' [siw0]='node-type rnic transport-type iwarp')
declare -A REJECTED=([rxe0]=28 [siw0]=-$N)

tells_connections_apart() {
	local on="owner user netdev ${NETDEV[$1]}" idn
	local rest="${TYPES[$1]} dev-type ether uid 0 cgroup / phase .*"
	rows 1 "link $1/1 cm-idn $N qp-type RC state LISTEN .* $on role listen age ${N}s backlog 7 pending 0 $rest" \
		-d res show cm_id src-addr "${IP[$1]}:7300" role listen
	idn=$(field cm-idn)
	succeeds -d res show cm_id dst-addr "${IP[$1]}"
	has 1 ".* $on role active last-event ESTABLISHED age ${N}s $rest"
	has 1 ".* $on role passive last-event ESTABLISHED age ${N}s listener $idn $rest"
	has 1 ".* $on role active last-event REJECTED status ${REJECTED[$1]} age ${N}s $rest"
	lines 3
	rows 1 "link $1/1 cm-idn $idn state LISTEN .* dst-addr 0.0.0.0:0" res show cm_id cm-idn "$idn"
}

filters_by_name() {
	rows 1 "link siw0/1 .*" res show cm_id last-event rejected transport-type IWARP
	rows 1 "link rxe0/1 .*" res show cm_id last-event Rejected transport-type ib dev-type ether
	rows 2 "link rxe0/1 .*" res show cm_id netdev dummy0 role passive
	rows 2 "link siw0/1 .*" res show cm_id dev siw0 state listen ps tcp
	none res show cm_id dev-type ib
	none res show cm_id comm dev
}

matches_addresses_by_value() {
	rows 3 'link rxe0/1 .*' res show cm_id src-addr 2001:0DB8:0::1
	rows 4 'link rxe0/1 .*' res show cm_id src-addr 192.0.2.0/24
	rows 4 'link rxe0/1 .*' res show cm_id src-addr 192.0.2.0/31
	none res show cm_id src-addr 192.0.2.2/31
	rows 6 'link .* src-addr 2001:.*' res show cm_id src-addr ::/0
	rows 2 'link siw0/1 .*:7300' res show cm_id dst-addr 198.51.100.1:7300
	rows 2 'link .* dst-addr .*:7301' res show cm_id dst-addr '[2001:db8::1]:7301,[2001:db8:1::1]:7301'
	json 'length == 1 and (.[0] | ."dst-addr" == "2001:db8::1:7301" and ."dst-ip" == "2001:db8::1" and
		."dst-port" == 7301 and ."src-port" > 0 and .role == "active" and .netdev == "dummy0" and
		."netdev-index" > 0)' res show cm_id link rxe0/1 dst-port 7301
}

driver_details_are_json() {
	json 'length > 0 and all(.[]; has("cm-idn") and has("drv_state"))' -p -dd res show cm_id link siw0/1 role passive
}

one_dump() {
	trace sendto res show cm_id
	# One more asks for the devices.
	[ "$(calls ^sendto)" = 2 ]
	trace sendto res show qp
	# The contexts of each device say whether there are unlisted QPs.
	[ "$(calls ^sendto)" = 5 ]
}

matches_a_scope() {
	local index
	index=$(</sys/class/net/dummy1/ifindex)
	ip address add fe80::77/64 dev dummy1 nodad
	trap 'ip address del fe80::77/64 dev dummy1' EXIT
	start bind fe80::77%dummy1 7302
	rows 1 ".* src-addr fe80::77:7302 src-scope $index .*" -d res show cm_id src-addr fe80::77%dummy1
	rows 1 '.* src-addr fe80::77:7302 dst-addr :::0' res show cm_id src-addr "[fe80::77%$index]:7302"
	none res show cm_id src-addr fe80::77%dummy0
}

lists_ids_without_a_device() {
	local who idn
	start name nodev idle bind 127.0.0.1 7303 bind-ib 7304 listen 0.0.0.0 7305
	who="pid $PID comm nodev"
	succeeds res show cm_id
	has 1 "link - cm-idn $N state IDLE ps TCP $who"
	has 1 "link - cm-idn $N state ADDR_BOUND ps TCP $who src-addr 127.0.0.1:7303 dst-addr 0.0.0.0:0"
	has 1 "link - cm-idn $N state ADDR_BOUND ps IB $who src-addr :::7304 dst-addr :::0"
	has 2 "link (rxe0|siw0)/- cm-idn $N state LISTEN ps TCP $who src-addr 0.0.0.0:7305"
	lines 5
	rows 3 'link - .*' res show cm_id link -
	rows 1 '.* src-pkey 0xffff src-sid 0x13f1c88 .*' -d res show cm_id ps ib

	rows 2 ".* listener $N .*" -d res show cm_id src-port 7305
	idn=$(field listener)
	rows 1 "link - cm-idn $idn state LISTEN .*" res show cm_id cm-idn "$idn"
	rows 3 "link .* state LISTEN .*" res show cm_id cm-idn "$idn-$((idn + 2))"
	rows 1 "link rxe0/- .* src-addr 0.0.0.0:7305" res show cm_id link rxe0/1 role listen
}

summary_tells_of_ids_without_a_device() {
	start idle bind 127.0.0.1 7307
	warns 'Warning: 2 more cm_ids have no device.*' res show
	has 2 "$N: (rxe0|siw0): .* cm_id 0 .* srq 0( comp_cntr 0)?"
	json 'map(."cm_id-without-dev") == [2, 2]' res show
	start listen 0.0.0.0 7308
	rows 2 "$N: .* cm_id 1 .* cm_id-without-dev 2" -d res show
}

names_another_namespace() {
	local WRAP=(unshare -n)
	start bind 0.0.0.0 7306
	rows 1 "link - .* netns $(stat -Lc %i "/proc/$PID/ns/net") .*" -d res show cm_id
}

for dev in rxe0 siw0; do
	start listen "${IP[$dev]}" 7300 establish "${IP[$dev]}" 7300 reject "${IP[$dev]}" 7300 \
		listen "${IP6[$dev]}" 7301 establish "${IP6[$dev]}" 7301
	check "$dev: listening, established and rejected ids differ" tells_connections_apart $dev
done
check "filters take names in any letter case" filters_by_name
check "addresses match by value" matches_addresses_by_value
check "driver details keep pretty JSON valid" driver_details_are_json
check "cm_ids take one dump, and QPs one for each device" one_dump
stop_all
alone "a link-local address matches by its scope" matches_a_scope
alone "ids without a device are listed once" lists_ids_without_a_device
alone "the summary tells of ids without a device" summary_tells_of_ids_without_a_device
alone "an id of another net namespace names it" names_another_namespace
finish
