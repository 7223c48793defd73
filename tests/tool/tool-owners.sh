#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian
# The patched rdma: owners, holders, and what a context holds.
# shellcheck source=tests/tool/lib.sh
. /repo/tests/tool/lib.sh

leak_explains_itself() {
	local table why
	start name trainer open "$1" objects listen "${IP[$1]}" 7200 orphan loader
	why="owner exited creator-pid $CREATOR creator-comm trainer holders $PID\(loader\):fd"
	succeeds res show ctx dev "$1"
	has 1 "dev $1 ctxn $N ${why}3"
	rows 1 "dev $1 .* ctxn $N ${why}3" res show cq owner exited
	for table in mr srq; do
		rows 1 "dev $1 .* ${why}3 ctxn $N" res show $table owner exited
		rows 1 "dev $1 .* pdn $N ${why}3 ctxn $N uid 0 cgroup /( access .*)?" -d res show $table owner exited
	done
	rows 2 "link $1/.* ${why}3 ctxn $N" res show qp comm trainer
	rows 1 "link $1/1 cm-idn $N .* $why$N" res show cm_id
	grep rdma-cm-idn "/proc/$PID/fdinfo/$(field holders | sed 's/.*:fd//')"
	none res show ctx pid "$CREATOR"
	json ".[0] | .owner == \"exited\" and .\"creator-pid\" == $CREATOR and (has(\"pid\") | not) and
		has(\"ctxn\") and .holders == [{pid: $PID, comm: \"loader\", fd: 3}]" res show mr owner exited
}

wildcard_names_its_holder() {
	start listen 0.0.0.0 7202 orphan loader
	rows 2 "link (rxe0|siw0)/- .* holders $PID\(loader\):fd$N" res show cm_id
}

# pid_columns ARG...: each column in which a row has a pid, once.
pid_columns() {
	"${READER[@]}" "$RDMA" "$@" | awk '{ for (i = 1; i < NF; i++) if ($i == "pid" && !seen[i]++) print i + 1 }'
}

# Of the rows that have no pid, the numbers in that column.
numbers_in_column() { awk -v column="$1" '!/ pid / && $column ~ /^[0-9]+$/ { print $2, $4, $column }'; }

# Scripts kill what stands there. Rows differ in length, so rdma 6.15 has some numbers there too.
pid_columns_are_safe() {
	local table columns column steps=(open rxe0 objects odd-objects idle)
	local -A shapes=([qp]=2 [srq]=2 [cm_id]=2)
	local READER=("$@")
	start name live "${steps[@]}" listen 0.0.0.0 0 listen "${IP[rxe0]}" 7211 establish "${IP[rxe0]}" 7211
	start name 4242 "${steps[@]}" listen 0.0.0.0 0 listen "${IP[rxe0]}" 7212 establish "${IP[rxe0]}" 7212 \
		orphan 4343
	for table in ctx pd cq mr srq qp cm_id; do
		mapfile -t columns < <(pid_columns res show $table)
		[ ${#columns[@]} = "${shapes[$table]:-1}" ]
		"${READER[@]}" "$RDMA_6_15" res show $table >"$WORK/stock"
		run res show $table
		[[ $STATUS = 0 && $OUT = *'owner exited'* ]]
		for column in "${columns[@]}"; do
			diff <(numbers_in_column "$column" <"$WORK/stock") <(numbers_in_column "$column" <<<"$OUT")
		done
	done
}

# How the man page says to tell a daemon that has forked from a leak.
daemon_has_live_objects() {
	start name starter open rxe0 orphan daemon objects
	rows 1 "dev rxe0 ctxn $N owner exited .* holders $PID\(daemon\):fd3" res show ctx owner exited
	rows 2 "link rxe0/.* pid $PID comm daemon" res show qp link rxe0 ctxn "$(field ctxn)" owner user
}

holders_are_told_apart() {
	local first
	start open rxe0 orphan first
	first=$PID
	start open siw0 orphan other
	start open rxe0 orphan threads end-main-thread
	trace openat res show ctx dev rxe0
	has 1 ".* holders $first\(first\):fd3"
	has 1 ".* holders $PID\(threads\):fd3"
	[ "$(calls '"/proc",')" = 1 ]
	rows 1 "pid $PID comm threads fd 3 dev rxe0 ctxn $N" res show holders comm threads
	rows 1 "pid $PID .*" res show holders dev rxe0 ctxn "$(field ctxn)"
}

mapping_is_a_possible_holder() {
	local mapper
	start open "$1" objects orphan mapper close-all
	mapper=$PID
	start name healthy open "$1" objects
	rows 1 ".* holders - possible-holders $mapper\(mapper\)" res show ctx owner exited
	succeeds res show holders
	has 1 "pid $mapper comm mapper dev $1 via mapping possible true"
	has 1 "pid $PID comm healthy fd 3 dev $1 ctxn $N"
	lines 2
}

mapping_beside_an_fd_is_found() {
	start open rxe0 objects orphan both close-all open rxe0
	json ".[0] | .holders == [] and .\"possible-holders\" == [{pid: $PID, comm: \"both\"}]" \
		res show ctx owner exited
}

has_left_the_tables() { refused 'Wrong device name' dev show "$1" >/dev/null; }

names_who_blocks_removal() {
	local dev=$1-stuck opener events mapper remover
	ip link add stuck up type dummy
	trap 'ip link del stuck' EXIT
	"$RDMA" link add "$dev" type "$1" netdev stuck
	start name opener open "$dev"
	opener=$PID
	start name events open "$dev" close-uverbs
	events=$PID
	start name mapper open "$dev" objects close-all
	mapper=$PID

	"$RDMA" link del "$dev" >/dev/null 2>&1 &
	remover=$!
	trap 'stop_all || true; wait; ip link del stuck' EXIT
	await has_left_the_tables "$dev"
	await grep -q 'uverbs.* (deleted)' "/proc/$mapper/maps"

	# A driver that takes its contexts away leaves nobody in the way.
	if grep -qw "$1_disassociate_ucontext" /proc/kallsyms; then
		await is_gone $remover
		kill -0 "$opener" "$events" "$mapper"
		none res show holders
		return
	fi

	local READER=(strace -o "$WORK/trace" -e trace=socket -e inject=socket:error=EPROTONOSUPPORT)
	succeeds res show holders dev "$dev"
	has 1 "pid $opener comm opener fd 3 dev $dev ctxn $N"
	has 1 "pid $events comm events fd $N dev $dev via event-channel"
	has 1 "pid $mapper comm mapper dev $dev via mapping possible true"
	lines 3
	[ "$(calls 'NETLINK.*INJECTED')" != 0 ]

	kill -0 $remover
	stop_all
	wait $remover
}

works_without_a_device() {
	local dev
	start name waiter listen 0.0.0.0 7201 idle
	trap 'for dev in rxe0 siw0; do "$RDMA" link add $dev type ${dev%0} netdev "${NETDEV[$dev]}"; done' EXIT
	for dev in rxe0 siw0; do "$RDMA" link del $dev; done
	rows 2 "pid $PID comm waiter fd $N cm-idn $N" res show holders
	warns 'Warning: 2 more cm_ids have no device.*' res show
	rows 1 "link - cm-idn $N state LISTEN ps TCP pid $PID comm waiter src-addr 0.0.0.0:7201 .*" \
		res show cm_id state listen
}

user_is_told_of_hidden_processes() {
	local READER=("${AS_USER[@]}")
	start name secret open rxe0 orphan hidden
	warns 'Warning: No permission to inspect some processes.' res show ctx
	has 1 "dev rxe0 ctxn $N owner exited holders -"
}

foreign_is_not_a_leak() {
	local READER=(unshare -pf --mount-proc)
	start open rxe0
	rows 1 "dev rxe0 ctxn $N" res show ctx owner foreign
	rows 1 "dev rxe0 ctxn $N owner foreign age .*" -d res show ctx
}

in_job() {
	echo $BASHPID >"$JOB/cgroup.procs"
	"${AS_USER[@]}" "$@"
}

context_names_its_job() {
	local JOB="/sys/fs/cgroup/job $1" WRAP=(in_job) id totals
	totals='pd 1 cq 1 qp 2 mr 1 srq 1 mr-bytes 4096 ah 0 mw 0 mr-pinned [0-9]+ .*'
	mkdir "$JOB"
	id=$(stat -c %i "$JOB")
	start name job open "$1" objects
	rows 1 "dev $1 ctxn $N pid $PID comm job owner user uid 1000 cgroup /job.x20$1 age ${N}s $totals" \
		-d res show ctx uid 1000
	json ".[0] | .uid == 1000 and .cgroup == \"/job $1\" and .\"cgroup-id\" == $id and .qp == 2 and
		.\"mr-bytes\" == 4096 and .age == (.\"age-ms\" / 1000 | floor)" res show ctx
	none res show ctx uid 0

	echo "$PID" >/sys/fs/cgroup/cgroup.procs
	await rmdir "$JOB"
	rows 1 ".* uid 1000 cgroup / age .*" -d res show ctx
}

objects_name_their_context() {
	local ctxn
	start open "$1" objects
	start name second open "$1" objects
	succeeds res show ctx pid "$PID"
	ctxn=$(field ctxn)
	rows 2 "link $1/.* pdn $N pid $PID comm second" res show qp ctxn "$ctxn"
	rows 1 "dev $1 mrn .* pdn $N pid $PID comm second owner user ctxn $ctxn uid 0 cgroup / access .*" -d res show mr ctxn "$ctxn"
	rows 1 "dev $1 srqn .* pid $PID .* ctxn $ctxn .*" -d res show srq ctxn "$ctxn,999999"
}

kernel_qp_names_its_pd() {
	rows 1 "link rxe0/1 lqpn 1 .* sq-psn $N comm \[ib_core\]" res show qp comm '[ib_core]'
	rows 1 "link rxe0/1 lqpn 1 .* pdn $N comm \[ib_core\] owner kernel .*" -d res show qp comm ib_core
}

names_stay_text() {
	local name=$'\e[2J\n"\xff\xc2\x9b é' shown='.x1b\[2J.x0a".xff.xc2.x9b'
	start name "$name" open rxe0
	rows 1 "dev rxe0 ctxn $N pid $PID comm $shown é" res show ctx comm "$name"
	rows 1 "pid $PID comm $shown é fd 3 .*" res show holders comm '\x1b[2J\x0a"\xff\xc2\x9b\x20é'
	start name "$name" open rxe0 orphan 'a),1(b'
	rows 1 ".* creator-comm $shown.x20é holders $PID\(a.x29.x2c1.x28b\):fd3" res show ctx owner exited
	# shellcheck disable=SC2016 # jq's variable
	json '"\u001b[2J\n\"\ufffd\u009b é" as $name | .[0].comm == $name and .[1]."creator-comm" == $name' \
		res show ctx
	[[ $OUT != *[$'\e\xff\x9b']* ]]
}

for dev in rxe0 siw0; do
	alone "$dev: a leaked object names its creator and its holder" leak_explains_itself $dev
	alone "$dev: a process with only a mapping is a possible holder" mapping_is_a_possible_holder $dev
	alone "$dev: a context names its job and its totals" context_names_its_job $dev
	alone "$dev: QPs, MRs and SRQs name their context" objects_name_their_context $dev
	alone "${dev%0}: holders names who blocks a removal, even if netlink fails" names_who_blocks_removal ${dev%0}
done
alone "a leaked wildcard listener names its holder on each device" wildcard_names_its_holder
alone "a leaked row adds no number to a pid's column" pid_columns_are_safe
alone "nor does it for a reader who may not see its creator" pid_columns_are_safe "${AS_USER[@]}"
alone "a daemon that has forked is told from a leak by its objects" daemon_has_live_objects
alone "one scan of /proc gives each context its own holder" holders_are_told_apart
alone "a mapping is found in a process that has another context" mapping_beside_an_fd_is_found
alone "a user is told that some holders may be hidden" user_is_told_of_hidden_processes
alone "an owner in another pid namespace is foreign" foreign_is_not_a_leak
alone "a kernel QP names its PD only with -d" kernel_qp_names_its_pd
alone "any bytes in a name stay text" names_stay_text
alone "holders and cm_ids are listed when there is no device" works_without_a_device
finish
