#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The names of jobs, the rules that need an adapter, and what check, kill and metrics refuse.
set -eu
# shellcheck source=tests/tool/lib.sh
. tests/tool/lib.sh

trap 'rm -rf "$WORK"' EXIT
built=$(tests/tool/build)
RDMA=$built/rdma
export LC_ALL=C.UTF-8 {ASAN,UBSAN}_OPTIONS=exitcode=99 FAKE_ROWS=$PWD/tests/tool/rows
ID=0123456789ab$(printf '%052d' 0)
POD=11111111-2222-3333-4444-555555555555

# with ROW...: the fake kernel has only these.
with() {
	printf '%s\n' "$@" >"$WORK/rows"
	FAKE_ROWS=$WORK/rows
}

leak_in() { echo "ctx 0 1 ctxn=${2:-1} owner=3 creator-pid=4000001 creator-comm=trainer uid=0 cgroup-id=99 diag cgroup-path=$1 mr-pinned=0"; }

# job_is NAME CGROUP...
job_is() {
	local cgroup
	for cgroup in "${@:2}"; do
		with "$(leak_in "$cgroup")"
		json "map(.job) == [\"$1\"]" --no-holders res show ctx job "$1"
	done
}

QP='qp 0 1 lqpn=17 port-index=1 rqpn=18 type=2 pdn=1 ctxn=1 owner=1 pid=100 diag dst-addr=192.0.2.9,0'

# says REGEX ROW...
says() {
	with "${@:2}"
	run res check
	[[ $STATUS = 2 && $OUT =~ $1 && $OUT != *'?'* ]] && lines 1
}

is_quiet() {
	with "$@"
	none res check
}

each_kind_is_in_the_manual() {
	local kind kinds
	kinds=$("$RDMA" res check help | awk '$1 == "error" || $1 == "warning" { print $2 }')
	[ "$(wc -w <<<"$kinds")" -gt 20 ]
	for kind in $kinds; do grep "^\.BR $kind \"" "$built/man/man8/rdma-resource-check.8"; done
}

unlisted_qps_are_no_empty_success() {
	with 'ctx 0 1 ctxn=1 owner=1 pid=100 uid=7 cgroup-id=18 diag summary=qp:0,unlisted:9,unlisted-qp:5'
	refused 'Left out 5 objects .* DEVX' res show qp dst-addr 192.0.2.9
	none res show qp pid 200
	none res show qp dev mock1
	none res show cq
	refused 'Error: 5 QPs .* cannot be checked.' res check
	none res check kind leak
	run res metrics
	grep -x 'rdma_metrics_complete 0' <<<"$OUT"
	run res top count 1
	[[ $OUT = *'and 5 that cannot be seen'* ]]
	"$RDMA" res save >"$WORK/saved" 2>/dev/null
	refused 'not everything could be checked' --from "$WORK/saved" res check
}

old_kernel_is_no_clean_bill() {
	with 'qp 0 1 lqpn=17 port-index=1 type=2 state=3 pid=100'
	FAKE_ALWAYS_QUERIES=1 refused 'does not report why' res check
	FAKE_ALWAYS_QUERIES=1 refused 'without asking the driver' --no-query res check
}

failed_query_is_no_clean_bill() {
	with "$QP qp-last-state=3 truncated errno=110"
	refused '1 rows are incomplete' res check
}

# As mlx5 reports a QP that waits: with no idle time
WAITS="$QP state=3 qp-last-state=3 sq-psn=7 progress qp-sq-pending=1 qp-waiting=1"

frozen_psn_is_stuck() {
	local start=$SECONDS
	says 'stuck .* have stood still' "$WAITS"
	((SECONDS - start >= 3))
	is_quiet "${WAITS% *}"
}

moving_psn_is_not_stuck() {
	with "$WAITS"
	FAKE_BUSY=1 none res check
}

FULL='cm_id 0 1 cm-idn=1 state=8 src-addr=192.0.2.1,7471 owner=1 pid=100 cm-role=1 cm-backlog=1 cm-pending=1 diag cm-phase=3 cm-accepted=5'

busy_listener_is_not_full() {
	says 'backlog-full .* has accepted none' "$FULL cm-dropped=0"
	FAKE_BUSY=1 is_quiet "$FULL cm-dropped=0"
	FAKE_BUSY=1 says 'backlog-full .* 2 requests were dropped' "$FULL cm-dropped=2"
}

cq_of_a_moving_qp_is_not_full() {
	local cq='cq 0 1 cqn=5 cqe=7 ctxn=1 owner=1 pid=100 diag progress cq-pending=7'
	local qp="$QP state=3 qp-last-state=3 progress qp-sq-pending=0 qp-send-cqn=4"
	is_quiet "$cq" "$qp qp-recv-cqn=5 qp-idle=500"
	none res check cqn 5
	says cq-full "$cq" "${qp//state=3/state=0} qp-recv-cqn=5 qp-idle=500"
	says cq-full "$cq" "$qp qp-recv-cqn=5 qp-idle=9000"
	says cq-full "$cq" "$qp qp-recv-cqn=6 qp-idle=500"
}

driver_without_progress_is_no_clean_bill() {
	with "$QP state=3 qp-last-state=3 progress"
	refused 'does not show whether they are stuck' res check
	none res check not kind stuck
	none res check dev mock1
}

driver_qps_count() {
	says 'qp-failed' "${QP/type=2/type=255} state=6 qp-last-state=6 qp-cause=4"
	"$RDMA" res save >"$WORK/saved" 2>/dev/null
	none --from "$WORK/saved" res show qp
	rows 1 '.* type DRIVER .*' --from "$WORK/saved" res show qp type DRIVER
	with "${QP/type=2/type=255} state=3 qp-last-state=3"
	succeeds res top count 1
	[[ $OUT = *' 1 connected QPs'* ]]
}

# Only the last QP is stuck, so it is sampled in each round, and out of turn.
top_comes_round_again() {
	local idle="${QP/0 1/0 600} state=3 qp-last-state=3 progress qp-sq-pending=0 qp-idle=9000"
	with "$idle" "${WAITS/lqpn=17/lqpn=999} qp-idle=9000"
	succeeds res top by qp count 5
	[ "$(grep -c '^mock0/1:17 ' <<<"$OUT")" = 3 ]
}

kill_refuses() {
	refused 'needs a filter' res kill qp
	refused 'needs a filter' res kill qp limit 1
	refused 'needs CAP_NET_ADMIN.*No connection was broken' res kill qp pid 100
	with "$QP cookie=5 qp-last-state=3" 'qp 0 1 lqpn=18 type=2 owner=1 pid=200 diag cookie=6 withheld'
	refused 'is hidden.*No connection was broken' res kill qp dst-addr 192.0.2.9
	with "$QP cookie=5 qp-last-state=3" 'qp 0 1 lqpn=18 type=2 owner=1 pid=200 diag cookie=6 truncated'
	refused 'truncated.*No connection was broken' res kill qp state RTS
}

skipped_row_is_not_complete() {
	with 'ctx 0 1 ctxn=1 owner=4 diag'
	run res metrics uid 7
	[[ $ERR = *'Left out'* ]]
	grep -x 'rdma_metrics_complete 0' <<<"$OUT"
}

series_follow_jobs() {
	local few
	with "$(leak_in $'/a\xff' 1)" "$(leak_in $'/a\xfe"' 2)" "$QP qp-last-state=3"
	succeeds res metrics
	out/daemons/promtool check metrics <<<"$OUT"
	grep -x 'rdma_metrics_complete 1' <<<"$OUT"
	[ "$(grep -c '^rdma_pinned_bytes' <<<"$OUT")" = 2 ]
	few=${#ROWS[@]}
	with "$(leak_in $'/a\xff' 1)" "$(leak_in $'/a\xfe"' 2)" "${QP/0 1/0 5000} qp-last-state=3"
	succeeds res metrics
	lines "$few"
	grep -x 'rdma_qps{rdma_job="slurm/17",device="mock0",state="RTS"} 5000' <<<"$OUT"
}

scripts/build/daemons
check "Slurm on cgroup v2 and v1" job_is slurm/301 \
	/system.slice/{,node7_}slurmstepd.scope/job_301/step_0/user/task_0 /slurm{,_node7}/uid_1000/job_301/step_batch \
	"/system.slice/slurmstepd.scope/job_301/step_0/libpod-$ID.scope"
check "a pod of each class, under both cgroup drivers" job_is "pod/$POD" \
	/kubepods{,/burstable,/besteffort}/"pod$POD/$ID" \
	/kubepods.slice/{kubepods,kubepods-burstable.slice/kubepods-burstable,kubepods-besteffort.slice/kubepods-besteffort}"-pod${POD//-/_}.slice/cri-containerd-$ID.scope"
check "Docker and Podman" job_is container/0123456789ab "/docker/$ID" "/system.slice/docker-$ID.scope" \
	"/machine.slice/libpod-$ID.scope/container" "/user.slice/user-1000.slice/user@1000.service/user.slice/libpod-$ID.scope"
check "a systemd unit" job_is nginx.service /system.slice/nginx.service{,/worker}
check "any other cgroup" job_is /batch/17 /batch/17
check "an adapter that fails a QP in silence" says 'qp-failed .* has told only the program' "$QP state=6 qp-last-state=3"
check "an InfiniBand peer is named by its LID" says 'LID 12 has stopped acknowledging' \
	"${QP% *} qp-dlid=12 state=6 qp-last-state=6 qp-cause=4"
check "no subnet manager" says 'connect-failed .* subnet manager' \
	'cm_id 0 1 cm-idn=1 state=2 owner=1 pid=100 dst-addr=192.0.2.9,7 diag cm-phase=11 cm-reason=22'
check "a QP that was closed is no problem" is_quiet "$QP state=6 qp-last-state=6 qp-cause=1"
check "nor is a refused modify that has since succeeded" is_quiet \
	"$QP state=3 qp-last-state=3 failures=1 failed-errno=110 failed-cause=10 failed-state=2"
check "nor is the GSI QP of a port that is down" is_quiet \
	'qp 0 1 lqpn=1 port-index=1 type=1 state=3 owner=2 kern-name=ib_core diag qp-last-state=3 qp-path-fault=1'
check "each kind of finding is in the man page" each_kind_is_in_the_manual
check "QPs that are in no table are not an empty success" unlisted_qps_are_no_empty_success
check "nor is a kernel that reports no reasons" old_kernel_is_no_clean_bill
check "nor is a QP that the driver cannot query" failed_query_is_no_clean_bill
check "nor is a driver that hides whether a QP is stuck" driver_without_progress_is_no_clean_bill
check "on mlx5, a QP whose PSN stands still for 3 seconds is stuck" frozen_psn_is_stuck
check "one whose PSN moves is not" moving_psn_is_not_stuck
check "a full backlog is no problem while the server accepts and drops nothing" busy_listener_is_not_full
check "nor is a full CQ while one of its own QPs moves data" cq_of_a_moving_qp_is_not_full
check "check, save and top have the QPs of type DRIVER" driver_qps_count
check "top samples each QP again in its turn" top_comes_round_again
check "kill breaks nothing unless it can judge every row" kill_refuses
check "metrics are not complete if a filter has skipped a row" skipped_row_is_not_complete
check "metrics pass promtool, and their number follows the jobs" series_follow_jobs
plan
