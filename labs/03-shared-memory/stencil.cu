// Sum a window around each element, from a tile in shared memory. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void window_kernel(const int *in, int *out, int n) {
    // TODO: declare a tile for the block's inputs and a halo on each side.
    // TODO: load every element of it.

    __syncthreads(); // A barrier: every thread waits until the whole block has arrived.

    // TODO: sum this thread's window from the tile, and store the sum.
}

void window_sums(const int *in, int *out, int n) {
    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    window_kernel<<<blocks, BLOCK_SIZE>>>(in, out, n);
    CUDA_CHECK(cudaGetLastError());
}
