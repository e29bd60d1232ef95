// Greet from every thread.
#include "lab.h"

__global__ void greet_kernel(void) {
    printf("Hello from thread %d of block %d\n", threadIdx.x, blockIdx.x);
}

void greet(int blocks, int threads) {
    greet_kernel<<<blocks, threads>>>();
    CUDA_CHECK(cudaGetLastError());
    // The output stays in a device buffer until the host synchronises.
    CUDA_CHECK(cudaDeviceSynchronize());
}
