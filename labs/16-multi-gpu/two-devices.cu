// Hash each value of a host array. The contract is in lab.h.
//
// This is correct, but it uses only device 0.
// TODO: give half of the array to each device, and let both compute at the same time.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void hash_kernel(unsigned *values, int n, int round_count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned value = values[i];
    for (int round = 0; round < round_count; round++) value = hash_value(value);
    values[i] = value;
}

void hash_array(const unsigned *in, unsigned *out, int n, int round_count) {
    size_t bytes = n * sizeof *in;
    unsigned *values;
    CUDA_CHECK(cudaMalloc(&values, bytes));
    CUDA_CHECK(cudaMemcpy(values, in, bytes, cudaMemcpyHostToDevice));
    hash_kernel<<<(n + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(values, n, round_count);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(out, values, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(values));
}
