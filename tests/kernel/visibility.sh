#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each attribute that the series adds to a row is in the test of who may see what.
. "$(dirname "$0")/../../scripts/lib.sh"
. "$REPO/tests/lib/tap.sh"
project linux

TABLE=tools/testing/selftests/rdma/restrack_visibility_test.c
# What that test cannot make, and the test that makes it for another user
declare -A ELSEWHERE=(
	[RES_TRUNCATED]=tests/kernel/mock/query_test.c
	[RES_ERRNO]=tests/kernel/mock/query_test.c
	[RES_QP_DLID]=tests/kernel/mock/fabric_test.c
	[RES_FAILED_DLID]=tests/kernel/mock/reasons_test.c
	[RES_LABEL]=tools/testing/selftests/rdma/restrack_label_test.c
)

ours() {
	src show base:include/uapi/rdma/rdma_netlink.h >"$TMP/stock.h"
	grep -oE 'RDMA_NLDEV_ATTR_\w+' "$REPO/tests/tool/fake/fake-attributes.h" |
		grep -vwFf <(grep -oE 'RDMA_NLDEV_ATTR_\w+' "$TMP/stock.h") | sed 's/RDMA_NLDEV_ATTR_//'
}

# covers FILE
covers() {
	local attr missing=0
	[ "$(ours | wc -l)" -gt 50 ]
	for attr in $(ours); do
		grep -qw "$attr" "$1" ${ELSEWHERE[$attr]:+"$REPO/${ELSEWHERE[$attr]}"} && continue
		echo "$attr is not in $TABLE"
		missing=1
	done
	return $missing
}

src show "$LINUX_COMMIT:$TABLE" >"$TMP/table"
sed s/RES_QP_CAUSE//g "$TMP/table" >"$TMP/planted"
check "the visibility table has every attribute" covers "$TMP/table"
check "one that is missing is found" fails_with 'RES_QP_CAUSE is not in' covers "$TMP/planted"
plan
