// Stream compaction: count the positive values in each segment, scan the counts, and then scatter.
#include "lab.h"

#define BLOCK_SIZE 256
#define WARPS (BLOCK_SIZE / WARP_SIZE)
#define SEGMENT 512 // The elements that one warp handles.

__global__ void count_kernel(const int *in, int n, int *counts) {
    int lane = threadIdx.x % WARP_SIZE;
    int segment = blockIdx.x * WARPS + threadIdx.x / WARP_SIZE;
    int start = segment * SEGMENT;
    if (start >= n) return;

    int count = 0;
    for (int k = 0; k < SEGMENT; k += WARP_SIZE) {
        int i = start + k + lane;
        count += __popc(__ballot_sync(ALL_LANES, i < n && in[i] > 0));
    }
    if (lane == 0) counts[segment] = count;
}

// Replaces each count with the sum of those before it. They are few, so one warp is enough.
__global__ void offsets_kernel(int *counts, int segments, int *kept) {
    int lane = threadIdx.x;
    int carry = 0;
    for (int first = 0; first < segments; first += WARP_SIZE) {
        int segment = first + lane;
        int count = segment < segments ? counts[segment] : 0;
        int prefix = count;
        for (int offset = 1; offset < WARP_SIZE; offset *= 2) {
            int lower = __shfl_up_sync(ALL_LANES, prefix, offset);
            if (lane >= offset) prefix += lower;
        }
        if (segment < segments) counts[segment] = carry + prefix - count;
        carry += __shfl_sync(ALL_LANES, prefix, WARP_SIZE - 1);
    }
    if (lane == 0) *kept = carry;
}

__global__ void write_kernel(const int *in, int *out, int n, const int *offsets) {
    int lane = threadIdx.x % WARP_SIZE;
    int segment = blockIdx.x * WARPS + threadIdx.x / WARP_SIZE;
    int start = segment * SEGMENT;
    if (start >= n) return;

    unsigned lower_lanes = (1u << lane) - 1;
    int out_index = offsets[segment];
    for (int k = 0; k < SEGMENT; k += WARP_SIZE) {
        int i = start + k + lane;
        int value = i < n ? in[i] : 0; // A lane beyond the end must still vote, and votes no.
        unsigned votes = __ballot_sync(ALL_LANES, value > 0);
        if (value > 0) out[out_index + __popc(votes & lower_lanes)] = value;
        out_index += __popc(votes);
    }
}

void keep_positive(const int *in, int *out, int n, int *kept, int *scratch) {
    int segments = (n + SEGMENT - 1) / SEGMENT;
    int blocks = (segments + WARPS - 1) / WARPS;
    count_kernel<<<blocks, BLOCK_SIZE>>>(in, n, scratch);
    offsets_kernel<<<1, WARP_SIZE>>>(scratch, segments, kept);
    write_kernel<<<blocks, BLOCK_SIZE>>>(in, out, n, scratch);
    CUDA_CHECK(cudaGetLastError());
}
