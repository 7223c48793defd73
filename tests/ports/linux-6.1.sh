#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The port to Debian 12's default kernel, through each way of using it. tests/packaging/dkms.sh
# has DKMS.
# full: 6.1
. "$(dirname "$0")/../../scripts/lib.sh"
. "$SCRIPTS/modules/lib.sh"
. "$REPO/tests/lib/tap.sh"
project linux
cd "$REPO"

# stock_tree NAME: make $TMP/NAME, with all that the series edits.
stock_tree() { mkdir "$TMP/$1" && src archive base "${SERIES_SOURCES[@]}" | tar -xC "$TMP/$1"; }

# is_the_port DIR
is_the_port() {
	mkdir -p "$TMP/ported"
	src archive "$LINUX_COMMIT" "${SERIES_SOURCES[@]}" | tar -xC "$TMP/ported"
	for path in "${SERIES_SOURCES[@]}"; do
		diff -r --no-dereference "$TMP/ported/$path" "$1/$path"
	done
}

applies() {
	stock_tree applied
	env -u BASE make apply KERNEL_SRC="$TMP/applied"
	is_the_port "$TMP/applied"
}

quilt_pushes() {
	stock_tree pushed
	make quilt PROJECT=linux
	QUILT_PATCHES=$OUT/quilt/linux-6.1 env -C "$TMP/pushed" quilt push -aq
	is_the_port "$TMP/pushed"
}

packs_modules() {
	make modules KERNEL_RELEASE=lab DEB_DIR="$TMP/deb"
	dpkg-deb -c "$TMP"/deb/rdma-restrack-modules-6.1.0-*.deb | grep /ib_core.ko
}

check "make apply knows a 6.1 tree, and gives the port" applies
check "so does quilt" quilt_pushes
check "make series refuses it" fails_with 'not for posting' make series PROJECT=linux
check "make modules packs it" packs_modules
check "the scene runs on Debian's kernel" make test ONLY=scene
# Here the failures of one cache can be switched on only at boot.
check "the selftests pass" make test ONLY='restrack_*' KARGS=slub_debug=A,radix_tree_node TIMEOUT=3600
plan
