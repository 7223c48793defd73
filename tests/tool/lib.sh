# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # the suites use these variables
# What the suites of the rdma tool share. tests/tool/tool-helpers.sh tests the checks.

# shellcheck source=tests/lib/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/tap.sh"

declare -A IP=([rxe0]=192.0.2.1 [siw0]=198.51.100.1)
declare -A IP6=([rxe0]=2001:db8::1 [siw0]=2001:db8:1::1)
declare -A NETDEV=([rxe0]=dummy0 [siw0]=dummy1)
N='[0-9]+'
AS_USER=(setpriv --reuid 1000 --regid 1000 --clear-groups)
WORK=$(mktemp -d)
chmod 755 "$WORK"

await() {
	local deadline=$((SECONDS + 120))
	until "$@"; do
		[ $SECONDS -lt $deadline ] || { echo "gave up waiting for: $*" && return 1; }
		sleep 0.05
	done
}

# start STEP...: run a workload, under the command in WRAP. Sets CREATOR and PID.
start() {
	local pids
	pids=$("${WRAP[@]}" workload "$@") || return
	read -r CREATOR PID <<<"$pids"
	echo "$PID" >>"$WORK/pids"
}

is_gone() { [ ! -e "/proc/$1" ]; }

stop_all() {
	local pid pids
	[ -s "$WORK/pids" ] || return 0
	mapfile -t pids <"$WORK/pids"
	: >"$WORK/pids"
	kill -KILL "${pids[@]}" 2>/dev/null
	for pid in "${pids[@]}"; do await is_gone "$pid"; done
}

# alone TITLE COMMAND...: a check that starts its own workloads.
alone() {
	check "$@"
	stop_all
}

finish() {
	stop_all
	rm -rf "$WORK"
	plan
}

# run ARG...: sets OUT, its lines ROWS, ERR and STATUS, and logs them for a check that fails.
run() {
	STATUS=0
	# The stock kernel can keep a reader spinning for ever.
	(ulimit -t 60 && "${READER[@]}" "$RDMA" "$@" >"$WORK/out" 2>"$WORK/err") || STATUS=$?
	OUT=$(<"$WORK/out") ERR=$(<"$WORK/err")
	mapfile -t ROWS <"$WORK/out"
	printf '$ rdma %s\n%s\n%s\nstatus %s\n' "$*" "${OUT:0:3000}" "$ERR" $STATUS
}

# succeeds ARG...: run, with status 0 and nothing on stderr.
succeeds() {
	run "$@"
	[ $STATUS = 0 ] && [ ! -s "$WORK/err" ]
}

# warns REGEX ARG...: run, with status 0 and all of stderr matching.
warns() {
	run "${@:2}"
	[ $STATUS = 0 ] && [[ $ERR =~ ^($1)$ ]]
}

# has COUNT REGEX: that many rows match, from their first to their last word. That need not
# include the job, which ends most rows with -d.
has() {
	local row found=0
	for row in "${ROWS[@]}"; do
		[[ ! $row =~ ^($2)\ (job\ [^\ ]+\ )?$ ]] || found=$((found + 1))
	done
	[ $found = "$1" ] || { echo "$found rows, not $1, match: $2" && return 1; }
}

# lines COUNT: the output has that many lines, of whatever form.
lines() { [ ${#ROWS[@]} = "$1" ] || { echo "${#ROWS[@]} lines, not $1" && return 1; }; }

# rows COUNT REGEX ARG...: rdma succeeds in silence, with exactly these rows.
rows() { succeeds "${@:3}" && has "$1" "$2" && lines "$1"; }

none() { succeeds "$@" && lines 0; }

# refused REGEX ARG...: rdma fails and says this.
refused() {
	run "${@:2}"
	[ $STATUS = 1 ] && [[ $ERR =~ $1 ]]
}

# holds FILTER: stdin is one JSON value, for which the filter gives true and nothing else.
# jq 1.6's -e alone passes if there is no input, and heeds only the last result.
holds() { jq -se "length == 1 and [.[0] | ($1)] == [true]"; }

# json FILTER ARG...: rdma succeeds in silence, with JSON of which this holds.
json() { succeeds -j "${@:2}" && holds "$1" <<<"$OUT"; }

# field KEY: its value in the first row of OUT that has it.
field() { [[ " $OUT" =~ [[:space:]]$1\ ([^ ]+) ]] && echo "${BASH_REMATCH[1]}"; }

# trace CALLS ARG...: rdma succeeds under strace. calls REGEX then counts in the trace.
trace() {
	local READER=(strace -o "$WORK/trace" -e "trace=$1" -e verbose=none)
	rm -f "$WORK/trace"
	run "${@:2}"
	[ $STATUS = 0 ] && grep -qxF '+++ exited with 0 +++' "$WORK/trace"
}

calls() { grep -cE -- "$1" "$WORK/trace" || true; }

is_waiting() { [[ $(<"/proc/$1/syscall") = "${PPOLL:-271} "* ]]; }

# monitor ARG...: start rdma, and return once it is in ppoll(). Sets MONITOR.
monitor() {
	env --default-signal=INT "${READER[@]}" "$RDMA" "$@" >"$WORK/log" 2>"$WORK/log.err" &
	MONITOR=$!
	echo $MONITOR >>"$WORK/pids"
	await is_waiting $MONITOR
}

logged() { grep -qE -- "$1" "$WORK/log"; }

# ends [SIGNAL]: the monitor does, with status 0. Sets OUT, ROWS and ERR as run does.
ends() {
	[ $# = 0 ] || kill "-$1" "$MONITOR"
	wait "$MONITOR"
	OUT=$(<"$WORK/log") ERR=$(<"$WORK/log.err")
	mapfile -t ROWS <"$WORK/log"
	printf '%s\n%s\n' "${OUT:0:6000}" "$ERR"
}
