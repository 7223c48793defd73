#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tool's package beside Debian 12's iproute2, through an upgrade to Debian 13's, in a guest.
# full: 6.12
. "$(dirname "$0")/../../scripts/lib.sh"
. "$REPO/tests/lib/tap.sh"

"$SCRIPTS/package/tool"
mkdir "$TMP/debs"
cp "$OUT"/deb/iproute2-rdma-restrack_*.deb "$TMP/debs/ours.deb"
for suite in bookworm trixie; do
	"$SCRIPTS/build/download" deb $suite iproute2 "$TMP/$suite"
	mv "$TMP/$suite"/*.deb "$TMP/debs/$suite.deb"
done

cat >"$TMP/debs/check" <<'END'
set -ex
cd "$(dirname "$0")"
root=/tmp/root
mkdir -p $root/var/lib/dpkg
dpkg() { command dpkg --root=$root --log=/dev/null --force-script-chrootless --force-depends "$@"; }
is_theirs() { dpkg-deb --fsys-tarfile "$1" | tar -xO ./usr/bin/rdma | cmp - "$root/usr/bin/$2"; }

dpkg --unpack bookworm.deb
dpkg --install ours.deb
is_theirs bookworm.deb rdma.iproute2
dpkg --unpack trixie.deb
is_theirs trixie.deb rdma.iproute2
dpkg --install ours.deb
$root/usr/bin/rdma -V | grep -E 'restrack [0-9a-f]{12}$'
$root/usr/bin/rdma --brief res show qp | grep GSI
test -s $root/usr/share/bash-completion/completions/rdma
test -L $root/etc/systemd/system/multi-user.target.wants/rdma-findings.service
test -L $root/etc/systemd/system/timers.target.wants/rdma-metrics.timer
zgrep -q 'resource.*tables' $root/usr/share/man/man8/rdma-resource.8.gz
dpkg --remove iproute2-rdma-restrack
dpkg-deb --fsys-tarfile trixie.deb | tar -xO ./usr/share/man/man8/rdma.8.gz | cmp - $root/usr/share/man/man8/rdma.8.gz
is_theirs trixie.deb rdma
END
check "it installs beside iproute2, outlasts an upgrade of that, and gives rdma back" \
	env FLAVOR="$("$SCRIPTS/build/flavor")" SHARE="$TMP/debs" "$SCRIPTS/guest/in-guest" guest "bash $TMP/debs/check"
plan
