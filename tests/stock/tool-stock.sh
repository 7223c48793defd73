#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian STOCK=1
# The patched rdma on a kernel without the series.
# shellcheck source=tests/tool/lib.sh
. /repo/tests/tool/lib.sh
# shellcheck source=tests/stock/same-output.sh
. /repo/tests/stock/same-output.sh

filters_by_itself() {
	rows 2 "link .* pid $PID comm wild .*" res show cm_id pid "$PID"
	rows 2 "link .* comm wild .*" res show cm_id comm WILD owner user
	rows 1 "link rxe0/1 lqpn 1 .* comm \[ib_core\]" res show qp owner kernel
	rows 1 "link siw0/- .*" res show cm_id transport-type iwarp src-addr 0.0.0.0:7102
	rows 1 "link rxe0/1 .*" res show cm_id dst-addr '[2001:0DB8:0::1]:7101'
	rows 2 "link .* comm wild .*" res show cm_id uid root cgroup / comm wild
	rows 1 "link rxe0/- .* comm wild .*" res show cm_id link rxe0/1 port 7102
	none res show ctx owner exited
}

says_what_the_kernel_lacks() {
	local filter
	for filter in 'qp ctxn 0' 'mr ctxn 0' 'srq ctxn 0' 'ctx mr-bytes 1-' 'cm_id role listen' \
		'cm_id netdev dummy0' 'cm_id dev-type ether' 'cm_id last-event rejected'; do
		read -ra filter <<<"$filter"
		refused "kernel does not report ${filter[1]}" res show "${filter[@]}"
	done
	refused 'kernel does not report cm_ids that have no device' res show cm_id link -
	refused 'kernel lacks the events' res monitor
	warns 'Warning: This kernel has no totals.*' res show usage by job
	refused 'does not report why' res check
	lines 0
}

reads_statistics() {
	none stat qp show
	succeeds stat show mr
	[ ${#ROWS[@]} -gt 1 ]
	"$RDMA_6_15" stat show mr | diff - "$WORK/out"
	refused 'Cannot list the QPs of counter 9: No such file' stat qp unbind link rxe0/1 cntn 9
}

cannot_judge_a_leak() {
	start open rxe0 orphan loader
	refused 'kernel does not report owner' res show ctx owner exited
	refused 'kernel does not report leak' res show ctx leak true
	rows 1 "dev rxe0 ctxn $N" res show ctx
	warns 'Warning: This kernel does not report which contexts .*' res show holders
	has 1 "pid $PID comm loader fd 3 dev rxe0"
	refused 'kernel does not report ctxn' res show holders ctxn 0-
	refused 'kernel does not report uid' res show ctx uid 0
}

check_compatibility
check "filters work where the kernel has the field" filters_by_itself
check "other filters say what the kernel lacks" says_what_the_kernel_lacks
check "the statistics of QPs and MRs are read" reads_statistics
stop_all
alone "a leak is not passed off as no match" cannot_judge_a_leak
finish
