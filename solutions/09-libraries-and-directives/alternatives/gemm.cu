// The general routine, which names each type, accumulating into a C that starts as zero.
#include <cublas_v2.h>

#include "lab.h"

void gemm(cublasHandle_t handle, const float *a, const float *b, float *c, int m, int n, int k) {
    const float one = 1;
    CUDA_CHECK(cudaMemset(c, 0, sizeof(float) * m * n));
    CUBLAS_CHECK(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, CUDA_R_32F, n, a,
                              CUDA_R_32F, k, &one, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F,
                              CUBLAS_GEMM_DEFAULT));
}
