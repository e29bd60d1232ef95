// Sum each column of a matrix, and each row. In both, threadIdx.x runs along a row.
#include "lab.h"

#define BLOCK_SIZE 256

// A thread for each column.
__global__ void column_sums_kernel(const int *matrix, int *sums, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= columns) return;
    int sum = 0;
    for (int row = 0; row < rows; row++) sum += matrix[row * columns + column];
    sums[column] = sum;
}

void column_sums(const int *matrix, int *sums, int rows, int columns) {
    int blocks = (columns + BLOCK_SIZE - 1) / BLOCK_SIZE;
    column_sums_kernel<<<blocks, BLOCK_SIZE>>>(matrix, sums, rows, columns);
    CUDA_CHECK(cudaGetLastError());
}

// A block for each row.
__global__ void row_sums_kernel(const int *matrix, int *sums, int rows, int columns) {
    __shared__ int partial[BLOCK_SIZE];
    int row = blockIdx.x;
    int t = threadIdx.x;

    int sum = 0;
    for (int column = t; column < columns; column += BLOCK_SIZE)
        sum += matrix[row * columns + column];
    partial[t] = sum;

    for (int half = BLOCK_SIZE / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half) partial[t] += partial[t + half];
    }
    if (t == 0) sums[row] = partial[0];
}

void row_sums(const int *matrix, int *sums, int rows, int columns) {
    row_sums_kernel<<<rows, BLOCK_SIZE>>>(matrix, sums, rows, columns);
    CUDA_CHECK(cudaGetLastError());
}
