// The full blocks need no bounds check, so the tail gets a small launch of its own.
#include "lab.h"

__global__ void differences_kernel(const int *heights, int *steps) {
    unsigned i = threadIdx.x + blockDim.x * blockIdx.x;
    steps[i] = heights[i + 1] - heights[i];
}

void differences(const int *heights, int *steps, int n, int block_size) {
    int tail = n % block_size;
    int full_count = n - tail;
    if (full_count) differences_kernel<<<full_count / block_size, block_size>>>(heights, steps);
    if (tail) differences_kernel<<<1, tail>>>(heights + full_count, steps + full_count);
}
