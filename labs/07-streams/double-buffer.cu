// A pipeline for arrays that do not fit the device. The kernel is given. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

// Makes n outputs from n + 1 inputs.
__global__ void pairs_kernel(const unsigned *in, unsigned *out, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = scramble(in[i] + in[i + 1], rounds);
}

void scramble_pairs(const unsigned *in, unsigned *out, int n, int rounds, size_t budget) {
    // TODO: compute how large a chunk the budget allows, and allocate the buffers once.
    // TODO: send the chunks through, so that one is copied while another is processed.
    // TODO: wait for the last of them, and free everything.
}
