/* Analyses the addresses of an access, when they differ from its op's cached pattern. */
#include "sim/machine/vector/pattern.h"

constexpr int BANKS = 32;
constexpr int BANK_BYTES = 4;

void IN_SET(pattern_set)(address_pattern *pattern, const uint32_t *addresses, uint32_t lanes) {
    int32_t min_delta = 0, max_delta = 0;
    uint32_t bits = 0, first = get_first_lane(lanes), address = addresses[first];
    uint32_t second = lanes >> first & 2 ? first + 1 : first, stride = addresses[second] - address;
    lane_row has_stride;
    FOR_ALL_LANES(i) {
        pattern->deltas[i] = (addresses[i] - address) & bool_to_mask(lanes & LANE_BIT[i]);
        has_stride[i] = bool_to_mask(pattern->deltas[i] == ((uint32_t)i - first) * stride);
    }
    bool is_affine = !(lanes & ~get_lane_mask(has_stride));
    if (is_affine && stride <= INT32_MAX / LANES) {
        max_delta = (int32_t)(stride * (LANES - 1 - (uint32_t)__builtin_clz(lanes) - first));
        bits = stride;
    } else {
#pragma omp simd reduction(min : min_delta) reduction(max : max_delta) reduction(| : bits)
        for (int i = 0; i < LANES; i++) {
            min_delta = MIN(min_delta, (int32_t)pattern->deltas[i]);
            max_delta = MAX(max_delta, (int32_t)pattern->deltas[i]);
            bits |= pattern->deltas[i];
        }
    }
    pattern->lanes = lanes;
    pattern->min_delta = min_delta;
    pattern->max_delta = max_delta;
    pattern->delta_bits = bits;
    pattern->stride = is_affine ? stride : 0;
    pattern->cost_key = pattern->cache.lanes = 0;
    pattern->is_classified = false;
}

static bool do_runs_overlap(const pattern_run *a, const pattern_run *b, uint32_t bytes) {
    return pattern_get_run_start(a, bytes) < pattern_get_run_end(b, bytes) &&
           pattern_get_run_start(b, bytes) < pattern_get_run_end(a, bytes);
}

/* Returns the number of runs, or 0 if they are too many or overlap. */
static uint8_t find_runs(address_pattern *pattern, uint32_t bytes) {
    if (pattern->stride == bytes || !(pattern->lanes & (pattern->lanes - 1))) {
        pattern->runs[0] =
            (pattern_run){pattern->lanes, -(int32_t)(get_first_lane(pattern->lanes) * bytes)};
        return 1;
    }
    lane_row origins;
    FOR_ALL_LANES(i) origins[i] = pattern->deltas[i] - (uint32_t)i * bytes;
    uint8_t count = 0;
    for (uint32_t remaining = pattern->lanes; remaining; count++) {
        if (count == MAX_PATTERN_RUNS) return 0;
        uint32_t lane = get_first_lane(remaining), origin = pattern->deltas[lane] - lane * bytes;
        pattern_run *run = &pattern->runs[count];
        *run =
            (pattern_run){remaining & ~find_unequal(origins, origin, UINT32_MAX), (int32_t)origin};
        remaining &= ~run->lanes;
        if (count_lanes(remaining) > (MAX_PATTERN_RUNS * 2) * count_lanes(run->lanes)) return 0;
        for (const pattern_run *earlier = pattern->runs; earlier < run; earlier++)
            if (do_runs_overlap(earlier, run, bytes)) return 0;
    }
    return count;
}

bool IN_SET(pattern_classify)(address_pattern *pattern, uint32_t bytes) {
    if (pattern->delta_bits & (bytes - 1) || pattern->min_delta < INT32_MIN / 2 ||
        pattern->max_delta > INT32_MAX / 2)
        return false;
    uint32_t span = pattern_get_span(pattern, bytes);
    pattern->is_classified = true;
    pattern->cost_key = 0; /* A narrower access may have left costs at misaligned offsets. */
    pattern->run_count = find_runs(pattern, bytes);
    if (pattern->lanes == ALL_LANES && pattern->stride == bytes)
        pattern->shape = SHAPE_CONSECUTIVE;
    else if (span == bytes)
        pattern->shape = SHAPE_UNIFORM;
    else
        pattern->shape =
            CAN_PERMUTE && bytes >= 4 && span <= ROW_BYTES ? SHAPE_WINDOW : SHAPE_SCATTERED;
    return true;
}

/* Returns the lowest of `lanes` that has each distinct key. Every key is even. */
static uint32_t find_distinct(const uint32_t *keys, uint32_t lanes) {
    /* Compares each lane with every lower one. The padding is odd, so it equals no key. */
    alignas(ROW_ALIGNMENT) uint32_t padded[2 * LANES];
    lane_row difference;
    FOR_ALL_LANES(i) {
        padded[i] = difference[i] = 1;
        padded[LANES + i] = keys[i] | !(lanes & LANE_BIT[i]);
    }
#pragma GCC unroll 32
    for (int step = 1; step < LANES; step++)
        FOR_ALL_LANES(i) difference[i] = MIN(difference[i], keys[i] ^ padded[LANES + i - step]);
    return lanes & find_unequal(difference, 0, UINT32_MAX);
}

uint32_t IN_SET(pattern_count_sectors)(const address_pattern *pattern, uint32_t misalignment) {
    if (pattern->min_delta == pattern->max_delta) return 1;
    if (pattern->stride >= SECTOR_BYTES && pattern->stride <= INT32_MAX / LANES)
        return count_lanes(pattern->lanes);
    if (pattern->lanes == ALL_LANES && pattern->stride && pattern->stride < SECTOR_BYTES)
        return (misalignment + (uint32_t)pattern->max_delta) / SECTOR_BYTES + 1;
    lane_row sectors;
    FOR_ALL_LANES(i) sectors[i] = (pattern->deltas[i] + misalignment) & -SECTOR_BYTES;
    return count_lanes(find_distinct(sectors, pattern->lanes));
}

uint32_t IN_SET(pattern_count_wavefronts)(const uint32_t *addresses, uint32_t lanes,
                                          uint32_t width) {
    lane_row units;
    FOR_ALL_LANES(i) units[i] = addresses[i] & -width;
    uint8_t request_counts[BANKS] = {}, max_count = 0;
    EACH_LANE(lane, find_distinct(units, lanes)) {
        uint8_t count = ++request_counts[units[lane] / BANK_BYTES % BANKS];
        max_count = MAX(max_count, count);
    }
    return max_count;
}
