#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Input past each stated limit is refused within 32 MiB of memory and 2 s of CPU time, even if
# it never ends. These commands need no RDMA in the kernel.
set -eu
# shellcheck source=tests/tool/lib.sh
. tests/tool/lib.sh

trap 'rm -rf "$WORK"' EXIT
RDMA=out/bin/rdma SAMPLE=tests/tool/snapshot-v1.jsonl
READER=(timeout 60 prlimit --as=$((32 << 20)) --cpu=2)

endless() { yes "$1" | tr -d '\n'; }

# alternatives COUNT: a batch file with one filter
alternatives() { echo "res show pd pid $(seq -s, 1000000 2 $((999999 + 2 * $1)))"; }

filter_has_a_limit() {
	none --from $SAMPLE -b <(alternatives 65536)
	refused 65536 --from $SAMPLE -b <(alternatives 65537)
}

check "a filter takes 65,536 alternatives, and no more" filter_has_a_limit
check "a batch line that never ends" refused 'longer than 1048576' -b <(endless x)
check "a command that is always continued" refused 'longer than 1048576' -b <(yes "x \\")
check "a command of too many words" refused 'Too many arguments' -b <(seq -s ' ' 512)
check "a line of a snapshot that never ends" refused '4 MiB' --from - res check < <(endless '[')
check "a snapshot of NUL bytes" refused '4 MiB' --from - res check </dev/zero
check "a line of nothing but brackets" refused ':1: This is not a snapshot' --from - res check < <(endless '[' | head -c 4000000)
plan
