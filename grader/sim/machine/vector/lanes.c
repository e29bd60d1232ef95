/* Copies, compares, gathers and scatters rows. */
#include "sim/machine/vector/gather.h"
#include "sim/machine/vector/pattern.h"
#include "sim/machine/vector/shuffle.h"

#include <string.h>

static void fill_row(uint32_t *destination, uint32_t value, uint32_t lanes) {
    FOR_ALL_LANES(i) store_lane(destination, i, lanes, value);
}

static void copy_row(uint32_t *destination, const uint32_t *source, uint32_t lanes) {
    FOR_ALL_LANES(i) store_lane(destination, i, lanes, source[i]);
}

static uint32_t find_true(const uint32_t *predicate) {
    return get_lane_mask(predicate);
}

static uint32_t find_equal(const uint32_t *values, uint32_t value, uint32_t bits) {
    return ~find_unequal(values, value, bits);
}

static uint32_t find_self_in_mask(const uint32_t *masks) {
    lane_row has_self;
    FOR_ALL_LANES(i) has_self[i] = bool_to_mask(masks[i] & LANE_BIT[i]);
    return get_lane_mask(has_self);
}

static uint32_t shuffle_row(lane_row *results, uint32_t *sources, const uint32_t *values,
                            lane_row *selectors, int variant, uint32_t valid_lanes) {
    lane_row is_invalid;
    compute_shuffle_sources(sources, results[1], selectors[0], selectors[1], variant);
    FOR_ALL_LANES(i) is_invalid[i] = (valid_lanes >> sources[i] & 1) - 1;
    permute_words(results[0], ALL_LANES, values, LANES, sources);
    return get_lane_mask(is_invalid);
}

static void compute_addresses(memory_access *access, const uint32_t *base, bool shared,
                              uint64_t displacement) {
    uint32_t low = (uint32_t)displacement, high = (uint32_t)(displacement >> 32);
    FOR_ALL_LANES(i) access->low[i] = base[i] + low;
    if (shared) {
        FOR_ALL_LANES(i) access->high[i] = WINDOW_SHARED;
    } else {
        FOR_ALL_LANES(i) access->high[i] = base[LANES + i] + high + (access->low[i] < low);
    }
}

INLINE bool update_pattern(address_pattern *pattern, const memory_access *access, uint32_t lanes) {
    uint32_t low = access->low[get_first_lane(lanes)], high = access->high[get_first_lane(lanes)];
    if (pattern->lanes != lanes ||
        find_delta_mismatches(access->low, low, pattern->deltas, UINT32_MAX) & lanes)
        IN_SET(pattern_set)(pattern, access->low, lanes);
    return !(find_unequal(access->high, high, UINT32_MAX) & lanes);
}

static bool locate_per_lane(region_access *part, const memory_access *access, uint32_t lanes) {
    const memory_region *region = part->region;
    uint32_t low = (uint32_t)region->base, high = (uint32_t)(region->base >> 32),
             bytes = access->bytes;
    uint32_t last = region->size - bytes, stride = region->lane_stride,
             first = get_first_lane(lanes);
    uint32_t first_offset = access->low[first] - low + first * stride;
    lane_row inside;
    FOR_ALL_LANES(i) {
        uint32_t offset = access->low[i] - low;
        inside[i] = bool_to_mask(lanes & LANE_BIT[i]) & bool_to_mask(offset <= last) &
                    bool_to_mask(access->high[i] == high + (access->low[i] < low)) &
                    bool_to_mask(!(access->low[i] & (bytes - 1)));
        part->offsets[i] =
            ((offset + (uint32_t)i * stride) & inside[i]) | (first_offset & ~inside[i]);
    }
    part->lanes = get_lane_mask(inside);
    part->start = part->span = 0;
    part->is_consecutive = false;
    return part->lanes >> first & 1;
}

static bool locate_lanes(region_access *part, const memory_access *access, uint32_t lanes,
                         address_pattern *pattern) {
    return (!part->region->lane_stride && update_pattern(pattern, access, lanes) &&
            apply_pattern(part, pattern, memory_access_get_address(access, get_first_lane(lanes)),
                          access->bytes)) ||
           locate_per_lane(part, access, lanes);
}

INLINE void gather_sized(uint32_t bytes, memory_access *access, const region_access *part) {
    for (uint32_t word_offset = 0; word_offset < bytes; word_offset += 4)
        gather_words(bytes, access->words[word_offset / 4], part->lanes, part->region->data, part,
                     word_offset);
}

static void gather_lanes(memory_access *access, const region_access *part) {
    DISPATCH_WIDTH(access->bytes, gather_sized, access, part);
}

INLINE void scatter_sized(uint32_t bytes, const memory_access *access, const region_access *part) {
    uint8_t *data = part->region->data, *run = data + part->start;
    for (uint32_t word_offset = 0; word_offset < bytes; word_offset += 4) {
        const uint32_t *word = access->words[word_offset / 4];
        if (part->is_consecutive && part->lanes == ALL_LANES) {
            FOR_ALL_LANES(i) store_word(bytes, run + (size_t)i * bytes + word_offset, word[i]);
        } else if (part->lanes == ALL_LANES) {
            UNROLL_ALL_LANES(i) store_word(bytes, data + word_offset + part->offsets[i], word[i]);
        } else {
            EACH_LANE(i, part->lanes)
            store_word(bytes, data + word_offset + part->offsets[i], word[i]);
        }
    }
}

static void scatter_lanes(const memory_access *access, const region_access *part) {
    DISPATCH_WIDTH(access->bytes, scatter_sized, access, part);
}

static uint32_t find_unwritten(const region_access *part, uint32_t bytes) {
    return DISPATCH_WIDTH(bytes, find_unwritten_sized, part);
}

INLINE void mark_written_sized(uint32_t bytes, const region_access *part) {
    uint8_t *state = part->region->state;
    if (part->is_consecutive && part->lanes == ALL_LANES) {
        memset(state + part->start, BYTE_WRITTEN, (size_t)bytes * LANES);
    } else if (part->lanes == ALL_LANES) {
        UNROLL_ALL_LANES(i) memset(state + part->offsets[i], BYTE_WRITTEN, bytes);
    } else {
        EACH_LANE(i, part->lanes) memset(state + part->offsets[i], BYTE_WRITTEN, bytes);
    }
}

static void mark_written(const region_access *part, uint32_t bytes) {
    DISPATCH_WIDTH(bytes, mark_written_sized, part);
}

static uint32_t find_ordered(const uint32_t *cells, uint32_t floor, uint32_t tag, uint32_t mask) {
    lane_row is_ordered;
    FOR_ALL_LANES(i)
    is_ordered[i] =
        bool_to_mask(cells[i] < floor) | bool_to_mask(!((cells[i] ^ (uint32_t)i ^ tag) & mask));
    return get_lane_mask(is_ordered);
}

static void store_tags(uint32_t *cells, uint32_t tag, uint32_t lanes) {
    FOR_ALL_LANES(i) store_lane(cells, i, lanes, tag | (uint32_t)i);
}

const vector_set IN_SET(vector) = {
    .id = IN_SET(VECTOR_ID),
    .fill_row = fill_row,
    .copy_row = copy_row,
    .find_true = find_true,
    .find_equal = find_equal,
    .find_self_in_mask = find_self_in_mask,
    .shuffle_row = shuffle_row,
    .compute_addresses = compute_addresses,
    .locate_lanes = locate_lanes,
    .gather_lanes = gather_lanes,
    .scatter_lanes = scatter_lanes,
    .find_unwritten = find_unwritten,
    .mark_written = mark_written,
    .update_pattern = update_pattern,
    .count_sectors = IN_SET(pattern_count_sectors),
    .count_wavefronts = IN_SET(pattern_count_wavefronts),
    .find_ordered = find_ordered,
    .store_tags = store_tags,
};
