// A round trip in the caller's stream. The kernel is given. The contract is in lab.h.
#include <string.h>

#include "lab.h"

#define BLOCK_SIZE 256

__global__ void scramble_kernel(unsigned *values, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = scramble(values[i], rounds);
}

void scramble_in_stream(const unsigned *in, unsigned *out, int n, int rounds, cudaStream_t stream) {
    // TODO: allocate a buffer on the device, and a pinned one on the host.
    // TODO: put the input in the pinned buffer.
    // TODO: enqueue a copy to the device, the kernel and a copy back, all in `stream`.
    // TODO: copy the results to `out` once they have arrived, and free both buffers.
}
