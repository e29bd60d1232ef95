/**
 * @file common.h
 * What every lab.h needs. A lab.h is read by nvcc for your code, and by a C compiler for its tests.
 */
#ifndef LABS_COMMON_H
#define LABS_COMMON_H

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __CUDACC__

/** Marks a function that you write and the tests call. */
#define LAB_FUNCTION extern "C"

/** Marks a kernel that you write and the tests launch. */
#define LAB_KERNEL extern "C" __global__ __attribute__((visibility("default")))

/** Prints the line, the call and the error string, and exits, if a CUDA call fails. */
#define CUDA_CHECK(call)                                                                           \
    do {                                                                                           \
        cudaError_t check_error = (call);                                                          \
        if (check_error != cudaSuccess) {                                                          \
            fprintf(stderr, "line %d: %s: %s\n", __LINE__, #call,                                  \
                    cudaGetErrorString(check_error));                                              \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

#else

#define LAB_FUNCTION
#define LAB_KERNEL

/** @cond The tests are compiled without CUDA's headers, and need only these names. */
typedef int cudaError_t;
typedef struct CUstream_st *cudaStream_t;
/** @endcond */

#endif

#endif
