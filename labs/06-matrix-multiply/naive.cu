// Multiply two matrices, with a thread for each element of c. The contract is in lab.h.
#include "lab.h"

__global__ void matmul_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    // TODO: compute this thread's element of c, if it has one.
}

void matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    // TODO: cover c with two-dimensional blocks.
}
