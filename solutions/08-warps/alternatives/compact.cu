// A thread for each element. Blocks count with a barrier, and one thread sums their counts.
#include "lab.h"

enum { THREADS = 512 };

__global__ void count_blocks(const int *in, int n, int *counts) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    int count = __syncthreads_count(i < n && in[i] > 0);
    if (threadIdx.x == 0) counts[blockIdx.x] = count;
}

__global__ void scan_counts(const int *counts, int *offsets, int blocks, int *kept) {
    int total = 0;
    for (int block = 0; block < blocks; block++) {
        offsets[block] = total;
        total += counts[block];
    }
    *kept = total;
}

__global__ void write_blocks(const int *in, int *out, int n, const int *offsets) {
    __shared__ unsigned ballots[THREADS / WARP_SIZE];
    int i = blockIdx.x * THREADS + threadIdx.x;
    int warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;
    bool keep = i < n && in[i] > 0;
    unsigned votes = __ballot_sync(ALL_LANES, keep);
    if (lane == 0) ballots[warp] = votes;
    __syncthreads();
    if (!keep) return;
    int out_index = offsets[blockIdx.x] + __popc(votes << (WARP_SIZE - 1 - lane)) - 1;
    for (int before = 0; before < warp; before++) out_index += __popc(ballots[before]);
    out[out_index] = in[i];
}

void keep_positive(const int *in, int *out, int n, int *kept, int *scratch) {
    int blocks = (n - 1) / THREADS + 1;
    count_blocks<<<blocks, THREADS>>>(in, n, scratch);
    scan_counts<<<1, 1>>>(scratch, scratch + blocks, blocks, kept);
    write_blocks<<<blocks, THREADS>>>(in, out, n, scratch + blocks);
}
