// Sum each column of a matrix, and each row. The contracts are in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void column_sums_kernel(const int *matrix, int *sums, int rows, int columns) {
    // TODO: sum the columns, with loads that coalesce.
}

void column_sums(const int *matrix, int *sums, int rows, int columns) {
    // TODO: launch it.
}

__global__ void row_sums_kernel(const int *matrix, int *sums, int rows, int columns) {
    // TODO: sum the rows, with loads that coalesce. The same thread mapping would not coalesce.
}

void row_sums(const int *matrix, int *sums, int rows, int columns) {
    // TODO: launch it.
}
