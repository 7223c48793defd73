# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the scripts that build modules for a Debian kernel share. To them, a KERNEL is a
# directory like /lib/modules/RELEASE, with the stock modules and the headers in build/.

# 6.12.122+deb12-amd64: the series of Linux, its point release, the Debian that it is
# for, and the flavour.
RELEASE_FORM='^(6\.12|7\.3)\.([0-9]+)\+deb(12|13)(\+[0-9]+)?(-cloud|-rt)?-amd64$'

# All that the modules compile from. cxgb4 includes headers of its network driver.
MODULE_SOURCES=(drivers/infiniband drivers/net/ethernet/chelsio drivers/nvme net/sunrpc
	include/rdma include/uapi/rdma)
# With the rest of what the series edits, so that it applies whole.
SERIES_SOURCES=("${MODULE_SOURCES[@]}" Makefile Kbuild MAINTAINERS Documentation/infiniband
	tools/net/ynl/generated/Makefile tools/testing/selftests)

# parse_release RELEASE: set LINUX, POINT, DEBIAN, SUITE and COMPILER.
parse_release() {
	[[ $1 =~ $RELEASE_FORM ]] ||
		die "$1 is not the release of one of Debian's 6.12 and 7.3 kernels for amd64" \
			"Those look like 6.12.122+deb12-amd64; uname -r and ls /lib/modules show yours."
	LINUX=${BASH_REMATCH[1]} POINT=${BASH_REMATCH[2]} DEBIAN=${BASH_REMATCH[3]}
	case $DEBIAN-$LINUX in
	12-*) SUITE=bookworm COMPILER=gcc-12 ;;
	13-6.12) SUITE=trixie COMPILER=gcc-14 ;;
	*) SUITE=trixie-backports COMPILER=gcc-14 ;;
	esac
}

# A kernel's build tools are binaries for the Debian that it was made for, or a later one.
host_can_build() {
	local host
	host=$(sed -nE 's/^(ID|VERSION_ID)="?([^"]*)"?$/\2/p' /etc/os-release | sort | paste -sd' ')
	[[ $(uname -m) = x86_64 && $host =~ ^([0-9]+)\ debian$ ]] && ((BASH_REMATCH[1] >= DEBIAN))
}

# generated KERNEL HEADER: the string that this generated header defines.
generated() { sed -n 's/^#define [A-Z_]* "\(.*\)"$/\1/p' "$1/build/include/generated/$2"; }

release_of() { generated "$1" utsrelease.h; }
debian_version() { generated "$1" package.h | awk '{ print $2 }'; }

# The version of the Debian package that the lab's source came from.
lab_version() { src log -1 --format=%s base | awk '/^linux-source-/ { print $2 }'; }

lab_release() {
	local version debian=13
	version=$(lab_version)
	[[ ! $version =~ (deb|bpo)12 ]] || debian=12
	echo "${version%%-*}+deb$debian-amd64"
}

# sign KERNEL FILE: with SIGN_KEY and SIGN_CERT.
sign() {
	"$1/build/scripts/sign-file" sha256 "$SIGN_KEY" "$SIGN_CERT" "$2" ||
		die "cannot sign with SIGN_KEY=$SIGN_KEY and SIGN_CERT=$SIGN_CERT" \
			"The key is a PEM file or a pkcs11: URI; KBUILD_SIGN_PIN gives its passphrase."
}
