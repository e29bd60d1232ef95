// Graphs of 16 steps and of 1 are built node by node. A single step copies its result back.
#include "lab.h"

#define BLOCK_SIZE 128

__global__ void step_kernel(const unsigned *in, unsigned *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned left = in[i > 0 ? i - 1 : n - 1], right = in[i + 1 < n ? i + 1 : 0];
    out[i] = hash_value(left + 2 * in[i] + 3 * right);
}

static cudaGraphExec_t build_steps(unsigned *cells, unsigned *scratch, int n, int step_count) {
    cudaGraph_t graph;
    cudaGraphNode_t node = NULL;
    CUDA_CHECK(cudaGraphCreate(&graph, 0));
    for (int step = 0; step < step_count; step++) {
        void *arguments[] = {step % 2 ? &scratch : &cells, step % 2 ? &cells : &scratch, &n};
        cudaKernelNodeParams parameters = {
            (void *)step_kernel, dim3(n / BLOCK_SIZE + 1), dim3(BLOCK_SIZE), 0, arguments, NULL};
        cudaGraphNode_t previous = node;
        CUDA_CHECK(
            cudaGraphAddKernelNode(&node, graph, step ? &previous : NULL, step > 0, &parameters));
    }
    cudaGraphNode_t copy;
    if (step_count % 2)
        CUDA_CHECK(cudaGraphAddMemcpyNode1D(&copy, graph, &node, 1, cells, scratch,
                                            n * sizeof *cells, cudaMemcpyDeviceToDevice));
    cudaGraphExec_t executable;
    CUDA_CHECK(cudaGraphInstantiate(&executable, graph, 0));
    CUDA_CHECK(cudaGraphDestroy(graph));
    return executable;
}

void advance_ring(unsigned *cells, unsigned *scratch, int n, int step_count) {
    for (int steps_per_graph = 16; steps_per_graph > 0; steps_per_graph /= 16) {
        cudaGraphExec_t executable = build_steps(cells, scratch, n, steps_per_graph);
        for (; step_count >= steps_per_graph; step_count -= steps_per_graph)
            CUDA_CHECK(cudaGraphLaunch(executable, 0));
        CUDA_CHECK(cudaDeviceSynchronize());
        CUDA_CHECK(cudaGraphExecDestroy(executable));
    }
}
