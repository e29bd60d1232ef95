// Still a block for each segment: a butterfly in each warp, and one barrier to combine the warps.
#include "lab.h"

enum { WARPS = 8 };

__global__ void sums_kernel(const float *values, float *sums, int length) {
    __shared__ float warp_sums[WARPS];
    const float *segment = values + blockIdx.x * length;
    float thread_sum = 0;
    for (int k = threadIdx.x; k < length; k += blockDim.x) thread_sum += segment[k];
    for (int bit = 1; bit < WARP_SIZE; bit *= 2)
        thread_sum += __shfl_xor_sync(ALL_LANES, thread_sum, bit);
    if (threadIdx.x % WARP_SIZE == 0) warp_sums[threadIdx.x / WARP_SIZE] = thread_sum;
    __syncthreads();
    if (threadIdx.x >= WARPS) return;
    thread_sum = warp_sums[threadIdx.x];
    for (int bit = 1; bit < WARPS; bit *= 2)
        thread_sum += __shfl_xor_sync((1u << WARPS) - 1, thread_sum, bit);
    if (threadIdx.x == 0) sums[blockIdx.x] = thread_sum;
}

void segment_sums(const float *values, float *sums, int length, int count) {
    sums_kernel<<<count, WARPS * WARP_SIZE>>>(values, sums, length);
}
