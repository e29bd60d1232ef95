// An inclusive Kogge-Stone scan of each row, with a block per row and a thread per element.
#include "lab.h"

#define MAX_WIDTH 1024

__global__ void scan_kernel(const int *in, int *out, int width) {
    __shared__ int tile[MAX_WIDTH];
    int x = threadIdx.x;
    int i = blockIdx.x * width + x;
    tile[x] = in[i];

    // Before each step, tile[t] holds the sum of the `offset` elements that end at it.
    for (int offset = 1; offset < width; offset *= 2) {
        __syncthreads(); // Every element is written before a neighbour reads it,
        int left = x >= offset ? tile[x - offset] : 0;
        __syncthreads(); // and read before its owner writes it again.
        tile[x] += left;
    }
    out[i] = tile[x]; // A thread needs no barrier to read what it wrote itself.
}

void scan_rows(const int *in, int *out, int width, int height) {
    scan_kernel<<<height, width>>>(in, out, width);
    CUDA_CHECK(cudaGetLastError());
}
