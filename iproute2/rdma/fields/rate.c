// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * rate.c	Packets and bytes a second, from two samples of a QP
 *
 * Packets come from the PSNs, which any kernel reports. A PSN has 24 bits, and can
 * wrap in a fraction of a second. A dump can take longer than that, so both
 * samples are lookups.
 */

#include "proc/sysfs.h"
#include "fields/fields.h"

#define GAP_US (100 * US_PER_MS)
#define PSN_MASK 0xffffff
/* A larger step forward cannot be told from a step back, as for a retransmission. */
#define MAX_PSN_STEP (PSN_MASK / 2)
/* No adapter moves more on one QP, and no packet is shorter on the wire. */
#define MAX_PPS 50e6
#define MIN_PACKET_BITS (64 * 8)
/* A QP that has been idle this long is not worth a sample. */
#define IDLE_MS 1000
/* From enum rdma_driver_id */
#define DRIVER_IRDMA 9

enum { TX_PPS, RX_PPS, TX_RATE, RX_RATE, RATES };

static enum res_state get_sampled(const struct res_row *row,
				  const struct res_field *field, struct res_value *value)
{
	__u64 state;

	if (res_added_value(row, field, value))
		return RES_FOUND;
	if (!res_qp_state(row, &state))
		return res_missing(row, field);
	return state == QPS_RTR || state == QPS_RTS ? RES_UNCERTAIN : RES_NONE;
}

#define FLAGS (RES_STATS | RES_SAMPLED | RES_QUERIED)

const struct res_field res_rate_fields[RATES + 1] = {
	[TX_PPS] = { "tx-pps", &res_type_number, RES_ALWAYS, .flags = FLAGS,
	  .get = get_sampled,
	  .help = "The packets a second that it sends, from two samples of sq-psn a "
		  "tenth of a second apart. That works on any kernel. Left out on "
		  "iWARP and irdma, whose PSNs do not move, and if the PSN could have "
		  "wrapped between the samples." },
	[RX_PPS] = { "rx-pps", &res_type_number, RES_ALWAYS, .flags = FLAGS,
	  .get = get_sampled,
	  .help = "The same for the packets that it receives." },
	[TX_RATE] = { "tx-rate", &res_type_size, RES_ALWAYS, .flags = FLAGS,
	  .get = get_sampled,
	  .help = "The bytes a second that it sends, from the same samples of "
		  "tx-bytes." },
	[RX_RATE] = { "rx-rate", &res_type_size, RES_ALWAYS, .flags = FLAGS,
	  .get = get_sampled,
	  .help = "The same for the bytes that it receives." },
};

struct sample {
	/* Just before the first lookup, or 0 if there was none */
	__u64 time;
	__u64 counters[RATES];
	/* A bit for each of the counters that the row had */
	unsigned int has;
};

struct sampler {
	struct res_sink sink;
	struct res_builder builder;
	/* Of the QP that is being looked up */
	struct sample *first;
	struct res_saved **saved;
	__u32 serial;
	/* The last link, and the longest time between two useful samples of a PSN */
	__u32 dev_idx, port;
	__u64 safe_us;
	bool knows_link;
};

static void read_counters(const struct res_row *row, struct sample *sample)
{
	static const int attrs[RATES] = {
		RES_ATTR(RES_SQ_PSN), RES_ATTR(RES_RQ_PSN),
		RES_ATTR(RES_QP_TX_BYTES), RES_ATTR(RES_QP_RX_BYTES),
	};
	int i;

	for (i = 0; i < RATES; i++)
		sample->has |= res_row_number(row, attrs[i], &sample->counters[i]) << i;

	/* A driver that has no PSNs reports them as 0. */
	if (res_dev_is_iwarp(row->query->rd, row->dev_idx) ||
	    !(sample->counters[TX_PPS] || sample->counters[RX_PPS] ||
	      sample->has & BIT(TX_RATE)))
		sample->has &= ~(BIT(TX_PPS) | BIT(RX_PPS));
}

static int driver_cb(const struct nlmsghdr *nlh, void *driver)
{
	const struct nlattr *attr;

	mnl_attr_for_each(attr, nlh, 0)
		if (mnl_attr_get_type(attr) == RES_ATTR(UVERBS_DRIVER_ID))
			*(__u32 *)driver = mnl_attr_get_u32(attr);
	return MNL_CB_OK;
}

/* A query of irdma gives the PSNs that the QP was connected with. */
static bool is_irdma(struct rd *rd, __u32 dev_idx)
{
	__u32 seq, driver = 0;

	rd_prepare_msg(rd, RDMA_NLDEV_CMD_GET_CHARDEV, &seq, NLM_F_REQUEST | NLM_F_ACK);
	mnl_attr_put_u32(rd->nlh, RES_ATTR(DEV_INDEX), dev_idx);
	mnl_attr_put_strz(rd->nlh, RES_ATTR(CHARDEV_TYPE), "uverbs");
	return !talk(rd->nlh, driver_cb, &driver) && driver == DRIVER_IRDMA;
}

static __u64 safe_time(struct sampler *sampler, const struct res_row *row)
{
	double pps;

	if (sampler->knows_link && sampler->dev_idx == row->dev_idx &&
	    sampler->port == row->port)
		return sampler->safe_us;

	pps = sysfs_port_number(row->dev_name, row->port, "rate") * 1e9 / MIN_PACKET_BITS;
	sampler->dev_idx = row->dev_idx;
	sampler->port = row->port;
	sampler->knows_link = true;
	sampler->safe_us = is_irdma(row->query->rd, row->dev_idx) ? 0 :
		MAX_PSN_STEP / (pps && pps < MAX_PPS ? pps : MAX_PPS) * US_PER_S;
	return sampler->safe_us;
}

/* Replaces the sampler's saved row by @row, with the rates from @from to @to. */
static void save_rates(struct sampler *sampler, const struct res_row *row,
		       const struct sample *from, const struct sample *to, __u64 elapsed)
{
	struct res_row result = *row;
	struct res_saved *saved;
	int i;

	res_builder_start(&sampler->builder, row);
	for (i = 0; i < RATES; i++) {
		__u64 step = to->counters[i] - from->counters[i];
		bool is_psn = i == TX_PPS || i == RX_PPS;

		if (!(from->has & to->has & BIT(i)) ||
		    (is_psn && elapsed > safe_time(sampler, row)))
			continue;

		if (is_psn)
			step &= PSN_MASK;
		if (step > (is_psn ? MAX_PSN_STEP : INT64_MAX))
			step = 0;
		res_builder_add(&sampler->builder, &res_rate_fields[i],
				(double)step * US_PER_S / elapsed, NULL, 0);
	}

	res_builder_finish(&sampler->builder, &result);
	result.serial = sampler->serial;
	saved = res_row_save(&result);
	free(*sampler->saved);
	*sampler->saved = saved;
}

static int take_first(struct res_sink *sink, const struct res_row *row)
{
	read_counters(row, container_of(sink, struct sampler, sink)->first);
	return 0;
}

static int take_second(struct res_sink *sink, const struct res_row *row)
{
	struct sampler *sampler = container_of(sink, struct sampler, sink);
	struct sample second = {};

	read_counters(row, &second);
	save_rates(sampler, row, sampler->first, &second,
		   now_us() - sampler->first->time + 1);
	return 0;
}

static bool is_idle(const struct res_row *row)
{
	__u64 idle;

	return res_row_number(row, RES_ATTR(RES_QP_IDLE), &idle) && idle >= IDLE_MS &&
	       !ROW_ATTR(row, RES_QP_WAITING);
}

static void sample_one(struct sampler *sampler, struct res_query *query,
		       struct res_saved **saved, struct sample *first, bool again)
{
	struct res_row row;
	__u64 state;

	res_row_load(&row, query, *saved);
	sampler->sink.row = again ? take_second : take_first;
	sampler->first = first;
	sampler->saved = saved;
	sampler->serial = row.serial;

	if (again) {
		res_lookup(query, &row, &sampler->sink);
	} else if (is_idle(&row)) {
		read_counters(&row, first);
		save_rates(sampler, &row, first, first, 1);
	} else if (res_qp_state(&row, &state) && (state == QPS_RTR || state == QPS_RTS)) {
		first->time = now_us();
		if (res_lookup(query, &row, &sampler->sink))
			first->time = 0;
	}
}

/*
 * Replaces each of these saved @rows of QPs by a fresh one that has its rates.
 * That takes up to RES_SAMPLE_QUERIES queries of the driver for each. The row of
 * a QP that is not connected, or has gone, stays as it is.
 */
void res_sample_qps(struct res_query *query, struct res_saved **rows, size_t count)
{
	struct sample *first = rd_alloc((count + 1) * sizeof(*first));
	struct sampler sampler = {};
	size_t i = 0, end = 0;

	/* Take as many first samples as fit in the gap, and then their second ones. */
	while (end < count) {
		__u64 due = 0;

		for (; end < count && (!due || now_us() < due); end++) {
			sample_one(&sampler, query, &rows[end], &first[end], false);
			if (!due && first[end].time)
				due = first[end].time + GAP_US;
		}

		sleep_until(due);
		for (; i < end; i++)
			if (first[i].time)
				sample_one(&sampler, query, &rows[i], &first[i], true);
	}
	res_builder_free(&sampler.builder);
	free(first);
}

/* The rows of a query that wait for their rates */
struct held_rows {
	struct res_saved **rows;
	size_t count;
};

int res_sampled_emit(const struct res_row *row)
{
	struct held_rows *held = row->query->priv;

	if (!held)
		return res_query_emit(row);

	if (res_query_may_pass(row, RES_SAMPLED)) {
		held->rows = rd_grow(held->rows, held->count, sizeof(*held->rows));
		held->rows[held->count++] = res_row_save(row);
	}
	return 0;
}

/* Like res_fetch(), with the rates if they are printed or used. */
int res_sampled_fetch(struct res_query *query)
{
	struct held_rows held = {};
	struct res_row row;
	int ret, emitted = 0;
	size_t i;

	if (!res_query_wants_progress(query) ||
	    !(query->rd->show_stats || res_query_uses(query, RES_SAMPLED)))
		return res_fetch(query);

	query->priv = &held;
	ret = res_fetch(query);
	query->priv = NULL;

	res_sample_qps(query, held.rows, held.count);
	for (i = 0; i < held.count; i++) {
		res_row_load(&row, query, held.rows[i]);
		emitted = emitted ? : res_query_emit(&row);
		free(held.rows[i]);
	}
	free(held.rows);
	return ret ? : emitted;
}
