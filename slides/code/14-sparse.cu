// Traversals of a graph in CSR format.
#include "example.h"

#define UNREACHED (-1)

// Counts each row's columns to the right of the diagonal.
// [scalar]
__global__ void count_upper(const int *offsets,
                            const int *columns, int n,
                            int *counts) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    int count = 0;
    for (int i = offsets[row]; i < offsets[row + 1]; i++)
        count += columns[i] > row;
    counts[row] = count;
}
// [end]

__global__ void find_rows(const int *offsets, int n, int *rows) {
    int index = threadIdx.x;
    // [search]
    int low = 0, high = n - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (offsets[middle] <= index)
            low = middle;
        else
            high = middle - 1;
    }
    // [end]
    rows[index] = low;
}

// Never launched.
__global__ void visit_with_race(int v, int level, int *levels,
                                int *next, int *size) {
    // [race]
    if (levels[v] == UNREACHED) {
        levels[v] = level;
        next[atomicAdd(size, 1)] = v;
    }
    // [end]
}

__global__ void list_distinct(const int *columns, int *seen,
                              int *list, int *size) {
    // [claim]
    int column = columns[threadIdx.x];
    if (atomicCAS(&seen[column], 0, 1) == 0)
        list[atomicAdd(size, 1)] = column;
    // [end]
}

int main(void) {
    const int row_offsets[] = {0, 2, 2, 5, 7};
    const int row_columns[] = {0, 2, 1, 2, 3, 0, 3};
    int *memory = counting<int>(32);
    int *offsets = memory, *columns = memory + 8;
    int *results = memory + 16, *seen = memory + 24;
    for (int i = 0; i < 5; i++) offsets[i] = row_offsets[i];
    for (int i = 0; i < 7; i++) columns[i] = row_columns[i];
    for (int i = 0; i < 5; i++) seen[i] = 0;

    count_upper<<<1, 32>>>(offsets, columns, 4, results);
    wait_for_gpu();
    assert(results[0] == 1 && results[1] == 0);
    find_rows<<<1, 7>>>(offsets, 4, results);
    wait_for_gpu();
    assert(results[1] == 0 && results[2] == 2);
    list_distinct<<<1, 7>>>(columns, seen, results, seen + 4);
    wait_for_gpu();
    assert(seen[4] == 4);
    CUDA_CHECK(cudaFree(memory));
}
