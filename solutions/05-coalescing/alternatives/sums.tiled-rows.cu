// A thread for each sum in both kernels. The rows pass through a shared tile, to coalesce the
// loads.
#include "lab.h"

#define BLOCK_SIZE 256
#define TILE_WIDTH 32

__global__ void column_sums_kernel(const int *matrix, int *sums, int rows, int columns) {
    int column = blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (column >= columns) return;
    int sum = 0;
    for (int row = 0; row < rows; row++) sum += matrix[row * columns + column];
    sums[column] = sum;
}

__global__ void row_sums_kernel(const int *matrix, int *sums, int rows, int columns) {
    __shared__ int tile[BLOCK_SIZE][TILE_WIDTH + 1];
    int t = threadIdx.x, top = blockIdx.x * BLOCK_SIZE;
    int tile_height = min(BLOCK_SIZE, rows - top);
    int sum = 0;
    for (int left = 0; left < columns; left += TILE_WIDTH) {
        for (int i = t; i < tile_height * TILE_WIDTH; i += BLOCK_SIZE) {
            int y = i / TILE_WIDTH, x = i % TILE_WIDTH;
            tile[y][x] = left + x < columns ? matrix[(top + y) * columns + left + x] : 0;
        }
        __syncthreads();
        if (t < tile_height)
            for (int x = 0; x < TILE_WIDTH; x++) sum += tile[t][x];
        __syncthreads();
    }
    if (t < tile_height) sums[top + t] = sum;
}

void column_sums(const int *matrix, int *sums, int rows, int columns) {
    int blocks = (columns + BLOCK_SIZE - 1) / BLOCK_SIZE;
    column_sums_kernel<<<blocks, BLOCK_SIZE>>>(matrix, sums, rows, columns);
    CUDA_CHECK(cudaGetLastError());
}

void row_sums(const int *matrix, int *sums, int rows, int columns) {
    int blocks = (rows + BLOCK_SIZE - 1) / BLOCK_SIZE;
    row_sums_kernel<<<blocks, BLOCK_SIZE>>>(matrix, sums, rows, columns);
    CUDA_CHECK(cudaGetLastError());
}
