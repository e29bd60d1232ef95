// Advance a small ring of cells by many steps. The contract is in lab.h.
//
// This is correct, but launch-bound: the host takes longer to launch a step than the GPU to run it.
// TODO: capture several steps into a graph once, and launch that graph repeatedly.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void step_kernel(const unsigned *in, unsigned *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned left = in[i > 0 ? i - 1 : n - 1], right = in[i + 1 < n ? i + 1 : 0];
    out[i] = hash_value(left + 2 * in[i] + 3 * right);
}

void advance_ring(unsigned *cells, unsigned *scratch, int n, int step_count) {
    int block_count = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    unsigned *buffers[2] = {cells, scratch};
    for (int step = 0; step < step_count; step++)
        step_kernel<<<block_count, BLOCK_SIZE>>>(buffers[step % 2], buffers[1 - step % 2], n);
    CUDA_CHECK(cudaGetLastError());
    if (step_count % 2)
        CUDA_CHECK(cudaMemcpy(cells, scratch, n * sizeof *cells, cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaDeviceSynchronize());
}
