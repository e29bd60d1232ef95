#include "lab.h"

__global__ void kernel(const int *x, int *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = x[i] + 1;
}

void add_one(const int *x, int *y, int n) {
    kernel<<<(n + 255) / 256, 256>>>(x, y, n);
}
