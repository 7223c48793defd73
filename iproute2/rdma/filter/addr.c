// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * addr.c	Filters on addresses, which match by value and by prefix
 */

#include <arpa/inet.h>
#include <net/if.h>

#include "filter/addr.h"

void res_addr_set_ipv4(struct in6_addr *host, const struct in_addr *ipv4)
{
	memset(host, 0, sizeof(*host));
	host->s6_addr32[2] = htonl(0xffff);
	host->s6_addr32[3] = ipv4->s_addr;
}

/* Ends @str at the last @sep, and returns what followed it. */
static char *cut(char *str, char sep)
{
	char *pos = strrchr(str, sep);

	if (pos)
		*pos++ = '\0';
	return pos;
}

static void cut_host(struct in6_addr *host, unsigned int bits)
{
	unsigned int i;

	for (i = bits / 32; i < ARRAY_SIZE(host->s6_addr32); i++)
		host->s6_addr32[i] &=
			i == bits / 32 ? htonl(~(UINT32_MAX >> bits % 32)) : 0;
}

/* Parses ADDRESS[%SCOPE][/LENGTH]. Returns -ENODEV if the scope names no interface. */
static int parse_host(char *str, struct addr_pattern *pat)
{
	const char *length = cut(str, '/');
	const char *scope = cut(str, '%');
	struct in_addr ipv4;
	__u64 number;

	pat->ipv4 = inet_pton(AF_INET, str, &ipv4) == 1;
	if (pat->ipv4)
		res_addr_set_ipv4(&pat->host, &ipv4);
	else if (inet_pton(AF_INET6, str, &pat->host) != 1)
		return -EINVAL;

	pat->bits = 128;
	if (length) {
		if (filter_parse_number(length, pat->ipv4 ? 32 : 128, &number))
			return -EINVAL;
		pat->bits = pat->ipv4 ? 96 + number : number;
		cut_host(&pat->host, pat->bits);
	}

	if (!scope)
		return 0;
	if (pat->ipv4 || !*scope)
		return -EINVAL;

	pat->scope = if_nametoindex(scope);
	if (!pat->scope && !filter_parse_number(scope, INT32_MAX, &number))
		pat->scope = number;
	return pat->scope ? 0 : -ENODEV;
}

static int parse_port(const char *str, struct addr_pattern *pat)
{
	__u64 port;

	if (!str || filter_parse_number(str, UINT16_MAX, &port))
		return -EINVAL;

	pat->port = port;
	return 0;
}

static int parse_pattern(const char *text, struct addr_pattern *pat)
{
	char buf[128], *rest;
	int err;

	pat->port = -1;
	if (strlcpy(buf, text, sizeof(buf)) >= sizeof(buf))
		return -EINVAL;

	if (*buf == '[') {
		rest = cut(buf, ']');
		if (!rest || (*rest && (*rest != ':' || parse_port(rest + 1, pat))))
			return -EINVAL;
		return parse_host(buf + 1, pat);
	}

	/*
	 * Without brackets, take the last part for a port only if the whole is
	 * no address.
	 */
	err = parse_host(buf, pat);
	if (!err)
		return 0;

	strlcpy(buf, text, sizeof(buf));
	if (parse_port(cut(buf, ':'), pat))
		return err;
	return parse_host(buf, pat);
}

int res_addr_filter_parse(const struct filter_syntax *syntax, struct filter_item *item)
{
	int err;

	item->data = rd_alloc(sizeof(struct addr_pattern));
	err = parse_pattern(item->text, item->data);
	if (err == -ENODEV)
		pr_err("Invalid %s \"%s\": valid after %% is the name or index of an interface\n",
		       syntax->key, item->text);
	else if (err)
		pr_err("Invalid %s \"%s\": valid are %s\n", syntax->key, item->text,
		       "ADDRESS ADDRESS/LENGTH IPV4:PORT [IPV6]:PORT IPV6%INTERFACE");
	return err;
}

static int spell_addr(FILE *list, const struct filter_syntax *syntax, const char *word)
{
	char host[INET6_ADDRSTRLEN];
	struct addr_pattern pat;
	const char *port;

	fprintf(list, "%s,", word);
	if (inet_pton(AF_INET6, word, &pat.host) != 1 ||
	    strlcpy(host, word, sizeof(host)) >= sizeof(host))
		return 0;

	port = cut(host, ':');
	if (!parse_port(port, &pat) && inet_pton(AF_INET6, host, &pat.host) == 1)
		fprintf(list, "[%s]:%s,", host, port);
	return 0;
}

/*
 * Rows print [2001:db8::1]:4420 as 2001:db8::1:4420, which is also an address
 * of its own.
 */
int res_addr_filter_spell(FILE *list, const struct filter_syntax *syntax, const char *arg)
{
	return filter_spell_words(list, syntax, arg, spell_addr);
}

/* Parses an address that may have no port and no scope, as for a QP. */
int res_host_filter_parse(const struct filter_syntax *syntax, struct filter_item *item)
{
	const struct addr_pattern *pat;

	if (res_addr_filter_parse(syntax, item))
		return -EINVAL;

	pat = item->data;
	if (pat->port < 0 && !pat->scope)
		return 0;

	pr_err("Invalid %s \"%s\": a QP has no port or interface; valid are %s\n",
	       syntax->key, item->text, "ADDRESS ADDRESS/LENGTH");
	return -EINVAL;
}

/*
 * Patterns have the same shape if they compare the same parts of an address. A
 * filter is sorted by shape, so that the patterns of each shape can be searched
 * by bisection.
 */
static int shape_of(const struct addr_pattern *pat)
{
	return pat->bits << 3 | pat->ipv4 << 2 | (pat->port >= 0) << 1 | !!pat->scope;
}

int res_addr_filter_order(const void *left, const void *right)
{
	const struct addr_pattern *a = ((const struct filter_item *)left)->data;
	const struct addr_pattern *b = ((const struct filter_item *)right)->data;

	return shape_of(a) - shape_of(b) ? :
	       memcmp(&a->host, &b->host, sizeof(a->host)) ? :
	       a->port - b->port ? : a->scope < b->scope ? -1 : a->scope > b->scope;
}

/* How many of these sorted @items have the shape of the first */
static size_t count_alike(const struct filter_item *items, size_t count)
{
	size_t low = 1;

	while (low < count) {
		size_t mid = low + (count - low) / 2;

		if (shape_of(items[mid].data) == shape_of(items->data))
			low = mid + 1;
		else
			count = mid;
	}
	return low;
}

static bool alike_match(const struct filter_item *items, size_t count,
			const struct res_addr *addr)
{
	struct addr_pattern want = *(const struct addr_pattern *)items->data;
	const struct filter_item key = { .data = &want };

	/* An IPv4 address is not in ::/0, and a GID never matches an IPv4 pattern. */
	if (want.ipv4 ? addr->family == AF_IB : addr->family == AF_INET && want.bits < 96)
		return false;

	want.host = addr->host;
	cut_host(&want.host, want.bits);
	if (want.port >= 0)
		want.port = addr->port;
	if (want.scope && !addr->scope)
		return false;
	if (want.scope)
		want.scope = addr->scope;
	return bsearch(&key, items, count, sizeof(key), res_addr_filter_order);
}

bool res_addr_matches(const struct filter_value *value,
		      const struct res_addr *addr)
{
	size_t i, alike;

	for (i = 0; i < value->count && addr->family != AF_UNSPEC; i += alike) {
		alike = count_alike(value->sorted + i, value->count - i);
		if (alike_match(value->sorted + i, alike, addr))
			return true;
	}
	return false;
}
