/**
 * @file sync.h
 * The happens-before relation. A worker's clock advances at each barrier, warp sync and fence. An
 * access happens before a later one if such an event between them synchronized the two threads.
 *
 * Fences propagate order through memory. A fence makes a *release*, which covers its warp's earlier
 * accesses and its block's up to the last barrier. A strong write stores the warp's set of releases
 * at its address, and a strong read of that address acquires the set. These happens-before sets are
 * nodes of one graph.
 */
#ifndef GPULAB_SIM_CHECKS_SYNC_H
#define GPULAB_SIM_CHECKS_SYNC_H

#include "sim/machine/access.h"

/** Resets the happens-before state for a new block. */
void sync_start_block(block_state *block);
/** Records that every live thread of the block has waited at a barrier. */
void sync_block_barrier(block_state *block);
/** Records a barrier at which the warps in `arrived` arrived, and those in `waited` also waited. */
void sync_partial_barrier(block_state *block, uint32_t arrived, uint32_t waited);
/**
 * Records a warp collective of `lanes`. Unless `orders_memory`, it orders only their earlier loads.
 */
void sync_lanes(warp_state *warp, uint32_t lanes, bool orders_memory);
/** Records a fence of the warp, whose scope is its block or the device. */
void sync_fence(warp_state *warp, bool block_scope);
/** Returns the union of `set` and a release of the warp's earlier accesses. */
uint32_t sync_release(warp_state *warp, uint32_t set);
/** Orders the warp's later accesses after the releases in the set `node`. */
void sync_acquire(warp_state *warp, uint32_t node);
/** Releases and acquires happens-before sets at the addresses of a strong access. */
void sync_propagate_access(warp_state *warp, const memory_access *access,
                           const region_access *part);

/** Whether the access of `earlier_lane` in `earlier` happens before the next one of `lane`. */
bool sync_happens_before(warp_state *warp, uint32_t lane, const access_record *earlier,
                         uint32_t earlier_lane, bool was_read);
/**
 * Like sync_happens_before(), but treats `earlier` as a plain write, which a flag does not order.
 */
bool sync_happens_before_plain(warp_state *warp, uint32_t lane, const access_record *earlier,
                               uint32_t earlier_lane);

/** Whether the worker's clock or graph has reached its limit. */
bool sync_is_clock_exhausted(const worker_state *worker);
/** Frees and resets worker_state::checks. */
void sync_reset(worker_state *worker);

/** Records in `times` that all of the warp's live lanes have synchronized. */
static inline void sync_whole_warp(warp_state *warp, lane_sync_times *times) {
    times->full_warp = ++warp->worker->checks.clock;
}

#endif
