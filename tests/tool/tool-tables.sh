#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian
# The patched rdma: large tables, lookups, errors and help.
# shellcheck source=tests/tool/lib.sh
. /repo/tests/tool/lib.sh

# The bytes that the traced run has read from netlink, and its largest read.
received() { awk '/^recvmsg/ { sum += $NF } END { print sum }' "$WORK/trace"; }
largest_read() { awk '/^recvmsg/ && $NF > max { max = $NF } END { print max }' "$WORK/trace"; }

reads_little() {
	local many filter
	start name many open rxe0 pds 2000
	many=$PID
	start name few open rxe0 pds 3
	trace recvmsg,openat res show pd comm many,few
	lines 2003
	[ "$(largest_read)" -gt 30000 ]
	[ "$(calls "/proc/$many/comm")" = 1 ]
	[ "$(calls '"/proc",')" = 0 ]

	succeeds res show ctx pid "$PID"
	for filter in "pid $PID" "ctxn $(field ctxn)" 'owner kernel'; do
		read -ra filter <<<"$filter"
		trace recvmsg res show pd "${filter[@]}"
		[[ $OUT = dev* && $OUT != *many* ]]
		[ "$(received)" -lt 2000 ]
	done

	trace recvmsg res show pd pdn 999999
	[ "$(received)" -lt 2000 ]
}

lists_all_qps_of_an_srq() {
	start open rxe0 srq-qps 400
	rows 2 "dev rxe0 srqn $N type BASIC lqpn ($N,){399}$N pdn $N pid $PID comm workload" res show srq
}

says_that_a_row_is_cut() {
	start open rxe0 srq-qps 2800
	rows 2 "dev rxe0 srqn $N type BASIC lqpn [0-9,]+ pdn $N pid $PID comm workload truncated true" \
		res show srq
	json 'length == 1 and .[0].truncated == true and (.[0].lqpn | length > 2000)' \
		res show srq srqn "$(field srqn)"
	rows 2 '.* truncated true' res show srq lqpn 999999
}

prints_the_kernels_reason() {
	warns 'Warning: No such object.' res show pd pdn 999999
	lines 0
	refused '^Error: .*no raw format' -r res show qp link rxe0 lqpn 1
	refused '^Error: .*no raw format' -r res show cq dev rxe0
	refused '^Error: No such object' -r res show cq cqn 999999
	refused '^Error: Raw rows can be selected only' -r res show cq cqe 5
}

applies_every_filter() {
	start open "$1" objects
	succeeds res show mr dev "$1" pid "$PID"
	rows 1 "dev $1 mrn .*" res show mr dev "$1" rkey "$(field rkey)" mrlen 4000-5000
	none res show mr rkey 0xfffffff
	none res show mr mrlen $((4096 + (1 << 32)))
	none res show cq pid "$PID" poll-ctx softirq
	rows 1 'dev rxe0 cqn 0 .* comm \[ib_core\]' res show cq poll-ctx unbound_workqueue
	rows 2 "link $1/.* type RC .*" res show qp link "$1" sta init,reset comm workload
}

refuses_bad_filters() {
	refused 'valid are IDLE .* LISTEN' res show cm_id state BOGUS
	refused 'valid are RESET INIT' res show qp state listen
	refused 'valid are user kernel exited foreign' res show pd owner user,nobody
	refused 'valid are ib iwarp' res show cm_id transport-type roce
	refused 'valid are ADDRESS' res show cm_id src-addr 192.0.2.256
	refused 'name or index of an interface' res show cm_id src-addr fe80::1%nowhere
	refused 'up to 65535' res show cm_id dst-port 65536
	refused 'ranges such as' res show pd pid 7-3
	refused 'pid is given twice' res show pd pid 1 pi 2
	refused 'either dev or link' res show cm_id dev rxe0 link siw0
	refused 'Unsupported filter.*resource show pd help' res show pd colour red
	refused 'Wrong device name' res show qp link rxe0/2
	refused 'Wrong device name' link show rxe0/1x
	refused "Unknown parameter" res show nothing
}

batch_lines_are_independent() {
	printf 'res show %s\n' 'pd pid 999999' 'qp link rxe0/1' 'pd dev rxe0 pdn 0-999999' >"$WORK/batch"
	succeeds -b "$WORK/batch"
	has 1 'link rxe0/1 lqpn 1 .*'
	has 1 "dev rxe0 pdn .* comm \[ib_core\]"
}

write_to_full() { "$RDMA" "$@" >/dev/full; }
write_to_closed() { "$RDMA" "$@" >&-; }

fails_if_output_is_lost() {
	fails_with 'Failed to write' write_to_full res show pd
	fails_with 'Failed to write' write_to_full -j res show qp
	fails_with 'Failed to write' write_to_closed res show qp
}

batch_sees_new_devices() {
	ip link add later up type dummy
	trap 'ip link del later' EXIT
	printf '%s\n' 'link add rxe1 type rxe netdev later' 'res show qp dev rxe1' 'link del rxe1' \
		'res show pd' >"$WORK/batch"
	succeeds -b "$WORK/batch"
	has 1 'link rxe1/1 lqpn 1 .*'
}

long_batch_keeps_no_files() {
	yes 'link show rxe0/1' | head -n 40 >"$WORK/batch"
	ulimit -n 20
	rows 40 'link rxe0/1 .*' -b "$WORK/batch"
}

# Each key of a real row is a field of its table, and each example runs.
help_is_complete() {
	local key keys table example
	start open rxe0 objects listen "${IP[rxe0]}" 7400 reject "${IP[rxe0]}" 7400
	start open rxe0 objects orphan mapper close-all
	for table in ctx pd cq mr srq qp cm_id holders usage; do
		"$RDMA" res show $table help >"$WORK/help"
		succeeds -d res show $table
		mapfile -t keys < <(awk '{ for (i = 1; i < NF; i += 2) if (!seen[$i]++) print $i }' <<<"$OUT")
		[ ${#keys[@]} -gt 5 ]
		for key in "${keys[@]}"; do
			[[ $(<"$WORK/help") = *$'\n'"  $key "* ]] || { echo "not in the help: $key" && false; }
		done
	done
	while read -ra example; do
		[[ ${example[*]} = rdma*'resource show '* ]]
		succeeds "${example[@]:1}"
	done < <("$RDMA" res help | sed '1,/^Examples:/d')
}

alone "reads are large, names are read once, and the kernel filters" reads_little
alone "an SRQ lists all of its QPs" lists_all_qps_of_an_srq
alone "a row that is too large says that it is cut" says_that_a_row_is_cut
check "a refusal comes with the kernel's reason" prints_the_kernels_reason
for dev in rxe0 siw0; do
	alone "$dev: no filter is ignored or cut short" applies_every_filter $dev
done
check "a filter that can never match is an error" refuses_bad_filters
check "the lines of a batch are independent" batch_lines_are_independent
check "a batch sees the devices that come and go" batch_sees_new_devices
check "a long batch does not run out of files" long_batch_keeps_no_files
check "a failed write is a failure" fails_if_output_is_lost
alone "the help has every table and field, and its examples run" help_is_complete
finish
