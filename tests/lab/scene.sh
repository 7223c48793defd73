#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The scene of make run must show what it is there to show.
# lab: FLAVOR=debian
. "$(dirname "$0")/../lib/tap.sh"

scene=$(/repo/scripts/guest/scene 2>&1)
status=$?
echo "# ${scene//$'\n'/$'\n'# }"

# shows COUNT TITLE PATTERN
shows() { [ "$(sed -n "/^### $2/,/^\$/p" <<<"$scene" | grep -cE "$3")" = "$1" ]; }

check "the scene runs to its end" test $status = 0
check "the NVMe host's queues have their labels" shows 2 'A healthy' 'established .*nvme_rdma.nvme[0-9]/q[01]$'
check "the healthy host has no finding" shows 0 'A healthy' '^(error|warning|.exit)'
check "the monitor explains ibv_rc_pingpong" shows 1 ibv_rc_pingpong ' modify-refused .* Only one of GID index'
check "the stuck QP says what it waits for" shows 1 'Job 301' ' [3-9]s +receiver +rank/| [0-9]{2}s +receiver'
check "the leak counts for its job" shows 1 'Job 288' '^slurm/288 +1 +1 '
check "check has the hang and the leak" shows 2 'What is' '^(error +stuck +slurm/301 |warning +leak +slurm/288 )'
check "and nothing else" shows 2 'What is' '^(error|warning) '
check "its status says so" shows 1 'What is' 'exit status 2'
plan
