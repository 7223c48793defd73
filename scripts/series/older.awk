# SPDX-License-Identifier: GPL-2.0
# awk -f older.awk RULES DIFF...: rewrite the diffs where the base in $SRC has the older text of
# a rule. patches/linux/older has the format.

function use_rule(    command, base, i, at, text) {
	RS = "\001"
	command = "git -C \"$SRC\" show base:" file " 2>/dev/null"
	command | getline base
	close(command)
	if (lacks != "")
		expected = lacks
	for (i = 2; i < ARGC && base != "" && !index(base, expected); i++) {
		text = ""
		getline text <ARGV[i]
		close(ARGV[i])
		if (!(at = index(text, block["newest"])))
			continue
		printf "%s", substr(text, 1, at - 1) block["older"] \
			substr(text, at + length(block["newest"])) >ARGV[i]
		close(ARGV[i])
	}
	RS = "\n"
	block["newest"] = block["older"] = expected = lacks = ""
}

BEGIN {
	while ((getline <ARGV[1]) > 0) {
		if (/^File: /) {
			if (file != "")
				use_rule()
			file = $2
			part = "newest"
		} else if (/^Lacks: /) {
			lacks = substr($0, 8)
		} else if (/^Older:/) {
			part = "older"
		} else if (!/^#/) {
			block[part] = block[part] ($0 == "" ? " " : $0) "\n"
			if (part == "newest" && !/^\+/)
				expected = expected substr($0, 2) "\n"
		}
	}
	use_rule()
}
