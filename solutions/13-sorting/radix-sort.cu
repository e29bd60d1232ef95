// An LSD radix sort with 8-bit digits. Each pass counts every tile's digits, scans the counts, and
// then splits each tile in shared memory, so that keys with equal digits are stored together.
#include <limits.h>

#include "lab.h"

#define BLOCK_SIZE RADIX // Thread d also handles the counters of digit d.
#define WARP_COUNT (BLOCK_SIZE / WARP_SIZE)
#define KEYS_PER_THREAD 16
#define TILE_SIZE (BLOCK_SIZE * KEYS_PER_THREAD)

__device__ int get_digit(unsigned key, int shift) {
    return (key >> shift) % RADIX;
}

// Returns the sum of `value` over the lower threads of the block, and sets *total to that over all.
__device__ int scan_block(int value, int *total) {
    __shared__ int warp_totals[WARP_COUNT];
    int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
    int sum = value;
    for (int offset = 1; offset < WARP_SIZE; offset *= 2) {
        int lower = __shfl_up_sync(ALL_LANES, sum, offset);
        if (lane >= offset) sum += lower;
    }
    if (lane == WARP_SIZE - 1) warp_totals[warp] = sum;
    __syncthreads();
    *total = 0;
    for (int w = 0; w < WARP_COUNT; w++) {
        if (w < warp) sum += warp_totals[w];
        *total += warp_totals[w];
    }
    __syncthreads(); // The next call overwrites warp_totals.
    return sum - value;
}

// Returns the mask of the lanes that have this lane's digit. Unlike __match_any_sync, it takes no
// longer when the digits differ.
__device__ unsigned match_digit(int digit) {
    unsigned peers = ALL_LANES;
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
        bool is_set = digit & (1 << bit);
        unsigned votes = __ballot_sync(ALL_LANES, is_set);
        peers &= is_set ? votes : ~votes;
    }
    return peers;
}

// Returns counters[digit] plus the number of lower lanes with this digit, and adds the warp's 32
// digits to its counters.
__device__ int rank_in_warp(int digit, int *counters) {
    unsigned peers = match_digit(digit);
    int lower_peer_count = __popc(peers & ((1u << threadIdx.x % WARP_SIZE) - 1));
    int earlier_count = counters[digit];
    __syncwarp();
    if (lower_peer_count == 0) counters[digit] = earlier_count + __popc(peers);
    __syncwarp();
    return earlier_count + lower_peer_count;
}

// Sets counts[digit][tile] to the number of the tile's keys that have the digit.
__global__ void count_digits(const unsigned *in, int n, int shift, int *counts) {
    __shared__ int histogram[RADIX];
    histogram[threadIdx.x] = 0;
    __syncthreads();
    unsigned keys[KEYS_PER_THREAD];
    int first = blockIdx.x * TILE_SIZE + threadIdx.x;
    for (int k = 0; k < KEYS_PER_THREAD; k++)
        if (first + k * BLOCK_SIZE < n) keys[k] = in[first + k * BLOCK_SIZE];
    for (int k = 0; k < KEYS_PER_THREAD; k++)
        if (first + k * BLOCK_SIZE < n) atomicAdd(&histogram[get_digit(keys[k], shift)], 1);
    __syncthreads();
    counts[threadIdx.x * gridDim.x + blockIdx.x] = histogram[threadIdx.x];
}

// Block d replaces row d of `counts` by its exclusive scan, and sets digit_totals[d] to its sum.
__global__ void scan_counts(int *counts, int tile_count, int *digit_totals) {
    int *row = counts + blockIdx.x * tile_count;
    int carry = 0;
    for (int first = 0; first < tile_count; first += BLOCK_SIZE) {
        int tile = first + threadIdx.x, total;
        int prefix = scan_block(tile < tile_count ? row[tile] : 0, &total);
        if (tile < tile_count) row[tile] = carry + prefix;
        carry += total;
    }
    if (threadIdx.x == 0) digit_totals[blockIdx.x] = carry;
}

__global__ void scatter_keys(const unsigned *in, unsigned *out, int n, int shift,
                             const int *scanned_counts, const int *digit_totals) {
    __shared__ unsigned tile[TILE_SIZE];
    __shared__ int counters[WARP_COUNT][RADIX];
    __shared__ int output_offsets[RADIX]; // For each digit: index in `out` minus index in `tile`.
    int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
    int tile_start = blockIdx.x * TILE_SIZE;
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
    int digit = threadIdx.x, digit_count = 0, total;
    for (int w = 0; w < WARP_COUNT; w++) digit_count += counters[w][digit];
    int start = scan_block(digit_count, &total);
    int smaller_digit_count = scan_block(digit_totals[digit], &total);
    int earlier_tiles_count = scanned_counts[digit * gridDim.x + blockIdx.x];
    output_offsets[digit] = smaller_digit_count + earlier_tiles_count - start;
    for (int w = 0; w < WARP_COUNT; w++) {
        int count = counters[w][digit];
        counters[w][digit] = start;
        start += count;
    }
    __syncthreads();

    for (int k = 0; k < KEYS_PER_THREAD; k++)
        tile[counters[warp][get_digit(keys[k], shift)] + ranks[k]] = keys[k];
    __syncthreads();
    for (int i = threadIdx.x; i < min(TILE_SIZE, n - tile_start); i += BLOCK_SIZE)
        out[output_offsets[get_digit(tile[i], shift)] + i] = tile[i];
}

void radix_sort(const unsigned *in, unsigned *out, int n, unsigned *scratch) {
    int tile_count = (n + TILE_SIZE - 1) / TILE_SIZE;
    int *digit_totals = (int *)scratch + n, *counts = digit_totals + RADIX;
    const unsigned *source = in;
    for (int pass = 0; pass < 32 / DIGIT_BITS; pass++) {
        unsigned *destination = pass % 2 == 0 ? scratch : out;
        int shift = pass * DIGIT_BITS;
        count_digits<<<tile_count, BLOCK_SIZE>>>(source, n, shift, counts);
        scan_counts<<<RADIX, BLOCK_SIZE>>>(counts, tile_count, digit_totals);
        scatter_keys<<<tile_count, BLOCK_SIZE>>>(source, destination, n, shift, counts,
                                                 digit_totals);
        source = destination;
    }
    CUDA_CHECK(cudaGetLastError());
}
