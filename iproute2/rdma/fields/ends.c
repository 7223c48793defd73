// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * ends.c	Find the other end of a QP among many QPs
 */

#include "fields/ends.h"
#include "fields/fields.h"

static int cmp32(__u32 a, __u32 b)
{
	return (a > b) - (a < b);
}

/* Returns an address that stands for @lid, and that no GID can have. */
struct in6_addr qp_end_lid(__u32 lid)
{
	struct in6_addr addr = {};

	addr.s6_addr32[0] = htonl(1);
	addr.s6_addr32[3] = htonl(lid);
	return addr;
}

/* @lid is that of the QP's port. It is needed only if the row has a dlid. */
void qp_ends_add(struct qp_ends *ends, const struct res_row *row, __u32 host, __u32 lid,
		 __u32 data)
{
	struct qp_end end = { .host = host, .dev_idx = row->dev_idx, .data = data };
	struct res_addr src, dst;
	__u64 number;

	if (!res_row_number(row, RES_ATTR(RES_LQPN), &number))
		return;

	end.lqpn = number;
	end.local = number;
	if (res_row_number(row, RES_ATTR(RES_RQPN), &number))
		end.remote = number;

	/* On InfiniBand both ends have a LID, while only one of them may use a GID. */
	if (lid && res_row_number(row, RES_ATTR(RES_QP_DLID), &number)) {
		end.src = qp_end_lid(lid);
		end.dst = qp_end_lid(number);
	} else if (res_addr_of(ROW_ATTR(row, RES_SRC_ADDR), &src) &&
		   res_addr_of(ROW_ATTR(row, RES_DST_ADDR), &dst)) {
		end.src = src.host;
		end.dst = dst.host;
	}

	ends->list = rd_grow(ends->list, ends->count, sizeof(end));
	ends->list[ends->count++] = end;
}

static int name_cmp(const void *left, const void *right)
{
	const struct qp_end *a = left, *b = right;

	return cmp32(a->host, b->host) ? : cmp32(a->lqpn, b->lqpn) ? :
	       cmp32(a->dev_idx, b->dev_idx);
}

static int src_cmp(const void *left, const void *right)
{
	const struct qp_end *a = *(const struct qp_end **)left;
	const struct qp_end *b = *(const struct qp_end **)right;

	return cmp32(a->local, b->local) ? : memcmp(&a->src, &b->src, sizeof(a->src));
}

/* Returns the index of the first element of a sorted @array that is not before @key. */
static size_t lower_bound(const void *key, const void *array, size_t count, size_t size,
			  int (*cmp)(const void *, const void *))
{
	size_t low = 0, high = count;

	while (low < high) {
		size_t mid = low + (high - low) / 2;

		if (cmp((const char *)array + mid * size, key) < 0)
			low = mid + 1;
		else
			high = mid;
	}
	return low;
}

void qp_ends_sort(struct qp_ends *ends)
{
	if (ends->count)
		qsort(ends->list, ends->count, sizeof(*ends->list), name_cmp);
}

const struct qp_end *qp_ends_own(const struct qp_ends *ends, __u32 host, __u32 dev_idx,
				 __u32 lqpn)
{
	const struct qp_end key = { .host = host, .dev_idx = dev_idx, .lqpn = lqpn };

	return ends->count ?
	       bsearch(&key, ends->list, ends->count, sizeof(key), name_cmp) :
			     NULL;
}

/* An iWARP QP does not know its peer's number, so its ports take that place. */
void qp_ends_add_iwarp(struct qp_ends *ends, const struct res_row *cm_id, __u32 host)
{
	struct res_addr src, dst;
	struct qp_end *end;
	__u64 lqpn, phase;

	if (!res_row_number(cm_id, RES_ATTR(RES_LQPN), &lqpn) ||
	    !res_addr_of(ROW_ATTR(cm_id, RES_SRC_ADDR), &src) ||
	    !res_addr_of(ROW_ATTR(cm_id, RES_DST_ADDR), &dst))
		return;

	end = (struct qp_end *)qp_ends_own(ends, host, cm_id->dev_idx, lqpn);
	if (!end)
		return;

	/* An older kernel has no phases. */
	phase = res_row_number_or(cm_id, RES_ATTR(RES_CM_PHASE),
				  RDMA_NL_CM_PHASE_ESTABLISHED);
	end->local = (__u32)src.port << 16 | dst.port;
	end->remote = phase == RDMA_NL_CM_PHASE_ESTABLISHED ?
		      (__u32)dst.port << 16 | src.port :
							      0;
}

static void index_by_src(struct qp_ends *ends)
{
	size_t i;

	ends->by_src = rd_alloc(ends->count * sizeof(*ends->by_src));
	for (i = 0; i < ends->count; i++)
		ends->by_src[i] = &ends->list[i];
	qsort(ends->by_src, ends->count, sizeof(*ends->by_src), src_cmp);
}

/* Looks on @host for the peer of @end, which is one of @ends and is connected. */
enum qp_peer qp_ends_peer(struct qp_ends *ends, const struct qp_end *end, __u32 host,
			  const struct qp_end **peer)
{
	const struct qp_end key = { .src = end->dst, .local = end->remote, .host = host,
				    .lqpn = end->remote };
	const struct qp_end *wanted = &key;
	enum qp_peer result = PEER_MISSING;
	size_t i;

	if (!ends->by_src)
		index_by_src(ends);

	i = lower_bound(&wanted, ends->by_src, ends->count, sizeof(wanted), src_cmp);
	for (; i < ends->count && !src_cmp(&ends->by_src[i], &wanted); i++) {
		const struct qp_end *other = ends->by_src[i];

		if (other->host != host)
			continue;

		*peer = other;
		if (!other->remote)
			result = PEER_UNKNOWN;
		else if (other->remote == end->local &&
			 IN6_ARE_ADDR_EQUAL(&other->dst, &end->src))
			return PEER_FOUND;
		else if (end->local == end->lqpn)
			result = PEER_TAKEN;
	}
	if (result != PEER_MISSING)
		return result;

	i = lower_bound(&key, ends->list, ends->count, sizeof(key), name_cmp);
	for (; i < ends->count && ends->list[i].host == host &&
	     ends->list[i].lqpn == key.lqpn; i++)
		if (IN6_IS_ADDR_UNSPECIFIED(&ends->list[i].src))
			return PEER_UNKNOWN;
	return PEER_MISSING;
}

void qp_ends_free(struct qp_ends *ends)
{
	free(ends->list);
	free(ends->by_src);
	*ends = (struct qp_ends){};
}
