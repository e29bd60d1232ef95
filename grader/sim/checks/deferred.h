/**
 * @file deferred.h
 * Between two barriers, most shared arrays are only read, or only updated by atomics. Such accesses
 * cannot race with each other, so they are logged. They are checked only if another kind follows.
 */
#ifndef GPULAB_SIM_CHECKS_DEFERRED_H
#define GPULAB_SIM_CHECKS_DEFERRED_H

#include "sim/machine/access.h"

/** Whether an array in its current phase may enter `phase`, or stay in it. */
static inline bool deferred_allows_phase(const memory_region *array, shadow_phase phase) {
    return (array->phase | phase) == phase;
}

/** Logs an access at the low word `address`. The log must have capacity for it. */
static inline void deferred_append(const warp_state *warp, uint32_t form, uint32_t address,
                                   bool is_group) {
    block_checks *checks = &warp->block->checks;
    checks->deferred.items[checks->deferred.count++] =
        (deferred_access){address,        warp->worker->checks.clock, warp->frame->path,
                          (uint16_t)form, (uint8_t)warp->index,       is_group};
}

/** Whether deferred_append() can log an op's access at once, with its cached form. */
static inline bool deferred_is_prepared(const block_state *block, const access_cache *cache) {
    return cache->form && block->checks.deferred.count < block->checks.deferred.capacity;
}

/** Makes deferred_is_prepared() true for the op's address pattern. False if the log is full. */
bool deferred_prepare(warp_state *warp, const op *access_op, uint32_t bytes);
/** Logs a part of an access to shared memory. Returns false if it must be checked now. */
bool deferred_add_access(warp_state *warp, const memory_access *access, const region_access *part);
/** Empties the log, at a barrier. */
void deferred_clear(block_state *block);

#endif
