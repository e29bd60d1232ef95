// No shared memory: each warp computes PARTS by PARTS tiles, from fragments that it loads itself.
#include <mma.h>

#include "lab.h"

using namespace nvcuda::wmma;

#define PARTS 4

__global__ void hgemm_kernel(const half *a, const half *b, float *c, int m, int n, int k) {
    int top = (blockIdx.y * blockDim.z + threadIdx.z) * PARTS * 16;
    int left = (blockIdx.x * blockDim.y + threadIdx.y) * PARTS * 16;
    if (top >= m || left >= n) return;
    fragment<accumulator, 16, 16, 16, float> sums[PARTS][PARTS];
    for (int i = 0; i < PARTS; i++)
        for (int j = 0; j < PARTS; j++) fill_fragment(sums[i][j], 0);

    for (int step = 0; step < k; step += 16) {
        fragment<matrix_a, 16, 16, 16, half, row_major> a_parts[PARTS];
        fragment<matrix_b, 16, 16, 16, half, row_major> b_parts[PARTS];
        // A tile past the edge repeats the last one, and is never stored.
        for (int i = 0; i < PARTS; i++) {
            load_matrix_sync(a_parts[i], &a[min(top + 16 * i, m - 16) * k + step], k);
            load_matrix_sync(b_parts[i], &b[step * n + min(left + 16 * i, n - 16)], n);
        }
        for (int i = 0; i < PARTS; i++)
            for (int j = 0; j < PARTS; j++)
                mma_sync(sums[i][j], a_parts[i], b_parts[j], sums[i][j]);
    }

    for (int i = 0; i < PARTS; i++)
        for (int j = 0; j < PARTS; j++)
            if (top + 16 * i < m && left + 16 * j < n)
                store_matrix_sync(&c[(top + 16 * i) * n + left + 16 * j], sums[i][j], n,
                                  mem_row_major);
}

void hgemm(const half *a, const half *b, float *c, int m, int n, int k) {
    int side = 2 * PARTS * 16;
    dim3 blocks((n + side - 1) / side, (m + side - 1) / side);
    hgemm_kernel<<<blocks, dim3(32, 2, 2)>>>(a, b, c, m, n, k);
}
