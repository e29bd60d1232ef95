/* The handlers of exec/load_groups.h. A group that may have a finding runs as separate loads. */
#include "sim/checks/deferred.h"
#include "sim/checks/settled.h"
#include "sim/checks/taint.h"
#include "sim/exec/vector/fast_access.h"

INLINE const op *move_data(uint32_t bytes, warp_state *warp, const op *self,
                           const address_pattern *pattern) {
    pattern_load(bytes, pattern->shape, get_access_rows(bytes, warp, self, self->results),
                 pattern->group_data + self->group.offset, pattern);
    return warp_run_next_op(warp, self);
}

[[gnu::noinline]] static const op *move_any_width(warp_state *warp, const op *self,
                                                  const address_pattern *pattern) {
    uint32_t bytes = op_get_access_bytes(self);
    return bytes == 4   ? move_data(4, warp, self, pattern)
           : bytes == 8 ? move_data(8, warp, self, pattern)
                        : move_data(16, warp, self, pattern);
}

/* Whether every load of the group is in bounds and initialized. */
INLINE bool is_group_written(const op *leader, const access_cache *cache, uint32_t offset) {
    return (int64_t)offset + leader->group.min_offset >= cache->min_offset &&
           is_in_written_prefix(cache, offset + (uint32_t)leader->group.max_offset);
}

/* Whether no load of the group needs a race check. That stays true until the block ends. */
INLINE bool is_group_settled(const warp_state *warp, const op *leader, address_pattern *pattern) {
    uint64_t block_number = warp->block->index + 1ULL;
    if (pattern->settled_block_number == block_number) return true;
    for (const op *load = leader; load; load = op_get_next_in_group(load))
        if (!settled_has_racing_read(warp->worker, load, true)) return false;
    pattern->settled_block_number = block_number;
    return true;
}

const op *IN_SET(fast_access_lead_group)(warp_state *warp, const op *self) {
    address_pattern *pattern = &warp->stats[self->id].addresses;
    access_cache *cache = &pattern->cache;
    pattern->group_data = nullptr;
    cache_hit hit = warp->chain_end ? look_up_cache(true, warp, self, pattern) : (cache_hit){};
    if (!hit.cost || !is_group_written(self, cache, hit.offset))
        return IN_SET(fast_access_shared)(warp, self);
    if (deferred_is_prepared(warp->block, cache) &&
        deferred_allows_phase(cache->region, PHASE_DEFERS_READS)) {
        cache->region->phase = PHASE_DEFERS_READS;
        deferred_append(warp, cache->form - 1U, (uint32_t)cache->region->base + hit.offset, true);
    } else if (!is_group_settled(warp, self, pattern)) {
        return IN_SET(fast_access_shared)(warp, self);
    }
    pattern->group_count++;
    pattern->group_cost += hit.cost;
    pattern->group_data = cache->region->data + hit.offset;
    return move_any_width(warp, self, pattern);
}

/* An op after the leader may have tainted the warp, though not the group's address. */
[[gnu::noinline]] static const op *follow_in_tainted_warp(warp_state *warp, const op *self,
                                                          const address_pattern *pattern) {
    taint_clear_results(warp, warp->frame, self, warp->active);
    return move_any_width(warp, self, pattern);
}

#define DEFINE_FOLLOWER(bytes)                                                                     \
    const op *IN_SET(fast_access_follow_##bytes)(warp_state * warp, const op *self) {              \
        const address_pattern *pattern =                                                           \
            &warp->stats[self->id - self->group.leader_distance].addresses;                        \
        if (!pattern->group_data) return IN_SET(fast_access_shared)(warp, self);                   \
        return warp->tainted ? follow_in_tainted_warp(warp, self, pattern)                         \
                             : move_data(bytes, warp, self, pattern);                              \
    }

DEFINE_FOLLOWER(4)
DEFINE_FOLLOWER(8)
DEFINE_FOLLOWER(16)
