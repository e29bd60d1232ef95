// Square an array on the GPU. The kernel is given. The contract is in lab.h.
#include "lab.h"

__global__ void square_kernel(const float *values, float *squares, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) squares[i] = values[i] * values[i];
}

cudaError_t square_all(const float *values, float *squares, int n, int block_size) {
    // TODO: allocate device memory for the values and for the squares.
    // TODO: copy the values there.
    // TODO: launch enough blocks of block_size threads to give each value a thread.
    // TODO: copy the squares back.
    // TODO: free the device memory, and return the first error, if there was one.
    return cudaSuccess;
}
