#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The scene of make run, on the kernel and the rdma that make deb packages.
# full: 6.12
. "$(dirname "$0")/../../scripts/lib.sh"

"$SCRIPTS/package/kernel"
"$SCRIPTS/package/tool"
"$SCRIPTS/build/actors"
root=$TMP/root
for deb in "$OUT"/deb/{linux-image-*-restrack,iproute2-rdma-restrack}_*.deb; do dpkg-deb -x "$deb" "$root"; done
cp "$root"/boot/vmlinuz-* "$root/bzImage"
depmod -b "$root" "$(basename "$root"/lib/modules/*)"
rdma=$(cd "$root" && find . -type f -path '*bin/rdma')
"$SCRIPTS/guest/boot" "$root" "$OUT/deb-guest" "RDMA=/lab/image/$rdma tests/lab/scene.sh"
