#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tables under rping, NVMe-oF and batch jobs at once.
# lab: FLAVOR=debian
. "$(dirname "$0")/../lib/tap.sh"

scene=$(/repo/tests/tool/tour 2>&1)
status=$?
echo "# ${scene//$'\n'/$'\n'# }"

# section TITLE: the rows under that title.
section() { sed -n "/^### $1/,/^\$/p" <<<"$scene" | grep -E '^(link|dev|cgroup|LINK|rxe0/1|[0-9:.]{12}) '; }

# shows COUNT TITLE PATTERN
shows() { [ "$(section "$2" | grep -cE "$3")" = "$1" ]; }

loader=$(sed -n 's/^\$ kill //p' <<<"$scene")
siw=$(sed -n "/^### siw/,/^### /p" <<<"$scene")

check "the tour runs to its end" test $status = 0
for dev in rxe0 siw0; do
	check "rping listens on $dev" shows 1 Connections "^link $dev/.* LISTEN .* pid [0-9]+ comm rping "
	check "both ends of rping on $dev are user ids" \
		shows 2 Connections "^link $dev/.* CONNECT .* pid [0-9]+ comm rping "
done
check "the NVMe host has two queues" shows 2 Connections 'CONNECT .* comm \[nvme_rdma\]'
check "the NVMe target has a listener and two queues" shows 3 Connections 'comm \[nvmet_rdma\]'
check "a thread's MRs are found by the process id" section 'The memory'
check "the rejected connection says so" \
	shows 1 'A connection that was' 'comm client .* role active .*last-event REJECTED status 28 '
check "Debian's rdma prints siw's listener" test "$(grep -c drv_backlog <<<"$siw")" = 1
check "Debian's rdma prints both siw ends" test "$(grep -c drv_ird <<<"$siw")" = 2
check "the leaked context names its creator and its holder" shows 1 Contexts \
	"owner exited creator-pid [0-9]+ creator-comm trainer holders $loader\(loader\):fd[0-9]+"
check "the leaked context has its job and its totals" shows 1 'What each' \
	'trainer .*uid 1000 cgroup /job_17 .* pd 1 cq 1 qp 1 mr 1 srq 0 mr-bytes 4194304'
check "the largest job comes first, and the leak counts for its own" test "$(section 'The jobs' |
	awk 'NR <= 2 { print $2, $6, $(NF - 2) }' | paste -sd,)" = '/job_18 0 8388608,/job_17 1 4194304'
check "the brief table has its header" shows 1 Every '^LINK +PHASE +AGE +LOCAL +PEER +QP/LAST-STATE +OWNER +REASON$'
check "it has the rejected connection" shows 1 Every \
	'^rxe0/1 +rejected .* 192.0.2.1:5000 +[0-9]+/ERR +client/[0-9]+ +rejected-by-peer$'
check "killing the holder leaves the live contexts alone" shows 3 Killing .
check "a QP without the CM has its peer and its cause" shows 1 'A QP that' \
	' state ERR .* comm rank0 .* dst-addr 192.0.2.9 .* cause retry-exceeded '
check "the subnet's QPs include the kernel's" shows 2 Whom 'RTS +192.0.2.1 .* \[nvme_rdma\]'
check "the job at its limit says so" shows 1 'A job whose' \
	' mr-bytes 4096 .*mr-pinned 262144 .*failed-cause memlock failed-bytes 4096 failed-limit 262144 '
check "the monitor has the failure that no table has" test "$(section 'A connection that fails' |
	grep -c 'cm_id link rxe0/1 .* comm hasty .* phase rejected reason no-listener ')" = 2
check "which the table lacks" shows 0 'A connection that fails' '^link'
plan
