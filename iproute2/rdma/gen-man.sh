#!/bin/sh
# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# gen-man.sh RDMA PAGE: print the man page PAGE, with its section FIELDS written
# anew from the help that the program RDMA gives for each table.
set -eu

rdma=$1 page=$2
tables=$("$rdma" resource help |
	sed -n '/^The fields of each/,/^$/s/^  \([a-z_]\{1,\}\) .*/\1/p')

sed '/^\.SH FIELDS$/q' "$page"
for table in $tables; do
	echo "TABLE $table"
	"$rdma" resource show "$table" help | sed -n '/ VALUES$/,/^$/{/ VALUES$/!p;}'
done | awk '
# Each field is one line of its name, where it is printed and its values. Further
# values are indented deeply, and then comes the meaning, indented by six.
function end_field() {
	if (name == "")
		return
	text = ".TP\n.B " name "\n" meaning
	if (values ~ /[a-z]/ || split(values, unused) > 1)
		text = text "Values:" values ".\n"
	text = text note[printed]
	entries[tables, ++count[tables]] = text
	if (is_object[tables])
		uses[text]++
	name = ""
}
function add_values(first,    i) {
	for (i = first; i <= NF; i++)
		values = values (values == "" ? " " : ", ") $i
}
BEGIN {
	note["-d"] = "(\\-d)\n"
	note["-j"] = "(\\-j)\n"
	note["-s"] = "(\\-s)\n"
	note["never"] = "(Only a filter.)\n"
}
$1 == "TABLE" {
	title[++tables] = $2
	objects += is_object[tables] = $2 != "holders" && $2 != "usage"
	next
}
/^  [^ ]/ {
	end_field(); name = $1; printed = $2; values = meaning = ""; add_values(3); next
}
/^      [^ ]/ { sub(/^ +/, ""); meaning = meaning $0 "\n"; next }
NF { add_values(1); next }
{ end_field() }
END {
	print ".\\\" This section is generated. Edit the .help of the fields instead."
	print ".SS All tables of objects"
	for (i = 1; i <= count[1]; i++)
		if (uses[entries[1, i]] == objects)
			printf "%s", entries[1, i]
	for (t = 1; t <= tables; t++) {
		print ".SS " title[t]
		for (i = 1; i <= count[t]; i++)
			if (!is_object[t] || uses[entries[t, i]] != objects)
				printf "%s", entries[t, i]
	}
	print ""
}'
sed -n '/^\.SH CAVEATS$/,$p' "$page"
