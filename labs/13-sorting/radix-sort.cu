// A device-wide LSD radix sort. The contract is in lab.h.
#include <limits.h>

#include "lab.h"

#define BLOCK_SIZE RADIX // Thread d can also handle the counters of digit d.
#define WARP_COUNT (BLOCK_SIZE / WARP_SIZE)
#define KEYS_PER_THREAD 16
#define TILE_SIZE (BLOCK_SIZE * KEYS_PER_THREAD)

__global__ void count_digits(const unsigned *in, int n, int shift, int *counts) {
    // TODO: set counts[digit][tile] to the number of this tile's keys that have the digit.
}

__global__ void scan_counts(int *counts, int tile_count, int *digit_totals) {
    // TODO: replace one digit's row of `counts` by its exclusive scan, and store the row's sum.
    // There are 8192 tiles when the sort is timed.
}

__global__ void scatter_keys(const unsigned *in, unsigned *out, int n, int shift,
                             const int *scanned_counts, const int *digit_totals) {
    // TODO: sort this tile by its digit in shared memory, as in split.cu.
    // TODO: store each digit's run of keys at its index in `out`.
}

void radix_sort(const unsigned *in, unsigned *out, int n, unsigned *scratch) {
    // TODO: divide `scratch` into a second array of keys, the counts and the totals.
    // TODO: run one pass for each digit, so that the last pass writes to `out`.
}
