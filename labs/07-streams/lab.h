/**
 * @file 07-streams/lab.h
 * Lab 07: keeping the GPU's copy engines and its multiprocessors busy at the same time.
 *
 * Every function here is given host arrays, and its results must be in them when it returns. It
 * frees whatever memory it allocates. `n` is from 1 to 1,100,003, except when it is timed.
 */
#ifndef LAB_07_H
#define LAB_07_H

#include "../common.h"

#ifdef __CUDACC__
/** Marks a function that is compiled for the CPU and for the GPU. */
#define HOST_AND_DEVICE __host__ __device__
#else
#define HOST_AND_DEVICE
#endif

/**
 * The work that this lab does to each value. It represents any elementwise
 * computation, and `rounds` sets how long it takes.
 */
HOST_AND_DEVICE static inline unsigned scramble(unsigned value, int rounds) {
    for (int i = 0; i < rounds; i++) {
        value = value * 1664525U + 1013904223U;
        value ^= value >> 15;
    }
    return value;
}

/**
 * Task `pinned`. Sets `out[i]` to `scramble(in[i], rounds)`, on the GPU.
 *
 * Its copies and its kernel belong in `stream`, and the copies must use pinned memory.
 *
 * @param[in]  in     `n` values in pageable host memory, as from malloc.
 * @param[out] out    `n` values in pageable host memory.
 * @param      n      At least 1.
 * @param      rounds At least 1.
 * @param      stream The caller's stream, which the caller creates and destroys.
 */
LAB_FUNCTION void scramble_in_stream(const unsigned *in, unsigned *out, int n, int rounds,
                                     cudaStream_t stream);

/**
 * Task `mend-events`. Sets `out[i]` to `scramble(in[i], few) - scramble(in[i], many)`, on the GPU.
 *
 * @param[in]  in   `n` values in pinned host memory.
 * @param[out] out  `n` values in pinned host memory.
 * @param      n    At least 1.
 * @param      few  At least 1.
 * @param      many More than `few`.
 */
LAB_FUNCTION void scramble_difference(const unsigned *in, unsigned *out, int n, int few, int many);

/**
 * Task `pipeline`. Sets `out[i]` to `scramble(in[i], rounds)`, on the GPU.
 *
 * When it is timed, `n` is 67,108,864, `chunk` is a 32nd of that, and `rounds` is 500.
 *
 * @param[in]  in     `n` values in pinned host memory.
 * @param[out] out    `n` values in pinned host memory.
 * @param      work   `n` values in device memory, to use as you like.
 * @param      n      At least 1.
 * @param      chunk  The suggested number of values per transfer. It is at least 1,
 * need not divide `n`, and may be more than `n`.
 * @param      rounds At least 1.
 */
LAB_FUNCTION void scramble_pipelined(const unsigned *in, unsigned *out, unsigned *work, int n,
                                     int chunk, int rounds);

/**
 * Task `double-buffer`. Sets `out[i]` to `scramble(in[i] + in[i + 1], rounds)`, on the GPU.
 *
 * @param[in]  in     `n + 1` values in pinned host memory.
 * @param[out] out    `n` values in pinned host memory.
 * @param      n      At least 1.
 * @param      rounds At least 1.
 * @param      budget The maximum bytes of device memory that it may hold at once, summed over its
 *                    cudaMalloc calls. It is from 4096 to 2^30, and may be far less than the
 *                    arrays.
 */
LAB_FUNCTION void scramble_pairs(const unsigned *in, unsigned *out, int n, int rounds,
                                 size_t budget);

/** The CPU reference for scramble_in_stream() and scramble_pipelined(). */
void scramble_reference(const unsigned *in, unsigned *out, int n, int rounds);
/** The CPU reference for scramble_difference(). */
void scramble_difference_reference(const unsigned *in, unsigned *out, int n, int few, int many);
/** The CPU reference for scramble_pairs(). */
void scramble_pairs_reference(const unsigned *in, unsigned *out, int n, int rounds);

#endif
