/**
 * @file shadow.h
 * Shadow memory for race detection. Each cell stores the *tags* of two writes and two reads: the
 * last of each, and the earlier one that is least likely to be ordered before later accesses. A tag
 * identifies one lane of an access_record, which gives the warp, the op and the time.
 */
#ifndef GPULAB_SIM_CHECKS_SHADOW_H
#define GPULAB_SIM_CHECKS_SHADOW_H

#include "sim/checks/settled.h"
#include "sim/machine/access.h"

enum { LAST_WRITE, OTHER_WRITE, LAST_READ, OTHER_READ, SHADOW_SLOTS };
enum {
    TAG_LANE = LANES - 1,
    TAG_STRONG = LANES,         /**< It cannot race with another that has this bit. */
    TAG_SAME_VALUE = LANES * 2, /**< Other threads wrote the same value, unordered. */
    TAG_FLAGS = TAG_STRONG | TAG_SAME_VALUE,
    TAG_SHIFT = 7,
    RECORDS_PER_CHUNK = 512,
    MAX_SHARED_RECORDS = 1 << 20,
};

/** The tags that are known to happen before an access, without a lookup of their records. */
typedef struct {
    uint32_t floor; /**< Lower tags are empty, or precede the last barrier. */
    /** For each slot, one more tag, and the mask of the bits that must match it. */
    uint32_t tags[SHADOW_SLOTS], masks[SHADOW_SLOTS];
} ordered_tags;

/** Whether `tag`, found in `slot`, is known to happen before the access of `lane`. */
static inline bool shadow_is_known_ordered(const ordered_tags *ordered, int slot, uint32_t tag,
                                           uint32_t lane) {
    return tag < ordered->floor || !((tag ^ lane ^ ordered->tags[slot]) & ordered->masks[slot]);
}

/** One access that is being checked against the cells of a page or a shared array. */
typedef struct {
    warp_state *warp;
    memory_access *access;
    const region_access *part;
    shadow *cells;
    uint32_t start; /**< The offset of the first cell. */
    uint32_t tag;   /**< The access's tag, without a lane. */
    ordered_tags ordered;
} shadow_query;

/** The records of global accesses, in chunks that workers allocate. */
extern access_record *shadow_record_chunks[];

/** Returns the record at `index`, among the block's shared accesses or the launch's global ones. */
static inline access_record *shadow_get_record_at(const block_state *block, region_space space,
                                                  uint32_t index) {
    if (space == SPACE_SHARED)
        return &block->checks.records.items[index - block->checks.first_record];
    return &shadow_record_chunks[index / RECORDS_PER_CHUNK][index % RECORDS_PER_CHUNK];
}

/** Returns the record of a tag. */
static inline const access_record *shadow_get_record(const shadow_query *query, uint32_t tag) {
    return shadow_get_record_at(query->warp->block, query->part->region->space, tag >> TAG_SHIFT);
}

/** Returns the thread and the op of a tag. */
static inline thread_location shadow_get_thread(const shadow_query *query, uint32_t tag) {
    const access_record *record = shadow_get_record(query, tag);
    return (thread_location){record->op, record->path, record->block,
                             record->warp * LANES + (tag & TAG_LANE)};
}

/** Returns the tag in one slot of a cell, or 0 if it is empty. */
static inline uint32_t shadow_get_tag(const shadow *cells, int slot, uint32_t cell) {
    return cells->slots[slot] ? cells->slots[slot][cell] : 0;
}

/** Whether no access has been recorded. */
static inline bool shadow_is_empty(const shadow *cells) {
    return !cells->slots[LAST_WRITE] && !cells->slots[LAST_READ];
}

/**
 * Returns the bits in which a tag of `record` must match a lane of `warp` to happen before its
 * access, or 0 if that is not known for any lane. `may_cover` allows tags of other threads. A
 * settled conflict within the block counts as ordered.
 */
[[gnu::always_inline]] static inline uint32_t shadow_get_ordered_mask(const warp_state *warp,
                                                                      const op *access_op,
                                                                      const access_record *record,
                                                                      bool may_cover) {
    bool is_same_block = record->block == warp->block->index;
    bool is_same_warp = is_same_block && record->warp == warp->index;
    if (may_cover && is_same_block &&
        (record->time < warp->block->checks.barrier_time ||
         (is_same_warp && record->time < warp->order.synced.full_warp)))
        return ~(uint32_t)TAG_LANE;
    if (__builtin_expect(warp->worker->checks.settled.keys.count != 0, 0) && is_same_block &&
        settled_has_race(warp->worker, record->op, access_op))
        return ~(uint32_t)TAG_LANE;
    return is_same_warp ? UINT32_MAX : 0;
}

/** Returns one slot's tags for every cell, allocated on first use. */
uint32_t *shadow_get_slot(worker_state *worker, shadow *cells, int slot);
/** Gives each cell a separate tag, and makes the cells no wider than an access of `bytes`. */
void shadow_refine(worker_state *worker, shadow *cells, uint32_t bytes);
/**
 * Run-length encodes each slot, if that halves its size. A tag takes four bytes, so this suits
 * narrow cells that are no longer in use.
 */
void shadow_pack(worker_state *worker, shadow *cells);
/** Reverses shadow_pack(). */
void shadow_unpack(worker_state *worker, shadow *cells);
/** Gives the worker a new chunk of global records. */
void shadow_allocate_chunk(worker_state *worker);

/** Stores a record, unless it equals the op's previous one. Returns its tag. */
[[gnu::always_inline]] static inline uint32_t
shadow_add_record(const warp_state *warp, const access_record *record, region_space space) {
    bool is_shared = space == SPACE_SHARED;
    uint32_t *last = &warp->stats[record->op->id].checks.record[is_shared];
    block_checks *checks = &warp->block->checks;
    bool is_valid = is_shared ? *last - checks->first_record < checks->records.count : *last;
    const access_record *old = is_valid ? shadow_get_record_at(warp->block, space, *last) : nullptr;
    if (!old || old->warp != record->warp || old->time != record->time || old->op != record->op ||
        old->block != record->block || old->lanes != record->lanes || old->path != record->path) {
        worker_checks *chunk = &warp->worker->checks;
        if (is_shared) LIST_GROW(checks->records);
        if (!is_shared && chunk->next_record == chunk->end_record)
            shadow_allocate_chunk(warp->worker);
        *last = is_shared ? checks->first_record + (uint32_t)checks->records.count - 1
                          : chunk->next_record++;
        /* A copy of the whole struct would go through the stack, and stall on its narrow stores. */
        access_record *added = shadow_get_record_at(warp->block, space, *last);
        added->op = record->op;
        added->block = record->block;
        added->path = record->path;
        added->lanes = record->lanes;
        added->time = record->time;
        added->barrier_time = record->barrier_time;
        added->warp = record->warp;
        added->bytes = record->bytes;
        added->update = record->update;
    }
    bool is_strong =
        op_is_strong_access(record->op, space) && (is_shared || !record->op->access.block_scope);
    return *last << TAG_SHIFT | (is_strong ? TAG_STRONG : 0);
}

/** Invalidates every tag in the block's shared memory. */
void shadow_clear_shared(block_state *block);

#endif
