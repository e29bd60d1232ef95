// Sum the powers of the values in each column, with the accumulators in registers.
#include "lab.h"

#define BLOCK_SIZE 128 // A block of 1024 would limit each thread to 64 registers.

__global__ void __launch_bounds__(BLOCK_SIZE)
    powers_kernel(const float *samples, float *sums, int row_count, int column_count,
                  int power_count) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= column_count) return;

    float accumulators[MAX_POWER_COUNT] = {};
    for (int row = 0; row < row_count; row++) {
        float sample = samples[row * column_count + column], power = 1;
#pragma unroll // Every index must be a constant, so all the powers are computed.
        for (int k = 0; k < MAX_POWER_COUNT; k++) {
            power *= sample;
            accumulators[k] += power;
        }
    }
#pragma unroll
    for (int k = 0; k < MAX_POWER_COUNT; k++)
        if (k < power_count) sums[k * column_count + column] = accumulators[k];
}

void sum_powers(const float *samples, float *sums, int row_count, int column_count,
                int power_count) {
    int block_count = (column_count + BLOCK_SIZE - 1) / BLOCK_SIZE;
    powers_kernel<<<block_count, BLOCK_SIZE>>>(samples, sums, row_count, column_count, power_count);
    CUDA_CHECK(cudaGetLastError());
}
