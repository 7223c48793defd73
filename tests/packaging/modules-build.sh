#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What make modules must refuse to build, and the commands of installing.md.
# tests/packaging/modules.sh tries what it does build.
. "$(dirname "$0")/../../scripts/lib.sh"
. "$SCRIPTS/modules/lib.sh"
. "$REPO/tests/lib/tap.sh"
. "$REPO/tests/packaging/lib/documented.sh"
project linux
unset KERNEL_RELEASE SIGN_KEY SIGN_CERT
INSTALLING=${INSTALLING:-$REPO/docs/installing.md}

deb() { env "$@" BTF=0 STOCK=0 "$SCRIPTS/modules/deb" "$TMP/deb"; }
debian_kernel() { FLAVOR=debian STOCK=0 "$SCRIPTS/build/kernel" "$LINUX_COMMIT"; }

# from_edited FILE SED_SCRIPT: build from the kernel's own source, with that edit.
from_edited() {
	local tree
	tree=$(mktemp -dp "$TMP")
	parse_release "$(lab_release)"
	src archive base "${SERIES_SOURCES[@]}" | tar -xC "$tree"
	sed -i "$2" "$tree/$1"
	KERNEL_SRC=$tree "$SCRIPTS/modules/from-source" "$kernel" "$TMP/modules"
}

other_crcs_do_not_fit() {
	local image
	image=$(debian_kernel)
	cp -r "$image"/lib/modules/*/updates "$TMP/ours"
	objcopy -O binary -j __kcrctab "$TMP/ours/ib_core.ko" "$TMP/crcs"
	head -c "$(stat -c %s "$TMP/crcs")" /dev/zero >"$TMP/zeros"
	objcopy --update-section __kcrctab="$TMP/zeros" "$TMP/ours/ib_core.ko"
	fails_with 'disagrees about version of symbol' "$SCRIPTS/modules/overlay" "$kernel" "$TMP/ours" "$TMP/root"
}

for_an_early_release() {
	local generated=$TMP/early/build/include/generated
	mkdir -p "$generated"
	echo '#define UTS_RELEASE "6.12.95+deb12-amd64"' >"$generated/utsrelease.h"
	echo '#define LINUX_PACKAGE_ID " Debian 6.12.95-1~bpo12+1"' >"$generated/package.h"
	"$SCRIPTS/modules/from-source" "$TMP/early" "$TMP/modules"
}

# The guests run the README's, and so these.
installing_md_agrees_with_the_readme() {
	local n
	for n in 1 2; do
		block "$REPO/README.md" 'Using it' $n | sed 's/ *#.*//' >"$TMP/readme"
		block "$INSTALLING" 'Onto a real machine, and back' $n | sed 's/ *#.*//' | diff "$TMP/readme" -
	done
}

# apt only simulates the line here, on an empty system. tests/packaging/dkms.sh runs it.
dkms_line_installs_the_right_headers() {
	local line
	line=$(grep -E '^    sudo apt-get install .*dkms' "$INSTALLING")
	cd "$TMP"
	"$SCRIPTS/package/dkms" out/deb
	printf '%s\n' 'APT::Get::Simulate "1";' 'Dir::State::status "/dev/null";' >apt.conf
	[ -n "$(apt-cache pkgnames dkms)" ] || die "apt has no package lists; run apt-get update"
	APT_CONFIG=$TMP/apt.conf run_lines "$line" | grep '^Inst linux-' | tee installed
	grep -q '^Inst linux-headers-6\.12\.[0-9]*+deb12-amd64 ' installed
	[[ $(<installed) != *-6.1.0-* ]]
}

check "installing.md has the README's commands" installing_md_agrees_with_the_readme
check "its DKMS command installs the headers of 6.12, and not of 6.1" dkms_line_installs_the_right_headers
check "a release that is too old" fails_with 'the oldest 6.12 that works is' for_an_early_release
check "a kernel that is not Debian's" fails_with 'is not the release of' deb KERNEL_RELEASE=6.8.0-45-generic
check "a key without a certificate" fails_with 'give both' deb SIGN_KEY=key
if [ "$("$SCRIPTS/build/flavor")" = debian ]; then
	kernel=$("$SCRIPTS/modules/fetch" "$(lab_release)" "$(lab_binary)")
	check "a key that cannot sign" \
		fails_with 'cannot sign with' deb KERNEL_RELEASE=lab SIGN_KEY=/dev/null SIGN_CERT=/dev/null
	check "the source of another point release" \
		fails_with 'does not match' from_edited Makefile 's/^SUBLEVEL = .*/&0/'
	check "a source with other headers" \
		fails_with 'include/rdma differs' from_edited include/rdma/ib_verbs.h '1i /* another */'
	check "modules that do not fit the ones that stay" other_crcs_do_not_fit
else
	check "FLAVOR=debian, where it cannot serve" fails_with 'FLAVOR=fast builds' debian_kernel
fi
plan
