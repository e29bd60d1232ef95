// The tile is double buffered, so one barrier per pass is enough.
#include "lab.h"

enum { THREADS = 64 };

__global__ void rank_kernel(const int *values, int *ranks, int n) {
    __shared__ int tiles[2][THREADS];
    int i = blockIdx.x * THREADS + threadIdx.x;
    int value = values[min(i, n - 1)], rank = 0;
    for (int start = 0, stage = 0; start < n; start += THREADS, stage ^= 1) {
        int count = min(THREADS, n - start);
        if (threadIdx.x < count) tiles[stage][threadIdx.x] = values[start + threadIdx.x];
        __syncthreads();
        for (int k = 0; k < count; k++) rank += tiles[stage][k] < value;
    }
    if (i < n) ranks[i] = rank;
}

void rank_values(const int *values, int *ranks, int n) {
    rank_kernel<<<(n - 1) / THREADS + 1, THREADS>>>(values, ranks, n);
}
