// No atomics, so the same answer every time: each launch leaves fewer numbers, until one is left.
#include "lab.h"

enum { THREADS = 128, SEGMENT = 4 * THREADS };

__global__ void sum_segments(const float *values, int n, float *sums) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x, start = blockIdx.x * SEGMENT;
    float thread_sum = 0;
    for (int k = t; k < SEGMENT; k += THREADS)
        if (start + k < n) thread_sum += values[start + k];
    partial[t] = thread_sum;
    for (int gap = 1; gap < THREADS; gap *= 2) {
        __syncthreads();
        if (t % (2 * gap) == 0) partial[t] += partial[t + gap];
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}

void sum(const float *values, int n, float *total, float *scratch) {
    int blocks = (n - 1) / SEGMENT + 1;
    sum_segments<<<blocks, THREADS>>>(values, n, blocks == 1 ? total : scratch);
    if (blocks > 1) sum(scratch, blocks, total, scratch + blocks);
}
