// The tree stops at 32 sums, and one thread adds them serially.
#include "lab.h"

enum { BLOCKS = 1024, THREADS = 128, SERIAL_COUNT = 32 };

__global__ void sum_kernel(const float *values, int n, float *total) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x;
    partial[t] = 0;
    for (int i = blockIdx.x * THREADS + t; i < n; i += BLOCKS * THREADS) partial[t] += values[i];
    for (int count = THREADS; count > SERIAL_COUNT; count /= 2) {
        __syncthreads();
        if (t < count / 2) partial[t] += partial[count - 1 - t];
    }
    __syncthreads();
    if (t > 0) return;
    float block_sum = 0;
    for (int k = 0; k < SERIAL_COUNT; k++) block_sum += partial[k];
    atomicAdd(total, block_sum);
}

void sum(const float *values, int n, float *total, float *scratch) {
    cudaMemset(total, 0, sizeof *total);
    sum_kernel<<<BLOCKS, THREADS>>>(values, n, total);
}
