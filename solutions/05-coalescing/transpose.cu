// Transpose a matrix through a padded tile, with four elements for each thread.
#include "lab.h"

#define TILE 32
#define BLOCK_ROWS 8

__global__ void transpose_kernel(const float *in, float *out, int rows, int columns) {
    // The padding starts each row one bank further on, so a column lies in 32 banks.
    __shared__ float tile[TILE][TILE + 1];
    int x = threadIdx.x;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE; // The tile's corner in `in`.

    // The bounds are constants, so the loop is unrolled and its loads are in flight together.
    for (int i = 0; i < TILE; i += BLOCK_ROWS) {
        int y = threadIdx.y + i;
        if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
    }
    __syncthreads();
    for (int i = 0; i < TILE; i += BLOCK_ROWS) {
        int y = threadIdx.y + i;
        if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
    }
}

void transpose(const float *in, float *out, int rows, int columns) {
    dim3 block(TILE, BLOCK_ROWS);
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose_kernel<<<grid, block>>>(in, out, rows, columns);
    CUDA_CHECK(cudaGetLastError());
}
