// A bitonic sort in shared memory, with a block for each segment. The contract is in lab.h.
#include <limits.h>

#include "lab.h"

#define BLOCK_SIZE 256

// `padded_length` is the least power of two that is at least `length`.
__global__ void sort_kernel(int *keys, int length, int padded_length) {
    // TODO: load this block's segment into shared memory, and pad it.
    // TODO: run every step of the sorting network.
    // TODO: store the first `length` keys.
}

void sort_segments(int *keys, int length, int segment_count) {
    // TODO: launch a block for each segment.
}
