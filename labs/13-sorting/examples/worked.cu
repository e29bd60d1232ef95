// The worked kernels of lab 13: sorting networks, co-ranks, stable ranks and a staged scatter.
#include <algorithm>

#include "../../example.h"

#define ALL_LANES 0xffffffffu
#define BLOCK_SIZE 256
#define RUN_LENGTH 7    // The consecutive elements that one thread scans.
#define BYTE_VALUES 256 // The values that a byte can take.
#define BUCKET_COUNT 64
#define TILE_SIZE 2048

// Odd-even transposition sort: 32 steps, which compare only neighbours.
__device__ int sort_warp_odd_even(int key, int lane) {
    for (int step = 0; step < 32; step++) {
        int partner = min(max((lane + step) % 2 == 0 ? lane + 1 : lane - 1, 0), 31);
        int other = __shfl_sync(ALL_LANES, key, partner);
        key = lane < partner ? min(key, other) : max(key, other);
    }
    return key;
}

// A bitonic sort of the warp's 32 keys. Lane 0 returns the smallest, and lane 31 the largest.
__device__ int sort_warp(int key, int lane) {
    for (int size = 2; size <= 32; size *= 2) {
        for (int stride = size / 2; stride > 0; stride /= 2) {
            int other = __shfl_xor_sync(ALL_LANES, key, stride);
            bool is_ascending = (lane & size) == 0, is_lower = (lane & stride) == 0;
            key = is_lower == is_ascending ? min(key, other) : max(key, other);
        }
    }
    return key;
}

// Finds the upper median of each group of 32 values. Each block is one warp.
__global__ void median_bitonic(const int *values, int *medians) {
    int sorted = sort_warp(values[blockIdx.x * 32 + threadIdx.x], threadIdx.x);
    if (threadIdx.x == 16) medians[blockIdx.x] = sorted;
}

__global__ void median_odd_even(const int *values, int *medians) {
    int sorted = sort_warp_odd_even(values[blockIdx.x * 32 + threadIdx.x], threadIdx.x);
    if (threadIdx.x == 16) medians[blockIdx.x] = sorted;
}

// Returns how many of the k smallest elements of the sorted arrays a and b are in a.
__device__ int find_co_rank(int k, const int *a, int a_count, const int *b, int b_count) {
    int low = max(0, k - b_count), high = min(k, a_count);
    while (low < high) {
        int i = (low + high) / 2, j = k - i;
        if (a[i] <= b[j - 1])
            low = i + 1; // a[i] precedes b[j - 1], so it is among the first k too.
        else
            high = i;
    }
    return low;
}

// Thread t finds the element at index t * spacing of the merged arrays, without merging them.
__global__ void select_by_search(const int *a, int a_count, const int *b, int b_count, int spacing,
                                 int *quantiles) {
    int k = threadIdx.x * spacing;
    int i = find_co_rank(k, a, a_count, b, b_count), j = k - i;
    bool takes_a = j == b_count || (i < a_count && a[i] <= b[j]);
    quantiles[threadIdx.x] = takes_a ? a[i] : b[j];
}

__global__ void select_by_merging(const int *a, int a_count, const int *b, int b_count, int spacing,
                                  int *quantiles) {
    int element = 0;
    for (int i = 0, j = 0; i + j <= threadIdx.x * spacing;)
        element = j == b_count || (i < a_count && a[i] <= b[j]) ? a[i++] : b[j++];
    quantiles[threadIdx.x] = element;
}

// Replaces RUN_LENGTH consecutive values by their prefix sums, one after another.
__device__ void scan_run(int *run) {
    for (int k = 1; k < RUN_LENGTH; k++) run[k] += run[k - 1];
}

__global__ void scan_runs_staged(int *values) {
    __shared__ int tile[BLOCK_SIZE * RUN_LENGTH];
    values += blockIdx.x * BLOCK_SIZE * RUN_LENGTH;
    for (int i = threadIdx.x; i < BLOCK_SIZE * RUN_LENGTH; i += BLOCK_SIZE) tile[i] = values[i];
    __syncthreads();
    scan_run(tile + threadIdx.x * RUN_LENGTH);
    __syncthreads();
    for (int i = threadIdx.x; i < BLOCK_SIZE * RUN_LENGTH; i += BLOCK_SIZE) values[i] = tile[i];
}

__global__ void scan_runs_direct(int *values) {
    scan_run(values + (blockIdx.x * BLOCK_SIZE + threadIdx.x) * RUN_LENGTH);
}

// Returns the mask of the lanes that have this lane's 8-bit digit, as __match_any_sync does.
__device__ unsigned match_digit(int digit) {
    unsigned peers = ALL_LANES;
    for (int bit = 0; bit < 8; bit++) {
        bool is_set = digit & (1 << bit);
        unsigned votes = __ballot_sync(ALL_LANES, is_set);
        peers &= is_set ? votes : ~votes; // Keeps the lanes that agree on this bit.
    }
    return peers;
}

// Returns counters[digit] plus the number of lower lanes with this digit, and adds the warp's 32
// digits to its counters.
__device__ int rank_in_warp(int digit, int *counters) {
    unsigned peers = match_digit(digit);
    int lower_peer_count = __popc(peers & ((1u << threadIdx.x % 32) - 1));
    int earlier_count = counters[digit];
    __syncwarp(); // Every peer has read the counter before the lowest one updates it.
    if (lower_peer_count == 0) counters[digit] = earlier_count + __popc(peers);
    __syncwarp();
    return earlier_count + lower_peer_count;
}

// Sets ranks[i] to how often text[i] occurs before index i. One warp runs it, and 32 divides n.
__global__ void rank_by_match(const unsigned char *text, int n, int *ranks) {
    __shared__ int counters[BYTE_VALUES];
    for (int digit = threadIdx.x; digit < BYTE_VALUES; digit += 32) counters[digit] = 0;
    __syncwarp();
    for (int i = threadIdx.x; i < n; i += 32) ranks[i] = rank_in_warp(text[i], counters);
}

__global__ void rank_by_search(const unsigned char *text, int n, int *ranks) {
    for (int i = threadIdx.x; i < n; i += 32) {
        int rank = 0;
        for (int j = 0; j < i; j++) rank += text[j] == text[i];
        ranks[i] = rank;
    }
}

__global__ void bucket_direct(const int *in, int *out, const int *starts) {
    __shared__ int next_indices[BUCKET_COUNT];
    if (threadIdx.x < BUCKET_COUNT)
        next_indices[threadIdx.x] = starts[threadIdx.x * gridDim.x + blockIdx.x];
    __syncthreads();
    for (int i = threadIdx.x; i < TILE_SIZE; i += BLOCK_SIZE) {
        int key = in[blockIdx.x * TILE_SIZE + i];
        out[atomicAdd(&next_indices[key % BUCKET_COUNT], 1)] = key;
    }
}

// Groups keys by key % BUCKET_COUNT, in no particular order within a bucket. `starts` is the
// exclusive scan of counts[bucket][tile], followed by the total. Every tile is full.
__global__ void bucket_staged(const int *in, int *out, const int *starts) {
    __shared__ int tile[TILE_SIZE], next_indices[BUCKET_COUNT], offsets[BUCKET_COUNT];
    if (threadIdx.x == 0) {
        for (int bucket = 0, tile_start = 0; bucket < BUCKET_COUNT; bucket++) {
            const int *start = &starts[bucket * gridDim.x + blockIdx.x];
            next_indices[bucket] = tile_start;
            offsets[bucket] = start[0] - tile_start; // Index in `out` minus index in `tile`.
            tile_start += start[1] - start[0];
        }
    }
    __syncthreads();
    for (int i = threadIdx.x; i < TILE_SIZE; i += BLOCK_SIZE) {
        int key = in[blockIdx.x * TILE_SIZE + i];
        tile[atomicAdd(&next_indices[key % BUCKET_COUNT], 1)] = key; // Not stable.
    }
    __syncthreads();
    for (int i = threadIdx.x; i < TILE_SIZE; i += BLOCK_SIZE)
        out[offsets[tile[i] % BUCKET_COUNT] + i] = tile[i];
}

static void check_medians(void) {
    const int group_count = 100;
    managed_array<int> values(32 * group_count, 1000), medians(group_count);
    int expected[group_count], sorted[32];
    for (int group = 0; group < group_count; group++) {
        std::partial_sort_copy(values + 32 * group, values + 32 * (group + 1), sorted, sorted + 32);
        expected[group] = sorted[16];
    }
    median_odd_even<<<group_count, 32>>>(values, medians);
    check_and_clear(medians, expected, group_count);
    median_bitonic<<<group_count, 32>>>(values, medians);
    check_and_clear(medians, expected, group_count);
}

static void check_quantiles(void) {
    const int a_count = 3000, b_count = 1096, spacing = 128;
    managed_array<int> a(a_count, 10000), b(b_count, 10000), quantiles(32);
    int merged[a_count + b_count], expected[32];
    std::sort(a.data, a + a_count);
    std::sort(b.data, b + b_count);
    std::merge(a.data, a + a_count, b.data, b + b_count, merged);
    for (int t = 0; t < 32; t++) expected[t] = merged[t * spacing];
    select_by_merging<<<1, 32>>>(a, a_count, b, b_count, spacing, quantiles);
    check_and_clear(quantiles, expected, 32);
    select_by_search<<<1, 32>>>(a, a_count, b, b_count, spacing, quantiles);
    check_and_clear(quantiles, expected, 32);
}

static void check_runs(void (*kernel)(int *)) {
    const int block_count = 4, n = block_count * BLOCK_SIZE * RUN_LENGTH;
    managed_array<int> values(n, 100);
    int expected[n];
    for (int i = 0; i < n; i++) expected[i] = values[i] + (i % RUN_LENGTH ? expected[i - 1] : 0);
    kernel<<<block_count, BLOCK_SIZE>>>(values);
    check_and_clear(values, expected, n);
}

static void check_ranks(void) {
    const int n = 512;
    managed_array<unsigned char> text(n, 200);
    managed_array<int> ranks(n);
    int expected[n], counts[BYTE_VALUES] = {};
    for (int i = 0; i < n; i++) expected[i] = counts[text[i]]++;
    rank_by_search<<<1, 32>>>(text, n, ranks);
    check_and_clear(ranks, expected, n);
    rank_by_match<<<1, 32>>>(text, n, ranks);
    check_and_clear(ranks, expected, n);
}

static void check_buckets(void (*kernel)(const int *, int *, const int *)) {
    const int tile_count = 8, n = tile_count * TILE_SIZE, cell_count = BUCKET_COUNT * tile_count;
    managed_array<int> in(n, 1 << 20), out(n), starts(cell_count + 1);
    for (int i = 0; i < n; i++) {
        in[i] >>= 8; // The generator's low bits have a short period.
        starts[in[i] % BUCKET_COUNT * tile_count + i / TILE_SIZE + 1]++;
    }
    for (int cell = 1; cell <= cell_count; cell++) starts[cell] += starts[cell - 1];
    kernel<<<tile_count, BLOCK_SIZE>>>(in, out, starts);
    synchronize_device();
    for (int i = 1; i < n; i++) assert(out[i - 1] % BUCKET_COUNT <= out[i] % BUCKET_COUNT);
    std::sort(in.data, in + n);
    std::sort(out.data, out + n);
    check_and_clear(out, in.data, n);
}

int main(void) {
    check_medians();
    check_quantiles();
    check_runs(scan_runs_direct);
    check_runs(scan_runs_staged);
    check_ranks();
    check_buckets(bucket_direct);
    check_buckets(bucket_staged);
    puts("All results are correct.");
}
