// A 3 by 3 stencil whose tiles are loaded by tensor copies. The contract is in lab.h.
#include "hopper.cuh"
#include "lab.h"

__global__ void neighbours_kernel(const __grid_constant__ CUtensorMap map, int *out, int height,
                                  int width) {
    // TODO: declare a box for this block's tile and its halo, and a transaction barrier.
    // TODO: in one thread, initialize the barrier and start the tensor copy.
    // TODO: in every thread, wait until the box has arrived.
    // TODO: compute this thread's outputs from the box.
}

void sum_neighbours(const int *in, int *out, int height, int width) {
    // TODO: create a tensor map of `in`, and launch a block for each tile.
}
