// A cluster, a tensor copy, a pipeline and wgmma. Needs sm_90a.
#include <cooperative_groups.h>

#include "../../labs/18-hopper/hopper.cuh"
#include "example.h"

namespace cg = cooperative_groups;

constexpr int STAGES = 2, TILE_COUNT = 5;

// [cluster]
__global__ void __cluster_dims__(4) rotate(int *values) {
    __shared__ int slot;
    auto cluster = cg::this_cluster();
    int next = (cluster.block_rank() + 1) % 4;
    slot = values[blockIdx.x]; // Blocks of one thread.
    cluster.sync();            // A
    values[blockIdx.x] = *cluster.map_shared_rank(&slot, next);
    cluster.sync(); // B
}
// [end]

__global__ void square(const __grid_constant__ CUtensorMap map,
                       float *out) {
    __shared__ __align__(1024) half box[64][64];
    __shared__ uint64_t full;
    // [copy]
    if (threadIdx.x == 0) {
        mbarrier_init(&full, 1);
        mbarrier_fence_init();
        mbarrier_arrive_expect_bytes(&full, sizeof box);
        tma_load_2d(box, &map, 0, 0, &full);
    }
    __syncthreads();         // The barrier is initialized.
    mbarrier_wait(&full, 0); // The box has arrived.
    // [end]
    // [wgmma]
    float d[32] = {}; // 64 x 64 results in 128 threads.
    wgmma_fence(d);
    for (int i = 0; i < 64; i += 16) {
        uint64_t rows = wgmma_make_descriptor(&box[0][i]);
        wgmma_multiply<WGMMA_K_MAJOR>(d, rows, rows);
    }
    wgmma_commit();
    wgmma_wait(d);
    // [end]
    out[threadIdx.x] = d[0];
}

__global__ void stream(const __grid_constant__ CUtensorMap map,
                       int *out) {
    __shared__ __align__(128) int tiles[STAGES][32];
    __shared__ uint64_t full[STAGES], empty[STAGES];
    int t = threadIdx.x, maximum = 0;
    if (t < STAGES) {
        mbarrier_init(&full[t], 1);
        mbarrier_init(&empty[t], 32);
        mbarrier_fence_init();
    }
    __syncthreads();
    if (t == 32) {
        // [producer]
        pipeline_state<STAGES> state;
        for (int i = 0; i < TILE_COUNT; i++, state.advance()) {
            int s = state.stage;
            mbarrier_wait(&empty[s], state.parity ^ 1);
            mbarrier_arrive_expect_bytes(&full[s], 128);
            tma_load_2d(tiles[s], &map, i, 0, &full[s]);
        }
        // [end]
    } else if (t < 32) {
        // [consumer]
        pipeline_state<STAGES> state;
        for (int i = 0; i < TILE_COUNT; i++, state.advance()) {
            mbarrier_wait(&full[state.stage], state.parity);
            maximum = max(maximum, tiles[state.stage][t]);
            mbarrier_arrive(&empty[state.stage]);
        }
        // [end]
        out[t] = maximum;
    }
}

int main(void) {
    int *values = counting<int>(TILE_COUNT * 32);
    int *maxima = counting<int>(32);
    half *ones = counting<half>(64 * 64);
    float *dots = counting<float>(WARPGROUP_SIZE);
    for (int i = 0; i < 64 * 64; i++) ones[i] = 1.0F;
    rotate<<<4, 1>>>(values);
    square<<<1, WARPGROUP_SIZE>>>(
        tensor_map_create_2d(ones, 64, 64, 64, 64,
                             CU_TENSOR_MAP_SWIZZLE_128B),
        dots);
    stream<<<1, 64>>>(
        tensor_map_create_2d(values, TILE_COUNT, 32, 1, 32),
        maxima);
    wait_for_gpu();
    assert(values[0] == 1 && values[3] == 0);
    assert(dots[5] == 64 && maxima[5] == 4 * 32 + 5);
    CUDA_CHECK(cudaFree(values));
    CUDA_CHECK(cudaFree(maxima));
    CUDA_CHECK(cudaFree(ones));
    CUDA_CHECK(cudaFree(dots));
}
