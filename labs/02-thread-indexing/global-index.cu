// The step from each height to the next. The contract is in lab.h.
#include "lab.h"

__global__ void differences_kernel(const int *heights, int *steps, int n) {
    // TODO: compute this thread's step, if it has one.
}

void differences(const int *heights, int *steps, int n, int block_size) {
    // TODO: launch as few blocks of block_size threads as give each step a thread.
}
