// A warp-specialized GEMM. One producer thread fills a ring of stages with tensor copies, and each
// consumer warpgroup multiplies 64 rows of A by the tile of B.
#include "hopper.cuh"
#include "lab.h"

constexpr int CONSUMER_COUNT = 2; // Warpgroups.
constexpr int STAGE_COUNT = 4;
constexpr int TILE_M = 64 * CONSUMER_COUNT, TILE_N = 256, TILE_K = 64;
constexpr int BOX_COLUMNS = 64; // 128 bytes, the width of the swizzle.
constexpr int CONSUMER_THREADS = CONSUMER_COUNT * WARPGROUP_SIZE;
constexpr int BLOCK_SIZE = CONSUMER_THREADS + 32;

struct alignas(1024) tile_pair {
    half a[TILE_M][TILE_K];
    half b[TILE_N / BOX_COLUMNS][TILE_K][BOX_COLUMNS];
};

struct pipeline {
    tile_pair stages[STAGE_COUNT];
    uint64_t full[STAGE_COUNT], empty[STAGE_COUNT];
};

__device__ void produce_tiles(pipeline *ring, const CUtensorMap *a_map, const CUtensorMap *b_map,
                              int k) {
    pipeline_state<STAGE_COUNT> state;
    for (int start = 0; start < k; start += TILE_K, state.advance()) {
        tile_pair *tiles = &ring->stages[state.stage];
        uint64_t *full = &ring->full[state.stage];
        mbarrier_wait(&ring->empty[state.stage], state.parity ^ 1);
        mbarrier_arrive_expect_bytes(full, sizeof *tiles);
        tma_load_2d(tiles->a, a_map, blockIdx.y * TILE_M, start, full);
        for (int box = 0; box < TILE_N / BOX_COLUMNS; box++)
            tma_load_2d(tiles->b[box], b_map, start, blockIdx.x * TILE_N + box * BOX_COLUMNS, full);
    }
}

// Computes and stores the 64 rows of the block's tile that start at `first_row`.
__device__ void consume_tiles(pipeline *ring, int first_row, float *c, int m, int n, int k) {
    float accumulators[TILE_N / 2] = {};
    pipeline_state<STAGE_COUNT> state;
    for (int start = 0; start < k; start += TILE_K, state.advance()) {
        const tile_pair *tiles = &ring->stages[state.stage];
        mbarrier_wait(&ring->full[state.stage], state.parity);
        wgmma_fence(accumulators);
#pragma unroll
        for (int i = 0; i < TILE_K; i += 16) {
            uint64_t a = wgmma_make_descriptor(&tiles->a[first_row][i]);
            uint64_t b = wgmma_make_descriptor(&tiles->b[0][i][0], sizeof tiles->b[0]);
            wgmma_multiply<WGMMA_N_MAJOR>(accumulators, a, b);
        }
        wgmma_commit();
        wgmma_wait(accumulators); // The tensor cores read the stage until this returns.
        if (threadIdx.x % 32 == 0) mbarrier_arrive(&ring->empty[state.stage]);
    }

#pragma unroll
    for (int i = 0; i < TILE_N / 2; i += 2) {
        int row = blockIdx.y * TILE_M + first_row + wgmma_get_row(i);
        int column = blockIdx.x * TILE_N + wgmma_get_column(i);
        if (row < m && column < n)
            *(float2 *)&c[row * n + column] = make_float2(accumulators[i], accumulators[i + 1]);
    }
}

__global__ void __launch_bounds__(BLOCK_SIZE)
    gemm_kernel(const __grid_constant__ CUtensorMap a_map,
                const __grid_constant__ CUtensorMap b_map, float *c, int m, int n, int k) {
    extern __shared__ pipeline ring[];
    if (threadIdx.x == 0) {
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            mbarrier_init(&ring->full[stage], 1);
            mbarrier_init(&ring->empty[stage], CONSUMER_THREADS / 32);
        }
        mbarrier_fence_init();
    }
    __syncthreads();

    int warpgroup = warpgroup_get_index();
    if (warpgroup < CONSUMER_COUNT)
        consume_tiles(ring, 64 * warpgroup, c, m, n, k);
    else if (threadIdx.x == CONSUMER_THREADS)
        produce_tiles(ring, &a_map, &b_map, k);
}

void gemm(const half *a, const half *b, float *c, int m, int n, int k) {
    auto swizzle = CU_TENSOR_MAP_SWIZZLE_128B;
    CUtensorMap a_map = tensor_map_create_2d(a, m, k, TILE_M, TILE_K, swizzle);
    CUtensorMap b_map = tensor_map_create_2d(b, k, n, TILE_K, BOX_COLUMNS, swizzle);
    CUDA_CHECK(cudaFuncSetAttribute(gemm_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    sizeof(pipeline)));
    dim3 grid((n + TILE_N - 1) / TILE_N, (m + TILE_M - 1) / TILE_M);
    gemm_kernel<<<grid, BLOCK_SIZE, sizeof(pipeline)>>>(a_map, b_map, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
