// Onesweep, by Adinets and Merrill: a radix sort that reads the keys once to count all four digits,
// and then reads and writes them once in each pass.
//
// A pass needs to know how many keys of earlier tiles have each digit. Each block publishes its own
// counts early, ranks its keys, and then sums the earlier tiles' counts by decoupled look-back.
#include <limits.h>

#include "lab.h"

#define BLOCK_SIZE RADIX // Thread d also handles the counters of digit d.
#define WARP_COUNT (BLOCK_SIZE / WARP_SIZE)
#define KEYS_PER_THREAD 36
#define TILE_SIZE (BLOCK_SIZE * KEYS_PER_THREAD)
#define BLOCKS_PER_SM 3 // Limits a thread to 80 registers.
#define PASS_COUNT (32 / DIGIT_BITS)
#define LOOK_BACK_WINDOW 4 // The statuses that a thread loads at once.
#define MAX_HISTOGRAM_BLOCKS 2048

// A status holds a flag and a count in one word, so that both arrive together without a fence.
// It is 0 until the tile has published anything.
#define HAS_TILE_COUNT (1u << 30) // The count is of this tile alone.
#define HAS_PREFIX (1u << 31)     // The count is the output index after this tile's keys.
#define COUNT_MASK (HAS_TILE_COUNT - 1)

// What one pass keeps in `scratch`, besides its statuses.
struct pass_state {
    unsigned digit_starts[RADIX]; // First the digits' totals, and then their exclusive scan.
    unsigned next_tile_index;
};

__device__ unsigned get_digit(unsigned key, int pass) {
    return __byte_perm(key, 0, 0x4440 + pass); // Extracts byte `pass` in one instruction.
}

// Returns the sum of `value` over the lower threads of the block.
__device__ unsigned scan_block(unsigned value) {
    __shared__ unsigned warp_totals[WARP_COUNT];
    int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
    unsigned sum = value;
    for (int offset = 1; offset < WARP_SIZE; offset *= 2) {
        unsigned lower = __shfl_up_sync(ALL_LANES, sum, offset);
        if (lane >= offset) sum += lower;
    }
    if (lane == WARP_SIZE - 1) warp_totals[warp] = sum;
    __syncthreads();
    for (int w = 0; w < WARP_COUNT - 1; w++)
        if (w < warp) sum += warp_totals[w];
    return sum - value;
}

__global__ void count_digits(const unsigned *__restrict__ in, int n, pass_state *states) {
    __shared__ unsigned histograms[PASS_COUNT][RADIX];
    for (int pass = 0; pass < PASS_COUNT; pass++) histograms[pass][threadIdx.x] = 0;
    __syncthreads();
    auto count_key = [&](unsigned key) {
        for (int pass = 0; pass < PASS_COUNT; pass++)
            atomicAdd(&histograms[pass][get_digit(key, pass)], 1);
    };
    int thread_index = blockIdx.x * BLOCK_SIZE + threadIdx.x;
    for (int i = thread_index; i < n / 4; i += gridDim.x * BLOCK_SIZE) {
        uint4 keys = ((const uint4 *)in)[i]; // cudaMalloc aligns `in` well enough.
        count_key(keys.x);
        count_key(keys.y);
        count_key(keys.z);
        count_key(keys.w);
    }
    if (thread_index < n % 4) count_key(in[n - 1 - thread_index]);
    __syncthreads();
    for (int pass = 0; pass < PASS_COUNT; pass++)
        atomicAdd(&states[pass].digit_starts[threadIdx.x], histograms[pass][threadIdx.x]);
}

__global__ void scan_totals(pass_state *states) {
    unsigned *digit_starts = states[blockIdx.x].digit_starts;
    digit_starts[threadIdx.x] = scan_block(digit_starts[threadIdx.x]);
}

// Returns the mask of the lanes that have this lane's digit. Each step takes a ballot of one bit,
// and inverts it in the lanes where that bit is 0. It is in PTX so that both use one predicate:
// written in C, it makes the whole sort about a fifth slower.
__device__ unsigned match_digit(unsigned digit) {
    unsigned peers = ALL_LANES;
#pragma unroll
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
        unsigned votes;
        asm volatile("{ .reg .pred p;"
                     " setp.ne.u32 p, %1, 0;"
                     " vote.ballot.sync.b32 %0, p, 0xffffffff;"
                     " @!p not.b32 %0, %0; }"
                     : "=r"(votes)
                     : "r"(digit & (1 << bit)));
        peers &= votes;
    }
    return peers;
}

// Returns counters[digit] plus the number of lower lanes with this digit, and adds the warp's 32
// digits to its counters.
__device__ unsigned rank_in_warp(unsigned digit, unsigned *counters) {
    int lane = threadIdx.x % WARP_SIZE;
    unsigned peers = match_digit(digit);
    unsigned rank = counters[digit] + __popc(peers & ((1u << lane) - 1));
    __syncwarp();
    if (peers >> lane == 1) counters[digit] = rank + 1; // The highest peer.
    __syncwarp();
    return rank;
}

// Returns the output index of this tile's first key with one digit. `column` points to that digit's
// status in tile 0, which always has a prefix, so the search ends there at the latest.
__device__ unsigned look_back(const volatile unsigned *column, int tile_index) {
    unsigned sum = 0;
    for (int nearest = tile_index - 1;; nearest -= LOOK_BACK_WINDOW) {
        unsigned window[LOOK_BACK_WINDOW];
#pragma unroll
        for (int k = 0; k < LOOK_BACK_WINDOW; k++) window[k] = column[max(nearest - k, 0) * RADIX];
#pragma unroll
        for (int k = 0; k < LOOK_BACK_WINDOW; k++) {
            while (window[k] == 0) window[k] = column[(nearest - k) * RADIX];
            sum += window[k] & COUNT_MASK;
            if (window[k] & HAS_PREFIX) return sum;
        }
    }
}

// Gives each warp consecutive keys. The padding has the largest digit, so it stays at the end.
__device__ void load_keys(const unsigned *tile_keys, int key_count, unsigned *keys) {
    int first = threadIdx.x / WARP_SIZE * KEYS_PER_THREAD * WARP_SIZE + threadIdx.x % WARP_SIZE;
    if (key_count == TILE_SIZE) {
#pragma unroll
        for (int k = 0; k < KEYS_PER_THREAD; k++) keys[k] = tile_keys[first + k * WARP_SIZE];
        return;
    }
#pragma unroll
    for (int k = 0; k < KEYS_PER_THREAD; k++)
        keys[k] = first + k * WARP_SIZE < key_count ? tile_keys[first + k * WARP_SIZE] : UINT_MAX;
}

__global__ void __launch_bounds__(BLOCK_SIZE, BLOCKS_PER_SM)
    scatter_keys(const unsigned *__restrict__ in, unsigned *__restrict__ out, int n, int pass,
                 pass_state *state, volatile unsigned *statuses) {
    __shared__ unsigned tile[TILE_SIZE], counters[WARP_COUNT][RADIX];
    __shared__ unsigned output_offsets[RADIX]; // For each digit: index in `out` minus in `tile`.
    __shared__ int shared_tile_index;
    int warp = threadIdx.x / WARP_SIZE, digit = threadIdx.x;

    // Tiles are assigned in the order in which blocks start, so none waits for an unscheduled one.
    if (threadIdx.x == 0) shared_tile_index = atomicAdd(&state->next_tile_index, 1);
    for (int w = 0; w < WARP_COUNT; w++) counters[w][digit] = 0;
    __syncthreads();
    int tile_index = shared_tile_index, key_count = min(TILE_SIZE, n - tile_index * TILE_SIZE);
    unsigned keys[KEYS_PER_THREAD];
    load_keys(in + tile_index * TILE_SIZE, key_count, keys);

    // Later tiles wait for the counts, so they come before the ranking. With get_digit() here, the
    // compiler would keep every digit in a register until the ranking, and spill.
#pragma unroll
    for (int k = 0; k < KEYS_PER_THREAD; k++)
        atomicAdd(&counters[warp][(keys[k] >> pass * DIGIT_BITS) % RADIX], 1);
    __syncthreads();
    unsigned digit_count = 0;
    for (int w = 0; w < WARP_COUNT; w++) digit_count += counters[w][digit];
    volatile unsigned *status = &statuses[tile_index * RADIX + digit];
    *status = tile_index > 0 ? HAS_TILE_COUNT | digit_count
                             : HAS_PREFIX | (state->digit_starts[digit] + digit_count);

    // Each counter becomes the index in `tile` of the warp's first key with that digit.
    unsigned digit_start = scan_block(digit_count);
    for (unsigned w = 0, start = digit_start; w < WARP_COUNT; w++) {
        unsigned count = counters[w][digit];
        counters[w][digit] = start;
        start += count;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < KEYS_PER_THREAD; k++)
        tile[rank_in_warp(get_digit(keys[k], pass), counters[warp])] = keys[k];

    unsigned output_start =
        tile_index > 0 ? look_back(statuses + digit, tile_index) : state->digit_starts[digit];
    *status = HAS_PREFIX | (output_start + digit_count);
    output_offsets[digit] = output_start - digit_start;
    __syncthreads();

    auto store_key = [&](int i) { out[output_offsets[get_digit(tile[i], pass)] + i] = tile[i]; };
    if (key_count == TILE_SIZE) {
#pragma unroll
        for (int k = 0; k < KEYS_PER_THREAD; k++) store_key(k * BLOCK_SIZE + threadIdx.x);
    } else {
        for (int i = threadIdx.x; i < key_count; i += BLOCK_SIZE) store_key(i);
    }
}

void radix_sort(const unsigned *in, unsigned *out, int n, unsigned *scratch) {
    // `scratch` holds a second array of keys, each pass's statuses, and each pass's state.
    int tile_count = (n + TILE_SIZE - 1) / TILE_SIZE, status_count = tile_count * RADIX;
    unsigned *statuses = scratch + (n + WARP_SIZE - 1) / WARP_SIZE * WARP_SIZE;
    pass_state *states = (pass_state *)(statuses + PASS_COUNT * status_count);
    CUDA_CHECK(cudaMemsetAsync(statuses, 0, (char *)(states + PASS_COUNT) - (char *)statuses));

    count_digits<<<min(tile_count, MAX_HISTOGRAM_BLOCKS), BLOCK_SIZE>>>(in, n, states);
    scan_totals<<<PASS_COUNT, BLOCK_SIZE>>>(states);
    const unsigned *source = in;
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        unsigned *destination = pass % 2 == 0 ? scratch : out;
        scatter_keys<<<tile_count, BLOCK_SIZE>>>(source, destination, n, pass, &states[pass],
                                                 statuses + pass * status_count);
        source = destination;
    }
    CUDA_CHECK(cudaGetLastError());
}
