// A histogram with too many bins for one block's shared memory. The contract is in lab.h.
#include <cooperative_groups.h>

#include "lab.h"

namespace cg = cooperative_groups;

// TODO: run this kernel in clusters.
__global__ void histogram_kernel(const int *values, int n, unsigned *bins) {
    // TODO: declare this block's part of the cluster's private bins, and zero it.
    // TODO: count each value in the shared memory of the block that owns its bin.
    // TODO: merge this block's nonzero bins into `bins`.
    // TODO: put cluster barriers where they are needed.
}

void histogram(const int *values, int n, unsigned *bins) {
    CUDA_CHECK(cudaMemsetAsync(bins, 0, BIN_COUNT * sizeof *bins));
    // TODO: launch a few clusters, each of which counts many values.
}
