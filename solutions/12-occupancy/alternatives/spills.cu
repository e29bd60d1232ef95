// Fewer live values: each row of blocks computes 16 of the powers, and reads the samples again.
#include "lab.h"

#define BLOCK_SIZE 1024
#define GROUP_SIZE 16

__global__ void __launch_bounds__(BLOCK_SIZE)
    powers_kernel(const float *samples, float *sums, int row_count, int column_count,
                  int power_count) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, first = blockIdx.y * GROUP_SIZE;
    if (column >= column_count) return;

    float accumulators[GROUP_SIZE] = {};
    for (int row = 0; row < row_count; row++) {
        float sample = samples[row * column_count + column], group_factor = sample, power = 1;
        for (int exponent = 1; exponent < GROUP_SIZE; exponent *= 2) group_factor *= group_factor;
        for (int group = 0; group < blockIdx.y; group++) power *= group_factor;
#pragma unroll
        for (int k = 0; k < GROUP_SIZE; k++) accumulators[k] += power *= sample;
    }
#pragma unroll
    for (int k = 0; k < GROUP_SIZE; k++)
        if (first + k < power_count) sums[(first + k) * column_count + column] = accumulators[k];
}

void sum_powers(const float *samples, float *sums, int row_count, int column_count,
                int power_count) {
    dim3 grid((column_count + BLOCK_SIZE - 1) / BLOCK_SIZE,
              (power_count + GROUP_SIZE - 1) / GROUP_SIZE);
    powers_kernel<<<grid, BLOCK_SIZE>>>(samples, sums, row_count, column_count, power_count);
    CUDA_CHECK(cudaGetLastError());
}
