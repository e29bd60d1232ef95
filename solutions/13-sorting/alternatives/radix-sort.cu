// Eight passes with 4-bit digits. Each thread counts its own consecutive keys, so ranking needs no
// warp vote, and one block scans the whole table of counts.
#include <limits.h>

#include "lab.h"

#define BLOCK_SIZE 128
#define KEYS_PER_THREAD 15
#define TILE_SIZE (BLOCK_SIZE * KEYS_PER_THREAD)
#define BITS_PER_PASS 4
#define BIN_COUNT (1 << BITS_PER_PASS)

// Replaces `count` values by their exclusive scan. The whole block calls it.
__device__ void scan_values(int *values, int count) {
    __shared__ int sums[BLOCK_SIZE];
    int t = threadIdx.x, chunk_size = (count + BLOCK_SIZE - 1) / BLOCK_SIZE;
    int end = min((t + 1) * chunk_size, count), sum = 0;
    for (int i = t * chunk_size; i < end; i++) sum += values[i];
    sums[t] = sum;
    for (int offset = 1; offset < BLOCK_SIZE; offset *= 2) {
        __syncthreads();
        int lower = t >= offset ? sums[t - offset] : 0;
        __syncthreads();
        sums[t] += lower;
    }
    int prefix = sums[t];
    for (int i = end - 1; i >= t * chunk_size; i--) values[i] = prefix -= values[i];
}

__global__ void count_digits(const unsigned *in, int n, int shift, int *counts) {
    __shared__ int histogram[BIN_COUNT];
    int t = threadIdx.x, start = blockIdx.x * TILE_SIZE;
    if (t < BIN_COUNT) histogram[t] = 0;
    __syncthreads();
    for (int i = start + t; i < min(start + TILE_SIZE, n); i += BLOCK_SIZE)
        atomicAdd(&histogram[(in[i] >> shift) % BIN_COUNT], 1);
    __syncthreads();
    if (t < BIN_COUNT) counts[t * gridDim.x + blockIdx.x] = histogram[t];
}

__global__ void scan_counts(int *counts, int count) {
    scan_values(counts, count);
}

__global__ void scatter_keys(const unsigned *in, unsigned *out, int n, int shift,
                             const int *starts) {
    __shared__ unsigned unsorted[TILE_SIZE], sorted[TILE_SIZE];
    __shared__ int counters[BIN_COUNT * BLOCK_SIZE], offsets[BIN_COUNT];
    int t = threadIdx.x, start = blockIdx.x * TILE_SIZE;
    for (int i = t; i < TILE_SIZE; i += BLOCK_SIZE)
        unsorted[i] = start + i < n ? in[start + i] : UINT_MAX;
    for (int digit = 0; digit < BIN_COUNT; digit++) counters[digit * BLOCK_SIZE + t] = 0;
    __syncthreads();
    const unsigned *keys = unsorted + t * KEYS_PER_THREAD;
    for (int k = 0; k < KEYS_PER_THREAD; k++)
        counters[(keys[k] >> shift) % BIN_COUNT * BLOCK_SIZE + t]++;
    __syncthreads();
    scan_values(counters, BIN_COUNT * BLOCK_SIZE);
    __syncthreads();
    if (t < BIN_COUNT) offsets[t] = starts[t * gridDim.x + blockIdx.x] - counters[t * BLOCK_SIZE];
    __syncthreads();
    for (int k = 0; k < KEYS_PER_THREAD; k++)
        sorted[counters[(keys[k] >> shift) % BIN_COUNT * BLOCK_SIZE + t]++] = keys[k];
    __syncthreads();
    for (int i = t; i < min(TILE_SIZE, n - start); i += BLOCK_SIZE)
        out[offsets[(sorted[i] >> shift) % BIN_COUNT] + i] = sorted[i];
}

void radix_sort(const unsigned *in, unsigned *out, int n, unsigned *scratch) {
    int tile_count = (n + TILE_SIZE - 1) / TILE_SIZE, *counts = (int *)scratch + n;
    for (int shift = 0; shift < 32; shift += BITS_PER_PASS) {
        unsigned *destination = in == scratch ? out : scratch;
        count_digits<<<tile_count, BLOCK_SIZE>>>(in, n, shift, counts);
        scan_counts<<<1, BLOCK_SIZE>>>(counts, BIN_COUNT * tile_count);
        scatter_keys<<<tile_count, BLOCK_SIZE>>>(in, destination, n, shift, counts);
        in = destination;
    }
    CUDA_CHECK(cudaGetLastError());
}
