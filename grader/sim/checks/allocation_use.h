/**
 * @file allocation_use.h
 * An attempt's state for each allocation that it accesses: the shadow memory, the undo log and the
 * footprint of each page.
 *
 * Read-only memory cannot race, so an allocation is *tracked* only if it is written. A write to an
 * untracked one aborts the attempt, and the next attempt tracks it from the start.
 *
 * Nor can atomics race with each other. An *accumulator* is an allocation that only one kind of
 * atomic accesses, with unused results. Any other access to it aborts the attempt likewise.
 */
#ifndef GPULAB_SIM_CHECKS_ALLOCATION_USE_H
#define GPULAB_SIM_CHECKS_ALLOCATION_USE_H

#include "sim/machine/access.h"

constexpr int TRACKED_PAGE_BYTES = 1024;
constexpr int TABLE_PAGES = 128;

typedef struct tracked_page {
    atomic_bool locked;
    bool is_recent;
    uint8_t pack_count;
    shadow cells;
    uint8_t *old_data, *old_state;
    /** For reads, then writes: a bit for each byte, the earliest op, and the kinds of access. */
    struct {
        uint64_t *bytes;
        const op *op;
        bool has_plain_access, has_volatile_store;
    } accessed[2];
} tracked_page;

typedef struct allocation_use {
    memory_region region;
    bool is_tracked, needs_footprint;
    const op *accumulator_op;   /**< The first atomic on an accumulator, or nullptr. */
    uint8_t *old_data;          /**< An accumulator's bytes, once the attempt has changed them. */
    _Atomic(void *) *directory; /**< Page tables, allocated on first use. */
} allocation_use;

/** The slow path of allocation_use_get(). It may abort the attempt. */
allocation_use *allocation_use_begin(worker_state *worker, allocation *buffer, bool writes,
                                     const op *access_op);

/** Returns the attempt's state for `buffer`, created on first access. */
static inline allocation_use *allocation_use_get(worker_state *worker, allocation *buffer,
                                                 bool writes, const op *access_op) {
    allocation_use *use = __atomic_load_n(&buffer->use, __ATOMIC_ACQUIRE);
    bool is_allowed =
        use && (use->accumulator_op ? op_is_same_deferrable_atomic(access_op, use->accumulator_op)
                                    : use->is_tracked || !writes);
    return is_allowed ? use : allocation_use_begin(worker, buffer, writes, access_op);
}

/** Saves an accumulator for a rollback, unless it is saved. Call it before changing the bytes. */
void allocation_use_save_accumulator(allocation_use *use);

/** Returns the page that holds `offset`, or nullptr if nothing has accessed it. */
static inline tracked_page *allocation_use_peek_page(const allocation_use *use, uint32_t offset) {
    uint32_t index = offset / TRACKED_PAGE_BYTES;
    _Atomic(void *) *pages = use->directory[index / TABLE_PAGES];
    return pages ? pages[index % TABLE_PAGES] : nullptr;
}

/** Returns the locked page at the offset `start`. If `writes`, saves it for a rollback. */
tracked_page *allocation_use_lock_page(worker_state *worker, allocation_use *use, uint32_t start,
                                       bool writes);
/** Unlocks a page. One with narrow cells enters a ring of recent pages, whose oldest is packed. */
void allocation_use_unlock_page(worker_state *worker, tracked_page *page);

/** Iterates over the pages of a region_access. Initialize only `remaining_lanes`, to its lanes. */
typedef struct {
    uint32_t remaining_lanes;
    uint32_t lanes, start; /**< The lanes in the page, and its offset. */
    tracked_page *page;
} page_iterator;

/** Locks the next page, and saves it before a write. Returns false after the last page. */
bool allocation_use_next_page(worker_state *worker, const region_access *part, bool writes,
                              page_iterator *iterator);
/** Returns the first accessed page at or after `*index`, which it updates, or nullptr. */
const tracked_page *allocation_use_find_page(const allocation_use *use, size_t *index);
/** If `commit`, adds the footprints to the result. Otherwise rolls back the attempt's writes. */
void allocation_use_end_attempt(launch_state *launch, bool commit);

#endif
