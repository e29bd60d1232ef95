// The Brent-Kung scan: an up-sweep that builds a reduction tree, and then a down-sweep.
#include "lab.h"

enum { SLOTS = 1024, THREADS = 128 };

__global__ void scan_kernel(const int *in, int *out, int width) {
    __shared__ int tile[SLOTS];
    int t = threadIdx.x, start = blockIdx.x * width;
    for (int x = t; x < width; x += THREADS) tile[x] = in[start + x];
    for (int gap = 1; gap < SLOTS; gap *= 2) {
        __syncthreads();
        for (int x = 2 * gap * (t + 1) - 1; x < width; x += 2 * gap * THREADS)
            tile[x] += tile[x - gap];
    }
    for (int gap = SLOTS / 4; gap > 0; gap /= 2) {
        __syncthreads();
        for (int x = 2 * gap * (t + 1) - 1; x + gap < width; x += 2 * gap * THREADS)
            tile[x + gap] += tile[x];
    }
    __syncthreads();
    for (int x = t; x < width; x += THREADS) out[start + x] = tile[x];
}

void scan_rows(const int *in, int *out, int width, int height) {
    scan_kernel<<<height, THREADS>>>(in, out, width);
}
