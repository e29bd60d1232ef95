// Sum each of many short segments. The contract is in lab.h.
//
// This is right, but it uses a block, a shared array and nine barriers for a few hundred values.
// TODO: give each segment a warp, whose lanes combine their sums with shuffles.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void sums_kernel(const float *values, float *sums, int length, int count) {
    __shared__ float partial[BLOCK_SIZE];
    int t = threadIdx.x;
    int segment = blockIdx.x;

    float thread_sum = 0;
    for (int k = t; k < length; k += BLOCK_SIZE) thread_sum += values[segment * length + k];
    partial[t] = thread_sum;
    __syncthreads();

    for (int half = BLOCK_SIZE / 2; half > 0; half /= 2) {
        if (t < half) partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0) sums[segment] = partial[0];
}

void segment_sums(const float *values, float *sums, int length, int count) {
    sums_kernel<<<count, BLOCK_SIZE>>>(values, sums, length, count);
    CUDA_CHECK(cudaGetLastError());
}
