// Copy, compute, copy. The contract is in lab.h.
//
// TODO: this is right, but two of the GPU's three engines are always idle. Send the values in
// chunks, so that uploads, kernels and downloads overlap.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void scramble_kernel(unsigned *values, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = scramble(values[i], rounds);
}

void scramble_pipelined(const unsigned *in, unsigned *out, unsigned *work, int n, int chunk,
                        int rounds) {
    size_t bytes = n * sizeof(unsigned);
    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    CUDA_CHECK(cudaMemcpy(work, in, bytes, cudaMemcpyHostToDevice));
    scramble_kernel<<<blocks, BLOCK_SIZE>>>(work, n, rounds);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(out, work, bytes, cudaMemcpyDeviceToHost));
}
