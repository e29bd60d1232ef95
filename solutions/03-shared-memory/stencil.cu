// Sum a window around each element, from a tile in shared memory.
#include "lab.h"

#define BLOCK_SIZE 256
#define TILE_SIZE (BLOCK_SIZE + 2 * RADIUS)

__global__ void window_kernel(const int *in, int *out, int n) {
    __shared__ int tile[TILE_SIZE];
    int start = blockIdx.x * BLOCK_SIZE;

    // Every thread helps, even one with no output: its neighbours need the elements that it loads.
    for (int slot = threadIdx.x; slot < TILE_SIZE; slot += BLOCK_SIZE) {
        int source = start - RADIUS + slot;
        tile[slot] = source >= 0 && source < n ? in[source] : 0;
    }
    __syncthreads();

    int i = start + threadIdx.x;
    if (i >= n) return;
    int sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++) sum += tile[threadIdx.x + k];
    out[i] = sum;
}

void window_sums(const int *in, int *out, int n) {
    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    window_kernel<<<blocks, BLOCK_SIZE>>>(in, out, n);
    CUDA_CHECK(cudaGetLastError());
}
