#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The product has exactly the names and numbers of tests/promises.
. "$(dirname "$0")/../../scripts/lib.sh"
. "$REPO/tests/lib/tap.sh"
project linux

RDMA=$("$REPO/tests/tool/build")/rdma
TABLES=(ctx pd cq mr srq qp cm_id holders usage)
export FAKE_ROWS=$REPO/tests/tool/rows

# Each of these prints what the product has today, as lines of "KIND... NAME".

# Every constant that the series adds to the uapi, as the compiler sees it
numbers() {
	local names
	names() {
		src archive "$1:include/uapi" 'rdma/rdma_netlink*.h' | tar -xv -C "$TMP" | grep '\.h$' |
			(cd "$TMP" && xargs sed -nE 's/^(\t|#define )(RDMA_NL\w+)\s*([,=0-9].*)?$/\2/p') | sort -u
	}
	names base >"$TMP/stock"
	names=$(names "$LINUX_COMMIT" | comm -13 "$TMP/stock" - | grep -v '_MAX$')
	{
		printf '#include <%s>\n' stdio.h rdma/rdma_netlink_private.h
		echo 'int main(void) {'
		# shellcheck disable=SC2001 # for each line
		sed 's/.*/printf("number &=%#x\\n", &);/' <<<"$names"
		echo '}'
	} | gcc -xc -w -I"$TMP" -o "$TMP/numbers" -
	"$TMP/numbers"
}

fdinfo_keys() {
	src grep -hoE '"(rdma|uverbs)-[a-z-]+:\\t' "$LINUX_COMMIT" -- drivers/infiniband/core |
		sed -E 's/"(.*):.*/fdinfo \1/'
}

# A flag that the list lacks is not found.
flags() {
	local flag command
	for flag in $(promised | sed -n 's/^flag //p'); do
		command=(res show pd)
		[[ $flag != -b && $flag != --batch ]] || command=(/dev/null)
		[[ $flag != --from ]] || command=("$REPO/tests/tool/snapshot-v1.jsonl" res show pd)
		! "$RDMA" "$flag" "${command[@]}" >/dev/null 2>&1 || echo "flag $flag"
	done
}

fields() {
	local table
	for table in "${TABLES[@]}"; do
		"$RDMA" res show "$table" help | sed -nE "/ VALUES\$/,/^\$/s/^  ([a-z]\S*) .*/field $table \1/p"
	done
}

json_keys() {
	local command
	for command in "${TABLES[@]}" "usage by "{pid,uid,dev,job}; do
		# shellcheck disable=SC2086 # a list of words
		"$RDMA" -j -dds res show $command 2>/dev/null |
			jq -r --arg table "${command%% *}" '.[] | keys[] | "json \($table) \(.)"'
	done
}

targets() { make -sC "$REPO" help | sed -nE 's/^  make (\S+) .*/target \1/p'; }

promised() {
	awk '/^#/ { next } /^[a-z].*:/ { kind = $0; sub(/:.*/, "", kind); sub(/[^:]*:/, "") }
		{ for (i = 1; i <= NF; i++) print kind, $i }' "$REPO/tests/promises"
}

# is_kept KIND LISTER
is_kept() {
	"$2" | sort -u >"$TMP/today"
	[ -s "$TMP/today" ]
	promised | grep "^$1 " | sort | diff - "$TMP/today" ||
		die "a line with < is promised and gone; one with > is new, and belongs in tests/promises"
}

check "the numbers of attributes and of their values" is_kept number numbers
check "the keys of fdinfo" is_kept fdinfo fdinfo_keys
check "the flags of rdma" is_kept flag flags
check "the fields of each table" is_kept field fields
check "the JSON keys of each table" is_kept json json_keys
check "the targets of make" is_kept target targets
plan
