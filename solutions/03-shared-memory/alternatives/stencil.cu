// Overlapping blocks: each thread loads one element, and only the inner threads have an output.
#include "lab.h"

enum { THREADS = 32, OUTPUTS = THREADS - 2 * RADIUS };

__global__ void window_kernel(const int *in, int *out, int n) {
    __shared__ int tile[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * OUTPUTS + t - RADIUS;
    tile[t] = 0;
    if (i >= 0 && i < n) tile[t] = in[i];
    __syncthreads();
    if (t < RADIUS || t >= THREADS - RADIUS || i >= n) return;
    int sum = tile[t];
    for (int k = 1; k <= RADIUS; k++) sum += tile[t - k] + tile[t + k];
    out[i] = sum;
}

void window_sums(const int *in, int *out, int n) {
    window_kernel<<<(n - 1) / OUTPUTS + 1, THREADS>>>(in, out, n);
}
