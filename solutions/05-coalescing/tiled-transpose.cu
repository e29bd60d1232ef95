// Transpose a matrix. Corner turning in shared memory makes every global access coalesced.
#include "lab.h"

#define TILE 32

__global__ void transpose_kernel(const float *in, float *out, int rows, int columns) {
    __shared__ float tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE; // The tile's corner in `in`.

    if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
    __syncthreads(); // Each thread stores an element that another one loaded.
    if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

void transpose(const float *in, float *out, int rows, int columns) {
    dim3 block(TILE, TILE);
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    transpose_kernel<<<grid, block>>>(in, out, rows, columns);
    CUDA_CHECK(cudaGetLastError());
}
