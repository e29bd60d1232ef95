// Resizes an image with the texture unit's bilinear filter. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIDE 16

__global__ void resample_kernel(cudaTextureObject_t texture, float4 *out, int out_width,
                                int out_height) {
    // TODO: compute this thread's output pixel with one texture fetch.
}

void resample_image(const uchar4 *in, int in_width, int in_height, float4 *out, int out_width,
                    int out_height) {
    // TODO: copy `in` to a CUDA array, and create a texture object that filters it.
    // TODO: launch a thread for each output pixel.
    // TODO: release the texture object and the array once the kernel has finished.
}
