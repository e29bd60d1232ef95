// C = A B for row-major matrices, with a column-major library.
#include <cublas_v2.h>

#include "lab.h"

void gemm(cublasHandle_t handle, const float *a, const float *b, float *c, int m, int n, int k) {
    const float one = 1, zero = 0;
    // cuBLAS sees each matrix transposed, and the transpose of A B is B' A'.
    CUBLAS_CHECK(
        cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n));
}
