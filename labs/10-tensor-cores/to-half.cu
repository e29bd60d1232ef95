// Rounds to half precision, and records the rounding error. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void to_half_kernel(const float *values, half *rounded, float *lost, int n) {
    // TODO: round this thread's value, if it has one, to the nearest finite half.
    // TODO: store that half, and the rounding error.
}

void to_half(const float *values, half *rounded, float *lost, int n) {
    to_half_kernel<<<(n + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(values, rounded, lost, n);
    CUDA_CHECK(cudaGetLastError());
}
