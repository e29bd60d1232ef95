// Sum each of many short segments, with a warp for each.
#include "lab.h"

#define BLOCK_SIZE 256
#define WARPS (BLOCK_SIZE / WARP_SIZE)

// Returns the sum over the warp in lane 0, and a partial sum in the others.
__device__ float warp_sum(float value) {
    for (int offset = WARP_SIZE / 2; offset > 0; offset /= 2)
        value += __shfl_down_sync(ALL_LANES, value, offset);
    return value;
}

__global__ void sums_kernel(const float *values, float *sums, int length, int count) {
    int lane = threadIdx.x % WARP_SIZE;
    int segment = blockIdx.x * WARPS + threadIdx.x / WARP_SIZE;
    if (segment >= count) return; // A warp returns as a whole, so no shuffle misses a lane.

    float thread_sum = 0;
    for (int k = lane; k < length; k += WARP_SIZE) thread_sum += values[segment * length + k];
    thread_sum = warp_sum(thread_sum);
    if (lane == 0) sums[segment] = thread_sum;
}

void segment_sums(const float *values, float *sums, int length, int count) {
    int blocks = (count + WARPS - 1) / WARPS;
    sums_kernel<<<blocks, BLOCK_SIZE>>>(values, sums, length, count);
    CUDA_CHECK(cudaGetLastError());
}
