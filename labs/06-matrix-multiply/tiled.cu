// Multiply two matrices through tiles in shared memory. The contract is in lab.h.
#include "lab.h"

#define TILE 16

__global__ void matmul_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    // TODO: declare a tile of a and a tile of b.
    for (int start = 0; start < k; start += TILE) {
        // TODO: fill both tiles, with one element of each from every thread.
        // TODO: add the tiles' partial dot product to this thread's accumulator.
        // TODO: put barriers where they are needed.
    }
    // TODO: store this thread's element of c, if it has one.
}

void matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 block(TILE, TILE);
    dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    matmul_kernel<<<grid, block>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
