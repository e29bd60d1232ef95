// A round trip in the caller's stream, through a pinned buffer.
#include <string.h>

#include "lab.h"

#define BLOCK_SIZE 256

__global__ void scramble_kernel(unsigned *values, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = scramble(values[i], rounds);
}

void scramble_in_stream(const unsigned *in, unsigned *out, int n, int rounds, cudaStream_t stream) {
    size_t bytes = n * sizeof(unsigned);
    unsigned *pinned, *d_values;
    CUDA_CHECK(cudaMallocHost(&pinned, bytes));
    CUDA_CHECK(cudaMalloc(&d_values, bytes));
    memcpy(pinned, in, bytes);

    // These are only enqueued in the stream, which keeps them in order.
    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    CUDA_CHECK(cudaMemcpyAsync(d_values, pinned, bytes, cudaMemcpyHostToDevice, stream));
    scramble_kernel<<<blocks, BLOCK_SIZE, 0, stream>>>(d_values, n, rounds);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpyAsync(pinned, d_values, bytes, cudaMemcpyDeviceToHost, stream));

    CUDA_CHECK(cudaStreamSynchronize(stream));
    memcpy(out, pinned, bytes);
    CUDA_CHECK(cudaFree(d_values));
    CUDA_CHECK(cudaFreeHost(pinned));
}
