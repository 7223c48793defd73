#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: KARGS=kmemleak=on
# Races, module unloads and failed allocations, and then a search for leaks.
# make stress gives the argument "long", which adds many more bad requests.
. "$(dirname "$0")/../lib/tap.sh"

kmemleak=/sys/kernel/debug/kmemleak
failed=0

# step TITLE COMMAND...: like check, but a long run shows its output as it comes.
step() {
	"${@:2}" 2>&1 | sed -u 's/^\(# \)*/# /'
	local status=${PIPESTATUS[0]}
	check "$1" [ "$status" = 0 ]
	((status == 0)) || failed=1
}

selftest() {
	"$SELFTESTS/restrack_$1_test" | tee /tmp/selftest.tap
	[ "${PIPESTATUS[0]}" = 0 ] && ! grep -q SKIP /tmp/selftest.tap
}

tables_are_empty() {
	"$RDMA" res show | tee /tmp/rows
	"$RDMA" res show cm_id | tee -a /tmp/rows
	[ ! -s /tmp/rows ]
}

# kmemleak reports an object once it is 5 s old, and unchanged since the scan before.
nothing_has_leaked() {
	sleep 5
	echo scan >$kmemleak && echo scan >$kmemleak && cp $kmemleak /tmp/leaks || return
	cat /tmp/leaks
	[ ! -s /tmp/leaks ]
}

# Each new namespace pays for every rxe device.
"$RDMA" link del rxe0

step "kmemleak is on" eval "echo scan=off >$kmemleak"
step "allocations fail cleanly" selftest fault
[ "${1:-}" != long ] || RESTRACK_ROUNDS=200 step "bad requests are answered" selftest bad_request
RESTRACK_UNLOAD=1 step "the tables stay exact under every race" selftest stress
step "the tables are empty" tables_are_empty
step "every RDMA module unloads" rmmod rdma_ucm siw rdma_cm iw_cm ib_cm rdma_rxe ib_uverbs ib_core
step "nothing has leaked" nothing_has_leaked
plan
((!failed))
