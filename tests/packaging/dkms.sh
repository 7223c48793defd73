#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The DKMS package on a whole Debian system. Real dkms builds in a chroot, as a compiler is
# too slow under emulation. Then that system boots, with its own initramfs and systemd.
# full: 6.12 6.1
. "$(dirname "$0")/../../scripts/lib.sh"
. "$REPO/tests/lib/tap.sh"
. "$REPO/tests/packaging/lib/documented.sh"

results=$OUT/dkms-guest-$BASE
suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
OVMF=/usr/share/OVMF
# OVMF's variables for tests trust this key, whose passphrase is no secret.
KEY=/usr/share/ovmf/PkKek-1-snakeoil

"$SCRIPTS/build/packages" genext2fs mmdebstrap openssl ovmf uidmap
"$SCRIPTS/build/tool"
"$SCRIPTS/build/actors"
rm -rf "$results"
mkdir -p "$results" "$TMP/in"
cd "$REPO"
DEB_DIR=$TMP/in/out/deb bash -ec "$(build_lines docs/installing.md 'Following kernel upgrades' 1)" >&2
cp docs/installing.md tests/{lib/tap.sh,packaging/lib/{documented.sh,dkms-chroot,dkms-test.service}} "$TMP/in"
openssl pkey -in $KEY.key -passin pass:snakeoil -out "$TMP/in/mok.key"
openssl x509 -in $KEY.pem -outform DER -out "$TMP/in/mok.pub"

# shellcheck disable=SC2016 # for apt and mmdebstrap
make_system() {
	apt-get indextargets --no-release-info --format 'deb $(REPO_URI) $(RELEASE) $(COMPONENT)' |
		grep -E " $suite(-security)? main\$" | sort -u | mmdebstrap --variant=apt --include \
		systemd-sysv,udev,initramfs-tools,zstd,openssl,procps,rdmacm-utils,ibverbs-providers,libmnl0 \
		--include rdma-core,ibacm,ibverbs-utils \
		--customize-hook="copy-in $TMP/in /" --customize-hook="chroot \"\$1\" /in/dkms-chroot $BASE" \
		--customize-hook="sync-out /out $TMP" "$suite" "$TMP/disk.ext2" -
}

# boot STAGE KERNEL_ARGUMENTS [QEMU_OPTION...]: tests/packaging/lib/dkms-guest has the stages.
boot() {
	local accel=tcg
	[ ! -w /dev/kvm ] || ! grep -qwE 'vmx|svm' /proc/cpuinfo || accel=kvm
	timeout "${TIMEOUT:-1800}" qemu-system-x86_64 -M q35 -accel $accel -nic none -nodefaults -display none \
		-no-reboot -m 2048 -kernel "$TMP/vmlinuz" -initrd "$TMP/initrd" \
		-append "console=ttyS0 panic=-1 no_timer_check mitigations=off root=/dev/vda rw STAGE=$1 $2" \
		-drive "file=$TMP/disk.ext2,format=raw,if=virtio" \
		-virtfs "local,mount_tag=repo,path=${REPO//,/,,},security_model=none,readonly=on" \
		-serial "file:$results/$1.log" -serial "file:$results/$1.output" "${@:3}" </dev/null
	cat "$results/$1.output"
	grep -q '^passed' "$results/$1.output" && ! grep -aE 'WARNING:|BUG:|Oops' "$results/$1.log"
}

relay() {
	local line
	while read -r line; do
		case $line in
		'ok '*) check "${line#ok * }" true ;;
		'not ok '*) check "${line#not ok * }" false ;;
		'#'*) echo "$line" ;;
		esac
	done <"$1"
}

logged dkms "making a Debian system, and building with dkms in it" make_system
relay "$TMP/chroot.tap"
check "it swaps in, and the scene runs" boot swap ''
check "once signatures are enforced, it boots with stock modules" boot untrusted module.sig_enforce=1
cp $OVMF/OVMF_VARS_4M.snakeoil.fd "$TMP/variables"
check "with a trusted key it boots with ours, swaps back and is purged" boot trusted module.sig_enforce=1 \
	-drive if=pflash,format=raw,readonly=on,file=$OVMF/OVMF_CODE_4M.fd \
	-drive "if=pflash,format=raw,file=$TMP/variables"
plan
