// A potential map. Each thread accumulates several points in one row.
#include "lab.h"

#define BLOCK_WIDTH 32
#define BLOCK_HEIGHT 8
#define POINTS 8 // For each thread.

__global__ void potential_kernel(const atom *atoms, int atom_count, float *map, int width,
                                 int height, float spacing, float z) {
    // A thread's points lie a block's width apart, so that each store of a warp is contiguous.
    int first = blockIdx.x * BLOCK_WIDTH * POINTS + threadIdx.x;
    int step = BLOCK_WIDTH;
    int row = blockIdx.y * BLOCK_HEIGHT + threadIdx.y;
    if (row >= height || first >= width) return;

    float x[POINTS];
    float potential[POINTS] = {0};
    for (int k = 0; k < POINTS; k++) x[k] = (first + k * step) * spacing;
    float y = row * spacing;

    for (int j = 0; j < atom_count; j++) {
        atom source = atoms[j]; // The whole warp reads one address, which the cache broadcasts.
        float dy = y - source.y, dz = z - source.z;
        float to_row_squared = dy * dy + dz * dz;
        for (int k = 0; k < POINTS; k++) {
            float dx = x[k] - source.x;
            potential[k] += source.charge * rsqrtf(dx * dx + to_row_squared);
        }
    }

    for (int k = 0; k < POINTS; k++) {
        int column = first + k * step;
        if (column < width) map[row * width + column] = potential[k];
    }
}

void coulomb_map(const atom *atoms, int atom_count, float *map, int width, int height,
                 float spacing, float z) {
    int columns_per_block = BLOCK_WIDTH * POINTS;
    dim3 block(BLOCK_WIDTH, BLOCK_HEIGHT);
    dim3 grid((width + columns_per_block - 1) / columns_per_block,
              (height + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT);
    potential_kernel<<<grid, block>>>(atoms, atom_count, map, width, height, spacing, z);
    CUDA_CHECK(cudaGetLastError());
}
