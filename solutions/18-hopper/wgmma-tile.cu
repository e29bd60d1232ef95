// A batch of small matrix multiplications, with one warpgroup for each.
#include "hopper.cuh"
#include "lab.h"

constexpr int BOX_COLUMNS = 64; // 128 bytes, the width of the swizzle.

struct operands {
    alignas(1024) half a[BATCH_M][BATCH_K];
    alignas(1024) half b[2][BATCH_K][BOX_COLUMNS]; // Columns 0 to 63, and columns 64 to 127.
    uint64_t barrier;
};

// Loads this block's A and B with the 128-byte swizzle, and waits for them.
__device__ void load_operands(operands *tiles, const CUtensorMap *a_map, const CUtensorMap *b_map) {
    if (threadIdx.x == 0) {
        mbarrier_init(&tiles->barrier, 1);
        mbarrier_fence_init();
        mbarrier_arrive_expect_bytes(&tiles->barrier, sizeof tiles->a + sizeof tiles->b);
        tma_load_3d(tiles->a, a_map, blockIdx.x, 0, 0, &tiles->barrier);
        for (int box = 0; box < 2; box++)
            tma_load_3d(tiles->b[box], b_map, blockIdx.x, 0, box * BOX_COLUMNS, &tiles->barrier);
    }
    __syncthreads();
    mbarrier_wait(&tiles->barrier, 0);
}

__global__ void batch_kernel(const __grid_constant__ CUtensorMap a_map,
                             const __grid_constant__ CUtensorMap b_map, float *c) {
    __shared__ operands tiles;
    load_operands(&tiles, &a_map, &b_map);

    float accumulators[BATCH_N / 2] = {};
    wgmma_fence(accumulators);
#pragma unroll
    for (int i = 0; i < BATCH_K; i += 16) {
        uint64_t a = wgmma_make_descriptor(&tiles.a[0][i]);
        uint64_t b = wgmma_make_descriptor(&tiles.b[0][i][0], sizeof tiles.b[0]);
        wgmma_multiply<WGMMA_N_MAJOR>(accumulators, a, b);
    }
    wgmma_commit();
    wgmma_wait(accumulators);

    float *matrix = c + blockIdx.x * BATCH_M * BATCH_N;
#pragma unroll
    for (int i = 0; i < BATCH_N / 2; i++)
        matrix[wgmma_get_row(i) * BATCH_N + wgmma_get_column(i)] = accumulators[i];
}

void multiply_batch(const half *a, const half *b, float *c, int count) {
    CUtensorMap a_map = tensor_map_create_3d(a, count, BATCH_M, BATCH_K, BATCH_M, BOX_COLUMNS,
                                             CU_TENSOR_MAP_SWIZZLE_128B);
    CUtensorMap b_map = tensor_map_create_3d(b, count, BATCH_K, BATCH_N, BATCH_K, BOX_COLUMNS,
                                             CU_TENSOR_MAP_SWIZZLE_128B);
    batch_kernel<<<count, WARPGROUP_SIZE>>>(a_map, b_map, c);
    CUDA_CHECK(cudaGetLastError());
}
