// A scan that reads and writes each element once, by Merrill and Garland's decoupled look-back.
//
// A block keeps its tile in registers, and publishes the tile's total at once. It then sums what
// earlier tiles have published, going back until it meets one that already has its inclusive
// prefix.
#include "lab.h"

#define BLOCK_SIZE 256
#define WARPS (BLOCK_SIZE / WARP_SIZE)
#define LOADS 16            // The 16-byte loads that a thread has in flight.
#define ROW (4 * WARP_SIZE) // The elements that a warp loads at once.
#define TILE (WARPS * LOADS * ROW)

// A tile's state and its sum share one 64-bit word, so they arrive together without a fence.
typedef unsigned long long status;
enum { NOT_READY, AGGREGATE, INCLUSIVE_PREFIX };

__device__ void publish(volatile status *slot, int state, int sum) {
    *slot = (status)state << 32 | (unsigned)sum;
}

__device__ int warp_scan(int value, int lane) {
#pragma unroll
    for (int offset = 1; offset < WARP_SIZE; offset *= 2) {
        int lower = __shfl_up_sync(ALL_LANES, value, offset);
        if (lane >= offset) value += lower;
    }
    return value;
}

__device__ int last_lane(int value) {
    return __shfl_sync(ALL_LANES, value, WARP_SIZE - 1);
}

// Returns the sum of all tiles before this one. A whole warp calls it, and looks at 32 at a time.
__device__ int look_back(const volatile status *statuses, int tile, int lane) {
    int sum = 0;
    for (int earlier = tile - 1 - lane;; earlier -= WARP_SIZE) {
        status seen;
        do seen = earlier >= 0 ? statuses[earlier] : (status)INCLUSIVE_PREFIX << 32;
        while (__any_sync(ALL_LANES, seen >> 32 == NOT_READY));
        unsigned complete = __ballot_sync(ALL_LANES, seen >> 32 == INCLUSIVE_PREFIX);
        int nearest = complete ? __ffs(complete) - 1 : WARP_SIZE - 1;
        sum += __shfl_sync(ALL_LANES, warp_scan((int)seen, lane), nearest);
        if (complete) return sum;
    }
}

// cudaMalloc aligns both arrays well enough for int4.
__device__ int4 load_four(const int *in, int i, int n) {
    if (i + 4 <= n) return *(const int4 *)(in + i);
    return make_int4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
}

__device__ void store_four(int *out, int i, int n, int4 four) {
    if (i + 4 <= n) {
        *(int4 *)(out + i) = four;
        return;
    }
    if (i < n) out[i] = four.x;
    if (i + 1 < n) out[i + 1] = four.y;
    if (i + 2 < n) out[i + 2] = four.z;
}

__global__ void __launch_bounds__(BLOCK_SIZE)
    scan_kernel(const int *__restrict__ in, int *__restrict__ out, int n, status *statuses,
                int *tile_counter) {
    __shared__ int tile_index, warp_totals[WARPS], warp_starts[WARPS];
    int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;

    // Tiles are assigned as blocks start, so none waits for a block that is not running.
    if (threadIdx.x == 0) tile_index = atomicAdd(tile_counter, 1);
    __syncthreads();
    int tile = tile_index;
    int first = tile * TILE + warp * LOADS * ROW + 4 * lane;

    int4 elements[LOADS];
#pragma unroll
    for (int k = 0; k < LOADS; k++) elements[k] = load_four(in, first + k * ROW, n);

    // Later tiles are waiting for the total, so it comes before the scan itself.
    int total = 0;
#pragma unroll
    for (int k = 0; k < LOADS; k++)
        total += elements[k].x + elements[k].y + elements[k].z + elements[k].w;
    total = warp_scan(total, lane);
    if (lane == WARP_SIZE - 1) warp_totals[warp] = total;
    __syncthreads();

    if (warp == 0) {
        int warp_total = lane < WARPS ? warp_totals[lane] : 0;
        int prefix = warp_scan(warp_total, lane);
        if (lane == WARP_SIZE - 1) publish(&statuses[tile], AGGREGATE, prefix);
        int before = look_back(statuses, tile, lane);
        if (lane == WARP_SIZE - 1) publish(&statuses[tile], INCLUSIVE_PREFIX, before + prefix);
        if (lane < WARPS) warp_starts[lane] = before + prefix - warp_total;
    }
    __syncthreads();

    // A thread scans its four neighbours by itself, so one warp scan serves 128 elements.
    int carry = warp_starts[warp];
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        int4 v = elements[k];
        int end = carry + warp_scan(v.x + v.y + v.z + v.w, lane);
        store_four(out, first + k * ROW, n,
                   make_int4(end - v.w - v.z - v.y, end - v.w - v.z, end - v.w, end));
        carry = last_lane(end);
    }
}

void scan(const int *in, int *out, int n, int *scratch) {
    int tiles = (n + TILE - 1) / TILE;
    status *statuses = (status *)scratch;
    int *tile_counter = (int *)(statuses + tiles);
    CUDA_CHECK(cudaMemsetAsync(scratch, 0, (tiles + 1) * sizeof(status)));
    scan_kernel<<<tiles, BLOCK_SIZE>>>(in, out, n, statuses, tile_counter);
    CUDA_CHECK(cudaGetLastError());
}
