// The static array stays. Two blocks of 1024 threads fill an SM, and a small kernel clears the
// counts.
#include "lab.h"

#define BLOCK_SIZE 1024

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

__global__ void clear_counts(int *counts, int bin_count) {
    for (int bin = threadIdx.x; bin < bin_count; bin += blockDim.x) counts[bin] = 0;
}

void count_labels(const int *labels, int *counts, int n, int bin_count) {
    int sm_count;
    CUDA_CHECK(cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, 0));
    clear_counts<<<1, 32>>>(counts, bin_count);
    count_kernel<<<min(2 * sm_count, n / BLOCK_SIZE + 1), BLOCK_SIZE>>>(labels, counts, n,
                                                                        bin_count);
    CUDA_CHECK(cudaGetLastError());
}
