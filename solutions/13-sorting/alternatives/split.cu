// Eight stable splits by one bit each. A thread owns consecutive keys, and a Kogge-Stone scan in
// shared memory counts the zeros before them.
#include <limits.h>

#include "lab.h"

#define BLOCK_SIZE 512
#define KEYS_PER_THREAD (SPLIT_TILE_SIZE / BLOCK_SIZE)

__global__ void split_kernel(const unsigned *in, unsigned *out, int n, int shift) {
    __shared__ unsigned tile[SPLIT_TILE_SIZE];
    __shared__ int zero_counts[BLOCK_SIZE];
    int t = threadIdx.x, start = blockIdx.x * SPLIT_TILE_SIZE;
    for (int i = t; i < SPLIT_TILE_SIZE; i += BLOCK_SIZE)
        tile[i] = start + i < n ? in[start + i] : UINT_MAX;
    for (int bit = shift; bit < shift + DIGIT_BITS; bit++) {
        __syncthreads();
        unsigned keys[KEYS_PER_THREAD];
        int zero_count = 0;
        for (int k = 0; k < KEYS_PER_THREAD; k++) {
            keys[k] = tile[t * KEYS_PER_THREAD + k];
            zero_count += !(keys[k] >> bit & 1);
        }
        zero_counts[t] = zero_count;
        for (int offset = 1; offset < BLOCK_SIZE; offset *= 2) {
            __syncthreads();
            int lower = t >= offset ? zero_counts[t - offset] : 0;
            __syncthreads();
            zero_counts[t] += lower;
        }
        __syncthreads();
        int zero_index = zero_counts[t] - zero_count;
        int one_index = zero_counts[BLOCK_SIZE - 1] + t * KEYS_PER_THREAD - zero_index;
        for (int k = 0; k < KEYS_PER_THREAD; k++)
            tile[keys[k] >> bit & 1 ? one_index++ : zero_index++] = keys[k];
    }
    __syncthreads();
    for (int i = t; i < SPLIT_TILE_SIZE && start + i < n; i += BLOCK_SIZE) out[start + i] = tile[i];
}

void split_tiles(const unsigned *in, unsigned *out, int n, int shift) {
    split_kernel<<<(n + SPLIT_TILE_SIZE - 1) / SPLIT_TILE_SIZE, BLOCK_SIZE>>>(in, out, n, shift);
    CUDA_CHECK(cudaGetLastError());
}
