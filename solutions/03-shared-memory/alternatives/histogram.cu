// Each block takes one contiguous range of the input, and each of its warps has bins of its own.
#include "lab.h"

enum { WARPS = 4, THREADS = 32 * WARPS, SEGMENT = 16384 };

__global__ void clear_kernel(unsigned *bins) {
    bins[threadIdx.x] = 0;
}

__global__ void histogram_kernel(const unsigned char *bytes, int n, unsigned *bins) {
    __shared__ unsigned counts[WARPS * BIN_COUNT];
    for (int slot = threadIdx.x; slot < WARPS * BIN_COUNT; slot += THREADS) counts[slot] = 0;
    __syncthreads();
    unsigned *warp_bins = counts + threadIdx.x / 32 * BIN_COUNT;
    int start = blockIdx.x * SEGMENT, end = min(start + SEGMENT, n);
    for (int i = start + threadIdx.x; i < end; i += THREADS) atomicAdd(warp_bins + bytes[i], 1);
    __syncthreads();
    for (int slot = threadIdx.x; slot < WARPS * BIN_COUNT; slot += THREADS)
        if (counts[slot]) atomicAdd(bins + slot % BIN_COUNT, counts[slot]);
}

void histogram(const unsigned char *bytes, int n, unsigned *bins) {
    clear_kernel<<<1, BIN_COUNT>>>(bins);
    histogram_kernel<<<(n - 1) / SEGMENT + 1, THREADS>>>(bytes, n, bins);
}
