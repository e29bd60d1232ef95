// Blend two arrays. The contract is in lab.h.
//
// TODO: this is right, and it is how you would partition the work among the cores of a CPU. On a
// GPU it requests eight times the sectors that it needs. Make its loads and stores coalesce.
#include "lab.h"

#define BLOCK_SIZE 256
#define PER_THREAD 16

__global__ void blend_kernel(const float *from, const float *to, float *out, int n, float weight) {
    int first = (blockIdx.x * BLOCK_SIZE + threadIdx.x) * PER_THREAD;
    for (int step = 0; step < PER_THREAD; step++) {
        int i = first + step;
        if (i < n) out[i] = from[i] + weight * (to[i] - from[i]);
    }
}

void blend(const float *from, const float *to, float *out, int n, float weight) {
    int per_block = BLOCK_SIZE * PER_THREAD;
    int blocks = (n + per_block - 1) / per_block;
    blend_kernel<<<blocks, BLOCK_SIZE>>>(from, to, out, n, weight);
    CUDA_CHECK(cudaGetLastError());
}
