// Sort each chunk in shared memory. Even phases put the pairs (0,1), (2,3)... in order, and odd
// phases the pairs (1,2), (3,4)... After as many phases as there are elements, all are in order.
#include "lab.h"

__device__ void compare_and_swap(int *pair) {
    int first = pair[0], second = pair[1];
    pair[0] = min(first, second);
    pair[1] = max(first, second);
}

__global__ void sort_kernel(int *values, int n) {
    __shared__ int tile[CHUNK];
    int t = threadIdx.x;
    int start = blockIdx.x * CHUNK;
    int count = min(CHUNK, n - start);

    if (t < count) tile[t] = values[start + t];
    __syncthreads();

    // `count` is the same in the whole block, so every thread makes the same number of passes.
    for (int phase = 0; phase < count; phase++) {
        if (t % 2 == phase % 2 && t + 1 < count) compare_and_swap(&tile[t]);
        __syncthreads(); // Threads with no pair in this phase wait here too.
    }

    if (t < count) values[start + t] = tile[t];
}

void sort_chunks(int *values, int n) {
    int blocks = (n + CHUNK - 1) / CHUNK;
    sort_kernel<<<blocks, CHUNK>>>(values, n);
    CUDA_CHECK(cudaGetLastError());
}
