// SpMV in CSR format, with a warp for each row.
#include "lab.h"

#define BLOCK_SIZE 256
#define ROWS_PER_BLOCK (BLOCK_SIZE / WARP_SIZE)

__global__ void multiply_rows(csr_matrix a, const float *x, float *y) {
    int row = blockIdx.x * ROWS_PER_BLOCK + threadIdx.x / WARP_SIZE;
    int lane = threadIdx.x % WARP_SIZE;
    if (row >= a.row_count) return; // A whole warp returns.

    float sum = 0;
    int end = a.row_offsets[row + 1];
    for (int i = a.row_offsets[row] + lane; i < end; i += WARP_SIZE)
        sum += a.values[i] * x[a.columns[i]];
    for (int offset = WARP_SIZE / 2; offset > 0; offset /= 2)
        sum += __shfl_down_sync(ALL_LANES, sum, offset);
    if (lane == 0) y[row] = sum;
}

void spmv_csr(csr_matrix a, const float *x, float *y) {
    int block_count = (a.row_count + ROWS_PER_BLOCK - 1) / ROWS_PER_BLOCK;
    multiply_rows<<<block_count, BLOCK_SIZE>>>(a, x, y);
    CUDA_CHECK(cudaGetLastError());
}
