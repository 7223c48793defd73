#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# rdma res save and --from, under ASan and UBSan: on the rows of tests/tool/rows, on files as
# people pass them around, and on the snapshots of a cluster.
set -eu
# shellcheck source=tests/tool/lib.sh
. tests/tool/lib.sh

trap 'rm -rf "$WORK"' EXIT
built=$(tests/tool/build)
RDMA=$built/rdma
export LC_ALL=C.UTF-8 {ASAN,UBSAN}_OPTIONS=exitcode=99 FAKE_ROWS=$PWD/tests/tool/rows
SAVED=$WORK/saved SAMPLE=tests/tool/snapshot-v1.jsonl
"$RDMA" res save >"$SAVED" 2>/dev/null

# What a snapshot leaves out or adds
SAME='map(del(.host, .rkey, .lkey, .local_dma_lkey, .unsafe_global_rkey, .iova) |
	with_entries(select(.key | test("^drv_|-pps$|-rate$") | not)))'
plain() { sed -E 's/^host [^ ]+ //; s/ (rkey|lkey|local_dma_lkey|unsafe_global_rkey|iova|drv_[^ ]+) [^ ]+//g' "$WORK/out"; }

# as_live TABLE WORD...
as_live() {
	local options live
	for options in '' -d; do
		run $options res show "$@"
		live=$(plain)
		[ -n "$live" ]
		run $options --from "$SAVED" res show "$@"
		diff <(echo "$live") <(plain)
	done
	run -j -s res show "$@"
	live=$(jq -S "$SAME" <<<"$OUT")
	run -j -s --from "$SAVED" res show "$@"
	diff <(echo "$live") <(jq -S "$SAME" <<<"$OUT")
}

filters_are_as_live() {
	as_live qp dst-addr 192.0.2.0/24 not truncated true
	as_live qp link mock0/2
	as_live cm_id addr '[fe80::1]:7002' not truncated true
	as_live cm_id comm '[nvme_rdma]'
	as_live mr access remote-read sort mrlen not truncated true
	as_live ctx job slurm/17
	as_live ctx holders 300
	as_live srq lqpn 18-19
	as_live holders dev mock1
	as_live usage by job job slurm
}

has_no_keys() {
	grep -q '"mrlen"' "$SAVED"
	! grep -E 'key"|iova' "$SAVED" | grep -v pkey || false
}

save_takes_filters() {
	run res save pid 200
	jq -s . <<<"$OUT" | holds 'map(.pid // .row.pid // empty) | unique == [200]'
	[[ $OUT = *'"all-qps":false'* ]]
}

# reads_alike COMMAND...: it makes a file from the sample, which gives the same rows.
reads_alike() {
	local clean
	succeeds --from $SAMPLE res show qp
	clean=$OUT
	"$@" >"$WORK/file"
	succeeds --from "$WORK/file" res show qp
	[ "$OUT" = "$clean" ]
	succeeds --from - res show qp < <(cat "$WORK/file")
	[ "$OUT" = "$clean" ]
}

from_windows() { printf '\xef\xbb\xbf' && sed 's/$/\r\n\r/' $SAMPLE; }
renamed() { sed "1s/\"host\":\"[^\"]*\"/\"host\":\"$1\"/" $SAMPLE; }

# has_hosts NAMES PATH
has_hosts() { json "map(.host) | unique == $1" --from "$2" res show ctx; }

several_are_read() {
	{ renamed a | head -c -1 && printf '\xef\xbb\xbf' && renamed b; } >"$WORK/file"
	has_hosts '["a", "b"]' "$WORK/file"
	paste -d'\n' <(renamed a | sed 's/^/a: /') <(renamed b | sed 's/^/ 1: /') >"$WORK/file"
	has_hosts '["a", "b"]' "$WORK/file"
	json 'map(.host) | unique == ["b"]' --from "$WORK/file" res show qp host b
	json 'map(.host) | unique == ["a", "b"]' --from "$WORK/file" res show usage by pid
	json 'all(.host == null)' --from "$WORK/file" res show usage by job
	succeeds --brief --from "$WORK/file" res show qp
	[[ ${ROWS[0]} = HOST* && ${ROWS[1]} = 'a '* ]]
}

# is_refused REGEX COMMAND...
is_refused() {
	"${@:2}" >"$WORK/bad"
	refused "$WORK/bad:$1" --from "$WORK/bad" res show qp
}

one_bad_file_spares_the_others() {
	mkdir "$WORK/mixed"
	renamed a >"$WORK/mixed/a"
	renamed b | head -n 5 >"$WORK/mixed/b"
	refused 'mixed/b:5: .* cut off' -j --from "$WORK/mixed" res show ctx
	holds 'map(.host) | unique == ["a"]' <<<"$OUT"
}

one_bad_host_spares_the_others() {
	paste -d'\n' <(renamed a | sed 's/^/a: /; 1s/"version":1/"version":2/') <(echo 'b: Welcome') \
		<(renamed c | sed 's/^/c: /') >"$WORK/file"
	refused 'file:1: This has version 2.*file:2: This is not a snapshot' -j --from "$WORK/file" res show ctx
	holds 'map(.host) | unique == ["c"]' <<<"$OUT"
}

opens_version_1() {
	json 'any(.comm == "ib_write_bw" and .state == "RTS" and ."tx-bytes" > 0)' -s --from $SAMPLE res show qp
	json 'any(."creator-comm" == "trainer" and .holders[0].comm == "loader")' --from $SAMPLE res show ctx
	run --from $SAMPLE res check
	[[ $STATUS = 2 && $OUT = *leak*trainer/* ]]
	none --from $SAMPLE res check job slurm/9999
	run res check log tests/tool/findings-v1.jsonl comm rping
	[[ $STATUS = 2 && $OUT = 20*connect-failed*rping/*'Nothing listens'* ]]
}

# cluster FAULT KINDS [REGEX]
cluster() {
	rm -rf "$WORK/cluster"
	/usr/bin/python3 -B tests/tool/cluster.py "$WORK/cluster" 5 8 "$1"
	run --from "$WORK/cluster" res check
	[[ -z $ERR && $STATUS = $((${#2} ? 2 : 0)) && $OUT =~ ${3:-} ]]
	[ "$(awk '{ print $2 }' <<<"$OUT" | paste -sd' ')" = "$2" ]
}

fabrics_are_not_mixed() {
	/usr/bin/python3 -B tests/tool/cluster.py "$WORK/fabrics" 5 8 lid
	sed -i 's/"lid":5/"lid":4/' "$WORK/fabrics/node4.jsonl"
	refused 'some ports have the same LID' --from "$WORK/fabrics" res check
}

stopped_rank_is_found_late() {
	/usr/bin/python3 -B tests/tool/cluster.py "$WORK/late" 5 8 stopped
	sed -i 's/T12:30:00/T12:30:20/' "$WORK/late/node1.jsonl"
	run --from "$WORK/late" res check
	[[ $STATUS = 2 && $OUT = *peer-stopped* ]]
}

broken_line_matters_only_if_recent() {
	local line FAKE_ROWS=/dev/null
	line=$(sed 's/"time":"20[0-9]*/"time":"2001/' tests/tool/findings-v1.jsonl)
	printf '%s\n' "${line:0:99}" "$line" >"$WORK/log"
	none res check since 1h log "$WORK/log"
	printf '%s\n' "$line" "${line:0:99}" >"$WORK/log"
	refused 'log:2: The line is cut off' res check since 1h log "$WORK/log"
}

text_stays_text() {
	sed 's/"host":"[^"]*"/"host":"a\\u001b[2J\\nb"/; s/"text":"/&\\u001b[2J\\n/' $SAMPLE >"$WORK/file"
	run --from "$WORK/file" res check
	[[ $OUT = *'\x1b[2J\x0a'* && $OUT != *$'\e'* ]]
}

for table in ctx pd cq mr srq qp cm_id holders; do
	check "the saved $table table is as it was live" as_live $table
done
check "so are filters, sorting and usage" filters_are_as_live
check "a snapshot has no memory key and no iova" has_no_keys
check "save takes filters" save_takes_filters
check "version 1 of a snapshot and of the log opens" opens_version_1
check "a file with a BOM, CRLF and blank lines" reads_alike from_windows
check "a file from pdsh" reads_alike sed 's/^/node7: /' $SAMPLE
check "a file whose members jq has sorted" reads_alike jq -cS . $SAMPLE
check "files that cat has joined, or pdsh has mixed" several_are_read
check "a file that is cut off" is_refused '[0-9]+: .*cut off' head -c 3000 $SAMPLE
check "a file that has lost a line" is_refused '[0-9]+: .*lost lines' sed 6d $SAMPLE
check "a line that is broken" is_refused '[0-9]+: .*not one JSON object' sed '/"table":"qp"/s/"type"/type/' $SAMPLE
check "a file that is no snapshot" is_refused '1: This is not a snapshot' cat README.md
check "an empty file" is_refused '1: This is empty' true
check "a newer version" is_refused '1: This has version 2' sed '1s/"version":1/"version":2/' $SAMPLE
check "a file without end" refused '/dev/zero:1: This is not text' --from /dev/zero res check
check "one bad file spares the others" one_bad_file_spares_the_others
check "so does one bad host of pdsh" one_bad_host_spares_the_others
check "other commands refuse --from" refused 'goes only with' --from $SAMPLE res kill qp pid 1
check "the names in a file stay text" text_stays_text
check "a healthy cluster" cluster '' ''
check "a host whose QPs have gone" cluster missing 'peer-missing waited-for' 'and 7 more: Its peer on node1 has gone'
check "QPs in error" cluster failed 'peer-failed waited-for' '4 of the 4 hosts .* node1 \(rank/1001\)'
check "the same, joined by LID" cluster lid 'peer-failed waited-for'
check "QPs that are connected to others" cluster taken "peer-mismatch peer-missing peer-missing peer-missing peer-missing waited-for"
check "MTUs that differ" cluster mtu mtu-mismatch 'MTU of 1024, and this end 4096'
check "a receiver with nothing posted" cluster starving 'no-receives waited-for' 'node1 \(rank/1001\) has no receive'
check "a stopped rank" cluster stopped 'peer-stopped waited-for'
check "a dead host that has left no snapshot" cluster dead waited-for 'wait for 10.0.0.2\.'
check "a stopped rank whose snapshot was taken late" stopped_rank_is_found_late
check "the LIDs of two fabrics are not joined" fabrics_are_not_mixed
check "a broken line of the log matters only in the time asked for" broken_line_matters_only_if_recent
for fault in absent filtered earlier later; do
	check "no peer is missing if its snapshot is $fault" cluster $fault ''
done
check "the reader survives 20,000 rounds of fuzzing" tests/tool/fuzz snapshots -runs=20000 -seed=1
plan
