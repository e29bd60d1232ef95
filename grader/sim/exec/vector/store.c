/* The finishers of a plain OP_STORE. See fast_access.h. */
#include "sim/checks/vector/race_runs.h"
#include "sim/exec/vector/fast_access.h"

INLINE const op *store_values(run_access access, bool is_shared, op_stats *stats) {
    const address_pattern *pattern = access.pattern;
    memory_region *region = pattern->cache.region;
    if (is_shared ? region->is_race_checked && !race_tag_shared(access) : !race_tag_global(access))
        return IN_SET(fast_access_fall_back)(access.warp, access.op, stats, access.offset);
    if (!is_shared) access.warp->worker->has_progressed = true;
    if (is_shared && access.bytes < 4) region->is_poisoned_by_word = false;
    pattern_shape shape = access.is_consecutive ? SHAPE_CONSECUTIVE : pattern->shape;
    pattern_store(access.bytes, shape, region->data + access.offset,
                  get_access_rows(access.bytes, access.warp, access.op, access.op->operands + 1),
                  pattern);
    if (is_in_written_prefix(&pattern->cache, access.offset)) return access.op + 1;
    pattern_mark_written(access.bytes, shape, region->state + access.offset, pattern);
    /* Consecutive warps extend the prefix of a shared array, which saves a scan of its states. */
    if (is_shared && shape == SHAPE_CONSECUTIVE && access.offset <= region->written_below)
        region->written_below = access.offset + LANES * access.bytes;
    return access.op + 1;
}

#define DEFINE_STORE(name, bytes, is_shared, consecutive)                                          \
    static const op *name(warp_state *warp, const op *self, op_stats *stats, uint32_t offset) {    \
        return store_values((run_access){warp, self, &stats->addresses, offset, bytes,             \
                                         .writes = true, .is_consecutive = (consecutive)},         \
                            is_shared, stats);                                                     \
    }
#define DEFINE_ANY_STORE(bytes)                                                                    \
    DEFINE_STORE(store_##bytes, bytes, stats->addresses.cache.region->space == SPACE_SHARED, false)
#define LIST_STORE(bytes) store_##bytes,

EACH_WIDTH(DEFINE_ANY_STORE)
DEFINE_STORE(store_shared_words, 4, true, true)
DEFINE_STORE(store_global_words, 4, false, true)

access_finisher *IN_SET(select_store)(const memory_region *region, pattern_shape shape,
                                      uint32_t bytes) {
    static access_finisher *const FINISHERS[] = {EACH_WIDTH(LIST_STORE)};
    if (bytes != 4 || shape != SHAPE_CONSECUTIVE) return FINISHERS[__builtin_ctz(bytes)];
    return region->space == SPACE_SHARED ? store_shared_words : store_global_words;
}
