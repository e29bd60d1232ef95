// Detect the edges in an image. The lanes of a warp take consecutive columns, so accesses coalesce.
#include "lab.h"

__global__ void edges_kernel(const int *image, int *edges, int width, int height) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= height || column >= width) return;

    int pixel = image[row * width + column];
    int right = image[row * width + min(column + 1, width - 1)];
    int below = image[min(row + 1, height - 1) * width + column];
    edges[row * width + column] = abs(right - pixel) + abs(below - pixel);
}

void detect_edges(const int *image, int *edges, int width, int height) {
    dim3 block(32, 8);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    edges_kernel<<<grid, block>>>(image, edges, width, height);
    CUDA_CHECK(cudaGetLastError());
}
