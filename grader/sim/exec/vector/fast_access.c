#include "sim/exec/vector/fast_access.h"

#include "sim/checks/allocation_use.h"
#include "sim/checks/cost.h"
#include "sim/checks/taint.h"

static const op *run_general_path(warp_state *warp, const op *self) {
    return self->kind == OP_STORE ? access_store(warp, self) : access_load(warp, self);
}

const op *IN_SET(fast_access_fall_back)(warp_state *warp, const op *self, op_stats *stats,
                                        uint32_t offset) {
    stats->addresses.cache.request_count--;
    stats->addresses.cache.total_cost -= stats->addresses.costs[offset % SECTOR_BYTES];
    return run_general_path(warp, self);
}

/* Returns the region of an allocation that this attempt has already accessed, or nullptr. */
static memory_region *find_global_region(uint64_t address, bool writes) {
    const allocation *buffer = memory_find(address);
    /* A kernel may free heap memory while an op still caches its region. */
    if (!buffer || buffer->freed || buffer->kind == MEMORY_HEAP) return nullptr;
    allocation_use *use = __atomic_load_n(&buffer->use, __ATOMIC_ACQUIRE);
    if (!use || use->needs_footprint || use->accumulator_op) return nullptr;
    return !writes || use->region.is_race_checked ? &use->region : nullptr;
}

INLINE const op *finish_access(warp_state *warp, const op *self, op_stats *stats, uint32_t offset,
                               uint32_t cost) {
    access_cache *cache = &stats->addresses.cache;
    cache->request_count++;
    cache->total_cost += cost;
    return cache->finish(warp, self, stats, offset);
}

/* Fills the op's cache for this access, and finishes it. */
[[gnu::noinline]] static const op *handle_miss(warp_state *warp, const op *self, op_stats *stats) {
    const uint32_t *base = warp_get_row(warp, self->operands[0]);
    uint32_t lanes = warp->active, first = get_first_lane(lanes), low = base[first];
    bool is_generic = !self->access.shared, writes = self->kind == OP_STORE;
    uint32_t high = is_generic ? base[LANES + first] : 0;
    uint64_t address = ((uint64_t)high << 32 | low) + self->displacement;
    if (!is_generic) address = (uint64_t)WINDOW_SHARED << 32 | (uint32_t)address;
    bool is_shared = address >> 32 == WINDOW_SHARED;
    memory_region *region = is_shared                       ? warp_find_shared_array(warp, address)
                            : address >> 32 == WINDOW_LOCAL ? nullptr
                                                            : find_global_region(address, writes);
    if (!region || address - region->base >= region->size ||
        (warp->block->member && (is_shared || region->is_race_checked)) ||
        (is_generic && find_unequal(base + LANES, high, UINT32_MAX) & lanes))
        return run_general_path(warp, self);

    address_pattern *pattern = &stats->addresses;
    uint32_t bytes = op_get_access_bytes(self);
    uint32_t offset = (uint32_t)(address - region->base);
    if (pattern->lanes != lanes ||
        find_delta_mismatches(base, low, pattern->deltas, UINT32_MAX) & lanes)
        IN_SET(pattern_set)(pattern, base, lanes);
    if ((!pattern->is_classified && !IN_SET(pattern_classify)(pattern, bytes)) ||
        offset & (bytes - 1) || region->base & (MAX(bytes, BANK_BYTES) - 1) ||
        !pattern_fits(pattern, offset, bytes, region->size))
        return run_general_path(warp, self);

    cost_flush_cache(self, stats);
    uint32_t counted_bytes = self->access.counted_bytes;
    uint32_t cost = cost_get(pattern, region->space, offset, counted_bytes ? counted_bytes : bytes);
    pattern->cached_space = (uint8_t)region->space;
    pattern->cached_min_cost = (uint8_t)pattern->min_cost;
    pattern->cached_bytes = (uint16_t)(warp->active_count * counted_bytes);
    access_cache *cache = &pattern->cache;
    /* A generic address does not tell one block's shared array from another's. */
    cache->lanes = is_generic && is_shared ? 0 : lanes;
    cache->key = is_generic ? high : warp->block->checks.forms_time;
    cache->min_offset = (uint32_t)-pattern->min_delta;
    cache->bias = (uint64_t)offset - cache->min_offset - low;
    cache->range = region->size - pattern_get_span(pattern, bytes);
    cache->end_delta = (uint32_t)pattern->max_delta + bytes;
    cache->form = 0;
    cache->first_lane = (uint8_t)first;
    cache->region = region;
    cache->finish = writes ? IN_SET(select_store)(region, pattern->shape, bytes)
                           : IN_SET(select_load)(pattern->shape, bytes);
    return finish_access(warp, self, stats, offset, cost);
}

INLINE const op *run_cached(bool is_shared, warp_state *warp, const op *self) {
    op_stats *stats = &warp->stats[self->id];
    cache_hit hit = look_up_cache(is_shared, warp, self, &stats->addresses);
    return hit.cost ? finish_access(warp, self, stats, hit.offset, hit.cost)
                    : handle_miss(warp, self, stats);
}

/* Runs an access in a warp that runs one op at a time. */
[[gnu::noinline]] static const op *run_single_step(warp_state *warp, const op *self) {
    if (warp->disables_fast_paths) return run_general_path(warp, self);
    for (int i = 0; warp->tainted && i < self->operand_count; i++)
        if (taint_get_lanes(warp, self->operands[i], MAX(self->operand_bits[i], 32)))
            return run_general_path(warp, self);
    if (warp->tainted) taint_clear_results(warp, warp->frame, self, warp->active);
    return run_cached(self->access.shared, warp, self);
}

const op *IN_SET(fast_access_generic)(warp_state *warp, const op *self) {
    return warp->chain_end ? run_cached(false, warp, self) : run_single_step(warp, self);
}

const op *IN_SET(fast_access_shared)(warp_state *warp, const op *self) {
    return warp->chain_end ? run_cached(true, warp, self) : run_single_step(warp, self);
}
