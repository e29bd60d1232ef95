// ELL with a thread for each slot in the conversion, and an SpMV that multiplies the padding too.
#include "lab.h"

__global__ void convert_slots(csr_matrix a, ell_matrix ell) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index >= ell.row_count * ell.width) return;
    int row = index % ell.row_count, i = a.row_offsets[row] + index / ell.row_count;
    if (i >= a.row_offsets[row + 1]) return;
    ell.columns[index] = a.columns[i];
    ell.values[index] = a.values[i];
}

__global__ void multiply_rows(ell_matrix a, const float *x, float *y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= a.row_count) return;
    y[row] = 0;
    for (int index = row; index < a.row_count * a.width; index += a.row_count)
        y[row] += a.values[index] * x[max(a.columns[index], 0)];
}

void convert_to_ell(csr_matrix a, ell_matrix ell) {
    int slot_count = ell.row_count * ell.width;
    CUDA_CHECK(cudaMemset(ell.columns, 0xff, slot_count * sizeof(int))); // ELL_PADDING is -1.
    CUDA_CHECK(cudaMemset(ell.values, 0, slot_count * sizeof(float)));
    convert_slots<<<(slot_count + 127) / 128, 128>>>(a, ell);
    CUDA_CHECK(cudaGetLastError());
}

void spmv_ell(ell_matrix a, const float *x, float *y) {
    multiply_rows<<<(a.row_count + 1023) / 1024, 1024>>>(a, x, y);
    CUDA_CHECK(cudaGetLastError());
}
