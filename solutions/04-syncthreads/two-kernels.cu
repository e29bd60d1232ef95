// Subtract the minimum of an array from every element.
#include <limits.h>

#include "lab.h"

#define BLOCK_SIZE 256

__global__ void min_kernel(int *values, int n, int *least) {
    __shared__ int partial[BLOCK_SIZE];
    int t = threadIdx.x;
    int i = blockIdx.x * BLOCK_SIZE + t;
    partial[t] = i < n ? values[i] : INT_MAX;
    __syncthreads();

    for (int half = BLOCK_SIZE / 2; half > 0; half /= 2) {
        if (t < half) partial[t] = min(partial[t], partial[t + half]);
        __syncthreads();
    }
    if (t == 0) atomicMin(least, partial[0]);
}

__global__ void subtract_kernel(int *values, int n, const int *least) {
    int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (i < n) values[i] -= *least;
}

void subtract_least(int *values, int n, int *least) {
    int identity = INT_MAX;
    CUDA_CHECK(cudaMemcpy(least, &identity, sizeof identity, cudaMemcpyHostToDevice));
    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    min_kernel<<<blocks, BLOCK_SIZE>>>(values, n, least);
    // This starts only when every block of the first kernel has ended. The host need not wait.
    subtract_kernel<<<blocks, BLOCK_SIZE>>>(values, n, least);
    CUDA_CHECK(cudaGetLastError());
}
