// An inclusive prefix sum (scan) of each row, with a block for each row. The contract is in lab.h.
#include "lab.h"

#define MAX_WIDTH 1024

__global__ void scan_kernel(const int *in, int *out, int width) {
    // TODO: load this block's row into shared memory.
    // TODO: turn it into prefix sums, in about log2(width) steps.
    // TODO: store them.
}

void scan_rows(const int *in, int *out, int width, int height) {
    // TODO: launch a block for each row.
}
