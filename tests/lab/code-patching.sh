#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian DEVICES=0 CPUS=2
# full: 6.12
# The guest survives a static key that flips while the other CPU runs the code which it patches.
# This tries the emulator, not the series. Under QEMU 7.2 it ends in "Oops: int3", and under the
# one of scripts/build/qemu it now and then does too.
# shellcheck source=tests/lib/tap.sh
. /repo/tests/lib/tap.sh

flip_beside_a_busy_scheduler() {
	local busy end=$((SECONDS + ${FLIP_SECONDS:-20})) key=/proc/sys/kernel/sched_schedstats
	/bb/taskset 2 /bb/sh -c '/bb/dd if=/dev/zero bs=1 | /bb/dd of=/dev/null bs=1' &>/dev/null &
	busy=$!
	/bb/taskset -p 1 $BASHPID
	while ((SECONDS < end)); do
		echo 1 >$key
		echo 0 >$key
	done
	pkill -P $busy
}

check "a static key flips under load" flip_beside_a_busy_scheduler
plan
