// Update a ring of values and compute their checksum, in one graph. `sum` must follow `clear`, and
// must have read the old values before the last node overwrites them.
#include <vector>

#include "lab.h"

#define BLOCK_SIZE 256

__global__ void hash_neighbours(const unsigned *values, unsigned *hashes, int n, int offset) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) hashes[i] = hash_value(values[(i + n + offset) % n]);
}

__global__ void sum_values(const unsigned *values, unsigned *checksum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(checksum, values[i]);
}

__global__ void subtract_hashes(const unsigned *left, const unsigned *right, unsigned *values,
                                int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = left[i] - right[i];
}

// Adds a launch with `n` threads, which starts when all of `dependencies` have finished.
static cudaGraphNode_t add_kernel(cudaGraph_t graph, std::vector<cudaGraphNode_t> dependencies,
                                  void *kernel, int n, std::vector<void *> arguments) {
    dim3 grid((n + BLOCK_SIZE - 1) / BLOCK_SIZE), block(BLOCK_SIZE);
    cudaKernelNodeParams parameters = {kernel, grid, block, 0, arguments.data(), NULL};
    cudaGraphNode_t node;
    CUDA_CHECK(cudaGraphAddKernelNode(&node, graph, dependencies.data(), dependencies.size(),
                                      &parameters));
    return node;
}

void update_with_checksum(unsigned *values, unsigned *scratch, unsigned *checksum, int n) {
    unsigned *left = scratch, *right = scratch + n;
    int left_offset = -1, right_offset = 1;
    cudaMemsetParams zero = {checksum, 0, 0, sizeof *checksum, 1, 1};
    cudaGraph_t graph;
    CUDA_CHECK(cudaGraphCreate(&graph, 0));

    cudaGraphNode_t clear, hash_left, hash_right, sum;
    CUDA_CHECK(cudaGraphAddMemsetNode(&clear, graph, NULL, 0, &zero));
    hash_left =
        add_kernel(graph, {}, (void *)hash_neighbours, n, {&values, &left, &n, &left_offset});
    hash_right =
        add_kernel(graph, {}, (void *)hash_neighbours, n, {&values, &right, &n, &right_offset});
    sum = add_kernel(graph, {clear}, (void *)sum_values, n, {&values, &checksum, &n});
    add_kernel(graph, {hash_left, hash_right, sum}, (void *)subtract_hashes, n,
               {&left, &right, &values, &n});

    cudaGraphExec_t executable;
    CUDA_CHECK(cudaGraphInstantiate(&executable, graph, 0));
    CUDA_CHECK(cudaGraphLaunch(executable, 0));
    CUDA_CHECK(cudaDeviceSynchronize());
    CUDA_CHECK(cudaGraphExecDestroy(executable));
    CUDA_CHECK(cudaGraphDestroy(graph));
}
