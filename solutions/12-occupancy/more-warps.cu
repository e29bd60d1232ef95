// Count how often each label occurs, with as many warps as the GPU can hold.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void count_kernel(const int *labels, int *counts, int n, int bin_count) {
    extern __shared__ int bins[];
    for (int bin = threadIdx.x; bin < bin_count; bin += blockDim.x) bins[bin] = 0;
    __syncthreads();

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[labels[i]], 1);
    __syncthreads();

    for (int bin = threadIdx.x; bin < bin_count; bin += blockDim.x)
        if (bins[bin] > 0) atomicAdd(&counts[bin], bins[bin]);
}

void count_labels(const int *labels, int *counts, int n, int bin_count) {
    size_t shared_bytes = bin_count * sizeof(int);
    int sm_count, blocks_per_sm;
    CUDA_CHECK(cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, 0));
    CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, count_kernel,
                                                             BLOCK_SIZE, shared_bytes));
    int block_count = min(sm_count * blocks_per_sm, (n + BLOCK_SIZE - 1) / BLOCK_SIZE);
    CUDA_CHECK(cudaMemsetAsync(counts, 0, bin_count * sizeof(int)));
    count_kernel<<<block_count, BLOCK_SIZE, shared_bytes>>>(labels, counts, n, bin_count);
    CUDA_CHECK(cudaGetLastError());
}
