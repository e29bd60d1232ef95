// Convert a colour image to greyscale, with a thread for each pixel.
#include "lab.h"

__device__ float brightness(pixel p) {
    return 0.299f * p.red + 0.587f * p.green + 0.114f * p.blue;
}

__global__ void grey_kernel(const pixel *colour, size_t colour_pitch, float *grey,
                            size_t grey_pitch, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    // A pitch counts bytes, so it is added to a pointer to bytes.
    const pixel *colour_row = (const pixel *)((const char *)colour + y * colour_pitch);
    float *grey_row = (float *)((char *)grey + y * grey_pitch);
    grey_row[x] = brightness(colour_row[x]);
}

void to_grey(const pixel *colour, size_t colour_pitch, float *grey, size_t grey_pitch, int width,
             int height) {
    dim3 block(32, 8);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    grey_kernel<<<grid, block>>>(colour, colour_pitch, grey, grey_pitch, width, height);
    CUDA_CHECK(cudaGetLastError());
}
