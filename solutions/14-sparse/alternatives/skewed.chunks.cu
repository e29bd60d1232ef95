// Load balancing without shuffles: each thread adds up 4 consecutive nonzeros, row by row.
#include "lab.h"

#define CHUNK_SIZE 4

__global__ void multiply_chunks(csr_matrix a, const float *x, float *y) {
    int i = (blockIdx.x * blockDim.x + threadIdx.x) * CHUNK_SIZE;
    int end = min(i + CHUNK_SIZE, a.nonzero_count);
    int row = 0;
    for (int step = 1 << (31 - __clz(a.row_count)); step > 0; step /= 2)
        if (row + step < a.row_count && a.row_offsets[row + step] <= i) row += step;

    for (; i < end; row++) {
        float sum = 0;
        for (; i < min(end, a.row_offsets[row + 1]); i++) sum += a.values[i] * x[a.columns[i]];
        atomicAdd(&y[row], sum);
    }
}

void spmv_skewed(csr_matrix a, const float *x, float *y, int *) {
    CUDA_CHECK(cudaMemset(y, 0, a.row_count * sizeof(float)));
    multiply_chunks<<<a.nonzero_count / (128 * CHUNK_SIZE) + 1, 128>>>(a, x, y);
    CUDA_CHECK(cudaGetLastError());
}
