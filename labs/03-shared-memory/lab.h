/**
 * @file 03-shared-memory/lab.h
 * Lab 03: the memory that a block's threads share, and constant memory.
 *
 * Arrays are in device memory, from cudaMalloc, unless a contract says otherwise. Each function may
 * return before its kernels have finished.
 *
 * Where a task has several sizes, the simulator tests the maximum of each, but not of all at once.
 */
#ifndef LAB_03_H
#define LAB_03_H

#include "../common.h"

#define CHUNK 256       /**< The length of the chunks that reverse_chunks() reverses. */
#define RADIUS 8        /**< The radius of a window of window_sums(), in elements. */
#define FILTER_RADIUS 2 /**< The radius of the filter of convolve(), in pixels. */
#define FILTER_WIDTH 5  /**< The filter's width and height: 2 * #FILTER_RADIUS + 1. */
#define BIN_COUNT 256   /**< The bins of histogram(): one for each value of a byte. */

/**
 * Task `reverse-static`. Partitions `values` into chunks of #CHUNK, and reverses each in place.
 *
 * The last chunk may be shorter. With chunks of 4, `1 2 3 4 5 6 7` would become `4 3 2 1 7 6 5`.
 *
 * @param[in,out] values `n` numbers.
 * @param         n      From 1 to 1,100,003.
 */
LAB_FUNCTION void reverse_chunks(int *values, int n);

/**
 * Task `reverse-dynamic`. Reverses each row of an image in place.
 *
 * @param[in,out] image  `height` rows of `width` numbers, with no padding.
 * @param         width  From 1 to 10,000, so a row may be longer than a block.
 * @param         height From 1 to 10,000.
 */
LAB_FUNCTION void reverse_rows(float *image, int width, int height);

/**
 * Task `stencil`. Sets `out[i]` to the sum of `in[i - RADIUS]` to `in[i + RADIUS]` inclusive.
 *
 * An element beyond either end of `in` counts as 0. No sum overflows.
 *
 * @param[in]  in  `n` numbers.
 * @param[out] out `n` numbers.
 * @param      n   From 1 to 1,100,003.
 */
LAB_FUNCTION void window_sums(const int *in, int *out, int n);

/**
 * Task `convolution`. Sets each pixel of `out` to a weighted sum of the pixels around it in `in`.
 *
 * The pixel in row `y` and column `x` is the sum, over the filter's rows `r` and columns `c`, of
 * `filter[r][c] * in[y + r - FILTER_RADIUS][x + c - FILTER_RADIUS]`. A pixel outside the image has
 * the value of the nearest pixel inside it.
 *
 * @param[in]  in     `height` rows of `width` numbers, with no padding.
 * @param[out] out    An array of the same size.
 * @param      width  From 1 to 8,192.
 * @param      height From 1 to 8,192.
 * @param[in]  filter #FILTER_WIDTH rows of #FILTER_WIDTH weights, in **host** memory. Each call may
 *                    bring a different filter.
 */
LAB_FUNCTION void convolve(const float *in, float *out, int width, int height, const float *filter);

/**
 * Task `histogram`. Sets `bins[v]` to the number of bytes that have the value `v`.
 *
 * @param[in]  bytes `n` bytes.
 * @param      n     From 1 to 2,097,165, or 268,435,456 when timed.
 * @param[out] bins  #BIN_COUNT counts. It may hold anything at first.
 */
LAB_FUNCTION void histogram(const unsigned char *bytes, int n, unsigned *bins);

/** The CPU reference for reverse_chunks(). */
void reverse_chunks_reference(int *values, int n);
/** The CPU reference for reverse_rows(). */
void reverse_rows_reference(float *image, int width, int height);
/** The CPU reference for window_sums(). */
void window_sums_reference(const int *in, int *out, int n);
/** The CPU reference for convolve(). */
void convolve_reference(const float *in, float *out, int width, int height, const float *filter);
/** The CPU reference for histogram(). */
void histogram_reference(const unsigned char *bytes, int n, unsigned *bins);

#endif
