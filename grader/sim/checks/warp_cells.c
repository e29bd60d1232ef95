#include "sim/checks/warp_cells.h"

/* Tags below `floor` are empty. Those from `own` on are the warp's, and those of them below
 * `synced` precede its last `__syncwarp`. */
typedef struct {
    uint32_t floor, own, synced;
} tag_bounds;

/* Extends block_checks::last_warp over the records that were added since the last call. */
static tag_bounds update_bounds(const shadow_query *query) {
    const warp_state *warp = query->warp;
    block_checks *checks = &warp->block->checks;
    warp_records *range = &checks->last_warp;
    const access_record *records = checks->records.items;
    uint32_t count = (uint32_t)checks->records.count;
    if (range->warp != warp->index) *range = (warp_records){.warp = warp->index};
    uint32_t start = count;
    while (start > range->end && records[start - 1].warp == warp->index) start--;
    if (start > range->end) range->start = range->synced_end = start;
    range->end = count;
    while (range->synced_end < count &&
           records[range->synced_end].time < warp->order.synced.full_warp)
        range->synced_end++;
    return (tag_bounds){query->ordered.floor, (checks->first_record + range->start) << TAG_SHIFT,
                        (checks->first_record + range->synced_end) << TAG_SHIFT};
}

/* Which cells are empty is unpredictable, so the next two functions have no branch. */

static inline bool is_own_or_empty(tag_bounds bounds, uint32_t tag) {
    return (tag < bounds.floor) | ((tag >= bounds.own) & !(tag & TAG_FLAGS));
}

static inline bool is_ordered(tag_bounds bounds, uint32_t tag, uint32_t lane) {
    return is_own_or_empty(bounds, tag) & ((tag < bounds.synced) | ((tag & TAG_LANE) == lane));
}

uint32_t warp_cells_tag_reads(const shadow_query *query, uint32_t lanes) {
    const shadow cells = *query->cells;
    const tag_bounds bounds = update_bounds(query);
    const uint32_t *offsets = query->part->offsets, tag = query->tag;
    uint32_t *reads = cells.slots[LAST_READ], *others = cells.slots[OTHER_READ];
    for (; others && lanes; lanes &= lanes - 1) {
        uint32_t lane = get_first_lane(lanes), cell = offsets[lane] >> cells.shift;
        uint32_t last = reads[cell], other = others[cell];
        if (!is_ordered(bounds, shadow_get_tag(&cells, LAST_WRITE, cell), lane) ||
            !is_own_or_empty(bounds, last) || !is_own_or_empty(bounds, other))
            break;
        bool is_subsumed = (last < bounds.floor) | ((last & TAG_LANE) == lane);
        others[cell] = last ^ ((last ^ other) & -(uint32_t)is_subsumed);
        reads[cell] = tag | lane;
    }
    return lanes;
}

uint32_t warp_cells_tag_writes(const shadow_query *query, uint32_t lanes) {
    const shadow cells = *query->cells;
    const tag_bounds bounds = update_bounds(query);
    const uint32_t *offsets = query->part->offsets, tag = query->tag;
    for (uint32_t *writes = cells.slots[LAST_WRITE]; lanes; lanes &= lanes - 1) {
        uint32_t lane = get_first_lane(lanes), cell = offsets[lane] >> cells.shift;
        if (!is_ordered(bounds, writes[cell], lane) ||
            !is_ordered(bounds, shadow_get_tag(&cells, LAST_READ, cell), lane) ||
            !is_ordered(bounds, shadow_get_tag(&cells, OTHER_READ, cell), lane))
            break;
        writes[cell] = tag | lane;
    }
    return lanes;
}
