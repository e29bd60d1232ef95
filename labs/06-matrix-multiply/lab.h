/**
 * @file 06-matrix-multiply/lab.h
 * Lab 06: matrix multiplication (GEMM), with data reuse in shared memory and registers.
 *
 * Every matrix is in device memory, from cudaMalloc, and is stored row by row without padding.
 * `m`, `n` and `k` are each from 1 to 8192, and need not be multiples of anything. Every number is
 * finite. The products may be added in any order, in single precision or better. Each function may
 * return before its kernels have finished.
 *
 * The simulator tests `m` and `n` up to their maximum, one at a time, and `k` up to 2,063.
 */
#ifndef LAB_06_H
#define LAB_06_H

#include "../common.h"

/**
 * Tasks `naive`, `tiled`, `registers` and `sgemm`. Multiplies the matrices `a` and `b`:
 * `c[row * n + column]` is the sum over `i` of `a[row * k + i] * b[i * n + column]`.
 *
 * When a task is timed, `m`, `n` and `k` are 4096.
 *
 * @param[in]  a `m` rows of `k` numbers.
 * @param[in]  b `k` rows of `n` numbers.
 * @param[out] c `m` rows of `n` numbers. It does not start as zeros.
 * @param      m The rows of `a` and `c`.
 * @param      n The columns of `b` and `c`.
 * @param      k The inner dimension: the terms in each dot product.
 */
LAB_FUNCTION void matmul(const float *a, const float *b, float *c, int m, int n, int k);

/**
 * Task `mend-tiles`. Takes the dot product of each row of `a` with each row of `b`:
 * `c[row * n + column]` is the sum over `i` of `a[row * k + i] * b[column * k + i]`.
 *
 * @param[in]  a `m` rows of `k` numbers.
 * @param[in]  b `n` rows of `k` numbers.
 * @param[out] c `m` rows of `n` numbers. It does not start as zeros.
 * @param      m The rows of `a`.
 * @param      n The rows of `b`.
 * @param      k The inner dimension: the terms in each dot product.
 */
LAB_FUNCTION void dot_products(const float *a, const float *b, float *c, int m, int n, int k);

/** The CPU reference for matmul(). */
void matmul_reference(const float *a, const float *b, float *c, int m, int n, int k);
/** The CPU reference for dot_products(). */
void dot_products_reference(const float *a, const float *b, float *c, int m, int n, int k);

#endif
