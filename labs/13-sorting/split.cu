// A stable sort of each tile by one digit, with a block for each tile. The contract is in lab.h.
#include <limits.h>

#include "lab.h"

#define BLOCK_SIZE RADIX // Thread d can also handle the counters of digit d.
#define WARP_COUNT (BLOCK_SIZE / WARP_SIZE)
#define KEYS_PER_THREAD (SPLIT_TILE_SIZE / BLOCK_SIZE)

__device__ int get_digit(unsigned key, int shift) {
    return (key >> shift) % RADIX;
}

__global__ void split_kernel(const unsigned *in, unsigned *out, int n, int shift) {
    // TODO: load the tile, so that each warp has consecutive keys.
    // TODO: rank each key among its warp's keys with the same digit, and count the warp's digits.
    // TODO: find where each warp's keys with each digit start in the sorted tile.
    // TODO: scatter the keys into shared memory, and store the tile with coalesced accesses.
}

void split_tiles(const unsigned *in, unsigned *out, int n, int shift) {
    // TODO: launch a block for each tile.
}
