// A one-dimensional grid, in which each thread finds its row and column by division.
#include "lab.h"

__global__ void edges_kernel(const int *image, int *edges, int width, int height) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < width * height;
         i += gridDim.x * blockDim.x) {
        int sum = 0;
        if (i % width + 1 < width) sum += abs(image[i + 1] - image[i]);
        if (i / width + 1 < height) sum += abs(image[i + width] - image[i]);
        edges[i] = sum;
    }
}

void detect_edges(const int *image, int *edges, int width, int height) {
    edges_kernel<<<(width * height + 511) / 512, 512>>>(image, edges, width, height);
    CUDA_CHECK(cudaGetLastError());
}
