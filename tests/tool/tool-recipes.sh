#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian
# The commands of docs/recipes.md, as they stand there.
# shellcheck source=tests/tool/lib.sh
. /repo/tests/tool/lib.sh

SLURM=/sys/fs/cgroup/slurm

# recipe TITLE [WRAPPER...]: run it into OUT, in silence.
recipe() {
	# shellcheck disable=SC2016 # Markdown
	sed -n "/^## $1/,/^## /p" /repo/docs/recipes.md | sed -n '/^```sh/,/^```$/{/^```/!p}' >"$WORK/recipe"
	[ -s "$WORK/recipe" ]
	chmod a+r "$WORK/recipe"
	"${@:2}" timeout 600 bash -eo pipefail "$WORK/recipe" 2>"$WORK/err" | tee "$WORK/out"
	[ "${PIPESTATUS[0]}" = 0 ] || { cat "$WORK/err" && false; }
	OUT=$(<"$WORK/out")
	cat "$WORK/err"
	[ ! -s "$WORK/err" ]
}

says() { grep -qE -- "$1" <<<"$OUT"; }

in_job() {
	mkdir -p "$SLURM/$JOB"
	echo $BASHPID >"$SLURM/$JOB/cgroup.procs"
	"${AS_USER[@]}" "$@"
}

memory() {
	recipe 'Who has the memory'
	[ "$(awk 'NR == 2 || NR == 3 { print $1, $3, $(NF - 1) }' <<<"$OUT" | paste -sd,)" = \
		'slurm/1 1 6M,slurm/2 0 4K' ]
	says '^rxe0 +[0-9]+ +4M .* trainer/exited$'
}

peers() {
	recipe 'Who talks'
	[ "$(grep -c '^rxe0/1 *established .*192.0.2.1:7800 ' <<<"$OUT")" = 2 ]
	says '^rxe0/1 +rejected '
	says '^rxe0/1 +[0-9]+ +RC +ERR +192.0.2.9 +99 +rank/'
}

failures() {
	recipe 'Why has'
	says '^error +qp-failed +slurm/4 +rank/.* 192.0.2.9 has stopped'
	says '^error +connect-failed +slurm/2 '
	says '^error +create-refused +slurm/4 .* memlock limit'
	says '^status 2$'
}

progress() {
	sleep 3
	recipe 'Is it moving'
	says '^slurm/5 .* waits for receiver'
	says '^rxe0/1 .* receiver +workload/'
}

# Both of pdsh's hosts are this one.
cluster() {
	mkdir "$WORK/bin"
	# shellcheck disable=SC2016 # for the script
	printf '%s\n' '#!/bin/sh' 'shift 2' \
		'for n in 1 2; do unshare -u sh -c "hostname node$n; $*" | sed "s/^/node$n: /"; done' >"$WORK/bin/pdsh"
	chmod +x "$WORK/bin/pdsh"
	recipe 'A job that hangs' env "PATH=$WORK/bin:$PATH"
	says '^error +stuck +node1 +slurm/5 '
	says '^warning +leak +node2 +slurm/1 '
}

monitor_waits() { grep -qs "^$PPOLL " "/proc/$(pgrep -x rdma)/syscall"; }

log() {
	local WRAP=("${AS_USER[@]}")
	(
		trap 'kill "$(pgrep -x rdma)"' EXIT
		await monitor_waits
		start name late open rxe0 lose-peer 192.0.2.9 listen "${IP[rxe0]}" 7803 \
			establish "${IP[rxe0]}" 7803 knock "${IP[rxe0]}" 7804 1 memlock 4096
		kill "$PID"
		await is_gone "$PID"
	) &
	recipe 'Keep a log'
	[ "$(awk '/ late\// { print $3 }' <<<"$OUT" | sort | paste -sd' ')" = 'connect-failed create-refused qp-failed' ]
}

# as_agent CAPABILITIES COMMAND...: with no device file, and the cgroups mounted elsewhere.
as_agent() {
	unshare -m bash -ec 'mkdir -p /tmp/host; /bb/mount --move /sys/fs/cgroup /tmp/host
		/bb/mount -t tmpfs none /dev/infiniband; exec "$@"' sh \
		setpriv --reuid 65534 --regid 65534 --clear-groups --inh-caps "$1" --ambient-caps "$1" "${@:2}"
}

agent() {
	recipe 'A monitoring agent' as_agent +net_admin,+sys_ptrace,+dac_read_search
	says '^rdma_pinned_bytes\{rdma_job="slurm/1",device="rxe0"\} 41[0-9]{5}$'
	says '^rdma_findings\{rdma_job="slurm/1",kind="leak",severity="warning"\} 1$'
	says '^rdma_connections\{rdma_job="slurm/3",device="-",phase="idle"\} 1$'

	local READER=(as_agent '+sys_ptrace,+dac_read_search')
	rows 1 "pid $N comm loader .*" res show holders comm loader
	none res show cm_id port 7801
	READER=(as_agent +net_admin)
	refused 'whose cgroup is hidden' --no-holders res show ctx owner exited cgroup /slurm
}

drain() {
	kill -STOP "$STUCK"
	recipe 'Drain a node'
	says ' loader .* exited '
	says '^rxe0/1 +1 .* GSI '
	none res show ctx dev rxe0
	kill -0 "$SPARED"
}

WRAP=(in_job)
JOB=job_1/step_0 start name trainer open rxe0 buffer $((4 << 20)) orphan loader
JOB=job_1/step_1 start open siw0 buffer $((2 << 20))
SPARED=$PID
JOB=job_2 start open rxe0 objects listen "${IP[rxe0]}" 7800 establish "${IP[rxe0]}" 7800 \
	reject "${IP[rxe0]}" 7800
JOB=job_4 start name rank open rxe0 lose-peer 192.0.2.9 memlock 4096
JOB=job_5 start open rxe0 starve "${IP[rxe0]}"
STUCK=$PID
WRAP=(in_job unshare -Un)
JOB=job_3 start bind 0.0.0.0 7801

check "who has the memory" memory
check "who talks to this host" peers
check "why has this failed" failures
check "is it moving" progress
check "a job that hangs on many hosts" cluster
check "keep a log of failures" log
check "a monitoring agent in a pod" agent
check "drain a node" drain
finish
