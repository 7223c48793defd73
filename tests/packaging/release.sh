#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The packages of the last commit, as a distribution would judge them.
# full: 6.12
. "$(dirname "$0")/../../scripts/lib.sh"
. "$SCRIPTS/modules/lib.sh"
. "$REPO/tests/lib/tap.sh"
project linux

RELEASED=b0ea167
debs=$TMP/debs
export KERNEL_RELEASE
KERNEL_RELEASE=$(lab_release)

# build_in NAME: all three packages of the copy $TMP/NAME, into $debs/NAME
build_in() {
	logged "release-$1" "building the packages of the $1" \
		make -C "$TMP/$1" modules dkms deb PROJECT=iproute2 DEB_DIR="$debs/$1"
}

git clone -q "file://$REPO" "$TMP/clone"
mkdir -p "$TMP"/{tarball,release} "$debs"
git -C "$REPO" archive HEAD | tar -xC "$TMP/tarball"
git -C "$REPO" archive $RELEASED | tar -xC "$TMP/release"
build_in clone
(umask 077 && TZ=Asia/Tokyo LC_ALL=C build_in tarball)
# Its scripts keep other things in the cache, and version a package by the clock.
git -C "$TMP/release" init -q
git -C "$TMP/release" fetch -q "$REPO" "$(git -C "$REPO" rev-parse $RELEASED)"
git -C "$TMP/release" reset -q FETCH_HEAD
RESTRACK_CACHE=$CACHE/$RELEASED BTF=0 build_in release
cp "$TMP"/release/out/deb/*.deb -t "$(mkdir -p "$debs/release" && echo "$debs/release")"
rm -rf "$TMP"/{clone,tarball,release}

has_no_build_path() {
	local deb
	for deb in "$debs"/clone/*.deb; do dpkg-deb -R "$deb" "$TMP/${deb##*/}"; done
	! grep -rlaE "/tmp/tmp\.[[:alnum:]]{10}|$CACHE|$REPO" "$TMP"/*.deb
}

has_its_papers() {
	local deb
	for deb in "$debs"/clone/*.deb; do
		[ "$(dpkg-deb -c "$deb" | grep -cE '/doc/[^/]*/(copyright|changelog.gz)$')" = 2 ]
	done
}

is_newer() {
	local deb
	for deb in "$debs"/clone/*.deb; do
		dpkg --compare-versions "$(dpkg-deb -f "$deb" Version)" gt \
			"$(dpkg-deb -f "$debs/release/$(dpkg-deb -f "$deb" Package)"_*.deb Version)"
	done
}

builds_from_source() {
	local dsc
	git clone -q "file://$REPO" "$TMP/clone"
	make -C "$TMP/clone" source-debs DEB_DIR="$TMP/source"
	lintian --allow-root --fail-on error "$TMP"/source/*.dsc
	for dsc in "$TMP"/source/*.dsc; do
		dpkg-source -x "$dsc" "${dsc%.dsc}"
		env -C "${dsc%.dsc}" DEB_BUILD_OPTIONS="noautodbgsym parallel=$JOBS" dpkg-buildpackage -b --no-sign >/dev/null
	done
	cmp "$TMP"/source/iproute2*.deb "$debs"/clone/iproute2*.deb
	cmp "$TMP"/source/*dkms*.deb "$debs"/clone/*dkms*.deb
}

in_guest() {
	FLAVOR=debian PLAIN=1 DEVICES=0 CPUS=1 SHARE=$debs "$SCRIPTS/guest/in-guest" guest \
		"tests/packaging/lib/upgrade $debs/release $debs/clone"
}

check "a clone and a tarball give the same bytes" diff -r "$debs"/{clone,tarball}
check "no path of the build is inside" has_no_build_path
check "each has a changelog and its licences" has_its_papers
check "lintian finds no error" lintian --allow-root --fail-on error "$debs"/clone/*.deb
check "each is newer than that of $RELEASED" is_newer
check "the source packages give the same bytes" builds_from_source
check "they upgrade those of $RELEASED, find a problem, and purge" in_guest
plan
