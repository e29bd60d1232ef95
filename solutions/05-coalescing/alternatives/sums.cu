// One kernel for both: a thread for each element, in 16 by 16 blocks, adds it atomically.
#include "lab.h"

__global__ void add_each(const int *matrix, int *sums, int rows, int columns, bool by_row) {
    int column = blockIdx.x * 16 + threadIdx.x;
    int row = blockIdx.y * 16 + threadIdx.y;
    if (row < rows && column < columns)
        atomicAdd(&sums[by_row ? row : column], matrix[row * columns + column]);
}

static void launch_sums(const int *matrix, int *sums, int rows, int columns, bool by_row) {
    CUDA_CHECK(cudaMemset(sums, 0, (by_row ? rows : columns) * sizeof *sums));
    dim3 grid((columns + 15) / 16, (rows + 15) / 16);
    add_each<<<grid, dim3(16, 16)>>>(matrix, sums, rows, columns, by_row);
}

void column_sums(const int *matrix, int *sums, int rows, int columns) {
    launch_sums(matrix, sums, rows, columns, false);
}

void row_sums(const int *matrix, int *sums, int rows, int columns) {
    launch_sums(matrix, sums, rows, columns, true);
}
