// SpMV in CSR format, with a group of 4 lanes for each row, and a grid-stride loop over the rows.
#include "lab.h"

#define GROUP_SIZE 4

__global__ void multiply_rows(csr_matrix a, const float *x, float *y) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x, member = thread % GROUP_SIZE;
    unsigned group_mask = ((1u << GROUP_SIZE) - 1) << (thread % WARP_SIZE - member);
    int group_count = gridDim.x * blockDim.x / GROUP_SIZE;
    for (int row = thread / GROUP_SIZE; row < a.row_count; row += group_count) {
        float sum = 0;
        for (int i = a.row_offsets[row] + member; i < a.row_offsets[row + 1]; i += GROUP_SIZE)
            sum = fmaf(a.values[i], x[a.columns[i]], sum);
        for (int bit = 1; bit < GROUP_SIZE; bit *= 2) sum += __shfl_xor_sync(group_mask, sum, bit);
        if (member == 0) y[row] = sum;
    }
}

void spmv_csr(csr_matrix a, const float *x, float *y) {
    multiply_rows<<<32, 128>>>(a, x, y);
    CUDA_CHECK(cudaGetLastError());
}
