# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Make a guest of Debian's kernel enough of a Debian machine to install packages on.

RELEASE=$(uname -r)
# What tests/packaging/lib/build has made
BUILT=${BUILT:-/repo/out/modules-test}

# installed PACKAGE VERSION: tell dpkg so.
installed() {
	sed -i "/^Package: $1\$/,/^\$/d" /var/lib/dpkg/status
	printf '%s\n' "Package: $1" 'Status: install ok installed' "Version: $2" 'Architecture: amd64' \
		'Maintainer: none' 'Description: none' '' >>/var/lib/dpkg/status
	touch "/var/lib/dpkg/info/$1.list"
}

kernel_version() { uname -v | sed 's/.* Debian \([^ ]*\) .*/\1/'; }

set_up_machine() {
	local package
	modprobe overlay
	mkdir -p /tmp/usr/{upper,work} /var/{log,lib/{apt/lists,dpkg/{info,updates,alternatives}},cache/apt/archives}
	mkdir -p /etc/apt/{apt.conf,preferences,sources.list}.d /var/log/apt
	/bb/mount -t overlay -o lowerdir=/usr,upperdir=/tmp/usr/upper,workdir=/tmp/usr/work usr /usr
	/bb/mount -t securityfs securityfs /sys/kernel/security
	echo /sbin/modprobe >/proc/sys/kernel/modprobe
	touch /var/lib/dpkg/status
	for package in iproute2 kmod logrotate openssl; do installed $package 1; done
	for package in libc6 libcap2 libjson-c5 libmnl0; do installed $package 99:1; done
	installed "linux-image-$RELEASE" "$(kernel_version)"
}

# The modules that were built outside Debian's kernel.
ours() { awk '/\(.*O.*\)$/ { print $1 }' /proc/modules | sort | paste -sd' '; }

pings() {
	local server
	rping -s -a 192.0.2.1 -p 7000 -C 3 &
	server=$!
	until "$RDMA_6_1" res show cm_id | grep 'LISTEN.*:7000'; do kill -0 $server; done
	[ "$(timeout 60 rping -c -v -a 192.0.2.1 -p 7000 -C 3 | grep -c '^ping data')" = 3 ]
	wait $server
}

# The scene needs siw0 as well as rxe0.
plays_the_scene() {
	"$RDMA_6_1" link add siw0 type siw netdev dummy1
	/repo/tests/lab/scene.sh >/tmp/scene
	cat /tmp/scene
	"$RDMA_6_1" link delete siw0
	grep -q '^1\.\.' /tmp/scene && ! grep '^not ok' /tmp/scene
}

add_links() {
	local n=0 address
	ip link set lo up
	modprobe dummy numdummies=0
	for address in 192.0.2.1 198.51.100.1; do
		ip link add dummy$n type dummy
		ip link set dummy$n up
		ip address add $address/24 dev dummy$n
		n=$((n + 1))
	done
	"$RDMA_6_1" link add rxe0 type rxe netdev dummy0
}
