// An inclusive scan of a whole array: reduce each segment, scan those totals, and then scan each
// segment from where the ones before it end. A warp handles a segment, so nothing needs a barrier.
#include "lab.h"

#define BLOCK_SIZE 256
#define WARPS (BLOCK_SIZE / WARP_SIZE)
#define SEGMENT 512 // The elements that one warp handles.

// Returns the sum of `value` over this lane and all lower ones.
__device__ int warp_scan(int value, int lane) {
    for (int offset = 1; offset < WARP_SIZE; offset *= 2) {
        int lower = __shfl_up_sync(ALL_LANES, value, offset);
        if (lane >= offset) value += lower;
    }
    return value;
}

__global__ void totals_kernel(const int *in, int *totals, int n) {
    int lane = threadIdx.x % WARP_SIZE;
    int segment = blockIdx.x * WARPS + threadIdx.x / WARP_SIZE;
    int start = segment * SEGMENT;
    if (start >= n) return;

    int thread_sum = 0;
    for (int k = lane; k < SEGMENT; k += WARP_SIZE)
        if (start + k < n) thread_sum += in[start + k];
    thread_sum = warp_scan(thread_sum, lane);
    if (lane == WARP_SIZE - 1) totals[segment] = thread_sum;
}

// `in` and `out` may be the same array, since each element is read and written by one thread.
__global__ void scan_kernel(const int *in, int *out, int n, const int *scanned_totals) {
    int lane = threadIdx.x % WARP_SIZE;
    int segment = blockIdx.x * WARPS + threadIdx.x / WARP_SIZE;
    int start = segment * SEGMENT;
    if (start >= n) return;

    int carry = segment > 0 ? scanned_totals[segment - 1] : 0;
    // Every lane makes every pass, even beyond the end, because the shuffles need all 32.
    for (int k = 0; k < SEGMENT; k += WARP_SIZE) {
        int i = start + k + lane;
        int prefix = carry + warp_scan(i < n ? in[i] : 0, lane);
        if (i < n) out[i] = prefix;
        carry = __shfl_sync(ALL_LANES, prefix, WARP_SIZE - 1);
    }
}

void scan(const int *in, int *out, int n, int *scratch) {
    int segments = (n + SEGMENT - 1) / SEGMENT;
    int blocks = (segments + WARPS - 1) / WARPS;
    int *totals = scratch;
    if (segments > 1) {
        totals_kernel<<<blocks, BLOCK_SIZE>>>(in, totals, n);
        scan(totals, totals, segments, scratch + segments);
    }
    scan_kernel<<<blocks, BLOCK_SIZE>>>(in, out, n, totals);
    CUDA_CHECK(cudaGetLastError());
}
