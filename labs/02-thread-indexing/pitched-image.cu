// Convert a colour image to greyscale. Both images have padded rows. The contract is in lab.h.
#include "lab.h"

__device__ float brightness(pixel p) {
    return 0.299f * p.red + 0.587f * p.green + 0.114f * p.blue;
}

__global__ void grey_kernel(const pixel *colour, size_t colour_pitch, float *grey,
                            size_t grey_pitch, int width, int height) {
    // TODO: find this thread's column and row, and convert its pixel, if it has one.
}

void to_grey(const pixel *colour, size_t colour_pitch, float *grey, size_t grey_pitch, int width,
             int height) {
    // TODO: launch a 2-D grid that covers the image.
}
