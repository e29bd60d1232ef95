/* Taint propagation through loads and stores. */
#include "sim/checks/settled.h"
#include "sim/checks/taint.h"
#include "sim/machine/copy_queue.h"

#include <string.h>

taint_value *taint_get_access_word(memory_access *access, uint32_t word, uint32_t lane) {
    if (!(access->tainted_lanes >> lane & 1))
        for (int i = 0; i < MAX_ACCESS_WORDS; i++) access->taints[i][lane] = (taint_value){};
    access->tainted_lanes |= 1U << lane;
    return &access->taints[word][lane];
}

static taint_origin make_read_origin(const warp_state *warp, const memory_access *read,
                                     const region_access *part, uint32_t lane) {
    return (taint_origin){.reader = warp_locate_thread(warp, read->op, lane),
                          .offset = part->offsets[lane] - lane * part->region->lane_stride,
                          .bytes = read->bytes,
                          .region = *part->region};
}

/* Returns the thread with a pending copy to the shared `address`. Its op is nullptr if none has. */
static thread_location find_pending_copy(const block_state *block, uint32_t address) {
    for (uint32_t i = 0; i < block->worker->launch->warp_count; i++) {
        if (!block->warps[i].copies) continue;
        LIST_EACH(copy, block->warps[i].copies->pending) {
            EACH_LANE(lane, copy->lanes) {
                if (address - copy->shared_address[lane] < async_copy_get_size(copy))
                    return (thread_location){copy->op, copy->path, block->index, i * LANES + lane};
            }
        }
    }
    return (thread_location){};
}

void taint_load_bytes(warp_state *warp, memory_access *read, const region_access *part,
                      uint32_t lanes) {
    const memory_region *region = part->region;
    if (settled_has_read(warp->worker, read->op)) return;
    settled_note_occurrence(warp->worker, SETTLES_READS, settled_make_read_key(read->op));
    EACH_LANE(lane, lanes) {
        uint32_t unwritten = UINT32_MAX;
        for (uint32_t i = 0, byte_offset = part->offsets[lane]; i < read->bytes;
             i++, byte_offset++) {
            if (byte_offset < region->written_below || region->state[byte_offset] == BYTE_WRITTEN)
                continue;
            taint_value taint = {UINT8_MAX, unwritten};
            if (region->state[byte_offset] == BYTE_TAINTED) {
                uint64_t stored = hash_table_get(&warp->block->checks.tainted_bytes,
                                                 (uintptr_t)&region->state[byte_offset]);
                taint = (taint_value){(uint32_t)stored, (uint32_t)(stored >> 32)};
            } else if (unwritten == UINT32_MAX) {
                taint_origin origin = make_read_origin(warp, read, part, lane);
                if (region->state[byte_offset] == BYTE_COPY_PENDING)
                    origin.writer =
                        find_pending_copy(warp->block, (uint32_t)region->base + byte_offset);
                if (origin.writer.op) origin.kind = ORIGIN_RACE;
                taint.origin = unwritten = taint_add_origin(warp, &origin);
            }
            taint.bits <<= i % 4 * 8;
            taint_value *word = taint_get_access_word(read, i / 4, lane);
            *word = taint_merge(*word, taint);
        }
    }
}

void taint_mark_race(warp_state *warp, memory_access *read, const region_access *part,
                     uint32_t lane, thread_location write, uint32_t offset, uint32_t bytes) {
    taint_origin origin = make_read_origin(warp, read, part, lane);
    origin.kind = ORIGIN_RACE;
    origin.writer = write;
    uint32_t index = taint_add_origin(warp, &origin), first = offset - part->offsets[lane];
    for (uint32_t i = first; i < first + bytes; i++) {
        taint_value *word = taint_get_access_word(read, i / 4, lane);
        *word = (taint_value){word->bits | (uint32_t)UINT8_MAX << i % 4 * 8, index};
    }
}

static void mark_unwritten(worker_state *worker, memory_region *region, uint32_t offset) {
    if (!region->state) return;
    settled_note_copy(worker);
    if (offset >= region->written_below) {
        region->state[offset] = BYTE_UNWRITTEN;
        return;
    }
    worker_require_serial(worker);
    memory_set_state(region->buffer, offset, 1, BYTE_UNWRITTEN);
    region->written_below = (uint32_t)region->buffer->written_below;
}

/* Whether every byte is tainted in the stored element that contains `byte_offset`. */
static bool fills_element(const memory_access *write, uint32_t lane, uint32_t byte_offset) {
    uint32_t bytes = MIN(MAX(write->op->access.element_bytes, 1), 4);
    for (uint32_t i = byte_offset & -bytes; i < (byte_offset & -bytes) + bytes; i++)
        if (!(write->taints[byte_offset / 4][lane].bits >> i % 4 * 8 & UINT8_MAX)) return false;
    return true;
}

void taint_store_bytes(warp_state *warp, const memory_access *write, const region_access *part) {
    memory_region *region = part->region;
    EACH_LANE(lane, write->tainted_lanes & part->lanes) {
        for (uint32_t i = 0, byte_offset = part->offsets[lane]; i < write->bytes;
             i++, byte_offset++) {
            taint_value taint = write->taints[i / 4][lane];
            taint.bits = taint.bits >> i % 4 * 8 & UINT8_MAX;
            if (!taint.bits) continue;
            taint =
                taint_mark_stored(warp, write->op, taint, fills_element(write, lane, i), region);
            if (region->space != SPACE_GLOBAL) {
                region->state[byte_offset] = BYTE_TAINTED;
                region_invalidate_from(region, byte_offset);
                *hash_table_get_or_insert(&warp->block->checks.tainted_bytes,
                                          (uintptr_t)&region->state[byte_offset]) =
                    (uint64_t)taint.origin << 32 | taint.bits;
            } else if (!taint_is_plain_copy(warp, taint)) {
                taint_report_use(warp, write->op, lane, taint, "reaches global memory");
            } else if (taint.bits == UINT8_MAX) { /* Part of a byte is a bit-field being set. */
                mark_unwritten(warp->worker, region, byte_offset);
            }
        }
    }
}

void taint_advance_written_prefix(memory_region *array) {
    const uint64_t written = BYTE_WRITTEN * 0x0101010101010101U;
    uint32_t prefix_end = array->written_below;
    while (prefix_end + sizeof written <= array->size &&
           !memcmp(array->state + prefix_end, &written, sizeof written))
        prefix_end += sizeof written;
    while (prefix_end < array->size && array->state[prefix_end] == BYTE_WRITTEN) prefix_end++;
    array->written_below = prefix_end;
}
