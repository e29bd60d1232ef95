// Lab 14 on the CPU: the answers that the tests expect.
#include "lab.h"

void spmv_reference(csr_matrix a, const float *x, float *y) {
    for (int row = 0; row < a.row_count; row++) {
        double sum = 0;
        for (int i = a.row_offsets[row]; i < a.row_offsets[row + 1]; i++)
            sum += (double)a.values[i] * x[a.columns[i]];
        y[row] = (float)sum;
    }
}

void convert_to_ell_reference(csr_matrix a, ell_matrix ell) {
    for (int row = 0; row < a.row_count; row++)
        for (int slot = 0; slot < ell.width; slot++) {
            int i = a.row_offsets[row] + slot;
            bool is_nonzero = i < a.row_offsets[row + 1];
            ell.columns[slot * ell.row_count + row] = is_nonzero ? a.columns[i] : ELL_PADDING;
            ell.values[slot * ell.row_count + row] = is_nonzero ? a.values[i] : 0;
        }
}

void find_levels_reference(csr_graph graph, int source, int *levels, int *scratch) {
    for (int vertex = 0; vertex < graph.vertex_count; vertex++) levels[vertex] = UNREACHED;
    int *queue = scratch, tail = 0;
    levels[source] = 0;
    queue[tail++] = source;
    for (int head = 0; head < tail; head++) {
        int vertex = queue[head];
        for (int i = graph.edge_offsets[vertex]; i < graph.edge_offsets[vertex + 1]; i++) {
            int neighbor = graph.neighbors[i];
            if (levels[neighbor] != UNREACHED) continue;
            levels[neighbor] = levels[vertex] + 1;
            queue[tail++] = neighbor;
        }
    }
}
