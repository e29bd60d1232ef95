// Conversion from CSR to ELL, and SpMV in ELL format, each with a thread for each row.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void convert_rows(csr_matrix a, ell_matrix ell) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= ell.row_count) return;
    int begin = a.row_offsets[row], length = a.row_offsets[row + 1] - begin;
    for (int slot = 0; slot < ell.width; slot++) {
        int index = slot * ell.row_count + row;
        ell.columns[index] = slot < length ? a.columns[begin + slot] : ELL_PADDING;
        ell.values[index] = slot < length ? a.values[begin + slot] : 0;
    }
}

__global__ void multiply_rows(ell_matrix a, const float *x, float *y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= a.row_count) return;
    float sum = 0;
    for (int slot = 0; slot < a.width; slot++) {
        int index = slot * a.row_count + row; // Consecutive in consecutive lanes.
        int column = a.columns[index];
        if (column == ELL_PADDING) break;
        sum += a.values[index] * x[column];
    }
    y[row] = sum;
}

static int count_blocks(int row_count) {
    return (row_count + BLOCK_SIZE - 1) / BLOCK_SIZE;
}

void convert_to_ell(csr_matrix a, ell_matrix ell) {
    convert_rows<<<count_blocks(ell.row_count), BLOCK_SIZE>>>(a, ell);
    CUDA_CHECK(cudaGetLastError());
}

void spmv_ell(ell_matrix a, const float *x, float *y) {
    multiply_rows<<<count_blocks(a.row_count), BLOCK_SIZE>>>(a, x, y);
    CUDA_CHECK(cudaGetLastError());
}
