/**
 * @file cost.h
 * Counts what an access costs a GPU: requests, sectors and wavefronts.
 */
#ifndef GPULAB_SIM_CHECKS_COST_H
#define GPULAB_SIM_CHECKS_COST_H

#include "sim/machine/access.h"

constexpr int BANK_BYTES = 4;

/** The slow path of cost_get(), which fills in the pattern's cache. */
uint32_t cost_measure(address_pattern *pattern, region_space space, uint32_t address,
                      uint32_t bytes);

/** Returns the value of address_pattern::cost_key for costs in `space` and of `bytes` bytes. */
static inline uint32_t cost_make_key(region_space space, uint32_t bytes) {
    return bytes * SPACE_COUNT + space;
}

/** Returns the sectors or wavefronts of a pattern whose first address has the low word `address`.
 */
static inline uint32_t cost_get(address_pattern *pattern, region_space space, uint32_t address,
                                uint32_t bytes) {
    uint32_t cost = pattern->costs[address % SECTOR_BYTES];
    return cost && pattern->cost_key == cost_make_key(space, bytes)
               ? cost
               : cost_measure(pattern, space, address, bytes);
}

/** Adds the requests in the op's access_cache to its counters, and invalidates the cache. */
void cost_flush_cache(const op *access_op, op_stats *stats);
/** Counts an access. `lanes_by_space` holds the lanes that accessed each space. */
void cost_count_access(warp_state *warp, const memory_access *access,
                       const uint32_t lanes_by_space[SPACE_COUNT]);
/** Returns the sectors or wavefronts of `lanes` of an access, without counting them. */
uint32_t cost_compute(warp_state *warp, const memory_access *access, uint32_t lanes,
                      region_space space);

#endif
