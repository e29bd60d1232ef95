// A histogram whose private bins are distributed over the shared memory of a cluster.
#include <cooperative_groups.h>

#include "lab.h"

namespace cg = cooperative_groups;

constexpr int CLUSTER_SIZE = 8, BLOCK_SIZE = 256;
constexpr int BINS_PER_BLOCK = BIN_COUNT / CLUSTER_SIZE;

// Each cluster zeroes and merges all bins, so it should count at least as many values.
constexpr int VALUES_PER_CLUSTER = 2 * BIN_COUNT;

__global__ void __cluster_dims__(CLUSTER_SIZE)
    histogram_kernel(const int *values, int n, unsigned *bins) {
    __shared__ unsigned counts[BINS_PER_BLOCK];
    cg::cluster_group cluster = cg::this_cluster();

    for (int bin = threadIdx.x; bin < BINS_PER_BLOCK; bin += BLOCK_SIZE) counts[bin] = 0;
    cluster.sync(); // Every block has started, and has zeroed its bins.

    for (int i = blockIdx.x * BLOCK_SIZE + threadIdx.x; i < n; i += gridDim.x * BLOCK_SIZE) {
        int value = values[i];
        unsigned *owner_counts = cluster.map_shared_rank(counts, value / BINS_PER_BLOCK);
        atomicAdd(&owner_counts[value % BINS_PER_BLOCK], 1);
    }
    cluster.sync(); // All remote updates are complete, so a block may merge its bins and exit.

    unsigned *block_bins = bins + cluster.block_rank() * BINS_PER_BLOCK;
    for (int bin = threadIdx.x; bin < BINS_PER_BLOCK; bin += BLOCK_SIZE)
        if (counts[bin] > 0) atomicAdd(&block_bins[bin], counts[bin]);
}

void histogram(const int *values, int n, unsigned *bins) {
    CUDA_CHECK(cudaMemsetAsync(bins, 0, BIN_COUNT * sizeof *bins));
    int cluster_count = (n + VALUES_PER_CLUSTER - 1) / VALUES_PER_CLUSTER;
    histogram_kernel<<<cluster_count * CLUSTER_SIZE, BLOCK_SIZE>>>(values, n, bins);
    CUDA_CHECK(cudaGetLastError());
}
