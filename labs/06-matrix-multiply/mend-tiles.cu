// The dot product of each row of a with each row of b. The contract is in lab.h.
//
// TODO: the indices are right, but the kernel has three bugs in its tiling. Fix them.
#include "lab.h"

#define TILE 16

__global__ void dot_products_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float a_tile[TILE][TILE];
    __shared__ float b_tile[TILE][TILE + 1]; // Padded, since a warp reads down its columns.
    int x = threadIdx.x, y = threadIdx.y;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    if (top + y >= m || left + x >= n) return;

    float sum = 0;
    for (int start = 0; start < k; start += TILE) {
        a_tile[y][x] = top + y < m ? a[(top + y) * k + start + x] : 0;
        b_tile[y][x] = left + y < n ? b[(left + y) * k + start + x] : 0;
        __syncthreads();
        for (int i = 0; i < TILE; i++) sum += a_tile[y][i] * b_tile[x][i];
    }
    c[(top + y) * n + left + x] = sum;
}

void dot_products(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 block(TILE, TILE);
    dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    dot_products_kernel<<<grid, block>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
