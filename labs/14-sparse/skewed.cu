// Load-balanced SpMV, for rows of very different lengths. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

// Returns the row of the nonzero at `index`, which is one of the rows `low` to `high`.
__device__ int find_row(const int *row_offsets, int low, int high, int index) {
    // TODO: search the offsets. Rows may be empty.
    return low;
}

__global__ void multiply_nonzeros(csr_matrix a, const float *x, float *y) {
    // TODO: multiply this thread's nonzero by its element of x.
    // TODO: combine the terms of each row within the warp, and add the partial sums to y.
}

void spmv_skewed(csr_matrix a, const float *x, float *y, int *scratch) {
    // TODO: prepare y, and partition the nonzeros evenly among the threads.
    // TODO: for speed, shorten each thread's search.
}
