// Reverse each chunk of an array in place, with a block for each chunk. The contract is in lab.h.
#include "lab.h"

__global__ void reverse_kernel(int *values, int n) {
    // TODO: declare a shared array that can hold a chunk.
    // TODO: find where this block's chunk starts, and the count of its elements.
    // TODO: copy this thread's element, if it has one, into the shared array.

    __syncthreads(); // A barrier: every thread waits until the whole block has arrived.

    // TODO: replace this thread's element with the one that mirrors it.
}

void reverse_chunks(int *values, int n) {
    int blocks = (n + CHUNK - 1) / CHUNK;
    reverse_kernel<<<blocks, CHUNK>>>(values, n);
    CUDA_CHECK(cudaGetLastError());
}
