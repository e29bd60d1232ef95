/**
 * @file race_runs.h
 * The race check of a plain access whose lanes form a few runs, a run at a time. It tags only what
 * is known to be ordered. After a false result, race_check_access() must check the whole access.
 */
#ifndef GPULAB_SIM_CHECKS_VECTOR_RACE_RUNS_H
#define GPULAB_SIM_CHECKS_VECTOR_RACE_RUNS_H

#include "sim/checks/allocation_use.h"
#include "sim/checks/race.h"
#include "sim/checks/shadow.h"
#include "sim/machine/arena.h"
#include "sim/machine/vector/pattern.h"

/** Above this span, most lanes of an access have a page each. */
constexpr uint32_t PREFETCHED_SPAN = LANES * TRACKED_PAGE_BYTES / 2;

/** An access with a classified pattern, in the region of that pattern's cache. */
typedef struct {
    warp_state *warp;
    const op *op;
    const address_pattern *pattern;
    uint32_t offset; /**< The first lane's. */
    uint32_t bytes;
    bool writes;
    bool is_consecutive; /**< The shape is known to be `SHAPE_CONSECUTIVE`, at compile time. */
} run_access;

/** The constants of one access's check. */
typedef struct {
    warp_state *warp;
    const op *op;
    region_space space;
    bool writes;
    uint32_t bytes;
    uint32_t tag, floor; /**< As in shadow_query and ordered_tags. */
} run_query;

INLINE run_query make_run_query(run_access access, region_space space) {
    warp_state *warp = access.warp;
    access_record record = race_make_record(warp, access.op, warp->active, access.bytes);
    uint32_t tag = shadow_add_record(warp, &record, space);
    uint32_t first_record = space == SPACE_SHARED ? warp->block->checks.first_record : 1;
    return (run_query){
        warp, access.op, space, access.writes, access.bytes, tag, first_record << TAG_SHIFT};
}

INLINE uint32_t count_runs(run_access access) {
    return access.is_consecutive ? 1 : access.pattern->run_count;
}

INLINE pattern_run get_run(run_access access, uint32_t index) {
    return access.is_consecutive ? (pattern_run){ALL_LANES, 0} : access.pattern->runs[index];
}

/* Returns shadow_get_ordered_mask() for a tag in `slot`. */
INLINE uint32_t get_tag_mask(run_query query, int slot, uint32_t tag) {
    if (tag & TAG_FLAGS) return 0;
    return shadow_get_ordered_mask(
        query.warp, query.op,
        shadow_get_record_at(query.warp->block, query.space, tag >> TAG_SHIFT),
        slot == LAST_WRITE || query.writes);
}

/* `cell` is the index that lane 0 would have, and may be negative. */
INLINE bool is_slot_ordered(run_query query, const shadow *cells, int slot, ptrdiff_t cell,
                            uint32_t lanes) {
    if (!cells->slots[slot]) return true;
    const uint32_t *tags = cells->slots[slot] + cell;
    uint32_t recent_lanes = find_at_least(tags, query.floor, lanes);
    if (!recent_lanes) return true;
    uint32_t tag = tags[get_first_lane(recent_lanes)], mask = get_tag_mask(query, slot, tag);
    lane_row found = {};
    copy_masked(found, tags, recent_lanes);
    return mask &&
           !(find_delta_mismatches(found, tag & ~TAG_LANE, LANE_INDEX, mask) & recent_lanes);
}

/* Gives each cell a tag of its own. Returns whether a cell is as wide as the access. */
INLINE bool prepare_fine_cells(run_query query, shadow *cells) {
    int target_slot = query.writes ? LAST_WRITE : LAST_READ;
    if (cells->is_coarse || !cells->slots[target_slot]) {
        shadow_refine(query.warp->worker, cells, query.bytes);
        shadow_get_slot(query.warp->worker, cells, target_slot);
    }
    return cells->shift == __builtin_ctz(query.bytes);
}

/* `origin` is the offset in `cells` that lane 0 would have. */
INLINE bool tag_fine_run(run_query query, shadow *cells, ptrdiff_t origin, uint32_t lanes) {
    int target_slot = query.writes ? LAST_WRITE : LAST_READ;
    ptrdiff_t cell = origin >> __builtin_ctz(query.bytes);
    if (!prepare_fine_cells(query, cells) ||
        !is_slot_ordered(query, cells, LAST_WRITE, cell, lanes) ||
        !is_slot_ordered(query, cells, LAST_READ, cell, lanes) ||
        (query.writes && !is_slot_ordered(query, cells, OTHER_READ, cell, lanes)))
        return false;
    lane_row tags;
    FOR_ALL_LANES(i) tags[i] = query.tag | (uint32_t)i;
    copy_masked(cells->slots[target_slot] + cell, tags, lanes);
    return true;
}

INLINE bool tag_page_run(run_query query, shadow *cells, ptrdiff_t origin, uint32_t lanes) {
    uint8_t shift = (uint8_t)__builtin_ctz(query.bytes);
    if (!cells->is_coarse || lanes != ALL_LANES || origin & (LANES * query.bytes - 1) ||
        (cells->shift != shift && !shadow_is_empty(cells)))
        return tag_fine_run(query, cells, origin, lanes);
    cells->shift = shift;
    uint32_t run = (uint32_t)origin / (LANES * query.bytes);
    for (int slot = LAST_WRITE; slot <= LAST_READ; slot += LAST_READ - LAST_WRITE) {
        uint32_t tag = shadow_get_tag(cells, slot, run);
        if (tag >= query.floor && !get_tag_mask(query, slot, tag)) return false;
    }
    int target_slot = query.writes ? LAST_WRITE : LAST_READ;
    if (!cells->slots[target_slot]) shadow_get_slot(query.warp->worker, cells, target_slot);
    cells->slots[target_slot][run] = query.tag;
    return true;
}

/* Tags one lane's cell, if nothing has accessed it since `floor`. */
INLINE bool tag_unused_cell(run_query query, const shadow *cells, uint32_t offset, uint32_t lane) {
    uint32_t cell = offset / query.bytes, *write = &cells->slots[LAST_WRITE][cell];
    /* OTHER_READ is never newer than LAST_READ. */
    if (*write >= query.floor || shadow_get_tag(cells, LAST_READ, cell) >= query.floor)
        return false;
    *write = query.tag | lane;
    return true;
}

/* With a page for each lane, every lane would miss the host's cache for the page, for its tags and
 * for its data. These passes overlap the misses. */
INLINE void prefetch_pages(run_access access) {
    const memory_region *region = access.pattern->cache.region;
    const tracked_page *pages[LANES];
    EACH_LANE(lane, access.pattern->lanes) {
        uint32_t offset = access.offset + access.pattern->deltas[lane];
        __builtin_prefetch(pages[lane] = allocation_use_peek_page(region->buffer->use, offset));
        __builtin_prefetch(region->data + offset);
    }
    EACH_LANE(lane, access.pattern->lanes) {
        if (!pages[lane]) continue;
        /* The page is not locked, but a stale address only wastes the fetch. */
        uintptr_t tags =
            (uintptr_t)__atomic_load_n(&pages[lane]->cells.slots[LAST_WRITE], __ATOMIC_RELAXED);
        uint32_t offset = (access.offset + access.pattern->deltas[lane]) % TRACKED_PAGE_BYTES;
        __builtin_prefetch(address_to_pointer(tags + offset / access.bytes * sizeof(uint32_t)));
    }
}

/* Tags a write to global memory that has too many runs, a lane at a time. */
INLINE bool tag_scattered_write(run_access access) {
    worker_state *worker = access.warp->worker;
    allocation_use *use = access.pattern->cache.region->buffer->use;
    run_query query = make_run_query(access, SPACE_GLOBAL);
    if (pattern_get_span(access.pattern, access.bytes) > PREFETCHED_SPAN) prefetch_pages(access);
    for (uint32_t lanes = access.pattern->lanes; lanes;) {
        uint32_t offset = access.offset + access.pattern->deltas[get_first_lane(lanes)];
        uint32_t start = offset & -TRACKED_PAGE_BYTES;
        tracked_page *page = allocation_use_lock_page(worker, use, start, true);
        bool is_unused = prepare_fine_cells(query, &page->cells);
        while (is_unused && offset - start < TRACKED_PAGE_BYTES) {
            is_unused = tag_unused_cell(query, &page->cells, offset - start, get_first_lane(lanes));
            if (!(lanes &= lanes - 1)) break;
            offset = access.offset + access.pattern->deltas[get_first_lane(lanes)];
        }
        allocation_use_unlock_page(worker, page);
        if (!is_unused) return false;
    }
    return true;
}

/** Checks an access to tracked global memory. */
INLINE bool race_tag_global(run_access access) {
    if (!count_runs(access)) return access.writes && tag_scattered_write(access);
    run_query query = make_run_query(access, SPACE_GLOBAL);
    worker_state *worker = access.warp->worker;
    allocation_use *use = access.pattern->cache.region->buffer->use;
    uint32_t bytes = access.bytes;
    for (uint32_t index = 0; index < count_runs(access); index++) {
        pattern_run run = get_run(access, index);
        ptrdiff_t origin = (ptrdiff_t)access.offset + run.origin;
        for (uint32_t remaining = run.lanes; remaining;) {
            uint32_t start =
                (uint32_t)(origin + get_first_lane(remaining) * bytes) & -TRACKED_PAGE_BYTES;
            size_t lane_count = (size_t)((ptrdiff_t)start + TRACKED_PAGE_BYTES - origin) / bytes;
            uint32_t lanes = lane_count < LANES ? remaining & ((1U << lane_count) - 1) : remaining;
            tracked_page *page = allocation_use_lock_page(worker, use, start, access.writes);
            bool is_ordered = tag_page_run(query, &page->cells, origin - start, lanes);
            allocation_use_unlock_page(worker, page);
            if (!is_ordered) return false;
            remaining &= ~lanes;
        }
    }
    return true;
}

/** Checks an access to a shared array. */
INLINE bool race_tag_shared(run_access access) {
    block_state *block = access.warp->block;
    memory_region *array = access.pattern->cache.region;
    if (block->checks.records.count >= MAX_SHARED_RECORDS ||
        (!count_runs(access) && !access.writes))
        return false;
    if (array->phase == PHASE_UNUSED) array->phase = PHASE_CHECKED;
    if (array->phase != PHASE_CHECKED) race_activate_array(block, array);
    run_query query = make_run_query(access, SPACE_SHARED);
    for (uint32_t index = 0; index < count_runs(access); index++) {
        pattern_run run = get_run(access, index);
        if (!tag_fine_run(query, &array->cells, (ptrdiff_t)access.offset + run.origin, run.lanes))
            return false;
    }
    if (count_runs(access)) return true;
    if (!prepare_fine_cells(query, &array->cells)) return false;
    const shadow cells = array->cells;
    EACH_LANE(lane, access.pattern->lanes)
    if (!tag_unused_cell(query, &cells, access.offset + access.pattern->deltas[lane], lane))
        return false;
    return true;
}

#endif
