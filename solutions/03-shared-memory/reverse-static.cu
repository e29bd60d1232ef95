// Reverse each chunk of an array in place, with a block for each chunk.
#include "lab.h"

__global__ void reverse_kernel(int *values, int n) {
    __shared__ int tile[CHUNK];
    int t = threadIdx.x;
    int start = blockIdx.x * CHUNK;
    int count = min(CHUNK, n - start);

    if (t < count) tile[t] = values[start + t];
    __syncthreads(); // The element that this thread reads is written by another.
    if (t < count) values[start + t] = tile[count - 1 - t];
}

void reverse_chunks(int *values, int n) {
    int blocks = (n + CHUNK - 1) / CHUNK;
    reverse_kernel<<<blocks, CHUNK>>>(values, n);
    CUDA_CHECK(cudaGetLastError());
}
