// Add two vectors on the GPU. The contract is in lab.h.
//
// TODO: the kernel is right, but add_vectors has four memory errors. Fix them.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void add_kernel(const int *a, const int *b, int *sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) sum[i] = a[i] + b[i];
}

void add_vectors(const int *a, const int *b, int *sum, int n) {
    size_t bytes = n * sizeof(int);
    int *d_a, *d_b, *d_sum;
    CUDA_CHECK(cudaMalloc(&d_a, bytes));
    CUDA_CHECK(cudaMalloc(&d_b, bytes));
    CUDA_CHECK(cudaMalloc(&d_sum, n));

    CUDA_CHECK(cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice));

    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    add_kernel<<<blocks, BLOCK_SIZE>>>(d_a, b, d_sum, n);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy(sum, d_sum, bytes, cudaMemcpyHostToDevice));

    CUDA_CHECK(cudaFree(d_a));
    CUDA_CHECK(cudaFree(d_b));
}
