#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The patched rdma under ASan and UBSan: its parsers and printers, for which RESTRACK_SEED
# picks the input, and the whole of it on a fake kernel.
set -eu
# shellcheck source=tests/tool/lib.sh
. tests/tool/lib.sh

seed=${RESTRACK_SEED:-1}
trap 'rm -rf "$WORK"' EXIT
built=$(tests/tool/build)
fuzz=$PWD/tests/tool/fuzz
cd "$WORK"
echo "# seed $seed"

export LC_ALL=C {ASAN,UBSAN}_OPTIONS=log_path=report:exitcode=99
RDMA=$built/failing

generate() {
	"$built/parsers" "$1" "$seed" 2>complaints && return
	cat report.* || tail -n 5 complaints
	return 1
}

names_are_one_word() {
	generate names >text
	iconv -f UTF-8 -t UTF-16 text >/dev/null
	[ "$(grep -acP '^comm ((?!\xc2[\x80-\x9f]|\xe2\x80\xae)[^\x00-\x20\x7f])+ $' text)" = 20000 ]
}

names_are_json() {
	generate json-names >json
	iconv -f UTF-8 -t UTF-16 json >/dev/null
	[ "$(grep -acP '[\x00-\x1f\x7f]|\xc2[\x80-\x9f]' json)" = 0 ]
	holds 'length == 20000 and all(.[]; .comm | type == "string")' <json
}

# lists FILTER... <EXPECTED
lists() { succeeds res show qp "$@" && diff - <(sed 's/ $//' out); }

partial_row_is_shown() {
	local partial='link mock0/1 lqpn 8 comm [ulp] truncated true'
	lists <<-END
		link mock0/1 lqpn 7 type RC state RTS sq-psn 0 comm [ulp]
		$partial
		link mock0/1 lqpn 9 type RC state RTS sq-psn 0 comm [ulp]
	END
	lists state ERR <<<"$partial"
	none res show qp lqpn 1-6
	none res show qp owner user
}

errno_ends_a_dump() {
	FAKE=old refused '^error: Input/output error$' res show qp
	has 2 "link mock0/1 lqpn [79] type RC .*"
	FAKE=broken refused '^error: Input/output error$' -j res show qp
	holds 'map(.lqpn) == [7, 8, 9]' <out
	FAKE=broken refused '^error: Input/output error$' stat qp show
	FAKE='old large' refused '^error: Message too long$' stat qp show
}

whole_counter_is_shown() {
	local expected=$'link mock0/1 cntn 4 \n    sent 55 \n    LQPN: <100,101,102>'
	succeeds stat qp show
	[ "$OUT" = "$expected" ]
	FAKE=old succeeds stat qp show
	[ "$OUT" = "$expected" ]
}

counter_is_found_by_a_qp() {
	json 'map(.lqpn) == [[100, 101, 102]]' stat qp show link mock0/1 lqpn 101
	none stat qp show link mock0/1 lqpn 103
}

cut_counter_says_so() {
	export FAKE=large
	succeeds stat qp show
	has 1 'link mock0/1 cntn 4 truncated true'
	json 'map([.cntn, .truncated, (.lqpn | length)]) == [[4, true, 2700]]' stat qp show
	json 'map(.truncated) == [true]' stat qp show link mock0/1 lqpn 5000

	FAKE=bare
	rows 1 'link mock0/1 cntn 4 truncated true' stat qp show link mock0/1 lqpn 101
	none stat qp show link mock0/1 cntn 5
}

leaked_counter_says_so() {
	FAKE=leaked succeeds stat qp show
	has 1 'link mock0/1 cntn 4 - - owner exited'
}

unbinds_all() {
	local kind
	printf 'stat qp %s\n' 'unbind link mock0/1 cntn 4' show >commands
	for kind in '' old large 'large racing'; do FAKE=$kind none -b commands; done
}

unbind_says_why_not() {
	local unbind=(stat qp unbind link mock0/1 cntn)
	FAKE='large stubborn' refused '^Error: Cannot unbind QP 3000 from counter 4: Device' "${unbind[@]}" 4
	FAKE='large phantom' refused '^Error: Cannot unbind QP 3000 from counter 4: No such' "${unbind[@]}" 4
	FAKE='large old' refused '^Error: Cannot list the QPs of counter 4: Message too long' "${unbind[@]}" 4
	FAKE=bare refused '^Error: Cannot list the QPs of counter 4: Message too long' "${unbind[@]}" 4
	refused '^Error: Cannot list the QPs of counter 5: No such' "${unbind[@]}" 5
	refused '^Error: Cannot list the QPs of counter 16: No such' "${unbind[@]}" 0x10
	refused 'Invalid cntn "4x"' "${unbind[@]}" 4x
	refused 'cntn must be a number' "${unbind[@]}" 4294967300
}

# The fake refuses 119 to 134 in any request.
foreign_numbers_are_ignored() {
	local command
	for command in 'dev show' '-d res show qp' '-j res show qp owner kernel' 'stat qp show' \
		'stat qp unbind link mock0/1 cntn 4'; do
		read -ra command <<<"$command"
		FAKE=old run "${command[@]}"
		[[ $OUT = *mock0* || ${command[2]} = unbind && $STATUS = 0 ]]
		echo "$STATUS $OUT $ERR" >expected
		FAKE='old future' run "${command[@]}"
		diff expected - <<<"$STATUS $OUT $ERR"
	done
}

check "number and text filters take generated values" generate filters
check "address filters take generated values" generate addresses
check "a list matches just if one of its items does" generate lists
check "the fdinfo and maps parsers take generated lines" generate fdinfo
check "so do those of io_urings, sockets and exiting processes" generate other-files
check "any name is one harmless word of text" names_are_one_word
check "any name gives valid JSON" names_are_json
check "a QP that cannot be queried is shown, and so are the rest" partial_row_is_shown
check "an errno at the end of a dump is reported, after the rows" errno_ends_a_dump
check "a counter is shown, also by a kernel that refuses RES_FULL" whole_counter_is_shown
check "a counter is found by any of its QPs" counter_is_found_by_a_qp
check "a counter whose row is cut says so" cut_counter_says_so
check "a leaked counter has no number in a pid's column" leaked_counter_says_so
check "unbind leaves no QP on the counter" unbinds_all
check "an unbind that cannot finish says why" unbind_says_why_not
check "119 to 134 are neither sent nor read" foreign_numbers_are_ignored
for parser in filters rows fdinfo; do
	check "the parser of $parser survives libFuzzer" "$fuzz" $parser -seed="$seed" -runs=5000
done
plan
