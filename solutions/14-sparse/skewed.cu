// Load-balanced SpMV: a thread for each nonzero, and a segmented scan in each warp.
#include "lab.h"

#define BLOCK_SIZE 256

// Returns the row of the nonzero at `index`: the last of `low` to `high` that starts by `index`.
__device__ int find_row(const int *row_offsets, int low, int high, int index) {
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (row_offsets[middle] <= index)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

// Finds the row of each tile's first nonzero. The extra entry at `tile_count` is the last row.
__global__ void partition_rows(csr_matrix a, int tile_count, int *first_rows) {
    int tile = blockIdx.x * blockDim.x + threadIdx.x;
    if (tile <= tile_count)
        first_rows[tile] = find_row(a.row_offsets, 0, a.row_count - 1, tile * WARP_SIZE);
}

// A tile is the 32 nonzeros of one warp.
__global__ void multiply_nonzeros(csr_matrix a, const float *x, float *y, const int *first_rows) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, tile = i / WARP_SIZE, lane = i % WARP_SIZE;
    int row = -1; // A lane past the end still takes part in the shuffles.
    float sum = 0;
    if (i < a.nonzero_count) {
        sum = a.values[i] * x[a.columns[i]];
        row = find_row(a.row_offsets, first_rows[tile], first_rows[tile + 1], i);
    }

    for (int offset = 1; offset < WARP_SIZE; offset *= 2) {
        float lower_sum = __shfl_up_sync(ALL_LANES, sum, offset);
        int lower_row = __shfl_up_sync(ALL_LANES, row, offset);
        if (lane >= offset && lower_row == row) sum += lower_sum;
    }
    int next_row = __shfl_down_sync(ALL_LANES, row, 1);
    bool is_segment_end = lane == WARP_SIZE - 1 || next_row != row;
    if (row >= 0 && is_segment_end) atomicAdd(&y[row], sum);
}

void spmv_skewed(csr_matrix a, const float *x, float *y, int *scratch) {
    int tile_count = (a.nonzero_count + WARP_SIZE - 1) / WARP_SIZE;
    int block_count = (a.nonzero_count + BLOCK_SIZE - 1) / BLOCK_SIZE;
    CUDA_CHECK(cudaMemsetAsync(y, 0, a.row_count * sizeof(float)));
    partition_rows<<<tile_count / BLOCK_SIZE + 1, BLOCK_SIZE>>>(a, tile_count, scratch);
    multiply_nonzeros<<<block_count, BLOCK_SIZE>>>(a, x, y, scratch);
    CUDA_CHECK(cudaGetLastError());
}
