# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # the command sets here
# Replace the loaded RDMA stack, whole or not at all.
#
# All that must come back is written to /run before anything is unloaded. After a kill, the
# next command brings it back from there.

CORE=(ib_core iw_cm rdma_cm ib_uverbs rdma_ucm)
# Exists from before the first unload until everything is back. It sets MODULES, PARAMETERS,
# and OLD, the copy of our modules that was in use.
JOURNAL=/run/rdma-restrack/journal
SETTINGS=/run/rdma-restrack/settings
SERVICES=(rdma-findings.service rdma-metrics.timer)
PAUSED=/run/rdma-restrack/paused

was_interrupted() { [ -f $JOURNAL ]; }

write_journal() {
	OLD=
	! ours_is_loaded || OLD=$(chosen)
	PARAMETERS=()
	remember_parameters "${MODULES[@]}"
	"$here/settings" save >$SETTINGS || die "the settings could not be saved. Nothing was changed."
	declare -p MODULES PARAMETERS OLD | sed 's/^declare /&-g /' >$JOURNAL.new
	mv $JOURNAL.new $JOURNAL
}

# The tool's services hold a netlink socket, and so the core. Stop them for the time of a swap.
pause_services() {
	local unit
	for unit in "${SERVICES[@]}"; do
		! systemctl --quiet is-active "$unit" 2>/dev/null || echo "$unit"
	done >>$PAUSED
	xargs -r systemctl stop <$PAUSED || true
}

resume_services() {
	[ ! -f $PAUSED ] || xargs -r systemctl --no-block start <$PAUSED || true
	rm -f $PAUSED
}

# On exit. A journal that is still there needs its settings and the old modules.
clean_up() {
	[ ! -f "$GATE" ] || remove_gate_rules
	was_interrupted && return
	resume_services
	rm -f "$RUN"/{settings,journal.new,rules,nvme-*}
	drop_unused_copies
}

# Load what was loaded: as many as will load, but fail unless all do.
load_all() {
	local copy module proof=() status=0
	copy=$(chosen)
	# Find out now, and not when a job starts, that our core does not load.
	[[ -z $copy || $copy = "$OLD" ]] || proof=("${CORE[@]}")
	remove_gate_rules
	for module in "${MODULES[@]}" "${proof[@]}"; do
		[ "$module" != siw ] || can_load "$copy" siw || continue
		load "$module" || { say "$module did not load" && status=1; }
	done
	open_gate
	for module in $(stock_modules "$copy"); do say "our $module did not load" && status=1; done
	return $status
}

# Sets LOST to what did not come back.
restore_settings() {
	local lost status=0
	lost=$("$here/settings" restore <$SETTINGS) || status=$?
	mapfile -t LOST <<<"$lost"
	return $status
}

# give_up CAUSE: name what is lost, as nothing else remembers it.
give_up() {
	rm $JOURNAL
	die "$1, and these could not be restored:" "${LOST[@]}"
}

# Bring everything back on the modules that are chosen now.
put_back() {
	if ! load_all; then
		restore_settings || true
		die "the swap failed, and so did putting the old modules back; dmesg may say why" \
			"The same command tries again. A reboot brings the kernel's own modules;" \
			"first run rdma-restrack off --at-boot."
	fi
	restore_settings || give_up "the swap failed. The old modules are back"
	rm $JOURNAL
}

roll_back() {
	local modules
	close_gate || true
	mapfile -t modules < <(stack)
	if [ -n "$(users "${modules[@]}")" ] || ! unload "${modules[@]}"; then
		load_all || true
		restore_settings || true
		die "the swap failed, and cannot be undone while the new modules are in use" \
			"rdma-restrack status names their users. Stop them, and run the same command again."
	fi
	choose "$OLD"
	put_back
}

# Bring back what a killed swap has taken away, on whichever modules it had got to.
recover() {
	"$here/settings" clean
	was_interrupted || return 0
	say "finishing a swap that was interrupted"
	# shellcheck source=/dev/null
	. $JOURNAL
	if [ "$(chosen)" = "$OLD" ]; then
		put_back
	elif load_all; then
		restore_settings || give_up "the interrupted swap has loaded its modules"
		rm $JOURNAL
	else
		roll_back
	fi
}

# refuse_obstacles WORD COPY: die if anything is in the way.
refuse_obstacles() {
	local obstacles
	obstacles=$(in_the_way "$2")
	[ -n "$obstacles" ] || return 0
	mapfile -t obstacles <<<"$obstacles"
	die "nothing was changed, as these are in the way:" "${obstacles[@]}" \
		"Stop them and try again, or run rdma-restrack $1 --at-boot and reboot."
}

# swap WORD COPY
swap() {
	pause_services
	close_gate || die "nothing was changed, as udevd would go on loading the old modules"
	mapfile -t MODULES < <(stack)
	refuse_obstacles "$@"
	write_journal

	if ! unload "${MODULES[@]}"; then
		put_back
		refuse_obstacles "$@"
		die "nothing was changed, as RDMA came into use during the swap" "Try again."
	fi
	choose "$2"
	if load_all; then
		restore_settings && rm $JOURNAL && return
		say "these did not come back on the new modules:"
		printf '  %s\n' "${LOST[@]}" >&2
	fi
	roll_back
	die "the swap failed, and the old modules are back; dmesg may say why"
}
