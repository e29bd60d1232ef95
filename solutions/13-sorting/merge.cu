// A stable merge, partitioned twice by co-rank: among blocks in global memory, and then among a
// block's threads in shared memory.
#include "lab.h"

#define BLOCK_SIZE 256
#define RECORDS_PER_THREAD 7 // An odd stride avoids bank conflicts in `merged`.
#define TILE_SIZE (BLOCK_SIZE * RECORDS_PER_THREAD)

// Returns how many of the first `k` records of the merged output come from `a`.
__device__ int find_co_rank(int k, const record *a, int a_count, const record *b, int b_count) {
    int low = max(0, k - b_count), high = min(k, a_count);
    while (low < high) {
        int i = (low + high) / 2;
        if (a[i].key <= b[k - i - 1].key)
            low = i + 1;
        else
            high = i;
    }
    return low;
}

// Writes records `start` to `end - 1` of the merge of `a` and `b`.
__device__ void merge_range(int start, int end, const record *a, int a_count, const record *b,
                            int b_count, record *out) {
    int i = find_co_rank(start, a, a_count, b, b_count), j = start - i;
    for (int k = start; k < end; k++) {
        bool takes_a = j == b_count || (i < a_count && a[i].key <= b[j].key);
        out[k] = takes_a ? a[i++] : b[j++];
    }
}

__global__ void merge_kernel(const record *a, int a_count, const record *b, int b_count,
                             record *out) {
    __shared__ record inputs[TILE_SIZE], merged[TILE_SIZE];
    __shared__ int co_ranks[2];
    int tile_start = blockIdx.x * TILE_SIZE;
    int tile_count = min(TILE_SIZE, a_count + b_count - tile_start);
    if (threadIdx.x < 2)
        co_ranks[threadIdx.x] =
            find_co_rank(tile_start + threadIdx.x * tile_count, a, a_count, b, b_count);
    __syncthreads();

    // The two ranges together have exactly tile_count records, so they share one array.
    int a_start = co_ranks[0], b_start = tile_start - a_start;
    int a_length = co_ranks[1] - a_start, b_length = tile_count - a_length;
    for (int k = threadIdx.x; k < tile_count; k += BLOCK_SIZE)
        inputs[k] = k < a_length ? a[a_start + k] : b[b_start + k - a_length];
    __syncthreads();

    int start = min((int)threadIdx.x * RECORDS_PER_THREAD, tile_count);
    int end = min(start + RECORDS_PER_THREAD, tile_count);
    merge_range(start, end, inputs, a_length, inputs + a_length, b_length, merged);
    __syncthreads();
    for (int k = threadIdx.x; k < tile_count; k += BLOCK_SIZE) out[tile_start + k] = merged[k];
}

void merge_records(const record *a, int a_count, const record *b, int b_count, record *out) {
    int block_count = (a_count + b_count + TILE_SIZE - 1) / TILE_SIZE;
    merge_kernel<<<block_count, BLOCK_SIZE>>>(a, a_count, b, b_count, out);
    CUDA_CHECK(cudaGetLastError());
}
