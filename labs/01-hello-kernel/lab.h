/**
 * @file 01-hello-kernel/lab.h
 * Lab 01: launching a kernel, and moving data to the GPU and back.
 */
#ifndef LAB_01_H
#define LAB_01_H

#include "../common.h"

/**
 * Task `greet`. Launches `blocks` blocks of `threads` threads, and waits for them.
 *
 * Each thread prints one line, such as `Hello from thread 2 of block 0`. The lines may be in any
 * order.
 *
 * @param blocks  At least 1.
 * @param threads In each block, from 1 to 1024.
 */
LAB_FUNCTION void greet(int blocks, int threads);

/**
 * Task `round-trip`. Sets `squares[i]` to `values[i] * values[i]`, on the GPU.
 *
 * Whether it succeeds or fails, it frees all the device memory that it allocated.
 *
 * @param[in]  values     `n` numbers in host memory.
 * @param[out] squares    `n` numbers in host memory.
 * @param      n          From 1 to 1,100,003.
 * @param      block_size The threads in each block of the launch. It may be more than CUDA allows.
 * @return `cudaSuccess`, or the error of the first CUDA call or launch that failed.
 */
LAB_FUNCTION cudaError_t square_all(const float *values, float *squares, int n, int block_size);

/**
 * Task `mend-memory`. Sets `sum[i]` to `a[i] + b[i]`, on the GPU, and frees what it allocated.
 *
 * @param[in]  a   `n` numbers in host memory.
 * @param[in]  b   `n` numbers in host memory.
 * @param[out] sum `n` numbers in host memory.
 * @param      n   From 1 to 1,100,003.
 */
LAB_FUNCTION void add_vectors(const int *a, const int *b, int *sum, int n);

/**
 * Task `saxpy`. Sets `y[i]` to `a * x[i] + y[i]`. It may return before its kernel has finished.
 *
 * @param         n From 1 to 1,100,003, or 67,108,864 when timed.
 * @param         a The factor.
 * @param[in]     x `n` numbers in device memory, from cudaMalloc.
 * @param[in,out] y `n` numbers in device memory, from cudaMalloc.
 */
LAB_FUNCTION void saxpy(int n, float a, const float *x, float *y);

/** The CPU reference for greet(). It writes the lines to `text`, which must be large enough. */
void greet_reference(int blocks, int threads, char *text);
/** The CPU reference for square_all(). */
void square_all_reference(const float *values, float *squares, int n);
/** The CPU reference for add_vectors(). */
void add_vectors_reference(const int *a, const int *b, int *sum, int n);
/** The CPU reference for saxpy(). */
void saxpy_reference(int n, float a, const float *x, float *y);

#endif
