#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# lab: FLAVOR=debian PLAIN=1 DEVICES=0 CPUS=1
# needs: tests/packaging/lib/build
# An operator's day with the package of make modules, on Debian's kernel. Each check
# starts from where the one before it ended.
. "$(dirname "$0")/../lib/tap.sh"
. "$(dirname "$0")/lib/machine.sh"
. "$(dirname "$0")/lib/documented.sh"

DEBS=$BUILT/out/deb
README=${README:-/repo/README.md}
PACKAGE=rdma-restrack-modules-$RELEASE
OURS=/usr/lib/$PACKAGE/$RELEASE
LOADED='ib_core ib_uverbs iw_cm nvme_rdma rdma_cm rdma_rxe rdma_ucm'
AT_BOOT=/etc/systemd/system/sysinit.target.wants/rdma-restrack.service

loaded() { cut -d' ' -f1 /proc/modules | sort; }

# A module that is loaded again gets a new directory.
snapshot() {
	stat -c '%n %i' /sys/module/{ib_core,rdma_ucm,rdma_rxe}
	"$RDMA_6_1" link show
	cat /run/modprobe.d/* 2>/dev/null || true
	ls $AT_BOOT 2>&1 || true
}

# refused PATTERN COMMAND...: and nothing has changed. What it said is in /tmp/said.
refused() {
	local before
	before=$(snapshot)
	fails_with "$@" >/tmp/said || { cat /tmp/said && return 1; }
	cat /tmp/said
	diff <(echo "$before") <(snapshot)
}

not_installed() {
	refused "$1" dpkg -i "$2"/rdma-restrack-*.deb
	[ -z "$(compgen -G '/usr/lib/rdma-restrack*')" ]
}

ofed_refuses() {
	install /bin/true /usr/bin/ofed_info
	trap 'rm /usr/bin/ofed_info' EXIT
	"$@"
}

installs() {
	local before
	before=$(snapshot)
	dpkg -i "$DEBS"/rdma-restrack-*.deb
	diff <(echo "$before") <(snapshot)
	rdma-restrack status | diff - <(printf '%s\n' 'now: off' 'at boot: off' "modules for $RELEASE: $OURS")
}

holds_what_the_series_changes() {
	cd "$OURS"
	[ "$(echo *.ko)" = "$(printf '%s.ko\n' ib_{core,iser,mthca,srp,uverbs} iw_{cm,cxgb4} mlx5_ib \
		nvme{,t}_rdma rdma_{cm,rxe,ucm} rpcrdma siw | paste -sd' ')" ]
}

names_a_process() {
	exec 3</dev/infiniband/uverbs0
	sleep 600 >/dev/null 2>&1 &
	pid=$!
	exec 3<&-
	trap 'kill $pid; wait $pid || true' EXIT
	refused "^  process $pid \(sleep\)" rdma-restrack on
	grep 'module ib_uverbs is in use' /tmp/said
}

names_a_module() {
	mkdir /sys/kernel/config/rdma_cm/rxe0
	trap 'rmdir /sys/kernel/config/rdma_cm/rxe0' EXIT
	refused 'module rdma_cm is in use' rdma-restrack on
}

refuses_another_build() {
	cp "$OURS/uts-version" /tmp
	trap 'cp /tmp/uts-version "$OURS"' EXIT
	echo '#1 SMP Debian 6.12.1-2' >"$OURS/uts-version"
	refused 'for another build' rdma-restrack on
}

refuses_after_an_upgrade() {
	installed "linux-image-$RELEASE" 99-1
	trap 'installed "linux-image-$RELEASE" "$(kernel_version)"' EXIT
	refused 'was upgraded to 99-1' rdma-restrack on
}

rolls_back() {
	local before
	before=$(loaded)
	cp "$OURS/rdma_ucm.ko" /tmp
	trap 'cp /tmp/rdma_ucm.ko "$OURS"' EXIT
	truncate -s 4096 "$OURS/rdma_ucm.ko"
	fails_with 'the old modules are back' rdma-restrack on
	[[ -z $(ours) && ! -L $AT_BOOT && -z $(find /run/{modprobe.d,rdma-restrack} -mindepth 1) ]]
	diff <(echo "$before") <(loaded)
	pings
}

swaps_in() {
	local before
	before=$(loaded)
	rdma-restrack on
	[[ $(ours) = "$LOADED" && -f $AT_BOOT ]]
	diff <(echo "$before") <(loaded)
	"$RDMA_6_1" link show rxe0/1 | grep 'ACTIVE .* netdev dummy0'
}

# The CRCs of Debian's module match, and it would corrupt memory.
refuses_a_mixture() {
	rmmod rdma_ucm
	fails_with 'Exec format error' modprobe --ignore-install rdma_ucm
	dmesg | grep 'refusing rdma_ucm, which is stock'
	modprobe rdma_ucm
	[ "$(ours)" = "$LOADED" ]
}

keeps_parameters() {
	[ "$(cat /sys/module/ib_core/parameters/{send_queue_size,netns_mode} | paste -sd' ')" = '256 N' ]
	[ "$(</sys/module/nvme_rdma/parameters/register_always)" = N ]
}

does_nothing_twice() {
	local before
	before=$(snapshot)
	rdma-restrack on | grep 'Already on'
	diff <(echo "$before") <(snapshot)
}

names_the_workloads() {
	"$RDMA_6_1" link add siw0 type siw netdev dummy1
	(
		# shellcheck source=scripts/guest/workloads.sh
		. /repo/scripts/guest/workloads.sh
		start_workloads
		refused 'nothing was changed' rdma-restrack off
	)
	"$RDMA_6_1" link delete siw0
	[ "$(grep -cE '^  process [0-9]+ \(rping\)' /tmp/said)" = 4 ]
	grep 'module nvme_rdma drives the controller nvme' /tmp/said
	grep 'module nvmet_rdma exports nqn' /tmp/said
	grep 'device siw0 needs siw' /tmp/said
}

# Every module of Debian's that rests on the core. Some are ours, and modprobe must know.
the_rest_loads() {
	local before modules
	before=$(loaded)
	mapfile -t modules < <(sed -n 's|^[^:]*/\([^/]*\)\.ko[^/]*:.*/ib_core\.ko.*|\1|p' \
		"/lib/modules/$RELEASE/modules.dep")
	[ ${#modules[@]} -gt 30 ]
	modprobe -a "${modules[@]}"
	[ -z "$(comm -13 <(loaded) <(printf '%s\n' "${modules[@]//-/_}" | sort))" ]
	diff <(ours | tr ' ' '\n') <(basename -s .ko "$OURS"/*.ko | sort)
	# One adapter's driver stays, to be swapped.
	grep -vxFf <(echo "$before" && echo ib_mthca) <(cut -d' ' -f1 /proc/modules) |
		grep -xFf <(printf '%s\n' "${modules[@]//-/_}") | xargs /bb/rmmod
}

swaps_out() {
	rdma-restrack off
	[[ -z $(ours) && ! -L $AT_BOOT && -d /sys/module/ib_mthca ]]
	pings
}

now_and_at_boot_are_apart() {
	rdma-restrack on --at-boot
	[[ -z $(ours) && -f $AT_BOOT ]]
	rdma-restrack on --now
	rdma-restrack off --now
	[[ -z $(ours) && -f $AT_BOOT ]]
	rdma-restrack off --at-boot
	[ ! -L "$AT_BOOT" ]
}

follows_the_readme() {
	cd "$BUILT"
	run_lines "$(machine_lines "$README" 'Using it' 1)"
	# The workloads have left the NVMe target loaded.
	diff <(ours | tr ' ' '\n') <(tr ' ' '\n' <<<"$LOADED ib_mthca nvmet_rdma" | sort)
}

# Debian's rdma prints nothing here, and succeeds.
our_tool_is_on_the_path() {
	pid=$(workload name holder open rxe0)
	pid=${pid#* }
	trap 'kill $pid; while "$RDMA_6_1" res show ctx | grep -q .; do :; done' EXIT
	PATH=/usr/sbin:/usr/bin rdma res show holders | grep "pid $pid "
}

manual() { zcat "$(man -C /dev/null -M /usr/share/man -w "$1")"; }

our_man_pages_are_found() {
	manual rdma-resource | grep -m1 'rdma.*resource.*tables'
	manual rdma-resource-tables | grep -m1 holders
	manual rdma-restrack | grep -m1 'interrupted:'
}

our_completion_is_found() {
	# shellcheck disable=SC2016 # for that shell
	PATH=/usr/sbin:/usr/bin bash -c '. /usr/share/bash-completion/bash_completion; _completion_loader rdma
		COMP_LINE="rdma resource show hol" COMP_WORDS=(rdma resource show hol) COMP_CWORD=3 COMP_POINT=22
		"$(complete -p rdma | sed "s/.*-F \([^ ]*\).*/\1/")" rdma hol show; echo "${COMPREPLY[@]}"' | grep -w holders
}

says_that_older_modules_are_loaded() {
	rdma-restrack status >/tmp/said
	[[ $(</tmp/said) != *outdated* ]]
	dpkg -i "$BUILT"/signed/*.deb
	rdma-restrack status | grep '^outdated: '
}

# Run our hook as mkinitramfs does, into /tmp/initramfs.
run_hook() {
	mkdir -p /tmp/initramfs/etc/modprobe.d /usr/lib/modules
	/bb/mount --bind /lib/modules/ /usr/lib/modules
	DESTDIR=/tmp/initramfs MODULESDIR=/lib/modules/$RELEASE version=$RELEASE verbose=n CONFDIR=/etc \
		/usr/share/initramfs-tools/hooks/rdma-restrack
}

stays_while_in_use() {
	exec 3</dev/infiniband/uverbs0
	dpkg --purge "$PACKAGE" 3<&- >/tmp/said 2>&1 || true
	cat /tmp/said
	exec 3<&-
	run_hook
	ls /tmp/initramfs/usr/lib/modules/*/kernel/drivers/infiniband/core/{ib_core,iw_cm,rdma_cm}.ko.xz
	grep 'cannot be removed while its modules are in use' /tmp/said
}

initramfs_leaves_the_drivers_for_later() {
	local modprobe=(modprobe -C /tmp/initramfs/etc/modprobe.d --show-depends)
	grep update-initramfs "/var/lib/dpkg/info/$PACKAGE.triggers"
	"${modprobe[@]}" nvme_rdma | grep /mlx5_ib.ko
	[[ $("${modprobe[@]}" auxiliary:mlx5_core.rdma) != *mlx5_ib* ]]
	modprobe -C /dev/null --show-depends auxiliary:mlx5_core.rdma | grep /mlx5_ib.ko
}

is_purged() {
	[[ -z $(ours) && -z $(find /etc /run /tmp/usr/upper -name '*restrack*' ! -type d ! -name '*.lock') ]]
	[[ $(/usr/bin/rdma -V) != *restrack* && -z $(dpkg-divert --list) ]]
	pings
}

takes_the_way_back() {
	run_lines "$(machine_lines "$README" 'Using it' 2)"
	is_purged
}

purges() {
	dpkg -i "$DEBS"/rdma-restrack-*.deb
	rdma-restrack on
	dpkg --purge "$PACKAGE"
	is_purged
}

# The key was trusted when the package was installed, or signatures were not enforced yet.
lockdown_refuses_the_swap() {
	dpkg -i "$BUILT"/signed/*.deb
	trap 'dpkg --purge "$PACKAGE" 2>&1' EXIT
	[ "$(modinfo -F signer "$OURS/siw.ko")" = rdma-restrack ]
	echo integrity >/sys/kernel/security/lockdown
	refused 'loads only signed modules' rdma-restrack on
}

sig_enforce_refuses() {
	/bb/umount /sys/kernel/security
	echo 1 >/sys/module/module/parameters/sig_enforce
	not_installed 'loads only signed modules' "$DEBS"
}

set_up_machine
/bb/rmmod rdma_rxe rdma_ucm rdma_cm iw_cm ib_cm ib_uverbs ib_core
modprobe ib_core send_queue_size=256 netns_mode=N
modprobe nvme_rdma register_always=N
modprobe -a rdma_ucm rdma_rxe
add_links

check "DOCA-OFED refuses the installation" ofed_refuses not_installed DOCA-OFED "$DEBS"
check "dpkg installs the package, which loads nothing" installs
check "it holds the modules that the series changes, and no other" holds_what_the_series_changes
check "a mistyped command is refused" refused 'not understood' rdma-restrack on --nwo
check "DOCA-OFED refuses the swap" ofed_refuses refused DOCA-OFED rdma-restrack on
check "a process in the way is named" names_a_process
check "a module in the way is named" names_a_module
check "modules for another build of the release are refused" refuses_another_build
check "so is a kernel that was upgraded under the running one" refuses_after_an_upgrade
check "a failed load puts the old modules and links back" rolls_back
check "on swaps the core, and brings back the other modules and rxe0" swaps_in
check "module parameters survive" keeps_parameters
check "our core refuses Debian's rdma_ucm" refuses_a_mixture
check "a second on does nothing" does_nothing_twice
check "rping and NVMe-oF run, over Debian's ib_cm and NVMe modules" plays_the_scene
check "off names the workloads, and the siw device that it could not make again" names_the_workloads
check "every other RDMA module of Debian's loads beside our core" the_rest_loads
check "off brings Debian's modules back" swaps_out
check "module parameters survive that too" keeps_parameters
check "--now and --at-boot each leave the other alone" now_and_at_boot_are_apart
check "the README's commands swap our modules in" follows_the_readme
check "they leave our rdma on the PATH" our_tool_is_on_the_path
check "and its man pages" our_man_pages_are_found
check "and its completion" our_completion_is_found
check "after an upgrade, status says that older modules are loaded" says_that_older_modules_are_loaded
check "a purge while RDMA is in use fails, and an initramfs still gets the core" stays_while_in_use
check "the initramfs loads mlx5_ib only for a user of RDMA" initramfs_leaves_the_drivers_for_later
check "the README's way back leaves nothing" takes_the_way_back
check "a purge swaps out, and leaves nothing" purges
check "lockdown refuses the swap" lockdown_refuses_the_swap
check "lockdown refuses an unsigned package" not_installed 'loads only signed' "$DEBS"
check "lockdown refuses a package with an unknown key" not_installed 'loads only signed' "$BUILT/signed"
check "lockdown refuses the DKMS package" not_installed 'loads only signed' "$BUILT/dkms"
check "so does module.sig_enforce" sig_enforce_refuses
check "RDMA still works" pings
plan
