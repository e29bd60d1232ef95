/**
 * @file cuda_api.h
 * The declarations of the CUDA runtime API, with the visibility that exports their definitions.
 */
#ifndef GPULAB_SIM_RUNTIME_CUDA_API_H
#define GPULAB_SIM_RUNTIME_CUDA_API_H

#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

/** Exports a function that the toolkit's public header does not declare. */
#define EXPORTED __attribute__((visibility("default")))

/** What `<<<>>>` calls from CUDA 13 on. The handle is the kernel's host function. */
EXPORTED cudaError_t __cudaLaunchKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream);

#endif
