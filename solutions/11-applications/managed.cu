// A first port: the slowest stage moves to the GPU, and managed memory migrates its data.
#include "lab.h"

__global__ void denoise_kernel(const pixel *photo, pixel *smooth, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) smooth[y * width + x] = denoise_pixel(photo, width, height, x, y);
}

void develop_managed(const pixel *photo, pixel *developed, int width, int height) {
    int pixels = width * height;
    unsigned counts[LEVELS];
    pixel curve[LEVELS];
    pixel *smooth;
    CUDA_CHECK(cudaMallocManaged(&smooth, pixels));

    dim3 block(32, 8);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    denoise_kernel<<<grid, block>>>(photo, smooth, width, height);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize()); // There is no cudaMemcpy to do the waiting.

    sharpen(smooth, developed, width, height);
    count_levels(developed, pixels, counts);
    build_curve(counts, pixels, curve);
    apply_curve(developed, pixels, curve);

    CUDA_CHECK(cudaFree(smooth));
}
