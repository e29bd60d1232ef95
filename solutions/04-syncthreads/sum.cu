// A sum reduction: a partial sum per thread, a reduction tree per block, and an atomic per block.
#include "lab.h"

#define BLOCK_SIZE 256  // A power of two, so that the tree halves evenly.
#define MAX_BLOCKS 1024 // Enough to fill a large GPU. Each one more costs a tree and an atomic.

__global__ void sum_kernel(const float *values, int n, float *total) {
    __shared__ float partial[BLOCK_SIZE];
    int t = threadIdx.x;

    // Nearly all the additions happen here, with every thread busy and no barrier.
    float thread_sum = 0;
    for (int i = blockIdx.x * BLOCK_SIZE + t; i < n; i += gridDim.x * BLOCK_SIZE)
        thread_sum += values[i];
    partial[t] = thread_sum;
    __syncthreads();

    for (int half = BLOCK_SIZE / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads(); // The next step reads what this one wrote.
    }
    if (t == 0) atomicAdd(total, partial[0]);
}

void sum(const float *values, int n, float *total, float *scratch) {
    CUDA_CHECK(cudaMemset(total, 0, sizeof(float)));
    int blocks = min((n + BLOCK_SIZE - 1) / BLOCK_SIZE, MAX_BLOCKS);
    sum_kernel<<<blocks, BLOCK_SIZE>>>(values, n, total);
    CUDA_CHECK(cudaGetLastError());
}
