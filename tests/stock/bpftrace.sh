#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian STOCK=1 BOOT=bpftrace
# full: 6.12
# needs: tests/stock/bpftrace-needs
# The bpftrace programs of docs/stock.md, as they stand there: what they give, and what they miss.
# shellcheck source=tests/incidents/lib.sh
. /repo/tests/incidents/lib.sh

# trace N: run the Nth program, with its output in $WORK/log.
trace() {
	awk -v n="$1" '/^```/ { on = /bpftrace/ && ++seen == n; next } on' /repo/docs/stock.md >"$WORK/program"
	printf '%s\n' 'i:ms:100 { if (!@up++) { printf("ready\n"); } }' >>"$WORK/program"
	bpftrace -B line "$WORK/program" >"$WORK/log" 2>&1 &
	echo $! >>"$WORK/pids"
	await logged '^ready'
}

refused_modifies() {
	trace 1
	start open rxe0 bad-port
	start name rank open rxeA try-peer "$NOBODY"
	await logged "^rank/$PID rxeA lqpn $N errno 110 state 2 dst-addr ::ffff:$NOBODY sgid-index $N$"
	cat "$WORK/log"
	[ "$(grep -c errno "$WORK/log")" = 1 ]
}

peers() {
	start name early open rxe0 try-peer "${IP[rxe0]}"
	trace 2
	start name iwarp listen "${IP[siw0]}" 7900 establish "${IP[siw0]}" 7900
	start name rank open rxe0 try-peer "${IP[rxe0]}"
	await logged "^rank/$PID rxe0 lqpn $N dst-addr ::ffff:${IP[rxe0]} rqpn 99$"
	cat "$WORK/log"
	[ "$(grep -c dst-addr "$WORK/log")" = 1 ]
}

NOBODY=203.0.113.77
lay_wire
incident "a modify that the core refuses is shown, and one that uverbs refuses is not" refused_modifies
incident "a new QP's peer is shown, but not an old one's, nor one on siw" peers
finish
