// C = A B for row-major matrices, with a column-major library. See lab.h.
#include <cublas_v2.h>

#include "lab.h"

void gemm(cublasHandle_t handle, const float *a, const float *b, float *c, int m, int n, int k) {
    // TODO: multiply the matrices with one call of cublasSgemm.
}
