/**
 * @file 08-warps/lab.h
 * Lab 08: divergence, shuffles and ballots.
 *
 * Every pointer points to device memory, from cudaMalloc. An output may hold anything at first.
 * Each function may return before its kernels have finished.
 */
#ifndef LAB_08_H
#define LAB_08_H

#include "../common.h"

#define WARP_SIZE 32          /**< The threads of a warp. */
#define ALL_LANES 0xffffffffu /**< The mask that names every lane of a warp. */

/** How many numbers the scratch space of scan() and of keep_positive() holds. */
#define SCRATCH_COUNT(n) ((n) / 8 + 8192)

/**
 * Task `divergence`. Advances each of `n` random number generators by `steps` steps.
 *
 * Those at even indices are of one kind and those at odd indices of another. The skeleton defines
 * both kinds. Each state must end at the index where it began.
 *
 * @param[in,out] states `n` states.
 * @param         n      From 1 to 1,100,003.
 * @param         steps  At least 1.
 */
LAB_FUNCTION void advance_generators(unsigned *states, int n, int steps);

/**
 * Task `shuffle-sum`. Partitions `values` into `count` segments of `length`, and sets `sums[s]` to
 * the sum of segment `s`, added in any order.
 *
 * @param[in]  values `count * length` numbers, and at most 67,108,864.
 * @param[out] sums   `count` numbers.
 * @param      length From 1 to 1,024. It is 256 when timed.
 * @param      count  From 1 to 8,195, or 262,144 when timed.
 */
LAB_FUNCTION void segment_sums(const float *values, float *sums, int length, int count);

/**
 * Task `scan`. Sets `out[i]` to the sum of `in[0]` to `in[i]` inclusive. No sum overflows.
 *
 * @param[in]  in      `n` numbers.
 * @param[out] out     `n` numbers.
 * @param      n       From 1 to 17,000,001, or 67,108,864 when timed.
 * @param      scratch SCRATCH_COUNT(n) numbers, to use as you like. It may hold anything.
 */
LAB_FUNCTION void scan(const int *in, int *out, int n, int *scratch);

/**
 * Task `compact`. Copies the values that are greater than zero to the front of `out`, in their
 * order. `3 -1 0 5 -2 4` gives `3 5 4`, and a count of 3.
 *
 * @param[in]  in      `n` numbers.
 * @param[out] out     `n` numbers. Those after the kept ones may be left as anything.
 * @param      n       From 1 to 1,048,576.
 * @param[out] kept    One number: how many values were kept.
 * @param      scratch SCRATCH_COUNT(n) numbers, to use as you like. It may hold anything.
 */
LAB_FUNCTION void keep_positive(const int *in, int *out, int n, int *kept, int *scratch);

/** The CPU reference for advance_generators(). */
void advance_generators_reference(unsigned *states, int n, int steps);
/** The CPU reference for segment_sums(). */
void segment_sums_reference(const float *values, float *sums, int length, int count);
/** The CPU reference for scan(). */
void scan_reference(const int *in, int *out, int n);
/** The CPU reference for keep_positive(). */
void keep_positive_reference(const int *in, int *out, int n, int *kept);

#endif
