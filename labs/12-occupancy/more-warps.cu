// Count how often each label occurs. The contract is in lab.h.
//
// This is correct, but it has too few resident warps to hide the latency of its loads.
// TODO: raise the achieved occupancy to at least 70%.
#include "lab.h"

#define BLOCK_SIZE 128

__global__ void count_kernel(const int *labels, int *counts, int n, int bin_count) {
    __shared__ int bins[MAX_BIN_COUNT];
    for (int bin = threadIdx.x; bin < bin_count; bin += blockDim.x) bins[bin] = 0;
    __syncthreads();

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[labels[i]], 1);
    __syncthreads();

    for (int bin = threadIdx.x; bin < bin_count; bin += blockDim.x)
        if (bins[bin] > 0) atomicAdd(&counts[bin], bins[bin]);
}

void count_labels(const int *labels, int *counts, int n, int bin_count) {
    int sm_count;
    CUDA_CHECK(cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, 0));
    CUDA_CHECK(cudaMemsetAsync(counts, 0, bin_count * sizeof(int)));
    count_kernel<<<sm_count, BLOCK_SIZE>>>(labels, counts, n, bin_count);
    CUDA_CHECK(cudaGetLastError());
}
