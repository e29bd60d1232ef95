/* The finishers of OP_PLAIN_LOAD. See fast_access.h. */
#include "sim/checks/deferred.h"
#include "sim/checks/vector/race_runs.h"
#include "sim/exec/vector/fast_access.h"

constexpr uint32_t POISON_WORD = SIM_UNINITIALIZED_BYTE * 0x01010101U;

INLINE void load_results(uint32_t bytes, pattern_shape shape, const warp_state *warp,
                         const op *self, const address_pattern *pattern, uint32_t offset) {
    access_rows rows = get_access_rows(bytes, warp, self, self->results);
    const uint8_t *first = pattern->cache.region->data + offset;
    /* A later warp or block probably reads the next bytes. */
    for (uint32_t line = 0; shape == SHAPE_CONSECUTIVE && line < LANES * bytes; line += 64)
        __builtin_prefetch(first + (size_t)4 * LANES * bytes + line);
    pattern_load(bytes, shape, rows, first, pattern);
    if (bytes >= 4 || !self->access.sign_extends) return;
    uint32_t shift = 32 - bytes * 8, lanes = pattern->lanes;
    FOR_ALL_LANES(i)
    store_lane(rows.words[0], i, lanes, (uint32_t)((int32_t)(rows.words[0][i] << shift) >> shift));
}

/* Whether the loaded values show that they are initialized, without the states of their bytes. */
INLINE bool are_results_written(uint32_t bytes, const warp_state *warp, const op *self,
                                const access_cache *cache, uint32_t offset) {
    if (is_in_written_prefix(cache, offset)) return true;
    if (bytes < 4 || !cache->region->is_poisoned_by_word) return false;
    access_rows rows = get_access_rows(bytes, warp, self, self->results);
    uint32_t written_lanes = ALL_LANES;
    for (uint32_t word = 0; word < bytes / 4; word++)
        written_lanes &= find_unequal(rows.words[word], POISON_WORD, UINT32_MAX);
    return !(warp->active & ~written_lanes);
}

INLINE bool are_states_written(uint32_t bytes, const address_pattern *pattern, uint32_t offset) {
    lane_row states[MAX_ACCESS_WORDS];
    for (uint32_t word = 0; word < (bytes + 3) / 4; word++) FOR_ALL_LANES(i) states[word][i] = 0;
    pattern_load(bytes, pattern->shape, (access_rows){{states[0], states[1], states[2], states[3]}},
                 pattern->cache.region->state + offset, pattern);
    uint32_t unwritten_lanes = 0;
    for (uint32_t word = 0; word < (bytes + 3) / 4; word++)
        unwritten_lanes |=
            find_unequal(states[word], WRITTEN_WORD, (uint32_t)make_low_mask(bytes * 8));
    return !(unwritten_lanes & pattern->lanes);
}

INLINE void defer_read(const warp_state *warp, const access_cache *cache, uint32_t offset) {
    cache->region->phase = PHASE_DEFERS_READS;
    deferred_append(warp, cache->form - 1U, (uint32_t)cache->region->base + offset, false);
}

INLINE bool check_races(uint32_t bytes, warp_state *warp, const op *self,
                        const address_pattern *pattern, uint32_t offset) {
    const memory_region *region = pattern->cache.region;
    if (settled_has_racing_read(warp->worker, self, region->space == SPACE_SHARED)) return true;
    run_access access = {warp, self, pattern, offset, bytes, .writes = false};
    if (region->space != SPACE_SHARED) return race_tag_global(access);
    if (!deferred_allows_phase(region, PHASE_DEFERS_READS) || !deferred_prepare(warp, self, bytes))
        return race_tag_shared(access);
    defer_read(warp, &pattern->cache, offset);
    return true;
}

/* Makes the checks that load_unchecked() does not, once the results are loaded. */
INLINE const op *check_load(uint32_t bytes, warp_state *warp, const op *self, op_stats *stats,
                            uint32_t offset) {
    const address_pattern *pattern = &stats->addresses;
    if ((!are_results_written(bytes, warp, self, &pattern->cache, offset) &&
         !settled_has_read(warp->worker, self) && !are_states_written(bytes, pattern, offset)) ||
        (pattern->cache.region->is_race_checked &&
         !check_races(bytes, warp, self, pattern, offset)))
        return IN_SET(fast_access_fall_back)(warp, self, stats, offset);
    return self + 1;
}

/* Loads the results. The usual load then needs no call, and any other goes on to `check`. */
INLINE const op *load_unchecked(uint32_t bytes, pattern_shape shape, access_finisher *check,
                                warp_state *warp, const op *self, op_stats *stats,
                                uint32_t offset) {
    const access_cache *cache = &stats->addresses.cache;
    const memory_region *region = cache->region;
    load_results(bytes, shape, warp, self, &stats->addresses, offset);
    if (!are_results_written(bytes, warp, self, cache, offset))
        return check(warp, self, stats, offset);
    if (region->is_race_checked) {
        /* Only a shared array's read has a form. */
        if (!deferred_is_prepared(warp->block, cache) ||
            !deferred_allows_phase(region, PHASE_DEFERS_READS))
            return check(warp, self, stats, offset);
        defer_read(warp, cache, offset);
    }
    return warp_run_next_op(warp, self);
}

#define DEFINE_LOAD(bytes, shape)                                                                  \
    static const op *load_##bytes##_##shape(warp_state *warp, const op *self, op_stats *stats,     \
                                            uint32_t offset) {                                     \
        return load_unchecked(bytes, SHAPE_##shape, check_load_##bytes, warp, self, stats,         \
                              offset);                                                             \
    }
#define DEFINE_LOADS(bytes)                                                                        \
    [[gnu::noinline]] static const op *check_load_##bytes(warp_state *warp, const op *self,        \
                                                          op_stats *stats, uint32_t offset) {      \
        return check_load(bytes, warp, self, stats, offset);                                       \
    }                                                                                              \
    DEFINE_LOAD(bytes, CONSECUTIVE)                                                                \
    DEFINE_LOAD(bytes, UNIFORM)                                                                    \
    DEFINE_LOAD(bytes, WINDOW)                                                                     \
    DEFINE_LOAD(bytes, SCATTERED)
#define LIST_LOADS(bytes)                                                                          \
    {load_##bytes##_CONSECUTIVE, load_##bytes##_UNIFORM, load_##bytes##_WINDOW,                    \
     load_##bytes##_SCATTERED},

EACH_WIDTH(DEFINE_LOADS)

access_finisher *IN_SET(select_load)(pattern_shape shape, uint32_t bytes) {
    static access_finisher *const FINISHERS[][SHAPE_SCATTERED + 1] = {EACH_WIDTH(LIST_LOADS)};
    return FINISHERS[__builtin_ctz(bytes)][shape];
}
