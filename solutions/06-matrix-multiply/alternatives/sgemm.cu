// One pair of tiles, contiguous thread tiles of 8 by 8, and 16-byte loads wherever a row allows
// them.
#include "lab.h"

enum { TILE = 128, STEP = 8 };

__device__ float4 load_four(const float *matrix, int rows, int columns, int row, int column) {
    if (row >= rows || column >= columns) return make_float4(0, 0, 0, 0);
    const float *at = matrix + row * columns + column;
    if (columns % 4 == 0) return *(const float4 *)at;
    int left = columns - column;
    return make_float4(at[0], left > 1 ? at[1] : 0, left > 2 ? at[2] : 0, left > 3 ? at[3] : 0);
}

__global__ void __launch_bounds__(256, 2)
    matmul_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ __align__(16) float as[STEP][TILE], bs[STEP][TILE];
    int t = threadIdx.x, y = t / 16 * 8, x = t % 16 * 8;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    float sums[8][8] = {};
    for (int start = 0; start < k; start += STEP) {
        float4 four = load_four(a, m, k, top + t / 2, start + t % 2 * 4);
        float parts[] = {four.x, four.y, four.z, four.w};
        for (int j = 0; j < 4; j++) as[t % 2 * 4 + j][t / 2] = parts[j];
        *(float4 *)&bs[t / 32][t % 32 * 4] = load_four(b, k, n, start + t / 32, left + t % 32 * 4);
        __syncthreads();
        for (int i = 0; i < STEP; i++)
#pragma unroll
            for (int e = 0; e < 64; e++) sums[e / 8][e % 8] += as[i][y + e / 8] * bs[i][x + e % 8];
        __syncthreads();
    }
#pragma unroll
    for (int e = 0; e < 64; e++) {
        int row = top + y + e / 8, column = left + x + e % 8;
        if (row < m && column < n) c[row * n + column] = sums[e / 8][e % 8];
    }
}

void matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    matmul_kernel<<<grid, 256>>>(a, b, c, m, n, k);
}
