#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian STOCK=1
# Packets a second, and top, on a kernel without the series.
# shellcheck source=tests/incidents/lib.sh
. /repo/tests/incidents/lib.sh

is_sending() { "$RDMA" res show qp pid "$CLIENT" tx-pps 1- 2>/dev/null | grep -q .; }

packets_come_from_the_psns() {
	perftest rxe0 rxe0 ib_write_bw -s 2048 -t 4 -D 900
	await is_sending
	warns 'Warning: This kernel does not report the progress.*' -s res show qp pid "$CLIENT"
	has 1 ".* comm ib_write_bw tx-pps $N rx-pps 0"
	succeeds res top by pid count 1 pid "$CLIENT"
	[[ ${ROWS[2]} =~ ib_write_bw/$CLIENT\ +1\ +-\ +-\ +-\ +$N\ +0\ +- ]]
	refused 'kernel does not report waiting' res show qp pid "$CLIENT" waiting ack
}

incident "packets a second come from the PSNs" packets_come_from_the_psns
finish
