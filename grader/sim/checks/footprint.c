#include "sim/checks/footprint.h"

#include <string.h>

void footprint_record_access(warp_state *warp, const memory_access *access,
                             const region_access *part) {
    for (page_iterator iterator = {.remaining_lanes = part->lanes};
         allocation_use_next_page(warp->worker, part, false, &iterator);) {
        typeof(iterator.page->accessed[0]) *accessed =
            &iterator.page->accessed[access->kind != ACCESS_READ];
        if (!accessed->bytes)
            accessed->bytes = bump_alloc_zeroed(&warp->worker->allocator, TRACKED_PAGE_BYTES / 8);
        if (!accessed->op || access->op->id < accessed->op->id) accessed->op = access->op;
        accessed->has_plain_access |= !access->op->access.is_volatile;
        accessed->has_volatile_store |=
            access->op->access.is_volatile && access->kind == ACCESS_WRITE;
        if (part->is_consecutive && iterator.lanes == ALL_LANES && !(part->start % 8)) {
            memset((uint8_t *)accessed->bytes + (part->start - iterator.start) / 8, UINT8_MAX,
                   part->span / 8);
            continue;
        }
        uint64_t bits = make_low_mask(access->bytes);
        EACH_LANE(lane, iterator.lanes) {
            uint32_t offset = part->offsets[lane] - iterator.start;
            accessed->bytes[offset / 64] |= bits << offset % 64;
        }
    }
}

static void add_ranges(exec_footprint *footprint, const uint64_t *bytes, size_t start) {
    for (size_t word_start = start; word_start < start + TRACKED_PAGE_BYTES;
         word_start += 64, bytes++) {
        for (uint64_t bits = *bytes; bits;) {
            uint32_t first_bit = (uint32_t)__builtin_ctzll(bits);
            uint64_t clear_bits = ~bits & ~make_low_mask(first_bit);
            uint32_t end = clear_bits ? (uint32_t)__builtin_ctzll(clear_bits) : 64;
            bits &= ~make_low_mask(end);
            if (footprint->ranges.count &&
                footprint->ranges.items[footprint->ranges.count - 1].end == word_start + first_bit)
                footprint->ranges.items[footprint->ranges.count - 1].end = word_start + end;
            else
                LIST_PUSH(footprint->ranges,
                          (exec_range){word_start + first_bit, word_start + end});
        }
    }
}

void footprint_add_to_result(launch_state *launch, const allocation_use *use, bool writes) {
    exec_footprint footprint = {.buffer = use->region.buffer, .writes = writes, .atomic = true};
    const op *first_op = nullptr;
    const tracked_page *page;
    for (size_t i = 0; (page = allocation_use_find_page(use, &i)); i++) {
        if (!page->accessed[writes].bytes) continue;
        if (!first_op) first_op = page->accessed[writes].op;
        footprint.atomic &= !page->accessed[writes].has_plain_access;
        footprint.has_flag |= page->accessed[writes].has_volatile_store;
        add_ranges(&footprint, page->accessed[writes].bytes, i * TRACKED_PAGE_BYTES);
    }
    if (!first_op) return;
    program_append_source_frames(first_op->owner, first_op->location, &footprint.location);
    LIST_PUSH(launch->result.footprints, footprint);
}
