// Clusters of two, set at the launch, with interleaved bins in dynamic shared memory and inline
// PTX.
#include "hopper.cuh"
#include "lab.h"

constexpr int THREADS = 1024, CLUSTER_COUNT = 3, SHARED_BYTES = BIN_COUNT / 2 * sizeof(unsigned);

__global__ void count_interleaved(const int *values, int n, unsigned *bins) {
    extern __shared__ unsigned counts[];
    for (int i = threadIdx.x; i < BIN_COUNT / 2; i += THREADS) counts[i] = 0;
    cluster_sync();
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
        uint32_t address = cluster_map_address(&counts[values[i] / 2], values[i] % 2);
        asm volatile("red.relaxed.cluster.shared::cluster.add.u32 [%0], 1;" ::"r"(address)
                     : "memory");
    }
    cluster_sync();
    for (int i = threadIdx.x; i < BIN_COUNT / 2; i += THREADS)
        if (counts[i]) atomicAdd(&bins[2 * i + cluster_get_rank()], counts[i]);
}

void histogram(const int *values, int n, unsigned *bins) {
    CUDA_CHECK(cudaMemset(bins, 0, BIN_COUNT * sizeof *bins));
    CUDA_CHECK(cudaFuncSetAttribute(count_interleaved, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    SHARED_BYTES));
    cudaLaunchAttribute attribute = {};
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {2, 1, 1};
    cudaLaunchConfig_t config = {2 * CLUSTER_COUNT, THREADS, SHARED_BYTES, nullptr, &attribute, 1};
    CUDA_CHECK(cudaLaunchKernelEx(&config, count_interleaved, values, n, bins));
}
