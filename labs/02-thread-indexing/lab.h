/**
 * @file 02-thread-indexing/lab.h
 * Lab 02: giving each thread its element, in one, two and three dimensions.
 *
 * Where a task has several sizes, the simulator tests the maximum of each, but not of all at once.
 */
#ifndef LAB_02_H
#define LAB_02_H

#include "../common.h"

/**
 * Task `global-index`. Sets `steps[i]` to `heights[i + 1] - heights[i]`, with a thread for each
 * step. It may return before its kernel has finished.
 *
 * @param[in]  heights    `n + 1` numbers in device memory.
 * @param[out] steps      `n` numbers in device memory.
 * @param      n          From 1 to 1,000,000.
 * @param      block_size The threads in each block, from 1 to 1024. Launch no unneeded block.
 */
LAB_FUNCTION void differences(const int *heights, int *steps, int n, int block_size);

/** A pixel of a colour image: three bytes. */
typedef struct {
    unsigned char red;   /**< From 0 to 255. */
    unsigned char green; /**< From 0 to 255. */
    unsigned char blue;  /**< From 0 to 255. */
} pixel;

/**
 * Task `pitched-image`. Sets each pixel of `grey` to `0.299 red + 0.587 green + 0.114 blue`.
 * It must leave the padding after each row alone, and may return before its kernel has finished.
 *
 * @param[in]  colour       `height` rows of `width` pixels in device memory.
 * @param      colour_pitch The bytes from one row of `colour` to the next.
 * @param[out] grey         `height` rows of `width` numbers in device memory.
 * @param      grey_pitch   The bytes from one row of `grey` to the next.
 * @param      width        From 1 to 8192.
 * @param      height       From 1 to 8192.
 */
LAB_FUNCTION void to_grey(const pixel *colour, size_t colour_pitch, float *grey, size_t grey_pitch,
                          int width, int height);

/**
 * Task `grid-stride`. Adds `amounts[i]` to `totals[i]`. The tests launch this kernel themselves,
 * with a 1-D grid that may have far fewer threads than there are elements, or more.
 *
 * In a grid of T threads, the thread with global index t handles elements t, t + T, t + 2T and so
 * on. For each one, it sets `workers[i]` to t.
 *
 * @param[in,out] totals  `n` numbers in device memory.
 * @param[in]     amounts `n` numbers in device memory.
 * @param[out]    workers `n` numbers in device memory.
 * @param         n       From 1 to 1,000,000.
 */
LAB_KERNEL void deposit(int *totals, const int *amounts, int *workers, int n);

/**
 * Task `volume`. Multiplies the voxel at (x, y, z) by `fade_x[x] * fade_y[y] * fade_z[z]`.
 * It may return before its kernel has finished.
 *
 * @param[in,out] voxels `depth` slices of `height` rows of `width` numbers in device memory, with
 * no padding. Neighbours along x are neighbours in memory.
 * @param[in]     fade_x `width` numbers in device memory.
 * @param[in]     fade_y `height` numbers in device memory.
 * @param[in]     fade_z `depth` numbers in device memory.
 * @param         width  From 1 to 1024.
 * @param         height From 1 to 1024.
 * @param         depth  From 1 to 1024.
 */
LAB_FUNCTION void fade_volume(float *voxels, const float *fade_x, const float *fade_y,
                              const float *fade_z, int width, int height, int depth);

/**
 * Task `mandelbrot`. Draws the Mandelbrot set. It may return before its kernel has finished.
 *
 * The pixel in column x and row y stands for c = (left + x * step) + (top - y * step) i. Starting
 * from z = 0, repeat z = z * z + c while |z| <= 2, at most `limit` times. The pixel's count is how
 * many times that was done. Pixels whose count depends on rounding are not compared.
 *
 * @param[out] counts `height` rows of `width` counts in device memory, with no padding.
 * @param      width  From 1 to 8192.
 * @param      height From 1 to 8192.
 * @param      left   The real part of c in the first column.
 * @param      top    The imaginary part of c in the first row.
 * @param      step   The distance between neighbouring pixels.
 * @param      limit  At least 1.
 */
LAB_FUNCTION void mandelbrot(int *counts, int width, int height, float left, float top, float step,
                             int limit);

/** The CPU reference for differences(). */
void differences_reference(const int *heights, int *steps, int n);
/** The CPU reference for to_grey(), for `count` pixels with no padding. */
void to_grey_reference(const pixel *colour, float *grey, int count);
/** The CPU reference for deposit(), for a grid of `threads` threads. */
void deposit_reference(int *totals, const int *amounts, int *workers, int n, int threads);
/** The CPU reference for fade_volume(). */
void fade_volume_reference(float *voxels, const float *fade_x, const float *fade_y,
                           const float *fade_z, int width, int height, int depth);
/** The CPU reference for one row of mandelbrot(), whose c has the imaginary part `c_imag`. */
void mandelbrot_reference(int *row, int width, float left, float c_imag, float step, int limit);

#endif
