/**
 * @file simd.h
 * Helpers for the files that are compiled once for each set of vector instructions.
 */
#ifndef GPULAB_SIM_MACHINE_VECTOR_SIMD_H
#define GPULAB_SIM_MACHINE_VECTOR_SIMD_H

#include "sim/machine/vector/vector.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#ifndef VECTOR_SET
#define VECTOR_SET portable
#endif
#define JOIN_NAMES(name, set) name##_##set
#define NAME_IN(name, set) JOIN_NAMES(name, set)
/** Appends the current vector set's name to `name`. */
#define IN_SET(name) NAME_IN(name, VECTOR_SET)

#define INLINE static inline __attribute__((always_inline))

/** A loop over every lane, in which no lane depends on another. */
#define FOR_ALL_LANES(lane) _Pragma("omp simd") for (int lane = 0; (lane) < LANES; (lane)++)

/** A scalar loop over every lane, for accesses that vector instructions do not speed up. */
#define UNROLL_ALL_LANES(lane) _Pragma("GCC unroll 32") for (int lane = 0; (lane) < LANES; (lane)++)

#define FOUR_BITS(shift) 1U << (shift), 2U << (shift), 4U << (shift), 8U << (shift)
static const lane_row LANE_BIT = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                  FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};

#define FOUR_INDEXES(first) (first), (first) + 1, (first) + 2, (first) + 3
static const lane_row LANE_INDEX = {FOUR_INDEXES(0),  FOUR_INDEXES(4),  FOUR_INDEXES(8),
                                    FOUR_INDEXES(12), FOUR_INDEXES(16), FOUR_INDEXES(20),
                                    FOUR_INDEXES(24), FOUR_INDEXES(28)};

/** Returns all ones if `condition` holds, and otherwise 0. */
static inline uint32_t bool_to_mask(bool condition) {
    return condition ? UINT32_MAX : 0;
}

/** Writes one lane of a row if it is among `lanes`, without a branch. */
static inline void store_lane(uint32_t *destination, int lane, uint32_t lanes, uint32_t value) {
    bool is_every_lane = __builtin_constant_p(lanes) && lanes == ALL_LANES;
    uint32_t mask = bool_to_mask(is_every_lane || lanes & LANE_BIT[lane]);
    destination[lane] = (value & mask) | (destination[lane] & ~mask);
}

/** Returns the mask of lanes in which a predicate row is true. */
static inline uint32_t get_lane_mask(const uint32_t *predicate) {
    uint32_t lanes = 0;
#if defined(__AVX512DQ__)
    for (int i = 0; i < LANES; i += 16)
        lanes |= (uint32_t)_mm512_movepi32_mask(_mm512_loadu_si512(predicate + i)) << i;
#elif defined(__AVX2__)
    for (int i = 0; i < LANES; i += 8)
        lanes |= (uint32_t)_mm256_movemask_ps(_mm256_loadu_ps((const float *)predicate + i)) << i;
#else
    for (int i = 0; i < LANES; i++) lanes |= predicate[i] & LANE_BIT[i];
#endif
    return lanes;
}

/** Returns the lanes whose value differs from `first` plus their delta, in the mask `bits`. */
INLINE uint32_t find_delta_mismatches(const uint32_t *values, uint32_t first,
                                      const uint32_t *deltas, uint32_t bits) {
#if defined(__AVX512DQ__)
    __mmask16 halves[2];
    for (int i = 0; i < LANES; i += 16) {
        __m512i expected =
            _mm512_add_epi32(_mm512_set1_epi32((int)first), _mm512_loadu_si512(deltas + i));
        __m512i found = _mm512_loadu_si512(values + i);
        halves[i / 16] =
            __builtin_constant_p(bits) && bits == UINT32_MAX
                ? _mm512_cmpneq_epi32_mask(expected, found)
                : _mm512_test_epi32_mask(expected ^ found, _mm512_set1_epi32((int)bits));
    }
    return _mm512_kunpackw(halves[1], halves[0]);
#else
    lane_row differs;
    FOR_ALL_LANES(i) differs[i] = bool_to_mask((values[i] ^ (first + deltas[i])) & bits);
    return get_lane_mask(differs);
#endif
}

/** Returns the lanes whose value differs from `expected`, in the mask `bits`. */
INLINE uint32_t find_unequal(const uint32_t *values, uint32_t expected, uint32_t bits) {
    static const lane_row ZERO_DELTAS;
    return find_delta_mismatches(values, expected, ZERO_DELTAS, bits);
}

/** Copies the words of `lanes`. It accesses no other word of either array. */
INLINE void copy_masked(uint32_t *destination, const uint32_t *source, uint32_t lanes) {
#if defined(__AVX512DQ__)
    for (int i = 0; i < LANES; i += 16) {
        __mmask16 mask = (__mmask16)(lanes >> i);
        _mm512_mask_storeu_epi32(destination + i, mask, _mm512_maskz_loadu_epi32(mask, source + i));
    }
#elif defined(__AVX2__)
    for (int i = 0; i < LANES; i += 8) {
        uint8_t group = (uint8_t)(lanes >> i);
        if (group == UINT8_MAX)
            _mm256_storeu_si256((__m256i *)(destination + i),
                                _mm256_loadu_si256((const __m256i *)(source + i)));
        else
            EACH_LANE(lane, (uint32_t)group << i) destination[lane] = source[lane];
    }
#else
    EACH_LANE(lane, lanes) destination[lane] = source[lane];
#endif
}

/** Returns those of `lanes` whose word is at least `floor`. It reads no other word. */
INLINE uint32_t find_at_least(const uint32_t *words, uint32_t floor, uint32_t lanes) {
    uint32_t found = 0;
#if defined(__AVX512DQ__)
    for (int i = 0; i < LANES; i += 16) {
        __mmask16 mask = (__mmask16)(lanes >> i);
        found |= (uint32_t)_mm512_mask_cmpge_epu32_mask(
                     mask, _mm512_maskz_loadu_epi32(mask, words + i), _mm512_set1_epi32((int)floor))
                 << i;
    }
#elif defined(__AVX2__)
    for (int i = 0; i < LANES; i += 8) {
        __m256i bits = _mm256_load_si256((const __m256i *)(LANE_BIT + i));
        __m256i mask = _mm256_cmpeq_epi32(bits & _mm256_set1_epi32((int)lanes), bits);
        __m256i values = _mm256_maskload_epi32((const int *)words + i, mask);
        __m256i maximum = _mm256_max_epu32(values, _mm256_set1_epi32((int)floor));
        found |= (uint32_t)_mm256_movemask_ps((__m256)(_mm256_cmpeq_epi32(maximum, values) & mask))
                 << i;
    }
#else
    EACH_LANE(lane, lanes) found |= (uint32_t)(words[lane] >= floor) << lane;
#endif
    return found;
}

/** Whether permute_words() is fastest with a `count` of 32. */
#if defined(__AVX512DQ__)
constexpr bool IS_PERMUTE_UNIFORM = true;
#else
constexpr bool IS_PERMUTE_UNIFORM = false;
#endif

/** Sets each of `lanes` to `words[indexes[lane]]`. `count`, the number of words, is at most 32. */
INLINE void permute_words(uint32_t *destination, uint32_t lanes, const void *words,
                          [[maybe_unused]] uint32_t count, const uint32_t *indexes) {
#if defined(__AVX512DQ__)
#define CAN_PERMUTE true
    uint32_t valid_mask = (uint32_t)make_low_mask(count);
    __m512i low = _mm512_maskz_loadu_epi32((__mmask16)valid_mask, words);
    __m512i high =
        _mm512_maskz_loadu_epi32((__mmask16)(valid_mask >> 16), (const uint32_t *)words + 16);
    for (int i = 0; i < LANES; i += 16) {
        __m512i picked = _mm512_permutex2var_epi32(low, _mm512_loadu_si512(indexes + i), high);
        _mm512_storeu_si512(destination + i,
                            _mm512_mask_blend_epi32((__mmask16)(lanes >> i),
                                                    _mm512_loadu_si512(destination + i), picked));
    }
#elif defined(__AVX2__)
#define CAN_PERMUTE true
    /* Each group of eight words goes to the lanes whose index is in or past that group. */
    __m256i picked[LANES / 8] = {};
    for (int first_word = 0; first_word < (int)count; first_word += 8) {
        __m256i valid_mask = _mm256_cmpgt_epi32(_mm256_set1_epi32((int)count - first_word),
                                                _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        __m256i chunk = _mm256_maskload_epi32((const int *)words + first_word, valid_mask);
        for (int i = 0; i < LANES / 8; i++) {
            __m256i pick = _mm256_loadu_si256((const __m256i *)indexes + i);
            picked[i] = _mm256_blendv_epi8(_mm256_permutevar8x32_epi32(chunk, pick), picked[i],
                                           _mm256_cmpgt_epi32(_mm256_set1_epi32(first_word), pick));
        }
    }
    lane_row all;
    for (int i = 0; i < LANES / 8; i++) _mm256_storeu_si256((__m256i *)all + i, picked[i]);
    if (lanes == ALL_LANES) {
        FOR_ALL_LANES(i) destination[i] = all[i];
    } else {
        FOR_ALL_LANES(i) store_lane(destination, i, lanes, all[i]);
    }
#else
#define CAN_PERMUTE false
    lane_row picked; /* `words` may be `destination`. */
    EACH_LANE(lane, lanes) picked[lane] = ((const uint32_t *)words)[indexes[lane]];
    EACH_LANE(lane, lanes) destination[lane] = picked[lane];
#endif
}

#endif
