// Scan, then add: each block scans its segment, and a last pass adds the segment's offset.
#include "lab.h"

enum { THREADS = 256 };

__device__ int warp_scan(int value) {
    for (int offset = 1; offset < WARP_SIZE; offset *= 2) {
        int lower = __shfl_up_sync(ALL_LANES, value, offset);
        value += threadIdx.x % WARP_SIZE >= offset ? lower : 0;
    }
    return value;
}

__global__ void scan_segments(const int *in, int *out, int n, int *totals) {
    __shared__ int warp_totals[THREADS / WARP_SIZE];
    int i = blockIdx.x * THREADS + threadIdx.x, warp = threadIdx.x / WARP_SIZE;
    int prefix = warp_scan(i < n ? in[i] : 0);
    if (threadIdx.x % WARP_SIZE == WARP_SIZE - 1) warp_totals[warp] = prefix;
    __syncthreads();
    for (int before = 0; before < warp; before++) prefix += warp_totals[before];
    if (i < n) out[i] = prefix;
    if (threadIdx.x == THREADS - 1) totals[blockIdx.x] = prefix;
}

__global__ void add_offsets(int *out, int n, const int *totals) {
    int i = (blockIdx.x + 1) * THREADS + threadIdx.x;
    if (i < n) out[i] += totals[blockIdx.x];
}

void scan(const int *in, int *out, int n, int *scratch) {
    int segments = (n - 1) / THREADS + 1;
    scan_segments<<<segments, THREADS>>>(in, out, n, scratch);
    if (segments == 1) return;
    scan(scratch, scratch, segments, scratch + segments);
    add_offsets<<<segments - 1, THREADS>>>(out, n, scratch);
}
