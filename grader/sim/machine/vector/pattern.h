/**
 * @file pattern.h
 * Moves a warp's data between rows and memory, as a classified address_pattern describes. `first`
 * is always the host address of the first lane's bytes, and `bytes` is a constant. A load may
 * read, and ignore, up to a row past the end of the region.
 */
#ifndef GPULAB_SIM_MACHINE_VECTOR_PATTERN_H
#define GPULAB_SIM_MACHINE_VECTOR_PATTERN_H

#include "sim/machine/vector/gather.h"

/** Sets `pattern` from the low address words of `lanes`. */
void IN_SET(pattern_set)(address_pattern *pattern, const uint32_t *addresses, uint32_t lanes);
/** Finds the shape and the runs. Returns false if a delta is misaligned or too large. */
bool IN_SET(pattern_classify)(address_pattern *pattern, uint32_t bytes);
/** Implements vector_set::count_sectors. */
uint32_t IN_SET(pattern_count_sectors)(const address_pattern *pattern, uint32_t misalignment);
/** Implements vector_set::count_wavefronts. */
uint32_t IN_SET(pattern_count_wavefronts)(const uint32_t *addresses, uint32_t lanes,
                                          uint32_t width);

/** Returns the distance from the lowest byte of any lane to just past the highest. */
static inline uint32_t pattern_get_span(const address_pattern *pattern, uint32_t bytes) {
    return (uint32_t)pattern->max_delta - (uint32_t)pattern->min_delta + bytes;
}

/** Returns the delta of a run's first byte. */
static inline int32_t pattern_get_run_start(const pattern_run *run, uint32_t bytes) {
    return run->origin + (int32_t)(get_first_lane(run->lanes) * bytes);
}

/** Returns the delta just past a run's last byte. */
static inline int32_t pattern_get_run_end(const pattern_run *run, uint32_t bytes) {
    return run->origin + (int32_t)((LANES - (uint32_t)__builtin_clz(run->lanes)) * bytes);
}

/** Whether every lane lies below `limit` when the first is at `offset`. */
INLINE bool pattern_fits(const address_pattern *pattern, uint32_t offset, uint32_t bytes,
                         uint32_t limit) {
    return (int64_t)offset + pattern->min_delta >= 0 &&
           (int64_t)offset + pattern->max_delta + bytes <= limit;
}

/** The rows of an access's words. Those past the access's width are unused. */
typedef struct {
    uint32_t *words[MAX_ACCESS_WORDS];
} access_rows;

/** Returns the rows of `elements`, which are the results of a load or the values of a store. */
INLINE access_rows get_access_rows(uint32_t bytes, const warp_state *warp, const op *access_op,
                                   const operand *elements) {
    access_rows rows = {{warp_get_row(warp, elements[0])}};
    for (uint32_t word = 1; word < bytes / 4; word++)
        rows.words[word] = warp_get_row(warp, op_get_word_operand(access_op, elements, word));
    return rows;
}

/* Splits 32 consecutive elements into the rows of their words. */
INLINE void deinterleave(uint32_t bytes, access_rows rows, const uint8_t *elements,
                         uint32_t lanes) {
    FOR_ALL_LANES(i) {
        const uint8_t *element = elements + (size_t)i * bytes;
        store_lane(rows.words[0], i, lanes, load_word(bytes, element));
        if (bytes >= 8) store_lane(rows.words[1], i, lanes, load_word(4, element + 4));
        if (bytes < 16) continue;
        store_lane(rows.words[2], i, lanes, load_word(4, element + 8));
        store_lane(rows.words[3], i, lanes, load_word(4, element + 12));
    }
}

INLINE void interleave(uint32_t bytes, uint8_t *elements, access_rows rows) {
    FOR_ALL_LANES(i) {
        uint8_t *element = elements + (size_t)i * bytes;
        store_word(bytes, element, rows.words[0][i]);
        if (bytes >= 8) store_word(4, element + 4, rows.words[1][i]);
        if (bytes < 16) continue;
        store_word(4, element + 8, rows.words[2][i]);
        store_word(4, element + 12, rows.words[3][i]);
    }
}

INLINE void load_scattered(uint32_t bytes, access_rows rows, const uint8_t *first,
                           const address_pattern *pattern) {
    const int32_t *deltas = (const int32_t *)pattern->deltas;
    if (bytes == 4 && pattern->run_count) {
        for (const pattern_run *run = pattern->runs; run < pattern->runs + pattern->run_count;
             run++)
            copy_masked(rows.words[0], (const uint32_t *)(first + run->origin), run->lanes);
    } else if (bytes > 4) {
        alignas(ROW_ALIGNMENT) uint8_t elements[MAX_ACCESS_WORDS * ROW_BYTES];
        UNROLL_ALL_LANES(i) memcpy(elements + (size_t)i * bytes, first + deltas[i], bytes);
        deinterleave(bytes, rows, elements, pattern->lanes);
    } else if (pattern->lanes == ALL_LANES) {
        UNROLL_ALL_LANES(i) rows.words[0][i] = load_word(bytes, first + deltas[i]);
    } else {
        EACH_LANE(i, pattern->lanes) rows.words[0][i] = load_word(bytes, first + deltas[i]);
    }
}

/** Loads each lane's `bytes` bytes. A narrow value is zero-extended. */
INLINE void pattern_load(uint32_t bytes, pattern_shape shape, access_rows rows,
                         const uint8_t *first, const address_pattern *pattern) {
    uint32_t word_count = (bytes + 3) / 4, lanes = pattern->lanes;
    if (shape == SHAPE_CONSECUTIVE) {
        deinterleave(bytes, rows, first, ALL_LANES);
    } else if (bytes >= 4 && shape == SHAPE_WINDOW) {
        lane_row indexes;
        FOR_ALL_LANES(i) indexes[i] = (pattern->deltas[i] - (uint32_t)pattern->min_delta) / 4;
        for (uint32_t word = 0; word < word_count; word++)
            permute_words(rows.words[word], lanes, first + pattern->min_delta + (size_t)word * 4,
                          IS_PERMUTE_UNIFORM ? LANES : pattern_get_span(pattern, bytes) / 4 - word,
                          indexes);
    } else if (shape == SHAPE_UNIFORM) {
        for (uint32_t word = 0; word < word_count; word++) {
            uint32_t value = load_word(bytes, first + (size_t)word * 4);
            FOR_ALL_LANES(i) store_lane(rows.words[word], i, lanes, value);
        }
    } else {
        load_scattered(bytes, rows, first, pattern);
    }
}

/** Stores each lane's `bytes` bytes. No two lanes may have one address. */
INLINE void pattern_store(uint32_t bytes, pattern_shape shape, uint8_t *first, access_rows rows,
                          const address_pattern *pattern) {
    if (shape == SHAPE_CONSECUTIVE) {
        interleave(bytes, first, rows);
    } else if (bytes == 4 && pattern->run_count) {
        for (const pattern_run *run = pattern->runs; run < pattern->runs + pattern->run_count;
             run++)
            copy_masked((uint32_t *)(first + run->origin), rows.words[0], run->lanes);
    } else if (bytes == 4 && pattern->lanes == ALL_LANES) {
        UNROLL_ALL_LANES(i) store_word(4, first + (int32_t)pattern->deltas[i], rows.words[0][i]);
    } else {
        EACH_LANE(i, pattern->lanes) {
            for (uint32_t word = 0; word < (bytes + 3) / 4; word++)
                store_word(bytes, first + (int32_t)pattern->deltas[i] + (size_t)word * 4,
                           rows.words[word][i]);
        }
    }
}

/** Sets the state of each lane's bytes to `BYTE_WRITTEN`. */
INLINE void pattern_mark_written(uint32_t bytes, pattern_shape shape, uint8_t *first,
                                 const address_pattern *pattern) {
    lane_row written;
    FOR_ALL_LANES(i) written[i] = WRITTEN_WORD;
    if (shape == SHAPE_CONSECUTIVE) {
        FOR_ALL_LANES(i) {
            for (uint32_t word = 0; word < (bytes + 3) / 4; word++)
                store_word(bytes, first + (size_t)word * ROW_BYTES + (size_t)i * MIN(bytes, 4),
                           WRITTEN_WORD);
        }
    } else {
        pattern_store(bytes, SHAPE_SCATTERED, first,
                      (access_rows){{written, written, written, written}}, pattern);
    }
}

#endif
