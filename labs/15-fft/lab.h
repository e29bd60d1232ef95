/**
 * @file 15-fft/lab.h
 * Lab 15: the FFT, convolution with cuFFT, and textures.
 *
 * Every pointer leads to device memory, from cudaMalloc, and no two arrays overlap. An output may
 * hold anything at first. Each function may return before its kernels have finished, and must
 * release whatever it allocates.
 */
#ifndef LAB_15_H
#define LAB_15_H

#include "../common.h"

#ifndef __CUDACC__
/** @cond The tests are compiled without CUDA's headers, which define these vector types. */
typedef struct {
    float x, y;
} float2;
typedef struct {
    float x, y, z, w;
} float4;
typedef struct {
    unsigned char x, y, z, w;
} uchar4;
/** @endcond */
#endif

/** Stops the program, and says where and why, if a cuFFT call fails. It needs cufft.h. */
#define CUFFT_CHECK(call)                                                                          \
    do {                                                                                           \
        cufftResult check_result = (call);                                                         \
        if (check_result != CUFFT_SUCCESS) {                                                       \
            fprintf(stderr, "line %d: %s: cuFFT error %d\n", __LINE__, #call, check_result);       \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

#define MAX_FFT_LENGTH 2048 /**< The most points in a transform of fft_batch(). */

/**
 * Task `fft`. Computes the forward discrete Fourier transform of each of `batch_count` consecutive
 * signals, without scaling: X[k] is the sum over j of x[j] * exp(-2 pi i j k / length).
 *
 * A float2 is a complex number, with its real part in `x` and its imaginary part in `y`.
 *
 * @param[in]  in          `batch_count * length` numbers, whose parts are from -1 to 1.
 * @param[out] out         Room for as many. Each transform is in the order of k.
 * @param      length      A power of two from 1 to MAX_FFT_LENGTH.
 * @param      batch_count From 1 to 100.
 */
LAB_FUNCTION void fft_batch(const float2 *in, float2 *out, int length, int batch_count);

/**
 * Task `convolve`. Computes the full linear convolution: out[k] is the sum of
 * signal[j] * filter[k - j] over every j for which both exist. `1 2 3` and `1 1` give `1 3 5 3`.
 *
 * @param[in]  signal        `signal_length` numbers from -1 to 1.
 * @param      signal_length From 1 to 10,000.
 * @param[in]  filter        `filter_length` numbers from -1 to 1.
 * @param      filter_length From 1 to 10,000. It can exceed `signal_length`.
 * @param[out] out           Room for `signal_length + filter_length - 1` numbers.
 */
LAB_FUNCTION void convolve(const float *signal, int signal_length, const float *filter,
                           int filter_length, float *out);

/**
 * Task `resample`. Resizes an RGBA image by bilinear interpolation, and converts its channels from
 * 0..255 to 0..1. Both images are row-major, with no padding between rows.
 *
 * Pixel (x, y) has its centre at (x + 0.5, y + 0.5), and both images cover the same rectangle. So
 * output pixel (x, y) is the input's value at ((x + 0.5) * in_width / out_width,
 * (y + 0.5) * in_height / out_height). Pixels outside the input equal the nearest one inside it.
 * Each channel may be off by 3/256, which allows for the texture unit's 8-bit weights.
 *
 * Each width and height is from 1 to 1,100, and each image has at most 65,536 pixels.
 *
 * @param[in]  in         `in_width * in_height` pixels.
 * @param      in_width   The pixels in a row of `in`.
 * @param      in_height  The rows of `in`.
 * @param[out] out        Room for `out_width * out_height` pixels.
 * @param      out_width  The pixels in a row of `out`.
 * @param      out_height The rows of `out`.
 */
LAB_FUNCTION void resample_image(const uchar4 *in, int in_width, int in_height, float4 *out,
                                 int out_width, int out_height);

/** The CPU's version of fft_batch(). */
void fft_batch_reference(const float2 *in, float2 *out, int length, int batch_count);
/** The CPU's version of convolve(). */
void convolve_reference(const float *signal, int signal_length, const float *filter,
                        int filter_length, float *out);
/** The CPU's version of resample_image(). */
void resample_image_reference(const uchar4 *in, int in_width, int in_height, float4 *out,
                              int out_width, int out_height);

#endif
