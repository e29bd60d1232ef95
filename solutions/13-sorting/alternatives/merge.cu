// A first kernel partitions the inputs. In the second, each record finds its own output index by a
// binary search of the tile's other input.
#include "lab.h"

#define BLOCK_SIZE 256
#define TILE_SIZE 512

__global__ void partition_kernel(const record *a, int a_count, const record *b, int b_count,
                                 int *co_ranks, int tile_count) {
    int tile = blockIdx.x * blockDim.x + threadIdx.x;
    if (tile > tile_count) return;
    int k = min(tile * TILE_SIZE, a_count + b_count);
    int low = max(0, k - b_count), high = min(k, a_count);
    while (low < high) {
        int i = (low + high + 1) / 2;
        if (b[k - i].key < a[i - 1].key)
            high = i - 1;
        else
            low = i;
    }
    co_ranks[tile] = low;
}

// Returns how many of the `count` sorted records have a key below `bound`.
__device__ int count_below(const record *records, int count, long long bound) {
    int below = 0;
    for (int step = TILE_SIZE; step > 0; step /= 2)
        if (below + step <= count && records[below + step - 1].key < bound) below += step;
    return below;
}

__global__ void merge_kernel(const record *a, const record *b, record *out, int total_count,
                             const int *co_ranks) {
    __shared__ record a_tile[TILE_SIZE], b_tile[TILE_SIZE];
    int start = blockIdx.x * TILE_SIZE, a_start = co_ranks[blockIdx.x];
    int a_length = co_ranks[blockIdx.x + 1] - a_start;
    int b_length = min(TILE_SIZE, total_count - start) - a_length;
    for (int i = threadIdx.x; i < a_length; i += BLOCK_SIZE) a_tile[i] = a[a_start + i];
    for (int j = threadIdx.x; j < b_length; j += BLOCK_SIZE) b_tile[j] = b[start - a_start + j];
    __syncthreads();
    for (int i = threadIdx.x; i < a_length; i += BLOCK_SIZE)
        out[start + i + count_below(b_tile, b_length, a_tile[i].key)] = a_tile[i];
    for (int j = threadIdx.x; j < b_length; j += BLOCK_SIZE)
        out[start + j + count_below(a_tile, a_length, b_tile[j].key + 1LL)] = b_tile[j];
}

void merge_records(const record *a, int a_count, const record *b, int b_count, record *out) {
    int tile_count = (a_count + b_count + TILE_SIZE - 1) / TILE_SIZE, *co_ranks;
    CUDA_CHECK(cudaMalloc(&co_ranks, (tile_count + 1) * sizeof *co_ranks));
    partition_kernel<<<tile_count / BLOCK_SIZE + 1, BLOCK_SIZE>>>(a, a_count, b, b_count, co_ranks,
                                                                  tile_count);
    merge_kernel<<<tile_count, BLOCK_SIZE>>>(a, b, out, a_count + b_count, co_ranks);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaFree(co_ranks));
}
