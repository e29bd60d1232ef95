// A stable merge, in which each block produces one tile of the output. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256
#define RECORDS_PER_THREAD 7
#define TILE_SIZE (BLOCK_SIZE * RECORDS_PER_THREAD)

// Returns how many of the first `k` records of the merged output come from `a`.
__device__ int find_co_rank(int k, const record *a, int a_count, const record *b, int b_count) {
    // TODO: find it by binary search.
    return 0;
}

__global__ void merge_kernel(const record *a, int a_count, const record *b, int b_count,
                             record *out) {
    // TODO: find the ranges of `a` and `b` that make up this block's tile of `out`.
    // TODO: load both ranges into shared memory.
    // TODO: let each thread merge RECORDS_PER_THREAD consecutive records of the tile.
    // TODO: store the tile with coalesced accesses.
}

void merge_records(const record *a, int a_count, const record *b, int b_count, record *out) {
    // TODO: launch a block for each tile of the output.
}
