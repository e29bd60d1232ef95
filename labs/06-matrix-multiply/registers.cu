// Multiply two matrices, with several elements of c for each thread. The contract is in lab.h.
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
    // TODO: declare a tile of a, TILE by STEP, a tile of b, STEP by TILE, and the accumulators.
    for (int start = 0; start < k; start += STEP) {
        // TODO: fill both tiles.
        // TODO: add STEP terms to each accumulator, with as few shared loads as you can.
    }
    // TODO: store those of this thread's elements that lie inside c.
}

void matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 block(SIDE, SIDE);
    dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    matmul_kernel<<<grid, block>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
