// Breadth-first search with one queue for all levels, a warp for each vertex, and a volatile test
// that avoids most atomics. As an unsigned number, UNREACHED is above every level.
#include "lab.h"

__global__ void start_search(int vertex_count, int source, int *levels, int *queue, int *tail) {
    int vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (vertex < vertex_count) levels[vertex] = vertex == source ? 0 : UNREACHED;
    if (vertex != source) return;
    queue[0] = source;
    *tail = 1;
}

__global__ void expand_vertices(csr_graph graph, int head, unsigned level, unsigned *levels,
                                int *queue, int *tail) {
    int vertex = queue[head + blockIdx.x], end = graph.edge_offsets[vertex + 1];
    for (int edge = graph.edge_offsets[vertex] + threadIdx.x; edge < end; edge += WARP_SIZE) {
        int neighbor = graph.neighbors[edge];
        if (((volatile unsigned *)levels)[neighbor] <= level) continue;
        if (atomicMin(&levels[neighbor], level) > level) queue[atomicAdd(tail, 1)] = neighbor;
    }
}

void find_levels(csr_graph graph, int source, int *levels, int *scratch) {
    int *queue = scratch + 1, vertex_count = graph.vertex_count;
    start_search<<<vertex_count / 256 + 1, 256>>>(vertex_count, source, levels, queue, scratch);
    for (int level = 1, head = 0, tail = 1; head < tail; level++) {
        expand_vertices<<<tail - head, WARP_SIZE>>>(graph, head, level, (unsigned *)levels, queue,
                                                    scratch);
        head = tail;
        CUDA_CHECK(cudaMemcpy(&tail, scratch, sizeof tail, cudaMemcpyDeviceToHost));
    }
}
