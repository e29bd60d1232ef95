/*
 * Checks a warp's access against shadow memory. Fast paths handle nearly all lanes, and
 * race_rules.c handles the rest.
 */
#include "sim/checks/race.h"

#include "sim/checks/allocation_use.h"
#include "sim/checks/deferred.h"
#include "sim/checks/lost_update.h"
#include "sim/checks/race_rules.h"
#include "sim/checks/taint.h"
#include "sim/checks/warp_cells.h"
#include "sim/machine/vector/vector.h"

#include <string.h>

/* Lanes usually find tags of one record, so an ordered record of `cell` is cached for all lanes. */
static inline void cache_ordered_record(shadow_query *query, int slot, uint32_t cell) {
    ordered_tags *ordered = &query->ordered;
    uint32_t tag = shadow_get_tag(query->cells, slot, cell);
    if (tag < ordered->floor || tag & TAG_FLAGS) return;
    /* A read may discard the last read's tag only if both are by the same thread. */
    bool may_cover = slot == LAST_WRITE || (query->access && query->access->kind != ACCESS_READ);
    uint32_t mask = shadow_get_ordered_mask(query->warp, shadow_get_record(query, query->tag)->op,
                                            shadow_get_record(query, tag), may_cover);
    if (!mask) return;
    ordered->tags[slot] = tag & ~TAG_LANE;
    ordered->masks[slot] = mask;
}

/* Tags the lanes that are known not to race, and returns the others. */
static uint32_t tag_reads(const shadow_query *query, uint32_t lanes) {
    const shadow cells = *query->cells;
    const ordered_tags ordered = query->ordered;
    const uint32_t *offsets = query->part->offsets, start = query->start, tag = query->tag;
    const uint32_t *writes = query->access ? cells.slots[LAST_WRITE] : nullptr;
    uint32_t *reads = cells.slots[LAST_READ], *others = cells.slots[OTHER_READ], remaining = 0;
    EACH_LANE(lane, lanes) {
        uint32_t cell = (offsets[lane] - start) >> cells.shift, last = reads[cell];
        if (writes && !shadow_is_known_ordered(&ordered, LAST_WRITE, writes[cell], lane)) {
            remaining |= 1U << lane;
        } else if (shadow_is_known_ordered(&ordered, LAST_READ, last, lane)) {
            reads[cell] = tag | lane;
        } else if (others && (last ^ tag) < LANES && (last & TAG_LANE) != lane) {
            if (others[cell] < ordered.floor) others[cell] = last; /* A broadcast read. */
            reads[cell] = tag | lane;
        } else {
            remaining |= 1U << lane;
        }
    }
    return remaining;
}

static inline bool are_reads_ordered(const shadow *cells, const ordered_tags *ordered,
                                     uint32_t cell, uint32_t lane) {
    return shadow_is_known_ordered(ordered, LAST_READ, shadow_get_tag(cells, LAST_READ, cell),
                                   lane) &&
           shadow_is_known_ordered(ordered, OTHER_READ, shadow_get_tag(cells, OTHER_READ, cell),
                                   lane);
}

/* race_rules.c processes cells in lane order. So the next two functions stop at the first lane that
 * they cannot handle, and return the remaining lanes. */

static uint32_t tag_writes(const shadow_query *query, uint32_t lanes) {
    const shadow cells = *query->cells;
    const ordered_tags ordered = query->ordered;
    const uint32_t *offsets = query->part->offsets, start = query->start, tag = query->tag;
    for (uint32_t *writes = cells.slots[LAST_WRITE]; lanes; lanes &= lanes - 1) {
        uint32_t lane = get_first_lane(lanes), cell = (offsets[lane] - start) >> cells.shift;
        if (!shadow_is_known_ordered(&ordered, LAST_WRITE, writes[cell], lane) ||
            !are_reads_ordered(&cells, &ordered, cell, lane))
            break;
        writes[cell] = tag | lane;
    }
    return lanes;
}

static uint32_t tag_strong_writes(const shadow_query *query, uint32_t lanes) {
    uint32_t *others = shadow_get_slot(query->warp->worker, query->cells, OTHER_WRITE);
    const shadow cells = *query->cells;
    const ordered_tags ordered = query->ordered;
    const uint32_t *offsets = query->part->offsets, start = query->start, tag = query->tag;
    for (uint32_t *writes = cells.slots[LAST_WRITE]; lanes; lanes &= lanes - 1) {
        uint32_t lane = get_first_lane(lanes), cell = (offsets[lane] - start) >> cells.shift;
        uint32_t last = writes[cell], other = others[cell];
        /* Which cells are empty is unpredictable, so this avoids a branch. */
        uint32_t plain =
            (last >= ordered.floor ? ~last : 0) | (other >= ordered.floor ? ~other : 0);
        if (plain & TAG_STRONG || !are_reads_ordered(&cells, &ordered, cell, lane)) break;
        others[cell] = other >= ordered.floor ? other : last;
        writes[cell] = tag | lane;
    }
    return lanes;
}

/* Tags a run of consecutive cells at once. Returns the remaining lanes. */
static uint32_t tag_run(const shadow_query *query, uint32_t lanes, bool writes) {
    const shadow *cells = query->cells;
    uint32_t first = query->part->start - query->start;
    if (!query->part->is_consecutive || query->tag & TAG_STRONG || first >= cells->bytes ||
        cells->bytes - first < (uint32_t)LANES << cells->shift)
        return lanes;
    uint32_t ordered_lanes = lanes;
    first >>= cells->shift;
    for (int slot = query->access ? LAST_WRITE : LAST_READ; slot <= LAST_READ + writes; slot++)
        if (slot != OTHER_WRITE && cells->slots[slot])
            ordered_lanes &=
                vector->find_ordered(cells->slots[slot] + first, query->ordered.floor,
                                     query->ordered.tags[slot], query->ordered.masks[slot]);
    vector->store_tags(cells->slots[writes ? LAST_WRITE : LAST_READ] + first, query->tag,
                       ordered_lanes);
    return lanes & ~ordered_lanes;
}

/* Tags a run in a coarse shadow. Returns false if the shadow must be refined. */
static bool tag_coarse_run(shadow_query *query, uint32_t lanes, uint32_t bytes, bool writes) {
    shadow *cells = query->cells;
    uint32_t first = query->part->start - query->start;
    if (shadow_is_empty(cells)) cells->shift = (uint8_t)__builtin_ctz(bytes);
    if (!query->part->is_consecutive || lanes != ALL_LANES || query->tag & TAG_STRONG ||
        bytes != 1U << cells->shift || first & (LANES * bytes - 1))
        return false;
    uint32_t run = (first >> cells->shift) / LANES;
    for (int slot = LAST_WRITE; slot <= LAST_READ; slot += LAST_READ - LAST_WRITE) {
        cache_ordered_record(query, slot, run);
        if (!shadow_is_known_ordered(&query->ordered, slot, shadow_get_tag(cells, slot, run), 0))
            return false;
    }
    shadow_get_slot(query->warp->worker, cells, writes ? LAST_WRITE : LAST_READ)[run] = query->tag;
    return true;
}

static void apply_rules(shadow_query *query, uint32_t lane, uint32_t bytes, bool writes) {
    uint32_t offset = query->part->offsets[lane] - query->start, shift = query->cells->shift;
    for (uint32_t cell = offset >> shift; cell < (offset + bytes) >> shift; cell++)
        (writes ? race_check_cell_write : race_check_cell_read)(query, cell, lane);
}

static void check_lanes(shadow_query *query, uint32_t lanes, uint32_t bytes, bool writes) {
    shadow *cells = query->cells;
    int target_slot = writes ? LAST_WRITE : LAST_READ;
    if (cells->is_coarse && tag_coarse_run(query, lanes, bytes, writes)) return;
    if (cells->is_coarse || !cells->slots[target_slot] || bytes < 1U << cells->shift) {
        shadow_refine(query->warp->worker, cells, bytes);
        shadow_get_slot(query->warp->worker, cells, target_slot);
    }
    uint32_t cell = (query->part->offsets[get_first_lane(lanes)] - query->start) >> cells->shift;
    cache_ordered_record(query, LAST_WRITE, cell);
    cache_ordered_record(query, LAST_READ, cell);
    if (writes) cache_ordered_record(query, OTHER_READ, cell);
    bool has_fast_path = bytes == 1U << cells->shift;
    /* Of strong or settled writes to one address, only the first and the last need a check. */
    if (writes && query->part->span == bytes &&
        (query->tag & TAG_STRONG ||
         settled_has_race(query->warp->worker, query->access->op, query->access->op)))
        lanes = (lanes & -lanes) | 1U << (LANES - 1 - __builtin_clz(lanes));
    if (has_fast_path) lanes = tag_run(query, lanes, writes);
    if (has_fast_path && lanes && warp_cells_may_apply(query))
        lanes = (writes ? warp_cells_tag_writes : warp_cells_tag_reads)(query, lanes);
    if (has_fast_path && lanes && !writes) lanes = tag_reads(query, lanes);
    for (; lanes; lanes &= lanes - 1) {
        if (has_fast_path && writes)
            lanes = (query->tag & TAG_STRONG ? tag_strong_writes : tag_writes)(query, lanes);
        if (!lanes) break;
        apply_rules(query, get_first_lane(lanes), bytes, writes);
    }
}

static void init_query(shadow_query *query, warp_state *warp, const access_record *record,
                       const region_access *part) {
    region_space space = part->region->space;
    uint32_t tag = shadow_add_record(warp, record, space), own_tag = tag & ~TAG_STRONG;
    uint32_t first = space == SPACE_SHARED ? warp->block->checks.first_record : 1;
    *query = (shadow_query){.warp = warp,
                            .part = part,
                            .cells = &part->region->cells,
                            .tag = tag,
                            .ordered = {first << TAG_SHIFT,
                                        {own_tag, own_tag, own_tag, own_tag},
                                        {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX}}};
}

static void check_deferred(block_state *block, memory_region *array, const deferred_access *access,
                           const op *access_op, uint32_t offset) {
    const deferred_form *form = &block->checks.deferred_forms.items[access->form];
    region_access part;
    part.region = array;
    part.lanes = form->lanes;
    part.is_consecutive = form->is_consecutive;
    part.start = offset - get_first_lane(form->lanes) * form->bytes;
    part.span = 0;
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) part.offsets[lane] = offset + form->deltas[lane];
    warp_state *warp = &block->warps[access->warp];
    access_record record = race_make_record(warp, access_op, form->record_lanes, form->bytes);
    record.path = access->path;
    record.time = access->time;
    shadow_query query;
    init_query(&query, warp, &record, &part);
    check_lanes(&query, form->lanes, form->bytes, form->writes);
}

static void check_deferred_entry(block_state *block, memory_region *array,
                                 const deferred_access *access) {
    const op *first = block->checks.deferred_forms.items[access->form].op;
    uint32_t offset = access->address - (uint32_t)array->base;
    check_deferred(block, array, access, first, offset);
    for (const op *load = first; access->is_group && (load = op_get_next_in_group(load));)
        check_deferred(block, array, access, load, offset + (uint32_t)load->group.offset);
}

void race_activate_array(block_state *block, memory_region *array) {
    bool has_deferred = array->phase != PHASE_UNUSED;
    array->phase = PHASE_CHECKED;
    if (!has_deferred) return;
    size_t remaining_count = 0;
    LIST_EACH(access, block->checks.deferred) {
        if (access->address - (uint32_t)array->base < array->size)
            check_deferred_entry(block, array, access);
        else
            block->checks.deferred.items[remaining_count++] = *access;
    }
    block->checks.deferred.count = remaining_count;
}

void race_pass_barrier(block_state *block) {
    shadow_clear_shared(block);
    deferred_clear(block);
    size_t array_count = block->worker->launch->kernel->arrays.count;
    for (memory_region *array = block->arrays; array < block->arrays + array_count; array++) {
        if (array->phase == PHASE_CHECKED && array->written_below < array->size)
            taint_advance_written_prefix(array);
        array->phase = PHASE_UNUSED;
    }
}

static void check_immediately(warp_state *warp, memory_access *access, const region_access *part) {
    memory_region *region = part->region;
    bool writes = access->kind != ACCESS_READ;
    if (region->space == SPACE_SHARED) {
        if (warp->block->checks.records.count >= MAX_SHARED_RECORDS)
            shadow_clear_shared(warp->block);
        if (region->phase != PHASE_CHECKED) race_activate_array(warp->block, region);
    } else if (access->op->access.is_volatile && !op_is_deferrable_atomic(access->op)) {
        worker_require_serial(warp->worker);
    }
    access_record record = race_make_record(warp, access->op, access->lanes, access->bytes);
    shadow_query query;
    init_query(&query, warp, &record, part);
    query.access = access;
    if (region->space == SPACE_SHARED) {
        check_lanes(&query, part->lanes, access->bytes, writes);
        return;
    }
    bool checks_updates =
        access->op->access.is_volatile && warp->worker->launch->kernel->has_volatile_updates;
    for (page_iterator iterator = {.remaining_lanes = part->lanes};
         allocation_use_next_page(warp->worker, part, writes, &iterator);) {
        query.cells = &iterator.page->cells;
        query.start = iterator.start;
        if (checks_updates) lost_update_check_access(&query, iterator.lanes);
        check_lanes(&query, iterator.lanes, access->bytes, writes);
        if (checks_updates) lost_update_record_observations(&query, iterator.lanes);
    }
}

void race_check_access(warp_state *warp, memory_access *access, const region_access *part) {
    const memory_region *region = part->region;
    bool reads = access->kind == ACCESS_READ;
    if (reads && race_may_have_candidates(warp->worker->launch, warp->block->index))
        race_taint_candidates(warp, access, part);
    if (reads && settled_has_racing_read(warp->worker, access->op, region->space == SPACE_SHARED))
        return;
    if (region->space != SPACE_SHARED || !deferred_add_access(warp, access, part))
        check_immediately(warp, access, part);
}
