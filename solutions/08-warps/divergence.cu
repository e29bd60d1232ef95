// Advance two kinds of random number generator, with a thread for each pair of them.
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
    int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
    // These tests make only one warp diverge, at the end of the array.
    if (i < n) states[i] = advance_even(states[i], steps);
    if (i + 1 < n) states[i + 1] = advance_odd(states[i + 1], steps);
}

void advance_generators(unsigned *states, int n, int steps) {
    int pairs = (n + 1) / 2;
    int blocks = (pairs + BLOCK_SIZE - 1) / BLOCK_SIZE;
    advance_kernel<<<blocks, BLOCK_SIZE>>>(states, n, steps);
    CUDA_CHECK(cudaGetLastError());
}
