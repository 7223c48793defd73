#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian
# The patched rdma: holders and jobs that are hard to see, and what it says of those it cannot.
# shellcheck source=tests/tool/lib.sh
. /repo/tests/tool/lib.sh

CGROUPS=/sys/fs/cgroup
V1=/sys/fs/cgroup/v1
AS_NOBODY=(setpriv --reuid 65534 --regid 65534 --clear-groups)

# in_job COMMAND...: in the cgroup whose directory is JOB.
in_job() {
	mkdir -p "$JOB"
	echo $BASHPID >"$JOB/cgroup.procs"
	"$@"
}

# after SETUP COMMAND...: in a mount namespace, after that shell code.
after() { unshare -m bash -ec "$1"'; exec "$@"' sh "${@:2}"; }

holders_takes_a_link() {
	start open rxe0
	rows 1 "pid $PID .* dev rxe0 ctxn $N" res show holders dev rxe0/1
	none res show holders link siw0/1
	refused 'Wrong device name - nosuch' res show holders dev nosuch
}

withheld_is_not_none() {
	local READER=("${AS_NOBODY[@]}") WRAP=("${AS_USER[@]}")
	start open rxe0 objects orphan loader
	refused '^Error: Left out 1 row that may match, whose uid is hidden' res show ctx uid 1000
	refused 'whose rkey is hidden' res show mr rkey 1
	refused 'whose comm is hidden' res show pd comm workload
	refused '^Error: No permission to inspect' res show holders
	run -j res show ctx
	holds '.[0] | .holders == [] and ."holders-unseen" == ["permission"]' <<<"$OUT"

	start open rxe0
	warns 'Warning: Left out 1 row that may match, whose uid is hidden.*' res show ctx uid user
	has 1 "dev rxe0 ctxn $N pid $PID comm workload"
}

# /proc denies access to a task that goes during the call. That is too rare to wait for,
# so strace gives the errors: first of a task that stays, then of one that has gone.
exit_is_no_denial() {
	start open rxe0
	local READER=(strace -o /dev/null -P "/proc/$PID/fd" -P "$PID"
		-e inject=readlinkat:error=EACCES)
	refused '^Error: No permission to inspect' res show holders
	READER+=(-e inject=/^faccessat:error=ENOENT)
	none res show holders
}

# The holder exits while strace holds up the open of its cgroup.
exit_hides_no_job() {
	start open rxe0
	local READER=(strace -o "$WORK/held" -P "/proc/$PID/cgroup" -e inject=openat:delay_enter=5s)
	(await grep -qs openat "$WORK/held" && kill "$PID") &
	none res show holders job slurm
	wait $!
}

monitor_warns_once() {
	start open rxe0 orphan loader
	local READER=("${AS_NOBODY[@]}" timeout --preserve-status 7)
	run res monitor problems
	[ "$(grep -c 'No permission to inspect' <<<"$ERR")" = 1 ]

	READER=("${AS_NOBODY[@]}")
	run -b - <<<$'res show ctx\nres show ctx'
	[ "$(grep -c 'No permission to inspect' <<<"$ERR")" = 2 ]
}

help_needs_no_kernel() {
	local words READER=(strace -o /dev/null -e inject=socket:error=EPROTONOSUPPORT)
	for words in '' res 'res '{check,monitor,'monitor problems','show qp'}; do
		# shellcheck disable=SC2086 # several words
		succeeds $words help
		[[ $OUT = *Usage:* ]]
	done
}

few_files() { ulimit -n 5 && "$@"; }

leak_says_why_no_holder_shows() {
	local READER reason
	start open rxe0 orphan loader
	json '.[0] | (.holders | length) == 1 and (has("holders-unseen") | not)' res show ctx

	for reason in error hidepid pid-namespace; do
		case $reason in
		error) READER=(few_files) ;;
		hidepid) READER=(after '/bb/mount -t proc -o hidepid=2 proc /proc' "${AS_NOBODY[@]}") ;;
		pid-namespace) READER=(unshare -pf --mount-proc) ;;
		esac
		warns 'Warning: .*/proc.*' -d res show ctx
		has 1 ".* owner exited .*holders - .* holders-unseen $reason ah .*"
		refused /proc res show holders
	done
}

unseen_daemon_is_no_leak() {
	start open rxe0 orphan daemon setsid
	local READER=(setpriv --bounding-set '-dac_read_search,-dac_override,-sys_ptrace')
	refused 'whose leak cannot be told' res show ctx leak true
	refused 'hide their state' res check kind leak
}

no_holders_reads_no_fdinfo() {
	start open rxe0 orphan loader
	trace openat --no-holders res show ctx
	has 1 "dev rxe0 ctxn $N owner exited creator-pid $CREATOR creator-comm workload"
	[ "$(calls 'fdinfo|"/proc",')" = 0 ]
	refused 'which --no-holders leaves out' --no-holders res show ctx holders 1
}

finds_an_idle_channel() {
	start channel
	rows 1 "pid $PID comm workload fd $N via cm-channel" res show holders
}

finds_the_files_of_a_thread() {
	start open rxe0 orphan twice copy-to-thread
	rows 1 "pid $PID comm twice fd 3 dev rxe0 ctxn $N" res show holders
	start open siw0 orphan once copy-to-thread close-all
	rows 1 ".* holders $PID\(once\):fd3" res show ctx dev siw0
}

finds_a_file_in_a_socket() {
	start open rxe0 queue-uverbs orphan sender
	rows 1 ".* holders - possible-holders $PID\(sender\):fd$N" res show ctx
	rows 1 "pid $PID comm sender fd $N via socket possible true" res show holders dev rxe0
	refused 'whose ctxn cannot be told' res show holders ctxn 0-
}

child_of() { pgrep -P "$1"; }
has_no_memory() { [ -z "$(<"/proc/$1/maps")" ]; }

# The first process of a pid namespace cannot finish its exit while another there is not reaped.
finds_a_process_stuck_in_its_exit() {
	local init
	unshare -pf /bb/sleep 999 >/dev/null 2>&1 &
	init=$(await child_of $!)
	nsenter -t "$init" -p /bb/sleep 999 >/dev/null 2>&1 &
	PARENT=$!
	trap 'kill -CONT $PARENT; wait' EXIT
	await child_of $PARENT
	kill -STOP $PARENT
	kill -KILL "$init"
	await has_no_memory "$init"
	rows 1 "pid $init comm .* via exiting possible true" res show holders dev rxe0
}

# The lab's kernels have no ib_umad, so this is another character device under its name.
finds_a_umad_file() {
	local fd
	/bb/mknod /dev/infiniband/umad0 c 1 3
	trap 'rm /dev/infiniband/umad0' EXIT
	exec {fd}</dev/infiniband/umad0
	succeeds res show holders via umad pid $BASHPID
	has 1 "pid $BASHPID .* fd $fd via umad possible true"
}

holders_have_a_job_and_an_owner() {
	local JOB=$CGROUPS/holders WRAP=(in_job "${AS_USER[@]}") live
	start name live open rxe0
	live=$PID
	start open siw0 listen 0.0.0.0 7700 orphan loader
	rows 1 "pid $live comm live fd 3 dev rxe0 ctxn $N uid 1000 cgroup /holders owner user state sleeping" \
		-d res show holders not owner exited
	succeeds -d res show holders owner exited cgroup /holders uid user
	has 1 "pid $PID .* dev siw0 ctxn $N .* owner exited state sleeping"
	has 1 "pid $PID .* cm-idn $N .* owner exited state sleeping"
}

live_owner_is_followed() {
	local READER JOB=$CGROUPS/before WRAP=(in_job)
	start open rxe0 objects setuid 1000
	mkdir -p $CGROUPS/after
	echo "$PID" >$CGROUPS/after/cgroup.procs
	for READER in env as_nobody; do
		json ".[0] | .uid == 1000 and .cgroup == \"/after\" and .\"cgroup-id\" == $(stat -c %i $CGROUPS/after)" \
			res show ctx
		rows 1 "dev rxe0 mrn .* pid $PID .*" res show mr cgroup /after uid user
	done
}

as_nobody() { "${AS_NOBODY[@]}" "$@"; }

# leak_in CGROUP: its holder is moved out, so that only the kernel's record leads there.
leak_in() {
	local JOB=$CGROUPS$1 WRAP=(in_job)
	start open rxe0 objects orphan loader
	echo "$PID" >$CGROUPS/cgroup.procs
}

leak_has_cgroup() { rows 1 "dev rxe0 mrn .* cgroup $1 .*" -d res show mr owner exited; }

paths_hold_wherever_one_looks_from() {
	local READER JOB
	leak_in /pods/a/job
	leak_has_cgroup /pods/a/job
	READER=(after "/bb/mount --bind $CGROUPS/pods $CGROUPS")
	leak_has_cgroup /pods/a/job

	# The host's mount, from a cgroup namespace
	READER=(in_job unshare -C)
	JOB=$CGROUPS/pods/a leak_has_cgroup /job
	JOB=$CGROUPS/pods/b leak_has_cgroup /../a/job
	JOB=$CGROUPS/pods/b none res show mr cgroup / owner exited
}

removed_cgroup_is_not_none() {
	local id
	leak_in /ended
	id=$(stat -c %i $CGROUPS/ended)
	await rmdir $CGROUPS/ended
	rows 1 ".* uid 0 cgroup /ended age .*" -d res show ctx cgroup /ended
	none res show ctx cgroup /another

	# The kernel keeps the path from a reader in another cgroup namespace.
	local JOB=$CGROUPS/reader READER=(in_job unshare -C)
	rows 1 ".* uid 0 cgroup-id $id age .*" -d res show ctx
	rows 1 "cgroup - cgroup-id $id ctx 1 leaked 1 .*" res show usage
	refused 'whose cgroup has been removed' res show ctx cgroup /ended
}

# A v1 hierarchy has ids of its own. It stays, so this runs last.
v1_is_told_from_v2() {
	local WRAP=(in_job) JOB=$CGROUPS/twin mount='/bb/mount -t cgroup -o none,name=jobs jobs'
	local READER=() id
	leak_in /
	leak_has_cgroup /

	# From here on, what the kernel recorded as the root may have been a job in v1.
	mkdir $V1
	$mount $V1
	trap '/bb/umount /sys/fs/cgroup/v1' EXIT
	rows 1 ".* uid 0 cgroup-id 1 age .*" -d res show ctx

	# Both hierarchies have the path, and the reader has mounted only v1.
	start open siw0 objects
	mkdir $V1/twin
	id=$(stat -c %i $JOB)
	[ "$(stat -c %i $V1/twin)" != "$id" ]
	READER=(after "/bb/umount -l $CGROUPS; $mount $CGROUPS")
	json ".[0] | .cgroup == \"/twin\" and .\"cgroup-id\" == $id" -d res show ctx dev siw0
	refused 'whose cgroup-id is hidden' res show pd dev siw0 cgroup-id "$id"

	READER=()
	JOB=$V1/1 start open siw0
	rows 1 "dev siw0 ctxn $N pid $PID .* cgroup /1 age .*" -d res show ctx pid "$PID"
}

alone "holders takes a link, and refuses a device that is not there" holders_takes_a_link
alone "a filter on a withheld field does not say none" withheld_is_not_none
alone "a process that exits during the scan is not one that may not be seen" exit_is_no_denial
alone "nor is its job hidden" exit_hides_no_job
alone "each command says once that it may not inspect a process" monitor_warns_once
alone "help needs no RDMA in the kernel" help_needs_no_kernel
alone "a leak says why no holder shows" leak_says_why_no_holder_shows
alone "--no-holders reads no fdinfo" no_holders_reads_no_fdinfo
alone "an event channel with no id is a holder" finds_an_idle_channel
alone "so is a file that only a thread has" finds_the_files_of_a_thread
alone "a file in a socket has a possible holder" finds_a_file_in_a_socket
check "so has whatever a process is still closing in its exit" finds_a_process_stuck_in_its_exit
check "a umad file is a holder" finds_a_umad_file
alone "a daemon that cannot be inspected is not called a leak" unseen_daemon_is_no_leak
alone "holders have a uid, a cgroup and an owner" holders_have_a_job_and_an_owner
alone "a live owner's uid and cgroup are today's, for any reader" live_owner_is_followed
alone "a cgroup's path holds under a subtree mount and in a namespace" paths_hold_wherever_one_looks_from
alone "a cgroup that is gone does not read as none" removed_cgroup_is_not_none
alone "a v1 group is not taken for a v2 one, and names a job that v2 does not" v1_is_told_from_v2
finish
