// Column sums through a ring of stages. A producer thread loads tiles, and consumers sum them.
// The contract is in lab.h.
//
// TODO: the indices are right, but the synchronization has three bugs. Fix them, and keep the
// pipeline: the producer must still run ahead of the consumers.
#include "hopper.cuh"
#include "lab.h"

constexpr int STAGE_COUNT = 4, TILE_ROWS = 16;
constexpr int CONSUMER_COUNT = 128; // One thread for each column of a tile.

struct pipeline {
    alignas(128) int tiles[STAGE_COUNT][TILE_ROWS][CONSUMER_COUNT];
    uint64_t full[STAGE_COUNT];  // A phase completes when the stage's tile has arrived.
    uint64_t empty[STAGE_COUNT]; // A phase completes when the consumers have released the stage.
};

__device__ void produce_tiles(pipeline *ring, const CUtensorMap *map, int tile_count) {
    for (int tile = 0; tile < tile_count; tile++) {
        int stage = tile % STAGE_COUNT, pass = tile / STAGE_COUNT;
        if (pass > 0) mbarrier_wait(&ring->empty[stage], (pass - 1) % 2);
        mbarrier_arrive_expect_bytes(&ring->full[stage], sizeof ring->tiles[stage]);
        tma_load_2d(ring->tiles[stage], map, tile * TILE_ROWS, blockIdx.x * CONSUMER_COUNT,
                    &ring->full[stage]);
    }
}

__device__ int consume_tiles(pipeline *ring, int tile_count) {
    int sum = 0;
    for (int tile = 0; tile < tile_count; tile++) {
        int stage = tile % STAGE_COUNT;
        mbarrier_wait(&ring->full[stage], 0);
        mbarrier_arrive(&ring->empty[stage]);
        for (int row = 0; row < TILE_ROWS; row++) sum += ring->tiles[stage][row][threadIdx.x];
    }
    return sum;
}

__global__ void columns_kernel(const __grid_constant__ CUtensorMap map, int *sums, int tile_count,
                               int width) {
    __shared__ pipeline ring;
    if (threadIdx.x == 0) {
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            mbarrier_init(&ring.full[stage], 1);
            mbarrier_init(&ring.empty[stage], CONSUMER_COUNT);
        }
        mbarrier_fence_init();
    }

    if (threadIdx.x < CONSUMER_COUNT) {
        int sum = consume_tiles(&ring, tile_count);
        int column = blockIdx.x * CONSUMER_COUNT + threadIdx.x;
        if (column < width) sums[column] = sum;
    } else if (threadIdx.x == CONSUMER_COUNT) {
        produce_tiles(&ring, &map, tile_count);
    }
}

void sum_columns(const int *matrix, int *sums, int height, int width) {
    CUtensorMap map = tensor_map_create_2d(matrix, height, width, TILE_ROWS, CONSUMER_COUNT);
    int block_count = (width + CONSUMER_COUNT - 1) / CONSUMER_COUNT;
    int tile_count = (height + TILE_ROWS - 1) / TILE_ROWS;
    columns_kernel<<<block_count, CONSUMER_COUNT + 32>>>(map, sums, tile_count, width);
    CUDA_CHECK(cudaGetLastError());
}
