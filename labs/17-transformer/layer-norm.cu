// Layer normalization of each row of a matrix. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void layer_norm_kernel(const float *in, const float *gamma, const float *beta,
                                  float *out, int columns, float epsilon) {
    // TODO: compute the row's mean.
    // TODO: compute its variance, in a way that is accurate when the mean is large.
    // TODO: normalize, scale and shift each element.
}

void layer_norm(const float *in, const float *gamma, const float *beta, float *out, int rows,
                int columns, float epsilon) {
    // TODO: launch the kernel.
}
