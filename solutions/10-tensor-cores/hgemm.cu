// C = A B on the tensor cores. A block computes 128 by 128 of C, and each of its warps a quarter of
// that. With double buffering, one stage of A and B is multiplied while the next is copied.
#include <cuda_pipeline.h>
#include <mma.h>

#include "lab.h"

using namespace nvcuda;

#define BLOCK_TILE 128
#define WARP_TILE 64
#define DEPTH 32 // Of a stage, along k.
#define PAD 8    // Moves each shared row on by 4 banks.
#define THREADS 128
#define PARTS (WARP_TILE / 16)

struct __align__(32) stage {
    half a[BLOCK_TILE][DEPTH + PAD];
    half b[DEPTH][BLOCK_TILE + PAD];
};

typedef wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum_fragment;

// Starts to copy a tile, 8 halves at a time. What lies outside the matrix becomes zero.
template <int ROWS, int COLUMNS>
__device__ void prefetch_tile(half (*tile)[COLUMNS + PAD], const half *matrix, int height,
                              int width, int top, int left) {
    int column = threadIdx.x % (COLUMNS / 8) * 8;
#pragma unroll
    for (int first = 0; first < ROWS; first += THREADS / (COLUMNS / 8)) {
        int row = first + threadIdx.x / (COLUMNS / 8);
        half *to = &tile[row][column];
        if (top + row < height && left + column < width)
            __pipeline_memcpy_async(to, &matrix[(top + row) * width + left + column], 16);
        else
            *(uint4 *)to = make_uint4(0, 0, 0, 0);
    }
}

// Each fragment that is loaded feeds PARTS MMAs.
__device__ void multiply(sum_fragment sums[PARTS][PARTS], const stage *from, int top, int left) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_part;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_parts[PARTS];
#pragma unroll
    for (int step = 0; step < DEPTH; step += 16) {
        for (int j = 0; j < PARTS; j++)
            wmma::load_matrix_sync(b_parts[j], &from->b[step][left + 16 * j], BLOCK_TILE + PAD);
        for (int i = 0; i < PARTS; i++) {
            wmma::load_matrix_sync(a_part, &from->a[top + 16 * i][step], DEPTH + PAD);
            for (int j = 0; j < PARTS; j++)
                wmma::mma_sync(sums[i][j], a_part, b_parts[j], sums[i][j]);
        }
    }
}

__global__ void __launch_bounds__(THREADS)
    hgemm_kernel(const half *a, const half *b, float *c, int m, int n, int k) {
    __shared__ stage stages[2];
    int top = blockIdx.y * BLOCK_TILE, left = blockIdx.x * BLOCK_TILE;
    int warp = threadIdx.x / 32;
    int warp_top = warp / 2 * WARP_TILE, warp_left = warp % 2 * WARP_TILE;

    sum_fragment sums[PARTS][PARTS];
    for (int i = 0; i < PARTS; i++)
        for (int j = 0; j < PARTS; j++) wmma::fill_fragment(sums[i][j], 0);

    // Each iteration prefetches one stage and multiplies the previous one.
    for (int iteration = 0; (iteration - 1) * DEPTH < k; iteration++) {
        if (iteration * DEPTH < k) {
            prefetch_tile<BLOCK_TILE, DEPTH>(stages[iteration % 2].a, a, m, k, top,
                                             iteration * DEPTH);
            prefetch_tile<DEPTH, BLOCK_TILE>(stages[iteration % 2].b, b, k, n, iteration * DEPTH,
                                             left);
        }
        __pipeline_commit();
        if (iteration > 0) multiply(sums, &stages[(iteration - 1) % 2], warp_top, warp_left);
        __pipeline_wait_prior(0);
        __syncthreads(); // The new stage is complete, and the old one may be overwritten.
    }

    for (int i = 0; i < PARTS; i++)
        for (int j = 0; j < PARTS; j++) {
            int row = top + warp_top + 16 * i, column = left + warp_left + 16 * j;
            if (row < m && column < n)
                wmma::store_matrix_sync(&c[row * n + column], sums[i][j], n, wmma::mem_row_major);
        }
}

void hgemm(const half *a, const half *b, float *c, int m, int n, int k) {
    dim3 blocks((n + BLOCK_TILE - 1) / BLOCK_TILE, (m + BLOCK_TILE - 1) / BLOCK_TILE);
    hgemm_kernel<<<blocks, THREADS>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
