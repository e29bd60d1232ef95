// No atomics: the first kernel leaves a candidate for each block, and every thread of the second
// takes their minimum.
#include "lab.h"

enum { BLOCKS = 16, THREADS = 128 };

__device__ int candidates[BLOCKS];

__global__ void propose(const int *values, int n) {
    __shared__ int minima[THREADS];
    int t = threadIdx.x, minimum = values[0];
    for (int i = blockIdx.x * THREADS + t; i < n; i += BLOCKS * THREADS)
        minimum = min(minimum, values[i]);
    minima[t] = minimum;
    __syncthreads();
    if (t > 0) return;
    for (int k = 1; k < THREADS; k++) minimum = min(minimum, minima[k]);
    candidates[blockIdx.x] = minimum;
}

__global__ void subtract(int *values, int n, int *least) {
    int first = blockIdx.x * THREADS + threadIdx.x, winner = candidates[0];
    for (int k = 1; k < BLOCKS; k++) winner = min(winner, candidates[k]);
    if (first == 0) *least = winner;
    for (int i = first; i < n; i += BLOCKS * THREADS) values[i] -= winner;
}

void subtract_least(int *values, int n, int *least) {
    propose<<<BLOCKS, THREADS>>>(values, n);
    subtract<<<BLOCKS, THREADS>>>(values, n, least);
}
