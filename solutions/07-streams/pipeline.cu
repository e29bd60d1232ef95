// Copy, compute, copy, in chunks that are assigned round-robin to a few streams.
#include "lab.h"

#define BLOCK_SIZE 256
#define STREAMS 4

__global__ void scramble_kernel(unsigned *values, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = scramble(values[i], rounds);
}

void scramble_pipelined(const unsigned *in, unsigned *out, unsigned *work, int n, int chunk,
                        int rounds) {
    cudaStream_t streams[STREAMS];
    for (int s = 0; s < STREAMS; s++) CUDA_CHECK(cudaStreamCreate(&streams[s]));

    // A chunk's three operations share a stream, so they keep their order. Nothing here waits.
    for (int first = 0; first < n; first += chunk) {
        cudaStream_t stream = streams[first / chunk % STREAMS];
        int count = min(chunk, n - first);
        size_t bytes = count * sizeof(unsigned);
        int blocks = (count + BLOCK_SIZE - 1) / BLOCK_SIZE;
        unsigned *values = work + first;
        CUDA_CHECK(cudaMemcpyAsync(values, in + first, bytes, cudaMemcpyHostToDevice, stream));
        scramble_kernel<<<blocks, BLOCK_SIZE, 0, stream>>>(values, count, rounds);
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaMemcpyAsync(out + first, values, bytes, cudaMemcpyDeviceToHost, stream));
    }

    for (int s = 0; s < STREAMS; s++) {
        CUDA_CHECK(cudaStreamSynchronize(streams[s]));
        CUDA_CHECK(cudaStreamDestroy(streams[s]));
    }
}
