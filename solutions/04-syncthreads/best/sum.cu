// A sum at memory bandwidth. Lab 08 explains the shuffles.
#include "lab.h"

#define BLOCK_SIZE 512
#define LOADS 4 // The 16-byte loads that a thread has in flight.
#define TILE (BLOCK_SIZE * LOADS)

__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2) value += __shfl_xor_sync(~0u, value, offset);
    return value;
}

// A block for each tile, rather than a fixed grid: the GPU schedules a block whenever another
// finishes, which balances the load on the multiprocessors.
__global__ void __launch_bounds__(BLOCK_SIZE)
    sum_kernel(const float *__restrict__ values, int n, float *total) {
    __shared__ float warp_sums[BLOCK_SIZE / 32];
    int t = threadIdx.x;

    // cudaMalloc aligns the input well enough for float4. All loads start before any is used.
    const float4 *vectors = (const float4 *)values;
    float4 loaded[LOADS];
#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        int i = blockIdx.x * TILE + k * BLOCK_SIZE + t;
        loaded[k] = i < n / 4 ? vectors[i] : make_float4(0, 0, 0, 0);
    }
    float thread_sum = blockIdx.x == 0 && t < n % 4 ? values[n - 1 - t] : 0;
#pragma unroll
    for (int k = 0; k < LOADS; k++)
        thread_sum += (loaded[k].x + loaded[k].y) + (loaded[k].z + loaded[k].w);

    thread_sum = warp_sum(thread_sum);
    if (t % 32 == 0) warp_sums[t / 32] = thread_sum;
    __syncthreads();
    if (t >= 32) return;
    thread_sum = warp_sum(t < BLOCK_SIZE / 32 ? warp_sums[t] : 0);
    if (t == 0) atomicAdd(total, thread_sum);
}

void sum(const float *values, int n, float *total, float *scratch) {
    CUDA_CHECK(cudaMemsetAsync(total, 0, sizeof(float)));
    sum_kernel<<<(n - 1) / (4 * TILE) + 1, BLOCK_SIZE>>>(values, n, total);
    CUDA_CHECK(cudaGetLastError());
}
