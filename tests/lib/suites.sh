# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A suite is an executable tests/SUBJECT/NAME.sh. Lines in its head say how it runs:
#
#   # lab: SETTINGS     in a guest that is booted with these, and otherwise on the host
#   # needs: PROGRAM    after this has run on the host
#   # full: BASE...     only in make test-full, on these bases
#
# Suites with the same settings share a boot. One that needs its own sets BOOT to any word.
# One that sets PLAIN=1 or DEBIAN_ONLY=1 is left out where Debian's kernel cannot serve.

suites() { find "$REPO/tests" -mindepth 2 -maxdepth 2 -name '*.sh' -executable | sort; }

# header KEY SUITE: the rest of its lines "# KEY: ...". Fails if it has none.
header() { sed -n "s/^# $1: //p" "$2" | grep .; }
