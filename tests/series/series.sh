#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What make series, make quilt and make apply write gives the series back, through the usual
# tools: the postings in its posted form, and all else with the carried patches last.
. "$(dirname "$0")/../../scripts/lib.sh"
. "$SCRIPTS/series/lib.sh"
. "$REPO/tests/lib/tap.sh"

unset SUBMITTER
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=Test,EMAIL=test@example.invalid}

MARK='not for upstream'
# What only the carried patches may speak of
PRIVATE="0x3f[0-9a-f]{2}\b|netlink_private|RES_FEATURES|$MARK"
PRIVATE+='|restrack_abi|KEEPS_ABI|carried (patch|form)|\[carried|private (attribute|number|range)'

touched() { src diff-tree -r --name-only "$@" base "$head"; }

# Enter a repository with just the upstream files that the series edits.
pristine() {
	cd "$(mktemp -dp "$TMP")"
	touched --diff-filter=MD | xargs git -C "$SRC" archive base | tar -x
	commit_base . pristine
}

is_the_series() {
	git add -Af -- . ':!.pc'
	diff <(git ls-tree -r "$(git write-tree)") <(touched | xargs git -C "$SRC" ls-tree -r "$head")
}

through_am() {
	pristine
	git am -q --empty=drop "$@"
	[ "$(git rev-list --count base..)" = "$(src rev-list --count "base..$head")" ]
	is_the_series
}

# The same, with the fixes of others, and with the blobs that a merge of two postings needs.
upstream() {
	local count patches=("$dir"/*.patch)
	pristine
	echo "$SRC/.git/objects" >.git/objects/info/alternates
	count=$(series_postings | sed -n 's/^others //p')
	[ -z "$count" ] || git am -q "${patches[@]:1:count}"
}

postings_are_posted() {
	local head=$head~$carried patches
	mapfile -t patches < <(printf '%s\n' "$dir"/postings/*/*.patch | sort -V)
	upstream
	git am -q -3 --empty=drop "${patches[@]}"
	[ "$(git rev-list --count base..)" = "$(src rev-list --count "base..$head")" ]
	is_the_series
}

# As a reader would: find each prerequisite of the letter among the mails, by its patch id.
each_applies_on_what_it_names() {
	local posting id file start prerequisites
	local -A mail
	upstream
	start=$(git rev-parse HEAD)
	for file in "$dir"/postings/*/*.patch; do
		read -r id _ < <(git patch-id --stable <"$file") && mail[$id]=$file
	done
	for posting in "${postings[@]}"; do
		git reset -q --hard "$start"
		prerequisites=()
		while read -r id; do
			prerequisites+=("${mail[$id]}")
		done < <(sed -n 's/^prerequisite-patch-id: //p' "$posting"/0000-*)
		[ ${#prerequisites[@]} = 0 ] || git am -q -3 "${prerequisites[@]}"
		git am -q --no-3way --empty=drop "$posting"/*.patch
	done
}

# A letter without its Needs: must be refused, and not mailed as if it applied.
a_missing_need_is_found() {
	mkdir "$TMP/repo-$PROJECT" && cd "$_"
	cp -r "$SCRIPTS" "$REPO/patches" .
	sed -i '/^Needs:/d' "patches/$PROJECT"/*/cover.txt
	fails_with "does not apply on what" scripts/series/postings "$PROJECT" "$head"
}

through_apply() {
	pristine
	src archive base Kbuild Makefile | tar -x
	git add -Af && git commit -qm 'Look like a kernel'
	KERNEL_SRC=$PWD "$SCRIPTS/series/apply"
	git log -1 --format=%s | grep -i "$MARK"
	git rm -q Kbuild Makefile
	is_the_series
}

through_quilt() {
	pristine
	QUILT_PATCHES=$OUT/quilt/$PROJECT-$VERSION quilt --quiltrc=- push -aq --fuzz=0
	is_the_series
}

through_send_email() {
	local posting
	cd "$TMP"
	for posting in "${postings[@]}"; do
		git send-email --dry-run --confirm=never --8bit-encoding=UTF-8 --suppress-cc=all \
			--from=test@example.invalid --to=list@example.invalid "$posting"/*.patch >sent
		[ "$(grep -c '^Dry-OK' sent)" = "$(find "$posting" -maxdepth 1 -name '*.patch' | wc -l)" ]
	done
}

postings_are_short() {
	local posting
	for posting in "${postings[@]}"; do [ -z "$(find "$posting" -maxdepth 1 -name '0016-*')" ]; done
}

submitter_signs() {
	local count
	count=$(src rev-list --count "base..$head")
	SUBMITTER='Test <test@example.invalid>' "$SCRIPTS/series/mail" "$PROJECT" "$head" "$TMP/signed-$PROJECT"
	[ "$(cat "$TMP/signed-$PROJECT"/* | grep -cxE '(From|Signed-off-by): Test <test@example.invalid>')" = $((2 * count)) ]
}

# A phrase may be broken over two lines.
mentions_private() { sed -E 's/^[-+ ]?\s*(\*|#)?//' "$1" | tr -s '[:space:]' ' ' | grep -ioE "$PRIVATE"; }

postings_keep_silent() {
	local file
	mentions_private "$(printf '%s\n' "$dir"/*.patch | tail -n 1)" >/dev/null
	for file in "$dir"/postings/*/*; do
		! mentions_private "$file" || die "$file speaks of the carried patch"
	done
}

# only_last_is_marked PATCH...
only_last_is_marked() {
	local file
	for file; do
		git mailinfo -k /dev/null /dev/null <"$file" | grep -iq "^Subject: .*$MARK" && echo "$file"
	done | diff - <(printf '%s\n' "${@: -carried}")
}

lab_builds_the_carried_form() {
	local commit=${PROJECT^^}_COMMIT
	src log --format=%s "base..${!commit}" | grep -i "$MARK"
}

# numbers_in PROJECT posted|carried PATH HEADER [FUNCTION]: the number of each of our attributes
# after that header, or what the function makes of it.
numbers_in() {
	local dir name commit
	project "$1"
	commit=$("$SCRIPTS/series/import" "$1")
	[ "$2" = carried ] || commit+="~$(carried_count)"
	dir=$(mktemp -dp "$TMP")
	src archive "$commit" "$3" | tar -x -C "$dir"
	{
		printf '#include <stdio.h>\n#include "%s"\nint main(void) {\n' "$4"
		while IFS='=' read -r name _; do
			printf 'printf("%s=%%#x\\n", %s(%s));\n' "$name" "${5:-}" "$name"
		done <"$TMP/private"
		echo '}'
	} | gcc -w -xc -I"$dir/$3" -I"$dir/$3/include/uapi" -I"$dir/$3/.." -o "$dir/numbers" -
	"$dir/numbers"
}

posted_numbers_agree() {
	numbers_in linux posted include/uapi/rdma rdma_netlink.h >"$TMP/kernel"
	numbers_in iproute2 posted rdma rdma/rdma_netlink.h | diff "$TMP/kernel" -
	! grep 0x3f "$TMP/kernel"
}

tool_has_private_numbers() {
	numbers_in iproute2 carried rdma rdma/rdma_netlink.h | diff "$TMP/private" -
}

for series in linux iproute2; do
	project $series
	head=$("$SCRIPTS/series/import" $series)
	carried=$(carried_count)
	dir=$OUT/series/$series
	[[ $series = iproute2 && $VERSION = "$PRIMARY" ]] || dir+=-$VERSION
	"$SCRIPTS/series/post" $series
	IPROUTE2_BASE=${IPROUTE2_BASE:-6.15} "$SCRIPTS/series/quilt" $series
	postings=("$dir"/postings/*)
	check "$series: git am takes the whole series" through_am "$dir"/*.patch
	check "$series: the carried patches alone are marked as $MARK" only_last_is_marked "$dir"/*.patch
	check "$series: the postings in turn give all but those" postings_are_posted
	check "$series: each posting applies on just what it names" each_applies_on_what_it_names
	check "$series: a need that a letter leaves out is found" a_missing_need_is_found
	check "$series: no posted patch or letter speaks of them" postings_keep_silent
	check "$series: quilt takes the whole series" through_quilt
	check "$series: in quilt's too, they alone are marked" \
		only_last_is_marked "$OUT/quilt/$PROJECT-$VERSION"/*.patch
	[ $series != linux ] || check "$series: make apply gives it all, with those last" through_apply
	check "$series: the lab builds it with those" lab_builds_the_carried_form
	check "$series: git send-email --dry-run takes each posting" through_send_email
	check "$series: no posting has more than 15 patches" postings_are_short
	check "$series: SUBMITTER becomes the author and signs off" submitter_signs
done

grep -oE 'RDMA_NLDEV_ATTR_RES_\w+=\w+' "$REPO/tests/promises" >"$TMP/private"
check "kernel and tool agree on the posted numbers" posted_numbers_agree
check "the tool has the kernel's private numbers" tool_has_private_numbers
plan
