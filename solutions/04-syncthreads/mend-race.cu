// Rank each value against all the others, which pass through shared memory a tile at a time.
#include <limits.h>

#include "lab.h"

#define BLOCK_SIZE 128

__global__ void rank_kernel(const int *values, int *ranks, int n) {
    __shared__ int tile[BLOCK_SIZE];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK_SIZE + t;
    int value = i < n ? values[i] : 0;

    int rank = 0;
    for (int start = 0; start < n; start += BLOCK_SIZE) {
        // No value is greater than INT_MAX, so the padding adds to no rank.
        tile[t] = start + t < n ? values[start + t] : INT_MAX;
        __syncthreads(); // The tile is full.
        for (int k = 0; k < BLOCK_SIZE; k++) rank += tile[k] < value;
        __syncthreads(); // Every thread has read it, so the next pass may overwrite it.
    }
    if (i < n) ranks[i] = rank;
}

void rank_values(const int *values, int *ranks, int n) {
    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    rank_kernel<<<blocks, BLOCK_SIZE>>>(values, ranks, n);
    CUDA_CHECK(cudaGetLastError());
}
