// Load balancing by row length: a thread multiplies a short row, and the whole grid a long one.
#include "lab.h"

#define BLOCK_SIZE 256
#define MAX_SHORT_LENGTH 512

__global__ void multiply_short_rows(csr_matrix a, const float *x, float *y, int *long_row_count,
                                    int *long_rows) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= a.row_count) return;
    int begin = a.row_offsets[row], end = a.row_offsets[row + 1];
    float sum = 0;
    if (end - begin > MAX_SHORT_LENGTH)
        long_rows[atomicAdd(long_row_count, 1)] = row;
    else
        for (int i = begin; i < end; i++) sum += a.values[i] * x[a.columns[i]];
    y[row] = sum;
}

__global__ void multiply_long_rows(csr_matrix a, const float *x, float *y,
                                   const int *long_row_count, const int *long_rows) {
    for (int entry = blockIdx.y; entry < *long_row_count; entry += gridDim.y) {
        int row = long_rows[entry], begin = a.row_offsets[row] + blockIdx.x * blockDim.x;
        float sum = 0;
        for (int i = begin + threadIdx.x; i < a.row_offsets[row + 1]; i += gridDim.x * blockDim.x)
            sum += a.values[i] * x[a.columns[i]];
        for (int bit = 1; bit < WARP_SIZE; bit *= 2) sum += __shfl_xor_sync(ALL_LANES, sum, bit);
        if (threadIdx.x % WARP_SIZE == 0 && sum != 0) atomicAdd(&y[row], sum);
    }
}

void spmv_skewed(csr_matrix a, const float *x, float *y, int *scratch) {
    CUDA_CHECK(cudaMemsetAsync(scratch, 0, sizeof(int)));
    int block_count = (a.row_count + BLOCK_SIZE - 1) / BLOCK_SIZE;
    multiply_short_rows<<<block_count, BLOCK_SIZE>>>(a, x, y, scratch, scratch + 1);
    multiply_long_rows<<<dim3(16, 32), BLOCK_SIZE>>>(a, x, y, scratch, scratch + 1);
    CUDA_CHECK(cudaGetLastError());
}
