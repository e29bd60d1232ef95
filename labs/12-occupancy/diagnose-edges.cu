// Detect the edges in an image. The contract is in lab.h.
//
// This is correct, but several times slower than it could be.
// TODO: find the bottleneck in its profile, and remove it.
#include "lab.h"

__global__ void edges_kernel(const int *image, int *edges, int width, int height) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= height || column >= width) return;

    int pixel = image[row * width + column];
    int right = image[row * width + min(column + 1, width - 1)];
    int below = image[min(row + 1, height - 1) * width + column];
    edges[row * width + column] = abs(right - pixel) + abs(below - pixel);
}

void detect_edges(const int *image, int *edges, int width, int height) {
    dim3 block(32, 8);
    dim3 grid((height + block.x - 1) / block.x, (width + block.y - 1) / block.y);
    edges_kernel<<<grid, block>>>(image, edges, width, height);
    CUDA_CHECK(cudaGetLastError());
}
