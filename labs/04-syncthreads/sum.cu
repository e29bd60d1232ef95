// Sum an array of any length with a parallel reduction. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void sum_kernel(const float *values, int n, float *total) {
    // TODO: put this thread's partial sum in a shared array.
    // TODO: combine the partial sums with a reduction tree.
    // TODO: add the block's sum to the total.
}

void sum(const float *values, int n, float *total, float *scratch) {
    // TODO: start the total at zero, and launch the kernel.
}
