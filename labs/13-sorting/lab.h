/**
 * @file 13-sorting/lab.h
 * Lab 13: bitonic sort, merge and radix sort.
 *
 * Every pointer leads to device memory, from cudaMalloc, and no two arrays overlap. An output may
 * hold anything at first. Each function may return before its kernels have finished. Keys can take
 * every value of their type, and can repeat.
 */
#ifndef LAB_13_H
#define LAB_13_H

#include "../common.h"

#define WARP_SIZE 32          /**< The threads of a warp. */
#define ALL_LANES 0xffffffffu /**< The mask that names every lane of a warp. */

#define MAX_SEGMENT_LENGTH 2048 /**< The most keys in a segment of sort_segments(). */

#define DIGIT_BITS 8            /**< The width of a digit of split_tiles(). */
#define RADIX (1 << DIGIT_BITS) /**< The number of values that such a digit can take. */
#define SPLIT_TILE_SIZE 4096    /**< The keys in a tile of split_tiles(). */

/** How many numbers the scratch space of radix_sort() holds. */
#define SCRATCH_COUNT(n) (2 * (n) + 16384)

/** An element of merge_records(). It is aligned so that a copy takes one 8-byte access. */
typedef struct __attribute__((aligned(8))) {
    int key;   /**< Determines the order. */
    int value; /**< Moves with its key, and has no effect on the order. */
} record;

/**
 * Task `bitonic`. Divides `keys` into consecutive segments, and sorts each in ascending order.
 *
 * @param[in,out] keys          `segment_count * length` keys.
 * @param         length        The keys in a segment, from 1 to MAX_SEGMENT_LENGTH. It need not be
 *                              a power of two.
 * @param         segment_count From 1 to 100.
 */
LAB_FUNCTION void sort_segments(int *keys, int length, int segment_count);

/**
 * Task `merge`. Merges two arrays that are sorted by ascending key into one.
 *
 * The merge is stable: of records with equal keys, those of `a` come first, and those of one array
 * keep their order. The two counts add up to between 1 and 300,007.
 *
 * @param[in]  a       `a_count` records.
 * @param      a_count At least 0. If it is 0, `a` must not be read.
 * @param[in]  b       `b_count` records.
 * @param      b_count At least 0. If it is 0, `b` must not be read.
 * @param[out] out     Room for `a_count + b_count` records.
 */
LAB_FUNCTION void merge_records(const record *a, int a_count, const record *b, int b_count,
                                record *out);

/**
 * Task `split`. Divides `in` into tiles of SPLIT_TILE_SIZE keys, of which the last can be shorter.
 * Sorts each tile by the digit `(key >> shift) % RADIX` alone, into the same range of `out`.
 *
 * The sort is stable: keys with equal digits keep their order.
 *
 * @param[in]  in    `n` keys.
 * @param[out] out   Room for `n` keys.
 * @param      n     From 1 to 131,075.
 * @param      shift 0, 8, 16 or 24.
 */
LAB_FUNCTION void split_tiles(const unsigned *in, unsigned *out, int n, int shift);

/**
 * Task `radix-sort`. Writes the keys of `in` to `out` in ascending order.
 *
 * @param[in]  in      `n` keys, which must not be changed.
 * @param[out] out     Room for `n` keys. It can also hold intermediate results.
 * @param      n       From 1 to 1,048,585, or 33,554,432 when timed.
 * @param      scratch Room for SCRATCH_COUNT(n) numbers, to use as you like. It may hold anything.
 */
LAB_FUNCTION void radix_sort(const unsigned *in, unsigned *out, int n, unsigned *scratch);

/** The CPU's version of sort_segments(). */
void sort_segments_reference(int *keys, int length, int segment_count);
/** The CPU's version of merge_records(). */
void merge_records_reference(const record *a, int a_count, const record *b, int b_count,
                             record *out);
/** The CPU's version of split_tiles(). */
void split_tiles_reference(const unsigned *in, unsigned *out, int n, int shift);
/** The CPU's version of radix_sort(). `scratch` has room for `n` keys. */
void radix_sort_reference(const unsigned *in, unsigned *out, int n, unsigned *scratch);

#endif
