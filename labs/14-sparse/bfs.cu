// Breadth-first search with frontiers. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

// Gives `level` to each unreached neighbor of the frontier, and appends it to `next_frontier`.
__global__ void expand_frontier(csr_graph graph, const int *frontier, int frontier_size, int level,
                                int *levels, int *next_frontier, int *next_size) {
    // TODO: visit the neighbors. Exactly one thread may append each of them.
}

void find_levels(csr_graph graph, int source, int *levels, int *scratch) {
    // TODO: initialize the levels, and a frontier that holds only the source.
    // TODO: expand one level after another, until the frontier is empty.
}
