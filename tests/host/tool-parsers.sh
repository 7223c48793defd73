#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The patched rdma's parsers and printers under ASan and UBSan. RESTRACK_SEED picks the input.
set -eu
# shellcheck source=tests/lib/tap.sh
. tests/lib/tap.sh

seed=${RESTRACK_SEED:-1}
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT
git -C "$IPROUTE2_GIT" archive "$IPROUTE2_COMMIT" include lib rdma | tar -x -C "$dir"
cp tests/tool/{parsers,failing-driver}.c "$dir"
cd "$dir"
echo "# seed $seed"

sanitize=('-fsanitize=address,undefined' -fno-sanitize-recover=all)
export LC_ALL=C CCACHE_NOHASHDIR=1 ASAN_OPTIONS=log_path=report UBSAN_OPTIONS=log_path=report

printf '%s\n' ./*.c rdma/*.c lib/{color,json_print,json_writer,libnetlink,ll_addr,mnl_utils,*_ntop,utils}.c |
	xargs -P "$(nproc)" -I{} ccache gcc -c {} -o {}.o -O1 -g -ffunction-sections "${sanitize[@]}" \
		-D_GNU_SOURCE -DHAVE_LIBMNL -DHAVE_SETNS -DNEED_STRLCPY -DCONFDIR='""' -DNETNS_RUN_DIR='""' \
		-Iinclude -Iinclude/uapi -Irdma -Irdma/include/uapi
mv rdma/rdma.c.o main.o
link() { gcc "${sanitize[@]}" -Wl,--gc-sections "$@" rdma/*.o lib/*.o -lmnl; }
link -o parsers parsers.c.o
link -o mocked main.o failing-driver.c.o -Wl,--wrap=rd_send_msg,--wrap=rd_recv_msg,--wrap=res_talk

generate() {
	./parsers "$1" "$seed" 2>complaints && return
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
	jq -e 'length == 20000 and all(.[]; .comm | type == "string")' json
}

# lists FILTER... <EXPECTED
lists() { ./mocked res show qp "$@" >rows && diff - <(sed 's/ $//' rows); }

partial_row_is_shown() {
	local partial='link mock0/1 lqpn 8 comm [ulp] truncated true'
	lists <<-END
		link mock0/1 lqpn 7 type RC state RTS sq-psn 0 comm [ulp]
		$partial
		link mock0/1 lqpn 9 type RC state RTS sq-psn 0 comm [ulp]
	END
	lists state ERR <<<"$partial"
	lists lqpn 1-6 </dev/null
	lists owner user </dev/null
}

check "number and text filters take generated values" generate filters
check "address filters take generated values" generate addresses
check "the fdinfo and maps parsers take generated lines" generate fdinfo
check "any name is one harmless word of text" names_are_one_word
check "any name gives valid JSON" names_are_json
check "a QP that cannot be queried is shown, and so are the rest" partial_row_is_shown
plan
