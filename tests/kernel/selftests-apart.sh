#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian
# The selftests keep away from a machine's own network.
# shellcheck source=tests/lib/tap.sh
. /repo/tests/lib/tap.sh

# status_beside ROUTE STATUS: a selftest exits with that. 4 is a skip.
status_beside() {
	local status=0
	ip route add "$1" dev dummy0
	"$SELFTESTS/restrack_numbers_test" || status=$?
	ip route del "$1" dev dummy0
	[ $status = "$2" ]
}

check "they skip beside a route inside their range" status_beside 198.19.7.0/24 4
check "and beside one that covers it" status_beside 198.0.0.0/8 4
check "they run beside a route next to it" status_beside 198.20.0.0/16 0
check "and beside a default route" status_beside default 0
plan
