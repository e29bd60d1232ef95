// A thread for each pair, padding in place of bounds checks, and a stop once nothing moves.
#include <limits.h>

#include "lab.h"

__device__ bool swap_if_needed(int *pair) {
    int first = pair[0], second = pair[1];
    if (first <= second) return false;
    pair[0] = second;
    pair[1] = first;
    return true;
}

__global__ void sort_kernel(int *values, int n) {
    __shared__ int tile[CHUNK];
    int start = blockIdx.x * CHUNK, left = 2 * threadIdx.x;
    for (int s = left; s < left + 2; s++) tile[s] = start + s < n ? values[start + s] : INT_MAX;
    bool moved;
    do {
        moved = swap_if_needed(tile + left);
        __syncthreads();
        if (left + 2 < CHUNK) moved |= swap_if_needed(tile + left + 1);
    } while (__syncthreads_or(moved));
    for (int s = left; s < left + 2 && start + s < n; s++) values[start + s] = tile[s];
}

void sort_chunks(int *values, int n) {
    sort_kernel<<<(n - 1) / CHUNK + 1, CHUNK / 2>>>(values, n);
}
