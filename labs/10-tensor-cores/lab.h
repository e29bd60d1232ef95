/**
 * @file 10-tensor-cores/lab.h
 * Lab 10: half precision, and matrix multiplication on the tensor cores.
 *
 * Where a task has several sizes, the simulator tests the maximum of each, but not of all at once.
 */
#ifndef LAB_10_H
#define LAB_10_H

#include "../common.h"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#else
/** The tests hold a half-precision number as its bits. */
typedef unsigned short half;
#endif

/** The largest finite half-precision number. */
#define HALF_LARGEST 65504.0F

/**
 * Task `to-half`. Rounds each number to the nearest finite half, and records the rounding error. A
 * tie goes to the half whose last bit is 0. It may return before its kernel has finished.
 *
 * @param[in]  values  `n` finite numbers in device memory.
 * @param[out] rounded `n` halves in device memory.
 * @param[out] lost    `n` numbers in device memory: each value minus its half.
 * @param      n       From 1 to 1,100,003.
 */
LAB_FUNCTION void to_half(const float *values, half *rounded, float *lost, int n);

/**
 * Task `accumulate`. Sets y to A x, as accurately as single precision allows. All three arrays are
 * from cudaMalloc. It may return before its kernel has finished.
 *
 * @param[in]  a       `rows` rows of `columns` halves.
 * @param[in]  x       `columns` halves.
 * @param[out] y       `rows` numbers.
 * @param      rows    From 1 to 16,384.
 * @param      columns Even, from 2 to 16,384.
 */
LAB_FUNCTION void multiply_vector(const half *a, const half *x, float *y, int rows, int columns);

/**
 * Task `one-tile`. Adds A B to C, where each is a tile of 16 by 16 at the start of a larger matrix.
 * The tests launch it with one warp.
 *
 * @param[in]     a        Row-major: row `i` starts at `a[i * a_stride]`.
 * @param         a_stride A multiple of 8 from 16 up, as are the other strides.
 * @param[in]     b        Column-major: column `j` starts at `b[j * b_stride]`.
 * @param         b_stride In elements.
 * @param[in,out] c        Row-major: row `i` starts at `c[i * c_stride]`.
 * @param         c_stride In elements.
 */
LAB_KERNEL void multiply_tile(const half *a, int a_stride, const half *b, int b_stride, float *c,
                              int c_stride);

/**
 * Task `hgemm`. Sets C to A B, accumulating in single precision. All three matrices are row-major
 * and from cudaMalloc. It may return before its kernel has finished.
 *
 * @param[in]  a `m` rows of `k` halves.
 * @param[in]  b `k` rows of `n` halves.
 * @param[out] c `m` rows of `n` numbers.
 * @param      m A multiple of 16, from 16 to 8192, as are `n` and `k`.
 * @param      n The columns of B and C.
 * @param      k The columns of A, and the rows of B. The simulator tests up to 2,064.
 */
LAB_FUNCTION void hgemm(const half *a, const half *b, float *c, int m, int n, int k);

/** The CPU reference for to_half(). */
void to_half_reference(const float *values, half *rounded, float *lost, int n);
/** The CPU reference for multiply_vector(). */
void multiply_vector_reference(const half *a, const half *x, float *y, int rows, int columns);
/** The CPU reference for multiply_tile(). */
void multiply_tile_reference(const half *a, int a_stride, const half *b, int b_stride, float *c,
                             int c_stride);
/** The CPU reference for hgemm(), for one row of A and C. B is already in single precision. */
void hgemm_row_reference(const half *a_row, const float *b, float *c_row, int n, int k);

#endif
