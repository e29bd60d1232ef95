// GEMM with 4 by 4 accumulators per thread, so that 8 shared loads feed 16 multiply-adds.
#include "lab.h"

#define SIDE 16                   // A block has SIDE by SIDE threads.
#define THREAD_TILE 4             // A thread computes THREAD_TILE by THREAD_TILE elements of c.
#define TILE (SIDE * THREAD_TILE) // So a block computes TILE by TILE.
#define STEP SIDE                 // Each pair of tiles adds STEP terms to every accumulator.

// Returns an element of a matrix, or 0 for a position outside it.
__device__ float element(const float *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

__global__ void matmul_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float a_tile[TILE][STEP];
    __shared__ float b_tile[STEP][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;

    // A thread's rows and columns are SIDE apart, so that neighbouring threads use neighbours.
    float sums[THREAD_TILE][THREAD_TILE] = {};
    for (int start = 0; start < k; start += STEP) {
        for (int j = 0; j < TILE; j += SIDE) {
            a_tile[y + j][x] = element(a, m, k, top + y + j, start + x);
            b_tile[y][x + j] = element(b, k, n, start + y, left + x + j);
        }
        __syncthreads(); // The tiles are full.
        for (int i = 0; i < STEP; i++) {
            float from_a[THREAD_TILE], from_b[THREAD_TILE];
            for (int r = 0; r < THREAD_TILE; r++) from_a[r] = a_tile[y + SIDE * r][i];
            for (int s = 0; s < THREAD_TILE; s++) from_b[s] = b_tile[i][x + SIDE * s];
            for (int r = 0; r < THREAD_TILE; r++)
                for (int s = 0; s < THREAD_TILE; s++) sums[r][s] += from_a[r] * from_b[s];
        }
        __syncthreads(); // The tiles may be overwritten.
    }

#pragma unroll
    for (int r = 0; r < THREAD_TILE; r++) {
#pragma unroll
        for (int s = 0; s < THREAD_TILE; s++) {
            int row = top + y + SIDE * r, column = left + x + SIDE * s;
            if (row < m && column < n) c[row * n + column] = sums[r][s];
        }
    }
}

void matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 block(SIDE, SIDE);
    dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    matmul_kernel<<<grid, block>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
