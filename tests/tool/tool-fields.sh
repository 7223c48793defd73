#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The patched rdma under ASan and UBSan, on the rows of tests/tool/rows: its fields, selecting,
# sorting, totals, columns, batch files, help and completion.
set -eu
# shellcheck source=tests/tool/lib.sh
. tests/tool/lib.sh

trap 'rm -rf "$WORK"' EXIT
built=$(tests/tool/build)
RDMA=$built/rdma MANUAL=$built/man/man8/rdma-resource-tables.8
TABLES=(ctx pd cq mr srq qp cm_id holders usage)
export LC_ALL=C.UTF-8 {ASAN,UBSAN}_OPTIONS=exitcode=99
fake_rows() { export FAKE_ROWS=$1; }
fake_rows "$PWD/tests/tool/rows"
# Leaks that no process shows are no news here.
QUIET=--no-holders

# With what no other check wants: leaks of a cgroup that is gone, and holders that are out of sight.
walks() {
	cat tests/tool/rows - >"$WORK/rows" <<-END
		ctx 0 2 ctxn=8 owner=3 uid=5 cgroup-id=99 age=60000 summary=pd:1,cq:1,qp:1,mr:1,srq:1 mrlen=1 diag mr-pinned=0
		ctx 0 1 ctxn=12 owner=3 uid=5 cgroup-id=18 summary=unlisted:9,unlisted-qp:1,unlisted-cq:1,unlisted-srq:1,unlisted-mr:1,unlisted-pd:1 diag heir-pid=100
		pd 0 1 pdn=8 ctxn=8 owner=3 usecnt=9 local-dma-lkey=8
		cq 0 1 cqn=8 ctxn=8 owner=3 usecnt=9 cqe=1
		mr 0 1 mrn=8 ctxn=8 owner=3 mrlen=1 rkey=8 lkey=8 diag
		srq 0 1 srqn=8 ctxn=8 owner=3 type=0 qp=
		qp 0 1 lqpn=80 ctxn=8 owner=3 type=2 state=0 sq-psn=0 diag
	END
	STOPPED=300 UNSEEN=1 FAKE_ROWS=$WORK/rows /usr/bin/python3 -B tests/tool/fields.py "$RDMA" "$MANUAL" "$1"
}

# gives IDS TABLE WORD...: the numbers of the rows, in this order.
gives() {
	succeeds $QUIET res show "${@:2}"
	[ "$(awk '{ print $4 }' "$WORK/out" | paste -sd' ')" = "$1" ]
}

ranges_are_open_and_take_units() {
	gives '2 3' mr mrlen 4M-
	gives '1 2 4 5' mr mrlen -4M
	gives '1 4 5' mr mrlen -4194303
	gives '1 3' mr mrlen 4kib,1.5G
	gives '2 1' ctx age 30s-
	gives '2' ctx age 1.5h-1d
	gives '1' ctx age 3
	gives '3' ctx age -500ms
	gives '5' cm_id status -111 not truncated true
	gives '6' cm_id status 1- not truncated true
	json 'length == 4' $QUIET res show mr mrlen -4M -p
}

filters_combine() {
	gives '19 18 50' qp not state RTS not truncated true
	gives '18' qp dev mock0 not link mock0/2,mock0/- type rc
	gives '4 5' cm_id addr 192.0.2.9 not truncated true
	gives '4 5' cm_id port 7174 not truncated true
	gives '1 3' ctx link mock1/2
	gives '3' mr uid nobody
	gives '20 21' qp type driver
	gives '3' cq comm a_module_with_a_long_name
	gives '3' cq comm '[a_module_with_a_long_name]'
	rows 1 '.* lqpn 18-19,30 .*' res show srq dev mock0 lqpn 18,19,26-30
}

cgroup_takes_its_subtree() {
	gives '1 2 3' mr cgroup /slurm/job_17
	gives '1 2 3' mr cgroup /sys/fs/cgroup/slurm//job_17/
	gives '3 5' mr cgroup /slurm not cgroup /slurm/job_17/step_0
	gives '1 2 3 5' mr cgroup /
	gives '' mr cgroup /slurm/job_1
}

wildcards_are_found() {
	gives '2 7' cm_id link mock0/1 role listen
	gives '2 3 1' cm_id cm-idn 1-3
	gives '8 9 10' cm_id link -
	gives '1' cm_id backlog 7 not truncated true
}

refuses_bad_words() {
	local pair words
	for pair in 'mr mrlen 4X|sizes in K M G' 'mr mrlen 20000P|sizes in' 'mr mrlen 1.2.3K|sizes in' \
		'mr mrlen -|sizes in' 'ctx age 5y|times in' 'ctx age 2m-1m|times in' \
		'ctx uid no-such-user|no such user' 'ctx cgroup slurm|starting with /' \
		'qp link mock0/1x|Wrong device name' 'qp dev mock0,nosuch|Wrong device name - nosuch' \
		'ctx link mock0/3|Wrong device name' 'ctx dev -|Wrong device name' 'qp addr 192.0.2.1:7|no port' \
		'pd not|No filter data' 'pd not pid|No filter data' 'pd not pid 1 not pid 2|given twice' \
		'pd sort colour|Unsupported' 'pd sort pid sort pdn|given twice' 'pd limit 0|from 1 to' \
		'pd not limit 1|Unsupported' 'usage by comm|one list of host' 'usage by pid depth 1|only with' \
		'usage by uid sort pid|Cannot sort by pid' 'usage depth|No filter data'; do
		read -ra words <<<"${pair%|*}"
		refused "${pair#*|}" res show "${words[@]}"
		lines 0
	done
}

sorts_and_limits() {
	gives '3 2' mr sort mrlen limit 2
	gives '1 2' mr limit 2
	gives '19 18' qp limit 2
	json 'map(.mrn) == [3]' $QUIET res show mr limit 1 sort mrlen
}

adds_up() {
	succeeds res show usage by cgroup depth 2 sort mr-bytes
	diff - <(sed 's/ $//' "$WORK/out") <<-END
		cgroup /slurm/job_17 ctx 2 leaked 1 pd 3 cq 3 qp 4 mr 3 srq 1 dmah 1 comp_cntr 2 cm_id 4 mr-bytes 1614811136 mr-pinned 4202496
		cgroup /slurm/job_18 ctx 1 leaked 1 pd 1 cq 1 qp 1 mr 1 srq 1 cm_id 1 mr-bytes 512 mr-pinned 4096
		cgroup /system.slice/vllm.service ctx 1 leaked 0 pd 0 cq 0 qp 0 mr 0 srq 0 cm_id 3 mr-bytes 0 mr-pinned 0
	END
	rows 1 'cgroup / ctx 4 leaked 2 .* cm_id 8 .*' res show usage depth 0
	rows 1 'pid - creator-pid 4000001 creator-comm trainer ctx 1 leaked 1 .* cm_id 1 .*' \
		res show usage by pid mr-bytes 1G-
	json 'map([.uid, .ctx, .cm_id]) == [[1234, 1, 1], [65534, 1, 1]]' res show usage by uid owner exited
	json 'map([.dev, .ctx, .cm_id]) == [["mock0", 2, 4], ["mock1", 2, 1], [null, 0, 3]]' res show usage by dev
	json 'map([.dev, .ctx]) == [["mock0", 1]]' res show usage by dev age 1h-
}

prints_columns() {
	succeeds --brief res show cm_id dst-addr 0.0.0.0/0 not truncated true
	diff - "$WORK/out" <<-END
		LINK     PHASE        AGE  LOCAL            PEER                  QP/LAST-STATE  OWNER                REASON
		mock0/1  established  3m   192.0.2.1:51110  192.0.2.9:7174        18/ERR         server/100
		mock1/2  rejected     7s   192.0.2.9:7174   198.51.100.200:34625  -              [nvme_rdma]nvme0/q1  no-listener
	END
	succeeds --brief res show ctx dev mock0
	diff - "$WORK/out" <<-END
		DEV    CTXN  OWNER           UID    AGE  CQ  QP  MR  MR-BYTES  PINNED  CGROUP                REFUSED
		mock0  1     server/100      1000   3s   2   3   2   ~4M       ~4M     /slurm/job_17/step_0  mr:memlock
		mock0  2     trainer/exited  65534  2h   1   1   1   1.5G      0       /slurm/job_17/step_1  driver:memlock
	END
	none --brief res show pd pid 1
	json 'length == 5' --brief $QUIET res show pd
}

columns_fit() {
	local table
	cat >"$WORK/rows" <<-END
		ctx 0 1 ctxn=100000 owner=1 pid=400 age=1 summary=pd:1,cq:99999,qp:999999,mr:999999,srq:0 mrlen=1 diag mr-pinned=1
		qp 0 1 lqpn=16777215 port-index=1 rqpn=16777215 type=8 state=0 pdn=100000 ctxn=100000 owner=1 pid=400 diag qp-cause=5 dst-addr=198.151.100.201,0
		cm_id 0 1 cm-idn=1 port-index=1 ps=0x106 state=5 diag cm-phase=7 cm-reason=4 qp-last-state=3 lqpn=16777215 age=8640000000 owner=3 creator-comm=,,,,,,,,,,,,,,, src-addr=198.151.100.200,65535 dst-addr=198.151.100.201,65535
	END
	fake_rows "$WORK/rows"
	for table in ctx qp cm_id usage; do
		succeeds --brief res show $table
		[[ $OUT = *...* && $(wc -L <"$WORK/out") = 120 ]]
	done
}

withheld_is_told() {
	local filter
	printf 'ctx 0 1 ctxn=%s owner=1 pid=%s summary= mrlen=0 diag mr-pinned=0\n' 1 100 2 666 >"$WORK/rows"
	fake_rows "$WORK/rows"
	refused '^Error: Left out 1 row that may match, whose uid is hidden' res show ctx uid 5
	refused '^Error: Left out 1 row' res show ctx not comm server
	refused '^Error: Left out 1 row' res show usage cgroup /other
	none res show ctx uid 5 pid 100
	warns 'Warning: Left out 1 row .*' res show ctx uid 1000
	lines 1
	warns 'Warning: Sorted 1 row last, whose uid is not known.' res show ctx sort uid
	json 'map(.uid) == [1000, null]' res show usage by uid

	echo 'ctx 0 1 ctxn=1 owner=3' >"$WORK/rows"
	for filter in 'uid 5' 'cgroup /' 'comm x' 'creator-pid 1'; do
		refused "whose ${filter% *} is hidden" res show ctx "${filter% *}" "${filter#* }"
	done
}

peers_are_found_or_told() {
	local hidden='Left out 1 row that may match, whose dst-addr is hidden.*'
	warns "Warning: $hidden" $QUIET res show qp dst-addr 192.0.2.0/24 not truncated true
	has 1 'link mock0/2 lqpn 17 .*'
	refused "$hidden" res show qp dst-addr 203.0.113.0/24 not truncated true
	gives '18' qp dev mock0 addr 2001:db8::9
	gives '3' mr access on-demand,mw-bind not truncated true
	rows 1 '.* access local-write,remote-read kind pinned iova 0x7f0000001000' -d res show mr mrn 1

	# As an adapter has it that ran out of retries, and as an older kernel has any
	echo 'qp 0 1 lqpn=1 owner=2 kern-name=m type=2 state=6 diag qp-last-state=3 age=9' >"$WORK/rows"
	fake_rows "$WORK/rows"
	refused 'whose cause cannot be told' res show qp cause retry-exceeded
	json '.[0] | ."last-state" == "RTS" and (has("age") | not)' res show qp
	echo 'qp 0 1 lqpn=1 owner=2 kern-name=m type=2 state=6' >"$WORK/rows"
	refused 'does not report dst-addr' res show qp dst-addr 192.0.2.0/24
}

older_kernel_has_totals_but_no_pinned_bytes() {
	echo 'ctx 0 1 ctxn=1 owner=1 pid=100 summary=pd:2 mrlen=7' >"$WORK/rows"
	fake_rows "$WORK/rows"
	rows 1 'dev mock0 ctx 1 leaked 0 pd 2 .* mr-bytes 7' res show usage by dev
	refused 'does not report mr-pinned' res show usage mr-pinned 1-
}

implicit_mr_has_no_bytes() {
	printf '%s\n' 'ctx 0 1 ctxn=1 pid=100' 'mr 0 1 mrn=1 pid=100 mrlen=7' \
		'mr 0 1 mrn=2 pid=100 mrlen=18446744073709551615' >"$WORK/rows"
	fake_rows "$WORK/rows"
	run res show usage by dev
	has 1 'dev mock0 .* mr 2 .* mr-bytes 7'
}

each_port_has_a_qp1() {
	printf 'qp 0 1 lqpn=1 port-index=%s owner=2 kern-name=ib_core type=1 state=3\n' 1 2 >"$WORK/rows"
	fake_rows "$WORK/rows"
	rows 2 'link mock0/. lqpn 1 .*' res show qp lqpn 1
}

refusals_name_their_type() {
	printf 'ctx 0 1 ctxn=%s owner=1 pid=100 diag failures=1 failed-type=%s\n' 1 0 2 18 3 19 >"$WORK/rows"
	fake_rows "$WORK/rows"
	json 'map(."failed-type") == ["ctx", "dmabuf", "comp_cntr"]' res show ctx
}

no_query_promises_no_more_than_it_can() {
	refused 'try last-state' --no-query res show qp state ERR
	refused 'Only the driver' --no-query res show qp sort sq-psn
	refused 'Only the driver' --no-query -r res show cq
	rows 1 '.* lqpn 18 .* last-state ERR .*' --no-query res show qp last-state err pid 100 type rc
	succeeds --brief --no-query res show qp
	[[ ${ROWS[0]} = *' LAST-STATE '* ]]
	succeeds --brief res show qp
	[[ ${ROWS[0]} = *' STATE '* ]]
	FAKE_ALWAYS_QUERIES=1 refused 'This kernel cannot' --no-query res show qp
	lines 0
}

# peak COPIES ARG...: the most memory that it takes, in KiB, for that many of each row.
peak() {
	sed -nE "s/^((mr|qp|cm_id) 0) 1 (.*pid=100.*)/\1 $1 \3/p" tests/tool/rows | sort -uk1,1 >"$WORK/rows"
	ASAN_OPTIONS=quarantine_size_mb=0 /usr/bin/python3 -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' env FAKE_ROWS="$WORK/rows" "$RDMA" "${@:2}"
}

# growth ARG...: for 60,000 more rows, which take over 6 MiB to keep.
growth() { echo $(($(peak 75000 "$@") - $(peak 15000 "$@"))) | tee /dev/stderr; }

memory_stays_flat() {
	[ "$(growth res show mr sort mrn)" -gt 6000 ]
	[ "$(growth res show mr sort mrn limit 10)" -lt 2000 ]
	[ "$(growth res show qp)" -lt 2000 ]
	[ "$(growth --brief res show cm_id)" -lt 2000 ]
}

reads_batch_files_of_any_editor() {
	printf '\xef\xbb\xbfres show mr \\\r\n mrn 1 # one\r\n\r\nres show pd pdn 1' >"$WORK/batch"
	rows 2 'dev mock0 (mrn|pdn) 1 .*' -b "$WORK/batch"
	rows 2 'dev mock0 .*' --b "$WORK/batch"
	printf '# two\rres show mr \\\r mrn 1\rres show pd pdn 1\r' >"$WORK/batch"
	rows 2 'dev mock0 (mrn|pdn) 1 .*' -b "$WORK/batch"
	iconv -t UTF-16 <<<'res show pd' >"$WORK/batch"
	refused UTF-16 -b "$WORK/batch"
}

manual_follows_the_help() {
	"$built/gen-man.sh" "$RDMA" "$MANUAL" | diff -u "$MANUAL" -
}

examples_run() {
	local table example count=0
	for table in "${TABLES[@]}"; do
		while read -ra example; do
			run "${example[@]:1}"
			[ $STATUS = 0 ]
			count=$((count + 1))
		done < <("$RDMA" res show "$table" help | sed '1,/^Examples:/d; s/rxe0/mock0/')
	done
	[ $count -gt ${#TABLES[@]} ]
}

manual_is_installed() {
	make -sC "$built/man/man8" -o all install DESTDIR="$WORK/root" MANDIR=/man INSTALLDIR='install -d' \
		INSTALLMAN=install TARGETS=
	cmp "$MANUAL" "$WORK/root/man/man8/${MANUAL##*/}"
	[ -z "$(groff -man -ww -z "$MANUAL" 2>&1)" ]
}

# 0x3f3d is failed-field, which comes after failed-state and before failed-call.
newer_field_is_not_taken_for_absent() {
	none $QUIET res show qp lqpn 17 failed-cause no-route
	none $QUIET res show ctx ctxn 1 dev mock0 failed-cause cgroup
	export FAKE_LAST_ATTR=
	refused 'does not report failed-cause' $QUIET res show qp lqpn 17 failed-cause no-route
	refused 'does not report closed-by' $QUIET res show cm_id cm-idn 4 closed-by peer
	none $QUIET res show ctx ctxn 1 dev mock0 failed-cause cgroup
	export FAKE_LAST_ATTR=0x3f3d
	none $QUIET res show qp lqpn 17 failed-cause no-route
	refused 'does not report failures' $QUIET res show cm_id cm-idn 4 failures 1-
}

reject_codes_are_words() {
	cat tests/tool/rows - >"$WORK/rows" <<-END
		cm_id 1 1 cm-idn=11 ps=0x106 state=5 port-index=2 owner=2 kern-name=ib_srp diag cm-reject-data=0xc200000000010006
		cm_id 1 1 cm-idn=12 ps=0x106 state=5 port-index=2 owner=2 kern-name=rds_rdma diag cm-reject-data=0xc200000000010006
	END
	fake_rows "$WORK/rows"
	gives 5 cm_id reject-code nvme-invalid-queue-id not truncated true
	gives 11 cm_id reject-code srp-channel-limit not truncated true
}

# completes LINE WORDS
completes() {
	# shellcheck disable=SC2034 # for _rdma
	local COMP_LINE=$1 COMP_POINT=${#1} before=${1% *}
	_rdma "$RDMA" "${1##* }" "${before##* }" || true
	echo "$1: ${COMPREPLY[*]}"
	[ "${COMPREPLY[*]}" = "$2" ]
}

completion_follows_the_help() {
	# shellcheck source=/dev/null
	. "$built/bash-completion/rdma"
	completes 'rdma res' resource
	completes 'rdma --br' --brief
	completes 'rdma -d res show c' 'ctx cq cm_id'
	completes 'rdma res show mr mrlen -4M mr' 'mrn mrlen'
	completes 'rdma res show qp not state RTS,E' RTS,ERR
	completes 'rdma res show cm_id addr fe80::1 last-event TIME' TIMEWAIT_EXIT
	completes 'rdma res show qp dev ' 'mock0 mock1'
	completes 'rdma res show usage by ' 'host job cgroup pid uid dev'
	completes 'rdma res show usage by uid sort lea' leaked
	completes 'rdma res show pd pid ' ''
}

for table in "${TABLES[@]}"; do
	check "$table: every field filters, sorts, and is in the help and the man page" walks "$table"
done
check "ranges may be open, and take units" ranges_are_open_and_take_units
check "filters combine, and match either end" filters_combine
check "a cgroup takes its subtree" cgroup_takes_its_subtree
check "a wildcard listener is found by port, number and backlog" wildcards_are_found
check "bad words are refused with their cause" refuses_bad_words
check "tables are sorted and limited" sorts_and_limits
check "usage adds up" adds_up
check "--brief prints columns" prints_columns
check "they fit in 120" columns_fit
check "what is withheld is told" withheld_is_told
check "a peer is found, or said to be withheld or unknown" peers_are_found_or_told
check "usage does without pinned bytes on an older kernel" older_kernel_has_totals_but_no_pinned_bytes
check "usage counts no bytes for an MR of all memory" implicit_mr_has_no_bytes
check "lqpn 1 finds the QP of each port" each_port_has_a_qp1
check "a refusal names the type of its object" refusals_name_their_type
check "a field that is newer than the kernel is not taken for absent" newer_field_is_not_taken_for_absent
check "the reject codes of NVMe-oF and SRP are words" reject_codes_are_words
check "--no-query refuses what it cannot do" no_query_promises_no_more_than_it_can
check "memory stays flat, unless a whole table is sorted" memory_stays_flat
check "a batch file may have a BOM, and CRLF or CR" reads_batch_files_of_any_editor
check "each example of the help runs" examples_run
check "the man page is installed and well formed" manual_is_installed
check "its fields are those of the help; if not, run make generate" manual_follows_the_help
check "the completion follows the help" completion_follows_the_help
plan
