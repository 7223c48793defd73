# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2153
# What the scripts that build modules for a Debian kernel share. To them, a KERNEL is a
# directory like /lib/modules/RELEASE, with the stock modules and the headers in build/.

# 6.12.122+deb12-amd64 has the series of Linux, its point release, the Debian that it is for, and
# the flavour. In 6.1.0-61-amd64, the 61 is only a count of Debian's.
RELEASE_FORM='^((6\.12|7\.3)\.[0-9]+\+deb(12|13)(\+[0-9]+)?|6\.1\.0-[0-9]+)(-cloud|-rt)?-(amd64|arm64)(-16k)?$'

# All that the modules compile from. cxgb4 includes headers of its network driver.
MODULE_SOURCES=(drivers/infiniband drivers/net/ethernet/chelsio drivers/nvme net/sunrpc
	include/rdma include/uapi/rdma)
# With the rest of what the series edits, so that it applies whole.
SERIES_SOURCES=("${MODULE_SOURCES[@]}" Makefile Kbuild MAINTAINERS Documentation/infiniband
	tools/testing/selftests)

# parse_release RELEASE: set LINUX, DEBIAN, SUITE, TARGET, CROSS, COMPILER and COMPILER_PACKAGE.
parse_release() {
	[[ $1 =~ $RELEASE_FORM ]] ||
		die "$1 is not the release of one of Debian's 6.1, 6.12 and 7.3 kernels for amd64 or arm64" \
			"Those look like 6.1.0-61-amd64 or 6.12.122+deb12-arm64; uname -r shows yours."
	LINUX=${BASH_REMATCH[2]:-6.1} DEBIAN=${BASH_REMATCH[3]:-12}
	build_for "${BASH_REMATCH[6]}"
	case $DEBIAN-$LINUX in
	12-*) SUITE=bookworm COMPILER=gcc-12 ;;
	13-6.12) SUITE=trixie COMPILER=gcc-14 ;;
	*) SUITE=trixie-backports COMPILER=gcc-14 ;;
	esac
	COMPILER_PACKAGE=$COMPILER${CROSS:+-$(tr _ - <<<"${CROSS%-}")}
	COMPILER=$CROSS$COMPILER
	[ "$LINUX" = 6.1 ] || SERIES_SOURCES+=(tools/net/ynl/generated/Makefile)
}

# A kernel's build tools are binaries for the Debian that it was made for, or a later one.
host_can_build() {
	local host
	host=$(sed -nE 's/^(ID|VERSION_ID)="?([^"]*)"?$/\2/p' /etc/os-release | sort | paste -sd' ')
	[[ $host =~ ^([0-9]+)\ debian$ ]] && ((BASH_REMATCH[1] >= DEBIAN))
}

# generated KERNEL HEADER: the string that this generated header defines.
generated() { sed -n 's/^#define [A-Z_]* "\(.*\)"$/\1/p' "$1/build/include/generated/$2"; }

release_of() { generated "$1" utsrelease.h; }
debian_version() { generated "$1" package.h | awk '{ print $2 }'; }

# The version of the Debian package that the lab's source came from.
lab_version() { src log -1 --format=%s base | awk '/^linux-source-/ { print $2 }'; }

# The end of its release, such as amd64 or arm64-16k
lab_flavour() { echo "$(debian_arch "$LAB_ARCH")-$PAGES" | sed 's/-4k$//'; }

lab_release() {
	local version debian=13
	version=$(lab_version)
	if [ "$VERSION" = 6.1 ]; then
		[ -s "$STORE/abi-name" ] || find_abi_name "$version"
		echo "$(<"$STORE/abi-name")-$(lab_flavour)"
	else
		[[ ! $version =~ (deb|bpo)12 ]] || debian=12
		echo "${version%%-*}+deb$debian-$(lab_flavour)"
	fi
}

# find_abi_name VERSION: only the metapackage knows that 6.1.197-1 is 6.1.0-61.
find_abi_name() {
	DEB_ARCH=amd64 "$SCRIPTS/build/download" deb bookworm "linux-image-amd64=$1" "$TMP/meta"
	dpkg-deb -f "$TMP"/meta/*.deb Depends | grep -oE '6\.1\.0-[0-9]+' >"$STORE/abi-name"
}

# Where the lab keeps Debian's build of its kernel
lab_binary() { echo "$STORE/binary-$(lab_flavour)"; }

# sign KERNEL FILE: with SIGN_KEY and SIGN_CERT.
sign() {
	"$1/build/scripts/sign-file" sha256 "$SIGN_KEY" "$SIGN_CERT" "$2" ||
		die "cannot sign with SIGN_KEY=$SIGN_KEY and SIGN_CERT=$SIGN_CERT" \
			"The key is a PEM file or a pkcs11: URI; KBUILD_SIGN_PIN gives its passphrase."
}
