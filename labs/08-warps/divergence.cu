// Advance two kinds of random number generator, which are interleaved. The contract is in lab.h.
//
// This is right, but half of each warp is always idle.
// TODO: change the kernel and its launch so that warps do not diverge.
#include "lab.h"

#define BLOCK_SIZE 256

__device__ unsigned advance_even(unsigned x, int steps) {
    for (int step = 0; step < steps; step++) {
        x ^= x << 13;
        x ^= x >> 17;
        x ^= x << 5;
    }
    return x;
}

__device__ unsigned advance_odd(unsigned x, int steps) {
    for (int step = 0; step < steps; step++) {
        x = x * 1664525u + 1013904223u;
        x = (x ^ x >> 15) * 69069u;
        x ^= x >> 13;
    }
    return x;
}

__global__ void advance_kernel(unsigned *states, int n, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (i % 2 == 0)
        states[i] = advance_even(states[i], steps);
    else
        states[i] = advance_odd(states[i], steps);
}

void advance_generators(unsigned *states, int n, int steps) {
    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    advance_kernel<<<blocks, BLOCK_SIZE>>>(states, n, steps);
    CUDA_CHECK(cudaGetLastError());
}
