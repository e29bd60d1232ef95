// A copy for each of three rows, every thread arrives, and a tensor copy stores the result too.
#include "hopper.cuh"
#include "lab.h"

constexpr int THREADS = 216, BOX_COLUMNS = THREADS + 8; // A row of 896 bytes is 7 times 128.

__global__ void sum_row(const __grid_constant__ CUtensorMap in_map,
                        const __grid_constant__ CUtensorMap out_map) {
    __shared__ __align__(128) int rows[3][BOX_COLUMNS];
    __shared__ __align__(128) int sums[THREADS];
    __shared__ uint64_t barrier;
    int t = threadIdx.x, row = blockIdx.y, left = blockIdx.x * THREADS;
    if (t == 0) {
        mbarrier_init(&barrier, THREADS);
        mbarrier_fence_init();
    }
    __syncthreads();
    if (t < 3) {
        mbarrier_arrive_expect_bytes(&barrier, sizeof rows[t]);
        tma_load_2d(rows[t], &in_map, row - 1 + t, left - 4, &barrier);
    } else {
        mbarrier_arrive(&barrier);
    }
    mbarrier_wait(&barrier, 0);
    int sum = 0;
    for (int i = 0; i < 9; i++) sum += rows[i / 3][t + 3 + i % 3];
    sums[t] = sum;
    fence_async_proxy();
    __syncthreads();
    if (t == 0) {
        tma_store_2d(&out_map, row, left, sums);
        tma_commit_stores();
        tma_wait_for_store_reads();
    }
}

void sum_neighbours(const int *in, int *out, int height, int width) {
    sum_row<<<dim3((width + THREADS - 1) / THREADS, height), THREADS>>>(
        tensor_map_create_2d(in, height, width, 1, BOX_COLUMNS),
        tensor_map_create_2d(out, height, width, 1, THREADS));
}
