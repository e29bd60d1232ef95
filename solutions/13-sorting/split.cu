// A stable sort of each tile by one digit. A key's index is the number of keys with smaller digits,
// plus those with its digit in earlier warps, plus its rank in its own warp.
#include <limits.h>

#include "lab.h"

#define BLOCK_SIZE RADIX // Thread d also handles the counters of digit d.
#define WARP_COUNT (BLOCK_SIZE / WARP_SIZE)
#define KEYS_PER_THREAD (SPLIT_TILE_SIZE / BLOCK_SIZE)

__device__ int get_digit(unsigned key, int shift) {
    return (key >> shift) % RADIX;
}

// Returns the sum of `value` over the lower threads of the block.
__device__ int scan_block(int value) {
    __shared__ int warp_totals[WARP_COUNT];
    int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
    int sum = value;
    for (int offset = 1; offset < WARP_SIZE; offset *= 2) {
        int lower = __shfl_up_sync(ALL_LANES, sum, offset);
        if (lane >= offset) sum += lower;
    }
    if (lane == WARP_SIZE - 1) warp_totals[warp] = sum;
    __syncthreads();
    for (int w = 0; w < warp; w++) sum += warp_totals[w];
    return sum - value;
}

// Returns counters[digit] plus the number of lower lanes with this digit, and adds the warp's 32
// digits to its counters.
__device__ int rank_in_warp(int digit, int *counters) {
    unsigned peers = __match_any_sync(ALL_LANES, digit);
    int lower_peer_count = __popc(peers & ((1u << threadIdx.x % WARP_SIZE) - 1));
    int earlier_count = counters[digit];
    __syncwarp(); // Every peer has read the counter before the lowest one updates it.
    if (lower_peer_count == 0) counters[digit] = earlier_count + __popc(peers);
    __syncwarp();
    return earlier_count + lower_peer_count;
}

__global__ void split_kernel(const unsigned *in, unsigned *out, int n, int shift) {
    __shared__ unsigned tile[SPLIT_TILE_SIZE];
    __shared__ int counters[WARP_COUNT][RADIX];
    int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
    int tile_start = blockIdx.x * SPLIT_TILE_SIZE;
    for (int w = 0; w < WARP_COUNT; w++) counters[w][threadIdx.x] = 0;
    __syncthreads();

    // Each warp takes consecutive keys. The padding has the largest digit, so it stays at the end.
    unsigned keys[KEYS_PER_THREAD];
    int ranks[KEYS_PER_THREAD];
    for (int k = 0; k < KEYS_PER_THREAD; k++) {
        int i = tile_start + (warp * KEYS_PER_THREAD + k) * WARP_SIZE + lane;
        keys[k] = i < n ? in[i] : UINT_MAX;
    }
#pragma unroll
    for (int k = 0; k < KEYS_PER_THREAD; k++)
        ranks[k] = rank_in_warp(get_digit(keys[k], shift), counters[warp]);
    __syncthreads();

    // Each counter becomes the index in `tile` of the warp's first key with that digit.
    int digit = threadIdx.x, digit_count = 0;
    for (int w = 0; w < WARP_COUNT; w++) digit_count += counters[w][digit];
    int start = scan_block(digit_count);
    for (int w = 0; w < WARP_COUNT; w++) {
        int count = counters[w][digit];
        counters[w][digit] = start;
        start += count;
    }
    __syncthreads();

    for (int k = 0; k < KEYS_PER_THREAD; k++)
        tile[counters[warp][get_digit(keys[k], shift)] + ranks[k]] = keys[k];
    __syncthreads();
    for (int i = threadIdx.x; i < min(SPLIT_TILE_SIZE, n - tile_start); i += BLOCK_SIZE)
        out[tile_start + i] = tile[i];
}

void split_tiles(const unsigned *in, unsigned *out, int n, int shift) {
    int tile_count = (n + SPLIT_TILE_SIZE - 1) / SPLIT_TILE_SIZE;
    split_kernel<<<tile_count, BLOCK_SIZE>>>(in, out, n, shift);
    CUDA_CHECK(cudaGetLastError());
}
