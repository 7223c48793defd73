// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * help.c	The help of "rdma resource", made from the fields of each table
 */

#include "cmd/cmd.h"

#define WIDTH 79
#define MEANING_INDENT 5

static const char * const grammar[] = {
	"Every field is a filter. Its VALUE is a comma-separated list of alternatives:",
	"  NUMBER   7  0x1f  100-200  100-  -200",
	"  SIZE     a NUMBER of bytes, or of K M G T P:  4096  1.5G-  -4M",
	"  TIME     a NUMBER of seconds, or of ms s m h d:  30s-  -5m",
	"  ADDRESS  192.0.2.1  192.0.2.0/24  192.0.2.1:7000  [2001:db8::1]:7002",
	"           fe80::1%eth0",
	"  NAME     in any letter case, with \\xNN for any byte",
	"  USER     a NUMBER, or a user's name",
	"  PATH     a cgroup and all below it, as in /proc/PID/cgroup",
	"  DEV/-    objects without a port; - alone is for cm_ids without a device",
	"\"not\" negates the next filter.",
	"\"sort FIELD\" puts the largest number or the first name first.",
	"\"limit N\" ends the table after N rows.",
	"",
	"No table shows mlx5's DEVX objects and DCTs, or a cm_id whose destroy hangs in",
	"librdmacm. See CAVEATS in rdma-resource-tables(8).",
};

/*
 * Prints @word at @column, or on a new line if it does not fit. Returns the
 * column after it.
 */
static int print_wrapped(int column, int indent, const char *word)
{
	if (column > indent && column + 1 + strlen(word) > WIDTH)
		column = pr_out("\n%*s", indent, "") - 1;
	return column + pr_out(" %s", word);
}

static const char *where_printed(const struct res_field *field)
{
	if (field->flags & RES_SAVED)
		return "--from";
	if (field->flags & RES_STATS)
		return "-s";
	if (field->forms & RES_PLAIN && field->flags & RES_DIAG)
		return "-j";
	/* In plain rows, only a leak prints its owner. */
	if (field->forms & RES_PLAIN && field->attr != RES_ATTR(RES_OWNER))
		return "always";
	if (field->forms & RES_DETAILS)
		return "-d";
	return field->forms ? "-j" : "never";
}

static void print_meaning(const char *help)
{
	char *words = rd_strdup(help), *rest = words, *word;
	int column = pr_out("%*s", MEANING_INDENT, "");

	while ((word = strsep(&rest, " ")))
		column = print_wrapped(column, MEANING_INDENT, word);
	pr_out("\n");
	free(words);
}

static void describe(const struct res_field *field)
{
	int indent = pr_out("  %-20s %-7s", field->name, where_printed(field));
	int i, column = indent;

	if (field->type->syntax)
		pr_out(" %s", field->type->syntax);
	for (i = 0; !field->type->syntax && i <= UINT8_MAX; i++)
		if (filter_is_valid_name(field->names(i)))
			column = print_wrapped(column, indent, field->names(i));
	pr_out("\n");
	print_meaning(field->help);
}

static void print_grammar(void)
{
	size_t i;

	pr_out("\n");
	for (i = 0; i < ARRAY_SIZE(grammar); i++)
		pr_out("%s\n", grammar[i]);
}

bool res_wants_help(struct rd *rd)
{
	return rd_argc(rd) == 1 && !strcmp(rd_argv(rd), "help");
}

/*
 * The bash completion and gen-man.sh parse this output, by the indentation of
 * its lines.
 */
int res_help_table(struct rd *rd, const struct res_table *table)
{
	const struct res_field **field;
	const char * const *example;
	struct res_query query;

	pr_out("Usage: %s resource show %s [ [not] FIELD VALUE ]... [sort FIELD] [limit N]\n",
	       rd->filename, table->name);
	pr_out("%s\n\n  %-20s %-7s VALUES\n", table->about, "FIELD", "PRINTED");

	res_query_init(&query, rd, table);
	for (field = query.fields; *field; field++)
		if (!((*field)->flags & RES_UNLISTED))
			describe(*field);
	res_query_free(&query);

	print_grammar();
	pr_out("\nExamples:\n");
	for (example = table->examples; *example; example++)
		pr_out("  %s %s\n", rd->filename, *example);
	return 0;
}

/* The part of "resource help" that is about @tables, which ends with NULL */
void res_help_tables(struct rd *rd, const struct res_table * const *tables)
{
	const struct res_table * const *table;
	const struct res_field **field;
	struct res_query query;

	pr_out("          resource show TABLE help\n\nThe fields of each TABLE:\n");
	for (table = tables; *table; table++) {
		int indent = pr_out("  %-8s", (*table)->name), column = indent;

		res_query_init(&query, rd, *table);
		for (field = query.fields; *field; field++)
			if (!((*field)->flags & RES_UNLISTED))
				column = print_wrapped(column, indent, (*field)->name);
		res_query_free(&query);
		pr_out("\n");
	}

	print_grammar();
	pr_out("\nExamples:\n");
	for (table = tables; *table; table++)
		pr_out("  %s %s\n", rd->filename, *(*table)->examples);
}
