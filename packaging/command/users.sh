# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # the command sets here
# Who uses the RDMA stack, and would be hurt or would hinder if it were unloaded.

# found WORD: the rest of each line that inspect has begun with this word.
found() {
	local word rest
	while read -r word rest; do [ "$word" != "$1" ] || echo "$rest"; done <<<"$inspected"
}

# systemd holds the sockets of units such as ibacm.socket.
socket_units() {
	{ systemctl list-sockets --no-legend --full 2>/dev/null || true; } |
		awk '$1 == "rdma" { print "socket " $3 " listens on RDMA netlink: systemctl stop " $3 }' | grep .
}

# Those with a device open or mapped, or with an RDMA netlink socket.
busy_processes() {
	local pid name unit tests=(-lname '/dev/infiniband/*' -o -lname 'anon_inode:\[infinibandevent\]')
	for name in $(found socket); do tests+=(-o -lname "socket:\\[$name\\]"); done
	{
		find /proc/[0-9]*/fd -maxdepth 1 \( "${tests[@]}" \) || true
		grep -l ' /dev/infiniband/' /proc/[0-9]*/maps || true
	} 2>/dev/null | cut -d/ -f3 | sort -nu | while read -r pid; do
		[ "$pid" != 1 ] || ! socket_units || continue
		{ name=$(<"/proc/$pid/comm") && unit=$(<"/proc/$pid/cgroup"); } 2>/dev/null || continue
		[[ $unit =~ :/system.slice/(.*/)?([^/[:space:]]+\.service) ]] && unit=" of ${BASH_REMATCH[2]}" || unit=
		# A swap stops that service itself.
		[[ $unit != ' of rdma-findings.service' || -f $PAUSED ]] || continue
		printf 'process %s (%q)%s\n' "$pid" "$name" "$unit"
	done
}

# A line "MODULE REASON" for each reason why one of these modules cannot be unloaded
module_reasons() {
	local module reasons owners
	reasons=$'\n'$(storage_users && found module)
	echo "$reasons"
	for module; do
		[[ $reasons != *$'\n'"$module "* ]] || continue
		owners=$'\n'$inspected$'\n'
		if [[ $owners = *$'\n'"cm_id $module"$'\n'* ]] ||
			{ [[ $owners = *$'\n'"pd $module"$'\n'* ]] && ! has_idle_pds "$module"; }; then
			echo "$module has connections or listeners"
		elif is_held "$module"; then
			echo "$module is in use"
		fi
	done
}

# These allocate a PD for each device, which is no sign of use.
has_idle_pds() { is_driver "$1" || [[ $1 =~ ^(ib_core|ib_ipoib|ib_srpt?|rds_rdma)$ ]]; }

# lost_modules DIR MODULE...: what could not be loaded again. An idle siw is no loss.
lost_modules() {
	local module
	for module in "${@:2}"; do
		[ "$module" = siw ] || can_load "$1" "$module" ||
			echo "$module could not be loaded again: modprobe does not find it"
	done
}

# Join the lines "MODULE REASON" of each module.
by_module() {
	awk 'NF {
		module = $1
		sub(/^[^ ]* /, "")
		if (module in reasons) { reasons[module] = reasons[module] "; " $0; next }
		order[++count] = module
		reasons[module] = $0
	}
	END { for (i = 1; i <= count; i++) print "module " order[i] " " reasons[order[i]] }'
}

# users MODULE...: a line for each user of these modules.
users() {
	local inspected
	[ $# != 0 ] || return 0
	inspected=$("$here/inspect" sockets owners ipoib)
	busy_processes
	module_reasons "$@" | by_module
	found other
}

# in_the_way DIR: a line for each obstacle to a swap to the modules in DIR, or to stock's.
in_the_way() {
	local modules inspected name
	! holds "$1" mlx5_ib || overriding_rules
	mapfile -t modules < <(stack)
	[ ${#modules[@]} != 0 ] || return 0
	inspected=$("$here/inspect" sockets owners ipoib smc devices)
	busy_processes
	{
		module_reasons "${modules[@]}"
		lost_modules "$1" "${modules[@]}"
		# Its targets hold no reference on it, and nothing can hold off a new one.
		! is_loaded ib_srp || echo "ib_srp would drop a target that logs in during the swap: modprobe -r ib_srp"
	} | by_module
	found other
	can_load "$1" siw || found siw | while read -r name; do
		printf 'device %s needs siw, which this kernel lacks: rdma link delete %q\n' "$name" "$name"
	done
}
