#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The lab's scripts, on a toy series for a toy kernel in a cache of its own.
. "$(dirname "$0")/../../scripts/lib.sh"
. "$SCRIPTS/series/lib.sh"
. "$REPO/tests/lib/tap.sh"

unset BASE STOCK KERNEL_SRC IPROUTE2_SRC IPROUTE2_BASE SUBMITTER FORCE
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=Test,EMAIL=test@example.invalid}

# toy_kernel DIR VERSION PATCHLEVEL
toy_kernel() {
	mkdir -p "$1/drivers"
	printf 'VERSION = %s\nPATCHLEVEL = %s\nSUBLEVEL = 200\n' "$2" "$3" >"$1/Makefile"
	printf 'Maintainers List\n\nRAID\nF:\ta\n\nRUST\nF:\tb\n' >"$1/MAINTAINERS"
	echo '/*' >"$1/.gitignore"
	touch "$1/Kbuild"
	seq 40 | tee "$1/drivers/old.c" >"$1/drivers/same.c"
}

lab() { "$(find scripts/{series,build} -name "$1")" "${@:2}"; }
is_ported() { (PROJECT=linux PATCHES=patches/linux FILES=. VERSION=7.3 PRIMARY=6.12 check_port); }
in_tree() { git -C tree/linux-6.12 "$@"; }
edit() { sed -i "$1" "${2:-tree/linux-6.12}/drivers/old.c"; }
commit() { in_tree add -A && in_tree commit -qm "$1"; }
save() { git add -A && git commit -qm Save; }
changed() { git status --porcelain | cut -c4- | paste -sd' '; }
contents() { (cd "$1" && find . -path ./.git -prune -o -type f -exec sha1sum {} + | sort && cat .git/HEAD .git/refs/heads/*); }

# A checkout with two exported patches and a work tree, and a user's tree in ../theirs.
set_up() {
	cd "$(mktemp -dp "$TMP")"
	export RESTRACK_CACHE=$PWD/cache
	toy_kernel cache/linux-6.12/src 6 12
	commit_base cache/linux-6.12/src toy
	toy_kernel theirs 6 12
	commit_base theirs toy
	git init -q 'the repo'
	cd 'the repo'
	mkdir -p patches/linux
	cp -r "$SCRIPTS" .
	cp "$REPO/.gitignore" .
	printf '[first]\n' >patches/linux/series
	lab tree linux
	edit 's/^5$/five/'
	echo new >tree/linux-6.12/drivers/new.c
	commit One
	sed -i 's/^30$/thirty/' tree/linux-6.12/drivers/{old,same}.c
	sed -i 's/^RUST/RDMA\nF:\tc\n\n&/' tree/linux-6.12/MAINTAINERS
	commit Two
	lab export linux
	sed -i 's/^two.patch/[second]\n&/' patches/linux/series
	mkdir patches/linux/second
	mv patches/linux/{first,second}/two.patch
	save
}

scenario() { check "${1//_/ }" with_set_up "$1"; }
with_set_up() {
	set_up
	"$1"
}

a_new_file_and_the_maintainers_entry_are_stored_once() {
	[ "$(cat drivers/new.c)" = new ]
	[ "$(cat MAINTAINERS)" = $'RDMA\nF:\tc' ]
	[ "$(cat patches/linux/*/*.patch | grep -cE '^(\+new|\+RDMA|index )')" = 0 ]
}

a_round_trip_changes_nothing() {
	lab tree linux
	FORCE=1 lab export linux
	[ -z "$(changed)" ]
}

export_rewrites_only_what_changed() {
	GIT_SEQUENCE_EDITOR='sed -i 1s/pick/edit/' in_tree rebase -i base
	edit '10a moves the lines of Two'
	in_tree commit -qa --amend --no-edit
	in_tree rebase --continue
	lab export linux
	[ "$(changed)" = patches/linux/first/one.patch ]
}

postings_survive_a_renamed_patch() {
	in_tree commit -q --amend -m Three
	lab export linux
	[ "$(paste -sd' ' patches/linux/series)" = '[first] one.patch [second] three.patch' ]
	[ "$(ls patches/linux/second)" = three.patch ]
}

# Three brings a file, which Four and Five edit: at both ends, and in each other's lines.
grow_a_file() {
	local file=tree/linux-6.12/drivers/grown.c
	seq -f 'line %g' 30 >$file
	commit Three
	sed -i -e '1i top' -e '10s/.*/ten/' -e '20a added a\nadded b\nadded c' -e 25d $file
	commit Four
	sed -i 's/^added b/changed b/; $a bottom' $file
	commit Five
	lab export linux
}

grown() { in_tree show "$(lab import linux)~$1:drivers/grown.c"; }

a_later_patch_edits_our_file_which_is_stored_once() {
	grow_a_file
	cmp drivers/grown.c tree/linux-6.12/drivers/grown.c
	diff <(grown 2) <(seq -f 'line %g' 30)
	grown 1 | grep -x 'added b'
	! grep -r 'line 15' patches
}

git_undoes_a_stored_edit() {
	grow_a_file
	grep -x '+changed b' patches/linux/second/five.patch
	git apply -R patches/linux/second/five.patch
	git apply -R patches/linux/second/four.patch
	diff drivers/grown.c <(seq -f 'line %g' 30)
}

a_change_by_hand_goes_to_the_patch_that_brings_the_file() {
	grow_a_file
	save
	sed -i 's/^line 5$/&\nearly/' drivers/grown.c
	diff <(grown 0) drivers/grown.c
	diff <(grown 2) <(seq -f 'line %g' 30 | sed '5a early')
	# The later diffs have moved by a line, and still fit.
	lab tree linux
	FORCE=1 lab export linux
	[ "$(changed)" = drivers/grown.c ]
}

a_change_by_hand_that_a_later_diff_does_not_fit_is_refused() {
	grow_a_file
	save
	sed -i 's/^line 9$/nine/' drivers/grown.c
	fails_with 'four.patch no longer fits drivers/grown.c' lab import linux
	git checkout drivers
	sed -i 's/^changed b$/by hand/' drivers/grown.c
	fails_with 'five.patch no longer fits drivers/grown.c' lab import linux
}

# Export fails unless import gives each commit's tree back.
unusual_edits_of_our_files_make_the_round_trip() {
	local file=tree/linux-6.12/drivers/new.c
	printf '%s\n' '-- a' '++ b' 'New: c' --- $'"\\n" \r \xff ' >>$file
	commit Three
	printf 'no newline' >$file
	chmod +x $file
	commit Four
	sed -i 's/^F:\tc$/&\nF:\td/' tree/linux-6.12/MAINTAINERS
	: >$file
	commit Five
	lab export linux
	[ "$(cat MAINTAINERS)" = $'RDMA\nF:\tc\nF:\td' ]
	save
	FORCE=1 lab export linux
	[ -z "$(changed)" ]
}

a_line_that_is_no_part_of_a_diff_is_refused() {
	echo '<<<<<<< HEAD' >>patches/linux/first/one.patch
	fails_with 'first/one.patch:[0-9]+: this line is no part of a diff' lab import linux
}

export_refuses_to_delete_our_file() {
	rm tree/linux-6.12/drivers/new.c
	commit Three
	fails_with 'Fold that into one.patch' lab export linux
	[ -z "$(changed)" ]
}

unexported_work_is_kept_and_built() {
	edit 's/^15$/committed/'
	commit Three
	echo uncommitted >tree/linux-6.12/drivers/draft.c
	lab tree linux
	fails_with uncommitted lab export linux
	FORCE=1 fails_with uncommitted lab tree linux
	built=$(lab source linux)
	in_tree grep -q committed "$built" -- drivers/old.c
	in_tree grep -q uncommitted "$built" -- drivers/draft.c
}

an_edit_in_the_repository_is_built() {
	echo edited >drivers/new.c
	[ "$(in_tree show "$(lab source linux):drivers/new.c")" = edited ]
	lab export linux
	lab tree linux
	[ "$(cat drivers/new.c tree/linux-6.12/drivers/new.c)" = $'edited\nedited' ]
}

changes_on_both_sides_stop_every_target() {
	echo edited >drivers/new.c
	edit 's/^15$/fifteen/'
	commit Three
	for script in tree export source; do fails_with 'changed both' lab $script linux; done
	FORCE=1 lab tree linux
	[ "$(in_tree log -1 --format=%s --branches='saved/*')" = Three ]
}

a_patch_that_does_not_apply_is_named() {
	sed -i 's/^-30$/-99/' patches/linux/second/two.patch
	fails_with 'two.patch does not apply' lab source linux
	git checkout patches
	lab source linux
}

a_port_stores_only_what_differs_and_goes_stale() {
	toy_kernel ../cache/linux-7.3/src 7 3
	edit 's/^30$/30 in 7.3/' ../cache/linux-7.3/src
	commit_base ../cache/linux-7.3/src toy
	BASE=7.3 fails_with 'two.patch needs your hand' lab port linux
	edit '/^<<<<<<</,/^>>>>>>>/c thirty in 7.3' tree/linux-7.3
	git -C tree/linux-7.3 commit -qa --no-edit
	BASE=7.3 lab port linux
	[ "$(grep -r ^diff patches/linux/7.3)" = \
		'patches/linux/7.3/two.patch:diff --git a/drivers/old.c b/drivers/old.c' ]
	[ "$(changed)" = patches/linux/7.3/ ]
	is_ported
	sed -i 's/^+five/+FIVE/' patches/linux/first/one.patch
	fails_with 'the series has changed since it was ported' is_ported
	sed -i 's/^+thirty/+THIRTY/' patches/linux/second/two.patch
	BASE=7.3 fails_with 'changed since it was ported' lab import linux
	fails_with 'two.patch has changed drivers/old.c since it was ported' is_ported
}

# A port in which the last patch, with no conflict, also changes line 20 of old.c and line 10 of same.c.
port_with_further_edits() {
	toy_kernel ../cache/linux-7.3/src 7 3
	commit_base ../cache/linux-7.3/src toy
	BASE=7.3 lab port linux
	edit 's/^20$/twenty in 7.3/' tree/linux-7.3
	sed -i 's/^10$/ten in 7.3/' tree/linux-7.3/drivers/same.c
	git -C tree/linux-7.3 commit -qa --amend --no-edit
	BASE=7.3 lab export linux
	save
}

a_port_keeps_the_edits_of_an_earlier_port_or_stops() {
	port_with_further_edits
	sed -i 's/^+five/+FIVE/' patches/linux/first/one.patch
	BASE=7.3 lab port linux
	[ "$(grep -c '^+.* in 7.3' patches/linux/7.3/two.patch)" = 2 ]
	sed -i '0,/^+thirty/s//+THIRTY/' patches/linux/second/two.patch
	BASE=7.3 fails_with 'only then: \+twenty in 7.3' lab port linux
	edit 's/^20$/twenty in 7.3/' tree/linux-7.3
	git -C tree/linux-7.3 commit -qa --no-edit
	BASE=7.3 lab port linux
	[ "$(grep -cE '^\+(THIRTY|.* in 7.3)' patches/linux/7.3/two.patch)" = 3 ]
	is_ported
}

a_port_stops_if_an_earlier_ports_edit_no_longer_applies() {
	port_with_further_edits
	GIT_SEQUENCE_EDITOR='sed -i 1s/pick/edit/' in_tree rebase -i base
	sed -i 's/^10$/ten/' tree/linux-6.12/drivers/same.c
	in_tree commit -qa --amend --no-edit
	in_tree rebase --continue
	lab export linux
	BASE=7.3 fails_with 'only then: \+ten in 7.3' lab port linux
}

the_port_of_a_renamed_patch_is_not_lost() {
	port_with_further_edits
	in_tree commit -q --amend -m Three
	lab export linux
	fails_with '7.3/two.patch is the port of a patch' is_ported
	BASE=7.3 fails_with '7.3/two.patch is the port of a patch' lab port linux
	mv patches/linux/7.3/{two,three}.patch
	BASE=7.3 lab port linux
	grep -x 'twenty in 7.3' tree/linux-7.3/drivers/old.c
}

a_new_series_is_exported_into_the_postings_that_are_listed() {
	grow_a_file
	port_with_further_edits
	git rm -rq patches drivers MAINTAINERS
	mkdir -p patches/linux
	printf '%s\n' '[a]' one.patch two.patch '[b]' three.patch '[c]' four.patch five.patch >patches/linux/series
	BASE=7.3 FORCE=1 fails_with 'default base first' lab export linux
	FORCE=1 lab export linux
	BASE=7.3 FORCE=1 lab export linux
	[ "$(cd patches/linux && echo ./*/*.patch)" = \
		'./7.3/five.patch ./a/one.patch ./a/two.patch ./b/three.patch ./c/five.patch ./c/four.patch' ]
	[ "$(lab import linux)" = "$(in_tree rev-parse HEAD)" ]
	is_ported
}

apply_gives_the_series_as_commits() {
	KERNEL_SRC=../theirs lab apply
	[ "$(git -C ../theirs log --format=%T base..)" = "$(in_tree log --format=%T base..)" ]
}

apply_takes_a_tree_without_git() {
	rm -rf ../theirs/.git
	KERNEL_SRC=../theirs lab apply
	diff -r ../theirs/drivers tree/linux-6.12/drivers
}

refuses() {
	local before
	before=$(contents ../theirs)
	KERNEL_SRC=../theirs fails_with "$1" lab apply
	[ "$(contents ../theirs)" = "$before" ]
}

apply_refuses_and_leaves_the_tree_untouched() {
	edit 's/^30$/theirs/' ../theirs
	refuses 'uncommitted changes'
	git -C ../theirs commit -qam 'In the way of the second patch'
	refuses 'two.patch does not apply'
	git -C ../theirs reset -q --hard base
	sed -i 's/= 12/= 6/' ../theirs/Makefile
	git -C ../theirs commit -qam Older
	refuses 'is Linux 6.6,'
	git -C ../theirs reset -q --hard base
	sed -i 's/= 200/= 95/' ../theirs/Makefile
	git -C ../theirs commit -qam 'An early point release'
	refuses 'is Linux 6.12.95, and the oldest 6.12 that works is 6.12.117'
	git -C ../theirs reset -q --hard base
	printf '#!/bin/sh\n! grep -q Two "%s"\n' "\$1" >../theirs/.git/hooks/applypatch-msg
	chmod +x ../theirs/.git/hooks/applypatch-msg
	refuses 'git am failed'
	rm ../theirs/.git/hooks/applypatch-msg
	KERNEL_SRC=../theirs lab apply
	refuses 'already patched'
}

the_advice_to_port_stops_at_the_users_conflict() {
	edit 's/^30$/theirs/' ../theirs
	git -C ../theirs commit -qam 'In the way of the second patch'
	cp "$REPO/Makefile" .
	advice=$(KERNEL_SRC=../theirs fails_with 'does not apply' lab apply | grep 'make port')
	fails_with 'two.patch needs your hand' eval "$advice"
}

an_older_text_is_patched_by_its_rule() {
	edit 's/^30$/older\n30?/' ../theirs
	git -C ../theirs commit -qam Older
	refuses 'two.patch does not apply'
	printf '%s\n' 'File: drivers/old.c' -30 Older: -older '-30?' >patches/linux/older
	KERNEL_SRC=../theirs lab apply
	diff -r ../theirs/drivers tree/linux-6.12/drivers
	[ "$(in_tree rev-parse "$(lab import linux)^{tree}")" = "$(in_tree rev-parse 'HEAD^{tree}')" ]
}

patches_are_written_for_a_tree_without_git_by_a_bare_host() {
	rm -rf ../theirs/.git
	mkdir ../bin
	ln -s /usr/bin/* ../bin
	rm -f ../bin/{python*,perl*,rsync,dpkg*,apt*,ccache}
	cp "$REPO/Makefile" .
	# Python is called by its full name
	sed -i 's|/usr/bin/python3|python3|' scripts/series/lib.sh
	for file in patches/linux/{cover,cover-end,first/cover,second/cover}.txt; do echo Text >"$file"; done
	printf -- '---\nTree: toy\n' | tee -a patches/linux/{first,second}/cover.txt
	PATH=$PWD/../bin make quilt series PROJECT=linux KERNEL_SRC=../theirs
	[ "$(find out/series -name '*.patch' | wc -l)" = 7 ]
	grep '^Subject: \[PATCH toy 1/1\] Two' out/series/*/postings/2-second/0001-*
	cp -r ../theirs ../quilted
	(cd ../quilted && QUILT_PATCHES=$OLDPWD/out/quilt/linux-6.12 quilt --quiltrc=- push -a)
	PATH=$PWD/../bin make apply KERNEL_SRC=../theirs
	diff -r ../theirs/drivers tree/linux-6.12/drivers
	diff -r ../quilted/drivers tree/linux-6.12/drivers
}

a_letter_names_the_commit_of_a_git_tree_and_what_it_needs() {
	local letter=out/series/linux-6.12/postings/2-second/0000-cover-letter.patch id
	for file in patches/linux/{cover,cover-end}.txt; do echo Text >"$file"; done
	printf 'First\n\nText\n---\nTree: toy\n' >patches/linux/first/cover.txt
	printf 'Second\n\nText\n---\nTree: toy\nNeeds: first\n' >patches/linux/second/cover.txt
	KERNEL_SRC=../theirs lab post linux
	read -r id _ < <(cat out/series/*/postings/1-first/0001-* | git patch-id --stable)
	[ "$(tail -n 2 $letter)" = "base-commit: $(git -C ../theirs rev-parse HEAD)
prerequisite-patch-id: $id" ]
	grep -x '  First' $letter
	lab post linux
	[ "$(grep -c ^base-commit: $letter)" = 0 ]
	sed -i 's/first$/third/' patches/linux/second/cover.txt
	fails_with 'third, which is no earlier posting' lab post linux
}

a_given_mirror_keeps_the_security_suite() {
	mkdir ../mirror
	DEBIAN_MIRROR=file://${PWD%/*}/mirror DEBIAN_SECURITY_MIRROR=file:///nonexistent \
		fails_with 'DEBIAN_SECURITY_MIRROR' lab download deb bookworm linux-source-6.12 ../debs
	grep -q 'nonexistent.*bookworm-security' out/log/download.log
}

the_users_git_tree_can_be_the_base() {
	edit 's/^15$/theirs/' ../theirs
	git -C ../theirs commit -qam Theirs
	export KERNEL_SRC=../theirs
	lab tree linux
	[ "$(grep -cE 'five|theirs|thirty' tree/linux-6.12-*/drivers/old.c)" = 3 ]
}

a_failed_download_names_its_log_and_leaves_no_source() {
	mkdir ../empty-mirror
	BASE=7.3 DEBIAN_MIRROR=file://${PWD%/*}/empty-mirror fails_with 'log: .*/download.log' lab fetch linux
	[ ! -e ../cache/linux-7.3/src ]
}

# counts SUMMARY STATUS TAP: a run with this one result must end so, and fail unless all passed.
counts() {
	local status=0
	printf %b "$3" >"$TMP/r.tap"
	printf %s "$2" >"$TMP/r.status"
	"$REPO/tests/lib/tally" "$TMP/r" >"$TMP/summary" || status=$?
	[ "$(tail -n 1 "$TMP/summary")" = "$1" ]
	if [[ $1 = *' 0 failed, 0 skipped' ]]; then [ $status = 0 ]; else [ $status != 0 ]; fi
}

scenario a_new_file_and_the_maintainers_entry_are_stored_once
scenario a_round_trip_changes_nothing
scenario export_rewrites_only_what_changed
scenario postings_survive_a_renamed_patch
scenario a_later_patch_edits_our_file_which_is_stored_once
scenario git_undoes_a_stored_edit
scenario a_change_by_hand_goes_to_the_patch_that_brings_the_file
scenario a_change_by_hand_that_a_later_diff_does_not_fit_is_refused
scenario unusual_edits_of_our_files_make_the_round_trip
scenario a_line_that_is_no_part_of_a_diff_is_refused
scenario export_refuses_to_delete_our_file
scenario unexported_work_is_kept_and_built
scenario an_edit_in_the_repository_is_built
scenario changes_on_both_sides_stop_every_target
scenario a_patch_that_does_not_apply_is_named
scenario a_port_stores_only_what_differs_and_goes_stale
scenario a_port_keeps_the_edits_of_an_earlier_port_or_stops
scenario a_port_stops_if_an_earlier_ports_edit_no_longer_applies
scenario the_port_of_a_renamed_patch_is_not_lost
scenario a_new_series_is_exported_into_the_postings_that_are_listed
scenario apply_gives_the_series_as_commits
scenario apply_takes_a_tree_without_git
scenario apply_refuses_and_leaves_the_tree_untouched
scenario the_advice_to_port_stops_at_the_users_conflict
scenario an_older_text_is_patched_by_its_rule
scenario patches_are_written_for_a_tree_without_git_by_a_bare_host
scenario a_letter_names_the_commit_of_a_git_tree_and_what_it_needs
scenario a_given_mirror_keeps_the_security_suite
scenario the_users_git_tree_can_be_the_base
scenario a_failed_download_names_its_log_and_leaves_no_source
check "passes are counted" counts '2 passed, 0 failed, 0 skipped' 0 '1..2\nok 1 a\nok 2 b\n'
check "a failure fails the run" counts '1 passed, 1 failed, 0 skipped' 0 '1..2\nok 1 a\nnot ok 2 b\n'
check "a skip fails the run" counts '1 passed, 0 failed, 1 skipped' 0 '1..2\nok 1 a\nok 2 b # SKIP\n'
check "a missing test fails the run" counts '1 passed, 1 failed, 0 skipped' 0 '1..2\nok 1 a\n'
check "an empty plan fails the run" counts '0 passed, 1 failed, 0 skipped' 0 '1..0 # SKIP all\n'
check "a bad exit status fails the run" counts '1 passed, 1 failed, 0 skipped' 1 '1..1\nok 1 a\n'
check "a program that never ends fails the run" counts '1 passed, 1 failed, 0 skipped' '' '1..1\nok 1 a\n'
plan
