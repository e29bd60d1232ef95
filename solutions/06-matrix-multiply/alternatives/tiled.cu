// Small tiles with double buffering, which needs one barrier per step. The last step is
// cut short and not filled with zeros, and rows and columns outside c repeat the last ones.
#include "lab.h"

__global__ void matmul_buffered(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float tiles[2][2][8][8];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.x * 8 + y, column = blockIdx.y * 8 + x;
    float sum = 0;
    for (int start = 0, stage = 0; start < k; start += 8, stage ^= 1) {
        int terms = min(8, k - start);
        if (x < terms) tiles[stage][0][y][x] = a[min(row, m - 1) * k + start + x];
        if (y < terms) tiles[stage][1][y][x] = b[(start + y) * n + min(column, n - 1)];
        __syncthreads();
        float part = 0;
        for (int i = 0; i < terms; i++) part += tiles[stage][0][y][i] * tiles[stage][1][i][x];
        sum += part;
    }
    if (row < m && column < n) c[row * n + column] = sum;
}

void matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    matmul_buffered<<<dim3((m + 7) / 8, (n + 7) / 8), dim3(8, 8)>>>(a, b, c, m, n, k);
}
