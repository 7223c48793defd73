/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/*
 * clock.h	Time in microseconds
 */
#ifndef _RDMA_TOOL_CLOCK_H_
#define _RDMA_TOOL_CLOCK_H_

#include <time.h>
#include <linux/types.h>

#define US_PER_MS 1000ULL
#define US_PER_S 1000000ULL

static inline __u64 clock_us(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * US_PER_S + now.tv_nsec / 1000;
}

static inline __u64 now_us(void)
{
	return clock_us(CLOCK_MONOTONIC);
}

/* Sleeps until now_us() is @when, or until a signal has been handled. */
static inline void sleep_until(__u64 when)
{
	const struct timespec until = { when / US_PER_S, when % US_PER_S * 1000 };

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

#endif /* _RDMA_TOOL_CLOCK_H_ */
