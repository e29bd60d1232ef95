// A matrix-vector product with 8-bit weights. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void matvec_kernel(const signed char *weights, const float *scales, const float *x,
                              float *y, int rows, int columns) {
    // TODO: load several weights at once, and dequantize them in registers.
    // TODO: sum the partial results of the threads that share the row.
}

void quantized_matvec(const signed char *weights, const float *scales, const float *x, float *y,
                      int rows, int columns) {
    // TODO: launch the kernel.
}
