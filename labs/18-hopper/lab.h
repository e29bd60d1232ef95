/**
 * @file 18-hopper/lab.h
 * Lab 18: thread block clusters, the Tensor Memory Accelerator and warpgroup matrix multiplication.
 *
 * Every array is in device memory, from cudaMalloc, and is row-major without padding. Outputs are
 * uninitialized. Each function may return before its kernels have finished.
 *
 * Where a task has several sizes, the simulator tests the maximum of each, but not of all at once.
 */
#ifndef LAB_18_H
#define LAB_18_H

#include "../common.h"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#else
/** The tests hold a half-precision number as its bits. */
typedef unsigned short half;
#endif

/** The bins of histogram(). They take 256 KiB, which is more than one block's shared memory. */
#define BIN_COUNT 65536

/**
 * Task `cluster-histogram`. Sets `bins[v]` to the number of elements of `values` that equal `v`.
 *
 * @param[in]  values `n` integers from 0 to #BIN_COUNT - 1.
 * @param      n      From 1 to 140,001.
 * @param[out] bins   #BIN_COUNT counts.
 */
LAB_FUNCTION void histogram(const int *values, int n, unsigned *bins);

/**
 * Task `tensor-copy`. Sets each element of `out` to the sum of the 3 by 3 elements of `in` that are
 * centred on it. An element outside `in` counts as 0. No sum overflows.
 *
 * @param[in]  in     `height` rows of `width` integers.
 * @param[out] out    An array of the same size.
 * @param      height From 1 to 4096.
 * @param      width  A multiple of 4, from 4 to 4096.
 */
LAB_FUNCTION void sum_neighbours(const int *in, int *out, int height, int width);

/**
 * Task `fix-pipeline`. Sets `sums[c]` to the sum of column `c` of `matrix`. No sum overflows.
 *
 * @param[in]  matrix `height` rows of `width` integers.
 * @param[out] sums   `width` integers.
 * @param      height From 1 to 2048.
 * @param      width  A multiple of 4, from 4 to 4096.
 */
LAB_FUNCTION void sum_columns(const int *matrix, int *sums, int height, int width);

#define BATCH_M 64  /**< The rows of each A and C of multiply_batch(). */
#define BATCH_N 128 /**< The columns of each B and C. */
#define BATCH_K 64  /**< The columns of each A, and the rows of each B. */

/**
 * Task `wgmma-tile`. Sets C to A B for each of `count` triples of matrices, accumulating in single
 * precision.
 *
 * @param[in]  a     An array `[count][BATCH_M][BATCH_K]`.
 * @param[in]  b     An array `[count][BATCH_K][BATCH_N]`.
 * @param[out] c     An array `[count][BATCH_M][BATCH_N]`.
 * @param      count From 1 to 20.
 */
LAB_FUNCTION void multiply_batch(const half *a, const half *b, float *c, int count);

/**
 * Task `gemm`. Sets C to A B, accumulating in single precision, as `hgemm` of lab 10 does.
 *
 * @param[in]  a `m` rows of `k` halves.
 * @param[in]  b `k` rows of `n` halves.
 * @param[out] c `m` rows of `n` floats.
 * @param      m A multiple of 16, from 16 to 8192, as are `n` and `k`. All are 4096 when timed.
 * @param      n The columns of B and C.
 * @param      k The columns of A, and the rows of B. The simulator tests up to 2,064.
 */
LAB_FUNCTION void gemm(const half *a, const half *b, float *c, int m, int n, int k);

/** The elements of each query, key and value. */
#define HEAD_SIZE 64

/** The factor of each attention score: 1 / sqrt(#HEAD_SIZE). */
#define SCORE_SCALE 0.125F

/**
 * Task `attention-hopper`. For each head and each position `i`, sets `out[i]` to the sum over
 * `j <= i` of `p[j] * v[j]`, where `p` is the softmax over `j <= i` of the scores
 * `SCORE_SCALE * dot(q[i], k[j])`.
 *
 * Compute the scores and accumulate all sums in single precision. The weights `p` may be rounded to
 * half precision. Scores are from -1,000 to 1,000.
 *
 * @param[in]  q          The queries: an array `[head_count][length][HEAD_SIZE]`.
 * @param[in]  k          The keys, likewise.
 * @param[in]  v          The values, likewise.
 * @param[out] out        An array of the same size.
 * @param      head_count From 1 to 256. It is 32 when timed.
 * @param      length     From 1 to 8192. It is 4096 when timed, and the simulator tests up to 643.
 */
LAB_FUNCTION void causal_attention(const half *q, const half *k, const half *v, half *out,
                                   int head_count, int length);

/** The CPU reference for histogram(). */
void histogram_reference(const int *values, int n, unsigned *bins);
/** The CPU reference for sum_neighbours(). */
void sum_neighbours_reference(const int *in, int *out, int height, int width);
/** The CPU reference for sum_columns(). */
void sum_columns_reference(const int *matrix, int *sums, int height, int width);
/** The CPU reference for one row of multiply_batch() or gemm(). `b` is converted to floats. */
void gemm_row_reference(const half *a_row, const float *b, float *c_row, int n, int k);
/** The CPU reference for one row of causal_attention(), over `key_count` keys and values. */
void attention_row_reference(const float *query, const float *keys, const float *values,
                             half *out_row, int key_count);

#endif
