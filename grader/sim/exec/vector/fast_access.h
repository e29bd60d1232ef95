/**
 * @file fast_access.h
 * The fast path of a plain load or store, whose lanes are all in one region and in bounds. Each op
 * caches its last pattern of addresses, and the range in which the first may then lie. A hit goes
 * to an access_finisher for that width, shape and region. Anything that may be a finding falls back
 * to memory_access_run().
 */
#ifndef GPULAB_SIM_EXEC_VECTOR_FAST_ACCESS_H
#define GPULAB_SIM_EXEC_VECTOR_FAST_ACCESS_H

#include "sim/exec/handlers.h"
#include "sim/machine/vector/pattern.h"

/** Calls `X` with each width of an access, in increasing order. */
#define EACH_WIDTH(X) X(1) X(2) X(4) X(8) X(16)

/** The handlers of loads and stores with generic addresses, and with shared ones. */
op_handler IN_SET(fast_access_generic), IN_SET(fast_access_shared);
/** The handlers of a group's leader and followers. See exec/load_groups.h. */
op_handler IN_SET(fast_access_lead_group), IN_SET(fast_access_follow_4),
    IN_SET(fast_access_follow_8), IN_SET(fast_access_follow_16);
/** Leaves an access_finisher: uncounts the request, and runs the op on the general path. */
access_finisher IN_SET(fast_access_fall_back);

/** Returns the finisher for loads of `bytes` bytes. */
access_finisher *IN_SET(select_load)(pattern_shape shape, uint32_t bytes);
/** Returns the finisher for stores of `bytes` bytes to `region`. */
access_finisher *IN_SET(select_store)(const memory_region *region, pattern_shape shape,
                                      uint32_t bytes);

/** The first lane's offset in the cached region, and the access's cost, which is 0 for a miss. */
typedef struct {
    uint32_t offset, cost;
} cache_hit;

/** Compares the warp's access with the op's cached one. */
INLINE cache_hit look_up_cache(bool is_shared, const warp_state *warp, const op *self,
                               const address_pattern *pattern) {
    const access_cache *cache = &pattern->cache;
    if (cache->lanes != warp->active) return (cache_hit){};
    const uint32_t *base = warp_get_row(warp, self->operands[0]);
    uint32_t low = base[cache->first_lane];
    uint64_t position = low + cache->bias;
    if (position > cache->range ||
        find_delta_mismatches(base, low, pattern->deltas, UINT32_MAX) & cache->lanes ||
        (is_shared ? cache->key != warp->block->checks.forms_time
                   : find_unequal(base + LANES, cache->key, UINT32_MAX) & cache->lanes))
        return (cache_hit){};
    /* Only an aligned offset ever gets a cost. */
    uint32_t offset = (uint32_t)position + cache->min_offset;
    return (cache_hit){offset, pattern->costs[offset % SECTOR_BYTES]};
}

/** Whether every byte of the cached access at `offset` is below memory_region::written_below. */
static inline bool is_in_written_prefix(const access_cache *cache, uint32_t offset) {
    return offset + cache->end_delta <= cache->region->written_below;
}

#endif
