// No tensor copy: the threads swizzle the operands, and transpose B to be K-major. Each of two
// warpgroups computes half of the columns.
#include "hopper.cuh"
#include "lab.h"

constexpr int THREADS = 2 * WARPGROUP_SIZE;

__global__ void multiply_swizzled(const half *a, const half *b, float *c) {
    __shared__ __align__(1024) half a_tile[BATCH_M * BATCH_K];
    __shared__ __align__(1024) half b_tile[BATCH_N * BATCH_K];
    a += blockIdx.x * BATCH_M * BATCH_K;
    b += blockIdx.x * BATCH_K * BATCH_N;
    c += blockIdx.x * BATCH_M * BATCH_N;
    for (int i = threadIdx.x; i < BATCH_M * BATCH_K; i += THREADS)
        a_tile[get_swizzled_offset(i / BATCH_K, i % BATCH_K * 2) / 2] = a[i];
    for (int i = threadIdx.x; i < BATCH_K * BATCH_N; i += THREADS)
        b_tile[get_swizzled_offset(i % BATCH_N, i / BATCH_N * 2) / 2] = b[i];
    fence_async_proxy();
    __syncthreads();

    int left = 64 * warpgroup_get_index();
    float d[32];
    wgmma_fence(d);
#pragma unroll
    for (int i = 0; i < BATCH_K; i += 16)
        wgmma_multiply<WGMMA_K_MAJOR>(d, wgmma_make_descriptor(&a_tile[i]),
                                      wgmma_make_descriptor(&b_tile[left * BATCH_K + i]), i > 0);
    wgmma_commit();
    wgmma_wait(d);
#pragma unroll
    for (int i = 0; i < 32; i += 2)
        *(float2 *)&c[wgmma_get_row(i) * BATCH_N + left + wgmma_get_column(i)] = {d[i], d[i + 1]};
}

void multiply_batch(const half *a, const half *b, float *c, int count) {
    multiply_swizzled<<<count, THREADS>>>(a, b, c);
}
