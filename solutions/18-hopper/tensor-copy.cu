// A 3 by 3 stencil. One tensor copy loads a tile with its halo, and zeros outside the matrix.
#include "hopper.cuh"
#include "lab.h"

constexpr int TILE = 32, BLOCK_ROWS = 8;

// A box must start at a multiple of 16 bytes in its row, so the halo has 4 columns on each side.
constexpr int HALO_COLUMNS = 4;
constexpr int BOX_ROWS = TILE + 2, BOX_COLUMNS = TILE + 2 * HALO_COLUMNS;

__global__ void neighbours_kernel(const __grid_constant__ CUtensorMap map, int *out, int height,
                                  int width) {
    __shared__ __align__(128) int box[BOX_ROWS][BOX_COLUMNS];
    __shared__ uint64_t barrier;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;

    if (threadIdx.x == 0 && threadIdx.y == 0) {
        mbarrier_init(&barrier, 1);
        mbarrier_fence_init();
        mbarrier_arrive_expect_bytes(&barrier, sizeof box);
        tma_load_2d(box, &map, top - 1, left - HALO_COLUMNS, &barrier);
    }
    __syncthreads(); // The barrier is initialized.
    mbarrier_wait(&barrier, 0);

    int x = threadIdx.x;
    for (int y = threadIdx.y; y < TILE; y += BLOCK_ROWS) {
        if (top + y >= height || left + x >= width) return;
        int sum = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) sum += box[1 + y + dy][HALO_COLUMNS + x + dx];
        out[(top + y) * width + left + x] = sum;
    }
}

void sum_neighbours(const int *in, int *out, int height, int width) {
    CUtensorMap map = tensor_map_create_2d(in, height, width, BOX_ROWS, BOX_COLUMNS);
    dim3 grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
    neighbours_kernel<<<grid, dim3(TILE, BLOCK_ROWS)>>>(map, out, height, width);
    CUDA_CHECK(cudaGetLastError());
}
