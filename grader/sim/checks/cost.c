#include "sim/checks/cost.h"

#include "sim/machine/vector/vector.h"

#include <string.h>

constexpr int BANKS = 32;

static bool are_lanes_paired(const uint32_t *addresses, uint32_t lanes, uint32_t lane_xor) {
    EACH_LANE(lane, lanes)
    if (lanes >> (lane ^ lane_xor) & 1 && addresses[lane] != addresses[lane ^ lane_xor])
        return false;
    return true;
}

/* Wide accesses are served a half or a quarter of a warp at a time, or twice as many lanes if pairs
 * of lanes have the same address. */
static uint32_t count_wavefronts(address_pattern *pattern, uint32_t misalignment, uint32_t bytes) {
    uint32_t width = MAX(bytes, BANK_BYTES), lanes_per_phase = LANES * BANK_BYTES / width;
    bool is_conflict_free =
        (uint32_t)pattern->max_delta - (uint32_t)pattern->min_delta <= (BANKS - 1) * BANK_BYTES;
    if (is_conflict_free && lanes_per_phase == LANES) return pattern->min_cost = 1;
    uint32_t addresses[LANES];
    for (int lane = 0; lane < LANES; lane++) addresses[lane] = pattern->deltas[lane] + misalignment;
    if (lanes_per_phase < LANES && (are_lanes_paired(addresses, pattern->lanes, 1) ||
                                    are_lanes_paired(addresses, pattern->lanes, 2)))
        lanes_per_phase *= 2;
    uint32_t cost = 0;
    pattern->min_cost = 0;
    for (uint32_t first = 0; first < LANES; first += lanes_per_phase) {
        uint32_t lanes = pattern->lanes & make_low_mask(lanes_per_phase) << first;
        uint32_t wavefronts =
            is_conflict_free ? lanes != 0 : vector->count_wavefronts(addresses, lanes, width);
        cost += wavefronts;
        pattern->min_cost += wavefronts != 0;
    }
    return cost;
}

uint32_t cost_measure(address_pattern *pattern, region_space space, uint32_t address,
                      uint32_t bytes) {
    if (pattern->cost_key != cost_make_key(space, bytes)) {
        memcpy(pattern->costs, (uint8_t[SECTOR_BYTES]){}, sizeof pattern->costs);
        pattern->cost_key = cost_make_key(space, bytes);
        pattern->cache.lanes = 0;
    }
    uint32_t cost = space == SPACE_SHARED ? count_wavefronts(pattern, address % BANK_BYTES, bytes)
                                          : vector->count_sectors(pattern, address % SECTOR_BYTES);
    return pattern->costs[address % SECTOR_BYTES] = (uint8_t)cost;
}

/* The totals of one op's requests in one space. */
typedef struct {
    uint64_t count, cost, min_cost, bytes;
} request_totals;

static void add_requests(uint64_t *counters, region_space space, bool is_load,
                         request_totals totals) {
    if (space == SPACE_CONSTANT) {
        counters[COUNTER_constant_load_requests] += totals.count;
        counters[COUNTER_constant_load_bytes] += totals.bytes;
    } else if (space == SPACE_SHARED) {
        counters[is_load ? COUNTER_shared_load_requests : COUNTER_shared_store_requests] +=
            totals.count;
        counters[is_load ? COUNTER_shared_load_wavefronts : COUNTER_shared_store_wavefronts] +=
            totals.cost;
        counters[COUNTER_shared_bank_conflicts] += totals.cost - totals.min_cost;
        if (is_load) counters[COUNTER_shared_load_bytes] += totals.bytes;
    } else {
        counters[is_load ? COUNTER_global_load_requests : COUNTER_global_store_requests] +=
            totals.count;
        counters[is_load ? COUNTER_global_load_sectors : COUNTER_global_store_sectors] +=
            totals.cost;
        counters[is_load ? COUNTER_global_load_bytes : COUNTER_global_store_bytes] += totals.bytes;
    }
}

static void add_cached_requests(const op *access_op, op_stats *stats,
                                const address_pattern *pattern, uint64_t count, uint64_t cost) {
    if (count && access_op->access.counted_bytes)
        add_requests(stats->counters, pattern->cached_space, access_op->kind != OP_STORE,
                     (request_totals){count, cost, count * pattern->cached_min_cost,
                                      count * pattern->cached_bytes});
}

void cost_flush_cache(const op *access_op, op_stats *stats) {
    address_pattern *pattern = &stats->addresses;
    add_cached_requests(access_op, stats, pattern, pattern->cache.request_count,
                        pattern->cache.total_cost);
    pattern->cache.request_count = pattern->cache.total_cost = pattern->cache.lanes = 0;
    if (!pattern->group_count) return;
    for (const op *load = access_op; load; load = op_get_next_in_group(load))
        add_cached_requests(load, stats + (load - access_op), pattern, pattern->group_count,
                            pattern->group_cost);
    pattern->group_count = pattern->group_cost = pattern->settled_block_number = 0;
}

/* Returns the op's statistics, with the address pattern of exactly `lanes`. */
static op_stats *get_stats(warp_state *warp, const memory_access *access, uint32_t lanes) {
    op_stats *stats = &warp->worker->stats[access->op->id];
    if (stats->addresses.lanes != lanes) vector->update_pattern(&stats->addresses, access, lanes);
    return stats;
}

uint32_t cost_compute(warp_state *warp, const memory_access *access, uint32_t lanes,
                      region_space space) {
    address_pattern *pattern = &get_stats(warp, access, lanes)->addresses;
    return cost_get(pattern, space, access->low[get_first_lane(lanes)], access->counted_bytes);
}

void cost_count_access(warp_state *warp, const memory_access *access,
                       const uint32_t lanes_by_space[SPACE_COUNT]) {
    if (!access->counted_bytes) return;
    uint64_t *counters = warp->worker->stats[access->op->id].counters;
    if (access->kind == ACCESS_ATOMIC) {
        counters[COUNTER_global_atomics] += count_lanes(lanes_by_space[SPACE_GLOBAL]);
        counters[COUNTER_shared_atomics] += count_lanes(lanes_by_space[SPACE_SHARED]);
        return;
    }
    for (region_space space = SPACE_GLOBAL; space <= SPACE_SHARED; space++) {
        uint32_t lanes = lanes_by_space[space];
        if (!lanes) continue;
        uint32_t cost = space == SPACE_CONSTANT ? 0 : cost_compute(warp, access, lanes, space);
        add_requests(counters, space, access->kind == ACCESS_READ,
                     (request_totals){1, cost, warp->stats[access->op->id].addresses.min_cost,
                                      (uint64_t)count_lanes(lanes) * access->counted_bytes});
    }
    if (lanes_by_space[SPACE_LOCAL]) counters[COUNTER_local_requests]++;
}
