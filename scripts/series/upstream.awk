# SPDX-License-Identifier: GPL-2.0
# After parse.awk: print the diffs of upstream's files, in the order of the series.

END {
	for (n = 1; n <= patches; n++) {
		count = split(all_paths[n], list, " ")
		for (i = 1; i <= count; i++)
			if (role[n, list[i]] == "upstream")
				printf "%s", chosen[n, list[i]]
	}
}
