/**
 * @file 16-multi-gpu/lab.h
 * Lab 16: CUDA graphs, and programs that use two GPUs.
 *
 * Each function is called with device 0 current and idle. It must have finished all its work when
 * it returns, and it frees the memory that it allocates. An output may hold anything at first. All
 * CUDA calls must come from the calling host thread.
 */
#ifndef LAB_16_H
#define LAB_16_H

#include "../common.h"

#ifdef __CUDACC__
/** Marks a function that is compiled for the CPU and for the GPU. */
#define HOST_AND_DEVICE __host__ __device__
#else
#define HOST_AND_DEVICE
#endif

#define DEVICE_COUNT 2 /**< The GPUs of the tasks `two-devices` and `halo`. */

/**
 * The arithmetic that this lab applies to each value. Unlike a physical simulation it is exact and
 * never converges, so one missing step or stale input changes the result.
 */
HOST_AND_DEVICE static inline unsigned hash_value(unsigned value) {
    value = value * 1664525U + 1013904223U;
    return value ^ value >> 15;
}

/**
 * Task `capture`. Advances a ring of cells by `step_count` steps. In a step, every cell becomes
 * `hash_value(left + 2 * cell + 3 * right)`, from the previous step's values. The last cell and the
 * first are neighbours.
 *
 * @param[in,out] cells      `n` values in device memory.
 * @param         scratch    Room for `n` values in device memory, to use as you like.
 * @param         n          From 1 to 20,011, or 4,096 when timed.
 * @param         step_count From 1 to 1,003, or 8,001 when timed.
 */
LAB_FUNCTION void advance_ring(unsigned *cells, unsigned *scratch, int n, int step_count);

/**
 * Task `missing-edge`. Sets `*checksum` to the sum of the old values, modulo 2^32. Sets each value
 * to `hash_value(left) - hash_value(right)`, from its old neighbours in a ring.
 *
 * @param[in,out] values   `n` values in device memory.
 * @param         scratch  Room for `2 * n` values in device memory, to use as you like.
 * @param[out]    checksum Room for one value in device memory.
 * @param         n        From 1 to 20,011.
 */
LAB_FUNCTION void update_with_checksum(unsigned *values, unsigned *scratch, unsigned *checksum,
                                       int n);

/**
 * Task `two-devices`. Sets `out[i]` to `in[i]`, after `round_count` applications of hash_value().
 *
 * @param[in]  in          `n` values in pinned host memory, which both devices can access.
 * @param[out] out         Room for `n` values in such memory.
 * @param      n           From 1 to 300,007.
 * @param      round_count At least 1.
 */
LAB_FUNCTION void hash_array(const unsigned *in, unsigned *out, int n, int round_count);

/**
 * Task `halo`. Advances a grid of cells by `step_count` steps. In a step, every cell becomes
 * `hash_value(above + 2 * below + 3 * left + 4 * right + 5 * cell)`, from the previous step's
 * values. A neighbour outside the grid is 0.
 *
 * Each of the two devices can enable peer access to the other, and neither has done so.
 *
 * @param[in,out] cells      `height` rows of `width` values, in the memory of device 0.
 * @param         width      From 1 to 1,031.
 * @param         height     From 2 to 1,031.
 * @param         step_count From 1 to 24.
 */
LAB_FUNCTION void advance_grid(unsigned *cells, int width, int height, int step_count);

/** The CPU's version of advance_ring(). */
void advance_ring_reference(unsigned *cells, unsigned *scratch, int n, int step_count);
/** The CPU's version of update_with_checksum(), which writes the new values to `new_values`. */
void update_with_checksum_reference(const unsigned *values, unsigned *new_values,
                                    unsigned *checksum, int n);
/** The CPU's version of hash_array(). */
void hash_array_reference(const unsigned *in, unsigned *out, int n, int round_count);
/** The CPU's version of advance_grid(). `scratch` has the size of `cells`. */
void advance_grid_reference(unsigned *cells, unsigned *scratch, int width, int height,
                            int step_count);

#endif
