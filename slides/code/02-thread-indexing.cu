// Indices in one and two dimensions.
#include "example.h"

// [index]
__global__ void negate(int *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = -values[i];
}
// [end]

// [table]
__global__ void times_table(int *table, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        table[y * width + x] = (x + 1) * (y + 1);
}
// [end]

// Never launched.
__global__ void fill_unchecked(int *table, int width,
                               int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    // [unchecked]
    int i = y * width + x;
    if (i < width * height) table[i] = (x + 1) * (y + 1);
    // [end]
}

int main(void) {
    int width = 10, height = 7, n = width * height;
    int *table = counting<int>(n);
    // [grid]
    dim3 block(4, 4); // x first, then y.
    dim3 grid((width + block.x - 1) / block.x,
              (height + block.y - 1) / block.y);
    times_table<<<grid, block>>>(table, width, height);
    // [end]
    int *values = table;
    // [round]
    int threads = 256;
    int blocks = (n + threads - 1) / threads;
    negate<<<blocks, threads>>>(values, n);
    // [end]
    wait_for_gpu();
    assert(table[n - 1] == -70);
    CUDA_CHECK(cudaFree(table));

    // [pitch]
    float *image;
    size_t pitch; // In bytes.
    cudaMallocPitch(&image, &pitch, width * sizeof(float),
                    height);
    // [end]
    assert(pitch >= width * sizeof(float));
    CUDA_CHECK(cudaFree(image));
}
