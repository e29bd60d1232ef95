// Fused causal attention. One warpgroup handles 64 queries, and reads the keys and values in tiles.
// The kernel and its pipeline are given. Write the four functions. The contract is in lab.h.
#include "hopper.cuh"
#include "lab.h"

constexpr int TILE = 64; // Queries in a block, and keys in a tile.
constexpr int STAGE_COUNT = 2;

typedef half box[TILE][HEAD_SIZE]; // With the 128-byte swizzle.

// This thread's part of the online softmax. Accumulator i belongs to its row i / 2 % 2.
struct softmax_state {
    float max_scores[2] = {-INFINITY, -INFINITY};
    float weight_sums[2] = {}; // Over this thread's columns only.
    float outputs[HEAD_SIZE / 2] = {};
};

// Sets `scores` to the dot product of each query with each key.
__device__ void compute_scores(float (&scores)[TILE / 2], const box &queries, const box &keys) {
    // TODO: multiply `queries` by the transpose of `keys` with wgmma. `scores` starts as zeros.
}

// Replaces the dot products in `scores` with unnormalized weights, and updates `state` to match.
// On the diagonal, the tile's keys have the same positions as the queries.
__device__ void update_softmax(softmax_state &state, float (&scores)[TILE / 2], bool is_diagonal) {
    // TODO: scale the scores, and mask those whose key comes after their query.
    // TODO: find the new maximum of each of this thread's two rows.
    // TODO: rescale state.weight_sums and state.outputs to the new maxima.
    // TODO: exponentiate the scores, and add them to state.weight_sums.
}

// Multiplies `weights` by `values`, and adds the result to state.outputs.
__device__ void accumulate_values(softmax_state &state, const float (&weights)[TILE / 2],
                                  const box &values) {
    // TODO: convert `weights` to halves, and use them as the A operand of wgmma.
}

// Normalizes state.outputs, and stores those of the block's first `row_count` rows at `out`.
__device__ void store_outputs(softmax_state &state, half *out, int row_count) {
    // TODO: sum state.weight_sums over the lanes that share each row, divide, and store.
}

struct attention_maps {
    CUtensorMap q, k, v;
};

struct pipeline {
    alignas(1024) box queries, keys[STAGE_COUNT], values[STAGE_COUNT];
    uint64_t queries_full, full[STAGE_COUNT];
};

// Starts to load the keys and values of `tile`. Rows past the head's last are loaded as zeros.
__device__ void prefetch_tile(pipeline &ring, const attention_maps &maps, int head, int tile) {
    int stage = tile % STAGE_COUNT;
    mbarrier_arrive_expect_bytes(&ring.full[stage], 2 * sizeof(box));
    tma_load_3d(ring.keys[stage], &maps.k, head, tile * TILE, 0, &ring.full[stage]);
    tma_load_3d(ring.values[stage], &maps.v, head, tile * TILE, 0, &ring.full[stage]);
}

__global__ void __launch_bounds__(WARPGROUP_SIZE)
    attention_kernel(const __grid_constant__ attention_maps maps, half *out, int length) {
    __shared__ pipeline ring;
    int head = blockIdx.x;
    int query_tile = gridDim.y - 1 - blockIdx.y; // The blocks with the most keys start first.
    int tile_count = query_tile + 1, top = query_tile * TILE;
    if (threadIdx.x == 0) {
        mbarrier_init(&ring.queries_full, 1);
        for (int stage = 0; stage < STAGE_COUNT; stage++) mbarrier_init(&ring.full[stage], 1);
        mbarrier_fence_init();
        mbarrier_arrive_expect_bytes(&ring.queries_full, sizeof(box));
        tma_load_3d(ring.queries, &maps.q, head, top, 0, &ring.queries_full);
        for (int tile = 0; tile < min(STAGE_COUNT, tile_count); tile++)
            prefetch_tile(ring, maps, head, tile);
    }
    __syncthreads();
    mbarrier_wait(&ring.queries_full, 0);

    softmax_state state;
    for (int tile = 0; tile < tile_count; tile++) {
        int stage = tile % STAGE_COUNT;
        mbarrier_wait(&ring.full[stage], tile / STAGE_COUNT % 2);
        float scores[TILE / 2] = {};
        compute_scores(scores, ring.queries, ring.keys[stage]);
        update_softmax(state, scores, tile == query_tile);
        accumulate_values(state, scores, ring.values[stage]);
        __syncthreads(); // Every warp has finished with the stage.
        if (threadIdx.x == 0 && tile + STAGE_COUNT < tile_count)
            prefetch_tile(ring, maps, head, tile + STAGE_COUNT);
    }
    store_outputs(state, out + (head * length + top) * HEAD_SIZE, length - top);
}

void causal_attention(const half *q, const half *k, const half *v, half *out, int head_count,
                      int length) {
    auto create_map = [=](const half *array) {
        return tensor_map_create_3d(array, head_count, length, HEAD_SIZE, TILE, HEAD_SIZE,
                                    CU_TENSOR_MAP_SWIZZLE_128B);
    };
    attention_maps maps = {create_map(q), create_map(k), create_map(v)};
    dim3 grid(head_count, (length + TILE - 1) / TILE);
    attention_kernel<<<grid, WARPGROUP_SIZE>>>(maps, out, length);
    CUDA_CHECK(cudaGetLastError());
}
