// Count how often each value of a byte occurs. The contract is in lab.h.
//
// This is right, but all threads contend for the same 256 counters.
// TODO: privatize the bins for each block, and give it many bytes. Put __syncthreads() wherever one
// phase must be over, in the whole block, before the next begins.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void histogram_kernel(const unsigned char *bytes, int n, unsigned *bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&bins[bytes[i]], 1);
}

void histogram(const unsigned char *bytes, int n, unsigned *bins) {
    CUDA_CHECK(cudaMemset(bins, 0, BIN_COUNT * sizeof(unsigned)));
    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    histogram_kernel<<<blocks, BLOCK_SIZE>>>(bytes, n, bins);
    CUDA_CHECK(cudaGetLastError());
}
