/**
 * @file warp_cells.h
 * The race check of shared cells that only one warp accesses, with `__syncwarp` between its
 * accesses, such as a warp's counters. A warp's latest records are consecutive, so a comparison
 * shows whether a tag is its own, and whether that precedes its last `__syncwarp`.
 */
#ifndef GPULAB_SIM_CHECKS_WARP_CELLS_H
#define GPULAB_SIM_CHECKS_WARP_CELLS_H

#include "sim/checks/shadow.h"

/** Whether the access is a plain one to shared memory, after a `__syncwarp` since the barrier. */
static inline bool warp_cells_may_apply(const shadow_query *query) {
    const warp_state *warp = query->warp;
    return warp->order.synced.full_warp > warp->block->checks.barrier_time && query->access &&
           !(query->tag & TAG_STRONG) && query->part->region->space == SPACE_SHARED;
}

/** Tags `lanes` of a read, up to the first that race_rules.h must check. Returns the others. */
uint32_t warp_cells_tag_reads(const shadow_query *query, uint32_t lanes);
/** As warp_cells_tag_reads(), for a write. */
uint32_t warp_cells_tag_writes(const shadow_query *query, uint32_t lanes);

#endif
