// The whole program on the GPU. The photograph is transferred once in each direction.
#include "lab.h"

#define BLOCK_SIZE 256
#define PIXELS_PER_BLOCK (32 * BLOCK_SIZE) // Enough to pay for a block's own set of bins.

__device__ unsigned d_counts[LEVELS];
__device__ pixel d_curve[LEVELS];

__global__ void denoise_kernel(const pixel *photo, pixel *smooth, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) smooth[y * width + x] = denoise_pixel(photo, width, height, x, y);
}

__global__ void sharpen_kernel(const pixel *smooth, pixel *sharp, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) sharp[y * width + x] = sharpen_pixel(smooth, width, height, x, y);
}

// A block has a thread for each level.
__global__ void count_kernel(const pixel *image, int pixels) {
    __shared__ unsigned bins[LEVELS];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < pixels; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[image[i]], 1);
    __syncthreads();
    atomicAdd(&d_counts[threadIdx.x], bins[threadIdx.x]);
}

__global__ void apply_kernel(pixel *image, int pixels) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < pixels; i += gridDim.x * blockDim.x)
        image[i] = d_curve[image[i]];
}

void develop_fast(const pixel *photo, pixel *developed, int width, int height, pixel *scratch) {
    int pixels = width * height;
    pixel *d_photo = scratch, *d_smooth = scratch + pixels, *d_sharp = scratch + 2 * pixels;
    dim3 block(32, BLOCK_SIZE / 32);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    int blocks = (pixels + PIXELS_PER_BLOCK - 1) / PIXELS_PER_BLOCK;
    unsigned counts[LEVELS] = {0};
    pixel curve[LEVELS];

    CUDA_CHECK(cudaMemcpyToSymbol(d_counts, counts, sizeof counts));
    CUDA_CHECK(cudaMemcpy(d_photo, photo, pixels, cudaMemcpyHostToDevice));
    denoise_kernel<<<grid, block>>>(d_photo, d_smooth, width, height);
    sharpen_kernel<<<grid, block>>>(d_smooth, d_sharp, width, height);
    count_kernel<<<blocks, LEVELS>>>(d_sharp, pixels);

    // This stage is 256 steps in a chain, and its data is a kilobyte: it stays on the CPU.
    CUDA_CHECK(cudaMemcpyFromSymbol(counts, d_counts, sizeof counts));
    build_curve(counts, pixels, curve);
    CUDA_CHECK(cudaMemcpyToSymbol(d_curve, curve, sizeof curve));

    apply_kernel<<<blocks, BLOCK_SIZE>>>(d_sharp, pixels);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(developed, d_sharp, pixels, cudaMemcpyDeviceToHost));
}
