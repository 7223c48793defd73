/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * The counters behind the progress of a QP, which the data path keeps.
 */
#ifndef RXE_PROGRESS_H
#define RXE_PROGRESS_H

#include <linux/atomic.h>
#include <linux/jiffies.h>

struct ib_cq;
struct ib_qp;
struct ib_srq;
struct sk_buff;

/**
 * struct rxe_progress - what a QP has moved since it was last reset
 * @tx_bytes: the payload of requests and of read responses, each counted once
 * @rx_bytes: the payload that has been accepted
 * @send_time: when an acknowledgment last covered new packets, or a packet was
 *	sent while none was outstanding; in jiffies
 * @recv_time: when the responder last accepted or answered a request
 * @rnr_time: when the last RNR NAK arrived; the low half of jiffies
 * @retransmits: how often the send queue was rewound after a loss
 * @rnr_naks: how many RNR NAKs have arrived
 * @next_psn: the first PSN that has never been sent
 *
 * The receive task writes @recv_time, both tasks add to the bytes, and the send
 * task writes the rest. With one more member, struct rxe_qp would pass 2 KiB, and
 * take twice the memory.
 */
struct rxe_progress {
	atomic64_t tx_bytes;
	atomic64_t rx_bytes;
	unsigned long send_time;
	unsigned long recv_time;
	u32 rnr_time;
	u32 retransmits;
	u32 rnr_naks;
	u32 next_psn;
};

/* A requester sends again at most 655 ms after an RNR NAK, and then gets another. */
#define RXE_RNR_VALID (2 * HZ)

static inline void rxe_progress_reset(struct rxe_progress *progress)
{
	*progress = (struct rxe_progress) { .send_time = jiffies, .recv_time = jiffies };
}

/* The send queue starts at @psn. */
static inline void rxe_progress_start(struct rxe_progress *progress, u32 psn)
{
	WRITE_ONCE(progress->next_psn, psn);
}

/*
 * A request with @psn has been sent, and the next will have @next_psn. @first
 * says that no earlier request is waiting for its acknowledgment.
 */
static inline void rxe_progress_sent(struct rxe_progress *progress, u32 psn, u32 next_psn,
				     u32 bytes, bool first)
{
	if (psn != progress->next_psn)
		return;

	atomic64_add(bytes, &progress->tx_bytes);
	if (first)
		WRITE_ONCE(progress->send_time, jiffies);
	/* A reader that sees the request outstanding must see its time too */
	smp_store_release(&progress->next_psn, next_psn);
}

static inline void rxe_progress_acked(struct rxe_progress *progress)
{
	WRITE_ONCE(progress->send_time, jiffies);
}

static inline void rxe_progress_rnr_nak(struct rxe_progress *progress)
{
	WRITE_ONCE(progress->rnr_time, jiffies);
	WRITE_ONCE(progress->rnr_naks, progress->rnr_naks + 1);
}

/* Has the peer just sent an RNR NAK, and acknowledged nothing since? */
static inline bool rxe_progress_in_rnr(const struct rxe_progress *progress)
{
	unsigned long now = jiffies;
	u32 age = (u32)now - READ_ONCE(progress->rnr_time);

	return READ_ONCE(progress->rnr_naks) && age < RXE_RNR_VALID &&
	       time_after_eq(now - age, READ_ONCE(progress->send_time));
}

/* The send queue is rewound. What follows an RNR NAK was not lost. */
static inline void rxe_progress_retry(struct rxe_progress *progress)
{
	if (!rxe_progress_in_rnr(progress))
		WRITE_ONCE(progress->retransmits, progress->retransmits + 1);
}

/* The responder has moved @bytes, which count in @counter. */
static inline void rxe_progress_responded(struct rxe_progress *progress, atomic64_t *counter,
					  u32 bytes)
{
	atomic64_add(bytes, counter);
	WRITE_ONCE(progress->recv_time, jiffies);
}

int rxe_fill_res_qp_entry(struct sk_buff *msg, struct ib_qp *ibqp);
int rxe_fill_res_cq_entry(struct sk_buff *msg, struct ib_cq *ibcq);
int rxe_fill_res_srq_entry(struct sk_buff *msg, struct ib_srq *ibsrq);

#endif /* RXE_PROGRESS_H */
