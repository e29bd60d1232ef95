// Flat blocks, rectangular tiles, and a contiguous thread tile of 8 by 2 for each thread. The
// compiler, and not the source, keeps what was read from shared memory in registers.
#include "lab.h"

enum { TILE_M = 64, TILE_N = 32, TILE_K = 8, THREADS = 128 };

__global__ void matmul_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float as[TILE_M * TILE_K], bs[TILE_K * TILE_N];
    int top = blockIdx.y * TILE_M, left = blockIdx.x * TILE_N;
    int y = threadIdx.x / 16 * 8, x = threadIdx.x % 16 * 2;
    float sums[16] = {0};
    for (int start = 0; start < k; start += TILE_K) {
        for (int e = threadIdx.x; e < TILE_M * TILE_K; e += THREADS) {
            int row = top + e / TILE_K, i = start + e % TILE_K;
            as[e] = row < m && i < k ? a[row * k + i] : 0;
        }
        for (int e = threadIdx.x; e < TILE_K * TILE_N; e += THREADS) {
            int i = start + e / TILE_N, column = left + e % TILE_N;
            bs[e] = i < k && column < n ? b[i * n + column] : 0;
        }
        __syncthreads();
        for (int i = 0; i < TILE_K; i++)
            for (int e = 0; e < 16; e++)
                sums[e] += as[(y + e / 2) * TILE_K + i] * bs[i * TILE_N + x + e % 2];
        __syncthreads();
    }
    for (int e = 0; e < 16; e++) {
        int row = top + y + e / 2, column = left + x + e % 2;
        if (row < m && column < n) c[row * n + column] = sums[e];
    }
}

void matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 grid((n + TILE_N - 1) / TILE_N, (m + TILE_M - 1) / TILE_M);
    matmul_kernel<<<grid, THREADS>>>(a, b, c, m, n, k);
}
