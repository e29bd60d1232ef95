/**
 * @file hgemm.cuh
 * The inputs and the cuBLAS call that the benchmarks of mixed-precision GEMMs share.
 */
#ifndef GPULAB_BENCH_HGEMM_CUH
#define GPULAB_BENCH_HGEMM_CUH

#include <cublas_v2.h>
#include <float.h>

#include "bench.cuh"

static __global__ void hgemm_round_values(float *values, half *halves, size_t count) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        values[i] = halves[i] = values[i];
}

/** Returns `values` as halves. It rounds `values` too, so that both hold the same numbers. */
static inline half *hgemm_convert_to_half(float *values, size_t count) {
    half *halves = (half *)bench_poison(count * sizeof *halves);
    hgemm_round_values<<<BENCH_BLOCKS, BENCH_THREADS>>>(values, halves, count);
    return halves;
}

/** Sets row-major C to A B with cuBLAS, accumulating in FP32. `type` is that of A and B. */
static inline void hgemm_call_cublas(cublasHandle_t cublas, cudaDataType type, const void *a,
                                     const void *b, float *c, int m, int n, int k) {
    const float one = 1, zero = 0;
    BENCH_CHECK(cublasGemmEx(cublas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, type, n, a, type,
                             k, &zero, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

/** Returns the absolute tolerance for a sum of `k` terms from -1 to 1 on tensor cores. */
static inline double hgemm_get_tolerance(int k) {
    return (2 + sqrt(k) / 16) * k * FLT_EPSILON;
}

#endif
