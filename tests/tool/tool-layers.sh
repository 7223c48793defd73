#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The layers of the tool in docs/design.md, checked on the symbols that its files use.
. "$(dirname "$0")/../../scripts/lib.sh"
. "$REPO/tests/lib/tap.sh"
project iproute2

# A file may use its own folder and those before it. "." has the helpers beside upstream's files.
LAYERS='. filter proc query fields tables check saved cmd'

# Prints "USER PROVIDER" for each pair of our files in which one uses a symbol of the other.
# The files of "rdma statistic" are commands, although they stand beside upstream's.
uses() {
	src ls-tree --name-only base:rdma >"$TMP/upstream"
	sed -E 's|^\./||; s|\.o:[0-9a-f ]* (.) | \1 |; s|^stat-|cmd/&|' "$1" | awk '
		NR == FNR { upstream[$1]; upstream["cmd/" $1]; next }
		$1 in upstream { next }
		$2 == "U" { used[$1, $3] }
		$2 ~ /^[TDRB]$/ { provider[$3] = $1 }
		END {
			for (pair in used)
				if (split(pair, part, SUBSEP) && part[2] in provider)
					print part[1], provider[part[2]]
		}' "$TMP/upstream" - | sort -u
}

has_no_circle() {
	uses "$1" | tsort >"$TMP/order" &&
		[ "$(wc -l <"$TMP/order")" -gt 30 ]
}

keeps_to_its_layers() {
	uses "$1" | awk -v layers="$LAYERS" '
		function layer(file) { return rank[sub(/\/.*/, "", file) ? file : "."] }
		BEGIN { for (i = split(layers, names); i; i--) rank[names[i]] = i }
		!layer($1) || layer($2) > layer($1) { print $1, "must not use", $2; wrong = 1 }
		END { exit wrong || !NR }'
}

symbols=$("$REPO/tests/tool/build")/symbols
echo './query/query.c.o: U res_cm_id_table' | cat "$symbols" - >"$TMP/planted"

check "calls between the tool's files go one way" has_no_circle "$symbols"
check "a planted circle is found" fails_with loop has_no_circle "$TMP/planted"
check "no file uses a layer above its own" keeps_to_its_layers "$symbols"
check "a table in the engine is found" fails_with 'must not use tables/' keeps_to_its_layers "$TMP/planted"
plan
