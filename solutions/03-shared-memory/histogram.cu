// Count how often each value of a byte occurs, in bins that are private to each block.
#include "lab.h"

#define BLOCK_SIZE 256
#define MAX_BLOCKS 1024 // Enough to fill a large GPU. Each one more costs 256 global atomics.

__global__ void histogram_kernel(const unsigned char *bytes, int n, unsigned *bins) {
    __shared__ unsigned counts[BIN_COUNT];

    for (int bin = threadIdx.x; bin < BIN_COUNT; bin += blockDim.x) counts[bin] = 0;
    __syncthreads(); // No counting until every bin is zero.

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&counts[bytes[i]], 1);
    __syncthreads(); // No merging until every byte is counted.

    for (int bin = threadIdx.x; bin < BIN_COUNT; bin += blockDim.x)
        atomicAdd(&bins[bin], counts[bin]);
}

void histogram(const unsigned char *bytes, int n, unsigned *bins) {
    CUDA_CHECK(cudaMemset(bins, 0, BIN_COUNT * sizeof(unsigned)));
    int blocks = min((n + BLOCK_SIZE - 1) / BLOCK_SIZE, MAX_BLOCKS);
    histogram_kernel<<<blocks, BLOCK_SIZE>>>(bytes, n, bins);
    CUDA_CHECK(cudaGetLastError());
}
