# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the suites that build one posting by itself.

# whole COMMIT: a commit of the base, with the files that scripts/series/postings has made.
whole() {
	export GIT_INDEX_FILE=$TMP/whole
	src read-tree base
	src ls-tree -r "$1" | src update-index --index-info
	src -c user.name=lab -c user.email=lab@example.invalid commit-tree -p base -m posting "$(src write-tree)"
}
