// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * addr.c	The addresses of a cm_id or a QP, and their parts, as fields
 *
 * In a struct res_value, data is the address's attribute and num is the index
 * of the row's interface. A field that matches either end has the peer's
 * attribute in other.
 */

#include <arpa/inet.h>

#include "filter/addr.h"
#include "fields/fields.h"

/* The start of struct sockaddr_ib, which no uapi header has */
struct ib_sockaddr {
	__u16 family;
	__be16 pkey;
	__be32 flowinfo;
	struct in6_addr gid;
	__be64 sid;
	__be64 sid_mask;
};

/*
 * Returns the address's family, or AF_UNSPEC if that is unknown or @attr is too
 * short.
 */
static inline int family_of(const struct nlattr *attr)
{
	size_t len = attr ? attr->nla_len - NLA_HDRLEN : 0;
	int family =
		len < sizeof(struct sockaddr_in) ? AF_UNSPEC : *(const __u16 *)(attr + 1);

	if (family == AF_INET ||
	    (family == AF_INET6 && len >= sizeof(struct sockaddr_in6)) ||
	    (family == AF_IB && len >= sizeof(struct ib_sockaddr)))
		return family;
	return AF_UNSPEC;
}

/* Returns false if there is no address of a known family. */
static bool decode(const struct nlattr *attr, struct res_addr *addr)
{
	union {
		struct sockaddr_in in;
		struct sockaddr_in6 in6;
		struct ib_sockaddr ib;
	} sa;

	*addr = (struct res_addr){ family_of(attr) };
	switch (addr->family) {
	case AF_INET:
		memcpy(&sa, attr + 1, sizeof(sa.in));
		res_addr_set_ipv4(&addr->host, &sa.in.sin_addr);
		addr->port = ntohs(sa.in.sin_port);
		return true;
	case AF_INET6:
		memcpy(&sa, attr + 1, sizeof(sa.in6));
		addr->host = sa.in6.sin6_addr;
		addr->port = ntohs(sa.in6.sin6_port);
		addr->scope = sa.in6.sin6_scope_id;
		return true;
	case AF_IB:
		memcpy(&sa, attr + 1, sizeof(sa.ib));
		addr->host = sa.ib.gid;
		addr->pkey = ntohs(sa.ib.pkey);
		addr->sid = ntohll(sa.ib.sid);
		addr->port = addr->sid & ntohll(sa.ib.sid_mask);
		return true;
	default:
		return false;
	}
}

/* Decodes the address in @attr, which may be NULL. Returns false if there is none. */
bool res_addr_of(const struct nlattr *attr, struct res_addr *addr)
{
	return decode(attr, addr);
}

/* Sets the family and the host of @addr from an IP address. */
bool res_addr_parse_host(const char *text, struct res_addr *addr)
{
	struct in_addr ipv4;

	addr->family = inet_pton(AF_INET, text, &ipv4) == 1 ? AF_INET : AF_INET6;
	if (addr->family == AF_INET6)
		return inet_pton(AF_INET6, text, &addr->host) == 1;

	res_addr_set_ipv4(&addr->host, &ipv4);
	return true;
}

/* The reverse of res_addr_of() */
void res_addr_put(struct nlmsghdr *nlh, int type, const struct res_addr *addr)
{
	const struct sockaddr_in in = {
		AF_INET, htons(addr->port), { addr->host.s6_addr32[3] }
	};
	const struct sockaddr_in6 in6 = { AF_INET6, htons(addr->port), 0, addr->host,
					  addr->scope };
	const struct ib_sockaddr ib = {
		AF_IB, htons(addr->pkey), 0, addr->host, htonll(addr->sid), UINT64_MAX
	};

	if (addr->family == AF_INET)
		mnl_attr_put(nlh, type, sizeof(in), &in);
	else if (addr->family == AF_INET6)
		mnl_attr_put(nlh, type, sizeof(in6), &in6);
	else
		mnl_attr_put(nlh, type, sizeof(ib), &ib);
}

static bool end_matches(const struct filter_value *filter, const struct nlattr *attr,
			__u32 ndev)
{
	struct res_addr addr;

	/*
	 * A passive id's link-local addresses have no scope, so use the id's
	 * interface.
	 */
	if (decode(attr, &addr) && !addr.scope && IN6_IS_ADDR_LINKLOCAL(&addr.host))
		addr.scope = ndev;
	return res_addr_matches(filter, &addr);
}

static bool addr_match(const struct filter_value *filter, const struct res_value *value)
{
	return end_matches(filter, value->data, value->num) ||
	       end_matches(filter, value->other, value->num);
}

static int addr_compare(const struct res_value *a, const struct res_value *b)
{
	struct res_addr left, right;

	decode(a->data, &left);
	decode(b->data, &right);
	return left.family - right.family ? :
	       memcmp(&left.host, &right.host, sizeof(left.host)) ? :
	       left.port - right.port;
}

/* Room for an address and its port */
#define ADDR_TEXT_SIZE (INET6_ADDRSTRLEN + sizeof(":65535"))

/* Writes @number at @pos, and returns its end. */
static char *format_number(char *pos, unsigned int number)
{
	if (number > 9)
		pos = format_number(pos, number / 10);
	*pos = '0' + number % 10;
	return pos + 1;
}

/*
 * Returns @buf. IPv4 avoids inet_ntop(), whose sprintf() would be most of a
 * row's cost.
 */
static char *format_addr(char *buf, const struct res_value *value, bool with_port)
{
	struct res_addr addr;
	char *pos = buf;
	int i;

	decode(value->data, &addr);
	if (addr.family == AF_INET) {
		for (i = 12; i < 16; i++) {
			pos = format_number(pos, addr.host.s6_addr[i]);
			*pos++ = '.';
		}
		pos--;
	} else {
		pos += strlen(inet_ntop(AF_INET6, &addr.host, buf, INET6_ADDRSTRLEN));
	}

	if (with_port) {
		*pos++ = ':';
		pos = format_number(pos, addr.port);
	}
	*pos = '\0';
	return buf;
}

static void put_addr(const struct res_value *value, bool with_port)
{
	char buf[ADDR_TEXT_SIZE];

	put_str(format_addr(buf, value, with_port));
}

static void put_addr_json(const char *key, const struct res_value *value, bool with_port)
{
	char buf[ADDR_TEXT_SIZE];

	jsonw_string_field(get_json_writer(), key, format_addr(buf, value, with_port));
}

static void addr_text(const struct res_value *value)
{
	put_addr(value, true);
}

static void addr_brief(const struct res_value *value)
{
	struct res_addr addr;

	if (family_of(value->data) == AF_INET) {
		put_addr(value, true);
		return;
	}

	decode(value->data, &addr);
	put_char('[');
	put_addr(value, false);
	put_str("]:");
	put_dec(addr.port);
}

static void addr_json(const char *key, const struct res_value *value)
{
	put_addr_json(key, value, true);
}

static void host_json(const char *key, const struct res_value *value)
{
	put_addr_json(key, value, false);
}

static const struct res_type type_addr = {
	.syntax = "ADDRESS",
	.parse = res_addr_filter_parse,
	.order = res_addr_filter_order,
	.spell = res_addr_filter_spell,
	.match = addr_match,
	.compare = addr_compare,
	.text = addr_text,
	.json = addr_json,
	.brief = addr_brief,
};

static const struct res_type type_host = {
	.syntax = "ADDRESS",
	.parse = res_addr_filter_parse,
	.order = res_addr_filter_order,
	.match = addr_match,
	.compare = addr_compare,
	.json = host_json,
};

static enum res_state get_whole(const struct res_row *row, const struct res_field *field,
				struct res_value *value)
{
	value->data = res_row_attr(row, field->attr);
	res_row_number(row, RES_ATTR(NDEV_INDEX), &value->num);
	return family_of(value->data) ? RES_FOUND : res_missing(row, field);
}

/*
 * For a field that only addresses of @family have. Fills in @addr if it is
 * RES_FOUND.
 */
static inline enum res_state get_part(const struct res_row *row,
				      const struct res_field *field, int family,
				      struct res_addr *addr)
{
	const struct nlattr *attr = res_row_attr(row, field->attr);

	if (!family_of(attr))
		return res_missing(row, field);
	return family_of(attr) == family && decode(attr, addr) ? RES_FOUND : RES_NONE;
}

static enum res_state get_ip(const struct res_row *row, const struct res_field *field,
			     struct res_value *value)
{
	return family_of(res_row_attr(row, field->attr)) == AF_IB ?
		       RES_NONE :
		       get_whole(row, field, value);
}

static enum res_state get_gid(const struct res_row *row, const struct res_field *field,
			      struct res_value *value)
{
	struct res_addr addr;

	return get_part(row, field, AF_IB, &addr) ? : get_whole(row, field, value);
}

static enum res_state get_port(const struct res_row *row, const struct res_field *field,
			       struct res_value *value)
{
	struct res_addr addr;

	if (!decode(res_row_attr(row, field->attr), &addr))
		return res_missing(row, field);

	value->num = addr.port;
	return RES_FOUND;
}

static enum res_state get_scope(const struct res_row *row, const struct res_field *field,
				struct res_value *value)
{
	struct res_addr addr;
	enum res_state state = get_part(row, field, AF_INET6, &addr);

	value->num = state ? 0 : addr.scope;
	return state ? : addr.scope ? RES_FOUND : RES_NONE;
}

static enum res_state get_pkey(const struct res_row *row, const struct res_field *field,
			       struct res_value *value)
{
	struct res_addr addr;
	enum res_state state = get_part(row, field, AF_IB, &addr);

	value->num = state ? 0 : addr.pkey;
	return state;
}

static enum res_state get_sid(const struct res_row *row, const struct res_field *field,
			      struct res_value *value)
{
	struct res_addr addr;
	enum res_state state = get_part(row, field, AF_IB, &addr);

	value->num = state ? 0 : addr.sid;
	return state;
}

#define SRC RES_ATTR(RES_SRC_ADDR)
#define DST RES_ATTR(RES_DST_ADDR)

const struct res_field res_addr_fields[] = {
	{ "src-addr", &type_addr, RES_ALWAYS, .attr = SRC, .get = get_whole,
	  .kernel_filter = RES_FILTER(SRC_ADDR),
	  .help = "The local address and port. An AF_IB address is printed as its "
		  "GID." },
	{ "src-ip", &type_host, RES_JSON, .attr = SRC, .get = get_ip,
	  .kernel_filter = RES_FILTER(SRC_ADDR),
	  .help = "The local IP address, without the port." },
	{ "src-gid", &type_host, RES_JSON, .attr = SRC, .get = get_gid,
	  .kernel_filter = RES_FILTER(SRC_ADDR),
	  .help = "The local GID of an AF_IB address." },
	{ "src-port", &res_type_number, RES_JSON, .attr = SRC, .get = get_port,
	  .max = UINT16_MAX, .kernel_filter = RES_FILTER(SRC_PORT),
	  .help = "The local port." },
	{ "src-scope", &res_type_number, RES_EXTRA, .attr = SRC, .get = get_scope,
	  .help = "The interface index of a scoped local IPv6 address." },
	{ "src-pkey", &res_type_hex, RES_EXTRA, .attr = SRC, .get = get_pkey,
	  .max = UINT16_MAX,
	  .help = "The partition key of a local AF_IB address." },
	{ "src-sid", &res_type_hex, RES_EXTRA, .attr = SRC, .get = get_sid,
	  .max = UINT64_MAX,
	  .help = "The service id of a local AF_IB address." },
	{ "dst-addr", &type_addr, RES_ALWAYS, .attr = DST, .get = get_whole,
	  .kernel_filter = RES_FILTER(DST_ADDR),
	  .help = "The peer's address and port." },
	{ "dst-ip", &type_host, RES_JSON, .attr = DST, .get = get_ip,
	  .kernel_filter = RES_FILTER(DST_ADDR),
	  .help = "The peer's IP address, without the port." },
	{ "dst-gid", &type_host, RES_JSON, .attr = DST, .get = get_gid,
	  .kernel_filter = RES_FILTER(DST_ADDR),
	  .help = "The GID of the peer's AF_IB address." },
	{ "dst-port", &res_type_number, RES_JSON, .attr = DST, .get = get_port,
	  .max = UINT16_MAX, .kernel_filter = RES_FILTER(DST_PORT),
	  .help = "The peer's port." },
	{ "dst-scope", &res_type_number, RES_EXTRA, .attr = DST, .get = get_scope,
	  .help = "The interface index of the peer's scoped IPv6 address." },
	{ "dst-pkey", &res_type_hex, RES_EXTRA, .attr = DST, .get = get_pkey,
	  .max = UINT16_MAX,
	  .help = "The partition key of the peer's AF_IB address." },
	{ "dst-sid", &res_type_hex, RES_EXTRA, .attr = DST, .get = get_sid,
	  .max = UINT64_MAX,
	  .help = "The service id of the peer's AF_IB address." },
	{}
};

static bool port_match(const struct filter_value *filter, const struct res_value *value)
{
	struct res_addr addr;

	return filter_has_number(filter, value->num) ||
	       (decode(value->other, &addr) && filter_has_number(filter, addr.port));
}

static const struct res_type type_either_port = {
	.syntax = "NUMBER",
	.parse = filter_number,
	.match = port_match,
	.compare = res_compare_numbers,
};

static enum res_state get_addrs(const struct res_row *row, const struct res_field *field,
				struct res_value *value)
{
	value->other = res_row_attr(row, DST);
	return get_whole(row, field, value);
}

static enum res_state get_ports(const struct res_row *row, const struct res_field *field,
				struct res_value *value)
{
	value->other = res_row_attr(row, DST);
	return get_port(row, field, value);
}

/* Filters that match either end of a connection, and sort by the local end */
const struct res_field res_either_end_fields[] = {
	{ "addr", &type_addr, 0, .attr = SRC, .get = get_addrs,
	  .kernel_filter = RES_FILTER(ADDR),
	  .help = "Matches the address of either end. sort goes by the local one." },
	{ "port", &type_either_port, 0, .attr = SRC, .get = get_ports,
	  .max = UINT16_MAX, .kernel_filter = RES_FILTER(PORT),
	  .help = "Matches the port of either end. sort goes by the local one. The "
		  "JSON key of this name is something else: the port of the link." },
	{}
};

static void host_text(const struct res_value *value)
{
	put_addr(value, false);
}

static const struct res_type type_bare_host = {
	.syntax = "ADDRESS",
	.parse = res_host_filter_parse,
	.order = res_addr_filter_order,
	.match = addr_match,
	.compare = addr_compare,
	.text = host_text,
	.json = host_json,
};

/*
 * The kernel writes a QP's addresses before it queries the driver. So a row
 * that a failed query has truncated is not missing them: the QP has none.
 */
static enum res_state get_host(const struct res_row *row, const struct res_field *field,
			       struct res_value *value)
{
	enum res_state state = (field->forms ? get_whole : get_addrs)(row, field, value);

	if (state == RES_MAYBE && ROW_ATTR(row, RES_QP_LAST_STATE) &&
	    !ROW_ATTR(row, RES_WITHHELD))
		return RES_NONE;
	return state;
}

/* The two ends of a QP, which have no ports */
const struct res_field res_host_fields[] = {
	{ "src-addr", &type_bare_host, RES_EXTRA, .attr = SRC,
	  .flags = RES_DIAG | RES_PRIVATE, .get = get_host,
	  .kernel_filter = RES_FILTER(SRC_ADDR),
	  .help = "The QP's own address: an IP address on RoCE v2 and iWARP, and "
		  "otherwise a GID. It has no port. To see a QP's addresses you "
		  "must be able to inspect its owner, or have CAP_NET_ADMIN." },
	{ "dst-addr", &type_bare_host, RES_EXTRA, .attr = DST,
	  .flags = RES_DIAG | RES_PRIVATE, .get = get_host,
	  .kernel_filter = RES_FILTER(DST_ADDR),
	  .help = "The address of the QP's peer, in the same form." },
	{ "addr", &type_bare_host, 0, .attr = SRC, .flags = RES_DIAG | RES_PRIVATE,
	  .get = get_host, .kernel_filter = RES_FILTER(ADDR),
	  .help = "Matches either of the QP's two addresses." },
	{}
};

/* The two ends that a refused call on a cm_id asked for */
const struct res_field res_failed_addr_fields[] = {
	{ "failed-src-addr", &type_addr, RES_EXTRA,
	  .attr = RES_ATTR(RES_FAILED_SRC_ADDR), .flags = RES_DIAG, .get = get_whole,
	  .help = "The local address and port of that call." },
	{ "failed-dst-addr", &type_addr, RES_EXTRA,
	  .attr = RES_ATTR(RES_FAILED_DST_ADDR), .flags = RES_DIAG, .get = get_whole,
	  .help = "The peer of that call, or the group that it was to join." },
	{}
};

/* The peer that a refused modify or address handle asked for */
const struct res_field res_failed_peer_fields[] = {
	{ "failed-dst-addr", &type_bare_host, RES_EXTRA,
	  .attr = RES_ATTR(RES_FAILED_DST_ADDR), .flags = RES_DIAG | RES_PRIVATE,
	  .get = get_whole,
	  .help = "The peer that the refused call asked for: an IP address on RoCE, "
		  "and otherwise a GID. To see it you must be able to inspect the "
		  "owner, or have CAP_NET_ADMIN." },
	{ "failed-sgid-index", &res_type_number, RES_EXTRA,
	  .attr = RES_ATTR(RES_FAILED_SGID_INDEX), .flags = RES_DIAG | RES_PRIVATE,
	  .help = "The index in the port's GID table that it asked for." },
	{ "failed-dlid", &res_type_number, RES_EXTRA, .attr = RES_ATTR(RES_FAILED_DLID),
	  .flags = RES_DIAG | RES_PRIVATE,
	  .help = "The LID that it asked for, on InfiniBand." },
	{}
};

/* A GID that has come or gone */
const struct res_field res_gid_fields[] = {
	{ "addr", &type_bare_host, RES_EXTRA, .attr = RES_ATTR(RES_SRC_ADDR),
	  .get = get_whole,
	  .help = "The GID, which on RoCE v2 is an IP address." },
	{}
};
