#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Programs that succeed give no finding, while they run and as they end.
# lab: FLAVOR=debian BOOT=healthy
# needs: tests/incidents/build
# shellcheck source=tests/incidents/lib.sh
. /repo/tests/incidents/lib.sh

both_succeed() {
	{ wait "$CLIENT" && wait "$SERVER"; } || { cat "$WORK/said" && false; }
	quiet
}

# pair TEST PORT CLIENT-ARGS COMMAND...: a server, and the same command as its client
pair() {
	watch
	spawn "${@:4}" ${SERVER_ARGS:+"$SERVER_ARGS"}
	SERVER=$PID
	await "$1" "$2"
	none res check
	spawn "${@:4}" "$3"
	CLIENT=$PID
	both_succeed
}

benchmark() {
	watch
	perftest "$1" "$1" "${@:2}" -s 512 -n 20
	both_succeed
}

running() {
	watch
	busy "$1" "$1"
	none res check
	kill "$SERVER" "$CLIENT"
	wait "$SERVER" "$CLIENT" || true
	quiet
}

mpi_job() {
	watch
	mpi 4
	wait "$PID" || { cat "$WORK/said" && false; }
	quiet
}

alone_succeeds() {
	watch
	(in_job "$@") >"$WORK/said"
	quiet
}

daemon() {
	watch
	start open rxe0 objects orphan daemon setsid
	none res check
	rows 1 ".* owner exited .* heir $PID" -d res show ctx
	json '.[0].leaked == 0' res show usage by job job slurm
	sleep 5
	quiet

	monitor res monitor event leak
	start name daemon open rxe0 orphan daemon setsid
	start name trainer open rxe0 orphan loader
	await logged trainer
	ends INT
	lines 1
}

lazy_poller() {
	watch
	start open rxe0 poll-lazily "${IP[rxe0]}"
	await count_is 2 res show cq pid "$PID" pending 7
	none res check
	sleep 5
	quiet
}

rping_pair() { SERVER_ARGS=-s pair cm_listens 7174 -c rping -C 3 -a "$1" -p 7174; }

for dev in rxe0 siw0; do
	incident "$dev: rping" rping_pair "${IP[$dev]}"
	for program in ib_write_bw ib_read_lat ib_send_bw; do
		incident "$dev: $program" benchmark $dev $program
	done
	incident "$dev: perftest while it runs, and when it is cancelled" running $dev
done
for program in ibv_{rc,ud,srq}_pingpong; do
	incident "$program" pair tcp_listens 18515 127.0.0.1 "$program" -d rxe0 -g "$(gid_of rxe0)" -s 512 -n 20
done
incident "fi_pingpong" pair tcp_listens 47592 "${IP[rxe0]}" fi_pingpong -p verbs -e msg -d rxe0 -I 5 -S 64
incident "fi_info" alone_succeeds fi_info -p verbs
incident "ucx_info" alone_succeeds ucx_info -d
incident "Open MPI over UCX" mpi_job
incident "a daemon that has detached" daemon
incident "a program whose CQs are full between its polls" lazy_poller
finish
