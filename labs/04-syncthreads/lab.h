/**
 * @file 04-syncthreads/lab.h
 * Lab 04: races, barriers, and what threads can compute together.
 *
 * Every pointer points to device memory, from cudaMalloc. An output may hold anything at first.
 * Each function may return before its kernels have finished.
 */
#ifndef LAB_04_H
#define LAB_04_H

#include "../common.h"

/** The length of the chunks that sort_chunks() sorts. */
#define CHUNK 128

/** How many numbers the scratch space of sum() holds. */
#define SCRATCH_COUNT(n) ((n) / 16 + 8192)

/**
 * Task `mend-race`. Sets `ranks[i]` to the number of values that are less than `values[i]`.
 *
 * @param[in]  values `n` numbers.
 * @param[out] ranks  `n` numbers.
 * @param      n      From 1 to 12,500.
 */
LAB_FUNCTION void rank_values(const int *values, int *ranks, int n);

/**
 * Task `mend-barrier`. Partitions `values` into chunks of #CHUNK, and sorts each in place, in
 * ascending order.
 *
 * The last chunk may be shorter. In this task, no thread may return while others of its block have
 * a barrier still to pass.
 *
 * @param[in,out] values `n` numbers.
 * @param         n      From 1 to 20,000.
 */
LAB_FUNCTION void sort_chunks(int *values, int n);

/**
 * Task `sum`. Sets `*total` to the sum of the values, added in any order.
 *
 * @param[in]  values  `n` numbers.
 * @param      n       From 1 to 4,300,000, or 67,108,864 when timed.
 * @param[out] total   One number.
 * @param      scratch SCRATCH_COUNT(n) numbers, to use as you like or not at all.
 */
LAB_FUNCTION void sum(const float *values, int n, float *total, float *scratch);

/**
 * Task `block-scan`. Sets each element of `out` to the sum of its row of `in`, up to and including
 * its own column. The row `3 1 4 1` gives `3 4 8 9`. No sum overflows.
 *
 * @param[in]  in     `height` rows of `width` numbers, with no padding.
 * @param[out] out    An array of the same size.
 * @param      width  From 1 to 1,024, and not always a power of two.
 * @param      height From 1 to 1,100.
 */
LAB_FUNCTION void scan_rows(const int *in, int *out, int width, int height);

/**
 * Task `two-kernels`. Finds the minimum of the values, and subtracts it from each, in place.
 *
 * @param[in,out] values `n` numbers, each within 1,000,000,000 of zero.
 * @param         n      From 1 to 4,300,000.
 * @param[out]    least  One number: the minimum, as it was before the subtraction.
 */
LAB_FUNCTION void subtract_least(int *values, int n, int *least);

/** The CPU reference for rank_values(). */
void rank_values_reference(const int *values, int *ranks, int n);
/** The CPU reference for sort_chunks(). */
void sort_chunks_reference(int *values, int n);
/** The CPU reference for sum(). */
void sum_reference(const float *values, int n, float *total);
/** The CPU reference for scan_rows(). */
void scan_rows_reference(const int *in, int *out, int width, int height);
/** The CPU reference for subtract_least(). */
void subtract_least_reference(int *values, int n, int *least);

#endif
