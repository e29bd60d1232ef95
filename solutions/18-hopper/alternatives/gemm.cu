// The producer is a whole warpgroup, which comes first. One consumer computes 128 by 64 outputs in
// two sets of accumulators, and keeps one group of multiplications in flight.
#include "hopper.cuh"
#include "lab.h"

constexpr int STAGES = 3;

struct shared_storage {
    alignas(1024) half a[STAGES][128][64];
    alignas(1024) half b[STAGES][64][64];
    uint64_t full[STAGES], empty[STAGES];
};

__global__ void __launch_bounds__(2 * WARPGROUP_SIZE)
    multiply_overlapped(const __grid_constant__ CUtensorMap a_map,
                        const __grid_constant__ CUtensorMap b_map, float *c, int m, int n,
                        int step_count) {
    extern __shared__ __align__(1024) char bytes[];
    shared_storage &storage = *(shared_storage *)bytes;
    int top = blockIdx.x * 128, left = blockIdx.y * 64;
    if (threadIdx.x < STAGES) {
        mbarrier_init(&storage.full[threadIdx.x], 1);
        mbarrier_init(&storage.empty[threadIdx.x], WARPGROUP_SIZE);
        mbarrier_fence_init();
    }
    __syncthreads();

    if (warpgroup_get_index() == 0) {
        for (int step = 0; threadIdx.x == 0 && step < step_count; step++) {
            int stage = step % STAGES;
            if (step >= STAGES) mbarrier_wait(&storage.empty[stage], (step / STAGES - 1) % 2);
            mbarrier_arrive_expect_bytes(&storage.full[stage], (128 + 64) * 64 * sizeof(half));
            tma_load_2d(storage.a[stage], &a_map, top, 64 * step, &storage.full[stage]);
            tma_load_2d(storage.b[stage], &b_map, 64 * step, left, &storage.full[stage]);
        }
        return;
    }

    float d[2][32] = {};
    wgmma_order_registers(d[1]);
    wgmma_fence(d[0]);
    for (int step = 0; step < step_count; step++) {
        int stage = step % STAGES;
        mbarrier_wait(&storage.full[stage], step / STAGES % 2);
        wgmma_fence(d[0]);
#pragma unroll
        for (int i = 0; i < 8; i++)
            wgmma_multiply<WGMMA_N_MAJOR>(
                d[i % 2], wgmma_make_descriptor(&storage.a[stage][i % 2 * 64][i / 2 * 16]),
                wgmma_make_descriptor(storage.b[stage][i / 2 * 16]));
        wgmma_commit();
        wgmma_wait<1>(d[0]);
        if (step > 0) mbarrier_arrive(&storage.empty[(step - 1) % STAGES]);
    }
    wgmma_wait(d[0]);
    wgmma_order_registers(d[1]);
#pragma unroll
    for (int i = 0; i < 64; i++) {
        int row = top + i / 32 * 64 + wgmma_get_row(i % 32),
            column = left + wgmma_get_column(i % 32);
        if (row < m && column < n) c[row * n + column] = d[i / 32][i % 32];
    }
}

void gemm(const half *a, const half *b, float *c, int m, int n, int k) {
    CUDA_CHECK(cudaFuncSetAttribute(
        multiply_overlapped, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(shared_storage)));
    dim3 grid((m + 127) / 128, (n + 63) / 64);
    multiply_overlapped<<<grid, 2 * WARPGROUP_SIZE, sizeof(shared_storage)>>>(
        tensor_map_create_2d(a, m, k, 128, 64, CU_TENSOR_MAP_SWIZZLE_128B),
        tensor_map_create_2d(b, k, n, 64, 64, CU_TENSOR_MAP_SWIZZLE_128B), c, m, n, (k + 63) / 64);
}
