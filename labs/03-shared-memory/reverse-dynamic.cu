// Reverse each row of an image in place, with a block for each row. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void reverse_kernel(float *image, int width) {
    // TODO: declare a shared array whose size is given at the launch.
    // TODO: copy this block's row into it. The row may be longer than the block.

    __syncthreads(); // A barrier: every thread waits until the whole block has arrived.

    // TODO: write the row back, reversed.
}

void reverse_rows(float *image, int width, int height) {
    // TODO: launch a block for each row, with as much shared memory as a row needs.
}
