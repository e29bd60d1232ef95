/**
 * @file order.h
 * The happens-before relation within a cluster, as vector clocks. It orders the accesses that
 * checks/sync.h does not cover: those of other blocks, of bulk copies and of wgmma.
 *
 * An *agent* is a warp, an mbarrier or a commit_queue. A copy that completes on an mbarrier is an
 * access by that barrier, at the time of its current phase. So it happens before exactly the
 * threads that have observed that phase. Commit groups work likewise.
 *
 * With W warps, entry `W + w` of a clock is the latest time of warp `w` that precedes a proxy
 * fence. Only such writes are visible to asynchronous reads.
 */
#ifndef GPULAB_SIM_CHECKS_CLUSTER_ORDER_H
#define GPULAB_SIM_CHECKS_CLUSTER_ORDER_H

#include "sim/machine/cluster.h"

/** Returns the latest time of `agent` that `clock` has observed. */
static inline uint32_t cluster_clock_get(const cluster_clock *clock, uint32_t agent) {
    return agent < clock->count ? clock->times[agent] : 0;
}
/** Raises the time of `agent` to at least `time`. */
void cluster_clock_raise(cluster_state *cluster, cluster_clock *clock, uint32_t agent,
                         uint32_t time);
/** Raises each time of `clock` to that in `other`. */
void cluster_clock_join(cluster_state *cluster, cluster_clock *clock, const cluster_clock *other);

/** Joins the warp's clock into `clock`, and advances the warp's own time. */
void cluster_order_release_clock(warp_state *warp, cluster_clock *clock);
/** Adds the warp's earlier accesses to `releases`. */
void cluster_order_release(warp_state *warp, release_set *releases);
/** Orders the warp's later accesses after `releases`. */
void cluster_order_acquire(warp_state *warp, const release_set *releases);
/** Makes `completed` cover `arrivals`, at the end of a barrier's phase. */
void cluster_order_complete_phase(cluster_state *cluster, release_set *completed,
                                  const release_set *arrivals);
/** Records a `fence.proxy.async`. */
void cluster_order_fence_proxy(warp_state *warp);

/* checks/sync.c forwards its events to these. */
/** Records a block barrier. The warps in `arrived` but not in `waited` made a fence on arrival. */
void cluster_order_pass_barrier(block_state *block, uint32_t arrived, uint32_t waited);
/** Records a memory fence. */
void cluster_order_fence(warp_state *warp);
/** Releases and acquires clocks at the addresses of a strong access. */
void cluster_order_propagate(warp_state *warp, const memory_access *access, uint32_t lanes);

#endif
