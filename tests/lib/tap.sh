# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# TAP for shell tests: check as often as you like, then plan.

checks=0

# check TITLE COMMAND...: the command runs in a subshell, where any failing step fails it.
check() {
	local output status flags=$-
	set +e
	output=$(
		set -e
		"${@:2}" 2>&1
	)
	status=$?
	[[ $flags != *e* ]] || set -e
	if [ $status = 0 ]; then
		echo "ok $((++checks)) $1"
	else
		printf '%s\n' "$output" | sed 's/^/# /'
		echo "not ok $((++checks)) $1"
	fi
}

plan() { echo "1..$checks"; }

# fails_with PATTERN COMMAND...: it must fail, and say this.
fails_with() {
	local output status=0
	output=$("${@:2}" 2>&1) || status=$?
	echo "$output"
	[ $status != 0 ] && grep -qE -- "$1" <<<"$output"
}
