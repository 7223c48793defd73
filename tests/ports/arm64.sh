#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Debian's arm64 kernel with our modules and our tool, with each size of page.
# full: 6.12
. "$(dirname "$0")/../../scripts/lib.sh"
. "$REPO/tests/lib/tap.sh"
cd "$REPO"

# Debian's kernel cannot make an allocation fail.
selftests=$(cd tools/testing/selftests/rdma && printf '%s\n' restrack_*_test.* | sed 's/\..*//' |
	grep -vx restrack_fault_test | xargs)
export ARCH=arm64 FLAVOR=debian TIMEOUT=3600

packs_modules() {
	make modules KERNEL_RELEASE=lab DEB_DIR="$TMP/$PAGES"
	[ "$(dpkg-deb -f "$TMP/$PAGES"/*.deb Architecture)" = arm64 ]
}

for PAGES in 4k 16k; do
	export PAGES
	check "$PAGES: the guest is what it should be" \
		make guest CMD="[ \$(uname -m) = aarch64 ] && grep -m1 KernelPageSize /proc/self/smaps | grep -w ${PAGES%k}"
	check "$PAGES: the scene and the selftests pass" \
		make test ONLY="scene $selftests" ARGS='-T large_row_is_whole_when_memory_is_short'
	check "$PAGES: make modules packs them" packs_modules
done
plan
