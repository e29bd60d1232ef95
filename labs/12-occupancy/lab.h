/**
 * @file 12-occupancy/lab.h
 * Lab 12: profiling, register spills, occupancy and latency hiding.
 *
 * Every pointer is to device memory from cudaMalloc, so it is aligned to 256 bytes. No two arrays
 * overlap, matrices are row-major, and an output may hold anything at first. Each function may
 * return before its kernels have finished.
 */
#ifndef LAB_12_H
#define LAB_12_H

#include "../common.h"

#define GRAM_SIZE 32        /**< The rows and the columns of each matrix of compute_gram(). */
#define SPRING_STEPS 12     /**< The time steps of simulate_springs(). */
#define MAX_POWER_COUNT 80  /**< The maximum `power_count` of sum_powers(). */
#define MAX_BIN_COUNT 12000 /**< The maximum `bin_count` of count_labels(). */
#define GRAY_BLOCK_SIZE 256 /**< The threads in each block of encode_gray(). */

/**
 * Task `diagnose-edges`. Sets each pixel of `edges` to `|right - pixel| + |below - pixel|`, where
 * `right` and `below` are the pixel's neighbours in `image`. A neighbour outside the image equals
 * the pixel itself.
 *
 * @param[in]  image  `height` rows of `width` pixels, each from 0 to 65,535.
 * @param[out] edges  Room for as many.
 * @param      width  From 1 to 2,051, or 8,192 when timed.
 * @param      height From 1 to 2,051, or 4,096 when timed.
 */
LAB_FUNCTION void detect_edges(const int *image, int *edges, int width, int height);

/**
 * Task `diagnose-gram`. Computes the Gram matrix of each input matrix: element `(i, j)` of the
 * result is the dot product of rows `i` and `j` of the input. No sum overflows.
 *
 * @param[in]  matrices     `matrix_count` matrices of GRAM_SIZE by GRAM_SIZE, one after another.
 * @param[out] results      Room for as many.
 * @param      matrix_count From 1 to 259, or 16,384 when timed.
 */
LAB_FUNCTION void compute_gram(const int *matrices, int *results, int matrix_count);

/**
 * Task `diagnose-springs`. Releases each of `n` damped springs from rest, and stores its position
 * `x` after SPRING_STEPS steps. Single precision is accurate enough. With velocity `v`, a step is:
 *
 *     v = v - 0.05 * (1.3 * x + 0.4 * x * x * x + 0.2 * v);
 *     x = x + 0.05 * v;
 *
 * @param[in]  initial_positions `n` positions from -1 to 1.
 * @param[out] final_positions   Room for `n` positions.
 * @param      n                 From 1 to 300,007, or 33,554,432 when timed.
 */
LAB_FUNCTION void simulate_springs(const float *initial_positions, float *final_positions, int n);

/**
 * Task `spills`. Sets element `(k, column)` of `sums` to the sum of the `k + 1`th powers of the
 * values in that column of `samples`, added in any order.
 *
 * @param[in]  samples      `row_count` rows of `column_count` values from -1 to 1.
 * @param[out] sums         Room for `power_count` rows of `column_count` values.
 * @param      row_count    From 1 to 64. It is 64 when timed.
 * @param      column_count From 1 to 8,195, or 262,144 when timed.
 * @param      power_count  From 1 to MAX_POWER_COUNT. It is the maximum when timed.
 */
LAB_FUNCTION void sum_powers(const float *samples, float *sums, int row_count, int column_count,
                             int power_count);

/**
 * Task `more-warps`. Sets `counts[b]` to the number of labels that equal `b`.
 *
 * @param[in]  labels    `n` values from 0 to `bin_count - 1`.
 * @param[out] counts    Room for `bin_count` values.
 * @param      n         From 1 to 1,100,003, or 33,554,432 when timed.
 * @param      bin_count From 1 to MAX_BIN_COUNT. It is 100 for the technique and speed points.
 */
LAB_FUNCTION void count_labels(const int *labels, int *counts, int n, int bin_count);

/**
 * Task `more-work`. Sets `out[i]` to the Gray code of `in[i]`, which is `in[i] ^ (in[i] >> 1)`.
 *
 * The tests launch this kernel, with 1 to 128 blocks of GRAY_BLOCK_SIZE threads, whatever `n` is.
 * The grid and the blocks are one-dimensional. There are 128 blocks when it is timed.
 *
 * @param[in]  in  `n` values.
 * @param[out] out Room for `n` values.
 * @param      n   From 1 to 1,048,579, or 33,554,432 when timed.
 */
LAB_KERNEL void encode_gray(const unsigned *in, unsigned *out, int n);

/** The CPU's version of detect_edges(). */
void detect_edges_reference(const int *image, int *edges, int width, int height);
/** The CPU's version of compute_gram(). */
void compute_gram_reference(const int *matrices, int *results, int matrix_count);
/** The CPU's version of simulate_springs(). */
void simulate_springs_reference(const float *initial_positions, float *final_positions, int n);
/** The CPU's version of sum_powers(), for one column. */
void sum_powers_reference(const float *samples, float *sums, int row_count, int column_count,
                          int power_count, int column);
/** The CPU's version of count_labels(). */
void count_labels_reference(const int *labels, int *counts, int n, int bin_count);
/** The CPU's version of encode_gray(). */
void encode_gray_reference(const unsigned *in, unsigned *out, int n);

#endif
