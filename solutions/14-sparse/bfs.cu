// Breadth-first search, with one launch for each level and a thread for each frontier vertex.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void start_search(int source, int *levels, int *frontier) {
    levels[source] = 0;
    frontier[0] = source;
}

// Gives `level` to each unreached neighbor of the frontier, and appends it to `next_frontier`.
__global__ void expand_frontier(csr_graph graph, const int *frontier, int frontier_size, int level,
                                int *levels, int *next_frontier, int *next_size) {
    int entry = blockIdx.x * blockDim.x + threadIdx.x;
    if (entry >= frontier_size) return;
    int vertex = frontier[entry], end = graph.edge_offsets[vertex + 1];
    for (int edge = graph.edge_offsets[vertex]; edge < end; edge++) {
        int neighbor = graph.neighbors[edge];
        // Of all the threads that reach this neighbor, exactly one gets UNREACHED back.
        if (atomicCAS(&levels[neighbor], UNREACHED, level) == UNREACHED)
            next_frontier[atomicAdd(next_size, 1)] = neighbor;
    }
}

void find_levels(csr_graph graph, int source, int *levels, int *scratch) {
    int *frontiers[2] = {scratch, scratch + graph.vertex_count};
    int *next_size = scratch + 2 * graph.vertex_count;
    CUDA_CHECK(cudaMemset(levels, 0xff, graph.vertex_count * sizeof(int))); // UNREACHED is -1.
    start_search<<<1, 1>>>(source, levels, frontiers[0]);

    for (int level = 1, frontier_size = 1; frontier_size > 0; level++) {
        int block_count = (frontier_size + BLOCK_SIZE - 1) / BLOCK_SIZE;
        CUDA_CHECK(cudaMemset(next_size, 0, sizeof(int)));
        expand_frontier<<<block_count, BLOCK_SIZE>>>(graph, frontiers[(level - 1) % 2],
                                                     frontier_size, level, levels,
                                                     frontiers[level % 2], next_size);
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaMemcpy(&frontier_size, next_size, sizeof(int), cudaMemcpyDeviceToHost));
    }
}
