// Sum the powers of the values in each column. The contract is in lab.h.
//
// This is correct, but its accumulators are in local memory.
// TODO: keep them in registers, with no spills.
#include "lab.h"

#define BLOCK_SIZE 1024

__global__ void __launch_bounds__(BLOCK_SIZE)
    powers_kernel(const float *samples, float *sums, int row_count, int column_count,
                  int power_count) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= column_count) return;

    float accumulators[MAX_POWER_COUNT] = {};
    for (int row = 0; row < row_count; row++) {
        float sample = samples[row * column_count + column], power = 1;
        for (int k = 0; k < power_count; k++) {
            power *= sample;
            accumulators[k] += power;
        }
    }
    for (int k = 0; k < power_count; k++) sums[k * column_count + column] = accumulators[k];
}

void sum_powers(const float *samples, float *sums, int row_count, int column_count,
                int power_count) {
    int block_count = (column_count + BLOCK_SIZE - 1) / BLOCK_SIZE;
    powers_kernel<<<block_count, BLOCK_SIZE>>>(samples, sums, row_count, column_count, power_count);
    CUDA_CHECK(cudaGetLastError());
}
