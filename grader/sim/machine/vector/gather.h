/**
 * @file gather.h
 * The steps of a warp's load, for inlining where the access width is a constant.
 */
#ifndef GPULAB_SIM_MACHINE_VECTOR_GATHER_H
#define GPULAB_SIM_MACHINE_VECTOR_GATHER_H

#include "sim/machine/vector/simd.h"

#include <string.h>

#define WRITTEN_WORD (BYTE_WRITTEN * 0x01010101U)

/* Calls an inlined function with its width as a constant, so that its copies are plain moves. */
#define DISPATCH_WIDTH(bytes, function, ...)                                                       \
    ((bytes) == 4   ? function(4, __VA_ARGS__)                                                     \
     : (bytes) == 8 ? function(8, __VA_ARGS__)                                                     \
     : (bytes) == 1 ? function(1, __VA_ARGS__)                                                     \
     : (bytes) == 2 ? function(2, __VA_ARGS__)                                                     \
                    : function(16, __VA_ARGS__))

/**
 * Applies `pattern` at the first lane's `address`, and fills in `part`. Returns whether every lane
 * is aligned and in bounds, which the minimum and maximum deltas determine.
 */
INLINE bool apply_pattern(region_access *part, const address_pattern *pattern, uint64_t address,
                          uint32_t bytes) {
    const memory_region *region = part->region;
    uint32_t first = get_first_lane(pattern->lanes);
    uint64_t first_offset = address - region->base;
    if (first_offset >= region->size || (int64_t)first_offset + pattern->min_delta < 0 ||
        first_offset + (uint32_t)pattern->max_delta + bytes > region->size ||
        (address | pattern->delta_bits) & (bytes - 1))
        return false;
    FOR_ALL_LANES(i) part->offsets[i] = (uint32_t)first_offset + pattern->deltas[i];
    part->lanes = pattern->lanes;
    part->is_consecutive = pattern->stride == bytes && first_offset >= (uint64_t)first * bytes &&
                           first_offset + (uint64_t)(LANES - first) * bytes <= region->size;
    part->start = (uint32_t)first_offset +
                  (part->is_consecutive ? -first * bytes : (uint32_t)pattern->min_delta);
    part->span = part->is_consecutive
                     ? LANES * bytes
                     : (uint32_t)pattern->max_delta - (uint32_t)pattern->min_delta + bytes;
    if (region->space == SPACE_GLOBAL) { /* The next warp or block probably reads the next bytes. */
        __builtin_prefetch(region->data +
                           (uint32_t)(first_offset + pattern->deltas[LANES / 2 - 1]) + ROW_BYTES);
        __builtin_prefetch(region->data + (uint32_t)(first_offset + pattern->deltas[LANES - 1]) +
                           ROW_BYTES);
    }
    return true;
}

INLINE uint32_t load_word(uint32_t bytes, const uint8_t *address) {
    uint32_t word;
    uint16_t half;
    if (bytes == 1) return *address;
    if (bytes == 2) return *(uint16_t *)memcpy(&half, address, 2);
    return *(uint32_t *)memcpy(&word, address, 4);
}

INLINE void store_word(uint32_t bytes, uint8_t *address, uint32_t word) {
    uint16_t half = (uint16_t)word;
    if (bytes == 1)
        *address = (uint8_t)word;
    else
        memcpy(address, bytes == 2 ? (void *)&half : &word, MIN(bytes, 4));
}

/* Loads the word at `word_offset` in each lane's bytes, from the region's data or states. */
INLINE void gather_words(uint32_t bytes, uint32_t *destination, uint32_t lanes,
                         const uint8_t *source, const region_access *part, uint32_t word_offset) {
    const uint8_t *run = source + part->start + word_offset;
    if (part->is_consecutive && lanes == ALL_LANES) {
        FOR_ALL_LANES(i) destination[i] = load_word(bytes, run + (size_t)i * bytes);
    } else if (part->is_consecutive) {
        FOR_ALL_LANES(i)
        store_lane(destination, i, lanes, load_word(bytes, run + (size_t)i * bytes));
    } else if (part->span == bytes) {
        uint32_t word = load_word(bytes, run);
        FOR_ALL_LANES(i) store_lane(destination, i, lanes, word);
    } else if (CAN_PERMUTE && bytes >= 4 && part->span && part->span <= ROW_BYTES) {
        lane_row indexes;
        FOR_ALL_LANES(i) indexes[i] = (part->offsets[i] - part->start) / 4;
        permute_words(destination, lanes, run, (part->span - word_offset) / 4, indexes);
    } else if (lanes == ALL_LANES) {
        UNROLL_ALL_LANES(i)
        destination[i] = load_word(bytes, source + word_offset + part->offsets[i]);
    } else {
        EACH_LANE(i, lanes)
        destination[i] = load_word(bytes, source + word_offset + part->offsets[i]);
    }
}

INLINE uint32_t find_unwritten_sized(uint32_t bytes, const region_access *part) {
    uint32_t written = WRITTEN_WORD & (uint32_t)make_low_mask(bytes * 8), found = 0;
    uint32_t prefix_end = part->region->written_below;
    if (part->span && part->start + part->span <= prefix_end) return 0;
    lane_row is_unwritten = {};
    for (uint32_t word_offset = 0; word_offset < bytes; word_offset += 4) {
        gather_words(bytes, is_unwritten, part->lanes, part->region->state, part, word_offset);
        FOR_ALL_LANES(i) {
            is_unwritten[i] = bool_to_mask(is_unwritten[i] != written) &
                              bool_to_mask(part->offsets[i] + bytes > prefix_end);
        }
        found |= get_lane_mask(is_unwritten);
    }
    return found & part->lanes;
}

#endif
