#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The rules of docs/design.md, on the lines that the series adds to the RDMA core.
. "$(dirname "$0")/../../scripts/lib.sh"
. "$REPO/tests/lib/tap.sh"
project linux

core=drivers/infiniband/core

# added TREE PATHSPEC...: the lines of code that are not the base's, without comments.
added() {
	git -C "$SRC/$core" diff -U0 base "$1" -- "${@:2}" |
		sed -nE '/^\+\+\+ /d; /^\+\s*(\/?\*|\/\/)/d; s/^\+//p'
}

# lacks TREE PATTERN PATHSPEC...
lacks() {
	added "$1" "${@:3}" >"$TMP/lines"
	[ -s "$TMP/lines" ] || die "the series adds nothing to ${*:3}"
	! grep -P "$2" "$TMP/lines" || die "these lines break the rule"
}

# plant FILE LINE: the series' tree, with LINE at the end of FILE.
plant() {
	{ src show "$LINUX_COMMIT:$core/$1"; echo "$2"; } | with_file "$LINUX_COMMIT" "$core/$1"
}

# rule TITLE PATTERN FILE FAULT [PATHSPEC...]: no added line of FILE or PATHSPEC has PATTERN,
# and the line FAULT in FILE would be found.
rule() {
	local planted
	check "$1" lacks "$LINUX_COMMIT" "$2" "$3" "${@:5}"
	planted=$(plant "$3" "$4")
	check "$1: a planted fault is found" fails_with "break the rule" lacks "$planted" "$2" "$3" "${@:5}"
}

# one_way TREE: our files in the core, and restrack.c, do not use each other in a circle.
one_way() {
	local dir file
	dir=$(mktemp -d -p "$TMP")
	for file in restrack.c $(src diff --name-only --no-renames --diff-filter=A "base:$core" "$1:$core"); do
		src show "$1:$core/$file" >"$dir/$file"
	done
	"$REPO/tests/lib/call-circles" "$dir"/*.[ch]
}

check "calls go one way" one_way "$LINUX_COMMIT"
check "calls go one way: a planted circle is found" fails_with "form a circle" \
	one_way "$(plant restrack_event.c 'void planted(void) { rdma_restrack_qp_failed(NULL, 0); }')"
rule "restrack never calls nldev" 'nldev|sk_buff' \
	restrack.c '#include "nldev_res.h"' 'restrack*'

# A new nldev_*.c counts as part of the engine until it is listed here, as a table or a command.
tables=(nldev_cm_id.c nldev_ctx.c nldev_connection.c nldev_link.c)
engine=('nldev_*.c' "${tables[@]/#/:!}" ':!nldev_kill.c')
rule "the engine knows no type of object" 'RDMA_RESTRACK_(PD|CQ|QP|CM_ID|MR|CTX|COUNTER|SRQ)|container_of\(res\b|is_driver_qp' \
	nldev_res.c 'if (res->type == RDMA_RESTRACK_QP)' "${engine[@]}"
rule "the engine names no table" '\bnldev_(?!res_table\b)\w+_table\b' \
	nldev_res.c 'type = nldev_ctx_table.type;' "${engine[@]}"
rule "the engine does not ask which table it has" 'table->(type|attr|row_attr|id_attr) *[=!]=|switch \((\w+->)?table->' \
	nldev_res.c 'if (table->id_attr == RDMA_NLDEV_ATTR_RES_CTXN)' "${engine[@]}"
rule "only the reader looks at the task or its rights" '\bcurrent(_[a-z_]+)?\b|capable(_noaudit)?\(' \
	nldev_owner.c 'if (capable(CAP_SYS_PTRACE))' 'nldev*' ':!nldev_reader.*'
rule "a row needs no request" 'NETLINK_CB|nlmsghdr|netlink_callback|nldev_res_(query|request)' \
	nldev_cm_id.c 'NETLINK_CB(request).sk' "${tables[@]}" nldev_owner.c
rule "only restrack_cm*.c touch a cm_id's record, but to read it for a row" '(\.|->)res_cm' \
	cma.c 'id_priv->res_cm.role = 0;' . ':!restrack_cm*.c' ':!restrack_cm_record.h' ':!nldev_cm_id.c'
rule "the cm_id table and restrack_cm_record.h only read that record" 'WRITE_ONCE|(res_cm\.|cm->)[a-z_.]+ *[-+|]?= ' \
	nldev_cm_id.c 'cm->role = 0;' restrack_cm_record.h
rule "ucma touches no private field of the CM" 'cma_priv\.h|rdma_id_private' \
	ucma.c '#include "cma_priv.h"'
# In 7.3 a task's exec_state has a member of the same name.
rule "only restrack_owner.[ch] know how an owner is stored" '(?<!exec_state\))(\.|->)(owner\.|dumpable)' \
	nldev_owner.c 'pid = pid_nr(res->owner.tgid);' . ':!restrack_owner.*'
rule "only restrack_note.[ch] know how notes are stored" 'rdma_restrack_notes\b' \
	restrack_refusal.c 'xa_load(&rdma_restrack_notes, 1);' . ':!restrack_note.*'
rule "only nldev_keys.c knows what is in skb->cb" '(msg|skb)->cb\b' \
	nldev_res.c 'msg->cb[0] = 1;' . ':!nldev_keys.c'
plan
