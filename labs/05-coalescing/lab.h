/**
 * @file 05-coalescing/lab.h
 * Lab 05: making the threads of a warp use neighbouring addresses.
 *
 * Every array is in device memory, from cudaMalloc, and no two overlap. A matrix is stored row by
 * row, without padding. Each function may return before its kernels have finished.
 *
 * Where a task has several sizes, the simulator tests the maximum of each, but not of all at once.
 */
#ifndef LAB_05_H
#define LAB_05_H

#include "../common.h"

/**
 * Task `mend-stride`. Sets `out[i]` to `from[i] + weight * (to[i] - from[i])`.
 *
 * @param[in]  from   `n` numbers.
 * @param[in]  to     `n` numbers.
 * @param[out] out    `n` numbers.
 * @param      n      From 1 to 1,100,003.
 * @param      weight From 0 to 1.
 */
LAB_FUNCTION void blend(const float *from, const float *to, float *out, int n, float weight);

/** One particle, as a C programmer would first write it. */
typedef struct {
    float x, y, z;    /**< Its position. */
    float vx, vy, vz; /**< Its velocity. */
} particle;

/** Many particles, with an array for each field. Particle `i` is at `x[i]`, `y[i]`, `z[i]`. */
typedef struct {
    float *x, *y, *z;    /**< Their positions. */
    float *vx, *vy, *vz; /**< Their velocities. */
} particle_arrays;

/**
 * Task `particles`, first part. Copies each field of each particle to that field's array.
 *
 * @param[in]  particles `n` particles.
 * @param[out] arrays    Six arrays of `n` numbers.
 * @param      n         From 1 to 1,100,003.
 */
LAB_FUNCTION void split_particles(const particle *particles, particle_arrays arrays, int n);

/**
 * Task `particles`, second part. Adds `dt` times each particle's velocity to its position.
 *
 * @param[in,out] arrays Six arrays of `n` numbers. The velocities stay as they are.
 * @param         n      From 1 to 1,100,003.
 * @param         dt     The time step.
 */
LAB_FUNCTION void move_particles(particle_arrays arrays, int n, float dt);

/**
 * Task `sums`, first part. Sets `sums[c]` to the sum of column `c`, which fits an `int`.
 *
 * @param[in]  matrix  `rows` rows of `columns` numbers.
 * @param[out] sums    `columns` numbers. It does not start as zeros.
 * @param      rows    From 1 to 16,384.
 * @param      columns From 1 to 16,384.
 */
LAB_FUNCTION void column_sums(const int *matrix, int *sums, int rows, int columns);

/**
 * Task `sums`, second part. Sets `sums[r]` to the sum of row `r`, which fits an `int`.
 *
 * @param[in]  matrix  `rows` rows of `columns` numbers.
 * @param[out] sums    `rows` numbers. It does not start as zeros.
 * @param      rows    From 1 to 16,384.
 * @param      columns From 1 to 16,384.
 */
LAB_FUNCTION void row_sums(const int *matrix, int *sums, int rows, int columns);

/**
 * Tasks `tiled-transpose` and `transpose`. Sets `out[c * rows + r]` to `in[r * columns + c]`.
 *
 * @param[in]  in      `rows` rows of `columns` numbers.
 * @param[out] out     `columns` rows of `rows` numbers.
 * @param      rows    From 1 to 16,384. It is 8192 when the task is timed.
 * @param      columns From 1 to 16,384. It is 8192 when the task is timed.
 */
LAB_FUNCTION void transpose(const float *in, float *out, int rows, int columns);

/** The CPU reference for blend(). */
void blend_reference(const float *from, const float *to, float *out, int n, float weight);
/** The CPU reference for split_particles(). */
void split_particles_reference(const particle *particles, particle_arrays arrays, int n);
/** The CPU reference for move_particles(). */
void move_particles_reference(particle_arrays arrays, int n, float dt);
/** The CPU reference for column_sums(). */
void column_sums_reference(const int *matrix, int *sums, int rows, int columns);
/** The CPU reference for row_sums(). */
void row_sums_reference(const int *matrix, int *sums, int rows, int columns);
/** The CPU reference for transpose(). */
void transpose_reference(const float *in, float *out, int rows, int columns);

#endif
